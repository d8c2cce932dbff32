/** C's `sqrt` is a call because it may set `errno`. Only a negative argument does, so the others get the instruction. */

import { asksForSmallCode } from '../../ir/attributes';
import { LIKELY, setWeights, UNLIKELY } from '../../ir/branch-weights';
import { isSquareRootCall } from '../../ir/c-library';
import { zero } from '../../ir/constants';
import type { Instruction } from '../../ir/values';
import { type Expansion, openControlFlow, phiOf } from './expansion';

const rootOrCall: Expansion = (b, call) => {
  const [x] = call.args;
  const root = b.intrinsic('sqrt', x.type, [x]);
  const isNegative = b.freeze(b.fcmp('olt', x, zero(x.type)));
  const [head, end] = [b.block, openControlFlow(b, call, 'sqrt')];
  const slow = b.fn.addBlock('sqrt.errno', end);
  setWeights(b.branch(isNegative, slow, end), [UNLIKELY, LIKELY]);
  const called = b.moveTo(slow).insert(call.copy()) as Instruction;
  if (call.call)
    called.call = { ...call.call, attributes: [{ name: 'nobuiltin', text: 'nobuiltin' }], tail: undefined };
  b.jump(end);
  return phiOf(b.moveBefore(call), [
    [root, head],
    [called, slow],
  ]);
};

export function squareRootExpansion(call: Instruction): Expansion | undefined {
  return isSquareRootCall(call) && !asksForSmallCode(call.block.parent.attributes) ? rootOrCall : undefined;
}
