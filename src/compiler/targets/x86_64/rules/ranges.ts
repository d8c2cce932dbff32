/** Bounds on the signed value of a node's lanes. They decide when a cheaper multiply, pack or conversion is exact. */
import type { Node } from '../../../codegen/generic/node';
import { signedLanes } from '../../../codegen/lanes';
import { bitLength, fits, maxValue, minValue } from '../../../ir/arithmetic';
import { greatest, least } from '../../semantics';

export interface Range {
  readonly low: bigint;
  readonly high: bigint;
}

const MAX_DEPTH = 6;

const spanning = (values: readonly bigint[]): Range => ({ low: values.reduce(least), high: values.reduce(greatest) });

export function rangeOfWidth(bits: number, signed: boolean): Range {
  return { low: minValue(bits, signed), high: maxValue(bits, signed) };
}

function isWithin({ low, high }: Range, bits: number, signed: boolean): boolean {
  return fits(bits, low, signed) && fits(bits, high, signed);
}

function extended(range: Range, bits: number, signed: boolean): Range {
  return isWithin(range, bits, signed) ? range : rangeOfWidth(bits, signed);
}

/** A bitwise operation cannot disturb the leading bits that are copies of the sign in both inputs. */
function bitwiseRange(a: Range, b: Range): Range {
  const { low, high } = spanning([a.low, a.high, b.low, b.high]);
  const bits = bitLength(greatest(high, ~low));
  return low < 0n ? rangeOfWidth(bits + 1, true) : rangeOfWidth(bits, false);
}

/** For operations that never exceed an input that is not negative. */
function atMostEither(a: Range, b: Range): Range | undefined {
  const bounds = [a, b].filter(({ low }) => low >= 0n).map(({ high }) => high);
  return bounds.length > 0 ? { low: 0n, high: bounds.reduce(least) } : undefined;
}

/** The range of the exact result, which may not fit the lanes. */
function exactRange(node: Node, depth: number): Range | undefined {
  const { laneBits, lanes, isVector } = node.type;
  const input = (index: number): Range => rangeOf(node.inputs[index], depth + 1);
  const both = (combine: (a: Range, b: Range) => Range | undefined): Range | undefined => combine(input(0), input(1));
  const corners = (compute: (a: bigint, b: bigint) => bigint): Range | undefined =>
    both((a, b) => spanning([a.low, a.high].flatMap((x) => [compute(x, b.low), compute(x, b.high)])));
  const shifted = ({ low, high }: Range, by: number): Range => ({ low: low >> BigInt(by), high: high >> BigInt(by) });
  const anyOf = (nodes: readonly Node[]): Range | undefined => {
    const ranges = nodes.filter(({ op }) => op !== 'undefined').map((each) => rangeOf(each, depth + 1));
    return ranges.length > 0 ? spanning(ranges.flatMap(({ low, high }) => [low, high])) : undefined;
  };

  switch (node.op) {
    case 'constant':
      return spanning(signedLanes(node.bits, laneBits, lanes));
    case 'icmp':
    case 'fcmp':
      return isVector ? { low: -1n, high: 0n } : { low: 0n, high: 1n };
    case 'load':
      return !isVector && node.bytes > 0 ? rangeOfWidth(node.bytes * 8, node.signed) : undefined;
    case 'sext':
    case 'zext':
      return extended(input(0), node.immediate, node.op === 'sext');
    case 'widen.s':
    case 'widen.u':
      return extended(input(0), node.inputs[0].type.laneBits, node.op === 'widen.s');
    case 'lshr.immediate':
      return shifted(extended(input(0), laneBits, false), node.immediate);
    case 'lshr': {
      const { constant = 0n } = node.inputs[1];
      return constant > 0n && constant < laneBits
        ? shifted(extended(input(0), laneBits, false), Number(constant))
        : undefined;
    }
    case 'ashr.immediate':
      return shifted(input(0), node.immediate);
    case 'shl.immediate':
      return shifted(input(0), -node.immediate);
    case 'and':
      return both((a, b) => atMostEither(a, b) ?? bitwiseRange(a, b));
    case 'or':
    case 'xor':
      return both(bitwiseRange);
    case 'umin':
      return both(atMostEither);
    case 'smin':
      return corners(least);
    case 'smax':
      return corners(greatest);
    case 'add':
      return corners((a, b) => a + b);
    case 'sub':
      return corners((a, b) => a - b);
    case 'mul':
      return corners((a, b) => a * b);
    case 'blend':
      return anyOf(node.inputs.slice(1));
    case 'narrow':
    case 'splat':
    case 'shuffle':
    case 'concat':
    case 'half.low':
    case 'half.high':
      return anyOf(node.inputs);
    default:
      return undefined;
  }
}

export function rangeOf(node: Node, depth = 0): Range {
  const { laneBits, isFloat } = node.type;
  const range = depth < MAX_DEPTH && !isFloat ? exactRange(node, depth) : undefined;
  return range && isWithin(range, laneBits, true) ? range : rangeOfWidth(laneBits, true);
}

/** Whether every lane is a number of `bits` bits, extended. */
export function lanesFit(node: Node, bits: number, signed: boolean): boolean {
  return isWithin(rangeOf(node), bits, signed);
}
