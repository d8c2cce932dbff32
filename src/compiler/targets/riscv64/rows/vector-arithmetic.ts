import { floatCompare, floatConvert, intCompare, interpret, intToFloat, saturate } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import type { FloatPredicate, IntPredicate } from '../../../ir/opcodes';
import { greatest, least } from '../../semantics';
import {
  canonical,
  floatFormat,
  floatOperations,
  floatUnaries,
  fusedFormula,
  fusedNames,
  fusing,
  roundings,
  roundingWords,
  saturatedInteger,
} from './float';
import { type IntegerOperation, isShift, operations } from './integer';
import { laneWidths, type VectorDefinition, type VectorFamily, vector } from './vector-family';

/** Vector instructions in which each lane is computed by itself. */

type Compute = (a: bigint, b: bigint, bits: number) => bigint;
type More = Partial<VectorDefinition>;

const floatKinds = { kinds: ['v', 32, 64], widths: [32, 64] } as const;
const narrowWidths = [8, 16, 32];
const twoSources = '{d}, {a}, {b}';

function binary(name: string, doc: string, compute: Compute, more?: More): VectorFamily {
  return vector({
    asm: `v${name}.v% ${twoSources}`,
    doc,
    sources: { a: 1 },
    kinds: ['v', 'x'],
    lane: ({ a, b, bits }) => compute(a, b, bits),
    ...more,
  });
}

const withImmediates: More = { kinds: ['v', 'x', 'i'] };
const extending =
  (isSigned: boolean, compute: Compute): Compute =>
  (a, b, bits) =>
    compute(interpret(bits, a, isSigned), interpret(bits, b, isSigned), bits);
const signWord = (isSigned: boolean): string => (isSigned ? 'signed' : 'unsigned');

function tableOf<Key extends string>(
  keys: readonly Key[],
  define: (key: Key) => VectorFamily,
): Readonly<Record<Key, VectorFamily>> {
  return Object.fromEntries(keys.map((key) => [key, define(key)])) as Record<Key, VectorFamily>;
}

export const integer = tableOf(
  keysOf(operations).filter((name) => !name.startsWith('slt')),
  (name) => {
    const more = isShift(name)
      ? { ...withImmediates, examples: [0, 1, 7, 31] }
      : /^(add|and|x?or)$/.test(name)
        ? withImmediates
        : {};
    return binary(name, `${operations[name][0]} lanes.`, operations[name][1], more);
  },
);

export const vrsub = binary('rsub', 'Subtracts lanes from a scalar.', (a, b) => b - a, { kinds: ['x', 'i'] });

export const extreme = tableOf(['min', 'minu', 'max', 'maxu'], (name) => {
  const [isSigned, isLeast] = [!name.endsWith('u'), name.startsWith('min')];
  return binary(
    name,
    `Keeps the ${isLeast ? 'lesser' : 'greater'} of ${signWord(isSigned)} lanes.`,
    extending(isSigned, isLeast ? least : greatest),
  );
});

export const saturating = tableOf(['sadd', 'saddu', 'ssub', 'ssubu'], (name) => {
  const [isSigned, isSum] = [!name.endsWith('u'), name.startsWith('sadd')];
  const compute = extending(isSigned, (a, b, bits) => saturate(bits, isSum ? a + b : a - b, isSigned));
  return binary(
    name,
    `${isSum ? 'Adds' : 'Subtracts'} ${signWord(isSigned)} lanes, saturating.`,
    compute,
    isSum ? withImmediates : {},
  );
});

/** `vxrm` says how they round, and no call need keep it. */
export const average = tableOf(['floor.s', 'floor.u', 'ceil.s', 'ceil.u'], (name) => {
  const [isSigned, isUp] = [name.endsWith('s'), name.startsWith('ceil')];
  const compute = extending(isSigned, (a, b) => (a + b + BigInt(isUp)) >> 1n);
  const asm = `csrwi vxrm, ${isUp ? 0 : 2}\nvaadd${isSigned ? '' : 'u'}.v% ${twoSources}`;
  return binary('aadd', `Averages ${signWord(isSigned)} lanes, rounding halves ${isUp ? 'up' : 'down'}.`, compute, {
    asm,
  });
});

const relations: Readonly<Record<string, string>> = {
  eq: 'equal to',
  ne: 'unlike',
  lt: 'less than',
  le: 'at most',
  gt: 'greater than',
  ge: 'at least',
};
const comparing = (relation: string): string =>
  `Switches on each lane where the first source is ${relations[relation]} the second`;

