/** As much of the x87 stack as a result needs. The simulator keeps a value there in the format that it was loaded in. */
import { ST0, ST1 } from '../registers';
import { family, memory } from './family';

const kinds = { 4: { suffix: 's', name: 'float' }, 8: { suffix: 'l', name: 'double' } };

export const fld = family([4, 8] as const, (bytes) => ({
  asm: `fld${kinds[bytes].suffix} {from}`,
  operands: { from: memory },
  doc: `Pushes a ${kinds[bytes].name} on the x87 stack.`,
  lanes: 'scalar',
  effect: 'other',
  run({ from }, cpu) {
    cpu.write(ST1, cpu.read(ST0));
    cpu.write(ST0, cpu.load(from, bytes));
  },
}));

export const fstp = family([4, 8] as const, (bytes) => ({
  asm: `fstp${kinds[bytes].suffix} {to}`,
  operands: { to: memory },
  doc: `Pops a ${kinds[bytes].name} off the x87 stack.`,
  lanes: 'scalar',
  effect: 'other',
  run({ to }, cpu) {
    cpu.store(to, bytes, BigInt.asUintN(8 * bytes, cpu.read(ST0)));
    cpu.write(ST0, cpu.read(ST1));
  },
}));
