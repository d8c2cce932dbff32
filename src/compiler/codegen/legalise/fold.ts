/** Tidies each generic node as it is made, so that the pieces of a split value cost only what they need to. */
import {
  type FloatPredicate,
  type IntPredicate,
  invertFloatPredicate,
  invertIntPredicate,
  swapPredicate,
} from '../../ir/opcodes';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { joinLanes, splitLanes } from '../lanes';
import { mt } from '../machine-types';
import { commuteMask, isIdentityMask } from '../select/shuffle-masks';
import type { GenericBuilder } from './builder';
import { signedWidth, unsignedWidth } from './widths';

const commutative: ReadonlySet<Operation> = new Set<Operation>([
  'add',
  'mul',
  'and',
  'or',
  'xor',
  'fadd',
  'fmul',
  'smin',
  'smax',
  'umin',
  'umax',
  'mulh.s',
  'mulh.u',
  'sadd.sat',
  'uadd.sat',
]);

/** Gives a simpler node with the same value, if there is one. May reorder `node`'s inputs. */
export function foldNode(g: GenericBuilder, node: Node): Node | undefined {
  if (node.inputs.length === 0) return undefined;
  if (node.inputs[0].op === 'constant' && commutative.has(node.op)) node.inputs = [node.inputs[1], node.inputs[0]];
  const { inputs } = node;
  const a = inputs[0];
  const b = inputs.length > 1 ? inputs[1] : a;
  switch (node.op) {
    case 'add':
      if (isNegation(b)) return g.binary('sub', a, b.inputs[1]);
      if (isNegation(a) && b.op !== 'constant') return g.binary('sub', b, a.inputs[1]);
      return b.op === 'constant' ? foldConstantOperand(g, node, a, b) : undefined;
    case 'sub':
      if (isNegation(b)) return g.binary('add', a, b.inputs[1]);
      return b.op === 'constant' ? foldConstantOperand(g, node, a, b) : undefined;
    case 'mul':
    case 'and':
    case 'or':
    case 'xor':
    case 'shl':
    case 'lshr':
    case 'ashr':
      return b.op === 'constant' ? foldConstantOperand(g, node, a, b) : undefined;
    case 'icmp':
    case 'fcmp':
      return foldCompare(g, node, a, b);
    case 'select':
    case 'blend':
      if (b === inputs[2]) return b;
      return a.constant === undefined ? undefined : a.constant === 0n ? inputs[2] : b;
    case 'zext':
    case 'sext':
      return foldExtension(g, node, a);
    case 'splat':
      return a.op === 'constant' ? g.constant(node.type, a.bits) : undefined;
    case 'mask.bits':
      return a.op === 'mask.from.bits' ? g.binary('and', a.inputs[0], (1n << BigInt(a.type.lanes)) - 1n) : undefined;
    case 'extract':
      return foldExtract(g, node, a);
    case 'build': {
      const [vector] = a.inputs;
      const isOwnLane = ({ op, immediate, inputs }: Node, lane: number): boolean =>
        op === 'extract' && immediate === lane && inputs[0] === vector;
      return vector?.type === node.type && inputs.every(isOwnLane) ? vector : undefined;
    }
    case 'shuffle':
      return foldShuffle(g, node, a, b);
    case 'concat':
      if (a.op === 'constant' && b.op === 'constant')
        return g.bits(node.type, a.bits | (b.bits << BigInt(a.type.bits)));
      return a.op === 'half.low' && b.op === 'half.high' && a.inputs[0] === b.inputs[0] ? a.inputs[0] : undefined;
    default:
      return undefined;
  }
}

function isNegation({ op, inputs }: Node): boolean {
  return op === 'sub' && inputs[0].constant === 0n;
}

function foldConstantOperand(g: GenericBuilder, node: Node, a: Node, b: Node): Node | undefined {
  const { op, type } = node;
  const right = b.constant;
  if (right === undefined) return undefined;
  const { laneBits, isVector } = type;
  const left = a.constant;
  if (left !== undefined) return g.constant(type, evaluate(op, laneBits, left, right));

  if (right === 0n) return op === 'mul' || op === 'and' ? b : a;
  if (op === 'mul') {
    if (right === -1n) return g.negate(a);
    const factor = BigInt.asUintN(laneBits, right);
    return (factor & (factor - 1n)) === 0n ? g.shift('shl', a, factor.toString(2).length - 1) : undefined;
  }
  if (right === -1n && (op === 'and' || op === 'or')) return op === 'and' ? a : b;

  if (op === 'sub' && !isVector) return g.binary('add', a, -right);
  const inner = a.op === op && !isVector ? a.inputs[1].constant : undefined;
  if (inner !== undefined && (op === 'add' || op === 'and' || op === 'xor')) {
    return g.binary(op, a.inputs[0], evaluate(op, laneBits, inner, right));
  }
  if (op === 'and') {
    const live = (1n << BigInt(unsignedWidth(a))) - 1n;
    if ((right & live) === live) return a;
    // x86's intrinsics mask a vector in lanes of 64 bits, whatever its lanes were.
    const masked = a.op === 'bitcast' && isVector ? a.inputs[0] : a;
    const earlier = masked.op === 'and' ? masked.inputs[1] : undefined;
    if (earlier?.op === 'constant' && (earlier.bits & ~b.bits) === 0n) return a;
  }
  if (op === 'xor' && !isVector && right === 1n && (a.op === 'icmp' || a.op === 'fcmp')) {
    const inverse =
      a.op === 'icmp'
        ? invertIntPredicate(a.predicate as IntPredicate)
        : invertFloatPredicate(a.predicate as FloatPredicate);
    return g.compare(inverse, a.inputs[0], a.inputs[1]);
  }
  return undefined;
}

