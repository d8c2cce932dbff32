/** NEON instructions that move lanes. */

import { repeatLane } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { type Mask, maskOf } from '../../../codegen/select/shuffle-masks';
import { keysOf } from '../../../ir/lists';
import { narrowSizes, type Size, sizes, widths } from '../../arm/sizes';
import { laneOf, permuted, withLane } from '../../semantics';
import { arrangement, general, laneLetter, scalar, V } from '../registers';
import { family, single } from './family';
import { bareAddress } from './memory';
import { laneOperand } from './neon-views';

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

/** What a permute of two lower halves does to whole registers. It clears the rest, which no mask can ask for. */
export const onLowerHalves = (mask: Mask): Mask =>
  maskOf(2 * mask.length, (lane) =>
    lane >= mask.length ? -1 : mask[lane] + (mask[lane] < mask.length ? 0 : mask.length),
  );

/** The other interleavings of lower halves are those of whole registers. */
export const halfInterleavings = ['zip2', 'uzp1', 'uzp2'] as const;

export const interleaveHalves = family([halfInterleavings, [8, 16]], (name, size) => ({
  asm: `${name} ${['d', 'a', 'b'].map((operand) => `{${operand}}.${arrangement(size, 64)}`).join(', ')}`,
  operands: { d: def(V), a: use(V), b: use(V) },
  doc: `${interleavings[name].doc} of 64 bits.`,
  lanes: 'sensitive',
  run: ({ a, b }) => permuted(size, interleavings[name].mask(64 / size), a, b),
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

export const ext = family([[128, 64]], (bits) => ({
  asm: `ext ${['d', 'a', 'b'].map((operand) => `{${operand}}.${arrangement(8, bits)}`).join(', ')}, #{start}`,
  operands: { d: def(V), a: use(V), b: use(V), start: immediate([1, bits / 16, bits / 8 - 1]) },
  doc: `Takes ${bits / 8} consecutive bytes from two registers${bits === 64 ? ' of 64 bits' : ''} laid end to end.`,
  lanes: 'sensitive',
  run: ({ a, b, start }) => BigInt.asUintN(bits, ((b << BigInt(bits)) | BigInt.asUintN(bits, a)) >> (8n * start)),
}));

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
