/** Whole vectors and scalar floats: copies, constants, loads and stores, masked accesses and gathers. */

import { joinLanes, signedLanes, splitLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { type Cpu, def, immediate, use } from '../../../codegen/row';
import { wrap } from '../../../ir/arithmetic';
import { F32, F64, GPR, vectorRegisters, XMM, YMM, YMM_AS_XMM, ZMM_AS_XMM, ZMM_AS_YMM } from '../registers';
import type { X86Definition } from './family';
import { family, memory, single, tableOf } from './family';
import {
  type ByWidth,
  bitsOf,
  classFor,
  type Encoding,
  encoded,
  encodings,
  isEvex,
  laneLetters,
  laneWidths,
  noMemoryForm,
  only128,
  only256,
  onlyVex,
  unary,
  type VectorFamily,
  vector,
  withEvex,
} from './vector-family';
import type { Twins } from './vector-integer';

export const movaps = vector({
  ...unary,
  ...noMemoryForm,
  name: 'movaps',
  doc: 'Copies a vector register.',
  evex: {},
  lanes: 'independent',
  compute: ({ b }) => b,
});

export const keepLowQuadword = vector({
  ...unary,
  ...noMemoryForm,
  name: 'movq',
  doc: 'Copies the low 64 bits of a vector register, and clears the others.',
  encodings: only128,
  lanes: 'sensitive',
  compute: ({ b }) => wrap(64, b),
});

/** By the size of the result's register, and the bits that are kept. */
export const keepLowBits = tableOf(['vex256', 'evex512'] as const, (encoding) =>
  family(encoding === 'vex256' ? [128] : [128, 256], (bits) => ({
    ...encoded(encoding, 'movaps {a}, {d}'),
    operands: {
      d: def(encoding === 'vex256' ? YMM_AS_XMM : bits === 128 ? ZMM_AS_XMM : ZMM_AS_YMM),
      a: use(classFor(encoding, bits)),
    },
    doc: `Copies ${bits} bits, which clears the rest of the ${bitsOf(encoding)}-bit register.`,
    lanes: 'sensitive',
    run: ({ a }) => wrap(bits, a),
  })),
);

/** An operation of a register with itself, which the processor knows not to wait for. */
function idiom(name: string, evexName: string, doc: string, value: bigint): VectorFamily {
  const asXmm: Readonly<Record<number, RegisterClass>> = { 256: YMM_AS_XMM, 512: ZMM_AS_XMM };
  return family<Encoding>([...encodings, 'evex512'], (encoding) => ({
    ...encoded(encoding, `${isEvex(encoding) ? evexName : name} {d}, {d}${encoding === 'sse' ? '' : ', {d}'}`),
    operands: { d: def((value === 0n && asXmm[bitsOf(encoding)]) || classFor(encoding)) },
    doc,
    lanes: 'independent',
    run: () => wrap(bitsOf(encoding), value),
  }));
}

const clears = 'Sets a vector register to zero.';
export const zeros: Twins = { int: idiom('pxor', 'pxord', clears, 0n), float: idiom('xorps', 'xorps', clears, 0n) };
export const ones = idiom('pcmpeqd', 'pternlogd $255,', 'Sets every bit of a vector register.', -1n);

export interface Access {
  readonly load: VectorFamily;
  readonly store: VectorFamily;
}

interface AccessOptions {
  /** For part of a register. */
  readonly bytes?: number;
  readonly registers?: RegisterClass;
  readonly isAligned?: boolean;
}

export const checkAligned = (address: bigint, align: number, cpu: Cpu): bigint =>
  address % BigInt(align) === 0n ? address : cpu.trap(`The address is not a multiple of ${align}`);

function access(name: string, { bytes, registers, isAligned }: AccessOptions): Access {
  const rows = (define: (encoding: Encoding) => X86Definition) =>
    bytes ? family(only128, define) : withEvex(encodings, define);
  const nameIn = (encoding: Encoding): string => (isEvex(encoding) && name.startsWith('movdq') ? `${name}64` : name);
  const sizeIn = (encoding: Encoding): number => bytes ?? bitsOf(encoding) / 8;
  const common = (encoding: Encoding, verb: string) =>
    ({
      doc: `${verb} ${sizeIn(encoding)} bytes${isAligned ? ', whose address must be a multiple of that' : ''}.`,
      lanes: registers ? 'scalar' : 'sensitive',
      memoryAlign: isAligned ? sizeIn(encoding) : 1,
    }) as const;
  const checked = (at: bigint, encoding: Encoding, cpu: Cpu): bigint =>
    checkAligned(at, isAligned ? sizeIn(encoding) : 1, cpu);
  return {
    load: rows((encoding) => ({
      ...encoded(encoding, `${nameIn(encoding)} {from}, {d}`),
      ...common(encoding, 'Loads'),
      operands: { d: def(registers ?? classFor(encoding)), from: memory },
      effect: 'load',
      loadedBytes: sizeIn(encoding),
      run: ({ from }, cpu) => cpu.load(checked(from, encoding, cpu), sizeIn(encoding)),
    })),
    store: rows((encoding) => ({
      ...encoded(encoding, `${nameIn(encoding)} {a}, {to}`),
      ...common(encoding, 'Stores'),
      operands: { a: use(registers ?? classFor(encoding)), to: memory },
      effect: 'store',
      run: ({ a, to }, cpu) => cpu.store(checked(to, encoding, cpu), sizeIn(encoding), wrap(sizeIn(encoding) * 8, a)),
    })),
  };
}

export const aligned = { int: access('movdqa', { isAligned: true }), float: access('movaps', { isAligned: true }) };
export const unaligned = { int: access('movdqu', {}), float: access('movups', {}) };

/** By the number of bytes. */
export const scalarAccess: Readonly<Record<number, Access>> = {
  4: access('movss', { bytes: 4, registers: F32 }),
  8: access('movsd', { bytes: 8, registers: F64 }),
};
export const lowAccess: Readonly<Record<number, Access>> = {
  4: access('movd', { bytes: 4 }),
  8: access('movq', { bytes: 8 }),
};

function laneStore(name: string, bits: number, forms: readonly Encoding[]): VectorFamily {
  return family(forms, (encoding) => ({
    ...encoded(encoding, `${name} \${i}, {a}, {to}`),
    operands: { a: use(classFor(encoding)), i: immediate([0, 1, bitsOf(encoding) / bits - 1]), to: memory },
    doc: `Stores one ${bits}-bit lane.`,
    lanes: 'sensitive',
    effect: 'store',
    run: ({ a, i, to }, cpu) => cpu.store(to, bits / 8, wrap(bits, a >> (i * BigInt(bits)))),
  }));
}

export const storeLane: ByWidth = {
  ...tableOf(laneWidths, (bits) => laneStore(`pextr${laneLetters[bits]}`, bits, only128)),
  128: laneStore('extracti128', 128, only256),
};

/** Whether each lane's sign bit is set. */
function lanesOn(mask: bigint, bits: number, encoding: Encoding): boolean[] {
  return signedLanes(mask, bits, bitsOf(encoding) / bits).map((lane) => lane < 0n);
}

function maskedAccess(name: string, bits: number): Access {
  const bytes = bits / 8;
  const which = `the ${bits}-bit lanes whose sign bit is set in the mask`;
  return {
    load: family(onlyVex, (encoding) => ({
      ...encoded(encoding, `${name} {from}, {mask}, {d}`),
      operands: { d: def(classFor(encoding)), from: memory, mask: use(classFor(encoding)) },
      doc: `Loads ${which}. The others become zero, and cannot fault.`,
      lanes: 'sensitive',
      effect: 'load',
      run({ from, mask }, cpu) {
        const read = (isOn: boolean, lane: number): bigint =>
          isOn ? cpu.load(from + BigInt(lane * bytes), bytes) : 0n;
        return joinLanes(lanesOn(mask, bits, encoding).map(read), bits);
      },
    })),
    store: family(onlyVex, (encoding) => ({
      ...encoded(encoding, `${name} {a}, {mask}, {to}`),
      operands: { a: use(classFor(encoding)), to: memory, mask: use(classFor(encoding)) },
      doc: `Stores ${which}.`,
      lanes: 'sensitive',
      effect: 'store',
      run({ a, to, mask }, cpu) {
        const values = splitLanes(a, bits, bitsOf(encoding) / bits);
        lanesOn(mask, bits, encoding).forEach((isOn, lane) => {
          if (isOn) cpu.store(to + BigInt(lane * bytes), bytes, values[lane]);
        });
      },
    })),
  };
}

type ByUnitAndWidth<T> = Readonly<Record<'int' | 'float', Readonly<Record<number, T>>>>;

export const masked: ByUnitAndWidth<Access> = {
  int: { 32: maskedAccess('pmaskmovd', 32), 64: maskedAccess('pmaskmovq', 64) },
  float: { 32: maskedAccess('maskmovps', 32), 64: maskedAccess('maskmovpd', 64) },
};

/**
 * A gather overwrites its mask, merges into its destination, and faults unless those and the indices are three
 * different registers. The row for all lanes first sets up the two that it writes.
 */
function gathering(name: string, bits: number, indexBits: number, isMasked: boolean): VectorFamily {
  return family(onlyVex, (encoding) => {
    const lanes = bitsOf(encoding) / Math.max(bits, indexBits);
    const [registers, indices] = [bits, indexBits].map((width) => (lanes * width > 128 ? YMM : XMM));
    const written = (tiedTo: string) => def(registers, { early: true, tiedTo: isMasked ? tiedTo : undefined });
    const setUp = isMasked ? '' : 'vpxor {d}, {d}, {d}\nvpcmpeqd {pending}, {pending}, {pending}\n';
    return {
      asm: `${setUp}${name} {pending}, ({base},{indices},{scale}), {d}`,
      level: 'v3',
      operands: {
        d: written('otherwise'),
        pending: written('mask'),
        base: use(GPR[8]),
        indices: use(indices),
        scale: immediate([1, 2, 4, 8]),
        ...(isMasked && { mask: use(registers), otherwise: use(registers) }),
      },
      doc: `Loads each ${bits}-bit lane that is on from its own address: the base plus a scaled index.`,
      lanes: bits === indexBits ? 'independent' : 'sensitive',
      effect: 'load',
      run({ base, indices, scale, mask = -1n, otherwise = 0n }, cpu) {
        const isOn = lanesOn(mask, bits, encoding);
        const kept = splitLanes(otherwise, bits, lanes);
        const read = (index: bigint, lane: number): bigint =>
          isOn[lane] ? cpu.load(wrap(64, base + index * scale), bits / 8) : kept[lane];
        return { d: joinLanes(signedLanes(indices, indexBits, lanes).map(read), bits), pending: 0n };
      },
    };
  });
}

/** Last, by the width of the indices. */
function gathers(isMasked: boolean): ByUnitAndWidth<ByWidth> {
  const named = (stem: string, endings: Readonly<Record<number, string>>) =>
    tableOf([32, 64], (bits) =>
      tableOf([32, 64], (indexBits) =>
        gathering(stem + laneLetters[indexBits] + endings[bits], bits, indexBits, isMasked),
      ),
    );
  return { int: named('vpgather', laneLetters), float: named('vgather', { 32: 'ps', 64: 'pd' }) };
}

export const gatherAll = gathers(false);
export const gatherMasked = gathers(true);

export const vzeroupper = single({
  asm: 'vzeroupper',
  level: 'v3',
  operands: {},
  doc: 'Clears the upper half of every vector register, so that SSE code elsewhere does not slow down.',
  lanes: 'sensitive',
  effect: 'other',
  run(_, cpu) {
    for (const reg of vectorRegisters) cpu.write(reg, wrap(128, cpu.read(reg)));
  },
});
