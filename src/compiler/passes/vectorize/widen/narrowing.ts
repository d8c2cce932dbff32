/** The narrowest lanes in which an integer operation still gives the low bits that are wanted of it. */
import { fitsInBits, unsignedRange } from '../../../analysis/known-bits';
import { uniformInt } from '../../../ir/constants';
import { intrinsicName } from '../../../ir/intrinsics';
import { type IntPredicate, isSignedPredicate } from '../../../ir/opcodes';
import { elementBits } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { isInvariant, type LoopFacts } from '../analyse';

/** Do `operation` on the low `bits` of the operands. */
export interface Narrowing {
  readonly bits: number;
  readonly operation: string;
}

const LANE_WIDTHS = [8, 16, 32];
const MAX_SOURCE_DEPTH = 6;
const CHEAP_AT_ANY_WIDTH: ReadonlySet<string> = new Set(['add', 'sub', 'and', 'or', 'xor']);

export class Narrower {
  constructor(private readonly facts: LoopFacts) {}

  /** Whether the value is its low `bits`, extended. */
  fits(value: Value, bits: number, signed: boolean): boolean {
    return (bits >= 32 && this.facts.smallInductions.has(value)) || fitsInBits(value, bits, signed);
  }

  /** `wanted` is less than the instruction's own width. Undefined if only that will do. */
  operation(instruction: Instruction, wanted: number): Narrowing | undefined {
    // One pack of the result is cheaper than one of each operand.
    const { opcode, operands } = instruction;
    if (CHEAP_AT_ANY_WIDTH.has(opcode) && operands.every((operand) => this.needsPacking(operand))) return undefined;
    for (const bits of LANE_WIDTHS) {
      if (bits < wanted || bits >= elementBits(instruction.type)) continue;
      const operation = this.operationIn(instruction, bits, wanted);
      if (operation) return { bits, operation };
    }
    return undefined;
  }

  /** Extension keeps the order of values that fit, but values that fit unsigned compare as unsigned. */
  compare({ operands, predicate }: Instruction): { bits: number; predicate: IntPredicate } | undefined {
    const original = predicate as IntPredicate;
    if (operands[0].type.kind !== 'int') return undefined;
    // Packing wide lanes only to compare them costs more than it saves.
    const least = Math.max(this.sourceBits(operands[0]), this.sourceBits(operands[1]));
    for (const bits of LANE_WIDTHS.filter((width) => width >= least && width < elementBits(operands[0].type))) {
      if (operands.every((operand) => this.fits(operand, bits, true))) return { bits, predicate: original };
      if (operands.every((operand) => this.fits(operand, bits, false))) {
        return { bits, predicate: isSignedPredicate(original) ? (`u${original.slice(1)}` as IntPredicate) : original };
      }
    }
    return undefined;
  }

  /** For a shift by an invariant that may be `bits` or more: the narrow shift that it is, below that. */
  farShift(shift: Instruction, bits: number): 'shl' | 'lshr' | 'ashr' | undefined {
    const { opcode, operands } = shift;
    if (opcode === 'shl') return opcode;
    if (opcode !== 'lshr' && opcode !== 'ashr') return undefined;
    if (this.fits(operands[0], bits, false)) return 'lshr';
    return opcode === 'ashr' && this.fits(operands[0], bits, true) ? opcode : undefined;
  }

  /** `(a + b) >> 1` or `(a + b + 1) >> 1`, where both fit `bits` and the sum cannot overflow its own type. */
  average(
    shift: Instruction,
    bits: number,
  ): { a: Value; b: Value; signed: boolean; rounding: 'floor' | 'ceil' } | undefined {
    const isHalving =
      (shift.opcode === 'lshr' || shift.opcode === 'ashr') && uniformInt(shift.operands[1])?.bits === 1n;
    if (!isHalving || elementBits(shift.type) < bits + 2) return undefined;
    const terms: Value[] = [];
    let constant = 0n;
    const pending = [shift.operands[0]];
    for (let term = pending.pop(), steps = 0; term; term = pending.pop(), steps++) {
      const sum = steps < 8 ? asOpcode(term, 'add') : undefined;
      if (sum) pending.push(sum.operands[1], sum.operands[0]);
      else if (term.kind === 'int') constant += term.bits;
      else terms.push(term);
    }
    const total = BigInt.asUintN(elementBits(shift.type), constant);
    const signed = [false, true].find((sign) => terms.every((term) => this.fits(term, bits, sign)));
    if (terms.length !== 2 || total > 1n || signed === undefined) return undefined;
    return { a: terms[0], b: terms[1], signed, rounding: total === 1n ? 'ceil' : 'floor' };
  }