export const compareIntegers = tableOf<IntPredicate>(
  ['eq', 'ne', 'slt', 'ult', 'sle', 'ule', 'sgt', 'ugt'],
  (predicate) => {
    const [relation, isUnsigned] = [predicate.slice(-2), predicate[0] === 'u'];
    const kinds = (['v', 'x', 'i'] as const).filter(
      (kind) => !(kind === 'v' && relation === 'gt') && !(kind === 'i' && relation === 'lt'),
    );
    return binary(
      `ms${relation}${isUnsigned ? 'u' : ''}`,
      `${comparing(relation)}${isUnsigned ? ', unsigned' : ''}.`,
      (a, b, bits) => BigInt(intCompare(predicate, bits, a, b)),
      { d: 'mask', kinds },
    );
  },
);

export const compareFloats = tableOf<FloatPredicate>(['oeq', 'une', 'olt', 'ole', 'ogt', 'oge'], (predicate) => {
  const relation = predicate.slice(1);
  const compute: Compute = (a, b, bits) => BigInt(floatCompare(predicate, floatFormat(bits), a, b));
  return binary(`mf${relation}`, `${comparing(relation)}.`, compute, {
    ...floatKinds,
    d: 'mask',
    ...(relation[0] === 'g' && { kinds: [32, 64] }),
  });
});

export const float = tableOf(keysOf(floatOperations), (name) => {
  const [verb, compute] = floatOperations[name];
  return binary(name, `${verb} lanes of floats.`, (a, b, bits) => compute(floatFormat(bits), a, b), floatKinds);
});

export const floatReversed = tableOf(['fsub', 'fdiv'], (name) =>
  binary(
    `fr${name.slice(1)}`,
    name === 'fsub' ? 'Subtracts lanes of floats from a scalar.' : 'Divides a scalar by lanes of floats.',
    (a, b, bits) => floatOperations[name][1](floatFormat(bits), b, a),
    { kinds: [32, 64] },
  ),
);

const unary = (name: string, doc: string, compute: (a: bigint, bits: number) => bigint, more?: More): VectorFamily =>
  vector({ asm: `v${name} {d}, {a}`, doc, sources: { a: 1 }, lane: ({ a, bits }) => compute(a, bits), ...more });

export const floatUnaryLanes = tableOf(keysOf(floatUnaries), (name) =>
  unary(
    `${name}.v`,
    `${floatUnaries[name][0]} lanes of floats.`,
    (a, bits) => floatUnaries[name][1](floatFormat(bits), a),
    { widths: [32, 64] },
  ),
);

/** [c, a, b], where `c` is overwritten. It is the addend in the first of each pair, and a factor in the second. */
function accumulating(
  names: readonly [string, string],
  formula: string,
  compute: (x: bigint, y: bigint, z: bigint, bits: number) => bigint,
  more?: More,
): VectorFamily[] {
  return names.map((name, overwritesFactor) =>
    vector({
      asm: `v${name}.v% {d}, {b}, {a}`,
      doc: `Computes ${formula} in each lane, where the destination is ${overwritesFactor ? 'y, and the last source z' : 'z'}.`,
      sources: { c: 1, a: 1 },
      kinds: ['v', 'x'],
      accumulates: true,
      lane: ({ a, b, c, bits }) => (overwritesFactor ? compute(b, c, a, bits) : compute(b, a, c, bits)),
      ...more,
    }),
  );
}

export const multiplyAdd = accumulating(['macc', 'madd'], 'x * y + z', (x, y, z) => x * y + z);
export const multiplySubtract = accumulating(['nmsac', 'nmsub'], 'z - x * y', (x, y, z) => z - x * y);

/** By the signs, as for `fusedNames`. */
export const fusedLanes = fusedNames.map((name, signs) =>
  accumulating(
    [name.replace('add', 'acc').replace('sub', 'sac'), name],
    `${fusedFormula(signs)}, rounding once,`,
    (x, y, z, bits) => fusing(signs)(floatFormat(bits), x, y, z),
    floatKinds,
  ),
);

/** By the operation, and then by whether the lanes are signed. With `.w`, the first source is wide already. */
export const widening = Object.fromEntries(
  (['add', 'sub', 'mul', 'add.w', 'sub.w', 'macc'] as const).map((key) => {
    const [name, isWide] = [key.replace('.w', ''), key.endsWith('.w')];
    const [verb, compute] = operations[name === 'macc' ? 'mul' : (name as IntegerOperation)];
    const families = [false, true].map((isSigned) =>
      vector({
        asm: `vw${name}${isSigned ? '' : 'u'}.${isWide ? 'w' : 'v'}% ${name === 'macc' ? '{d}, {b}, {a}' : twoSources}`,
        doc: `${verb} ${signWord(isSigned)} lanes, in twice their width${name === 'macc' ? ', and adds the products to the destination' : ''}.`,
        d: 2,
        sources: { ...(name === 'macc' && { c: 2 }), a: isWide ? 2 : 1 },
        accumulates: name === 'macc',
        kinds: ['v', 'x'],
        widths: narrowWidths,
        lane: ({ a, b, c, bits }) =>
          c + compute(isWide ? a : interpret(bits, a, isSigned), interpret(bits, b, isSigned), 2 * bits),
      }),
    );
    return [key, families];
  }),
);

