import type { FunctionPass } from '../pass';

export const loopDistribute: FunctionPass = {
  name: 'loop-distribute',
  description: 'Does nothing yet.',
  run() {},
};
