/** SVE instructions that make and test predicates, and that count lanes. */

import { type Cpu, def, immediate, use } from '../../../codegen/row';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { maxValue } from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import { floatTests, intTests, type LaneOperation } from '../../arm/lane-operations';
import { type Size, sizes, widths } from '../../arm/sizes';
import { permuted } from '../../semantics';
import { GOVERNING, general, P, X, Z } from '../registers';
import { booleans, sveFamily, sveSingle } from './family';
import { sizeLetters } from './integer';
import { interleavings } from './neon-permute';
import { activeLanes, laneCount, predicateFlags, predicateOf, suffixed, vectorLanes } from './sve-lanes';

const firstLanes = (cpu: Cpu, size: Size, count: number | bigint): boolean[] =>
  range(laneCount(cpu, size)).map((lane) => lane < count);

/** By whether it makes only a number of lanes active. */
export const ptrue = sveFamily([booleans, sizes], (isCounted, size) => ({
  asm: `ptrue ${suffixed(size, 'd')}${isCounted ? ', vl{count}' : ''}`,
  operands: { d: def(P), ...(isCounted && { count: immediate([1, 2]) }) },
  doc: `Makes ${isCounted ? 'a number of the first' : 'all the'} ${size}-bit lanes active.`,
  lanes: 'sensitive',
  run: ({ count }, cpu) => predicateOf(size, firstLanes(cpu, size, count ?? Infinity)),
}));

export const pfalse = sveSingle({
  asm: 'pfalse {d}.b',
  operands: { d: def(P) },
  doc: 'Makes every lane inactive.',
  lanes: 'sensitive',
  run: () => 0n,
});

export const predicateMove = sveSingle({
  asm: 'mov {d}.b, {a}.b',
  operands: { d: def(P), a: use(P) },
  doc: 'Copies a predicate.',
  lanes: 'sensitive',
  run: ({ a }) => a,
});

const bounds = {
  lo: { words: 'below the second', signed: false, isInclusive: false },
  ls: { words: 'at most the second', signed: false, isInclusive: true },
  lt: { words: 'less than the second, as signed integers', signed: true, isInclusive: false },
  le: { words: 'at most the second, as signed integers', signed: true, isInclusive: true },
};

/** By whether the start is the zero register, and the widths of the lanes and of the counters. */
export const whileBelow = sveFamily([keysOf(bounds), booleans, sizes, widths], (name, fromZero, size, width) => {
  if (fromZero && name !== 'lo') return undefined;
  const { words, signed, isInclusive } = bounds[name];
  const read = signed ? BigInt.asIntN : BigInt.asUintN;
  return {
    asm: `while${name} ${suffixed(size, 'd')}, ${fromZero ? `${general(width).name}zr` : '{start}'}, {end}`,
    operands: { d: def(P), ...(!fromZero && { start: use(general(width)) }), end: use(general(width)) },
    doc: `Makes a lane active while the first operand plus its number is ${words}, and sets the flags.`,
    lanes: 'sensitive',
    flags: 'writes',
    run({ start = 0n, end }, cpu) {
      const isEndless = isInclusive && read(width, end) === maxValue(width, signed);
      const active = firstLanes(
        cpu,
        size,
        isEndless ? Infinity : read(width, end) - read(width, start) + BigInt(isInclusive),
      );
      cpu.flags = predicateFlags(firstLanes(cpu, size, Infinity), active);
      return predicateOf(size, active);
    },
  };
});

export const ptest = sveSingle({
  asm: 'ptest {p}, {a}.b',
  operands: { p: use(P), a: use(P) },
  doc: 'Sets the flags by whether the first, any and the last of the governed lanes are active.',
  lanes: 'sensitive',
  flags: 'writes',
  run({ p, a }, cpu) {
    cpu.flags = predicateFlags(activeLanes(cpu, 8, p), activeLanes(cpu, 8, a));
  },
});

const logic = {
  and: { doc: 'both sources are', compute: (a: bigint, b: bigint) => a & b },
  orr: { doc: 'either source is', compute: (a: bigint, b: bigint) => a | b },
  eor: { doc: 'just one source is', compute: (a: bigint, b: bigint) => a ^ b },
  bic: { doc: 'the first source is and the second is not', compute: (a: bigint, b: bigint) => a & ~b },
};

export const predicateLogic = sveFamily([keysOf(logic)], (name) => ({
  asm: `${name} {d}.b, {p}/z, {a}.b, {b}.b`,
  operands: { d: def(P), p: use(P), a: use(P), b: use(P) },
  doc: `Makes a governed lane active where ${logic[name].doc}.`,
  lanes: 'sensitive',
  run: ({ p, a, b }) => p & logic[name].compute(a, b),
}));

