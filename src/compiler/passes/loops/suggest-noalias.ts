import { accessedPointer, underlyingObjects } from '../../analysis/aliasing';
import { isSimpleAccess } from '../../ir/effects';
import type { Instruction } from '../../ir/values';
import type { Suggestion } from '../pass';

/** Where two accesses go through different objects and one is an argument, `noalias` on it would tell them apart. */
export function suggestNoalias(first: Instruction, second: Instruction): Suggestion | undefined {
  if (!isSimpleAccess(first) || !isSimpleAccess(second)) return undefined;
  const [a, b] = [first, second].map((access) => underlyingObjects(accessedPointer(access)));
  if (a?.length !== 1 || b?.length !== 1 || a[0] === b[0]) return undefined;
  const argument = [a[0], b[0]].find((object) => object.kind === 'argument');
  return argument && { kind: 'argument-attribute', arguments: [argument.index], attribute: 'noalias' };
}
