/** Which globals a global refers to. */
import { containsConstant } from './expressions';
import { type GlobalValue, isGlobal } from './module';
import type { Value } from './values';

/** By name, in the order of the text. */
export function mentionsOf(global: GlobalValue): Set<string> {
  const mentions = new Set<string>();
  const note = (part: Value): boolean => {
    if (isGlobal(part)) mentions.add(part.name);
    else if (part.kind === 'blockaddress') mentions.add(part.function);
    return false;
  };
  const visit = (value: Value | undefined) => value && containsConstant(value, note);
  if (global.kind !== 'function') visit(global.kind === 'variable' ? global.initializer : global.aliasee);
  else {
    visit(global.personality);
    for (const { operands } of global.instructions()) operands.forEach(visit);
  }
  return mentions;
}
