import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { limits } from '../compiler/ir/limits';
import type { Diagnostic } from '../compiler/pipeline/results';
import { Failure } from './failure';

/** Stops just past the limit on size, which is enough for the reader to refuse the text. */
export async function readInput(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limits.sourceBytes) break;
    }
  } catch (error) {
    throw new Failure(`cannot read ${file}: ${reason(error)}`);
  }
  return Buffer.concat(chunks);
}

export async function writeOutput(file: string, text: string): Promise<void> {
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
