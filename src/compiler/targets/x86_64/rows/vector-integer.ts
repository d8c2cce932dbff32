/** Integer arithmetic on vectors. */

import { joinLanes, mapLanes, saturate, signedLanes, splitLanes } from '../../../codegen/lanes';
import { funnelShiftLeft, funnelShiftRight, interpret, wrap } from '../../../ir/arithmetic';
import { greatest, least } from '../../semantics';
import { XMM } from '../registers';
import { tableOf } from './family';
import {
  type ByWidth,
  binary,
  laneLetters,
  laneWidths,
  only128,
  onlyEvex,
  onlyVex,
  unary,
  type VectorDefinition,
  type VectorFamily,
  vector,
} from './vector-family';

type Options = Partial<VectorDefinition> & { readonly signed?: boolean };
type LaneCompute = (a: bigint, b: bigint, bits: number) => bigint;

function lanewise(name: string, bits: number, doc: string, compute: LaneCompute, options: Options = {}): VectorFamily {
  const view = { bits, signed: options.signed ?? false };
  return vector({
    ...binary,
    name,
    doc: doc.replace('lanes', `${bits}-bit lanes`),
    lanes: 'independent',
    evex: { lane: bits },
    compute: ({ a, b }, total) => mapLanes(view, total, [a, b], (x, y) => compute(x, y, bits)),
    ...options,
  });
}

/** Any of `evexWidths` came only with AVX-512. */
function byWidth(
  stem: string,
  widths: readonly number[],
  doc: string,
  compute: LaneCompute,
  options?: Options,
  evexWidths: readonly number[] = [],
): ByWidth {
  return tableOf([...widths, ...evexWidths], (bits) =>
    lanewise(stem + laneLetters[bits], bits, doc, compute, { ...options, ...(evexWidths.includes(bits) && evexOnly) }),
  );
}

const evexOnly = { encodings: onlyEvex };
const noEvex = { evex: undefined };
const commutes = { commutes: true } as const;
const signed = { signed: true };
const signedCommutes = { commutes: true, signed: true } as const;
const clampSigned = (bits: number, value: bigint): bigint => saturate({ bits, signed: true }, value);
const clampUnsigned = (bits: number, value: bigint): bigint => saturate({ bits, signed: false }, value);

export const padd = byWidth('padd', laneWidths, 'Adds lanes.', (a, b) => a + b, commutes);
export const psub = byWidth('psub', laneWidths, 'Subtracts lanes.', (a, b) => a - b);
export const padds = byWidth(
  'padds',
  [8, 16],
  'Adds signed lanes, saturating.',
  (a, b, bits) => clampSigned(bits, a + b),
  signedCommutes,
);
export const paddus = byWidth(
  'paddus',
  [8, 16],
  'Adds unsigned lanes, saturating.',
  (a, b, bits) => clampUnsigned(bits, a + b),
  commutes,
);
export const psubs = byWidth(
  'psubs',
  [8, 16],
  'Subtracts signed lanes, saturating.',
  (a, b, bits) => clampSigned(bits, a - b),
  signed,
);
export const psubus = byWidth('psubus', [8, 16], 'Subtracts unsigned lanes, stopping at zero.', (a, b, bits) =>
  clampUnsigned(bits, a - b),
);
export const pavg = byWidth(
  'pavg',
  [8, 16],
  'Averages unsigned lanes, rounding halves up.',
  (a, b) => (a + b + 1n) >> 1n,
  commutes,
);
export const pmins = byWidth('pmins', [8, 16, 32], 'Keeps the lesser of signed lanes.', least, signedCommutes, [64]);
export const pmaxs = byWidth(
  'pmaxs',
  [8, 16, 32],
  'Keeps the greater of signed lanes.',
  greatest,
  signedCommutes,
  [64],
);
export const pminu = byWidth('pminu', [8, 16, 32], 'Keeps the lesser of unsigned lanes.', least, commutes, [64]);
export const pmaxu = byWidth('pmaxu', [8, 16, 32], 'Keeps the greater of unsigned lanes.', greatest, commutes, [64]);
export const pcmpeq = byWidth(
  'pcmpeq',
  laneWidths,
  'Gives all ones where lanes are equal, and zero elsewhere.',
  (a, b) => (a === b ? -1n : 0n),
  { ...commutes, ...noEvex },
);
export const pcmpgt = byWidth(
  'pcmpgt',
  laneWidths,
  'Gives all ones where signed lanes of the second operand exceed those of the first, and zero elsewhere.',
  (a, b) => (a > b ? -1n : 0n),
  { ...signed, ...noEvex },
);

