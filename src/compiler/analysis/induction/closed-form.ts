/**
 * A value in a given iteration, without running the loop. These are the kinds of induction that ART knows:
 *
 *   linear       x += c             polynomial   x += a·k + b        geometric   x *= c, x <<= c, x >>= c, x /= c
 *   periodic     x = c - x, x ^= c, or variables that trade places   wrap-around  x is first one thing, then another
 */

import { exactLog2 } from '../../ir/arithmetic';
import { intConstant, signedValue, uniformInt } from '../../ir/constants';
import { dropGuardedFacts, isSpeculatable } from '../../ir/effects';
import { type IntType, intType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Loop } from '../loops';
import { lesser } from './bounds';
import type { Evolution } from './evolution';
import type { Expander } from './expander';
import type { Expr } from './expression';
import { startAndNext } from './linear-cycle';

export type InductionKind = 'invariant' | 'linear' | 'polynomial' | 'geometric' | 'periodic' | 'wrap-around';

export interface ClosedForm {
  readonly kind: InductionKind;
  /** For a value that is just a polynomial. */
  readonly expr?: Expr;
  /** The expander's builder must be where the loop is certain to be entered. */
  build(expander: Expander): Value;
}

/** How many instructions and phis one closed form may draw on. */
const MAX_PARTS = 12;
const MAX_PERIOD = 4;

/** `value` in the last iteration of a loop whose trip count is known. */
export function lastValueOf(value: Value, loop: Loop, evolution: Evolution): ClosedForm | undefined {
  const { backEdges, max } = evolution.tripCount(loop);
  if (!backEdges || max === undefined || max > 1n << 64n) return undefined;
  return new Solver(loop, evolution, intType(max <= 1n << 32n ? 32 : 64)).at(value, backEdges);
}

class Solver {
  private parts = 0;

  constructor(
    private readonly loop: Loop,
    private readonly evolution: Evolution,
    /** Holds any iteration number. */
    private readonly countType: IntType,
  ) {}

  at(value: Value, iteration: Expr): ClosedForm | undefined {
    const { evolution, loop } = this;
    if (value.kind !== 'instruction' || this.isInvariant(value)) {
      return { kind: 'invariant', build: (expander) => expander.value(value) };
    }
    if (evolution.loops.loopOf(value.block) !== loop || this.parts++ >= MAX_PARTS) return undefined;
    const { type } = value;
    const isNumber = type.kind === 'int' || type.kind === 'pointer';
    const expr = isNumber ? evolution.atIteration(evolution.of(value, loop.header), loop, iteration) : undefined;
    if (expr) {
      const base = type.kind === 'pointer' ? evolution.baseOf(value, loop.header) : value;
      const build = (expander: Expander) =>
        type.kind === 'int' ? expander.int(expr, type) : expander.pointer(expr, base);
      return { kind: 'linear', expr, build };
    }
    if (value.opcode !== 'phi') return this.derived(value, iteration);
    const ends = value.block === loop.header ? startAndNext(value, loop) : undefined;
    if (!ends) return undefined;
    if (iteration.constant === 0n) return this.at(ends.start, iteration);
    const update = ends.next.kind === 'instruction' ? ends.next : undefined;
    return (
      this.periodic(value, ends.start, ends.next, iteration) ??
      (update && this.polynomial(value, ends.start, update, iteration)) ??
      (update && this.geometric(value, ends.start, update, iteration)) ??
      this.wrapAround(ends.start, ends.next, iteration)
    );
  }

  private isInvariant(value: Value): boolean {
    return this.evolution.invarianceIn(this.loop).isInvariant(value);
  }

  private derived(instruction: Instruction, iteration: Expr): ClosedForm | undefined {
    if (!isSpeculatable(instruction) || instruction.opcode === 'freeze') return undefined;
    const operands: ClosedForm[] = [];
    for (const operand of instruction.operands) {
      const form = this.at(operand, iteration);
      if (!form) return undefined;
      operands.push(form);
    }
    return {
      kind: operands.find(({ kind }) => kind !== 'invariant' && kind !== 'linear')?.kind ?? 'linear',
      build(expander) {
        const copy = instruction.copy(operands.map((operand) => operand.build(expander)));
        dropGuardedFacts(copy);
        return expander.builder.fold(copy);
      },
    };
  }

