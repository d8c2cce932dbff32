/** Reductions of scalable vectors, whole and partial. */
import { matchAbsoluteDifference, matchWideProduct } from '../../../analysis/idioms';
import { floatFromNumber } from '../../../ir/arithmetic';
import { isZero } from '../../../ir/constants';
import { Flag } from '../../../ir/opcodes';
import { elementBits, type Type, type VectorType } from '../../../ir/types';
import { asOpcode, type Instruction } from '../../../ir/values';
import type { Node } from '../../generic/node';
import { mt } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { resizeInt } from '../integers';
import type { Lowering, Parts } from '../lowering';
import { floatLanewise, intLanewise } from './arithmetic';
import { allOn, elementBitsOf, extend, floatPart, intPart, lanesOf, maskPart, regroup, vscaleTimes } from './forms';
import { asElement, lastActive } from './lanes';
import { Scalable } from './operations';

const countOn = (g: GenericBuilder, mask: Node): Node => g.op(Scalable.count, mt.i64, [mask]);

function reduceMask(g: GenericBuilder, name: string, parts: Parts): Node {
  const mask = parts.reduce((all, part) => intLanewise(g, name, 1, [all, part]) as Node);
  if (name === 'add' || name === 'xor') return g.binary('and', g.low32(countOn(g, mask)), 1);
  if (name === 'or' || name === 'umax' || name === 'smin') return g.op('mask.any', mt.i32, [mask]);
  return g.binary('xor', g.op('mask.any', mt.i32, [g.not(mask)]), 1);
}

/** The lanes that count, and their values. A select that puts `identity` in the others becomes the mask. */
function governed(g: GenericBuilder, part: Node, identity: bigint | undefined): [mask: Node, vector: Node] {
  const [mask, on, off] = part.inputs;
  const isPadded = part.op === 'blend' && identity !== undefined && off.constant === identity;
  return isPadded ? [mask, on] : [allOn(g, lanesOf(part)), part];
}

function governedFloats(g: GenericBuilder, part: Node, bits: number, identity?: bigint): [mask: Node, vector: Node] {
  if (part.type.isFloat) return governed(g, part, identity);
  // Only every other lane of floats holds a value.
  return [
    g.bitcast(g.op(Scalable.all, maskPart(lanesOf(part)), []), maskPart(128 / bits)),
    g.bitcast(part, floatPart(bits)),
  ];
}

const floatCombiners: Readonly<Record<string, string>> = {
  fadd: 'fadd',
  fmin: 'minnum',
  fmax: 'maxnum',
  fminimum: 'minimum',
  fmaximum: 'maximum',
};

const MAX_VSCALE = 16;

/** No instruction multiplies across lanes, so neighbours are multiplied until even the longest vector has one left. */
function product(
  l: Lowering,
  parts: Parts,
  element: Type,
  one: bigint,
  multiply: (inputs: Parts) => Node | undefined,
): Node {
  const { g } = l;
  const times = (a: Node, b: Node): Node => multiply([a, b]) as Node;
  let rest = parts.reduce(times);
  const ones = g.constant(rest.type, one);
  for (let lanes = MAX_VSCALE * lanesOf(rest); lanes > 1; lanes /= 2) {
    rest = times(g.binary(Scalable.even, rest, ones), g.binary(Scalable.odd, rest, ones));
  }
  return asElement(l, g.op('extract', rest.type.lane, [rest]), element);
}

function reduceFloats(call: Instruction, name: string, l: Lowering): Node | undefined {
  const { g } = l;
  const bits = elementBits(call.type);
  if (name === 'fmul' && bits >= 32 && call.has(Flag.reassoc)) {
    const one = floatFromNumber(bits === 32 ? 'float' : 'double', 1);
    const all = product(l, l.parts(call.args[1]), call.type, one, (inputs) => floatLanewise(g, name, bits, inputs));
    return g.binary('fmul', l.node(call.args[0]), all);
  }
  if (bits < 32 || !Object.hasOwn(floatCombiners, name)) return undefined;
  const [type] = l.partTypes(call.type);
  const parts = l.parts(call.args[call.args.length - 1]);
  const negativeZero = -1n << BigInt(bits - 1);
  if (name === 'fadd' && !call.has(Flag.reassoc)) {
    return parts.reduce((sum, part) => {
      const [mask, vector] = governedFloats(g, part, bits, negativeZero);
      return g.op('reduce.fadd.ordered', type, [vector, mask, sum]);
    }, l.node(call.args[0]));
  }
  const combined = parts.reduce((all, part) => floatLanewise(g, floatCombiners[name], bits, [all, part]) as Node);
  // An unpacked sum counts the lanes that are off as +0.0, which would turn a sum of -0.0 positive.
  if (name === 'fadd' && !combined.type.isFloat && !call.has(Flag.nsz)) {
    const [mask, vector] = governedFloats(g, combined, bits);
    return g.op('reduce.fadd.ordered', type, [vector, mask, l.node(call.args[0])]);
  }
  const result = g.op(Scalable.reduce(name), type, governedFloats(g, combined, bits));
  const start = name === 'fadd' ? l.node(call.args[0]) : undefined;
  const addsNothing = !start || start.constant === negativeZero || (start.constant === 0n && call.has(Flag.nsz));
  return addsNothing ? result : g.binary('fadd', start, result);
}