export const pabs: ByWidth = tableOf(laneWidths, (bits) =>
  vector({
    ...unary,
    ...(bits === 64 && evexOnly),
    evex: { lane: bits },
    name: `pabs${laneLetters[bits]}`,
    doc: `Takes the absolute value of ${bits}-bit lanes.`,
    lanes: 'independent',
    compute: ({ b }, total) => mapLanes({ bits, signed: true }, total, [b], (x) => (x < 0n ? -x : x)),
  }),
);

export const psign = byWidth(
  'psign',
  [8, 16, 32],
  'Negates lanes of the second operand where those of the first are negative, and clears them where those are zero.',
  (a, b) => (b < 0n ? -a : b === 0n ? 0n : a),
  { ...signed, ...noEvex },
);

const lowProduct = 'Multiplies lanes, keeping the low half of each product.';
const highProduct = 'lanes, keeping the high half of each product.';
const wideProduct = 'low halves of lanes, giving whole products.';

export const pmullw = lanewise('pmullw', 16, lowProduct, (a, b) => a * b, commutes);
export const pmulld = lanewise('pmulld', 32, lowProduct, (a, b) => a * b, { commutes: true });
export const pmullq = lanewise('pmullq', 64, lowProduct, (a, b) => a * b, { ...commutes, ...evexOnly });
export const pmulhw = lanewise(
  'pmulhw',
  16,
  `Multiplies signed ${highProduct}`,
  (a, b) => (a * b) >> 16n,
  signedCommutes,
);
export const pmulhuw = lanewise(
  'pmulhuw',
  16,
  `Multiplies unsigned ${highProduct}`,
  (a, b) => (a * b) >> 16n,
  commutes,
);
export const pmulhrsw = lanewise(
  'pmulhrsw',
  16,
  'Multiplies signed lanes as fractions of 2^15, rounding halves up.',
  (a, b) => (a * b + 0x4000n) >> 15n,
  signedCommutes,
);
export const pmuludq = lanewise(
  'pmuludq',
  64,
  `Multiplies the unsigned ${wideProduct}`,
  (a, b) => wrap(32, a) * wrap(32, b),
  commutes,
);
export const pmuldq = lanewise(
  'pmuldq',
  64,
  `Multiplies the signed ${wideProduct}`,
  (a, b) => interpret(32, a, true) * interpret(32, b, true),
  commutes,
);

function sumOver(left: readonly bigint[], right: readonly bigint[], term: (a: bigint, b: bigint) => bigint): bigint {
  return left.reduce((sum, lane, index) => sum + term(lane, right[index]), 0n);
}

export const pmaddwd = lanewise(
  'pmaddwd',
  32,
  'Multiplies signed 16-bit values, and adds neighbouring products into lanes.',
  (a, b) => sumOver(signedLanes(a, 16, 2), signedLanes(b, 16, 2), (x, y) => x * y),
  { ...commutes, evex: { lane: 32, broadcast: 0 } },
);
export const psadbw = lanewise(
  'psadbw',
  64,
  'Sums the absolute differences of eight unsigned bytes into each of the lanes.',
  (a, b) => sumOver(splitLanes(a, 8, 8), splitLanes(b, 8, 8), (x, y) => (x > y ? x - y : y - x)),
  { ...commutes, evex: {} },
);

export const phminposuw = vector({
  ...unary,
  name: 'phminposuw',
  doc: 'Puts the least unsigned 16-bit lane in lane 0, and its position in lane 1.',
  encodings: only128,
  lanes: 'sensitive',
  compute({ b }) {
    const lanes = splitLanes(b, 16, 8);
    const minimum = lanes.reduce(least);
    return joinLanes([minimum, BigInt(lanes.indexOf(minimum))], 16);
  },
});

/** The same bitwise operation for the integer unit and for the float unit: mixing them costs a cycle. */
export interface Twins {
  readonly int: VectorFamily;
  readonly float: VectorFamily;
}

