/** What a comparison of two functions gives. It is plain data. */
import type { ArgumentInput, Inputs } from '../exec/inputs/inputs';
import { inSourceNames, type SourceNames } from '../exec/renaming';

export const DEFAULT_PROOF_SECONDS = 10;

export interface Counterexample {
  /** On these the original is defined, and the rewrite does something else. The interpreter has run them. */
  readonly inputs: Inputs;
  /** One sentence, without its full stop. */
  readonly difference: string;
}

export interface Tested {
  readonly verdict: 'tested';
  /** How many inputs the two agreed on. */
  readonly runs: number;
  /** Why there is no proof. It reads on after "because". */
  readonly reason: string;
}

interface Proof {
  /** What it takes for granted beyond the functions' own promises. It reads on after "if". */
  readonly assuming?: string | undefined;
}

export const conditionOf = ({ assuming }: Proof): string => (assuming ? `, if ${assuming}` : '');

export type Equivalence =
  | ({ readonly verdict: 'proved' } & Proof)
  /** For the arguments in `counts` between `from`, which is 0 or 1, and `bound`. If it names none, for runs in which no loop makes more trips. */
  | ({
      readonly verdict: 'bounded';
      readonly from: number;
      readonly bound: number;
      readonly counts: readonly string[];
    } & Proof)
  | Tested
  | ({ readonly verdict: 'different' } & Counterexample);

/** One sentence, without its capital and full stop. */
export function describeEquivalence(result: Equivalence): string {
  switch (result.verdict) {
    case 'proved':
      return `proved for all inputs${conditionOf(result)}`;
    case 'bounded':
      return result.counts.length > 0
        ? `proved for all inputs with ${result.counts.join(' and ')} from ${result.from} to ${result.bound}${conditionOf(result)}`
        : `proved for all inputs on which no loop makes more than ${result.bound} trips${conditionOf(result)}`;
    case 'tested':
      return `${result.runs === 0 ? 'no input could be tested' : `no difference on ${result.runs} input${result.runs === 1 ? '' : 's'}`}; there is no proof, because ${result.reason}`;
    default:
      return result.difference;
  }
}

/** For people: arguments and their buffers go by the names that the source gave them. */
export function withSourceNames(result: Equivalence, names: SourceNames): Equivalence {
  const named = (text: string) => inSourceNames(text, names);
  if (result.verdict === 'bounded') return { ...result, counts: result.counts.map(named) };
  if (result.verdict !== 'different') return result;
  const row = <Row extends ArgumentInput>(each: Row): Row => ({
    ...each,
    name: named(each.name),
    lanes: each.lanes.map(named),
  });
  const { args, buffers, globals } = result.inputs;
  const inputs = { ...result.inputs, args: args.map(row), buffers: buffers.map(row), globals: globals?.map(row) };
  // An instruction that is quoted keeps the names that its listing has.
  const difference = result.difference.replace(/(`[^`]*`)|[^`]+/g, (part, quoted) => quoted ?? named(part));
  return { ...result, inputs, difference };
}
