/** SVE instructions that fill, move or combine lanes. */

import { joinLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { formatShapes, maxValue, minValue } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { formatOf, hex } from '../../arm/encodings';
import { floatBinaries, intOperations } from '../../arm/lane-operations';
import { narrowSizes, type Size, sizes, twice, widths } from '../../arm/sizes';
import { permuted } from '../../semantics';
import { D, GOVERNING, general, P, scalar, Z } from '../registers';
import { booleans, sveFamily, sveSingle } from './family';
import { floatOperand } from './float';
import { signLetter, signWord } from './integer';
import { reductionDocs } from './neon-across';
import { interleavings } from './neon-permute';
import { activeLanes, buildVector, laneCount, merge, suffixed, vectorLanes } from './sve-lanes';

export const sveMove = sveSingle({
  asm: 'mov {d}.d, {a}.d',
  operands: { d: def(Z), a: use(Z) },
  doc: 'Copies a scalable vector.',
  lanes: 'independent',
  run: ({ a }) => a,
});

export const movprfx = sveSingle({
  asm: 'movprfx {d}, {a}',
  operands: { d: def(Z), a: use(Z) },
  doc: 'Copies a scalable vector for the next instruction to overwrite. A core may do the two as one.',
  lanes: 'independent',
  run: ({ a }) => a,
});

const sources = {
  general: { what: 'a general register', spec: (size: Size) => use(general(size)) },
  float: { what: 'a float register', spec: (size: Size) => use(scalar(size)) },
  small: { what: 'a constant', spec: (size: Size) => immediate(size === 8 ? [0, -128, 127] : [0, -128, 127, 0x1200]) },
  pattern: {
    what: 'a constant',
    spec: (size: Size) => immediate([0x3c, -4], (value) => hex(BigInt.asUintN(size, value))),
  },
  fraction: { what: 'a float constant', spec: (size: Size) => floatOperand(size === 32 ? 32 : 64) },
};
export type FillSource = keyof typeof sources;

function filling(source: FillSource, size: Size) {
  if ((source === 'float' || source === 'fraction') && size < 32) return undefined;
  const spec = sources[source].spec(size);
  const mnemonic = source === 'fraction' ? 'fmov' : source === 'pattern' ? 'dupm' : 'mov';
  return { spec, head: `${mnemonic} ${suffixed(size, 'd')}`, value: spec.role === 'use' ? '{a}' : '#{a}' };
}

export const fill = sveFamily([keysOf(sources), sizes], (source, size) => {
  const form = filling(source, size);
  return (
    form && {
      asm: `${form.head}, ${form.value}`,
      operands: { d: def(Z), a: form.spec },
      doc: `Fills every ${size}-bit lane from ${sources[source].what}.`,
      lanes: 'independent',
      run: ({ a }, cpu) => buildVector(cpu, size, () => a),
    }
  );
});

export const fillActive = sveFamily([keysOf(sources), sizes], (source, size) => {
  const form = source === 'pattern' ? undefined : filling(source, size);
  return (
    form && {
      asm: `${form.head}, {p}/m, ${form.value}`,
      operands: {
        d: def(Z, { tiedTo: 'old' }),
        p: use(form.spec.role === 'use' ? GOVERNING : P),
        old: use(Z),
        a: form.spec,
      },
      doc: `Fills the active lanes from ${sources[source].what}, and keeps the others.`,
      lanes: 'sensitive',
      run: ({ p, old, a }, cpu) =>
        merge(
          cpu,
          size,
          p,
          buildVector(cpu, size, () => a),
          old,
        ),
    }
  );
});

export const fillOrZero = sveFamily([sizes], (size) => ({
  asm: `mov ${suffixed(size, 'd')}, {p}/z, #{a}`,
  operands: { d: def(Z), p: use(P), a: sources.small.spec(size) },
  doc: 'Fills the active lanes with a constant, and the others with zero.',
  lanes: 'sensitive',
  run: ({ p, a }, cpu) =>
    merge(
      cpu,
      size,
      p,
      buildVector(cpu, size, () => a),
      0n,
    ),
}));

/** By whether the start, and the step, is an immediate. */
export const index = sveFamily([booleans, booleans, sizes], (startIsKnown, stepIsKnown, size) => {
  const spec = (isKnown: boolean) => (isKnown ? immediate([-16, 0, 1, 15]) : use(general(size)));
  return {
    asm: `index ${suffixed(size, 'd')}, ${startIsKnown ? '#' : ''}{start}, ${stepIsKnown ? '#' : ''}{step}`,
    operands: { d: def(Z), start: spec(startIsKnown), step: spec(stepIsKnown) },
    doc: 'Fills the lanes with a sequence: the first operand, rising by the second.',
    lanes: 'sensitive',
    run: ({ start, step }, cpu) => buildVector(cpu, size, (lane) => start + BigInt(lane) * step),
  };
});

export const sveInterleave = sveFamily([keysOf(interleavings), sizes], (name, size) => ({
  asm: `${name} ${suffixed(size, 'd', 'a', 'b')}`,
  operands: { d: def(Z), a: use(Z), b: use(Z) },
  doc: `${interleavings[name].doc}.`,
  lanes: 'sensitive',
  run: ({ a, b }, cpu) => permuted(size, interleavings[name].mask(laneCount(cpu, size)), a, b),
}));

export const sveReverse = sveFamily([sizes], (size) => ({
  asm: `rev ${suffixed(size, 'd', 'a')}`,
  operands: { d: def(Z), a: use(Z) },
  doc: 'Reverses the order of the lanes.',
  lanes: 'sensitive',
  run: ({ a }, cpu) => joinLanes(vectorLanes(cpu, size, a).reverse(), size),
}));

export const unpack = sveFamily([booleans, booleans, narrowSizes], (signed, upper, size) => ({
  asm: `${signLetter(signed)}unpk${upper ? 'hi' : 'lo'} ${suffixed(twice(size), 'd')}, ${suffixed(size, 'a')}`,
  operands: { d: def(Z), a: use(Z) },
  doc: `Extends the ${upper ? 'upper' : 'lower'} half of the ${signWord(signed)} lanes to twice their width.`,
  lanes: 'sensitive',
  run({ a }, cpu) {
    const lanes = vectorLanes(cpu, size, a).slice(upper ? laneCount(cpu, size) / 2 : 0);
    return buildVector(cpu, twice(size), (lane) => (signed ? BigInt.asIntN(size, lanes[lane]) : lanes[lane]));
  },
}));

export const splice = sveFamily([sizes], (size) => ({
  asm: `splice ${suffixed(size, 'd')}, {p}, ${suffixed(size, 'd', 'b')}`,
  operands: { d: def(Z, { tiedTo: 'a' }), p: use(GOVERNING), a: use(Z), b: use(Z) },
  doc: 'Takes the lanes of the first source from its first active one to its last, and fills up from the second.',
  lanes: 'sensitive',
  run({ p, a, b }, cpu) {
    const active = activeLanes(cpu, size, p);
    const kept = vectorLanes(cpu, size, a).slice(active.indexOf(true), active.lastIndexOf(true) + 1);
    const lanes = kept.concat(vectorLanes(cpu, size, b));
    return buildVector(cpu, size, (lane) => lanes[lane]);
  },
}));

const lastLaneDocs = {
  lasta: 'Extracts the lane after the last active one, or the first if there is none such.',
  lastb: 'Extracts the last active lane, or the very last if none is active.',
};

/** By whether the result is a float. */
export const lastLane = sveFamily([keysOf(lastLaneDocs), booleans, sizes], (name, isFloat, size) =>
  isFloat && size < 32
    ? undefined
    : {
        asm: `${name} {d}, {p}, ${suffixed(size, 'a')}`,
        operands: { d: def(isFloat ? scalar(size) : general(size)), p: use(GOVERNING), a: use(Z) },
        doc: lastLaneDocs[name],
        lanes: 'sensitive',
        run({ p, a }, cpu) {
          const last = activeLanes(cpu, size, p).lastIndexOf(true);
          return vectorLanes(cpu, size, a).at(name === 'lasta' ? (last + 1) % laneCount(cpu, size) : last);
        },
      },
);

export const sveTable = sveFamily([sizes], (size) => ({
  asm: `tbl ${suffixed(size, 'd')}, { ${suffixed(size, 'a')} }, ${suffixed(size, 'indices')}`,
  operands: { d: def(Z), a: use(Z), indices: use(Z) },
  doc: 'Looks each lane up in a vector. An index past its end gives zero.',
  lanes: 'sensitive',
  run({ a, indices }, cpu) {
    const [table, places] = [a, indices].map((bits) => vectorLanes(cpu, size, bits));
    return buildVector(cpu, size, (lane) => table[Number(places[lane])] ?? 0n);
  },
}));

/** The operand counts lanes, and is spelled in bytes. */
export const sveExt = sveFamily([sizes], (size) => ({
  asm: `ext ${suffixed(8, 'd', 'd', 'b')}, #{start}`,
  operands: {
    d: def(Z, { tiedTo: 'a' }),
    a: use(Z),
    b: use(Z),
    start: immediate([0, 3, 2048 / size - 1], (lanes) => `${(Number(lanes) * size) / 8}`),
  },
  doc: 'Takes a vector of consecutive bytes from two laid end to end. A start past the first gives the first.',
  lanes: 'sensitive',
  run({ a, b, start }, cpu) {
    const lanes = [a, b].flatMap((bits) => vectorLanes(cpu, size, bits));
    return buildVector(cpu, size, (lane) => lanes[lane + (start < laneCount(cpu, size) ? Number(start) : 0)]);
  },
}));

/** By whether the scalar is a float. */
export const insr = sveFamily([booleans, sizes], (isFloat, size) =>
  isFloat && size < 32
    ? undefined
    : {
        asm: `insr ${suffixed(size, 'd')}, {b}`,
        operands: { d: def(Z, { tiedTo: 'a' }), a: use(Z), b: use(isFloat ? scalar(size) : general(size)) },
        doc: 'Moves every lane up by one, and puts a scalar in the first.',
        lanes: 'sensitive',
        run: ({ a, b }) => (a << BigInt(size)) | BigInt.asUintN(size, b),
      },
);

export const compact = sveFamily([widths], (size) => ({
  asm: `compact ${suffixed(size, 'd')}, {p}, ${suffixed(size, 'a')}`,
  operands: { d: def(Z), p: use(GOVERNING), a: use(Z) },
  doc: 'Packs the active lanes into the first ones, and clears the rest.',
  lanes: 'sensitive',
  run({ p, a }, cpu) {
    const active = activeLanes(cpu, size, p);
    return joinLanes(
      vectorLanes(cpu, size, a).filter((_, lane) => active[lane]),
      size,
    );
  },
}));

interface Reduction {
  readonly doc: string;
  combine(size: Size, a: bigint, b: bigint): bigint;
  /** What an inactive lane counts as. */
  identity(size: Size): bigint;
}

const onIntegers = (name: keyof typeof intOperations, doc: string, identity: Reduction['identity']): Reduction => ({
  doc,
  combine: intOperations[name].compute,
  identity,
});

const onFloats = (name: keyof typeof floatBinaries, doc: string, identity: Reduction['identity']): Reduction => ({
  doc,
  combine: floatBinaries[name].compute,
  identity,
});

const floatShape = (size: Size) => formatShapes[formatOf(size)];

const reductions = {
  uaddv: { doc: reductionDocs.add, combine: (_, a, b) => a + b, identity: () => 0n },
  saddv: { doc: 'Adds all the signed lanes', combine: (_, a, b) => a + b, identity: () => 0n },
  sminv: onIntegers('smin', reductionDocs.smin, (size) => maxValue(size, true)),
  smaxv: onIntegers('smax', reductionDocs.smax, (size) => minValue(size, true)),
  uminv: onIntegers('umin', reductionDocs.umin, () => -1n),
  umaxv: onIntegers('umax', reductionDocs.umax, () => 0n),
  andv: onIntegers('and', 'Keeps the bits that are set in all the lanes', () => -1n),
  orv: onIntegers('orr', 'Sets the bits that are set in any lane', () => 0n),
  eorv: onIntegers('eor', 'Sets the bits that are set in an odd number of lanes', () => 0n),
  faddv: onFloats('fadd', 'Adds all the floats, in pairs', () => 0n),
  fminnmv: onFloats('fminnm', 'Finds the smallest float that is a number', (size) => floatShape(size).defaultNaN),
  fmaxnmv: onFloats('fmaxnm', 'Finds the largest float that is a number', (size) => floatShape(size).defaultNaN),
  fminv: onFloats('fmin', 'Finds the smallest float', (size) => floatShape(size).infinity),
  fmaxv: onFloats('fmax', 'Finds the largest float', (size) => floatShape(size).infinity | floatShape(size).signBit),
} satisfies Record<string, Reduction>;

export const sveReduce = sveFamily([keysOf(reductions), sizes], (name, size) => {
  if (name.startsWith('f') ? size < 32 : name === 'saddv' && size === 64) return undefined;
  const isLong = name === 'uaddv' || name === 'saddv';
  const { doc, combine, identity }: Reduction = reductions[name];
  const tree = (lanes: readonly bigint[]): bigint =>
    lanes.length === 1
      ? lanes[0]
      : combine(size, tree(lanes.slice(0, lanes.length / 2)), tree(lanes.slice(lanes.length / 2)));
  return {
    asm: `${name} {d}, {p}, ${suffixed(size, 'a')}`,
    operands: { d: def(isLong ? D : scalar(size)), p: use(GOVERNING), a: use(Z) },
    doc: `${doc}. Only the active lanes count.`,
    lanes: 'sensitive',
    run({ p, a }, cpu) {
      const counted = merge(
        cpu,
        size,
        p,
        a,
        buildVector(cpu, size, () => identity(size)),
      );
      const lanes = vectorLanes(cpu, size, counted).map((lane) =>
        name === 'saddv' ? BigInt.asIntN(size, lane) : lane,
      );
      return BigInt.asUintN(isLong ? 64 : size, tree(lanes));
    },
  };
});

export const fadda = sveFamily([widths], (size) => ({
  asm: `fadda {d}, {p}, {d}, ${suffixed(size, 'a')}`,
  operands: { d: def(scalar(size), { tiedTo: 'sum' }), p: use(GOVERNING), sum: use(scalar(size)), a: use(Z) },
  doc: 'Adds the active floats to a scalar strictly in order, as a scalar loop would.',
  lanes: 'sensitive',
  run({ p, sum, a }, cpu) {
    const active = activeLanes(cpu, size, p);
    return vectorLanes(cpu, size, a)
      .filter((_, lane) => active[lane])
      .reduce((total, lane) => floatBinaries.fadd.compute(size, total, lane), sum);
  },
}));
