/** The x87, which computes with 80-bit floats on a stack. No code holds more than two values there. */
import type { Cpu } from '../../../codegen/row';
import {
  type FloatBinary,
  FloatOutcome,
  fits,
  floatAdd,
  floatConvert,
  floatDiv,
  floatMul,
  floatOutcome,
  floatSqrt,
  floatSub,
  floatToInt,
  intToFloat,
  signBit,
  toSigned,
  wrap,
} from '../../../ir/arithmetic';
import { ST0, ST1 } from '../registers';
import { family, memory, single } from './family';
import { CARRY, PARITY, ZERO } from './flags';

const EXTENDED = 'x86_fp80';
const onStack = { lanes: 'scalar', effect: 'other' } as const;

function push(cpu: Cpu, value: bigint): void {
  cpu.write(ST1, cpu.read(ST0));
  cpu.write(ST0, value);
}

function pop(cpu: Cpu): bigint {
  const value = wrap(80, cpu.read(ST0));
  cpu.write(ST0, cpu.read(ST1));
  return value;
}

const kinds = {
  4: { suffix: 's', format: 'float', name: 'float' },
  8: { suffix: 'l', format: 'double', name: 'double' },
  10: { suffix: 't', format: EXTENDED, name: 'long double' },
} as const;

export const fld = family([4, 8, 10] as const, (bytes) => ({
  ...onStack,
  asm: `fld${kinds[bytes].suffix} {from}`,
  operands: { from: memory },
  doc: `Pushes a ${kinds[bytes].name} on the x87 stack.`,
  run({ from }, cpu) {
    const value = cpu.load(from, bytes);
    push(cpu, bytes === 10 ? value : floatConvert(kinds[bytes].format, EXTENDED, value));
  },
}));

export const fstp = family([4, 8, 10] as const, (bytes) => ({
  ...onStack,
  asm: `fstp${kinds[bytes].suffix} {to}`,
  operands: { to: memory },
  doc: `Pops the x87 stack, and stores the value as a ${kinds[bytes].name}.`,
  run({ to }, cpu) {
    cpu.store(to, bytes, bytes === 10 ? pop(cpu) : floatConvert(EXTENDED, kinds[bytes].format, pop(cpu)));
  },
}));

export const fild = single({
  ...onStack,
  asm: 'fildll {from}',
  operands: { from: memory },
  doc: 'Pushes a signed 64-bit integer on the x87 stack, as a long double.',
  run: ({ from }, cpu) => push(cpu, intToFloat(EXTENDED, toSigned(64, cpu.load(from, 8)))),
});

export const fisttp = single({
  ...onStack,
  asm: 'fisttpll {to}',
  operands: { to: memory },
  doc: 'Pops the x87 stack, and stores the value as a signed 64-bit integer, rounded towards zero.',
  run({ to }, cpu) {
    const whole = floatToInt(EXTENDED, pop(cpu));
    cpu.store(to, 8, whole !== undefined && fits(64, whole, true) ? wrap(64, whole) : signBit(64));
  },
});

export const x87Binaries = ['fadd', 'fsub', 'fmul', 'fdiv'] as const;

const binaries: Readonly<Record<(typeof x87Binaries)[number], readonly [FloatBinary, string]>> = {
  fadd: [floatAdd, 'plus'],
  fsub: [floatSub, 'minus'],
  fmul: [floatMul, 'times'],
  fdiv: [floatDiv, 'divided by'],
};

export const x87Binary = family(x87Binaries, (name) => ({
  ...onStack,
  asm: `${name}p %st, %st(1)`,
  operands: {},
  doc: `Replaces the top two values of the x87 stack by the top one ${binaries[name][1]} the other.`,
  run: (_, cpu) => cpu.write(ST0, binaries[name][0](EXTENDED, pop(cpu), pop(cpu))),
}));

export const fsqrt = single({
  ...onStack,
  asm: 'fsqrt',
  operands: {},
  doc: 'Replaces the top of the x87 stack by its square root.',
  run: (_, cpu) => push(cpu, floatSqrt(EXTENDED, pop(cpu))),
});

export const fxch = single({
  ...onStack,
  asm: 'fxch %st(1)',
  operands: {},
  doc: 'Exchanges the top two values of the x87 stack.',
  run(_, cpu) {
    const below = cpu.read(ST1);
    push(cpu, below);
  },
});

export const fucomip = single({
  ...onStack,
  asm: 'fucomip %st(1), %st\nfstp %st(0)',
  operands: {},
  doc: 'Compares the top of the x87 stack with the next value, sets the flags as for unsigned integers, and pops both.',
  flags: 'writes',
  definedFlags: CARRY | PARITY | ZERO,
  run(_, cpu) {
    const outcome = floatOutcome(EXTENDED, pop(cpu), pop(cpu));
    const { equal, less, unordered } = FloatOutcome;
    cpu.flags = outcome === unordered ? CARRY | PARITY | ZERO : outcome === less ? CARRY : outcome === equal ? ZERO : 0;
  },
});
