/** Random settings: the default pipeline or any subset of the passes in any order, with any sound options. */
import type { OptionSpec, OptionValue } from '../src/compiler/passes/pass';
import { catalogue } from '../src/compiler/pipeline/catalogue';
import type { Settings } from '../src/compiler/pipeline/results';
import type { Random } from '../test/support/random';

/** Larger numbers make programs slow to compile, and reach nothing new. */
const MAX_SMALL_OPTION = 16;

function randomValue(random: Random, { default: usual, choices, range = [0, 100] }: OptionSpec): OptionValue {
  if (typeof usual === 'boolean') return !usual;
  if (typeof usual === 'string') return random.pick(choices ?? [usual]);
  const [low, high] = range;
  const limit = Math.min(high, Math.max(8 * usual, MAX_SMALL_OPTION));
  return random.int(low, random.chance(0.6) ? Math.max(low, limit >> 2) : limit);
}

export function randomSettings(random: Random): Settings {
  const all = catalogue.passes.map(({ name }) => name);
  const subset = (share: number): string[] => all.filter(() => random.chance(share));
  const passes = random.weighted<() => string[]>([
    [8, () => all],
    [2, () => []],
    [5, () => subset(0.75)],
    [2, () => random.shuffled(subset(0.3))],
    [3, () => random.shuffled(subset(0.9))],
  ])();
  const options = catalogue.passes
    .filter(({ name }) => passes.includes(name))
    .flatMap(({ name, options = {} }) =>
      Object.entries(options).map(([option, spec]) => [`${name}.${option}`, spec] as const),
    )
    .filter(([, spec]) => !spec.unsound && random.chance(0.25))
    .map(([option, spec]) => [option, randomValue(random, spec)]);
  return { passes, options: Object.fromEntries(options) };
}
