/**
 * A generated program is text in a tree of steps. Each step is well defined whatever its inputs are, so the shrinker
 * may put any value in the place of its result.
 */
import { ANCHOR } from './generate/types';

/** What may stand in for a step: other lines, and other operands for the names that it defined. */
export interface Substitute {
  readonly lines?: readonly string[];
  readonly aliases?: Readonly<Record<string, string>>;
}

export interface Step {
  readonly parts: readonly Part[];
  /** Simplest first. */
  readonly substitutes: readonly Substitute[];
}

export type Part = string | Step;

/** Its globals all start with `@self`, and that is its entry. */
export interface Program {
  readonly parts: readonly Part[];
  readonly declarations: readonly string[];
  /** Set by the shrinker. Unused definitions are then left out too. */
  readonly substituted?: ReadonlyMap<Step, Substitute>;
}

const NAME = /[%@][\w.]+/g;

/** The steps that are still there, outer ones first. */
export function stepsOf({ parts, substituted }: Program): Step[] {
  const steps: Step[] = [];
  const queue = parts.slice();
  for (const part of queue) {
    if (typeof part === 'string' || substituted?.has(part)) continue;
    steps.push(part);
    queue.push(...part.parts);
  }
  return steps;
}

function withoutUnused(lines: readonly string[]): readonly string[] {
  const counts = new Map<string, number>();
  for (const name of lines.join(' ').match(NAME) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
  let isInUnusedFunction = false;
  const kept = lines.filter((line) => {
    const name = /^(?:define [^@]*|\s*)([%@][\w.]+)(?: =|\()/.exec(line)?.[1];
    const isUnused = name !== undefined && name !== '@self' && counts.get(name) === 1;
    if (line.startsWith('define')) isInUnusedFunction = isUnused;
    const isDropped =
      isInUnusedFunction || (isUnused && !/ (@self|atomicrmw|cmpxchg|va_arg)/.test(line.replace(name, '')));
    if (line === '}') isInUnusedFunction = false;
    return !isDropped;
  });
  return kept.length < lines.length ? withoutUnused(kept) : lines;
}

/** The program's definitions, with its entry called `name`. */
function render({ parts, substituted }: Program, name: string): string {
  const aliases: Record<string, string> = {};
  const linesOf = (part: Part): readonly string[] => {
    if (typeof part === 'string') return [part];
    const substitute = substituted?.get(part);
    Object.assign(aliases, substitute?.aliases);
    return substitute ? (substitute.lines ?? []) : part.parts.flatMap(linesOf);
  };
  const resolve = (text: string): string =>
    text.replace(NAME, (each) => (each in aliases ? resolve(aliases[each]) : each));
  const lines = parts.flatMap(linesOf);
  return `${(substituted ? withoutUnused(lines.map(resolve)) : lines).join('\n').replaceAll('@self', `@${name}`)}\n`;
}

/** One module with all the programs, named `p0`, `p1` and so on. */
export function renderModule(programs: readonly Program[]): string {
  const definitions = programs.map((program, index) => render(program, `p${index}`)).join('\n');
  const mentioned = new Set(definitions.match(/@[\w.]+/g));
  const declarations = [...new Set(programs.flatMap((program) => program.declarations)), ANCHOR];
  const wanted = declarations.filter((line) => mentioned.has(/@[\w.]+/.exec(line)?.[0] ?? ''));
  return `${definitions}\n${wanted.join('\n')}\n`;
}
