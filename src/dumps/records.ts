/** A file of LLVM's remarks: the YAML of `-fsave-optimization-record`, or what a compiler printed. */
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import * as z from 'zod/mini';
import { withPlainLines } from '../compiler/ir/reader/plain-text';
import type { LlvmRemark } from '../document/document';
import { readRemarks } from './remarks';

const digits = z.pipe(z.string().check(z.regex(/^\d+$/)), z.transform(Number));

const recordSchema = z.object({
  Pass: z.string(),
  Name: z.string(),
  Function: z.string(),
  DebugLoc: z.optional(z.object({ File: z.string(), Line: digits, Column: digits })),
  Args: z._default(z.array(z.record(z.string(), z.unknown())), []),
});

/** These count instructions and bytes for every block and function, and would bury the rest. */
const STATISTICS = /^Pass: +(size-info|asm-printer|prologepilog|stack-frame-layout|annotation-remarks)$/m;

export interface Records {
  readonly remarks: LlvmRemark[];
  /** Where a record is cut short or is not YAML, if one is. The others are read. */
  readonly brokenAt?: number;
}

function recordIn(body: string) {
  try {
    return recordSchema.parse(load(body, { schema: FAILSAFE_SCHEMA }));
  } catch {
    return undefined;
  }
}

export function readRecords(written: string): Records {
  const text = withPlainLines(written);
  const starts = [...text.matchAll(/^--- !(\w+) *$/gm)];
  if (starts.length === 0) return { remarks: readRemarks(text) };
  const remarks: LlvmRemark[] = [];
  let brokenAt: number | undefined;
  for (const [at, { 0: start, 1: tag, index }] of starts.entries()) {
    const [body, rest] = text.slice(index + start.length, starts[at + 1]?.index).split(/^\.\.\./m);
    if (STATISTICS.test(body)) continue;
    const record = rest === undefined ? undefined : recordIn(body);
    if (!record) {
      brokenAt ??= text.slice(0, index).split('\n').length;
      continue;
    }
    const { Pass: pass, Name, DebugLoc: place, Args } = record;
    const words = Args.flatMap((each) => Object.values(each).filter((value) => typeof value === 'string'));
    remarks.push({
      pass,
      kind: tag === 'Passed' ? 'applied' : tag.startsWith('Analysis') ? 'note' : 'missed',
      message: words.join('').replace(/\s+/g, ' ').trim() || Name,
      function: record.Function,
      ...(place && place.Line > 0 && { file: place.File, line: place.Line, column: place.Column }),
    });
  }
  return { remarks, brokenAt };
}
