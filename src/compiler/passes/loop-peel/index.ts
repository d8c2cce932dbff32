import type { FunctionPass } from '../pass';

export const loopPeel: FunctionPass = {
  name: 'loop-peel',
  description: 'Does nothing yet.',
  run() {},
};
