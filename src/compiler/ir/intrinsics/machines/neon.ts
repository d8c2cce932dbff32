/** NEON's intrinsics. Each is overloaded, and comes for vectors of 64 and of 128 bits. */
import { calling, roundedAverage } from '../forms';
import type { Intrinsic, PortableForm } from '../record';
import { crossed } from './family';

const arrangements: Readonly<Record<number, string>> = { 8: '16b', 16: '8h', 32: '4s', 64: '2d' };

/** A name ends in its instruction's mnemonic. */
function lanewise(operations: string, formOf: (operation: string) => PortableForm): Intrinsic[] {
  return crossed('aarch64.neon', operations, { '%': 'ints' }, 'T* T T', (operation) => ({
    native: { architecture: 'aarch64', starts: (laneBits) => [`${operation} {d}.${arrangements[laneBits]},`] },
    portable: formOf(operation),
  }));
}

export const neonIntrinsics = (): Intrinsic[] => [
  ...lanewise('{s,u}{min,max}', calling),
  ...lanewise('{s,u}q{add,sub}', (operation) => calling(`${operation.replace('q', '')}.sat`)),
  ...lanewise('{s,u}rhadd', (operation) => roundedAverage(operation[0] === 's')),
];