function evaluate(op: Operation, bits: number, a: bigint, b: bigint): bigint {
  const amount = b & BigInt(bits - 1);
  switch (op) {
    case 'add':
      return a + b;
    case 'sub':
      return a - b;
    case 'mul':
      return a * b;
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'shl':
      return a << amount;
    case 'lshr':
      return BigInt.asUintN(bits, a) >> amount;
    default:
      return a >> amount;
  }
}

function foldCompare(g: GenericBuilder, node: Node, a: Node, b: Node): Node | undefined {
  // A vector compare may have been mirrored on purpose, to reach the one predicate that the target has.
  if (a.type.isVector) return undefined;
  if (a.op === 'constant' && b.op !== 'constant') return g.compare(swapPredicate(node.predicate), b, a);
  if (node.op === 'fcmp' || b.constant !== 0n) return undefined;
  if (node.predicate === 'ult') return g.constant(mt.i32, 0);
  if (a.op !== 'icmp' && a.op !== 'fcmp') return undefined;
  return node.predicate === 'ne' ? a : node.predicate === 'eq' ? g.binary('xor', a, 1) : undefined;
}

function foldExtension(g: GenericBuilder, node: Node, a: Node): Node | undefined {
  const { op, type, immediate: bits } = node;
  const signed = op === 'sext';
  if (a.constant !== undefined) return g.constant(type, (signed ? BigInt.asIntN : BigInt.asUintN)(bits, a.constant));
  const source = a.op === 'trunc' ? a.inputs[0] : a;
  const isExtended = (signed ? signedWidth(source) : unsignedWidth(source)) <= bits;
  if (isExtended && source.type === type) return source;
  if (isExtended && a.type === type) return a;
  if (a.op === op && a.immediate < bits) return g.op(op, type, a.inputs, { immediate: a.immediate });
  return undefined;
}

function foldExtract(g: GenericBuilder, node: Node, vector: Node): Node | undefined {
  const { laneBits, lanes } = vector.type;
  const lane = node.immediate;
  if (vector.op === 'undefined') return g.constant(node.type, 0);
  if (vector.op === 'constant') return g.bits(node.type, splitLanes(vector.bits, laneBits, lanes)[lane]);

  let scalar: Node | undefined;
  if (vector.op === 'splat') scalar = vector.inputs[0];
  else if (vector.op === 'build') scalar = vector.inputs[lane];
  else if (vector.op === 'insert' && vector.immediate === lane) scalar = vector.inputs[1];
  return scalar && laneBits < 32 ? g.op('zext', mt.i32, [scalar], { immediate: laneBits }) : scalar;
}

function foldShuffle(g: GenericBuilder, node: Node, a: Node, b: Node): Node | undefined {
  const { mask, type } = node;
  const lanes = mask.length;
  const sourceOf = (lane: number): Node => (lane < lanes ? a : b);
  if (mask.some((lane) => lane >= 0 && sourceOf(lane).op === 'undefined')) {
    return g.shuffle(
      a,
      b,
      mask.map((lane) => (sourceOf(lane).op === 'undefined' ? -1 : lane)),
    );
  }
  const usesFirst = mask.some((lane) => lane >= 0 && lane < lanes);
  const usesSecond = mask.some((lane) => lane >= lanes);
  if (!usesFirst) return usesSecond ? g.shuffle(b, undefined, commuteMask(mask)) : g.undefined(type);
  if (usesSecond ? a === b : b.op !== 'undefined')
    return g.shuffle(
      a,
      undefined,
      mask.map((lane) => lane % lanes),
    );
  if (isIdentityMask(mask) || (a.op === 'splat' && !usesSecond)) return a;

  if (a.op !== 'constant' || (usesSecond && b.op !== 'constant')) return undefined;
  const { laneBits, bits } = type;
  const values = splitLanes(a.bits | (b.bits << BigInt(bits)), laneBits, 2 * lanes);
  return g.bits(
    type,
    joinLanes(
      mask.map((lane) => values[Math.max(lane, 0)]),
      laneBits,
    ),
  );
}
