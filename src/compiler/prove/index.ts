/**
 * Tries to prove that one function may stand in for another. If the loops end by themselves, one question covers all
 * inputs. If not, each trip count up to a bound is a case of its own, in which addresses are constant.
 */
import type { Pair } from '../compare/pair';
import type { Counterexample, Equivalence, Tested } from '../compare/results';
import { shrink } from '../compare/shrink';
import { Halt } from '../exec/stop';
import { range } from '../ir/lists';
import { Decisions } from './decisions';
import { Endless } from './executor';
import { overlapsOf } from './overlaps';
import { Facts, GLANCE, OutOfTime, Questions, type Solver } from './questions';
import { type Case, encode, LOOSE_FLAGS, type Refinement, runOriginal } from './refinement';
import { and, any, constant, forgetTerms, less, type Term, termsIn, Unprovable } from './terms';
import { findWitness } from './witness';

export type { Solver };

/** How far a loop with no count is followed, in the hope that it ends: past a byte's bits, a word's and a long's. */
const SELF_ENDING_TRIPS = [9, 33, 65];

const GLANCE_SECONDS = 0.5;
const MAX_TRIPS = 5000;
/** With several counts, the cases multiply. */
const LEAST_NESTED_BOUND = 5;

class Refuted {
  constructor(readonly counterexample: Counterexample) {}
}

class Prover {
  /** The arguments that bound loops, by index. */
  private readonly counts: number[];

  constructor(
    private readonly pair: Pair,
    private readonly questions: Questions,
    private readonly isKnownToRun: boolean,
  ) {
    this.counts = pair.roles.flatMap(({ kind }, index) =>
      kind === 'count' || (kind === 'end' && pair.roles[index - 1].kind === 'pointer') ? [index] : [],
    );
  }

  prove(): Equivalence {
    const { counts, pair } = this;
    try {
      // This throws at once for a loop that runs to its count.
      const mostTrips = Math.max(...SELF_ENDING_TRIPS);
      if (counts.length > 0)
        runOriginal(pair, {
          ...this.caseOf(mostTrips, new Map(counts.map((index) => [index, 100 * pair.step]))),
          mostTrips,
        });
      const trips = SELF_ENDING_TRIPS.find((each) => this.endsWithin(each));
      if (trips !== undefined) return this.proveAtOnce(trips);
    } catch (error) {
      if (!(error instanceof Unprovable) || counts.length === 0) throw error;
    }
    return counts.length > 0 ? this.proveByCount() : this.proveAtOnce(pair.bound);
  }

  /** It frees the terms of the case before. */
  private caseOf(trips: number, counts: Case['counts'] = new Map()): Case {
    forgetTerms();
    const decisions = counts.size > 0 ? new Decisions() : undefined;
    return { trips, counts, decisions, mostTrips: MAX_TRIPS, checkTime: () => this.questions.timeLeft() };
  }

  private endsWithin(trips: number): boolean {
    const { side } = runOriginal(this.pair, this.caseOf(trips));
    return this.questions.canHappen(any(side.cuts), new Facts([]), [], GLANCE) === false;
  }

  private proveAtOnce(least: number): Equivalence {
    let verdict: Equivalence | undefined;
    for (const trips of [least, ...SELF_ENDING_TRIPS.filter((each) => each > least)]) {
      const { original, facts, rewriteIsCut } = this.settle(this.caseOf(trips));
      const given = new Facts(facts);
      if (!this.isKnownToRun && this.questions.solve(facts) === 'never')
        throw new Unprovable('the original is undefined or endless on every input');
      const isCut = (event: Term, known: Facts) => this.questions.canHappen(event, known, [], GLANCE) !== false;
      verdict = { verdict: 'bounded', from: 0, bound: trips, counts: [] };
      if (isCut(any(original.cuts), new Facts([]))) {
        if (this.questions.solve(facts) === 'never') throw new Unprovable(`a loop always makes over ${trips} trips`);
        break;
      }
      if (!isCut(rewriteIsCut, given)) return { verdict: 'proved' };
    }
    return verdict as Equivalence;
  }

