/**
 * A branch on addresses alone, such as a test for overlap or alignment, chooses between whole loops. To join its ways
 * would make every later index a formula, so each way is a case of its own.
 */
import type { Objects } from './objects';
import { no, not, substitute, type Term, termsIn, variable, yes } from './terms';

/** Past this, branches are joined as any other. */
const MAX_CASES = 40;

export class Decisions {
  private readonly waiting = [new Map<Term, boolean>()];
  private taken = new Map<Term, boolean>();
  private cases = 1;

  /** Moves to the next case, if there is one. */
  advance(): boolean {
    const next = this.waiting.pop();
    if (next) this.taken = next;
    return next !== undefined;
  }

  /** A constant if the condition is decided, which `objects` then notes. */
  decide(condition: Term, objects: Objects): Term {
    if (!objects.isAboutAddresses(condition)) return condition;
    // It is the same decision once more is known of the objects' alignment.
    const bases = termsIn([condition]).filter(({ op }) => op === 'variable');
    const [key] = substitute([condition], new Map(bases.map((base) => [base, variable(base.name, base.width)])));
    if (!this.taken.has(key)) {
      if (this.cases++ >= MAX_CASES) return condition;
      this.waiting.push(new Map(this.taken).set(key, false));
      this.taken.set(key, true);
    }
    objects.decided.add(this.taken.get(key) ? condition : not(condition));
    return this.taken.get(key) ? yes : no;
  }
}
