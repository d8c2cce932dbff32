/**
 * What follows, at one place, from the branches taken and the assumptions passed on the way there.
 * To branch on poison or undef, or to assume it, is undefined, so every use of a tested value agrees with the test.
 */
import { allOnes, maxValue, minValue } from '../ir/arithmetic';
import { booleanConstant, isConstant, isZero } from '../ir/constants';
import type { Block } from '../ir/function';
import { intrinsicName } from '../ir/intrinsics';
import { Flag, type IntPredicate, invertIntPredicate, swapPredicate } from '../ir/opcodes';
import type { Instruction, Value } from '../ir/values';
import type { DominatorTree } from './dominators';
import { greater, lesser } from './induction/bounds';
import { comparisonsOf, conjunctsOf } from './induction/conditions';
import { type Range, signedRange } from './known-bits';
import { isNonNull } from './non-null';

/** How the value that it is filed under compares with `other`. */
interface Fact {
  readonly predicate: IntPredicate;
  readonly other: Value;
  readonly earlier: Fact | undefined;
}

interface Ranges {
  readonly signed: Range;
  readonly unsigned: Range;
}

/** Only the latest facts about a value count, and a proof goes through few other values. */
const MAX_FACTS = 8;
const MAX_DEPTH = 2;

const meet = (a: Range, b: Range): Range => ({ min: greater(a.min, b.min), max: lesser(a.max, b.max) });
const shifted = ({ min, max }: Range, by: bigint): Range => ({ min: min + by, max: max + by });

/** What each predicate implies of the same operands. */
const consequences: Readonly<Record<IntPredicate, readonly IntPredicate[]>> = {
  eq: ['eq', 'ule', 'uge', 'sle', 'sge'],
  ne: ['ne'],
  ult: ['ult', 'ule', 'ne'],
  ugt: ['ugt', 'uge', 'ne'],
  slt: ['slt', 'sle', 'ne'],
  sgt: ['sgt', 'sge', 'ne'],
  ule: ['ule'],
  uge: ['uge'],
  sle: ['sle'],
  sge: ['sge'],
};

export class Facts {
  private readonly latest = new Map<Value, Fact | undefined>();
  /** The subject of each fact, in the order of learning. */
  private readonly log: Value[] = [];

  /** With the tree, what is known of a value also counts for the phis that it goes into. */
  constructor(private readonly tree?: DominatorTree) {}

  /** For `forgetSince`. */
  get size(): number {
    return this.log.length;
  }

  forgetSince(size: number): void {
    while (this.log.length > size) {
      const subject = this.log.pop() as Value;
      this.latest.set(subject, this.latest.get(subject)?.earlier);
    }
  }

  learnEdge({ terminator: { opcode, operands, targets } }: Block, to: Block): void {
    const index = targets.indexOf(to);
    if (operands.length === 0 || index !== targets.lastIndexOf(to)) return;
    if (opcode === 'br') this.learn(operands[0], index === 0);
    else if (opcode === 'switch' && index > 0) this.add(operands[0], 'eq', operands[index]);
  }

  /** Learns the condition of an `llvm.assume`, and ignores any other instruction. */
  learnAssumption(instruction: Instruction): void {
    if (intrinsicName(instruction) === 'assume') this.learn(instruction.operands[0], true);
  }

  /** The constant that an integer has been found equal to. */
  constantOf(value: Value): Value | undefined {
    for (let fact = this.latest.get(value), seen = 0; fact && seen < MAX_FACTS; fact = fact.earlier, seen++) {
      if (fact.predicate === 'eq' && fact.other.kind === 'int') return fact.other;
    }
    return undefined;
  }

