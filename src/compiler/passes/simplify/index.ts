import type { FunctionPass } from '../pass';

export const simplify: FunctionPass = {
  name: 'simplify',
  description: 'Does nothing yet.',
  run() {},
};
