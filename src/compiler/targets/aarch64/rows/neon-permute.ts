/** NEON instructions that move lanes. */
import { joinLanes, repeatLane, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { type Mask, maskOf } from '../../../codegen/select/shuffle-masks';
import { laneOf, permuted, withLane } from '../../semantics';
import { arrangement, general, laneLetter, narrowSizes, type Size, scalar, sizes, V, v, widths } from '../registers';
import { family, keysOf, single } from './family';
import { bareAddress } from './memory';
import { laneOperand } from './neon-arithmetic';

const zip = (half: number) => (lanes: number) =>
  maskOf(lanes, (lane) => ((half * lanes + lane) >> 1) + (lane % 2) * lanes);
const unzip = (first: number) => (lanes: number) => maskOf(lanes, (lane) => 2 * lane + first);
const transpose = (first: number) => (lanes: number) =>
  maskOf(lanes, (lane) => lane + first + (lane % 2) * (lanes - 1));

/** NEON and SVE both have these. */
export const interleavings = {
  zip1: { doc: 'Interleaves the lower halves of two registers', mask: zip(0) },
  zip2: { doc: 'Interleaves the upper halves of two registers', mask: zip(1) },
  uzp1: { doc: 'Gathers the even lanes of two registers', mask: unzip(0) },
  uzp2: { doc: 'Gathers the odd lanes of two registers', mask: unzip(1) },
  trn1: { doc: 'Interleaves the even lanes of two registers', mask: transpose(0) },
  trn2: { doc: 'Interleaves the odd lanes of two registers', mask: transpose(1) },
};

export const interleave = family([keysOf(interleavings), sizes], (name, size) => ({
  asm: `${name} {d}.${arrangement(size)}, {a}.${arrangement(size)}, {b}.${arrangement(size)}`,
  operands: { d: def(V), a: use(V), b: use(V) },
  doc: `${interleavings[name].doc}.`,
  lanes: 'sensitive',
  run: ({ a, b }) => permuted(size, interleavings[name].mask(128 / size), a, b),
}));

export const reversalMask = (group: Size, size: Size): Mask => maskOf(128 / size, (lane) => lane ^ (group / size - 1));

export const reverseWithin = family([sizes, narrowSizes], (group, size) =>
  group <= size
    ? undefined
    : {
        asm: `rev${group} {d}.${arrangement(size)}, {a}.${arrangement(size)}`,
        operands: { d: def(V), a: use(V) },
        doc: `Reverses the order of the ${size}-bit lanes within each ${group} bits.`,
        lanes: 'independent',
        run: ({ a }) => permuted(size, reversalMask(group, size), a),
      },
);

export const ext = single({
  asm: 'ext {d}.16b, {a}.16b, {b}.16b, #{start}',
  operands: { d: def(V), a: use(V), b: use(V), start: immediate([1, 8, 15]) },
  doc: 'Takes 16 consecutive bytes from two registers laid end to end.',
  lanes: 'sensitive',
  run: ({ a, b, start }) => ((b << 128n) | BigInt.asUintN(128, a)) >> (8n * start),
});

function lookUpBytes(registers: readonly bigint[], indices: bigint, otherwise: bigint): bigint {
  const table = registers.flatMap((bits) => splitLanes(bits, 8, 16));
  const kept = splitLanes(otherwise, 8, 16);
  return joinLanes(
    splitLanes(indices, 8, 16).map((index, byte) => table[Number(index)] ?? kept[byte]),
    8,
  );
}

/** The registers of a table must be neighbours, so a table of two is always in v0 and v1. */
export const tbl = family([[1, 2]], (registers) => ({
  asm: `tbl {d}.16b, { {a}.16b${registers === 2 ? ', {b}.16b' : ''} }, {indices}.16b`,
  operands: {
    d: def(V),
    ...(registers === 2 ? { a: use(V, { fixed: v(0) }), b: use(V, { fixed: v(1) }) } : { a: use(V) }),
    indices: use(V),
  },
  doc: `Looks each byte up in a table of ${16 * registers} bytes. An index past its end gives zero.`,
  lanes: 'sensitive',
  cost: registers,
  run: ({ a, b, indices }) => lookUpBytes(registers === 2 ? [a, b] : [a], indices, 0n),
}));

export const tbx = single({
  asm: 'tbx {d}.16b, { {a}.16b }, {indices}.16b',
  operands: { d: def(V, { tiedTo: 'old' }), old: use(V), a: use(V), indices: use(V) },
  doc: 'Looks each byte up in a table of 16 bytes. An index past its end leaves that byte as it was.',
  lanes: 'sensitive',
  run: ({ old, a, indices }) => lookUpBytes([a], indices, old),
});

export const vectorMove = single({
  asm: 'mov {d}.16b, {a}.16b',
  operands: { d: def(V), a: use(V) },
  doc: 'Copies a vector register.',
  lanes: 'independent',
  run: ({ a }) => a,
});

export const dupGeneral = family([sizes], (size) => ({
  asm: `dup {d}.${arrangement(size)}, {a}`,
  operands: { d: def(V), a: use(general(size)) },
  doc: 'Fills every lane from a general register.',
  lanes: 'independent',
  run: ({ a }) => repeatLane(a, size, 128 / size),
}));

export const dupLane = family([sizes], (size) => ({
  asm: `dup {d}.${arrangement(size)}, {a}.${laneLetter(size)}[{lane}]`,
  operands: { d: def(V), a: use(V), lane: laneOperand(size) },
  doc: 'Fills every lane from one lane.',
  lanes: 'sensitive',
  run: ({ a, lane }) => repeatLane(laneOf(a, size, lane), size, 128 / size),
}));

const replacingLane = (size: Size) => ({ d: def(V, { tiedTo: 'vector' }), vector: use(V), to: laneOperand(size) });

export const insertGeneral = family([sizes], (size) => ({
  asm: `mov {d}.${laneLetter(size)}[{to}], {a}`,
  operands: { ...replacingLane(size), a: use(general(size)) },
  doc: 'Replaces one lane with a general register (ins).',
  lanes: 'sensitive',
  run: ({ vector, to, a }) => withLane(vector, size, to, a),
}));

export const insertLane = family([sizes], (size) => ({
  asm: `mov {d}.${laneLetter(size)}[{to}], {a}.${laneLetter(size)}[{lane}]`,
  operands: { ...replacingLane(size), a: use(V), lane: laneOperand(size) },
  doc: 'Replaces one lane with a lane of another register (ins).',
  lanes: 'sensitive',
  run: ({ vector, to, a, lane }) => withLane(vector, size, to, laneOf(a, size, lane)),
}));

export const umov = family([sizes], (size) => ({
  asm: `${size < 32 ? 'umov' : 'mov'} {d}, {a}.${laneLetter(size)}[{lane}]`,
  operands: { d: def(general(size)), a: use(V), lane: laneOperand(size) },
  doc: 'Copies one lane to a general register, zero-extended.',
  lanes: 'sensitive',
  run: ({ a, lane }) => laneOf(a, size, lane),
}));

export const smov = family([narrowSizes, widths], (size, width) =>
  size === width
    ? undefined
    : {
        asm: `smov {d}, {a}.${laneLetter(size)}[{lane}]`,
        operands: { d: def(general(width)), a: use(V), lane: laneOperand(size) },
        doc: 'Copies one lane to a general register, sign-extended.',
        lanes: 'sensitive',
        run: ({ a, lane }) => BigInt.asIntN(size, laneOf(a, size, lane)),
      },
);

export const extractFloat = family([widths], (size) => ({
  asm: `mov {d}, {a}.${laneLetter(size)}[{lane}]`,
  operands: { d: def(scalar(size)), a: use(V), lane: laneOperand(size) },
  doc: 'Copies one lane to a scalar register.',
  lanes: 'sensitive',
  run: ({ a, lane }) => laneOf(a, size, lane),
}));

export const loadAndSplat = family([sizes], (size) => ({
  asm: `ld1r { {d}.${arrangement(size)} }, {address}`,
  operands: { d: def(V), address: bareAddress },
  doc: 'Loads one value into every lane.',
  lanes: 'independent',
  effect: 'load',
  run: ({ address }, cpu) => repeatLane(cpu.load(address, size / 8), size, 128 / size),
}));

export const loadLane = family([sizes], (size) => ({
  asm: `ld1 { {d}.${laneLetter(size)} }[{to}], {address}`,
  operands: { ...replacingLane(size), address: bareAddress },
  doc: 'Loads one lane, and keeps the others.',
  lanes: 'sensitive',
  effect: 'load',
  run: ({ vector, to, address }, cpu) => withLane(vector, size, to, cpu.load(address, size / 8)),
}));

export const storeLane = family([sizes], (size) => ({
  asm: `st1 { {a}.${laneLetter(size)} }[{lane}], {address}`,
  operands: { a: use(V), lane: laneOperand(size), address: bareAddress },
  doc: 'Stores one lane.',
  lanes: 'sensitive',
  effect: 'store',
  run: ({ a, lane, address }, cpu) => cpu.store(address, size / 8, laneOf(a, size, lane)),
}));