export function lowerReduction(call: Instruction, name: string, l: Lowering): Parts | undefined {
  const { g } = l;
  if (call.type.kind === 'float') {
    const result = reduceFloats(call, name, l);
    return result && [result];
  }
  const bits = elementBits(call.type);
  const parts = l.parts(call.args[0]);
  if (bits === 1) return [reduceMask(g, name, parts)];
  if (name === 'mul') return [product(l, parts, call.type, 1n, (inputs) => intLanewise(g, name, bits, inputs))];
  const combined = parts.reduce((all, part) => intLanewise(g, name, bits, [all, part]) as Node);
  const orders = name.endsWith('min') || name.endsWith('max');
  const vector = orders ? extend(g, combined, bits, name[0] === 's') : combined;
  const inputs = governed(g, vector, orders || name === 'and' ? undefined : 0n);
  return [asElement(l, g.op(Scalable.reduce(name), vector.type.lane, inputs), call.type)];
}

/** Adds the terms as products or differences of narrow lanes, if the target can. */
function addNarrowTerms({ args: [start, allTerms] }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const padded = asOpcode(allTerms, 'select');
  const select = padded && isZero(padded.operands[2]) && padded.operands[0].type.kind === 'vector' ? padded : undefined;
  const terms = select?.operands[1] ?? allTerms;
  const difference = matchAbsoluteDifference(terms);
  const pair = difference ?? matchWideProduct(terms);
  if (!pair) return undefined;

  const sums = l.parts(start).slice();
  const bits = elementBitsOf(pair.a.type);
  const op = `${difference ? 'sad' : 'dot'}.${pair.signed ? 's' : 'u'}` as const;
  const [left, right] = [l.parts(pair.a), l.parts(pair.b)];
  const narrow = left[0].type;
  const wide = [sums[0].type, intPart(2 * lanesOf(sums[0]))].find((type) =>
    g.rules.has(op, type, [type, narrow, narrow]),
  );
  if (!wide || narrow.laneBits !== bits) return undefined;
  // Products that are summed in lanes narrower than the result's must not wrap there.
  if (wide !== sums[0].type && wide.laneBits < 2 * bits + 4) return undefined;

  const masks = select && regroup(g, l.parts(select.operands[0]), lanesOf(left[0]));
  left.forEach((part, index) => {
    const a = masks ? g.pick(masks[index], part, difference ? right[index] : 0) : part;
    const at = index % sums.length;
    if (wide === sums[at].type) sums[at] = g.op(op, wide, [sums[at], a, right[index]]);
    else {
      const halves = regroup(g, [g.op(op, wide, [g.constant(wide, 0), a, right[index]])], lanesOf(sums[at]), true);
      sums[at] = halves.reduce((sum, half) => g.binary('add', sum, half), sums[at]);
    }
  });
  return sums;
}

export function lowerPartialReduction(call: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  if (elementBitsOf(call.type) === 1) return undefined;
  const fused = addNarrowTerms(call, l);
  if (fused) return fused;
  const sums = l.parts(call.args[0]).slice();
  regroup(g, l.parts(call.args[1]), lanesOf(sums[0])).forEach((part, index) => {
    sums[index % sums.length] = g.binary('add', sums[index % sums.length], part);
  });
  return sums;
}

/** The number of lanes before the first that is on. */
export function lowerLeadingLanes({ args: [vector], type }: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  if (elementBitsOf(vector.type) !== 1) return undefined;
  const parts = l.parts(vector);
  const counts = parts.map((part, index) =>
    g.binary('add', countOn(g, g.unary(Scalable.before, part)), vscaleTimes(g, index * lanesOf(part))),
  );
  const first = counts.reduceRight((later, count, index) =>
    g.pick(g.op('mask.any', mt.i32, [parts[index]]), count, later),
  );
  return resizeInt(g, [first], 64, elementBits(type), false);
}

export function lowerLastActive({ args: [vector, mask, otherwise] }: Instruction, l: Lowering): Parts {
  const parts = l.parts(vector);
  const masks = regroup(l.g, l.parts(mask), lanesOf(parts[0]));
  return [lastActive(l, parts, masks, (vector.type as VectorType).element, l.node(otherwise))];
}