  private proveByCount(): Equivalence {
    const { pair, counts } = this;
    if (!this.isKnownToRun) throw new Unprovable('the original ran to its end on no input');
    const wanted = counts.length > 1 ? Math.max(LEAST_NESTED_BOUND, 2 * pair.step + 1) : pair.bound;
    let [from, bound] = [0, -1];
    try {
      for (; bound < wanted; bound++) {
        for (const values of tuplesUpTo(bound + 1, counts.length)) {
          const scope = this.caseOf(pair.bound + 1, new Map(counts.map((index, at) => [index, values[at]])));
          try {
            while (scope.decisions?.advance()) this.settle(scope);
          } catch (error) {
            // A loop that tests at its end takes a count of 0 for a huge one.
            if (!(error instanceof Endless && values.includes(0))) throw error;
            from = 1;
          }
        }
      }
      this.glanceBeyond();
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      // A proof that never gets through the vector loop says little.
      if (bound <= pair.step) throw bound < 1 ? error : new Unprovable(`${error.message} for counts past ${bound}`);
    }
    return { verdict: 'bounded', from, bound, counts: counts.map((index) => pair.names[index]) };
  }

  /** Looks for a difference at the other counts for which the loops end at once, such as negative ones. */
  private glanceBeyond(): void {
    const isBeyond = ({ args }: Refinement) =>
      any(
        this.counts.map((index) =>
          less(constant(args[index][0].bits.width, this.pair.bound), args[index][0].bits, false),
        ),
      );
    try {
      this.settle(this.caseOf(0), this.questions.within(GLANCE_SECONDS), isBeyond);
    } catch (error) {
      if (!(error instanceof Unprovable)) throw error;
    }
  }

  /** Returns if the case holds. */
  private settle(scope: Case, questions = this.questions, narrow?: (refinement: Refinement) => Term): Refinement {
    const { pair } = this;
    const refinement = encode(pair, scope);
    const facts = narrow ? [...refinement.facts, narrow(refinement)] : refinement.facts;
    const given = new Facts(facts);
    const isLoose = (refinement.original.flags & LOOSE_FLAGS) !== 0;
    for (const { conditions, failures } of overlapsOf(refinement.failures, refinement.objects)) {
      questions.timeLeft();
      for (const [index, failure] of failures.entries()) {
        const canFail = questions.canHappen(failure, given, conditions, 1, isLoose);
        if (canFail === false) continue;
        if (canFail === undefined) {
          throw isLoose
            ? new Unprovable('fast-math flags allow several results, and the two do not compute the very same one')
            : questions.outOfTime();
        }
        const event = and(refinement.failures[index], ...conditions);
        const inputs = findWitness(pair, { ...refinement, facts }, event, questions);
        const outcome = inputs && pair.run(inputs);
        if (inputs && outcome?.kind === 'different') throw new Refuted(shrink(pair, inputs, outcome.difference));
        const isAlwaysDefined = !termsIn(refinement.hazards()).some((term) => refinement.original.choices.has(term));
        const lenient = inputs && pair.run(inputs, isAlwaysDefined);
        if (inputs && lenient?.kind === 'different') throw new Refuted({ inputs, difference: lenient.difference });
        if (!inputs && questions.solve([event, ...facts]) === 'never') continue;
        throw new Unprovable('the solver suspects a difference, but the interpreter could not confirm it');
      }
    }
    return refinement;
  }
}

/** The lists of this length whose greatest number is `most`. */
function tuplesUpTo(most: number, length: number): number[][] {
  if (length === 1) return [[most]];
  const all = range(length).reduce<number[][]>(
    (lists) => lists.flatMap((list) => range(most + 1).map((each) => [...list, each])),
    [[]],
  );
  return all.filter((list) => list.includes(most));
}

/** Takes over where testing found no difference. */
export function prove(pair: Pair, tested: Tested, solver: Solver, seconds: number): Equivalence {
  try {
    return new Prover(pair, new Questions(solver, seconds), tested.runs > 0).prove();
  } catch (error) {
    if (error instanceof Refuted) return { verdict: 'different', ...error.counterexample };
    if (error instanceof Unprovable) return { ...tested, reason: error.message };
    if (error instanceof Halt) return { ...tested, reason: `the code ${error.reason}` };
    if (error instanceof RangeError) return { ...tested, reason: 'the formula grows too large' };
    throw error;
  }
}
