import type { FunctionPass } from '../pass';

export const cleanUp: FunctionPass = {
  name: 'clean-up',
  description: 'Does nothing yet.',
  run() {},
};
