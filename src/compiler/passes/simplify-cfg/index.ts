import type { FunctionPass } from '../pass';

export const simplifyCfg: FunctionPass = {
  name: 'simplify-cfg',
  description: 'Does nothing yet.',
  run() {},
};
