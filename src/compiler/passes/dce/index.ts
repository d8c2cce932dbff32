import type { FunctionPass } from '../pass';

export const dce: FunctionPass = {
  name: 'dce',
  description: 'Does nothing yet.',
  run() {},
};
