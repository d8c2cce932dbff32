import type { FunctionPass } from '../pass';

export const shuffleRemat: FunctionPass = {
  name: 'shuffle-remat',
  description: 'Does nothing yet.',
  run() {},
};
