/** An empty `asm` becomes plain IR around barriers, which are empty `asm`s of at most one value each. */
import { laneType } from '../../ir/arithmetic';
import { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { asEmptyAssembly, barrier, buildEmptyAssembly } from '../../ir/empty-assembly';
import { isStrictFloat } from '../../ir/float-environment';
import type { IrFunction } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Expansion } from './expansion';

export function barrierExpansion(call: Instruction): Expansion | undefined {
  const statement = asEmptyAssembly(call);
  const { args, type } = call;
  if (!statement || args.length + statement.outputs.length === 0) return undefined;
  if (args.length === 1 && type === args[0].type && statement.outputs[0].source === 0) return undefined;
  return (b) => {
    // A constant or a slot of the frame is there without being computed.
    const isComputed = (value: Value) => !isConstant(value) && !asOpcode(value, 'alloca');
    const kept = statement.kept.map((index) => args[index]).filter(isComputed);
    for (const value of kept) barrier(b, value);
    if (kept.length + statement.outputs.length === 0) barrier(b);
    return buildEmptyAssembly(b, call, statement, (value) => barrier(b, value));
  };
}

/**
 * In a `strictfp` function, keeps each intrinsic that computes with floats between two barriers, and so on its side of
 * any call that changes the rounding mode. The constrained intrinsics bring their own.
 */
export function pinFloatIntrinsics(fn: IrFunction): void {
  for (const call of isStrictFloat(fn) ? fn.findAll('call') : []) {
    const record = intrinsicOf(call);
    const [first] = call.operands;
    if (!record?.effects.speculatable || record.movesBits || laneType(first.type)?.kind !== 'float') continue;
    const uses = call.uses();
    call.setOperand(0, barrier(Builder.before(call), first));
    const result = barrier(Builder.after(call), call);
    for (const { user, index } of uses) user.setOperand(index, result);
  }
}
