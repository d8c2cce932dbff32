import type { FunctionPass } from '../pass';

export const inline: FunctionPass = {
  name: 'inline',
  description: 'Does nothing yet.',
  run() {},
};
