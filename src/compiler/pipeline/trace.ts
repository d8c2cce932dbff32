/** A trace is the stages of one function, from providers that each take up where the one before left off. */
import type { ListingLine } from '../ir/diagnostic';
import type { PrintOptions } from '../ir/printer';
import type { Stage } from './results';

/** A stage as its provider knows it. The trace gives it a key if it has none, and works out whether it changed anything. */
export interface ProvidedStage
  extends Pick<Stage, 'name' | 'description' | 'form'>,
    Partial<Pick<Stage, 'key' | 'canRun' | 'optional' | 'insights'>> {
  /** The function afterwards, or why there is none. */
  readonly lines: readonly ListingLine[] | 'off' | 'failed';
}

export interface TraceProvider {
  /** For people, such as `clang`. Lanewise's own pipeline has none. */
  readonly name?: string;
  /** Hands over each stage of the function with this name, in order. */
  provide(name: string, add: (stage: ProvidedStage) => void, print?: PrintOptions): void;
}

export function collectStages(name: string, providers: readonly TraceProvider[], print?: PrintOptions): Stage[] {
  const stages: Stage[] = [];
  const runs = new Map<string, number>();
  const keyFor = (pass: string) => {
    const run = (runs.get(pass) ?? 0) + 1;
    runs.set(pass, run);
    return run === 1 ? pass : `${pass}#${run}`;
  };
  for (const provider of providers) {
    const add = ({ lines, canRun = false, optional = false, insights = [], ...named }: ProvidedStage) => {
      const key = named.key ?? keyFor(named.name);
      const last = stages.at(-1);
      const outcome = outcomeOf(lines, last && last.provider === provider.name ? last.lines : []);
      stages.push({ ...named, key, provider: provider.name, canRun, optional, insights, ...outcome });
    };
    provider.provide(name, add, print);
  }
  return stages;
}

function outcomeOf(lines: ProvidedStage['lines'], before: Stage['lines']): Pick<Stage, 'status' | 'lines'> {
  if (typeof lines === 'string') return { status: lines, lines: before };
  const isSame =
    lines === before ||
    (lines.length === before.length && lines.every(({ text }, index) => text === before[index].text));
  return isSame ? { status: 'unchanged', lines: before } : { status: 'changed', lines };
}
