/**
 * Makes a failing trial small. Each round tries many edits in one batch, each by itself, and then ever longer runs of
 * those that kept the fault, together.
 */
import { compileOnly, type Fault, judge, signatureOf, type Trial } from './judge';
import { renderModule, type Step, type Substitute, stepsOf } from './program';

type Edit = (trial: Trial) => Trial;

const BATCH = 48;

const substituting =
  (step?: Step, substitute?: Substitute): Edit =>
  (trial) => {
    const substituted = new Map(trial.program.substituted);
    if (step && substitute && !substituted.has(step)) substituted.set(step, substitute);
    return { ...trial, program: { ...trial.program, substituted } };
  };

function settingEdits({ settings: { passes = [], options = {} } }: Trial): Edit[] {
  const withoutPass =
    (names: readonly string[]): Edit =>
    (trial) => ({
      ...trial,
      settings: { ...trial.settings, passes: trial.settings.passes?.filter((name) => !names.includes(name)) },
    });
  const withoutOption =
    (option: string): Edit =>
    (trial) => ({
      ...trial,
      settings: {
        ...trial.settings,
        options: Object.fromEntries(Object.entries(trial.settings.options ?? {}).filter(([name]) => name !== option)),
      },
    });
  return [
    ...(passes.length > 1 ? [withoutPass(passes)] : []),
    ...passes.map((name) => withoutPass([name])),
    ...Object.keys(options).map(withoutOption),
  ];
}

function sizeOf({ program, settings }: Trial): number {
  return renderModule([program]).length + JSON.stringify(settings).length;
}

export function shrink(start: Trial, fault: Fault): Trial {
  const stillFail = (trials: readonly Trial[]): boolean[] => {
    if (trials.length === 0) return [];
    const apart = trials.map((trial) => ({ ...trial, program: { ...trial.program } }));
    const verdicts = fault.kind === 'compile' ? compileOnly(apart) : judge(apart);
    return verdicts.map((verdict) => typeof verdict === 'object' && signatureOf(verdict) === signatureOf(fault));
  };

  let best = start;
  const tryEdits = (edits: readonly Edit[]): void => {
    const rest = edits.slice();
    while (rest.length > 0) {
      const size = sizeOf(best);
      const batch: Edit[] = [];
      while (rest.length > 0 && batch.length < BATCH)
        batch.push(...rest.splice(0, 1).filter((edit) => sizeOf(edit(best)) < size));
      const keeps = stillFail(batch.map((edit) => edit(best)));
      const good = batch.filter((_, index) => keeps[index]);
      const runs: Trial[] = [];
      for (const edit of good) runs.push(edit(runs.at(-1) ?? best));
      const last = stillFail(runs.slice(1)).lastIndexOf(true) + 1;
      best = runs[last] ?? best;
      rest.push(...good.slice(last + 2));
    }
  };

  for (let before = Infinity; sizeOf(best) < before; ) {
    before = sizeOf(best);
    tryEdits([substituting(), ...settingEdits(best)]);
    // Dropping a store drops all that led to it, so steps without a result go first; and then later ones.
    const steps = stepsOf(best.program).reverse();
    const isStore = ({ substitutes: [first] }: Step): boolean => first !== undefined && !first.aliases;
    tryEdits(steps.filter(isStore).map((step) => substituting(step, step.substitutes[0])));
    tryEdits(
      steps
        .filter((step) => !isStore(step))
        .flatMap((step) => step.substitutes.map((each) => substituting(step, each))),
    );
  }
  return best;
}
