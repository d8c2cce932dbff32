/** A trace is the stages of one function, from providers that each take up where the one before left off. */
import type { ListingLine } from '../ir/diagnostic';
import type { Stage } from './results';

/** A stage as its provider knows it. The trace gives it a key, and works out whether it changed anything. */
export interface ProvidedStage
  extends Pick<Stage, 'name' | 'description' | 'form'>,
    Partial<Pick<Stage, 'canRun' | 'optional' | 'insights'>> {
  /** The function afterwards, or why there is none. */
  readonly lines: readonly ListingLine[] | 'off' | 'failed';
}

export interface TraceProvider {
  /** For people, such as `clang`. Lanewise's own pipeline has none. */
  readonly name?: string;
  /** Hands over each stage of the function with this name, in order. */
  provide(name: string, add: (stage: ProvidedStage) => void): void;
}

export function collectStages(name: string, providers: readonly TraceProvider[]): Stage[] {
  const stages: Stage[] = [];
  const runs = new Map<string, number>();
  for (const provider of providers) {
    provider.provide(name, ({ lines, canRun = false, optional = false, insights = [], ...named }) => {
      const run = (runs.get(named.name) ?? 0) + 1;
      runs.set(named.name, run);
      const key = run === 1 ? named.name : `${named.name}#${run}`;
      const outcome = outcomeOf(lines, stages.at(-1)?.lines ?? []);
      stages.push({ key, ...named, provider: provider.name, canRun, optional, insights, ...outcome });
    });
  }
  return stages;
}

function outcomeOf(lines: ProvidedStage['lines'], before: Stage['lines']): Pick<Stage, 'status' | 'lines'> {
  if (typeof lines === 'string') return { status: lines, lines: before };
  const isSame = lines.length === before.length && lines.every(({ text }, index) => text === before[index].text);
  return isSame ? { status: 'unchanged', lines: before } : { status: 'changed', lines };
}