  /** For scalar integers and pointers. Gives the answer, if only one is possible. */
  decide(predicate: IntPredicate, x: Value, y: Value): boolean | undefined {
    const inverse = invertIntPredicate(predicate);
    if (this.relates(predicate, x, y)) return true;
    if (this.relates(inverse, x, y)) return false;
    if (x.type.kind !== 'int') {
      const isNullTest = (predicate === 'eq' || predicate === 'ne') && isZero(y);
      const isKnown = (pointer: Value, phis: readonly Instruction[]) =>
        this.relates('ne', pointer, y) && phis.every((phi) => this.isSettledBefore(pointer, phi));
      return isNullTest && isNonNull(x, isKnown) ? predicate === 'ne' : undefined;
    }
    const [a, b] = [this.rangesOf(x), this.rangesOf(y)];
    return holdsThroughout(predicate, a, b) ? true : holdsThroughout(inverse, a, b) ? false : undefined;
  }

  /** The same for any operands, but it spends no time on those of which nothing has been learnt. */
  decideIfInformed(predicate: IntPredicate, x: Value, y: Value): boolean | undefined {
    const isWorthTrying = x.type.kind === 'pointer' || (x.type.kind === 'int' && (this.bearOn(x) || this.bearOn(y)));
    return isWorthTrying ? this.decide(predicate, x, y) : undefined;
  }

  /** Whether anything has been learnt of the value, or of what it is computed from. */
  private bearOn(value: Value, depth = 0): boolean {
    if (this.latest.get(value)) return true;
    if (value.kind !== 'instruction' || value.opcode === 'phi' || value.opcode === 'load') return false;
    return depth < MAX_DEPTH && value.operands.length > 0 && this.bearOn(value.operands[0], depth + 1);
  }

  /** For a scalar integer. */
  rangesOf(value: Value, depth = 0): Ranges {
    const bits = value.type.kind === 'int' ? value.type.bits : 0;
    let ranges = reconciled({ signed: signedRange(value), unsigned: { min: 0n, max: allOnes(bits) } }, bits);
    if (isConstant(value) || depth > MAX_DEPTH) return ranges;
    if (value.kind === 'instruction') ranges = reconciled(this.narrowByOperand(value, ranges, bits, depth), bits);
    for (const { predicate, other } of this.about(value).reverse()) {
      const bound = this.rangesOf(other, depth === 0 ? MAX_DEPTH : MAX_DEPTH + 1);
      const signed = predicate[0] === 'u' ? ranges.signed : narrowed(ranges.signed, predicate, bound.signed);
      const unsigned = predicate[0] === 's' ? ranges.unsigned : narrowed(ranges.unsigned, predicate, bound.unsigned);
      ranges = reconciled({ signed, unsigned }, bits);
    }
    return ranges;
  }

  private isSettledBefore(value: Value, { block }: Instruction): boolean {
    return value.kind !== 'instruction' || (value.block !== block && !!this.tree?.dominates(value.block, block));
  }

  private narrowByOperand(value: Instruction, ranges: Ranges, bits: number, depth: number): Ranges {
    const [x, y] = value.operands;
    if (value.opcode === 'zext' || value.opcode === 'sext') {
      const source = this.rangesOf(x, depth + 1);
      return { ...ranges, signed: meet(ranges.signed, value.opcode === 'zext' ? source.unsigned : source.signed) };
    }
    if (value.opcode === 'sub' && value.has(Flag.nsw) && this.relates('sge', x, y))
      return { ...ranges, signed: meet(ranges.signed, { min: 0n, max: maxValue(bits, true) }) };
    if (value.opcode !== 'add' || y.kind !== 'int') return ranges;
    const source = this.rangesOf(x, depth + 1);
    const [signed, unsigned] = [shifted(source.signed, y.signed), shifted(source.unsigned, y.signed)];
    const isSignedExact =
      value.has(Flag.nsw) || (signed.min >= minValue(bits, true) && signed.max <= maxValue(bits, true));
    const isUnsignedExact = unsigned.min >= 0n && unsigned.max <= allOnes(bits);
    return {
      signed: isSignedExact ? meet(ranges.signed, signed) : ranges.signed,
      unsigned: isUnsignedExact ? meet(ranges.unsigned, unsigned) : ranges.unsigned,
    };
  }

