/**
 * A way round a nest, on which a pass builds its new form. The nest itself stays, for when the test fails and for
 * the iterations that are left over. If it can never run, it is tidied away.
 */
import { Expander, type Expr } from '../../analysis/induction';
import { hintsOf, LOOP_METADATA, type LoopHints, setHints, settled } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { forgetScopes } from '../../ir/alias-scopes';
import { Builder } from '../../ir/builder';
import { intConstant } from '../../ir/constants';
import { splitEdge } from '../../ir/edges';
import { hasSideEffects } from '../../ir/effects';
import { type Block, instructionsIn } from '../../ir/function';
import { Flag } from '../../ir/opcodes';
import { type IntType, i1, i64 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { anchorOf, derivedName, establishForm, type LoopForm } from '../loops';
import { foldInstruction } from '../simplify';
import type { RunTimeTests } from './run-time-tests';
import type { NestShape } from './shape';

export class Bypass {
  readonly form: LoopForm;
  /** Expands what is invariant in the nest, before the test. */
  readonly expander: Expander;
  /** Of the outer loop, as an `i64`. */
  readonly trips: Value;
  /** At the end of the block that runs once, when the test has passed. */
  readonly outside: Builder;
  /** Where the new form grows. */
  readonly builder: Builder;
  private readonly test: Block;
  private readonly firstNewBlock: number;

  /** The new form runs if the outer loop has at least `leastTrips` iterations, and `tests` and `also` pass. */
  constructor(
    private readonly shape: NestShape,
    tests: RunTimeTests,
    leastTrips: number,
    private readonly suffix: string,
    also?: (expander: Expander) => Value,
  ) {
    const { root, evolution, backEdges } = shape;
    const { origin } = anchorOf(root);
    forgetScopes(instructionsIn(root.blocks));
    const form = establishForm(root);
    this.test = form.preheader;
    this.firstNewBlock = root.header.parent.blockIdLimit;
    this.form = { ...form, preheader: splitEdge(this.test, root.header, derivedName(root.header, 'written')) };
    const entry = this.addBlock(root.header, 'entry');
    this.test.terminator.erase();
    const branch = Builder.atEnd(this.test, origin).branch(intConstant(i1, 1), entry, this.form.preheader);
    const before = Builder.before(branch).folding(foldInstruction);
    this.expander = Expander.before(root, evolution, before);
    this.trips = before.named('trips', this.expander.int(backEdges.plus(1n), i64));
    const parts = [tests.build(this.expander), ...(also ? [also(this.expander)] : [])];
    if (leastTrips > 1) parts.push(before.icmp('uge', this.trips, leastTrips));
    branch.setOperand(
      0,
      parts.reduce((a, b) => before.and(a, b)),
    );

    const start = this.addBlock(root.header, 'start');
    this.outside = Builder.before(Builder.atEnd(entry, origin).jump(start));
    this.builder = Builder.atEnd(start, origin);
  }

  addBlock(like: { readonly name: string }, role = ''): Block {
    const { preheader } = this.form;
    return preheader.parent.addBlock(derivedName(like, role ? `${this.suffix}.${role}` : this.suffix), preheader);
  }

  /** Goes on in a new block, which is the header of a loop. Gives the block before it. */
  openLoop(like: Block): Block {
    const { builder } = this;
    const [from, header] = [builder.block, this.addBlock(like)];
    builder.jump(header);
    builder.moveTo(header);
    return from;
  }

  /** Ends the loop at `header`, which stands for `like`, and goes on after it. */
  closeLoop(header: Block, repeats: Value, like: Loop, hints: LoopHints = hintsOf(like)): void {
    const { builder } = this;
    const after = this.addBlock(like.header, 'end');
    builder.origin = anchorOf(like).origin;
    const backEdge = builder.branch(repeats, header, after);
    backEdge.metadata = anchorOf(like).metadata.filter(({ kind }) => kind === LOOP_METADATA);
    setHints(backEdge, hints);
    builder.moveTo(after);
  }

  /** A phi at the builder, which starts as `initial`. */
  carry(initial: Value, from: Block, name = ''): Instruction {
    const phi = this.builder.phi(initial.type, name);
    phi.addIncoming(initial, from);
    return phi;
  }

  initialOf(phi: Instruction): Value {
    return phi.incomingFrom(this.form.preheader);
  }

  /** That of an induction of the outer loop. A pointer's is an `i64` of bytes. */
  stepOf(phi: Instruction): Value {
    return this.expander.int(this.shape.inductions.get(phi) as Expr, stepTypeOf(phi));
  }

  /** Its value in the given iteration. */
  inductionAt(phi: Instruction, iteration: Value): Value {
    const { builder } = this;
    const step = this.stepOf(phi);
    return moved(builder, this.initialOf(phi), builder.mul(builder.resize(iteration, step.type, false), step));
  }

  /**
   * Leaves the new form. `lastOf` gives a value as the last iteration had it. With `rest`, the nest goes on from
   * iteration `done` if that is not the end, and `resumed` gives its phis. Returns the blocks to tidy.
   */
  finish(lastOf: (value: Value) => Value, rest?: { done: Value; resumed(phi: Instruction): Value }): Block[] {
    const { builder, form } = this;
    const [exit] = form.exits;
    for (const phi of exit.phis()) phi.addIncoming(lastOf(phi.incomingFrom(form.latch)), builder.block);
    if (rest) {
      for (const [phi, resumed] of form.header.phis().map((each) => [each, rest.resumed(each)] as const)) {
        const start = Builder.atEnd(form.preheader, phi.origin).phi(phi.type, derivedName(phi, 'resumed'));
        start.addIncoming(this.initialOf(phi), this.test);
        start.addIncoming(resumed, builder.block);
        phi.setIncomingFrom(form.preheader, start);
      }
      builder.branch(builder.icmp('eq', rest.done, this.trips), exit, form.preheader);
    } else builder.jump(exit);
    this.eraseUnused();
    return [this.test, exit];
  }

  /** Keeps later passes from spending code on the nest as written, or only on the given loops of it. */
  retire(loops = this.shape.loops): void {
    for (const loop of loops) setHints(anchorOf(loop), settled(loop));
  }

  /** The new form is built without asking what is needed, and cycles of phis are beyond tidying. */
  private eraseUnused(): void {
    const isNew = ({ id }: Block) => id >= this.firstNewBlock;
    const built = instructionsIn(this.test.parent.blocks().filter(isNew));
    const isRoot = (each: Instruction) => hasSideEffects(each) || each.hasUser(({ block }) => !isNew(block));
    const used = new Set(built.filter(isRoot));
    for (const { operands } of used)
      for (const operand of operands) if (operand.kind === 'instruction' && isNew(operand.block)) used.add(operand);
    for (const instruction of built) if (!used.has(instruction)) instruction.erase();
  }
}

export const stepTypeOf = ({ type }: Value): IntType => (type.kind === 'int' ? type : i64);

/** An integer or a pointer, plus `amount`. */
export function moved(builder: Builder, from: Value, amount: Value, flags = 0): Value {
  return from.type.kind === 'pointer' ? builder.offset(from, amount) : builder.add(from, amount, flags);
}

/** An induction, `count` iterations after it was `from`. It keeps the promise not to overflow where it can. */
export function advanced(builder: Builder, from: Value, count: number, step: Value, promised: number): Value {
  if (count === 0) return from;
  if (step.kind !== 'int') return moved(builder, from, builder.mul(step, count), 0);
  const amount = intConstant(step.type, step.signed * BigInt(count));
  const isExact = amount.signed === step.signed * BigInt(count);
  return moved(builder, from, amount, isExact ? promised & (step.signed < 0n ? Flag.nsw : ~0) : 0);
}
