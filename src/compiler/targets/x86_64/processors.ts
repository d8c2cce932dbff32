import { Processor } from '../../codegen/timing/processor';
import { timings } from './timings';

export const processors = [
  new Processor({ name: 'znver4', title: 'Zen 4' }, timings),
  new Processor({ name: 'znver5', title: 'Zen 5' }, timings),
  new Processor({ name: 'znver3', title: 'Zen 3' }, timings),
  new Processor({ name: 'icelake-server', title: 'Ice Lake server' }, timings),
];
