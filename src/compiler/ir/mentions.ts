/** Which globals a global refers to. */
import { containsConstant } from './expressions';
import { type GlobalValue, isGlobal } from './module';
import type { Value } from './values';

/** By name, in the order of the text: how often each is called, or infinitely often if its address is used. */
export type Mentions = ReadonlyMap<string, number>;

function findMentions(global: GlobalValue): Mentions {
  const mentions = new Map<string, number>();
  const add = (name: string, calls: number) => mentions.set(name, (mentions.get(name) ?? 0) + calls);
  const note = (part: Value): boolean => {
    if (isGlobal(part)) add(part.name, Infinity);
    else if (part.kind === 'blockaddress') add(part.function, 0);
    return false;
  };
  if (global.kind !== 'function') {
    const value = global.kind === 'variable' ? global.initializer : global.aliasee;
    if (value) containsConstant(value, note);
    return mentions;
  }
  if (global.personality) containsConstant(global.personality, note);
  for (const { call, operands } of global.instructions()) {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (call && operand.kind === 'function' && index === operands.length - 1) add(operand.name, 1);
      else containsConstant(operand, note);
    }
  }
  return mentions;
}

export function mentionsOf(global: GlobalValue): Mentions {
  if (global.kind !== 'function') return findMentions(global);
  if (global.mentions?.revision !== global.revision)
    global.mentions = { revision: global.revision, result: findMentions(global) };
  return global.mentions.result;
}
