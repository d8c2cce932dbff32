/** Compares, and what reads them. `Cpu.flags` is the condition register; scalars use field 0, and vectors field 6. */
import type { RegisterClass } from '../../../codegen/registers';
import { type Cpu, def, immediate, label, use } from '../../../codegen/row';
import { FloatOutcome, floatOutcome } from '../../../ir/arithmetic';
import { FPR, GPR, VSX } from '../registers';
import { type PowerRow, row, s32, s64, u32, u64 } from './define';
import { signed16, unsigned16 } from './integer';

/** Bits of the condition register, numbered from the top. For a decimal, `allLanes` is "less" and `noLane` "equal". */
export const Bit = {
  less: 0,
  greater: 1,
  equal: 2,
  unordered: 3,
  allLanes: 24,
  vectorGreater: 25,
  noLane: 26,
  vectorOverflow: 27,
} as const;

const maskOfBit = (bit: number): number => 1 << (31 - bit);
const isSet = (cpu: Cpu, bit: number): boolean => (cpu.flags & maskOfBit(bit)) !== 0;

/** Sets some bits of a field, and clears the others. */
export function setField(cpu: Cpu, field: number, ...bits: (number | undefined)[]): void {
  let flags = cpu.flags & ~(0xf << (28 - 4 * field));
  for (const bit of bits) if (bit !== undefined) flags |= maskOfBit(bit);
  cpu.flags = flags >>> 0;
}

function record(cpu: Cpu, a: bigint, b: bigint): void {
  setField(cpu, 0, a < b ? Bit.less : a > b ? Bit.greater : Bit.equal);
}

function compares(name: string, what: string, read: (bits: bigint) => bigint, constant = signed16) {
  const form = (mnemonic: string, b: PowerRow['specs'][number], doc: string) =>
    row({
      asm: `${mnemonic} {a}, {b}`,
      operands: { a: use(GPR), b },
      doc,
      lanes: 'scalar',
      flags: 'writes',
      run: ({ a, b }, cpu) => record(cpu, read(a), read(b)),
    });
  return {
    registers: form(name, use(GPR), `Compares two ${what}s.`),
    immediate: form(`${name}i`, constant, `Compares one ${what} with a constant.`),
  };
}

export const cmpw = compares('cmpw', 'signed word', s32);
export const cmpd = compares('cmpd', 'signed doubleword', s64);
export const cmplw = compares('cmplw', 'unsigned word', u32, unsigned16);
export const cmpld = compares('cmpld', 'unsigned doubleword', u64, unsigned16);

export const andiDot = row({
  asm: 'andi. {d}, {a}, {n}',
  operands: { d: def(GPR), a: use(GPR), n: unsigned16 },
  doc: 'Bitwise and with a 16-bit constant. It also compares the result with zero.',
  lanes: 'scalar',
  flags: 'writes',
  run: ({ a, n }, cpu) => {
    record(cpu, a & n, 0n);
    return a & n;
  },
});

export const bitOfOutcome: Readonly<Record<number, number>> = {
  [FloatOutcome.less]: Bit.less,
  [FloatOutcome.greater]: Bit.greater,
  [FloatOutcome.equal]: Bit.equal,
  [FloatOutcome.unordered]: Bit.unordered,
};

export const fcmpu = row({
  asm: 'fcmpu %cr0, {a}, {b}',
  operands: { a: use(FPR), b: use(FPR) },
  doc: 'Compares two floats: less, greater, equal or unordered.',
  lanes: 'scalar',
  flags: 'writes',
  run: ({ a, b }, cpu) => setField(cpu, 0, bitOfOutcome[floatOutcome('double', u64(a), u64(b))]),
});

export const mfcr = row({
  asm: 'mfcr {d}',
  operands: { d: def(GPR) },
  doc: 'Copies the whole condition register to a general one.',
  lanes: 'scalar',
  effect: 'other',
  run: (_, cpu) => BigInt(cpu.flags >>> 0),
});

/** Bits `first` to 31 of the result are those of field 6 that end at bit `n` - 1. */
export const readVectorField = row({
  asm: 'mfocrf {d}, 2\nrlwinm {d}, {d}, {n}, {first}, 31',
  operands: { d: def(GPR), n: immediate([25, 26, 27, 28, 28]), first: immediate([31, 31, 31, 31, 28]) },
  doc: 'Copies what the last vector compare recorded to a general register, and keeps the bits that are wanted.',
  lanes: 'scalar',
  flags: 'reads',
  run: ({ n, first }, cpu) => BigInt.asUintN(Number(32n - first), BigInt(cpu.flags >>> 0) >> (32n - n)),
});

/** Fields 0, 1, 5, 6 and 7. Our code never changes the others. */
const VOLATILE_FIELDS = 0xff00_0fff;

