import type { FunctionPass } from '../pass';

export const loopInduction: FunctionPass = {
  name: 'loop-induction',
  description: 'Does nothing yet.',
  run() {},
};
