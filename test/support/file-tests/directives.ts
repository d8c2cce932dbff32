/** Reads the comments of a file test. test/files/README.md describes them. */
import { catalogue } from '../../../src/compiler/pipeline/catalogue';
import type { Settings } from '../../../src/compiler/pipeline/results';
import { parseAssignments, parsePassList } from '../../../src/compiler/pipeline/settings';

const onEveryTarget = ['expect', 'absent', 'error', 'run'] as const;
const onFirstTarget = ['ir', 'no-ir', 'remark', 'no-remark', 'counter'] as const;
const kinds = ['passes', 'disable', 'set', 'targets', 'except', ...onEveryTarget, ...onFirstTarget];
const DIRECTIVE = new RegExp(`^\\s*; (${kinds.join('|')})((?: [\\w-]+)*): *(.*?)\\s*$`);

export interface Check {
  readonly kind: (typeof onEveryTarget | typeof onFirstTarget)[number];
  readonly line: number;
  readonly text: string;
  readonly targets: readonly string[];
}

export interface Directives {
  readonly settings: Settings;
  readonly targets: readonly string[];
  readonly checks: readonly Check[];
}

export function targetsMatching(prefixes: string): string[] {
  return prefixes
    .trim()
    .split(/[\s,]+/)
    .flatMap((prefix) => {
      const names = catalogue.targets.map((target) => target.name).filter((name) => name.startsWith(prefix));
      if (names.length === 0) throw new Error(`There is no target "${prefix}"`);
      return names;
    });
}

export function readDirectives(source: string): Directives {
  const found = source.split('\n').flatMap((line, index) => {
    const match = DIRECTIVE.exec(line);
    return match ? [{ kind: match[1], only: match[2], text: match[3], line: index + 1 }] : [];
  });
  const textsOf = (kind: string) => found.filter((directive) => directive.kind === kind).map(({ text }) => text);
  const excepted = textsOf('except').flatMap(targetsMatching);
  const targets = targetsMatching(textsOf('targets').join(' ')).filter((target) => !excepted.includes(target));
  const settings = {
    passes: textsOf('passes').length > 0 ? textsOf('passes').flatMap(parsePassList) : undefined,
    disable: textsOf('disable').flatMap(parsePassList),
    options: parseAssignments(textsOf('set').flatMap((text) => text.split(/\s+/))),
  };
  const checks = found.flatMap(({ kind: word, only, text, line }) => {
    const kind = [...onEveryTarget, ...onFirstTarget].find((known) => known === word);
    if (!kind) return [];
    const usual = onFirstTarget.some((known) => known === kind) ? targets.slice(0, 1) : targets;
    return [{ kind, line, text, targets: only ? targetsMatching(only) : usual }];
  });
  return { settings, targets, checks };
}
