/** Instructions that move lanes: shuffles, blends, packs, extensions, insertions and extractions. */

import { joinLanes, mapLanes, repeatLane, saturate, signedLanes, splitLanes } from '../../../codegen/lanes';
import { wrap } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { laneOf, withLane } from '../../semantics';
import { F32, F64, GPR, XMM } from '../registers';
import { tableOf } from './family';
import type { Inputs } from './vector-family';
import {
  type ByWidth,
  binary,
  inEachHalf,
  laneLetters,
  laneWidths,
  noMemoryForm,
  only128,
  only256,
  onlyVex,
  unary,
  type VectorDefinition,
  type VectorFamily,
  vector,
} from './vector-family';
import type { Twins } from './vector-integer';

const anyByte = { i: [0, 0x1b, 0x4e, 0x72, 0xd8, 0xff] };
const field = (immediate: number, index: number, width: number): number =>
  (immediate >> (index * width)) & ((1 << width) - 1);

/** Lanes of `b` follow those of `a`, unless there is no `a`. A lane past them all is zero. */
type Source = (lane: number, immediate: number, half: number) => number;

function shuffle(
  name: string,
  doc: string,
  bits: number,
  form: Partial<VectorDefinition>,
  source: Source,
): VectorFamily {
  const count = 128 / bits;
  return vector({
    d: 'full',
    evex: { lane: bits },
    ...form,
    name,
    doc,
    lanes: 'sensitive',
    compute: inEachHalf((a, b, i, half) => {
      const pool = (form.a ? splitLanes(a, bits, count) : []).concat(form.b ? splitLanes(b, bits, count) : []);
      const picked = range(count).map((lane) => pool[source(lane, i, half)] ?? 0n);
      return joinLanes(picked, bits);
    }),
  });
}

const noBroadcast = (lane: number) => ({ evex: { lane, broadcast: 0 } });
const picking = { ...unary, ...anyByte };
const pickDoc = 'within each 128 bits, by two bits of the immediate each.';

export const pshufd = shuffle('pshufd', `Picks 32-bit lanes ${pickDoc}`, 32, picking, (lane, i) => field(i, lane, 2));
export const vpermilps = shuffle(
  'permilps',
  `Picks floats ${pickDoc}`,
  32,
  { ...picking, encodings: onlyVex },
  (lane, i) => field(i, lane, 2),
);
export const pshuflw = shuffle('pshuflw', `Picks the four low 16-bit lanes ${pickDoc}`, 16, picking, (lane, i) =>
  lane < 4 ? field(i, lane, 2) : lane,
);
export const pshufhw = shuffle('pshufhw', `Picks the four high 16-bit lanes ${pickDoc}`, 16, picking, (lane, i) =>
  lane < 4 ? lane : 4 + field(i, lane - 4, 2),
);
export const movsldup = shuffle(
  'movsldup',
  'Duplicates the even floats.',
  32,
  { ...unary, ...noBroadcast(32) },
  (lane) => lane & ~1,
);
export const movshdup = shuffle(
  'movshdup',
  'Duplicates the odd floats.',
  32,
  { ...unary, ...noBroadcast(32) },
  (lane) => lane | 1,
);
export const movddup = shuffle(
  'movddup',
  'Duplicates the even doubles.',
  64,
  { ...unary, ...noBroadcast(64), memoryBytes: (bits) => (bits === 128 ? 8 : bits / 8) },
  () => 0,
);
export const shufps = shuffle(
  'shufps',
  `Picks two floats from the second source and then two from the first, ${pickDoc}`,
  32,
  { ...binary, ...anyByte },
  (lane, i) => field(i, lane, 2) + (lane < 2 ? 0 : 4),
);
export const shufpd = shuffle(
  'shufpd',
  'Picks one double from each source within each 128 bits, by one bit of the immediate each.',
  64,
  { ...binary, i: [0, 1, 2, 3, 6, 13] },
  (lane, i, half) => field(i, 2 * half + lane, 1) + 2 * lane,
);
export const palignr = shuffle(
  'palignr',
  'Joins two vectors and takes 16 bytes from the given offset, within each 128 bits.',
  8,
  { ...binary, i: [1, 4, 15] },
  (lane, i) => (lane + i + 16) % 32,
);

