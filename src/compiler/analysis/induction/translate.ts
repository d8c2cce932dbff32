/** The expression for one instruction, given those of its operands. */

import { exactLog2 } from '../../ir/arithmetic';
import { signedValue, uniformInt } from '../../ir/constants';
import { gepOffset } from '../../ir/gep';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import type { Instruction } from '../../ir/values';
import type { Loop } from '../loops';
import { Expr } from './expression';
import { startAndNext, wrapFlags } from './linear-cycle';
import type { EvolutionQueries, View } from './queries';

/** `expr` has the instruction's low bits. If `isExact`, it is also the number that the view asks for. */
export interface Translation {
  readonly expr: Expr;
  readonly isExact: boolean;
}

function promises(flags: number, view: View): boolean {
  return view !== 'modular' && (flags & (view === 'signed' ? Flag.nsw : Flag.nuw)) !== 0;
}

export function translate(instruction: Instruction, view: View, evolution: EvolutionQueries): Translation | undefined {
  const { opcode, operands, block } = instruction;
  const isExact = promises(wrapFlags(instruction), view);
  const constant = operands.length === 2 ? uniformInt(operands[1]) : undefined;
  switch (opcode) {
    case 'add':
      return {
        expr: readOperand(instruction, 0, view, evolution).plus(readOperand(instruction, 1, view, evolution)),
        isExact,
      };
    case 'sub':
      return {
        expr: readOperand(instruction, 0, view, evolution).minus(readOperand(instruction, 1, view, evolution)),
        isExact,
      };
    case 'mul':
      return {
        expr: readOperand(instruction, 0, view, evolution).times(readOperand(instruction, 1, view, evolution)),
        isExact,
      };
    case 'shl':
      if (!constant || constant.bits >= constant.type.bits) return undefined;
      return { expr: readOperand(instruction, 0, view, evolution).times(1n << constant.bits), isExact };
    case 'or': {
      const span = constant && 1n << BigInt(constant.bits.toString(2).length);
      const isSum = instruction.has(Flag.disjoint) || (span && evolution.of(operands[0], block).dividedExactly(span));
      return isSum
        ? {
            expr: readOperand(instruction, 0, view, evolution).plus(readOperand(instruction, 1, view, evolution)),
            isExact,
          }
        : undefined;
    }
    case 'xor':
      if (!constant || signedValue(constant) !== -1n) return undefined;
      return { expr: readOperand(instruction, 0, view, evolution).times(-1n).minus(1n), isExact: view === 'signed' };
    case 'trunc':
      return { expr: readOperand(instruction, 0, view, evolution), isExact };
    case 'sext':
      return { expr: evolution.exact(operands[0], true, block), isExact: view === 'signed' };
    case 'zext':
      return { expr: zeroExtended(instruction, evolution), isExact: true };
    case 'getelementptr':
      return translateAddress(instruction, view, evolution);
    case 'bitcast':
      return operands[0].type.kind === 'pointer'
        ? { expr: readOperand(instruction, 0, view, evolution), isExact: true }
        : undefined;
    case 'phi':
      return translatePhi(instruction, view, evolution);
    default: {
      const expr = translateNonLinear(instruction, evolution);
      return expr && { expr, isExact: false };
    }
  }
}

/** Where a sum may wrap, adding 0xffffffff is better read as subtracting one. */
function readOperand(instruction: Instruction, index: number, view: View, evolution: EvolutionQueries): Expr {
  const value = instruction.operands[index];
  const mayWrap = value.kind === 'int' && !promises(wrapFlags(instruction), view);
  return evolution.read(value, mayWrap ? 'signed' : view, instruction.block);
}

function zeroExtended(extension: Instruction, evolution: EvolutionQueries): Expr {
  const read = (signed: boolean) => evolution.exact(extension.operands[0], signed, extension.block);
  if (!extension.has(Flag.nneg)) return read(false);
  const signed = read(true);
  return signed.atom?.kind === 'wrap' ? read(false) : signed;
}

function translateAddress(gep: Instruction, view: View, evolution: EvolutionQueries): Translation | undefined {
  const { offset, terms } = gepOffset(gep, evolution.layout);
  const bits = evolution.bitsOf(gep);
  for (const term of terms) if (term.scalable || evolution.bitsOf(term.index) > bits) return undefined;
  let expr = evolution.read(gep.operands[0], view, gep.block).plus(offset);
  for (const { index, stride } of terms) {
    const isModular = view === 'modular' && evolution.bitsOf(index) === bits;
    expr = expr.plusMultiple(evolution.read(index, isModular ? 'modular' : 'signed', gep.block), stride);
  }
  return { expr, isExact: promises(wrapFlags(gep), view) };
}

