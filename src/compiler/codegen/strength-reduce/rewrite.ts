/** Gives a loop the index and pointers that were chosen for it. What they replace is left for dead-code removal. */
import { type Evolution, Expander, Expr, type Recurrence } from '../../analysis/induction';
import { exactLog2 } from '../../ir/arithmetic';
import { Builder } from '../../ir/builder';
import type { Block } from '../../ir/function';
import { type IntType, intType } from '../../ir/types';
import type { Instruction, Use, Value } from '../../ir/values';
import type { Target } from '../target';
import type { Choice, Index } from './choose';
import type { Access, Counter, Follower, Stream, Survey } from './survey';

/** A new header phi. Its increment is last in the loop, so the old value is dead by then and they share a register. */
interface Variable extends Recurrence {
  readonly phi: Instruction;
  readonly next: Value;
  /** Its value for an expression, built before the loop. */
  at(expr: Expr): Value;
}

export class LoopRewriter {
  private readonly indexType: IntType;
  private readonly preheader: Block;
  private readonly latch: Block;
  private readonly expander: Expander;

  /** Another loop's expressions may yet add uses of these, so they are replaced last. */
  private readonly replacements: { old: Instruction; by: Value; where: (use: Use) => boolean }[] = [];

  constructor(
    private readonly survey: Survey,
    private readonly choice: Choice,
    evolution: Evolution,
    private readonly target: Target,
  ) {
    const { loop, ending, streams, counters } = survey;
    if (choice.index) ending?.expect(Expr.of(choice.index.stride));
    for (const { step } of streams) ending?.expect(step);
    for (const { followers } of counters) for (const { step } of followers) ending?.expect(step);
    this.indexType = intType(target.pointerBits);
    this.preheader = loop.preheader as Block;
    this.latch = loop.latches[0];
    this.expander = Expander.before(loop, evolution, Builder.atEnd(this.preheader, this.latch.terminator.origin));
  }

  rewrite(): void {
    const { streams, counters, test } = this.survey;
    const { index: chosen, scales, leaders } = this.choice;
    const index = chosen && this.addIndex(chosen);
    /** Those that may end the loop. The address of an access that never runs may be undefined. */
    const testable = index ? [index] : [];
    for (const stream of streams) {
      const scale = scales.get(stream);
      const leader = leaders.get(stream);
      if (index && scale) this.addressByIndex(stream, index, scale);
      else if (leader) this.addressFrom(stream, leader.value, stream.start.minus(leader.start).offset);
      else {
        const cursor = this.addPointer(stream);
        if (stream.isAlwaysUsed) testable.push(cursor);
        this.addressFrom(stream, cursor.phi, 0n);
      }
    }
    test?.moveBefore(this.latch.terminator);

    const kept = counters.filter((counter) => counter.isNeeded || counter === chosen?.counter);
    const isTestKept = kept.some(({ isTested }) => isTested) || !this.replaceTest(testable);
    for (const counter of counters) {
      if (index && counter === chosen?.counter) this.replaceByIndex(counter, index);
      else if (!counter.isNeeded && !(isTestKept && counter.isTested)) this.replaceAfterLoop(counter);
    }
  }

  finish(): void {
    for (const { old, by, where } of this.replacements) {
      for (const use of old.uses()) if (where(use)) use.user.setOperand(use.index, by);
    }
  }

  private addVariable(name: string, { start, step }: Recurrence, like: Instruction, at: Variable['at']): Variable {
    const first = at(start);
    const phi = Builder.atEnd(this.survey.loop.header, like.origin).phi(first.type, name);
    const builder = Builder.atEnd(this.latch, like.origin);
    const stride = this.expander.int(step, this.indexType);
    const next = builder.named(
      `${name}.next`,
      phi.type === this.indexType ? builder.add(phi, stride) : builder.offset(phi, stride),
    );
    phi.addIncoming(first, this.preheader);
    phi.addIncoming(next, this.latch);
    return { phi, next, start, step, at };
  }

  private addIndex({ start, stride, counter }: Index): Variable {
    const like = counter?.value ?? this.latch.terminator;
    return this.addVariable('index', { start, step: Expr.of(stride) }, like, (expr) =>
      this.expander.int(expr, this.indexType),
    );
  }

  private addPointer(stream: Stream): Variable {
    const { base, accesses } = stream;
    const name = 'name' in base && /^\D/.test(base.name) ? `${base.name}.cursor` : 'cursor';
    return this.addVariable(name, stream, accesses[0].instruction, (expr) => {
      const { atom } = expr;
      const isGiven = atom?.kind === 'value' && atom.value.type === base.type;
      return isGiven ? this.expander.value(atom.value) : this.expander.pointer(expr, base);
    });
  }

