/**
 * Tries an overlap test on made-up inputs, to find one that can never pass, as in `a[i] = a[n - 1 - i]`.
 * The answer only decides whether the vector loop is worth making, so it need not be a proof.
 */
import type { AddressRange } from '../../../analysis/dependence';
import type { Evolution } from '../../../analysis/induction';
import { type Atom, type Expr, wrapNumber } from '../../../analysis/induction/expression';
import type { Loop } from '../../../analysis/loops';

const ROUNDS = 96;
const INPUTS = [0n, 1n, 2n, 3n, 17n, 40n, 100n, 101n, 1000n, 5000n, 100_000n, -1n, -100n];
/** A loop that makes fewer trips hardly fills a vector, and one that makes more has had a nonsensical input. */
const FEWEST_TRIPS = 16n;
const MOST_TRIPS = 1n << 30n;

/** One choice of every unknown. The choices follow from `round` alone, so that a compile is repeatable. */
class Trial {
  private readonly known = new Map<Atom, bigint>();
  private state: number;
  /** Whether some loop around would not end on these inputs. */
  isNonsense = false;

  constructor(
    private readonly evolution: Evolution,
    round: number,
  ) {
    this.state = Math.imul(round + 1, 0x9e3779b1);
  }

  evaluate({ offset, terms }: Expr): bigint {
    return terms.reduce(
      (sum, { coefficient, factors }) =>
        sum + factors.reduce((product, atom) => product * this.atom(atom), coefficient),
      offset,
    );
  }

  private pick(choices: readonly bigint[]): bigint {
    this.state = Math.imul(this.state, 1664525) + 1013904223;
    return choices[(this.state >>> 16) % choices.length];
  }

  private atom(atom: Atom): bigint {
    const value = this.known.get(atom) ?? this.choose(atom);
    this.known.set(atom, value);
    return value;
  }

  private choose(atom: Atom): bigint {
    if (atom.kind === 'value') {
      const input = this.pick(INPUTS);
      return wrapNumber(atom.value.type.kind === 'pointer' ? (1n << 24n) + 64n * input : input, atom.format);
    }
    if (atom.kind === 'iteration') {
      const { backEdges } = this.evolution.tripCount(atom.loop);
      const last = backEdges ? this.evaluate(backEdges) : this.pick(INPUTS);
      this.isNonsense ||= last < 0n || last > MOST_TRIPS;
      return this.pick([0n, last / 3n, last / 2n, last]);
    }
    const [first, ...rest] = atom.operands.map((operand) => wrapNumber(this.evaluate(operand), atom.format));
    if (atom.kind === 'wrap') return first;
    if (atom.kind === 'div') return first / this.evaluate(atom.operands[1]);
    return rest.reduce((best, next) => (next < best === (atom.kind === 'min') ? next : best), first);
  }
}

/** For ranges within one object. */
export function alwaysOverlap(a: AddressRange, b: AddressRange, loop: Loop, evolution: Evolution): boolean {
  const { backEdges, max = FEWEST_TRIPS } = evolution.tripCount(loop);
  if (a.base !== b.base || !backEdges) return false;
  let overlaps = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const trial = new Trial(evolution, round);
    const trips = trial.evaluate(backEdges) + 1n;
    const startsBelow = (one: AddressRange, other: AddressRange) =>
      trial.evaluate(one.low) < trial.evaluate(other.high);
    const overlap = startsBelow(a, b) && startsBelow(b, a);
    if (trial.isNonsense || (trips < FEWEST_TRIPS && trips < max) || trips > MOST_TRIPS) continue;
    if (!overlap) return false;
    overlaps++;
  }
  return overlaps > 0;
}
