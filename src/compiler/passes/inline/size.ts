/** How much code a copy of a function would be, in instructions. Stack traffic is free, since `mem2reg` removes it. */
import { accessedPointer } from '../../analysis/aliasing';
import { dominatorsOf } from '../../analysis/dominators';
import { type Constant, isConstant } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { foldConstants } from '../simplify/fold-constants';

/** Beside one for each argument. It counts the values that must be saved around the call. */
const CALL_SIZE = 4;
const FREE = /^(alloca|phi|bitcast|ret|unreachable|freeze|trunc|ptrtoint|inttoptr|(extract|insert)value)$/;

export function sizeOf(instruction: Instruction): number {
  const { opcode, operands } = instruction;
  if (isSimpleAccess(instruction)) return asOpcode(accessedPointer(instruction), 'alloca') ? 0 : 1;
  if (FREE.test(opcode)) return 0;
  if (opcode === 'br' || opcode === 'switch') return operands.length;
  if (opcode === 'getelementptr') return operands.slice(1).every(isConstant) ? 0 : 1;
  if (!instruction.call) return 1;
  const intrinsic = intrinsicOf(instruction);
  return intrinsic?.isHint ? 0 : intrinsic && !intrinsic.block ? 1 : CALL_SIZE + operands.length - 1;
}

function takenTarget({ opcode, operands, targets }: Instruction, subject: Constant | undefined): Block | undefined {
  if (subject?.kind !== 'int') return undefined;
  if (opcode === 'br') return targets[subject.bits === 1n ? 0 : 1];
  return opcode === 'switch' ? targets[Math.max(operands.indexOf(subject, 1), 0)] : undefined;
}

/** What is left of `callee` once the constants among `args` are folded into it. */
export function sizeWithArguments(callee: IrFunction, args: readonly Value[]): number {
  const known = new Map<Value, Value>(callee.args.map((parameter) => [parameter, args[parameter.index]]));
  const constantOf = (value: Value): Constant | undefined => {
    const held = known.get(value) ?? value;
    return isConstant(held) ? held : undefined;
  };
  const reached = new Set([callee.entry]);
  let size = 0;
  for (const block of dominatorsOf(callee).order) {
    if (!reached.has(block)) continue;
    const { terminator } = block;
    for (let next = block.first; next && next !== terminator; next = next.next) {
      const isFoldable = next.opcode !== 'phi' && next.operands.length > 0 && next.operands.every(constantOf);
      const folded =
        isFoldable && foldConstants(next, next.operands.map(constantOf) as Constant[], callee.module.layout);
      if (folded) known.set(next, folded);
      else size += sizeOf(next);
    }
    const taken = takenTarget(terminator, terminator.operands[0] && constantOf(terminator.operands[0]));
    if (!taken) size += sizeOf(terminator);
    for (const target of taken ? [taken] : terminator.targets) reached.add(target);
  }
  return size;
}
