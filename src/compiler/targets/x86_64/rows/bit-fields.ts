/** BMI's fields and masks, CRC, and moves that reverse bytes. */
import { def, use } from '../../../codegen/row';
import { allOnes, reversePieces, wrap } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { GPR, type Size } from '../registers';
import { type Family, family, memory, sizes, suffixes, wordSizes } from './family';

/** `b` is the value, which may be in memory, and `n` says which of its bits are wanted. */
function field(name: string, doc: string, compute: (b: bigint, n: bigint) => bigint): Family<Size> {
  return family(wordSizes, (size) => ({
    asm: `${name}${suffixes[size]} {n}, {b}, {d}`,
    operands: { d: def(GPR[size]), b: use(GPR[size]), n: use(GPR[size]) },
    memoryBytes: size,
    level: 'v3',
    doc,
    lanes: 'scalar',
    flags: 'writes',
    run: ({ b, n }) => compute(wrap(8 * size, b), n),
  }));
}

const lowBits = (value: bigint, count: bigint): bigint => value & allOnes(Number(wrap(8, count)));

export const bzhi = field('bzhi', 'Keeps as many low bits as the first operand says.', lowBits);
export const bextr = field(
  'bextr',
  'Extracts a field, whose start and length are the two low bytes of the first operand.',
  (value, control) => lowBits(value >> wrap(8, control), control >> 8n),
);

/** `move` is given a set bit's place in the mask, and how many are set below it. */
function byMask(name: string, doc: string, move: (a: bigint, place: bigint, rank: bigint) => bigint): Family<Size> {
  return family(wordSizes, (size) => ({
    asm: `${name}${suffixes[size]} {b}, {a}, {d}`,
    operands: { d: def(GPR[size]), a: use(GPR[size]), b: use(GPR[size]) },
    memoryBytes: size,
    level: 'v3',
    doc,
    lanes: 'scalar',
    run: ({ a, b }) =>
      range(8 * size)
        .map(BigInt)
        .filter((place) => (b >> place) & 1n)
        .reduce((bits, place, rank) => bits | move(a, place, BigInt(rank)), 0n),
  }));
}

export const pdep = byMask(
  'pdep',
  'Spreads the low bits of the second operand over the places that are set in the first.',
  (a, place, rank) => ((a >> rank) & 1n) << place,
);
export const pext = byMask(
  'pext',
  'Packs together the bits of the second operand whose places are set in the first.',
  (a, place, rank) => ((a >> place) & 1n) << rank,
);

/** By the size of the data. */
export const crc32 = family(sizes, (size) => {
  const sum = GPR[size === 8 ? 8 : 4];
  return {
    asm: `crc32${suffixes[size]} {b}, {d}`,
    operands: { d: def(sum, { tiedTo: 'a' }), a: use(sum), b: use(GPR[size]) },
    memoryBytes: size,
    doc: `Feeds ${8 * size} bits to a CRC-32C checksum.`,
    lanes: 'scalar',
    run: ({ a, b }) =>
      range(8 * size).reduce((crc) => (crc >> 1n) ^ (crc & 1n ? 0x82f63b78n : 0n), wrap(32, a) ^ wrap(8 * size, b)),
  };
});

export const loadReversed = family(wordSizes, (size) => ({
  asm: `movbe${suffixes[size]} {from}, {d}`,
  operands: { d: def(GPR[size]), from: memory },
  level: 'v3',
  doc: `Loads ${8 * size} bits, and reverses the order of their bytes.`,
  lanes: 'scalar',
  effect: 'load',
  run: ({ from }, cpu) => reversePieces(8 * size, cpu.load(from, size), 8),
}));

export const storeReversed = family(wordSizes, (size) => ({
  asm: `movbe${suffixes[size]} {a}, {to}`,
  operands: { a: use(GPR[size]), to: memory },
  level: 'v3',
  doc: `Stores ${8 * size} bits, with their bytes in reverse order.`,
  lanes: 'scalar',
  effect: 'store',
  run: ({ a, to }, cpu) => cpu.store(to, size, reversePieces(8 * size, wrap(8 * size, a), 8)),
}));
