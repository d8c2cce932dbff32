/** Which side a choice takes, where the branches on the way have settled its condition. */
import type { Facts } from '../../analysis/facts';
import { Builder } from '../../ir/builder';
import { intOrSplat, isConstant, isZero, zero } from '../../ir/constants';
import type { Block } from '../../ir/function';
import { type IntPredicate, isDivision, isIntBinary } from '../../ir/opcodes';
import { i1 } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { foldInstruction } from '../simplify';
import { extensionOf } from '../simplify/match';

const MAX_DEPTH = 3;

function truthOf(condition: Value, facts: Facts, depth = 0): boolean | undefined {
  const known = facts.constantOf(condition) ?? condition;
  if (known.kind === 'int') return known.bits === 1n;
  if (condition.kind !== 'instruction' || condition.type !== i1 || depth === MAX_DEPTH) return undefined;
  const { opcode, operands, predicate } = condition;
  const operand = (index: number) => truthOf(operands[index], facts, depth + 1);
  if (opcode === 'icmp') return facts.decideIfInformed(predicate as IntPredicate, operands[0], operands[1]);
  if (opcode !== 'select' && opcode !== 'and' && opcode !== 'or' && opcode !== 'xor') return undefined;
  const first = operand(0);
  if (first === undefined) return undefined;
  if (opcode === 'select') return operand(first ? 1 : 2);
  if (opcode !== 'xor') return first === (opcode === 'or') ? first : operand(1);
  const second = operand(1);
  return second === undefined ? undefined : first !== second;
}

/** What a select gives at `at`, if its condition is known there. `x + c` is how `c ? x + 1 : x` is spelled. */
export function chosenAt(value: Value, at: Instruction, facts: Facts, depth = 0): Value | undefined {
  if (value.kind !== 'instruction') return undefined;
  const { opcode, operands } = value;
  if (opcode === 'select') {
    const truth = truthOf(operands[0], facts);
    const arm = truth === undefined ? undefined : operands[truth ? 1 : 2];
    return (arm && depth < MAX_DEPTH && chosenAt(arm, at, facts, depth + 1)) || arm;
  }
  if (!isIntBinary(opcode) || isDivision(opcode)) return undefined;
  const step = settledStep(operands[1], facts);
  if (!step || (!value.hasOneUse && !at.isTerminator && !isZero(step))) return undefined;
  const builder = Builder.before(at, value.origin).folding(foldInstruction);
  return builder.named(value.name, builder.binary(opcode, operands[0], step, value.flags));
}

/** The constant that a flag, or a choice between constants, is known to be. */
function settledStep(step: Value, facts: Facts): Value | undefined {
  const flag = extensionOf(step);
  const [condition, ...arms] =
    flag?.source.type === i1
      ? [flag.source, intOrSplat(step.type, flag.signed ? -1 : 1), zero(step.type)]
      : (asOpcode(step, 'select')?.operands ?? []);
  const truth = condition && arms.every(isConstant) ? truthOf(condition, facts) : undefined;
  return truth === undefined ? undefined : arms[truth ? 0 : 1];
}

/** Settles the choices that the phis of `to` receive from `from`. Gives each changed phi, with its old value. */
export function chooseOnEdge(from: Block, to: Block, facts: Facts): Map<Instruction, Value> {
  const known = facts.size;
  const changed = new Map<Instruction, Value>();
  facts.learnEdge(from, to);
  for (const phi of facts.size > 0 ? to.phis() : []) {
    const index = phi.incoming.indexOf(from);
    const chosen = chosenAt(phi.operands[index], from.terminator, facts);
    if (!chosen) continue;
    changed.set(phi, phi.operands[index]);
    phi.setOperand(index, chosen);
  }
  facts.forgetSince(known);
  return changed;
}