export const predicateNot = sveSingle({
  asm: 'not {d}.b, {p}/z, {a}.b',
  operands: { d: def(P), p: use(P), a: use(P) },
  doc: 'Makes a governed lane active where the source is not.',
  lanes: 'sensitive',
  run: ({ p, a }) => p & ~a,
});

export const predicateSelect = sveSingle({
  asm: 'sel {d}.b, {p}, {on}.b, {off}.b',
  operands: { d: def(P), p: use(P), on: use(P), off: use(P) },
  doc: 'Takes the active lanes from the first predicate, and the others from the second.',
  lanes: 'sensitive',
  run: ({ p, on, off }) => (p & on) | (~p & off),
});

export const brk = sveFamily([['brka', 'brkb']], (name) => ({
  asm: `${name} {d}.b, {p}/z, {a}.b`,
  operands: { d: def(P), p: use(P), a: use(P) },
  doc: `Makes the governed lanes active up to, and ${name === 'brka' ? 'with' : 'without'}, the first that is active in the source.`,
  lanes: 'sensitive',
  run: ({ p, a }) => p & (name === 'brka' ? ((p & a) - 1n) ^ (p & a) : ((p & a) - 1n) & ~(p & a)),
}));

export const pnext = sveFamily([sizes], (size) => ({
  asm: `pnext ${suffixed(size, 'd')}, {p}, ${suffixed(size, 'd')}`,
  operands: { d: def(P, { tiedTo: 'a' }), p: use(P), a: use(P) },
  doc: 'Makes only the next governed lane active, after the last that was, and sets the flags.',
  lanes: 'sensitive',
  flags: 'writes',
  run({ p, a }, cpu) {
    const governed = activeLanes(cpu, size, p);
    const next = governed.indexOf(true, activeLanes(cpu, size, a).lastIndexOf(true) + 1);
    const active = governed.map((_, lane) => lane === next);
    cpu.flags = predicateFlags(governed, active);
    return predicateOf(size, active);
  },
}));

export const predicateInterleave = sveFamily([keysOf(interleavings), sizes], (name, size) => ({
  asm: `${name} ${suffixed(size, 'd', 'a', 'b')}`,
  operands: { d: def(P), a: use(P), b: use(P) },
  doc: `${interleavings[name].doc}.`,
  lanes: 'sensitive',
  run: ({ a, b }, cpu) => permuted(size / 8, interleavings[name].mask(laneCount(cpu, size)), a, b),
}));

export const predicateReverse = sveFamily([sizes], (size) => ({
  asm: `rev ${suffixed(size, 'd', 'a')}`,
  operands: { d: def(P), a: use(P) },
  doc: 'Reverses the order of the lanes of a predicate.',
  lanes: 'sensitive',
  run: ({ a }, cpu) => permuted(size / 8, maskOf(laneCount(cpu, size), (lane) => lane).reverse(), a),
}));

export const predicateUnpack = sveFamily([booleans], (upper) => ({
  asm: `punpk${upper ? 'hi' : 'lo'} {d}.h, {a}.b`,
  operands: { d: def(P), a: use(P) },
  // Neoverse V1 has one pipe for this, and two for arithmetic on vectors.
  doc: `Spreads the ${upper ? 'upper' : 'lower'} half of a predicate over lanes of twice the width.`,
  lanes: 'sensitive',
  run: ({ a }, cpu) =>
    predicateOf(16, activeLanes(cpu, 8, a).splice(upper ? laneCount(cpu, 16) : 0, laneCount(cpu, 16))),
}));

function compareLanes(cpu: Cpu, size: Size, test: LaneOperation, p: bigint, a: bigint, b: (lane: number) => bigint) {
  const governed = activeLanes(cpu, size, p);
  const result = vectorLanes(cpu, size, a).map(
    (lane, index) => governed[index] && test.compute(size, lane, b(index)) !== 0n,
  );
  return { flags: predicateFlags(governed, result), predicate: predicateOf(size, result) };
}

const compareDoc = ({ doc }: LaneOperation): string =>
  `Makes a governed lane active where the first operand is ${doc}.`;

const intTestNames = ['eq', 'ne', 'gt', 'ge', 'lt', 'le', 'hi', 'hs', 'lo', 'ls'] as const;
export type IntTestName = (typeof intTestNames)[number];
export const isUnsignedTest = (name: IntTestName): boolean => intTestNames.indexOf(name) >= intTestNames.indexOf('hi');

