import type { Origin } from '../ir/origin';

/** The input needs something that the target does not support. It stops one function, and is no fault of ours. */
export class CompileError extends Error {
  constructor(
    readonly origin: Origin,
    message: string,
  ) {
    super(message);
  }
}
