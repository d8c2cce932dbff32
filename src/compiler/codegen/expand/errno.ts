/** C's `sqrt(x)` and `pow(x, 2)` are calls because they may set `errno`. Few arguments do, so the others get one instruction. */

import { floatFromNumber } from '../../ir/arithmetic';
import { asksForSmallCode } from '../../ir/attributes';
import { LIKELY, setWeights, UNLIKELY } from '../../ir/branch-weights';
import type { Builder } from '../../ir/builder';
import { isSquareCall, isSquareRootCall } from '../../ir/c-library';
import { floatConstant, zero } from '../../ir/constants';
import type { FloatType } from '../../ir/types';
import { f32 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { type Expansion, openControlFlow, phiOf } from './expansion';

function resultOrCall(b: Builder, call: Instruction, result: Value, setsErrno: Value): Value {
  const isRare = b.freeze(setsErrno);
  const [head, end] = [b.block, openControlFlow(b, call, 'maths')];
  const slow = b.fn.addBlock('errno', end);
  setWeights(b.branch(isRare, slow, end), [UNLIKELY, LIKELY]);
  const called = b.moveTo(slow).insert(call.copy()) as Instruction;
  if (call.call)
    called.call = { ...call.call, attributes: [{ name: 'nobuiltin', text: 'nobuiltin' }], tail: undefined };
  b.jump(end);
  return phiOf(b.moveBefore(call), [
    [result, head],
    [called, slow],
  ]);
}

const root: Expansion = (b, call) => {
  const [x] = call.args;
  return resultOrCall(b, call, b.intrinsic('sqrt', x.type, [x]), b.fcmp('olt', x, zero(x.type)));
};

/** Whether an underflow sets `errno` is left to each library, so only an overflow needs the call. */
const square: Expansion = (b, call) => {
  const [x] = call.args;
  const product = b.binary('fmul', x, x);
  const infinity = floatFromNumber(x.type === f32 ? 'float' : 'double', Number.POSITIVE_INFINITY);
  return resultOrCall(b, call, product, b.fcmp('oge', product, floatConstant(x.type as FloatType, infinity)));
};

export function errnoExpansion(call: Instruction): Expansion | undefined {
  const expansion = isSquareRootCall(call) ? root : isSquareCall(call) ? square : undefined;
  return expansion && !asksForSmallCode(call.block.parent.attributes) ? expansion : undefined;
}