const byteCount = { a: 'full', i: [1, 8, 15], evex: {} } as const;
const byteShift = 'by whole bytes, filling with zeros.';

export const pslldq = shuffle('pslldq', `Shifts each 128 bits left ${byteShift}`, 8, byteCount, (lane, i) => lane - i);
export const psrldq = shuffle('psrldq', `Shifts each 128 bits right ${byteShift}`, 8, byteCount, (lane, i) => lane + i);

function unpack(side: 'l' | 'h'): Readonly<Record<number, Twins>> {
  const interleave = (name: string, bits: number): VectorFamily => {
    const count = 128 / bits;
    const doc = `Interleaves the ${side === 'l' ? 'low' : 'high'} ${bits}-bit lanes of two vectors, within each 128 bits.`;
    return shuffle(
      name,
      doc,
      bits,
      binary,
      (lane) => (lane >> 1) + (lane & 1) * count + (side === 'l' ? 0 : count / 2),
    );
  };
  return tableOf<number, Twins>(laneWidths, (bits) => {
    const int = interleave(`punpck${side}${laneLetters[bits]}${laneLetters[2 * bits] ?? 'dq'}`, bits);
    return { int, float: bits < 32 ? int : interleave(`unpck${side}p${bits === 32 ? 's' : 'd'}`, bits) };
  });
}

export const unpackLow = unpack('l');
export const unpackHigh = unpack('h');

function blend(name: string, bits: number, options?: Partial<VectorDefinition>): VectorFamily {
  const count = 128 / bits;
  const doc = `Takes each ${bits}-bit lane from the first source where its bit of the immediate is set, else from the second.`;
  return shuffle(name, doc, bits, { ...binary, ...anyByte, evex: undefined, ...options }, (lane, i, half) => {
    return lane + count * field(i, (half * count + lane) % 8, 1);
  });
}

export const pblendw = blend('pblendw', 16);
export const blendps = blend('blendps', 32);
export const vpblendd = blend('pblendd', 32, { encodings: onlyVex });

function variableBlend(name: string, bits: number): VectorFamily {
  return vector({
    ...binary,
    c: 'full',
    name,
    doc: `Takes each ${bits}-bit lane from the first source where the mask's sign bit is set, else from the second.`,
    lanes: 'independent',
    compute: ({ a, b, c }, total) =>
      mapLanes({ bits, signed: true }, total, [a, b, c], (x, y, on) => (on < 0n ? y : x)),
  });
}

export const blendv: ByWidth = {
  8: variableBlend('pblendvb', 8),
  32: variableBlend('blendvps', 32),
  64: variableBlend('blendvpd', 64),
};

export const pshufb = vector({
  ...binary,
  name: 'pshufb',
  evex: { lane: 8 },
  doc: 'Picks bytes within each 128 bits, by a vector of indices. An index with its top bit set gives zero.',
  lanes: 'sensitive',
  compute: inEachHalf((a, b) => {
    const table = splitLanes(a, 8, 16);
    return mapLanes({ bits: 8, signed: true }, 128, [b], (index) => (index < 0n ? 0n : table[Number(index & 15n)]));
  }),
});

function variablePermute(name: string, bits: number, field: string, placeOf: (index: bigint) => bigint): VectorFamily {
  return vector({
    ...binary,
    name,
    doc: `Picks ${bits}-bit lanes within each 128 bits of the second operand, by ${field} of each lane of the first.`,
    encodings: onlyVex,
    evex: { lane: bits },
    lanes: 'sensitive',
    compute: inEachHalf((a, b) =>
      mapLanes({ bits, signed: false }, 128, [b], (index) => laneOf(a, bits, placeOf(index))),
    ),
  });
}

export const vpermilvar: ByWidth = {
  32: variablePermute('permilps', 32, 'the low two bits', (index) => index & 3n),
  64: variablePermute('permilpd', 64, 'bit 1', (index) => (index >> 1n) & 1n),
};

function pack(from: number, signed: boolean): VectorFamily {
  const to = { bits: from / 2, signed };
  return vector({
    ...binary,
    name: `pack${signed ? 'ss' : 'us'}${laneLetters[from]}${laneLetters[to.bits]}`,
    doc: `Narrows signed ${from}-bit lanes of two vectors with ${signed ? 'signed' : 'unsigned'} saturation, within each 128 bits.`,
    evex: { lane: to.bits, broadcast: from === 32 ? from : 0 },
    lanes: 'sensitive',
    compute: inEachHalf((a, b) => {
      const lanes = signedLanes(a | (b << 128n), from, 256 / from).map((lane) => saturate(to, lane));
      return joinLanes(lanes, to.bits);
    }),
  });
}

