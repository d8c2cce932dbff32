import { Processor } from '../../codegen/timing/processor';
import { timings } from './timings';

export const neoverseN1 = new Processor({ name: 'neoverse-n1', title: 'Neoverse N1' }, timings);
export const neoverseV1 = new Processor({ name: 'neoverse-v1', title: 'Neoverse V1', vscale: 2 }, timings);
