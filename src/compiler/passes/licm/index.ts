import type { FunctionPass } from '../pass';

export const licm: FunctionPass = {
  name: 'licm',
  description: 'Does nothing yet.',
  run() {},
};