  /** `abs(a - b)`, where both fit `bits`, so that the result fits them unsigned. */
  distance(call: Instruction, bits: number): { a: Value; b: Value; signed: boolean } | undefined {
    const difference = intrinsicName(call) === 'abs' ? asOpcode(call.operands[0], 'sub') : undefined;
    if (!difference || elementBits(call.type) <= bits) return undefined;
    const [a, b] = difference.operands;
    const signed = [false, true].find((sign) => this.fits(a, bits, sign) && this.fits(b, bits, sign));
    return signed === undefined ? undefined : { a, b, signed };
  }

  /** The widest lanes in which the inputs of `value` arrive. */
  sourceBits(value: Value, depth = 0): number {
    if (value.kind !== 'instruction' || isInvariant(value, this.facts) || this.facts.inductions.has(value)) return 0;
    const isSource = value.opcode === 'load' || value.opcode === 'phi' || depth === MAX_SOURCE_DEPTH;
    if (value.type.kind !== 'int') return 8 * value.block.parent.module.layout.storeSize(value.type);
    if (isSource) return value.type.bits;
    return value.operands.reduce((widest, operand) => Math.max(widest, this.sourceBits(operand, depth + 1)), 0);
  }

  /** Whether it comes only from loads of its own width, through cheap operations. */
  private needsPacking(value: Value, depth = 0): boolean {
    if (value.kind !== 'instruction' || isInvariant(value, this.facts) || depth === MAX_SOURCE_DEPTH) return false;
    const { opcode, operands } = value;
    if (opcode === 'load') return true;
    const isShift = (opcode === 'shl' || opcode === 'lshr' || opcode === 'ashr') && operands[1].kind === 'int';
    if (!isShift && !CHEAP_AT_ANY_WIDTH.has(opcode)) return false;
    return operands.every((operand) => isInvariant(operand, this.facts) || this.needsPacking(operand, depth + 1));
  }

  private operationIn(instruction: Instruction, bits: number, wanted: number): string | undefined {
    const name = intrinsicName(instruction) ?? instruction.opcode;
    const [a, b] = instruction.operands;
    const bothFit = (signed: boolean): boolean => this.fits(a, bits, signed) && this.fits(b, bits, signed);
    switch (name) {
      case 'add':
      case 'sub':
      case 'mul':
      case 'and':
      case 'or':
      case 'xor':
      case 'select':
      case 'phi':
        return name;
      case 'shl':
        return unsignedRange(b).max < bits ? name : undefined;
      case 'lshr':
      case 'ashr': {
        const furthest = Number(unsignedRange(b).max);
        if (furthest >= bits) return undefined;
        // Either no higher bit comes down into those wanted, or the higher bits are known.
        if (furthest + wanted <= bits || this.fits(a, bits, false)) return 'lshr';
        const seesOnlySign = name === 'ashr' || furthest + bits <= elementBits(a.type);
        return seesOnlySign && this.fits(a, bits, true) ? 'ashr' : undefined;
      }
      case 'smin':
      case 'smax':
      case 'umin':
      case 'umax':
        // Half a clamp in wide lanes and half in narrower ones would hide it from a saturating pack.
        if (bits > wanted && intrinsicName(a) === 'smax' && !this.operationIn(a as Instruction, bits, bits))
          return undefined;
        if (bothFit(false)) return `u${name.slice(1)}`;
        return bothFit(true) ? name : undefined;
      case 'abs':
        return this.fits(a, bits, true) ? name : undefined;
      case 'udiv':
      case 'urem':
      case 'sdiv':
      case 'srem':
        return bothFit(false) && b.kind === 'int' && b.bits !== 0n ? `u${name.slice(1)}` : undefined;
      default:
        return undefined;
    }
  }
}
