/**
 * How many low bits of an integer matter, in a scalar or in each lane. A narrow value sits in a wider register or lane,
 * and is extended on demand.
 */
import type { Node } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import type { GenericBuilder } from './builder';

const MAX_DEPTH = 4;

/** How many bits a load or an argument was extended from, if it was. */
function arrivedWidth({ op, type, bytes }: Node): number | undefined {
  const isByLane = op === 'masked.load' || op === 'gather' || op === 'gather.u';
  const isScalar = !type.isVector && (op === 'load' || op === 'register');
  return bytes > 0 && (isByLane || isScalar) ? 8 * bytes : undefined;
}

/** The bits above this many are zero. */
export function unsignedWidth(node: Node, depth = 0): number {
  const { laneBits: bits, isVector } = node.type;
  if (node.constant !== undefined)
    return node.constant === 0n ? 0 : BigInt.asUintN(bits, node.constant).toString(2).length;
  if (depth > MAX_DEPTH) return bits;
  const input = (index: number): number => unsignedWidth(node.inputs[index], depth + 1);
  switch (node.op) {
    case 'icmp':
    case 'fcmp':
    case 'mask.any':
    case 'mask.all':
    case 'mask.first':
      return isVector ? bits : 1;
    case 'zext':
      return Math.min(node.immediate, input(0));
    case 'trunc':
    case 'extract':
    case 'widen.u':
      return Math.min(bits, input(0));
    case 'extract.last':
      return input(1);
    case 'mask.bits':
      return node.inputs[0].type.lanes;
    case 'and':
    case 'umin':
      return Math.min(input(0), input(1));
    case 'or':
    case 'xor':
    case 'umax':
    case 'smin':
    case 'smax':
    case 'abd.u':
      return Math.max(input(0), input(1));
    case 'abd.s':
      return Math.max(signedWidth(node.inputs[0], depth + 1), signedWidth(node.inputs[1], depth + 1));
    case 'select':
    case 'blend':
      return Math.max(input(1), input(2));
    case 'lshr':
      return Math.max(0, input(0) - Number((node.inputs[1].constant ?? 0n) & BigInt(bits - 1)));
    case 'lshr.immediate':
      return Math.max(0, input(0) - node.immediate);
    default:
      return (!node.signed && arrivedWidth(node)) || bits;
  }
}

/** The bits above this many repeat the last of them. */
export function signedWidth(node: Node, depth = 0): number {
  const { laneBits: bits } = node.type;
  if (node.constant !== undefined) return (node.constant < 0n ? ~node.constant : node.constant).toString(2).length + 1;
  if (depth > MAX_DEPTH) return bits;
  const input = (index: number): number => signedWidth(node.inputs[index], depth + 1);
  const asUnsigned = (): number => Math.min(bits, unsignedWidth(node, depth) + 1);
  switch (node.op) {
    case 'sext':
      return node.immediate;
    case 'trunc':
    case 'widen.s':
      return Math.min(bits, input(0));
    case 'ashr.immediate':
      return Math.max(1, input(0) - node.immediate);
    case 'select':
    case 'blend':
      return Math.max(input(1), input(2));
    case 'and':
    case 'umin':
      return Math.min(Math.max(input(0), input(1)), asUnsigned());
    case 'or':
    case 'xor':
    case 'smin':
    case 'smax':
    case 'umax':
      return Math.max(input(0), input(1));
    default:
      return (node.signed && arrivedWidth(node)) || asUnsigned();
  }
}

/** The low `bits` of `node`, or of each of its lanes, extended to all of `type`, which is at least as wide as they are. */
export function extend(
  g: GenericBuilder,
  node: Node,
  bits: number,
  signed: boolean,
  type: MachineType = node.type,
): Node {
  const width = type.laneBits;
  if (type === mt.i32 && node.type === mt.i64) return extend(g, g.low32(node), bits, signed);
  if (bits === width) return node;
  const op = signed ? 'sext' : 'zext';
  if ((bits === 8 || bits === 16 || bits === 32) && (!type.isVector || g.rules.knows(op, type)))
    return g.op(op, type, [node], { immediate: bits });
  if (node.type !== type) return extend(g, extend(g, node, bits, signed), 32, signed, type);
  if (!signed) return g.binary('and', node, (1n << BigInt(bits)) - 1n);
  if (signedWidth(node) <= bits) return node;
  if (bits === 1 && unsignedWidth(node) <= 1) return g.negate(node);
  return g.shift('ashr', g.shift('shl', node, width - bits), width - bits);
}