export const mtcrf = row({
  asm: 'mtcrf 199, {a}',
  operands: { a: use(GPR) },
  doc: 'Sets the fields of the condition register that a call may change, from a general register.',
  lanes: 'scalar',
  effect: 'other',
  flags: 'writes',
  run({ a }, cpu) {
    cpu.flags = ((cpu.flags & ~VOLATILE_FIELDS) | (Number(u32(a)) & VOLATILE_FIELDS)) >>> 0;
  },
});

const fieldBit = immediate([0, 1, 2, 3]);

export const cror = row({
  asm: 'cror 2, {x}, {y}',
  operands: { x: fieldBit, y: fieldBit },
  doc: 'Sets the "equal" condition bit if either of two others is set: 0 less, 1 greater, 2 equal, 3 unordered.',
  lanes: 'scalar',
  flags: 'both',
  run: ({ x, y }, cpu) => {
    const either = isSet(cpu, Number(x)) || isSet(cpu, Number(y));
    cpu.flags = ((cpu.flags & ~maskOfBit(Bit.equal)) | (either ? maskOfBit(Bit.equal) : 0)) >>> 0;
  },
});

/** The rows that read one condition bit. */
export interface BitReaders {
  readonly branchIfSet: PowerRow;
  readonly branchIfClear: PowerRow;
  /** These take [ifSet, ifClear], but for `zeroIfSet`, which takes [ifClear]. */
  readonly select: PowerRow;
  readonly zeroIfSet: PowerRow;
  readonly selectFloat: PowerRow;
  readonly selectVector: PowerRow;
}

function readersOf(
  bit: number,
  meaning: string,
  ifSet: string,
  ifClear: string,
  isel: (operands: string) => string,
): BitReaders {
  const branch = (asm: string, wanted: boolean) =>
    row({
      asm: `${asm} {target}`,
      operands: { target: label },
      doc: `Branches ${wanted ? 'if' : 'unless'} the last compare found ${meaning}.`,
      lanes: 'scalar',
      flags: 'reads',
      control: 'branch',
      reach: 32764,
      run: ({ target }, cpu) => {
        if (isSet(cpu, bit) === wanted) cpu.jump(target);
      },
    });
  const choose: PowerRow['run'] = ({ a = 0n, b }, cpu) => (isSet(cpu, bit) ? a : b);
  // Only general registers have `isel`.
  const skipCopy = (registers: RegisterClass, copy: string) =>
    row({
      asm: `${ifSet} .+8\n${copy}`,
      operands: { d: def(registers, { tiedTo: 'a' }), a: use(registers), b: use(registers) },
      doc: `Skips the copy after it if the last compare found ${meaning}.`,
      lanes: registers === VSX ? 'independent' : 'scalar',
      flags: 'reads',
      run: choose,
    });
  const select = (first: string, inputs: PowerRow['operands']) =>
    row({
      asm: isel(`{d}, ${first}, {b}`),
      operands: { d: def(GPR), ...inputs, b: use(GPR) },
      doc: `Takes the first source if the last compare found ${meaning}, and otherwise the second.`,
      lanes: 'scalar',
      flags: 'reads',
      run: choose,
    });
  return {
    branchIfSet: branch(ifSet, true),
    branchIfClear: branch(ifClear, false),
    select: select('{a}', { a: use(GPR) }),
    zeroIfSet: select('0', {}),
    selectFloat: skipCopy(FPR, 'fmr {d}, {b}'),
    selectVector: skipCopy(VSX, 'xxlor {d}, {b}, {b}'),
  };
}

const scalarReaders = (bit: number, meaning: string, set: string, clear: string) =>
  readersOf(bit, meaning, `b${set}`, `b${clear}`, (operands) => `isel${set} ${operands}`);
const vectorReaders = (bit: number, meaning: string) =>
  readersOf(bit, meaning, `bt ${bit},`, `bf ${bit},`, (operands) => `isel ${operands}, ${bit}`);

export const readers: Readonly<Record<number, BitReaders>> = {
  [Bit.less]: scalarReaders(Bit.less, '"less"', 'lt', 'ge'),
  [Bit.greater]: scalarReaders(Bit.greater, '"greater"', 'gt', 'le'),
  [Bit.equal]: scalarReaders(Bit.equal, '"equal"', 'eq', 'ne'),
  [Bit.allLanes]: vectorReaders(Bit.allLanes, 'that it holds in every lane'),
  [Bit.noLane]: vectorReaders(Bit.noLane, 'that it holds in no lane'),
  [Bit.vectorGreater]: vectorReaders(Bit.vectorGreater, 'a decimal above zero'),
  [Bit.vectorOverflow]: vectorReaders(Bit.vectorOverflow, 'a decimal invalid or too long'),
};
