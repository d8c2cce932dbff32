/** Scalar multiples of `vscale`, which the machine counts in lanes and vector lengths. */
import type { Node } from '../../../codegen/generic/node';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { isScaledOffset } from '../../arm/encodings';
import { type Size, sizes } from '../../arm/sizes';
import { binary, withImmediate } from '../rows/integer';
import { addLengths, countLanes, rdvl, stepByLanes } from '../rows/sve-predicate';
import { emitInteger } from './constants';
import { eitherOrder, negated } from './matching';

/** Small enough that the product with any `vscale` fits 31 bits, so truncating and extending change nothing. */
const MAX_MULTIPLE = 2 ** 20;

/** `n`, if `node` is `vscale * n`. */
export function vscaleMultiple(node: Node, depth = 0): number | undefined {
  if (node.op === 'vscale') return node.immediate;
  if (depth > 4) return undefined;
  const [a, b] = node.inputs;
  const keepsValue = node.op === 'trunc' || (node.op === 'sext' && node.immediate === 32);
  const constant = node.op === 'mul' || node.op === 'shl' ? b.constant : undefined;
  let factor = keepsValue || (node.op === 'zext' && node.immediate === 32) ? 1 : undefined;
  if (constant !== undefined) factor = node.op === 'mul' ? Number(constant) : 2 ** Number(constant);
  if (negated(node)) factor = -1;
  const inner = factor === undefined ? undefined : vscaleMultiple(negated(node) ?? a, depth + 1);
  if (inner === undefined || (node.op === 'zext' && inner < 0)) return undefined;
  const multiple = inner * (factor as number);
  return Number.isInteger(multiple) && multiple !== 0 && Math.abs(multiple) <= MAX_MULTIPLE ? multiple : undefined;
}

/** The size of lane, and the number of vectors of them, that count `vscale * multiple`. */
function asLaneCount(multiple: number): readonly [Size, number] | undefined {
  const size = sizes.find((candidate) => isScaledOffset(multiple, 128 / candidate, 1, 16));
  return size && [size, (multiple * size) / 128];
}

function countAtOnce(m: Selector, multiple: number | undefined): Reg | undefined {
  if (multiple === undefined) return undefined;
  const count = asLaneCount(multiple);
  if (count) return m.emit(countLanes(count[0]), count[1]);
  return isScaledOffset(multiple, 16, -32, 31) ? m.emit(rdvl, multiple / 16) : undefined;
}

const count: RuleBody = (m) => {
  const multiple = m.node.immediate;
  const atOnce = countAtOnce(m, multiple);
  if (atOnce !== undefined) return atOnce;
  const vscale = m.emit(withImmediate('lsr', 64), m.emit(rdvl, 1), 4);
  return multiple === 1 ? vscale : m.emit(binary('mul', 64), vscale, emitInteger(m, BigInt(multiple), 64));
};

function addMultiple(m: Selector, a: Node, step: Node, sign: 1 | -1): Reg | undefined {
  const multiple = sign * (vscaleMultiple(step) ?? Number.NaN);
  const count = asLaneCount(Math.abs(multiple));
  // `inc` overwrites its input, which suits a counter.
  if (count && (a.op === 'phi' || m.isSole(a, a.op)) && a.op !== 'constant') {
    return m.emit(stepByLanes(multiple < 0 ? 'dec' : 'inc', count[0]), a, count[1]);
  }
  return isScaledOffset(multiple, 16, -32, 31) ? m.emit(addLengths(16), a, multiple / 16) : undefined;
}

export const sveLengthRules = (): Rule[] => [
  ...rule('vscale', 'i64', count),
  ...(['shl', 'mul', 'sub'] as const).flatMap((op) =>
    pattern(op, 'i64', (m) => countAtOnce(m, vscaleMultiple(m.node))),
  ),
  ...pattern('zext', 'i64', (m) => countAtOnce(m, vscaleMultiple(m.node))),
  ...pattern('shl', 'i32', (m) => {
    const multiple = vscaleMultiple(m.node) ?? 0;
    return multiple > 0 ? countAtOnce(m, multiple) : undefined;
  }),
  ...pattern('add', 'i64', (m, a, b) => eitherOrder(a, b, (value, step) => addMultiple(m, value, step, 1))),
  ...pattern('sub', 'i64', (m, a, b) => addMultiple(m, a, b, -1)),
];
