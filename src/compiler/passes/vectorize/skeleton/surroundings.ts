/** What every kind of vector loop is built into: the old preheader, the scalar loop and its exit. */

import { accessedType } from '../../../analysis/aliasing';
import { type Access, buildOverlapTest, buildWrapTest, ONLY_ZERO } from '../../../analysis/dependence';
import { type Evolution, Expander } from '../../../analysis/induction';
import { abs } from '../../../analysis/induction/bounds';
import { isNeverPoison } from '../../../analysis/known-bits';
import { ABREAST, hintsOfBranch, setHints } from '../../../analysis/loop-hints';
import { Builder } from '../../../ir/builder';
import { booleanConstant, intConstant } from '../../../ir/constants';
import type { Block } from '../../../ir/function';
import type { Origin } from '../../../ir/origin';
import { i64 } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { establishForm, type LoopForm } from '../../loops';
import { foldInstruction } from '../../simplify';
import type { LoopFacts } from '../analyse';
import type { OverlapTest } from '../analyse/dependences';
import { nameAfter } from '../widen/frame';

/** How far the loop has got: the iterations done, and the next value of each header phi that is no induction. */
export interface Progress {
  readonly index: Value;
  readonly phis: ReadonlyMap<Instruction, Value>;
}

export type Way = Progress & { readonly block: Block };

export class Surroundings {
  readonly form: LoopForm;
  readonly origin: Origin;
  /** At the end of the old preheader, which dominates everything that is built. */
  readonly entry: Builder;
  readonly expander: Expander;
  /** For a loop that may leave early: the iterations before any counted exit is taken. */
  readonly tripCount: Value;
  readonly start: Progress;
  private readonly frozenSteps = new Map<Value, Value>();

  constructor(
    readonly facts: LoopFacts,
    evolution: Evolution,
  ) {
    const { loop } = facts.control;
    this.form = establishForm(loop);
    this.origin = this.form.latch.terminator.origin;
    this.entry = this.builderIn(this.form.preheader);
    this.expander = Expander.before(loop, evolution, this.entry);
    const { isRegular, limits } = facts.exits;
    // A limit may be poison if an earlier exit is taken before it is looked at. Cutting it to 64 bits only lowers it.
    const counts = limits
      .map((limit) => this.expander.int(limit, i64))
      .map((count) => (isRegular ? count : this.entry.freeze(count)));
    const least = counts.length > 0 ? counts.reduce((a, b) => buildLeast(this.entry, a, b)) : intConstant(i64, -1);
    this.tripCount = this.entry.named('trips', least);
    const phis = facts.carried.flatMap((recipe) => recipe.phis);
    this.start = {
      index: intConstant(i64, 0),
      phis: new Map(phis.map((phi) => [phi, phi.incomingFrom(this.form.preheader)])),
    };
  }

  builderIn(block: Block): Builder {
    return Builder.atEnd(block, this.origin).folding(foldInstruction);
  }

  /** A new block, just before the scalar loop. */
  addBlock(name: string): Builder {
    return this.builderIn(this.form.header.parent.addBlock(name, this.form.header));
  }

  /** True when the vector loop must not run. `lanes` is the most iterations whose accesses any of them exchanges. */
  buildGuards(lanes: Value): Value {
    const { entry, expander, facts } = this;
    const failures = facts.dependences.tests
      .map((test) => entry.named('overlap', this.buildConflict(test, lanes)))
      .concat(
        facts.assumptions.map(({ expr, format }) => entry.named('wraps', entry.not(expander.fits(expr, format)))),
      );
    // An address that no iteration uses may be poison, as may the step of a loop that makes one trip.
    const mayBeUnused = ({ instruction, address, assumptions }: Access): boolean =>
      facts.control.isConditional(instruction) ||
      (address !== undefined && address.step.constant === undefined) ||
      assumptions.some(({ format }) => format === ONLY_ZERO);
    const freezes =
      !facts.exits.isRegular || facts.streams.some(({ members }) => members.some(({ access }) => mayBeUnused(access)));
    // One by one, or a poison test would cancel one that failed.
    return failures.reduce<Value>((a, b) => entry.or(a, freezes ? entry.freeze(b) : b), booleanConstant(false));
  }

  /** An induction's value in the given iteration. */
  inductionAt(value: Instruction, iteration: Value, builder: Builder): Value {
    const { start, base } = this.inductionOf(value);
    const step = this.stepOf(value);
    const distance = builder.mul(builder.resize(iteration, step.type, false), step);
    if (base) return builder.offset(this.expander.pointer(start, base), distance);
    return builder.add(distance, this.expander.int(start, step.type as typeof i64));
  }

  /** Makes the scalar loop go on from whichever of `ways` is taken. The caller ends their blocks, towards the result. */
  resumeScalarLoop(ways: readonly Way[]): Block {
    const { header, preheader, latch } = this.form;
    const builder = this.addBlock('scalar.preheader');
    const progress = joinProgress(builder, ways);
    for (const phi of header.phis()) {
      phi.setIncomingFrom(preheader, progress.phis.get(phi) ?? this.inductionAt(phi, progress.index, builder));
      phi.replaceIncomingBlock(preheader, builder.block);
    }
    builder.jump(header);
    markVectorised(latch.terminator);
    return builder.block;
  }

