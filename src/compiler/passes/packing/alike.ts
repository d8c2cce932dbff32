/** Like instructions, which one wider instruction can stand for. Both vectorisers look for them. */
import type { Aliasing } from '../../analysis/aliasing';
import type { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { hasScalarFlag, intrinsicName, intrinsicOf } from '../../ir/intrinsics';
import { isBinary, isCast, isCommutative } from '../../ir/opcodes';
import { mergeOrigins } from '../../ir/origin';
import { elementOf, laneCount, vectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';

/** How many levels of operands are compared, to tell `a[0] * b[0]` from `c[0] * d[0]`. */
const LOOK_AHEAD = 2;

/** `freeze` is left out: the original may stay beside the wider copy, and the two could then differ. */
export function isLanewise(instruction: Instruction): boolean {
  const { opcode, type, operands } = instruction;
  if (opcode === 'call') {
    const { vectorises = false, isLegal = false } = intrinsicOf(instruction) ?? {};
    return vectorises && isLegal;
  }
  return (
    (isBinary(opcode) || isCast(opcode) || ['fneg', 'icmp', 'fcmp', 'select'].includes(opcode)) &&
    operands.every((operand) => (operand.type.kind === 'vector') === (type.kind === 'vector')) &&
    laneCount(operands[0].type) === laneCount(type)
  );
}

export function areAlike(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type || a.parent !== b.parent || a.predicate !== b.predicate) return false;
  const widened = widenedCount(a);
  return (
    a.operands.length === b.operands.length &&
    a.operands.every((operand, index) =>
      index < widened ? operand.type === b.operands[index].type : operand === b.operands[index],
    )
  );
}

/** How many of its operands grow with it. Those of a call end at the callee, or at the flag of an `abs` or `ctlz`. */
function widenedCount(instruction: Instruction): number {
  const { opcode, operands } = instruction;
  if (opcode !== 'call') return operands.length;
  return hasScalarFlag(instruction) ? 1 : operands.length - 1;
}

const commutes = (instruction: Instruction): boolean => isCommutative(intrinsicName(instruction) ?? instruction.opcode);

/** For each operand that grows, its value in every member. Where the operation commutes, like goes with like. */
export function lineUpOperands(members: readonly Instruction[], aliasing?: Aliasing): Value[][] {
  const [first] = members;
  if (first.opcode === 'load') return [];
  if (first.opcode === 'phi') return first.incoming.map((from) => members.map((phi) => phi.incomingFrom(from)));
  const operands = first.operands
    .slice(0, first.opcode === 'store' ? 1 : widenedCount(first))
    .map((_, index) => members.map((member) => member.operands[index]));
  if (!commutes(first)) return operands;

  const [left, right] = operands;
  for (let at = 1; at < members.length; at++) {
    const fit = (a: Value, b: Value): number =>
      likeness(left[at - 1], a, LOOK_AHEAD, aliasing) + likeness(right[at - 1], b, LOOK_AHEAD, aliasing);
    if (fit(right[at], left[at]) > fit(left[at], right[at])) [left[at], right[at]] = [right[at], left[at]];
  }
  return operands;
}

function likeness(a: Value, b: Value, depth: number, aliasing: Aliasing | undefined): number {
  if (a === b) return 4;
  if (isConstant(a) && isConstant(b)) return 2;
  if (a.kind !== 'instruction' || b.kind !== 'instruction' || a.opcode !== b.opcode) return 0;
  if (a.opcode === 'shufflevector') return a.operands[0] === b.operands[0] ? 4 : 1;
  if (a.opcode === 'load') {
    const distance = aliasing?.distance(a.operands[0], b.operands[0]);
    if (distance === undefined) return 1;
    return Math.abs(Number(distance)) === a.block.parent.module.layout.storeSize(a.type) ? 5 : 2;
  }
  if (depth === 0 || a.opcode === 'phi') return 1;
  const pair = (mine: number, theirs: number): number =>
    mine < a.operands.length && theirs < b.operands.length
      ? likeness(a.operands[mine], b.operands[theirs], depth - 1, aliasing)
      : 0;
  return 1 + Math.max(pair(0, 0) + pair(1, 1), commutes(a) ? pair(0, 1) + pair(1, 0) : 0);
}

/** What the members do, on `lanes` lanes. `operands` stand for those that `lineUpOperands` gave. */
export function buildWider(
  b: Builder,
  members: readonly Instruction[],
  lanes: number,
  operands: readonly Value[],
): Value {
  const [first] = members;
  const type = first.opcode === 'store' ? first.type : vectorType(elementOf(first.type), lanes);
  const inputs = operands.concat(first.operands.slice(operands.length));
  const flags = members.reduce((common, member) => common & member.flags, first.flags);
  const name = intrinsicName(first);
  b.origin = members.map(({ origin }) => origin).reduce(mergeOrigins);
  if (name) return b.intrinsic(name, type, inputs.slice(0, -1), flags);
  const wider = first.copy(inputs, type);
  wider.name = '';
  wider.metadata = [];
  wider.flags = flags;
  return b.fold(wider);
}