/** By the width of the source's lanes. */
export const packss: ByWidth = tableOf([16, 32], (from) => pack(from, true));
export const packus: ByWidth = tableOf([16, 32], (from) => pack(from, false));

function extension(signed: boolean): Readonly<Record<number, ByWidth>> {
  return tableOf([8, 16, 32], (from) =>
    tableOf(
      laneWidths.filter((to) => to > from),
      (to) =>
        vector({
          name: `pmov${signed ? 's' : 'z'}x${laneLetters[from]}${laneLetters[to]}`,
          doc: `Extends the low ${from}-bit lanes to ${to} bits with ${signed ? 'their signs' : 'zeros'}.`,
          d: 'full',
          b: from / to,
          evex: { lane: to },
          lanes: 'sensitive',
          compute: ({ b }, total) => joinLanes((signed ? signedLanes : splitLanes)(b, from, total / to), to),
        }),
    ),
  );
}

/** By the width of the source's lanes, and then of the result's. */
export const pmovsx = extension(true);
export const pmovzx = extension(false);

function broadcasting(name: string, bits: number, options?: Partial<VectorDefinition>): VectorFamily {
  return vector({
    name,
    doc: `Copies the lowest ${bits} bits to every lane.`,
    d: 'full',
    b: XMM,
    encodings: onlyVex,
    evex: { lane: bits },
    broadcastsMemory: true,
    memoryBytes: () => bits / 8,
    lanes: 'sensitive',
    compute: ({ b }, total) => repeatLane(b, bits, total / bits),
    ...options,
  });
}

export const vpbroadcast: ByWidth = tableOf(laneWidths, (bits) => broadcasting(`pbroadcast${laneLetters[bits]}`, bits));
export const vbroadcastss = broadcasting('broadcastss', 32);
export const vbroadcastsd = broadcasting('broadcastsd', 64, { encodings: only256 });

/** These cross between the halves of a 256-bit register, which is slower. */
function crossing(int: string, float: string, definition: Omit<VectorDefinition, 'name' | 'lanes'>): Twins {
  const named = (name: string): VectorFamily => {
    const evex = definition.evex && { ...definition.evex, name: name.replace('128', '32x4') };
    return vector({ ...definition, name, evex, encodings: only256, lanes: 'sensitive' });
  };
  return { int: named(int), float: named(float) };
}

export const vpermq = crossing('permq', 'permpd', {
  ...picking,
  // On AMD EPYC, it is slower from memory than after a load.
  ...noMemoryForm,
  doc: 'Picks 64-bit lanes from anywhere within each 256 bits, by two bits of the immediate each.',
  evex: { lane: 64 },
  compute({ b, i }, total) {
    const lanes = splitLanes(b, 64, total / 64);
    const picked = lanes.map((_, lane) => lanes[(lane & 4) + field(Number(i), lane & 3, 2)]);
    return joinLanes(picked, 64);
  },
});

/** For `vpermd` and its relatives. */
export const permuting = (bits: number) =>
  ({
    ...binary,
    doc: `Picks ${bits}-bit lanes from anywhere in the first operand, by the indices in the second.`,
    evex: { lane: bits },
    compute: ({ a, b }: Inputs, total: number) =>
      mapLanes({ bits, signed: false }, total, [a], (index) => laneOf(b, bits, index % BigInt(total / bits))),
  }) as const;

export const vpermd = crossing('permd', 'permps', permuting(32));

export const vperm2x128 = crossing('perm2i128', 'perm2f128', {
  ...binary,
  i: [0x20, 0x31, 0x21, 0x03],
  doc: 'Picks two of the four 128-bit halves of its sources, by one hexadecimal digit of the immediate each.',
  compute({ a, b, i }) {
    const halves = splitLanes(a, 128, 2).concat(splitLanes(b, 128, 2));
    return joinLanes([halves[field(Number(i), 0, 2)], halves[field(Number(i), 2, 2)]], 128);
  },
});

