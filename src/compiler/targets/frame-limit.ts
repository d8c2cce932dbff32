import { CompileError } from '../codegen/compile-error';
import { functionOrigin } from '../ir/origin';

const MAX_FRAME_BYTES = 2 ** 31 - 2 ** 16;

/** For a machine that reaches into the stack with 32 signed bits. `bytes` is a frame's size, or an offset. */
export function checkFrameReach(bytes: number): void {
  if (Math.abs(bytes) > MAX_FRAME_BYTES) {
    throw new CompileError(functionOrigin, 'A stack frame of 2 GB or more is not supported');
  }
}
