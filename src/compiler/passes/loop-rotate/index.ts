import type { FunctionPass } from '../pass';

export const loopRotate: FunctionPass = {
  name: 'loop-rotate',
  description: 'Does nothing yet.',
  run() {},
};
