import { Processor } from '../../codegen/timing/processor';
import { timings } from './timings';

export const pwr8 = new Processor({ name: 'pwr8', title: 'POWER8' }, timings);
export const pwr9 = new Processor({ name: 'pwr9', title: 'POWER9' }, timings);
