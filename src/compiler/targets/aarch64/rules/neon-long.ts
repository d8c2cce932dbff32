/** Arithmetic that widens the lanes of half a register, from plain IR and from intrinsics alike. */
import { Node } from '../../../codegen/generic/node';
import { repeatLane } from '../../../codegen/lanes';
import { mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { fits } from '../../../ir/arithmetic';
import { halved, type NarrowSize, twice } from '../../arm/sizes';
import { sizeOf } from '../registers';
import { vectorConvert } from '../rows/neon-arithmetic';
import { extendLanes, fcvtl, type Half, type LongName, longLanes, pmull, shll, wideBinary } from '../rows/neon-resize';
import { eitherOrder } from './matching';
import { elementIn, emitNeon, neonOp, upperHalfIn } from './neon-operands';

export const wideVectors = [mt.v8i16, mt.v4i32, mt.v2i64] as const;

/** Narrow lanes, and where they are. */
interface Source<Where extends Half = Half> {
  readonly node: Node;
  readonly half: Where;
}
type VectorSource = Source<'lower' | 'upper'>;

const whole = (node: Node): Source => ({ node, half: node.type.isVector ? 'lower' : 'scalar' });

/** Lanes that were moved down can be read where they were. */
function unmoved<S extends Source>(source: S): S | VectorSource {
  const original = source.half === 'lower' && upperHalfIn(source.node);
  return original ? { node: original, half: 'upper' } : source;
}

/** What a conversion reads, from the lane in its `immediate` on. */
const sourceOf = ({ inputs, immediate }: Node): VectorSource => ({
  node: inputs[0],
  half: immediate ? 'upper' : 'lower',
});

const isWidening = ({ op }: Node): boolean => op === 'widen.s' || op === 'widen.u';
const narrowSize = ({ type }: Node): NarrowSize => halved(sizeOf(type));

interface Long {
  readonly name: LongName;
  readonly signed: boolean;
  readonly a: Source;
  readonly b: Source;
}

/** An operation on two values that are widened alike, or of which the second is a small constant. */
function onWidened(name: LongName, a: Node, b: Node): Long | undefined {
  if (!isWidening(a)) return undefined;
  const signed = a.op === 'widen.s';
  if (b.op === a.op) return { name, signed, a: sourceOf(a), b: sourceOf(b) };
  if (b.constant === undefined || !fits(narrowSize(a), b.constant, signed)) return undefined;
  const { type } = a.inputs[0];
  const bits = repeatLane(b.constant, type.laneBits, type.lanes);
  return { name, signed, a: sourceOf(a), b: whole(new Node('constant', type, [], b.origin, { bits })) };
}

const products: Readonly<Record<string, readonly [LongName, signed: boolean]>> = {
  [neonOp('smull')]: ['mull', true],
  [neonOp('umull')]: ['mull', false],
  [neonOp('sqdmull')]: ['qdmull', true],
  [neonOp('sqdmulls.scalar')]: ['qdmull', true],
};
const distances: Readonly<Record<string, boolean>> = {
  'abd.s': true,
  'abd.u': false,
  [neonOp('sabd')]: true,
  [neonOp('uabd')]: false,
};

/** A product or a distance of narrow lanes. */
function asLong(m: Selector, node: Node): Long | undefined {
  const [a, b] = node.inputs;
  if (node.op === 'mul') return onWidened('mull', a, b) ?? onWidened('mull', b, a);
  if (node.op in products)
    return { name: products[node.op][0], signed: products[node.op][1], a: whole(a), b: whole(b) };
  if (node.op !== 'widen.u' || !(a.op in distances) || !m.isSole(a, a.op)) return undefined;
  const { half } = sourceOf(node);
  return { name: 'abdl', signed: distances[a.op], a: { node: a.inputs[0], half }, b: { node: a.inputs[1], half } };
}

/** The one half in which both can be read. A vector whose lanes are alike has them in either. */
function inSameHalf(first: Source, second: Source): readonly [Half, Node, Node] | undefined {
  const isUniform = ({ node }: Source): boolean => node.op === 'splat' || node.constant !== undefined;
  const attempt = (a: Source, b: Source) =>
    a.half === b.half || isUniform(a) || isUniform(b)
      ? ([isUniform(a) ? b.half : a.half, a.node, b.node] as const)
      : undefined;
  return attempt(unmoved(first), unmoved(second)) ?? attempt(first, second);
}

function emitLong(m: Selector, { name, signed, a, b }: Long, ...sum: Node[]): Reg | undefined {
  const size = narrowSize(m.node);
  const byElement = (factor: Source, other: Source): Reg | undefined => {
    const { node, half } = unmoved(factor);
    const element = elementIn(other.node);
    const row = element && longLanes.find(name, signed, half, true, size);
    return row && emitNeon(m, row, ...sum, node, ...element);
  };
  const folded = byElement(a, b) ?? byElement(b, a);
  if (folded !== undefined) return folded;
  const [half, ...inputs] = inSameHalf(a, b) ?? [];
  return half && emitNeon(m, longLanes(name, signed, half, false, size), ...sum, ...inputs);
}

const long: RuleBody = (m) => {
  const found = asLong(m, m.node);
  return found && emitLong(m, found);
};

/** By the operation that takes in a long one, what that becomes. */
const accumulations: Readonly<Record<string, Partial<Record<LongName, LongName>>>> = {
  add: { mull: 'mlal', abdl: 'abal' },
  sub: { mull: 'mlsl' },
  [neonOp('sqadd')]: { qdmull: 'qdmlal' },
  [neonOp('sqsub')]: { qdmull: 'qdmlsl' },
};

function accumulateLong(m: Selector, sum: Node, term: Node): Reg | undefined {
  const found = m.isSole(term, term.op) ? asLong(m, term) : undefined;
  const name = found && accumulations[m.node.op][found.name];
  return name && emitLong(m, { ...found, name }, sum);
}

function accumulateWide(m: Selector, name: 'add' | 'sub', a: Node, b: Node): Reg | undefined {
  if (!isWidening(b)) return undefined;
  const both = a.op === b.op ? onWidened(`${name}l`, a, b) : undefined;
  const { node, half } = unmoved(sourceOf(b));
  return (both && emitLong(m, both)) ?? m.emit(wideBinary(name, b.op === 'widen.s', half, narrowSize(b)), a, node);
}

const widen: RuleBody = (m) => {
  const { node, half } = unmoved(sourceOf(m.node));
  return m.emit(extendLanes(false, m.node.op === 'widen.s', half, narrowSize(m.node)), node);
};

const shiftLong: RuleBody = (m, a) => {
  const amount = m.node.immediate;
  const size = narrowSize(a);
  if (!isWidening(a) || amount === 0 || amount > size) return undefined;
  const { node, half } = unmoved(sourceOf(a));
  return m.emit(amount === size ? shll(half, size) : extendLanes(true, a.op === 'widen.s', half, size), node, amount);
};

const extendFloats: RuleBody = (m) => {
  const { node, half } = unmoved(sourceOf(m.node));
  return m.emit(fcvtl(half, narrowSize(m.node) as 16 | 32), node);
};

const multiplyPolynomials: RuleBody = (m, a, b) => {
  const [half, ...inputs] = inSameHalf(whole(a), whole(b)) as readonly ['lower' | 'upper', Node, Node];
  return m.emit(pmull(half), ...inputs);
};

const doublesHalf = ({ type, inputs, immediate }: Node): boolean =>
  inputs[0].type.bits === 128 && twice(sizeOf(inputs[0].type)) === sizeOf(type) && immediate % type.lanes === 0;

const isWhole = ({ bytes }: Node): boolean => bytes === 16;
const sums = [...wideVectors, mt.i64];

export const neonLongRules = (): Rule[] => [
  ...pattern('add', wideVectors, (m, a, b) => eitherOrder(a, b, (sum, term) => accumulateLong(m, sum, term))),
  ...pattern('add', wideVectors, (m, a, b) => eitherOrder(a, b, (x, y) => accumulateWide(m, 'add', x, y))),
  ...pattern('sub', wideVectors, (m, a, b) => accumulateLong(m, a, b) ?? accumulateWide(m, 'sub', a, b)),
  ...pattern(neonOp('sqadd'), sums, (m, a, b) => eitherOrder(a, b, (sum, term) => accumulateLong(m, sum, term))),
  ...pattern(neonOp('sqsub'), sums, accumulateLong),
  ...pattern('mul', wideVectors, long),
  ...pattern('widen.u', wideVectors, long),
  ...pattern('shl.immediate', wideVectors, shiftLong),
  ...rule('widen.s', wideVectors, widen, doublesHalf),
  ...rule('widen.u', wideVectors, widen, doublesHalf),

  ...rule(neonOp('smull'), wideVectors, long, isWhole),
  ...rule(neonOp('umull'), wideVectors, long, isWhole),
  ...rule(neonOp('sqdmull'), ['v4i32', 'v2i64'], long, isWhole),
  ...rule(neonOp('sqdmulls.scalar'), 'i64', long),
  ...rule(neonOp('pmull'), 'v8i16', multiplyPolynomials, isWhole),

  ...rule('fpext', 'v2f64', extendFloats, doublesHalf),
  ...rule(neonOp('vcvthf2fp'), 'v4f32', extendFloats),
  ...rule('intrinsic.lanewise.half.widen', 'v4f32', extendFloats),
  ...rule(
    'sitofp.widen',
    'v2f64',
    (m, a) => m.emit(vectorConvert('scvtf', 64), m.emit(extendLanes(false, true, sourceOf(m.node).half, 32), a)),
    doublesHalf,
  ),
];
