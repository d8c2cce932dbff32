import type { FunctionPass } from '../pass';

export const loopUnroll: FunctionPass = {
  name: 'loop-unroll',
  description: 'Does nothing yet.',
  run() {},
};
