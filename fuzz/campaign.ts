/** Runs the programs of a range of seeds, in batches. */
import { Random } from '../test/support/random';
import { generate } from './generate';
import { type Fault, judge, type Observer, type Trial } from './judge';
import { renderModule } from './program';
import { randomSettings } from './settings';

export interface Failure {
  readonly seed: number;
  readonly trial: Trial;
  readonly fault: Fault;
}

export interface Choices {
  readonly targets: readonly string[];
  readonly kinds?: readonly string[];
  readonly observer?: Observer;
}

/** A target's settings depend on the seed and its name, so a failure comes back when it is run alone. */
function trialsOf(seed: number, { targets, kinds }: Choices): Trial[] {
  const program = generate(seed, kinds);
  return targets.map((target) => {
    const salt = [...target].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0);
    return { program, target, settings: randomSettings(new Random(seed * 9973 + salt)) };
  });
}

export function runSeeds(first: number, count: number, choices: Choices): { failures: Failure[]; unjudged: number[] } {
  const seeded = Array.from({ length: count }, (_, index) => first + index).flatMap((seed) =>
    trialsOf(seed, choices).map((trial) => ({ seed, trial })),
  );
  const verdicts = judge(
    seeded.map(({ trial }) => trial),
    choices.observer,
  );
  return {
    failures: seeded.flatMap((each, index) =>
      typeof verdicts[index] === 'object' ? [{ ...each, fault: verdicts[index] }] : [],
    ),
    unjudged: [...new Set(seeded.filter((_, index) => verdicts[index] === 'unjudged').map(({ seed }) => seed))],
  };
}

/** A failure as IR, under the directives of a file test. */
export function describe({ seed, trial: { program, target, settings }, fault }: Failure): string {
  const header = [
    `Seed ${seed}: ${fault.message.split('\n')[0]}`,
    `targets: ${target}`,
    `passes: ${settings.passes?.join(',') || 'none'}`,
    ...Object.entries(settings.options ?? {}).map(([option, value]) => `set: ${option}=${value}`),
  ];
  return `${header.map((line) => `; ${line}\n`).join('')}${renderModule([program])}`;
}
