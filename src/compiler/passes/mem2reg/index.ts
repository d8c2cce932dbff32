import type { FunctionPass } from '../pass';

export const mem2reg: FunctionPass = {
  name: 'mem2reg',
  description: 'Does nothing yet.',
  run() {},
};
