/** The line above each print, in the forms of the old and the new pass manager. */
import { START } from './model';

export interface Banner {
  /** `unchanged`, `unseen` and `deleted` have no print. `other` tells of a pass manager, or of what was filtered out. */
  readonly kind: 'after' | 'before' | 'unchanged' | 'unseen' | 'deleted' | 'other';
  readonly name: string;
  readonly title: string;
  /** As in `Run`. Absent where the banner names none, and empty for a loop of the function last printed. */
  readonly subject: string | undefined;
}

/** Gives what stands before it, the banner's words, and what follows. */
export const BANNER = /^(.*?)(?:[;#] )?\*\*\* IR ((?:Dump|Pass|Deleted) .*?) \*\*\*:?(.*)$/;

const ENDING = / (omitted because no change|filtered out|ignored|\(?invalidated\)?)$/;
const PASS_MANAGER = /PassManager|PassAdaptor|RepeatedPass|WrapperPass/;

/** `scope` is what the old pass manager adds under `-print-module-scope`, such as `(function: f)`. */
export function readBanner(words: string, scope: string): Banner {
  if (words.startsWith('Dump At Start')) return { kind: 'after', name: START, title: START, subject: undefined };
  const ending = ENDING.exec(words)?.[1];
  const about = words.replace(ENDING, '').replace(/^(Pass|\w+ \w+) (\d+-)?/, '');
  // The old pass manager's titles are prose, and end in the pass's flag.
  const old = /^(.*(?<! on) \(([\w-]*)\))(?: on (.*))?$/.exec(about);
  const [title, subject] = old ? [old[1], old[3]] : about.split(/ on (.*)/);
  const name = old?.[2] || title.replace(/<.*| \(\)$/, '').replace(/[^\w.+-]+/g, '-');
  return { kind: kindOf(words, ending), name, title, subject: subjectOf(subject, scope) };
}

function kindOf(words: string, ending: string | undefined): Banner['kind'] {
  if (words.startsWith('Deleted')) return 'deleted';
  if (words.startsWith('Pass')) return ending === 'invalidated' && !PASS_MANAGER.test(words) ? 'unseen' : 'other';
  if (ending === 'filtered out') return 'other';
  if (ending?.startsWith('omitted')) return 'unchanged';
  return words.startsWith('Dump Before') ? 'before' : 'after';
}

function subjectOf(subject: string | undefined, scope: string): string | undefined {
  if (subject === undefined) return scope.includes('(loop: ') ? '' : /\((?:function|scc): (.*)\)/.exec(scope)?.[1];
  if (/^(Parallel )?Loop at depth |^<unnamed loop>/.test(subject)) return '';
  return subject.replace(/^loop .* in function /, '');
}
