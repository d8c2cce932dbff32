import type { FunctionPass } from '../pass';

export const forwardOptree: FunctionPass = {
  name: 'forward-optree',
  description: 'Does nothing yet.',
  run() {},
};
