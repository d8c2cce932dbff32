/** Shorthand for the documents and claims of lessons and examples. */
import type { DocumentDraft, DocumentSettings } from '../document/document';
import type { Claim, TextClaim } from './lesson';

export const POWER8 = 'ppc64le-pwr8';
export const POWER9 = 'ppc64le-pwr9';
export const NEON = 'aarch64-neon';
export const SVE = 'aarch64-sve';
export const SSE4 = 'x86_64-sse4';
export const AVX2 = 'x86_64-avx2';
export const AVX512 = 'x86_64-avx512';
export const RISCV = 'riscv64-v';
export const WASM = 'wasm32-simd';

/** One vector a trip, which is much easier to read. */
export const NOT_UNROLLED = { 'vectorize.unroll': 1 };

export interface View extends Partial<DocumentSettings> {
  readonly stage?: string;
  /** The ids of the panes to bring to the front, the chief one last. A lesson shows two, with Source and Diff to fill up. */
  readonly front?: string[];
  /** Marks each source line that has one of these. */
  readonly mark?: readonly string[];
}

export interface Source extends Pick<DocumentSettings, 'language'> {
  readonly source: string;
}

export const inC = (text: string): Source => ({ source: `${text}\n`, language: 'c' });

export function view({ source, language }: Source, { stage, front, mark = [], ...rest }: View): DocumentDraft {
  const settings = language ? { language, ...rest } : rest;
  const lines = source
    .split('\n')
    .flatMap((line, index) => (!line.startsWith(';') && mark.some((text) => line.includes(text)) ? [index + 1] : []));
  return { source, settings, selection: { stage, lines }, front };
}

/** A program with some of its text replaced, for an exercise's solution. */
export function edited(program: Source, ...edits: [from: string | RegExp, to: string][]): Source {
  return { ...program, source: edits.reduce((text, [from, to]) => text.replace(from, to), program.source) };
}

type More = Partial<TextClaim>;

export const has = (where: string, text: string, more?: More): Claim => ({ in: where, text, ...more });
export const lacks = (where: string, text: string, more?: More): Claim => has(where, text, { atMost: 0, ...more });
export const hasExactly = (times: number, where: string, text: string, more?: More): Claim =>
  has(where, text, { atLeast: times, atMost: times, ...more });

/** A goal of speed. It names its target, so that choosing a faster machine is no answer. */
export const within = (cyclesPerElement: number, target: string, without?: string[]): Claim => ({
  cyclesPerElement,
  target,
  without,
});

export const VECTORISED = 'vectorize vectorised';
export const vectorises = has('remarks', VECTORISED, { says: 'The loop is vectorised' });
