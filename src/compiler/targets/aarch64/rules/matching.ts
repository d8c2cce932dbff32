/** What AArch64's rules share, and the operands that its instructions can shift, extend or negate for free. */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { type Rule, rule, type Selector, type Types } from '../../../codegen/rules';
import { exactLog2 } from '../../../ir/arithmetic';
import { isBetween } from '../../arm/encodings';
import type { Size, Width } from '../../arm/sizes';
import { sizeOf, widthOf } from '../registers';
import { extendOperand, type ShiftKind, shiftOperand } from '../rows/integer';

/** One instruction that takes the inputs as they are. `S` is the sizes that `types` have. */
export function sized<S extends Size>(op: Operation, types: Types, row: (size: S) => Row): Rule[] {
  return rule(op, types, (m, ...inputs) => m.emit(row(sizeOf(m.node.keyType) as S), ...inputs));
}

/** The size of the lanes of the node being selected. */
export const laneSize = (m: Selector): Size => sizeOf(m.node.type);
export const width = (m: Selector): Width => widthOf(m.node.type);

/** Tries `attempt` on the inputs of a commutative operation, in both orders. */
export function eitherOrder(a: Node, b: Node, attempt: (a: Node, b: Node) => Reg | undefined): Reg | undefined {
  return attempt(a, b) ?? attempt(b, a);
}

/** `x`, if `node` is `0 - x`. */
export function negated(node: Node): Node | undefined {
  return node.op === 'sub' && node.inputs[0].constant === 0n ? node.inputs[1] : undefined;
}

/** `x`, if `node` is `-x` on floats. */
export const floatNegated = (node: Node): Node | undefined => (node.op === 'fneg' ? node.inputs[0] : undefined);

const shiftKinds: Partial<Record<Operation, ShiftKind>> = { shl: 'lsl', lshr: 'lsr', ashr: 'asr' };

export interface ConstantShift {
  readonly value: Node;
  readonly kind: ShiftKind;
  readonly amount: number;
}

export function constantShift(node: Node): ConstantShift | undefined {
  const [value, second] = node.inputs;
  const constant = second?.constant;
  if (!isBetween(constant, 1, Infinity)) return undefined;
  const kind = node.op === 'mul' ? 'lsl' : shiftKinds[node.op];
  const amount = node.op === 'mul' ? exactLog2(constant) : Number(constant);
  return kind && amount && amount < sizeOf(node.type) ? { value, kind, amount } : undefined;
}

/** The inputs that a shifted-register form takes in place of `node`. */
export function shiftedOperand(m: Selector, node: Node): [Node, number] | undefined {
  const shift = m.isSole(node, node.op) ? constantShift(node) : undefined;
  return shift && [shift.value, shiftOperand(shift.kind, shift.amount)];
}

export interface Extension {
  readonly value: Node;
  readonly signed: boolean;
  readonly from: number;
}

export function extension(node: Node): Extension | undefined {
  const [value, mask] = node.inputs;
  if (node.op === 'sext' || node.op === 'zext') return { value, signed: node.op === 'sext', from: node.immediate };
  const from = node.op === 'and' ? exactLog2((mask.constant ?? 0n) + 1n) : undefined;
  return from === 8 || from === 16 || from === 32 ? { value, signed: false, from } : undefined;
}

/** The inputs that an extended-register form takes in place of `node`. */
export function extendedOperand(m: Selector, node: Node): [Node, number] | undefined {
  if (!m.isSole(node, node.op)) return undefined;
  const shift = constantShift(node);
  if (shift && (shift.kind !== 'lsl' || shift.amount > 4)) return undefined;
  const extend = extension(shift?.value ?? node);
  if (!extend || extend.from >= sizeOf(node.type)) return undefined;
  return [extend.value, extendOperand(extend.signed, extend.from, shift?.amount)];
}