  /** Lets `builder`'s block go to the exit. `lastValue` gives each value that no header phi takes, and that is no induction. */
  feedExit(builder: Builder, { phis }: Pick<Progress, 'phis'>, lastValue: (value: Instruction) => Value): Block {
    const { facts, form } = this;
    const [exit] = form.exits;
    for (const phi of exit.phis()) {
      let value = phi.incomingFrom(form.latch);
      if (value.kind === 'instruction' && facts.control.has(value)) {
        value = facts.inductions.has(value)
          ? this.inductionAt(value, builder.sub(this.tripCount, 1), builder)
          : ([...phis].find(([own]) => own.incomingFrom(form.latch) === value)?.[1] ?? lastValue(value));
      }
      phi.addIncoming(value, builder.block);
    }
    return exit;
  }

  /** Ends the old preheader anew. */
  leavePreheader(useScalar: Value, scalar: Block, vector: Block): void {
    const { preheader } = this.form;
    preheader.terminator.erase();
    this.builderIn(preheader).branch(useScalar, scalar, vector);
  }

  private inductionOf(value: Instruction) {
    const induction = this.facts.inductions.get(value);
    if (!induction) throw new Error(`%${value.name} is no induction`);
    return induction;
  }

  /** Frozen, because the first iteration does not depend on it, and `start + 0 × step` does. */
  stepOf(value: Instruction): Value {
    const step = this.expander.int(this.inductionOf(value).step, value.type.kind === 'int' ? value.type : i64);
    if (isNeverPoison(step)) return step;
    const frozen = this.frozenSteps.get(step) ?? this.entry.freeze(step);
    this.frozenSteps.set(step, frozen);
    return frozen;
  }

  addressAt(access: Access, index: Value, builder: Builder): { pointer: Value; step: Value } {
    const { address, base, instruction, size = 1 } = access;
    if (!address) throw new Error('This access is not affine');
    const start = this.expander.pointer(address.start, base);
    const step = this.expander.int(address.step, i64);
    if (address.step.constant === 0n) return { pointer: start, step };
    const elements = address.step.dividedExactly(BigInt(size));
    const pointer = elements
      ? builder.gep(accessedType(instruction), start, [builder.mul(index, this.expander.int(elements, i64))])
      : builder.offset(start, builder.mul(index, step));
    return { pointer, step };
  }

  /** For each gap that the guards have tested, the most lanes that it allows. */
  lanesInGaps(): Value[] {
    const { entry } = this;
    return this.facts.dependences.tests.flatMap((test) => {
      if (test.kind === 'ranges') return [];
      const bytes = entry.add(buildLeast(entry, entry.freeze(this.bytesAhead(test)), intConstant(i64, 2 ** 32)), 1);
      return entry.sub(entry.binary('udiv', bytes, abs(test.step)), Number(test.isExchanged));
    });
  }

  /** One less than the gap, so that a gap of zero or below is a large number. */
  private bytesAhead({ gap, step, isExchanged }: OverlapTest & { kind: 'gap' }): Value {
    const forwards = gap.times(step / abs(step));
    return this.expander.int((isExchanged ? forwards.times(-1n).plus(abs(step)) : forwards).minus(1n), i64);
  }

  private buildConflict(test: OverlapTest, lanes: Value): Value {
    const { entry, expander } = this;
    if (test.kind === 'ranges') {
      const { exits, control, streams } = this.facts;
      const mayStopShort = ({ instruction }: Access): boolean =>
        !exits.isRegular ||
        control.isConditional(instruction) ||
        streams.some(({ cursor }) => cursor?.accesses.has(instruction));
      const accesses = [test.first, test.second];
      const overlap = test.ranges
        .filter((_, index) => mayStopShort(accesses[index]))
        .map((range) => buildWrapTest(range, expander))
        .reduce((a, b) => entry.or(a, b), buildOverlapTest(test.ranges[0], test.ranges[1], expander));
      return test.lead ? entry.and(overlap, entry.icmp('sgt', expander.int(test.lead, i64), 0)) : overlap;
    }
    const needed = entry.mul(entry.add(lanes, Number(test.isExchanged)), abs(test.step));
    return entry.icmp('ult', this.bytesAhead(test), entry.sub(needed, 1));
  }
}

export function buildLeast(builder: Builder, a: Value, b: Value): Value {
  return builder.intrinsic('umin', i64, [a, b]);
}

/** One value from several ways into the builder's block. */
export function joinValues(builder: Builder, name: string, ways: readonly { block: Block; value: Value }[]): Value {
  if (ways.every(({ value }) => value === ways[0].value)) return ways[0].value;
  const phi = builder.phi(ways[0].value.type, name);
  for (const { block, value } of ways) phi.addIncoming(value, block);
  return phi;
}

export function joinProgress(builder: Builder, ways: readonly Way[]): Progress {
  const join = (name: string, pick: (way: Progress) => Value | undefined): Value =>
    joinValues(
      builder,
      name,
      ways.map((way) => ({ block: way.block, value: pick(way) as Value })),
    );
  const phis = [...ways[0].phis.keys()].map(
    (phi) => [phi, join(nameAfter(phi, 'resume'), (way) => way.phis.get(phi))] as const,
  );
  return { index: join('done', (way) => way.index), phis: new Map(phis) };
}

/** Keeps later passes, and a second run of this one, from working on the loop again. */
export function markVectorised(backEdge: Instruction): void {
  const kept = [...hintsOfBranch(backEdge)].filter(([name]) => name === 'mustprogress' || name === ABREAST);
  setHints(backEdge, new Map([...kept, ['isvectorized', 1]]));
}
