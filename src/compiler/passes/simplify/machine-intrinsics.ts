/**
 * A machine's intrinsic gives way to its portable form where constants make that the simpler one, or where LLVM has
 * retired it.
 *
 *   llvm.x86.ssse3.pshuf.b.128(%a, <3, 2, 1, 0, …>)   =>   shufflevector %a, poison, <3, 2, 1, 0, …>
 */
import { constantLanes, isConstant } from '../../ir/constants';
import { isStrictFloat } from '../../ir/float-environment';
import { type Intrinsic, intrinsicOf, machineOf, UnsupportedCall } from '../../ir/intrinsics';
import type { Instruction, Value } from '../../ir/values';
import type { Rule } from './match';

/** A constant whose bits are known before linking. */
const isLiteral = (value: Value): boolean =>
  isConstant(value) && (constantLanes(value) ?? [value]).every(({ kind }) => /^(int|float|undef|poison)$/.test(kind));

function isDecided({ args }: Instruction, { effects, native, isLoose }: Intrinsic): boolean {
  if (!effects.speculatable || isLoose || args.length === 0) return false;
  return native?.control === undefined ? args.every(isLiteral) : isLiteral(args[native.control]);
}

export const openMachineIntrinsic: Rule = (call, b) => {
  const record = intrinsicOf(call);
  if (!record?.portable || !machineOf(record)) return undefined;
  if (!(record.isRetired || isDecided(call, record)) || isStrictFloat(b.fn)) return undefined;
  try {
    return record.portable(b, call);
  } catch (error) {
    // The code generator says what is wrong with the call.
    if (error instanceof UnsupportedCall) return undefined;
    throw error;
  }
};