/** A mask sees lanes, so EVEX has each for lanes of 64 bits too. */
export interface Logic extends Twins {
  readonly byQuadwords: Twins;
}

function bitwise(stem: string, doc: string, compute: LaneCompute, options?: Options): Logic {
  const named = (name: string, bits: number, more?: Options) =>
    lanewise(name, bits, doc, compute, { ...options, ...more });
  const int = named(`p${stem}`, 32, { evex: { lane: 32, name: `p${stem}d` } });
  return {
    int,
    float: named(`${stem}ps`, 32),
    byQuadwords: { int: named(`p${stem}q`, 64, evexOnly), float: named(`${stem}pd`, 64, { encodings: onlyVex }) },
  };
}

export const bitAnd = bitwise('and', 'Keeps the bits that are set in both vectors.', (a, b) => a & b, commutes);
export const bitOr = bitwise('or', 'Keeps the bits that are set in either vector.', (a, b) => a | b, commutes);
export const bitXor = bitwise('xor', 'Keeps the bits in which the vectors differ.', (a, b) => a ^ b, commutes);
export const bitAndNot = bitwise(
  'andn',
  'Keeps the bits of the first operand that are clear in the second.',
  (a, b) => ~a & b,
);

export interface VectorShift {
  readonly immediate: ByWidth;
  /** By the low 64 bits of a register. */
  readonly uniform: ByWidth;
  /** Each lane by its own count. From AVX2 on. */
  readonly variable: ByWidth;
}

function shift(
  stem: string,
  widths: readonly number[],
  action: string,
  isLeft: boolean,
  isSigned: boolean,
): VectorShift {
  const shifted: LaneCompute = (lane, count, bits) => {
    const limited = count < bits ? count : BigInt(bits);
    return isLeft ? lane << limited : interpret(bits, lane, isSigned) >> limited;
  };
  const allBy = (bits: number, count: 'b' | 'i', operand: Partial<VectorDefinition>): VectorFamily =>
    vector({
      name: stem + laneLetters[bits],
      doc: `Shifts ${bits}-bit lanes ${action}.`,
      d: 'full',
      a: 'full',
      evex: { lane: bits },
      ...(!widths.includes(bits) && evexOnly),
      ...operand,
      lanes: count === 'i' ? 'independent' : 'sensitive',
      compute: (inputs, total) =>
        mapLanes({ bits, signed: false }, total, [inputs.a], (lane) => shifted(lane, wrap(64, inputs[count]), bits)),
    });
  const variableWidths = widths.filter((bits) => bits >= 32);
  const all = laneWidths.slice(1);
  return {
    immediate: tableOf(all, (bits) => allBy(bits, 'i', { i: [1, 5, bits - 1, bits] })),
    uniform: tableOf(all, (bits) => allBy(bits, 'b', { b: XMM })),
    variable: byWidth(
      `${stem}v`,
      variableWidths,
      `Shifts lanes ${action}, each by its own count.`,
      shifted,
      { encodings: onlyVex },
      all.filter((bits) => !variableWidths.includes(bits)),
    ),
  };
}

export const psll = shift('psll', [16, 32, 64], 'left', true, false);
export const psrl = shift('psrl', [16, 32, 64], 'right, filling with zeros', false, false);
export const psra = shift('psra', [16, 32], 'right, filling with the sign', false, true);

const rotating = (stem: string, way: string, rotate: typeof funnelShiftLeft) => ({
  variable: byWidth(
    `${stem}v`,
    [],
    `Rotates lanes ${way}, each by its own count.`,
    (a, n, bits) => rotate(bits, a, a, n),
    {},
    [32, 64],
  ),
  immediate: tableOf<number, VectorFamily>([32, 64], (bits) =>
    vector({
      ...unary,
      ...evexOnly,
      name: stem + laneLetters[bits],
      i: [1, 7, bits - 1, 200],
      doc: `Rotates ${bits}-bit lanes ${way}.`,
      lanes: 'independent',
      evex: { lane: bits },
      compute: ({ b, i }, total) =>
        mapLanes({ bits, signed: false }, total, [b], (lane) => rotate(bits, lane, lane, i)),
    }),
  ),
});

export const prol = rotating('prol', 'left', funnelShiftLeft);
export const pror = rotating('pror', 'right', funnelShiftRight);
