import type { FunctionPass } from '../pass';

export const cse: FunctionPass = {
  name: 'cse',
  description: 'Does nothing yet.',
  run() {},
};
