import type { Builder } from '../../../builder';
import { intConstant, intOrSplat, vectorConstant, zero } from '../../../constants';
import { range } from '../../../lists';
import { elementBits, elementOf, i32, i64, laneCount, vectorType } from '../../../types';
import type { Value } from '../../../values';
import { pick, roundedAverage } from '../../forms';
import { type Intrinsic, type IntrinsicFields, type PortableForm, records } from '../../record';
import { addNeighbours, evenAndOdd, saturated, widened } from '../../widths';
import { halfOf, horizontal, immediateOf, joined, row, twice } from './family';

function wideProduct(b: Builder, args: readonly Value[], signed: boolean): Value {
  const [left, right] = widened(b, args, signed);
  return b.mul(left, right);
}

export const distance = (b: Builder, args: readonly Value[]): Value =>
  b.sub(b.intrinsic('umax', args[0].type, args), b.intrinsic('umin', args[0].type, args));

/** The even and the odd lanes, extended where they lie. */
const fields = (b: Builder, vector: Value, signed: boolean): Value[] => widened(b, evenAndOdd(b, vector), signed);

const sumOfDistances: PortableForm = (b, { type, args }) => {
  let sums = distance(b, args);
  while (sums.type !== type) sums = fields(b, sums, false).reduce((even, odd) => b.add(even, odd));
  return sums;
};

/** The first operand is unsigned and the second signed, so each product fits. */
const sumOfByteProducts: PortableForm = (b, { type, args: [left, right] }) => {
  const factors = fields(b, right, true);
  const products = fields(b, left, false).map((bytes, which) => b.mul(bytes, factors[which]));
  return b.intrinsic('sadd.sat', type, products);
};

const highProduct =
  (signed: boolean): PortableForm =>
  (b, { type, args }) =>
    b.cast('trunc', b.binary('lshr', wideProduct(b, args, signed), 16), type);

const roundedProduct: PortableForm = (b, { type, args }) =>
  b.cast('trunc', b.binary('lshr', b.add(wideProduct(b, args, true), 1 << 14), 15), type);

const withSign: PortableForm = (b, { type, args: [value, sign] }) =>
  b.select(b.icmp('slt', sign, 0), b.sub(zero(type), value), b.select(b.icmp('eq', sign, 0), zero(type), value));

const pack =
  (signed: boolean): PortableForm =>
  (b, { type, args: [left, right] }) =>
    saturated(b, joined(b, left, right), type, true, signed);

/** With each lane's number below its value, the least is also the first. */
const leastAndPosition: PortableForm = (b, { type, args: [value] }) => {
  const numbers = vectorConstant(range(8).map((lane) => intConstant(i32, lane)));
  const keys = b.or(b.binary('shl', widened(b, [value], false)[0], 16), numbers);
  const least = b.intrinsic('vector.reduce.umin', i32, [keys]);
  const exchanged = b.or(b.binary('lshr', least, 16), b.binary('shl', least, 16));
  return b.cast('bitcast', b.insertElement(zero(vectorType(i32, 4)), exchanged, 0), type);
};

/** Slides four bytes of `block` along eleven of `window`. Three bits of `control` say where the two start. */
function slidingDistances(b: Builder, window: Value, block: Value, control: number): Value {
  const term = (byte: number): Value => {
    const slid = pick(b, window, undefined, 8, (lane) => (control & 4) + byte + lane);
    return widened(b, [distance(b, [slid, pick(b, block, undefined, 8, () => 4 * (control & 3) + byte)])], false)[0];
  };
  return range(4)
    .map(term)
    .reduce((sum, next) => b.add(sum, next));
}

const slidingDistancesTwice: PortableForm = (b, { args }) => {
  const [low, high] = [0, 1].map((which) =>
    slidingDistances(b, halfOf(b, args[0], which), halfOf(b, args[1], which), immediateOf(args) >> (3 * which)),
  );
  return joined(b, low, high);
};

const shiftOpcodes = { psll: 'shl', psrl: 'lshr', psra: 'ashr' } as const;