  private periodic(phi: Instruction, start: Value, next: Value, iteration: Expr): ClosedForm | undefined {
    const states: ((expander: Expander) => Value)[] = [() => start];
    if (next.kind === 'instruction' && (next.opcode === 'xor' || next.opcode === 'sub')) {
      const { opcode } = next;
      const [left, right] = next.operands;
      const other = right === phi ? left : opcode === 'xor' && left === phi ? right : undefined;
      if (!other || !this.isInvariant(other)) return undefined;
      states.push((expander) => expander.builder.binary(opcode, expander.value(other), start));
    } else {
      for (let link = next; link !== phi; ) {
        const other = asOpcode(link, 'phi');
        const ends = other?.block === this.loop.header ? startAndNext(other, this.loop) : undefined;
        if (!ends || states.length === MAX_PERIOD) return undefined;
        states.push(() => ends.start);
        link = ends.next;
      }
    }
    return {
      kind: 'periodic',
      build: (expander) => {
        const { builder } = expander;
        const phase = builder.binary('urem', expander.int(iteration, this.countType), states.length);
        return states
          .map((state) => state(expander))
          .reduce((earlier, state, index) => builder.select(builder.icmp('eq', phase, index), state, earlier));
      },
    };
  }

  /** After `k` additions of `a·i + b`, the sum has grown by `b·k + a·k(k-1)/2`. */
  private polynomial(phi: Instruction, start: Value, update: Instruction, iteration: Expr): ClosedForm | undefined {
    const { type } = phi;
    const { opcode, operands } = update;
    const isSum = opcode === 'add' ? operands.includes(phi) : opcode === 'sub' && operands[0] === phi;
    if (!isSum || type.kind !== 'int') return undefined;
    const addend = this.evolution.recurrenceOf(operands[operands[0] === phi ? 1 : 0], this.loop);
    if (!addend) return undefined;
    return {
      kind: 'polynomial',
      build: (expander) => {
        const { builder } = expander;
        // Halving whichever of k and k - 1 is even needs no wider type.
        const half = builder.binary('lshr', expander.int(iteration, this.countType), 1);
        const odd = builder.or(expander.int(iteration.minus(1n), type), 1);
        const pairs = builder.mul(builder.resize(half, type, false), odd);
        const curve = builder.mul(pairs, expander.int(addend.step, type));
        const growth = builder.add(curve, expander.int(addend.start.times(iteration), type));
        return opcode === 'add' ? builder.add(start, growth) : builder.sub(start, growth);
      },
    };
  }

  private geometric(phi: Instruction, start: Value, update: Instruction, iteration: Expr): ClosedForm | undefined {
    const { type } = phi;
    const factor = update.operands.length === 2 && update.operands[0] === phi && uniformInt(update.operands[1]);
    if (!factor || type.kind !== 'int') return undefined;
    const { opcode } = update;
    const bits = BigInt(type.bits);
    const shifted = (how: 'shl' | 'lshr' | 'ashr', by: bigint): ClosedForm | undefined =>
      by > 0n && by < bits && type.bits >= 8
        ? { kind: 'geometric', build: (expander) => this.repeatShift(how, start, by, iteration, expander) }
        : undefined;
    const exponent = exactLog2(factor.bits);
    if (opcode === 'shl' || opcode === 'lshr' || opcode === 'ashr') return shifted(opcode, factor.bits);
    if (exponent && (opcode === 'mul' || opcode === 'udiv')) {
      return shifted(opcode === 'mul' ? 'shl' : 'lshr', BigInt(exponent));
    }

    const times = iteration.constant;
    if (times === undefined || times < 0n) return undefined;
    if (opcode === 'mul') {
      return { kind: 'geometric', build: ({ builder }) => builder.mul(start, power(factor.bits, times, type.bits)) };
    }
    if ((opcode !== 'udiv' && opcode !== 'sdiv') || signedValue(factor) < 2n) return undefined;
    const divisor = factor.bits ** lesser(times, bits + 1n);
    const limit = 1n << (opcode === 'sdiv' ? bits - 1n : bits);
    if (divisor === limit) return undefined;
    return {
      kind: 'geometric',
      build: ({ builder }) => (divisor > limit ? intConstant(type, 0) : builder.binary(opcode, start, divisor)),
    };
  }

  private repeatShift(how: 'shl' | 'lshr' | 'ashr', start: Value, by: bigint, times: Expr, expander: Expander): Value {
    const { builder } = expander;
    const type = start.type as IntType;
    const count = expander.int(times, this.countType);
    const leavesBits = builder.icmp('ule', count, BigInt(type.bits - 1) / by);
    const shifted = builder.binary(how, start, expander.int(times.times(by), type));
    return builder.select(leavesBits, shifted, how === 'ashr' ? builder.binary('ashr', start, type.bits - 1) : 0);
  }

  private wrapAround(start: Value, next: Value, iteration: Expr): ClosedForm | undefined {
    const later = this.at(next, iteration.minus(1n));
    if (!later) return undefined;
    return {
      kind: 'wrap-around',
      build: (expander) => {
        const isFirst = expander.builder.icmp('eq', expander.int(iteration, this.countType), 0);
        return expander.builder.select(isFirst, start, later.build(expander));
      },
    };
  }
}

function power(base: bigint, exponent: bigint, bits: number): bigint {
  let result = 1n;
  for (const digit of exponent.toString(2))
    result = BigInt.asUintN(bits, result * result * (digit === '1' ? base : 1n));
  return result;
}
