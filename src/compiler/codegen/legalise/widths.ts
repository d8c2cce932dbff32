/** How many low bits of an integer scalar matter. A narrow value sits in a wider register and is extended on demand. */
import type { Node } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import type { GenericBuilder } from './builder';

const MAX_DEPTH = 4;

/** The bits above this many are zero. */
export function unsignedWidth(node: Node, depth = 0): number {
  const { bits } = node.type;
  if (depth > MAX_DEPTH) return bits;
  const input = (index: number): number => unsignedWidth(node.inputs[index], depth + 1);
  switch (node.op) {
    case 'constant':
      return node.bits === 0n ? 0 : node.bits.toString(2).length;
    case 'icmp':
    case 'fcmp':
    case 'mask.any':
    case 'mask.all':
      return 1;
    case 'load':
    case 'register':
    case 'phi':
      return node.bytes > 0 && !node.signed ? node.bytes * 8 : bits;
    case 'zext':
      return Math.min(node.immediate, input(0));
    case 'trunc':
      return Math.min(bits, input(0));
    case 'extract':
      return node.inputs[0].type.laneBits;
    case 'mask.bits':
      return node.inputs[0].type.lanes;
    case 'and':
    case 'umin':
      return Math.min(input(0), input(1));
    case 'or':
    case 'xor':
    case 'umax':
      return Math.max(input(0), input(1));
    case 'select':
      return Math.max(input(1), input(2));
    case 'lshr':
      return Math.max(0, input(0) - Number((node.inputs[1].constant ?? 0n) & BigInt(bits - 1)));
    default:
      return bits;
  }
}

/** The bits above this many repeat the last of them. */
export function signedWidth(node: Node, depth = 0): number {
  const { bits } = node.type;
  if (depth > MAX_DEPTH) return bits;
  const input = (index: number): number => signedWidth(node.inputs[index], depth + 1);
  if (node.op === 'constant') {
    const value = BigInt.asIntN(bits, node.bits);
    return (value < 0n ? ~value : value).toString(2).length + 1;
  }
  if ((node.op === 'load' || node.op === 'register') && node.bytes > 0 && node.signed) return node.bytes * 8;
  if (node.op === 'sext') return node.immediate;
  if (node.op === 'trunc') return Math.min(bits, input(0));
  if (node.op === 'select') return Math.max(input(1), input(2));
  if (node.op === 'smin' || node.op === 'smax') return Math.max(input(0), input(1));
  return Math.min(bits, unsignedWidth(node, depth) + 1);
}

/** The low `bits` of `node`, extended to all of `type`, which is at least as wide as they are. */
export function extend(
  g: GenericBuilder,
  node: Node,
  bits: number,
  signed: boolean,
  type: MachineType = node.type,
): Node {
  const width = type.bits;
  if (type === mt.i32 && node.type === mt.i64) return extend(g, g.low32(node), bits, signed);
  if (bits === width) return node;
  if (bits === 8 || bits === 16 || bits === 32)
    return g.op(signed ? 'sext' : 'zext', type, [node], { immediate: bits });
  if (node.type !== type) return extend(g, extend(g, node, bits, signed), 32, signed, type);
  if (!signed) return g.binary('and', node, (1n << BigInt(bits)) - 1n);
  if (signedWidth(node) <= bits) return node;
  if (bits === 1 && unsignedWidth(node) <= 1) return g.negate(node);
  return g.shift('ashr', g.shift('shl', node, width - bits), width - bits);
}