function translatePhi(phi: Instruction, view: View, evolution: EvolutionQueries): Translation | undefined {
  const { block, operands } = phi;
  const loop = evolution.loops.loopOf(block);
  if (loop?.header !== block) {
    const [source] = operands;
    const isCopy = operands.length === 1 && !evolution.hasLeftLoop(source, block);
    return isCopy ? { expr: evolution.read(source, view, block), isExact: true } : undefined;
  }
  const cycle = evolution.cycleOf(phi, loop);
  if (!cycle) return translateLaggingPhi(phi, loop, view, evolution);
  const isExact = promises(cycle.flags, view);
  const stepView = view === 'unsigned' && isExact && phi.type.kind === 'int' ? view : 'signed';
  let step = Expr.of(cycle.offset);
  for (const { value, scale } of cycle.addends) step = step.plusMultiple(evolution.read(value, stepView, block), scale);
  const advance = (isExact ? step : step.modulo(evolution.bitsOf(phi))).times(evolution.atoms.iteration(loop));
  return { expr: evolution.read(cycle.start, view, block).plus(advance), isExact };
}

/** A phi that follows another induction one iteration behind, and starts where that would have been. */
function translateLaggingPhi(
  phi: Instruction,
  loop: Loop,
  view: View,
  evolution: EvolutionQueries,
): Translation | undefined {
  const ends = startAndNext(phi, loop);
  if (!ends) return undefined;
  const next = evolution.read(ends.next, view, phi.block);
  const first = evolution.atIteration(next, loop, Expr.of(-1n));
  const gap = first?.minus(evolution.read(ends.start, view, phi.block));
  if (!gap || !(view === 'modular' ? gap.modulo(evolution.bitsOf(phi)) : gap).equals(0n)) return undefined;
  const expr = evolution.atIteration(next, loop, evolution.atoms.iteration(loop).minus(1n));
  return expr && { expr, isExact: true };
}

/** Divisions and masks by constants, minima and maxima. */
function translateNonLinear(instruction: Instruction, evolution: EvolutionQueries): Expr | undefined {
  const { opcode, operands, block } = instruction;
  const bits = evolution.bitsOf(instruction);
  const name = intrinsicName(instruction);
  if (name === 'smin' || name === 'smax' || name === 'umin' || name === 'umax') {
    const signed = name[0] === 's';
    const both = [evolution.exact(operands[0], signed, block), evolution.exact(operands[1], signed, block)];
    return evolution.atoms.operation(name.endsWith('min') ? 'min' : 'max', both, { bits, signed });
  }

  const constant = opcode !== 'call' && operands.length === 2 ? uniformInt(operands[1]) : undefined;
  if (!constant || constant.bits === 0n || operands[0].type !== instruction.type) return undefined;
  const signed = opcode === 'sdiv';
  if (signed && signedValue(constant) < 0n) return undefined;
  const dividend = () => evolution.exact(operands[0], signed, block);
  const quotient = (divisor: bigint) => evolution.quotient(dividend(), divisor, { bits, signed });
  switch (opcode) {
    case 'udiv':
    case 'sdiv':
      return quotient(constant.bits);
    case 'lshr':
      return constant.bits < bits ? quotient(1n << constant.bits) : undefined;
    case 'ashr': {
      if (constant.bits >= bits) return undefined;
      const shifted = evolution.of(operands[0], block).dividedExactly(1n << constant.bits);
      return shifted && evolution.wrap(shifted, { bits: bits - Number(constant.bits), signed: true }, block);
    }
    case 'and': {
      // A run of ones from bit `low` up to bit `high` keeps those bits: 2^low × ((x mod 2^high) / 2^low).
      const unit = constant.bits & -constant.bits;
      const high = exactLog2(constant.bits + unit);
      if (high === undefined) return undefined;
      const kept = evolution.wrap(dividend(), { bits: high, signed: false }, block);
      return evolution.quotient(kept, unit, { bits, signed: false }).times(unit);
    }
    default:
      return undefined;
  }
}
