/** Proves what LLVM's passes did, as far as the dump shows it. */
import { comparePair, type Proving, pairOfStages } from '../compiler/compare';
import type { Equivalence } from '../compiler/compare/results';
import type { PipelinePlan } from '../compiler/pipeline/settings';
import { stageKeys } from './model';
import type { DumpSession } from './session';
import { type Change, changeAt, withSharedBlame } from './steps';

const unsettled = (reason: string): Equivalence => ({ verdict: 'tested', runs: 0, reason });

export async function compareChange(change: Change, plan: PipelinePlan, proving?: Proving): Promise<Equivalence> {
  const { before, after, doubt, assuming } = change;
  if (before === after && doubt) return unsettled(doubt);
  if (before.signature.text !== after.signature.text) return unsettled('the pass changed the type of the function');
  const result = await comparePair(pairOfStages(before, after, plan), proving);
  if (result.verdict === 'tested') return result;
  if (result.verdict !== 'different') return { ...result, assuming };
  return doubt ? unsettled(doubt) : { ...result, difference: withSharedBlame(result.difference, change) };
}

/** Each of LLVM's passes that printed the whole function, up to the session's stage. */
export async function* proveDumped(
  session: DumpSession,
  name: string,
  plan: PipelinePlan,
  proving: Proving,
): AsyncGenerator<{ key: string; result: Equivalence }> {
  const fn = session.dumped(name);
  const keys = stageKeys(fn);
  for (const [index, { run, print }] of fn.steps.entries()) {
    if (run.time > session.moment.timeOf(fn)) return;
    if (index === 0 || print?.form !== 'ir') continue;
    const change = changeAt(session.dump, fn, index);
    yield {
      key: keys[index],
      result: typeof change === 'string' ? unsettled(change) : await compareChange(change, plan, proving),
    };
  }
}