  private addressByIndex({ start, base, accesses }: Stream, index: Variable, scale: bigint): void {
    const origin = start.minus(index.start.times(scale));
    const bases = new Map<bigint, Value>();
    const baseAt = (offset: bigint): Value => {
      const whole = offset === 0n ? undefined : baseAt(0n);
      const value =
        bases.get(offset) ??
        (whole
          ? this.expander.builder.offset(whole, offset)
          : this.expander.pointer(origin.minus(origin.offset), base));
      bases.set(offset, value);
      return value;
    };
    for (const access of accesses) {
      const offset = origin.offset + access.offset;
      const modes = this.target.addressing(access.type);
      const folded = modes.indexAndOffset && modes.fitsOffset(Number(offset)) ? offset : 0n;
      this.setAddress(access, (builder) => {
        const bytes = scale === 1n ? index.phi : builder.binary('shl', index.phi, exactLog2(scale) as number);
        return builder.offset(builder.offset(baseAt(offset - folded), bytes), folded);
      });
    }
  }

  private addressFrom({ accesses }: Stream, pointer: Value, offset: bigint): void {
    for (const access of accesses)
      this.setAddress(access, (builder) => builder.offset(pointer, offset + access.offset));
  }

  /** Built beside the access, where selection can fold it. */
  private setAddress({ instruction, operand }: Access, build: (builder: Builder) => Value): void {
    instruction.setOperand(operand, build(Builder.before(instruction)));
  }

  /** Ends the loop when a new variable reaches its last value. Says whether it could. */
  private replaceTest(candidates: readonly Variable[]): boolean {
    const { test, ending, loop } = this.survey;
    // A step that is not a constant may be zero.
    const variable = candidates.find(({ step }) => step.constant !== undefined && step.offset ** 2n < 1n << 40n);
    const last = variable && ending?.lastOf(variable);
    if (!test || !variable || !last) return false;
    const end = variable.at(last.plus(variable.step));
    const { terminator } = this.latch;
    const predicate = terminator.targets[0] === loop.header ? 'ne' : 'eq';
    const builder = Builder.before(terminator, test.origin);
    terminator.setOperand(0, builder.named(test.name, builder.icmp(predicate, variable.next, end)));
    return true;
  }

  private isOutside({ user }: Use): boolean {
    return !this.survey.loop.contains(user.block);
  }

  /** The counter and its extensions become the index, and its increment the index's. Truncation is free. */
  private replaceByIndex({ followers }: Counter, index: Variable): void {
    const { loop, test } = this.survey;
    const leavesOnlyAtBottom = loop.exitingBlocks().every((block) => block === this.latch);
    const isAtBottom = (use: Use) => use.user === test || (leavesOnlyAtBottom && this.isOutside(use));
    for (const follower of followers) {
      const { value } = follower;
      const lead = this.leadOver(follower, index);
      if (lead === index.step.constant && value.opcode !== 'phi') {
        const by = Builder.after(index.next as Instruction, value.origin).resize(index.next, value.type, true);
        this.replacements.push({ old: value, by, where: isAtBottom });
      }
      if (lead === undefined || !['phi', 'sext', 'zext'].includes(value.opcode)) continue;
      const builder = Builder.after(value);
      const narrow = builder.resize(index.phi, value.type, true);
      this.replacements.push({ old: value, by: lead === 0n ? narrow : builder.add(narrow, lead), where: () => true });
    }
  }

  /** By what constant an integer is always ahead of the index, if by any. */
  private leadOver({ value, start, step }: Follower, index: Variable): bigint | undefined {
    if (value.type.kind !== 'int' || value.type.bits > this.indexType.bits) return undefined;
    const { bits } = value.type;
    return step.minus(index.step).modulo(bits).constant === 0n
      ? start.minus(index.start).modulo(bits).constant
      : undefined;
  }

  /** The code after the loop gets last values that are worked out before it. */
  private replaceAfterLoop({ followers }: Counter): void {
    for (const follower of followers) {
      const { value } = follower;
      const isOutside = (use: Use): boolean => this.isOutside(use);
      const last = value.uses().some(isOutside) && this.survey.ending?.lastOf(follower);
      if (!last) continue;
      const by = this.expander.int(last, value.type as IntType);
      this.replacements.push({ old: value, by, where: isOutside });
    }
  }
}
