import type { FunctionPass } from '../pass';

export const vectorize: FunctionPass = {
  name: 'vectorize',
  description: 'Does nothing yet.',
  run() {},
};