/** A count past the width clears the lane, or fills it with the sign. It is an integer, a low quadword or one for each lane. */
export function shifting(operation: string): Partial<IntrinsicFields> {
  const opcode = shiftOpcodes[operation.slice(0, 4) as keyof typeof shiftOpcodes];
  const isPerLane = operation[4] === 'v';
  return {
    native: row(operation.replace('i.', ''), { control: 1 }),
    portable(b, { type, args: [value, counts] }) {
      const bits = elementBits(type);
      const isQuadword = !isPerLane && counts.type.kind === 'vector';
      const count = isQuadword ? b.extractElement(b.cast('bitcast', counts, vectorType(i64, 2)), 0) : counts;
      const capped = b.intrinsic('umin', count.type, [count, intOrSplat(count.type, bits - 1)]);
      const amount = isPerLane ? capped : b.splat(b.resize(capped, elementOf(type), false), laneCount(type));
      const shifted = b.binary(opcode, value, amount);
      return opcode === 'ashr' ? shifted : b.select(b.icmp('ult', count, bits), shifted, 0);
    },
  };
}

const SSE2 = 'sse2.% avx2.%';
const SSSE3 = 'ssse3.%.128 avx2.%';

/** An intrinsic that is named after its instruction. */
const named = (formOf: (operation: string) => PortableForm) => (operation: string) => ({
  native: row(operation),
  portable: formOf(operation),
});

const averaging = named(() => roundedAverage(false));
const packing = named((operation) => pack(operation.startsWith('packss')));
const signing = named(() => withSign);
const pairing = named((operation) => {
  const opcode = operation.startsWith('phadd') ? 'add' : 'sub';
  return horizontal((b, even, odd) =>
    operation.endsWith('.sw') ? b.intrinsic(`s${opcode}.sat`, even.type, [even, odd]) : b.binary(opcode, even, odd),
  );
});
const forms: Readonly<Record<string, PortableForm>> = {
  'psad.bw': sumOfDistances,
  'pmadd.wd': (b, { type, args }) => addNeighbours(b, wideProduct(b, args, true), type),
  'pmadd.ub.sw': sumOfByteProducts,
  'pmulh.w': highProduct(true),
  'pmulhu.w': highProduct(false),
  'pmul.hr.sw': roundedProduct,
};
const listed = named((operation) => forms[operation]);

export const integers = (): Intrinsic[] => [
  ...twice('pavg.b', SSE2, 'T T T: v16i8', averaging),
  ...twice('pavg.w', SSE2, 'T T T: v8i16', averaging),
  ...twice('psad.bw', SSE2, 'v2i64 T T: v16i8', listed),
  ...twice('pmadd.wd', SSE2, 'W T T: v8i16', listed),
  ...twice('pmadd.ub.sw', SSSE3, 'W T T: v16i8', listed),
  ...twice('pmulh{,u}.w', SSE2, 'T T T: v8i16', listed),
  ...twice('pmul.hr.sw', SSSE3, 'T T T: v8i16', listed),
  ...twice('pack{ss,us}wb', 'sse2.%.128 avx2.%', 'N T T: v8i16', packing),
  ...twice('packssdw', 'sse2.%.128 avx2.%', 'N T T: v4i32', packing),
  ...twice('packusdw', 'sse41.% avx2.%', 'N T T: v4i32', packing),
  ...twice('ph{add,sub}.{w,sw}', SSSE3, 'T T T: v8i16', pairing),
  ...twice('ph{add,sub}.d', SSSE3, 'T T T: v4i32', pairing),
  ...twice('psign.b', SSSE3, 'T T T: v16i8', signing),
  ...twice('psign.w', SSSE3, 'T T T: v8i16', signing),
  ...twice('psign.d', SSSE3, 'T T T: v4i32', signing),
  ...Object.entries({ 'ps{ll,rl,ra}%.w': 'v8i16', 'ps{ll,rl,ra}%.d': 'v4i32', 'ps{ll,rl}%.q': 'v2i64' }).flatMap(
    ([names, type]) => [
      ...twice(names.replace('%', ''), SSE2, `T T !${type}: ${type}`, shifting),
      ...twice(names.replace('%', 'i'), SSE2, `T T i32: ${type}`, shifting),
      ...(type === 'v8i16' ? [] : twice(names.replace('%', 'v'), 'avx2.% avx2.%.256', `T T T: ${type}`, shifting)),
    ],
  ),
  ...records('x86.sse41.phminposuw', {
    signature: 'T T: v8i16',
    native: row('phminposuw'),
    portable: leastAndPosition,
  }),
  ...records('x86.sse41.mpsadbw', {
    signature: 'W T T int: v16i8',
    native: row('mpsadbw'),
    portable: (b, { args }) => slidingDistances(b, args[0], args[1], immediateOf(args)),
  }),
  ...records('x86.avx2.mpsadbw', {
    signature: 'W T T int: v32i8',
    native: row('mpsadbw'),
    portable: slidingDistancesTwice,
  }),
];
