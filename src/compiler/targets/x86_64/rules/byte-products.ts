/**
 * Finds `pmaddubsw`, which multiplies unsigned by signed bytes and adds neighbouring products:
 *
 *   sadd.sat (mul (even bytes of a), (even bytes of b)), (mul (odd bytes of a), (odd bytes of b))
 *
 * A plain `add` will do if no sum can saturate, and either side may be constants or missing, which is ones.
 */
import type { Node } from '../../../codegen/generic/node';
import { joinLanes, signedLanes } from '../../../codegen/lanes';
import { pattern, type Rule, type RuleBody } from '../../../codegen/rules';
import { fits } from '../../../ir/arithmetic';
import { pmaddubsw } from '../rows/horizontal';
import { rangeOf } from './ranges';
import type { Unit } from './unit';

/** The vector whose even (0) or odd (1) bytes `node` holds, extended. */
function bytesOf({ op, immediate, inputs: [input, mask] }: Node, which: number, signed: boolean): Node | undefined {
  if (which === 0 && !signed) return op === 'and' && mask.constant === 0xffn ? input : undefined;
  if (op !== (signed ? 'ashr.immediate' : 'lshr.immediate') || immediate !== 8) return undefined;
  if (which === 1) return input;
  return input.op === 'shl.immediate' && input.immediate === 8 ? input.inputs[0] : undefined;
}

/** A node, or the value of each lane. */
type Factor = Node | readonly bigint[];

/** The ways to see a term as a node times a factor. */
function productsOf(term: Node): [Node, Factor][] {
  const { op, type, immediate, inputs } = term;
  const all = (value: bigint) => new Array<bigint>(type.lanes).fill(value);
  const [a, b] = inputs;
  if (op === 'shl.immediate') return [[a, all(1n << BigInt(immediate))]];
  if (op !== 'mul') return [[term, all(1n)]];
  if (b.op === 'constant') return [[a, signedLanes(b.bits, 16, type.lanes)]];
  return [
    [a, b],
    [b, a],
  ];
}

/** The vector, or the bits of the constant, whose even and odd bytes these are. */
function interleaved(even: Factor, odd: Factor, signed: boolean): Node | bigint | undefined {
  if ('op' in even || 'op' in odd) {
    const source = 'op' in even && bytesOf(even, 0, signed);
    return source && 'op' in odd && source === bytesOf(odd, 1, signed) ? source : undefined;
  }
  const bytes = even.flatMap((value, lane) => [value, odd[lane]]);
  return bytes.every((value) => fits(8, value, signed)) ? joinLanes(bytes, 8) : undefined;
}

function addByteProducts(unit: Unit): RuleBody {
  return (m, left, right) => {
    for (const [even, odd] of [
      [left, right],
      [right, left],
    ]) {
      for (const [evenBytes, evenFactor] of productsOf(even)) {
        for (const [oddBytes, oddFactor] of productsOf(odd)) {
          for (const signed of [false, true]) {
            const bytes = interleaved(evenBytes, oddBytes, signed);
            const factors = bytes && interleaved(evenFactor, oddFactor, !signed);
            if (!bytes || factors === undefined || (m.node.op === 'add' && maySaturate(left, right))) continue;
            const other = typeof factors === 'bigint' ? m.constant(unit.int(8), factors) : factors;
            return signed ? unit.emit(m, pmaddubsw, other, bytes) : unit.emit(m, pmaddubsw, bytes, other);
          }
        }
      }
    }
    return undefined;
  };
}

function maySaturate(left: Node, right: Node): boolean {
  const [a, b] = [rangeOf(left), rangeOf(right)];
  return !fits(16, a.low + b.low, true) || !fits(16, a.high + b.high, true);
}

export const byteProductRules = (unit: Unit): Rule[] =>
  (['add', 'sadd.sat'] as const).flatMap((op) => pattern(op, unit.int(16), addByteProducts(unit)));
