import type { FunctionPass } from '../pass';

export const safepointRemoval: FunctionPass = {
  name: 'safepoint-removal',
  description: 'Does nothing yet.',
  run() {},
};