export const vinsert128 = crossing('inserti128', 'insertf128', {
  ...binary,
  b: XMM,
  i: [0, 1],
  doc: 'Replaces 128 bits of a vector.',
  evex: { lane: 32 },
  compute: ({ a, b, i }) => withLane(a, 128, i, b),
});

export const vextract128 = crossing('extracti128', 'extractf128', {
  ...noMemoryForm,
  d: XMM,
  b: 'full',
  i: [0, 1],
  doc: 'Copies out 128 bits of a vector.',
  evex: { lane: 32 },
  compute: ({ b, i }) => laneOf(b, 128, i),
});

const oneLane = { encodings: only128, lanes: 'sensitive' } as const;

export const pinsr: ByWidth = tableOf(laneWidths, (bits) =>
  vector({
    ...binary,
    ...oneLane,
    name: `pinsr${laneLetters[bits]}`,
    doc: `Replaces one ${bits}-bit lane with an integer.`,
    b: GPR[bits === 64 ? 8 : 4],
    i: [0, 1, 128 / bits - 1],
    memoryBytes: () => bits / 8,
    compute: ({ a, b, i }) => withLane(a, bits, i, b),
  }),
);

export const pextr: ByWidth = tableOf(laneWidths, (bits) =>
  vector({
    ...oneLane,
    ...noMemoryForm,
    name: `pextr${laneLetters[bits]}`,
    doc: `Copies one ${bits}-bit lane to a general register.`,
    d: GPR[bits === 64 ? 8 : 4],
    b: XMM,
    i: [0, 1, 128 / bits - 1],
    compute: ({ b, i }) => laneOf(b, bits, i),
  }),
);

const insertion = { ...binary, ...oneLane, name: 'insertps' } as const;
const insertFloat: VectorDefinition['compute'] = ({ a, b, i }) =>
  range(4)
    .map(BigInt)
    .filter((lane) => (i >> lane) & 1n)
    .reduce((kept, lane) => withLane(kept, 32, lane, 0n), withLane(a, 32, (i >> 4n) & 3n, laneOf(b, 32, i >> 6n)));

/** From any lane of a register. The memory form would ignore the lane, so this has none. */
export const insertps = vector({
  ...insertion,
  ...noMemoryForm,
  doc: 'Replaces one float: bits 6 and 7 of the immediate give the lane read, bits 4 and 5 the lane written, and the others the lanes to clear.',
  i: [0x00, 0x50, 0xe9, 0xb6],
  compute: insertFloat,
});

export const insertpsScalar = vector({
  ...insertion,
  doc: 'Replaces the float in the lane that bits 4 and 5 of the immediate give.',
  b: F32,
  i: [0x00, 0x10, 0x20, 0x30],
  compute: insertFloat,
});

const moveName = (bits: number): string => (bits === 32 ? 'movd' : 'movq');

export const toVectorRegister: ByWidth = tableOf([32, 64], (bits) =>
  vector({
    ...oneLane,
    name: moveName(bits),
    doc: `Copies ${bits} bits to the low lane of a vector register, and clears the other lanes.`,
    d: XMM,
    b: GPR[bits === 32 ? 4 : 8],
    compute: ({ b }) => wrap(bits, b),
  }),
);

export const toGeneralRegister: ByWidth = tableOf([32, 64], (bits) =>
  vector({
    ...oneLane,
    ...noMemoryForm,
    name: moveName(bits),
    doc: `Copies the low ${bits} bits of a vector register to a general register.`,
    d: GPR[bits === 32 ? 4 : 8],
    b: bits === 32 ? F32 : F64,
    compute: ({ b }) => wrap(bits, b),
  }),
);

function signBits(name: string, bits: number): VectorFamily {
  return vector({
    ...noMemoryForm,
    name,
    doc: `Gathers the sign bit of each ${bits}-bit lane into an integer, lane 0 lowest.`,
    d: GPR[4],
    b: 'full',
    lanes: 'sensitive',
    compute({ b }, total) {
      const signs = signedLanes(b, bits, total / bits).map((lane) => (lane < 0n ? 1n : 0n));
      return joinLanes(signs, 1);
    },
  });
}

export const movmsk: ByWidth = {
  8: signBits('pmovmskb', 8),
  32: signBits('movmskps', 32),
  64: signBits('movmskpd', 64),
};
