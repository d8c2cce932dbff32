/** Puts questions to the solver, within a time limit, and each as small as it can be made. */
import { isCostly, writeScript } from './smt';
import {
  add,
  addendsOf,
  all,
  byId,
  constant,
  isZero,
  no,
  not,
  partsOf,
  subtract,
  sum,
  type Term,
  termsIn,
  Unprovable,
} from './terms';

/** Runs SMT-LIB commands, and gives what they print. */
export type Solver = (commands: string) => string;

export type Model = ReadonlyMap<Term, bigint>;

export class OutOfTime extends Unprovable {}

/** Z3's own timer needs a thread, so it is given a count of steps. It takes about this many in a millisecond. */
const STEPS_PER_MS = 1500;
/** The share of the time left that a question may take if there is another way to the answer. */
export const GLANCE = 0.15;

export class Questions {
  private readonly deadline: number;
  private readonly impossible = new Set<string>();
  private readonly inconclusive = new Set<string>();

  constructor(
    private readonly solver: Solver,
    private readonly seconds: number,
  ) {
    this.deadline = performance.now() + 1000 * seconds;
  }

  within(seconds: number): Questions {
    return new Questions(this.solver, Math.min(seconds, this.timeLeft() / 1000));
  }

  /** In milliseconds. Throws if there is none. */
  timeLeft(): number {
    const left = this.deadline - performance.now();
    if (left <= 0) throw this.outOfTime();
    return left;
  }

  outOfTime(): OutOfTime {
    return new OutOfTime(`the solver found no answer in ${this.seconds} s`);
  }

  /** Whether the facts can all hold, and if so with which values of `wanted`. */
  solve(facts: readonly Term[], wanted: readonly Term[] = [], share = 1, isRough = false): Model | 'never' | 'unknown' {
    if (all(facts) === no) return 'never';
    const { question, values } = writeScript(facts, wanted, isRough);
    if (this.impossible.has(question)) return 'never';
    const steps = Math.min(Math.ceil(this.timeLeft() * share * STEPS_PER_MS), 2 ** 31);
    const answer = this.solver(`(reset)(set-option :rlimit ${steps})\n${question}\n(check-sat)`).trim();
    if (answer === 'unsat') {
      this.impossible.add(question);
      return 'never';
    }
    if (answer === 'unknown' || /resource limit|canceled|memory/.test(answer)) return 'unknown';
    if (answer !== 'sat') throw new Error(`Z3 answered ${answer.slice(0, 200)}`);
    const numbers = this.solver(`(set-option :rlimit 0)${values}`).match(/#[xb][\da-f]+/g) ?? [];
    if (numbers.length !== wanted.length) return 'unknown';
    return new Map(wanted.map((term, index) => [term, BigInt(`0${numbers[index].slice(1)}`)]));
  }

  /** Undefined if the solver cannot tell. `onlyRoughly` spares the exact arithmetic, and so never gives true. */
  canHappen(
    event: Term,
    given: Facts,
    conditions: readonly Term[] = [],
    share = 1,
    onlyRoughly = false,
  ): boolean | undefined {
    if (event === no) return false;
    if (partsOf('and', event).some((part) => this.cancelsOut(part))) return false;
    // Most lanes agree whatever is given, and then all lanes and counts ask the same question.
    const bearing = [...conditions, ...given.bearingOn(all([event, ...conditions]))];
    if (bearing.length > 0 && this.isNever([event], share * GLANCE)) return false;
    const facts = [event, ...bearing];
    if (termsIn(facts).some(isCostly)) {
      if (this.solve(facts, [], share / 2, true) === 'never') return false;
      if (onlyRoughly) return undefined;
    }
    const answer = this.solve(facts, [], share);
    return answer === 'unknown' ? undefined : answer !== 'never';
  }

  private isNever(facts: readonly Term[], share: number): boolean {
    const { question } = writeScript(facts, [], true);
    const answer = !this.inconclusive.has(question) && this.solve(facts, [], share, true) === 'never';
    if (!answer) this.inconclusive.add(question);
    return answer;
  }

  /** Whether `event` says that two sums differ, though what each input adds to them is the same. Whole sums are hard. */
  private cancelsOut(event: Term): boolean {
    const { op, args } = not(event);
    const gap = op === 'eq' ? subtract(args[0], args[1]) : undefined;
    if (gap?.op !== 'sum' || gap.value !== 0n) return false;
    const shares = new Map<string, Term>();
    for (const addend of addendsOf(gap)) {
      const key = String(
        unknownsIn(addend[0])
          .sort(byId)
          .map(({ id }) => id),
      );
      shares.set(key, add(shares.get(key) ?? constant(gap.width, 0), sum(gap.width, [addend])));
    }
    return (
      shares.size > 1 &&
      [...shares.values()].every((share) => addendsOf(share).length > 1) &&
      [...shares.values()].every((share) => this.solve([not(isZero(share))], [], GLANCE) === 'never')
    );
  }
}

const unknownsIn = (term: Term) => termsIn([term]).filter(({ op }) => op === 'variable' || op === 'initial');

/** What is taken as given. A question about one lane leaves out what is said of the others. */
export class Facts {
  readonly list: readonly Term[];
  private byUnknown: Map<Term, { fact: Term; unknowns: Term[] }[]> | undefined = undefined;

  constructor(facts: readonly Term[]) {
    this.list = partsOf('and', all(facts));
  }

  bearingOn(event: Term): Term[] {
    if (this.list.includes(no)) return [no];
    if (!this.byUnknown) {
      this.byUnknown = new Map();
      for (const entry of this.list.map((fact) => ({ fact, unknowns: unknownsIn(fact) }))) {
        for (const unknown of entry.unknowns) {
          if (!this.byUnknown.get(unknown)?.push(entry)) this.byUnknown.set(unknown, [entry]);
        }
      }
    }
    const reached = new Set(unknownsIn(event));
    const found = new Set<Term>();
    for (const unknown of reached) {
      for (const { fact, unknowns } of this.byUnknown.get(unknown) ?? []) {
        if (!found.has(fact)) for (const each of unknowns) reached.add(each);
        found.add(fact);
      }
    }
    return [...found];
  }
}
