import { createReadStream, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { limits } from '../compiler/ir/limits';
import type { Diagnostic } from '../compiler/pipeline/results';
import { Failure } from './failure';

export interface Input {
  readonly file: string;
  /** It stops just past the limit on a source, which is enough for the reader to refuse the text. */
  readonly bytes: Buffer;
  /** Of the whole file, or 0 for a pipe. */
  readonly size: number;
  /** The whole file, which can be read once. */
  readonly chunks: AsyncIterable<Buffer>;
}

export async function readInput(file: string): Promise<Input> {
  try {
    const stream = file === '-' ? process.stdin : createReadStream(file);
    const head: Buffer[] = [];
    let read = 0;
    for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
      head.push(chunk);
      read += chunk.length;
      if (read > limits.sourceBytes) break;
    }
    const bytes = Buffer.concat(head);
    async function* chunks() {
      yield* head.splice(0);
      if (read > limits.sourceBytes) yield* stream;
    }
    return { file, bytes, size: file === '-' ? 0 : statSync(file).size, chunks: chunks() };
  } catch (error) {
    throw new Failure(`cannot read ${file}: ${reason(error)}`);
  }
}

export async function writeOutput(file: string, text: string | Uint8Array): Promise<void> {
  try {
    if (file === '-') process.stdout.write(text);
    else await writeFile(file, text);
  } catch (error) {
    throw new Failure(`cannot write ${file}: ${reason(error)}`);
  }
}

export const nameOf = (file: string): string => (file === '-' ? '<stdin>' : file);

export function printDiagnostics(file: string, diagnostics: readonly Diagnostic[]): void {
  for (const { severity, message, header, ...place } of diagnostics) {
    const { line, column } = header ?? place;
    console.error(`${header?.file ?? nameOf(file)}:${line}:${column}: ${severity}: ${message}`);
  }
}

export function reason(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
