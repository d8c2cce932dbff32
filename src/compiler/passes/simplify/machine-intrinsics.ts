/**
 * A machine's intrinsic gives way to its portable form where constants make that the simpler one.
 *
 *   llvm.x86.ssse3.pshuf.b.128(%a, <3, 2, 1, 0, …>)   =>   shufflevector %a, poison, <3, 2, 1, 0, …>
 */
import { constantLanes, isConstant } from '../../ir/constants';
import { isStrictFloat } from '../../ir/float-environment';
import { intrinsicOf, machineOf, UnsupportedCall } from '../../ir/intrinsics';
import type { Value } from '../../ir/values';
import type { Rule } from './match';

/** A constant whose bits are known before linking. */
const isLiteral = (value: Value): boolean =>
  isConstant(value) && (constantLanes(value) ?? [value]).every(({ kind }) => /^(int|float|undef|poison)$/.test(kind));

export const openMachineIntrinsic: Rule = (call, b) => {
  const record = intrinsicOf(call);
  if (!record?.portable || !machineOf(record) || !record.effects.speculatable || record.isLoose) return undefined;
  const { args } = call;
  const control = record.native?.control;
  const isSteered = control !== undefined && isLiteral(args[control]);
  if (!(isSteered || (args.length > 0 && args.every(isLiteral))) || isStrictFloat(b.fn)) return undefined;
  try {
    return record.portable(b, call);
  } catch (error) {
    // The code generator says what is wrong with the call.
    if (error instanceof UnsupportedCall) return undefined;
    throw error;
  }
};
