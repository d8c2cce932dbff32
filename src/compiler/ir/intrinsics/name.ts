import type { Value } from '../values';

/** `vector.reduce.add` for a call of `llvm.vector.reduce.add.v4i32`. Undefined for anything but a call of an intrinsic. */
export function intrinsicName(value: Value): string | undefined {
  if (value.kind !== 'instruction' || value.opcode !== 'call') return undefined;
  const { callee } = value;
  return callee.kind === 'function' ? callee.intrinsic : undefined;
}
