/** `-print-changed=diff` shows bodies alone, and under a module pass does not say whose they are. */
import { fingerprint } from './ir-text';
import type { Print } from './model';
import type { Piece } from './pieces';

export interface Candidate {
  readonly name: string;
  readonly print: Print;
}

const bodyStart = (text: string): number => /^(?:;.*\n)?define .*\n/.exec(text)?.[0].length ?? 0;

/** Sorted, since a diff lists blocks in their new order. */
function bodyLines(body: string): string[] {
  return fingerprint(body)
    .split('\n')
    .filter((line) => line !== '' && line !== '}')
    .sort();
}

const knownBodies = new WeakMap<Print, string>();

function bodyOf(print: Print): string {
  const body = knownBodies.get(print) ?? bodyLines(print.text.slice(bodyStart(print.text))).join('\n');
  knownBodies.set(print, body);
  return body;
}

/** For each diff, the function that had its older side. Both lists are in the module's order. */
export function ownersOf(diffs: readonly Piece[], candidates: readonly Candidate[]): (Candidate | undefined)[] {
  const byBody = new Map<string, Candidate[]>();
  for (const each of candidates) byBody.set(bodyOf(each.print), [...(byBody.get(bodyOf(each.print)) ?? []), each]);
  const owners = diffs.map(({ before = [] }) => byBody.get(bodyLines(before.join('\n')).join('\n'))?.shift());
  // After a change that LLVM did not print, only its place tells.
  const taken = new Set(owners);
  const rest = candidates.filter((each) => !taken.has(each));
  const isLost = (index: number) => !owners[index] && diffs[index].before?.some(Boolean);
  if (diffs.filter((_, index) => isLost(index)).length !== rest.length) return owners;
  return owners.map((owner, index) => (isLost(index) ? rest.shift() : owner));
}

/** The newer side, under the `define` that the function last had. */
export function withHeader({ lines: shown, line }: Piece, name: string, earlier: Print | undefined): Piece {
  const header = earlier?.text.slice(0, bodyStart(earlier.text)).split('\n').slice(0, -1) ?? [];
  const top = shown.findIndex(Boolean);
  const body = shown.slice(top, shown.findLastIndex(Boolean) + 1);
  const lines = header.concat(body, header.length ? '}' : []);
  return { form: 'ir', name, line: line + top - header.length, lines, isDiff: true };
}