export const sveCompare = sveFamily([intTestNames, booleans, sizes], (name, isImmediate, size) => {
  // Between registers, these are the mirror images with the operands exchanged.
  if (!isImmediate && name[0] === 'l') return undefined;
  const constant = immediate(isUnsignedTest(name) ? [0, 1, 127] : [-16, 0, 15]);
  return {
    asm: `cmp${name} ${suffixed(size, 'd')}, {p}/z, ${suffixed(size, 'a')}, ${isImmediate ? '#{b}' : suffixed(size, 'b')}`,
    operands: { d: def(P), p: use(GOVERNING), a: use(Z), b: isImmediate ? constant : use(Z) },
    doc: compareDoc(intTests[name]),
    lanes: 'sensitive',
    flags: 'writes',
    run({ p, a, b }, cpu) {
      const others = vectorLanes(cpu, size, b);
      const { flags, predicate } = compareLanes(cpu, size, intTests[name], p, a, (lane) =>
        isImmediate ? b : others[lane],
      );
      cpu.flags = flags;
      return predicate;
    },
  };
});

export const sveFloatCompare = sveFamily([keysOf(floatTests), booleans, widths], (name, withZero, size) => {
  if (withZero ? name === 'uo' : name[0] === 'l') return undefined;
  return {
    asm: `fcm${name} ${suffixed(size, 'd')}, {p}/z, ${suffixed(size, 'a')}, ${withZero ? '#0.0' : suffixed(size, 'b')}`,
    operands: { d: def(P), p: use(GOVERNING), a: use(Z), ...(!withZero && { b: use(Z) }) },
    doc: compareDoc(floatTests[name]),
    lanes: 'sensitive',
    run({ p, a, b = 0n }, cpu) {
      const others = vectorLanes(cpu, size, b);
      return compareLanes(cpu, size, floatTests[name], p, a, (lane) => others[lane]).predicate;
    },
  };
});

export const cntp = sveFamily([sizes], (size) => ({
  asm: `cntp {d}, {p}, ${suffixed(size, 'a')}`,
  operands: { d: def(X), p: use(P), a: use(P) },
  doc: 'Counts the governed lanes that are active.',
  lanes: 'sensitive',
  run: ({ p, a }, cpu) => BigInt(activeLanes(cpu, size, p & a).filter(Boolean).length),
}));

const multiplier = immediate([1, 2, 16], (times) => (times === 1n ? '' : `, all, mul #${times}`));

export const countLanes = sveFamily([sizes], (size) => ({
  asm: `cnt${sizeLetters[size]} {d}{times}`,
  operands: { d: def(X), times: multiplier },
  doc: `Gives the number of ${size}-bit lanes in a vector, or a multiple of it.`,
  lanes: 'scalar',
  run: ({ times }, cpu) => times * BigInt(laneCount(cpu, size)),
}));

export const stepByLanes = sveFamily([['inc', 'dec'], sizes], (name, size) => ({
  asm: `${name}${sizeLetters[size]} {d}{times}`,
  operands: { d: def(X, { tiedTo: 'a' }), a: use(X), times: multiplier },
  doc: `${name === 'inc' ? 'Adds' : 'Subtracts'} the number of ${size}-bit lanes in a vector, or a multiple of it.`,
  lanes: 'scalar',
  run: ({ a, times }, cpu) => a + (name === 'inc' ? times : -times) * BigInt(laneCount(cpu, size)),
}));

const lengths = immediate([-32, 1, 31]);

export const rdvl = sveSingle({
  asm: 'rdvl {d}, #{times}',
  operands: { d: def(X), times: lengths },
  doc: 'Gives a multiple of the length of a vector in bytes.',
  lanes: 'scalar',
  run: ({ times }, cpu) => times * BigInt(16 * cpu.vscale),
});

/** By the bytes in the register at `vscale` = 1: 16 for a vector, and 2 for a predicate. */
export const addLengths = sveFamily([[16, 2]], (bytes) => ({
  asm: `${bytes === 16 ? 'addvl' : 'addpl'} {d}, {a}, #{times}`,
  operands: { d: def(X), a: use(X), times: lengths },
  doc: `Adds a multiple of the length of a ${bytes === 16 ? 'vector' : 'predicate'} in bytes.`,
  lanes: 'scalar',
  run: ({ a, times }, cpu) => a + times * BigInt(bytes * cpu.vscale),
}));
