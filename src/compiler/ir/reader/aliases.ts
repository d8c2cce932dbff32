/** Whatever follows an alias does so by recursion, so the reader makes sure that each soon comes to an end. */
import { type Constant, poison } from '../constants';
import { limits } from '../limits';
import type { GlobalAlias } from '../module';
import { spellName } from '../syntax';
import { diagnosticAt, type Reader } from './reader';

function partsOf(constant: Constant): readonly Constant[] {
  if (constant.kind === 'alias') return [constant.aliasee];
  if (constant.kind === 'expression') return constant.operands;
  if (constant.kind === 'splat') return [constant.element];
  return constant.kind === 'vector' || constant.kind === 'aggregate' ? constant.elements : [];
}

/** Reports the first alias that is in a cycle or too far from its end, and cuts them all. */
export function refuseEndlessAliases(reader: Reader): void {
  const heights = new Map<Constant, number>();
  /** Infinite if the search runs out of room, which is not remembered: there may be enough from another start. */
  const heightOf = (constant: Constant, room: number): number => {
    if (room < 0) return Number.POSITIVE_INFINITY;
    let height = heights.get(constant);
    if (height !== undefined) return height;
    height = 0;
    for (const part of partsOf(constant)) {
      height = Math.max(height, 1 + heightOf(part, room - 1));
      if (height > room) return Number.POSITIVE_INFINITY;
    }
    heights.set(constant, height);
    return height;
  };
  const isEndless = (alias: GlobalAlias) => heightOf(alias, limits.nesting) > limits.nesting;
  const endless = reader.aliases.filter(({ alias }) => isEndless(alias));
  for (const { alias } of endless) alias.aliasee = poison(alias.type);
  for (const { alias, at } of endless.slice(0, 1)) {
    const message = `@${spellName(alias.name)} leads into a cycle of aliases, or a chain past the limit of ${limits.nesting} levels.`;
    reader.diagnostics.push(diagnosticAt(at, 'error', message));
  }
}
