import type { FunctionPass } from '../pass';

export const maskSimplify: FunctionPass = {
  name: 'mask-simplify',
  description: 'Does nothing yet.',
  run() {},
};