  /** Whether a fact says so, or two orderings in a row do. */
  private relates(predicate: IntPredicate, x: Value, y: Value): boolean {
    if (predicate[1] === 'g' && !isConstant(y)) return this.relates(swapPredicate(predicate) as IntPredicate, y, x);
    for (const fact of this.about(x)) {
      if (!consequences[fact.predicate].includes(predicate)) continue;
      if (fact.other === y) return true;
      if (predicate[1] === 'l' && this.isAtMost(fact.other, y, predicate[0] === 's')) return true;
    }
    const orEqual = `${predicate.slice(0, 2)}e` as IntPredicate;
    return predicate[2] === 't' && this.relates('ne', x, y) && this.relates(orEqual, x, y);
  }

  private isAtMost(x: Value, y: Value, signed: boolean): boolean {
    if (x.kind === 'instruction' && intrinsicName(x) === (signed ? 'smin' : 'umin') && x.args.includes(y)) return true;
    const wanted = signed ? 'sle' : 'ule';
    return this.about(x).some(({ predicate, other }) => other === y && consequences[predicate].includes(wanted));
  }

  private about(value: Value): Fact[] {
    const facts: Fact[] = [];
    for (let fact = this.latest.get(value); fact && facts.length < MAX_FACTS; fact = fact.earlier) facts.push(fact);
    return facts;
  }

  private learn(condition: Value, truth: boolean): void {
    this.add(condition, 'eq', booleanConstant(truth));
    for (const [part, holds] of conjunctsOf(condition, truth))
      if (part !== condition) this.add(part, 'eq', booleanConstant(holds));
    for (const { predicate, left, right } of comparisonsOf(condition, truth).comparisons) {
      this.add(left, predicate, right);
      this.add(right, swapPredicate(predicate) as IntPredicate, left);
    }
  }

  private add(subject: Value, predicate: IntPredicate, other: Value): void {
    if (isConstant(subject) || other.kind === 'undef') return;
    this.latest.set(subject, { predicate, other, earlier: this.latest.get(subject) });
    this.log.push(subject);
  }
}

/** The part of `range` that can compare so with something in `bound`. */
function narrowed(range: Range, predicate: IntPredicate, bound: Range): Range {
  const { min, max } = range;
  if (predicate === 'eq') return meet(range, bound);
  if (predicate === 'ne') {
    if (bound.min !== bound.max) return range;
    return { min: min === bound.min ? min + 1n : min, max: max === bound.min ? max - 1n : max };
  }
  const gap = predicate[2] === 't' ? 1n : 0n;
  return meet(range, predicate[1] === 'l' ? { min, max: bound.max - gap } : { min: bound.min + gap, max });
}

/** A range that stays on one side of the sign bit narrows the other reading too. */
function reconciled({ signed, unsigned }: Ranges, bits: number): Ranges {
  const [modulus, largest] = [1n << BigInt(bits), maxValue(bits, true)];
  const asUnsigned = signed.min >= 0n ? signed : signed.max < 0n ? shifted(signed, modulus) : unsigned;
  const asSigned = unsigned.max <= largest ? unsigned : unsigned.min > largest ? shifted(unsigned, -modulus) : signed;
  return { signed: meet(signed, asSigned), unsigned: meet(unsigned, asUnsigned) };
}

function holdsThroughout(predicate: IntPredicate, x: Ranges, y: Ranges): boolean {
  if (predicate === 'eq') return holdsThroughout('sle', x, y) && holdsThroughout('sge', x, y);
  if (predicate === 'ne') return (['slt', 'sgt', 'ult', 'ugt'] as const).some((order) => holdsThroughout(order, x, y));
  const reading = predicate[0] === 's' ? 'signed' : 'unsigned';
  const [low, high] = predicate[1] === 'l' ? [x[reading], y[reading]] : [y[reading], x[reading]];
  return predicate[2] === 't' ? low.max < high.min : low.max <= high.min;
}
