/** Shorthand for the documents and claims of lessons and examples. */
import type { DocumentDraft, DocumentSettings } from '../document/document';
import type { Claim } from './lesson';

export const POWER8 = 'ppc64le-pwr8';
export const POWER9 = 'ppc64le-pwr9';
export const NEON = 'aarch64-neon';
export const SVE = 'aarch64-sve';
export const SSE4 = 'x86_64-sse4';
export const AVX2 = 'x86_64-avx2';

/** One vector a trip, which is much easier to read. */
export const NOT_UNROLLED = { 'vectorize.unroll': 1 };

export interface View extends Partial<DocumentSettings> {
  readonly stage?: string;
  /** The ids of the panes to bring to the front, the chief one last. A lesson shows two, with Source and Diff to fill up. */
  readonly front?: string[];
  /** Marks each source line that has one of these. */
  readonly mark?: readonly string[];
}

export function view({ source }: { source: string }, { stage, front, mark = [], ...settings }: View): DocumentDraft {
  const lines = source
    .split('\n')
    .flatMap((line, index) => (!line.startsWith(';') && mark.some((text) => line.includes(text)) ? [index + 1] : []));
  return { source, settings, selection: { stage, lines }, front };
}

/** A program with some of its text replaced, for an exercise's solution. */
export function edited(
  { source }: { source: string },
  ...edits: [from: string | RegExp, to: string][]
): { source: string } {
  return { source: edits.reduce((text, [from, to]) => text.replace(from, to), source) };
}

export const has = (where: string, text: string, more?: Partial<Claim>): Claim => ({ in: where, text, ...more });
export const lacks = (where: string, text: string, more?: Partial<Claim>): Claim =>
  has(where, text, { atMost: 0, ...more });
export const hasExactly = (times: number, where: string, text: string, more?: Partial<Claim>): Claim =>
  has(where, text, { atLeast: times, atMost: times, ...more });

export const VECTORISED = 'vectorize vectorised';
export const vectorises = has('remarks', VECTORISED, { says: 'The loop is vectorised' });
