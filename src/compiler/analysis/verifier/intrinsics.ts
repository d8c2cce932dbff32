/** Holds each intrinsic to the signature in its record, so that passes and back ends need not check it. */
import { describeSignature, fitsSignature, intrinsicName, intrinsicOf } from '../../ir/intrinsics';
import type { Instruction } from '../../ir/values';

export function intrinsicProblem(call: Instruction): string | undefined {
  const { callee } = call;
  if (intrinsicName(call) === undefined || callee.kind !== 'function') return undefined;
  const { name, signature } = callee;
  if (call.call?.type !== signature) return `@${name} is declared as '${signature.text}'.`;
  const expected = intrinsicOf(call)?.signature;
  if (!expected || fitsSignature(signature, expected)) return undefined;
  return `@${name} cannot be '${signature.text}'. ${describeSignature(expected)}`;
}