/** By how many times wider the lanes become, and then by whether they are signed. */
export const extension = Object.fromEntries(
  [2, 4, 8].map((factor) => [
    factor,
    [false, true].map((isSigned) =>
      unary(
        `${isSigned ? 's' : 'z'}ext.vf${factor}`,
        `Extends lanes to ${factor} times their width, with ${isSigned ? 'their signs' : 'zeros'}.`,
        (a, bits) => interpret(bits / factor, a, isSigned),
        {
          sources: { a: 1 / factor },
          widths: laneWidths.filter((bits) => bits >= 8 * factor),
        },
      ),
    ),
  ]),
);

export const narrowingShift = tableOf(['srl', 'sra'], (name) =>
  binary(
    name,
    `${operations[name][0]} lanes, and keeps the low half of each.`,
    (a, b, bits) => operations[name][1](a, b, 2 * bits),
    {
      asm: `vn${name}.w% ${twoSources}`,
      sources: { a: 2 },
      kinds: ['x', 'i'],
      examples: [0, 8, 31],
      widths: narrowWidths,
    },
  ),
);

export const clip = tableOf(['ss', 'uu'], (signs) =>
  unary(
    `nclip`,
    `Narrows ${signWord(signs === 'ss')} lanes to half their width, saturating.`,
    (a, bits) => saturate(bits, interpret(2 * bits, a, signs === 'ss'), signs === 'ss'),
    {
      asm: `vnclip${signs === 'ss' ? '' : 'u'}.wi {d}, {a}, 0`,
      sources: { a: 2 },
      widths: narrowWidths,
    },
  ),
);

/** In one width, to twice it, or to half of it. */
export const resizings = ['', 'w', 'n'] as const;
export type Resizing = (typeof resizings)[number];

/** `convert` is given the widths of the source and of the result. */
function conversions(
  kinds: string,
  doc: string,
  convert: (lane: bigint, from: number, to: number) => bigint,
  only: readonly Resizing[] = resizings,
) {
  return tableOf(only, (resizing) => {
    const [from, to] = [resizing === 'n' ? 2 : 1, resizing === 'w' ? 2 : 1];
    const how = { '': '', w: ' of twice the width', n: ' of half the width' }[resizing];
    return unary(
      `f${resizing}cvt.${kinds}.${resizing === 'n' ? 'w' : 'v'}`,
      `${doc}${how}.`,
      (a, bits) => convert(a, from * bits, to * bits),
      {
        d: to,
        sources: { a: from },
        widths: resizing ? [32] : [32, 64],
      },
    );
  });
}

/** By whether the integers are signed. */
export const lanesToFloats = [false, true].map((isSigned) =>
  conversions(`f.x${isSigned ? '' : 'u'}`, `Converts ${signWord(isSigned)} lanes to floats`, (lane, from, to) =>
    intToFloat(floatFormat(to), interpret(from, lane, isSigned)),
  ),
);

export const lanesToIntegers = [false, true].map((isSigned) =>
  conversions(`rtz.x${isSigned ? '' : 'u'}.f`, `Truncates floats to ${signWord(isSigned)} integers`, (lane, from, to) =>
    saturatedInteger(floatFormat(from), lane, to, isSigned, 'zero'),
  ),
);

export const resizeFloats = conversions(
  'f.f',
  'Converts floats to floats',
  (lane, from, to) => canonical(floatFormat(to), floatConvert(floatFormat(from), floatFormat(to), lane)),
  ['w', 'n'],
);

/** A vector instruction cannot name a rounding mode, so `frm` is changed for it. */
export const roundLanes = tableOf(keysOf(roundings), (rounding) => {
  const line = 'vfcvt.x.f.v {d}, {a}';
  const asm = rounding === 'dyn' ? line : `fsrmi t6, ${keysOf(roundings).indexOf(rounding)}\n${line}\nfsrm t6`;
  const compute = (a: bigint, bits: number) => saturatedInteger(floatFormat(bits), a, bits, true, roundings[rounding]);
  return unary('fcvt', `Converts floats to signed integers, rounding ${roundingWords[rounding]}.`, compute, {
    asm,
    widths: [32, 64],
    policies: ['free'],
  });
});
