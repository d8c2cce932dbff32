/** Runs thousands of small functions, named `f0`, `f1` and so on, in one process. */
import { compileC, compileWithLlvm, withProgram } from './toolchain';

const VECTOR_BYTES = 16;

/** How a function that works on memory starts. One that works on registers may declare just the two vectors. */
export const MEMORY_PARAMETERS = '<16 x i8> %first, <16 x i8> %second, ptr %in, ptr %out';

export interface Table {
  readonly length: number;
  /** Each is `%in` for one call of every function. Its first 32 bytes are also the two vectors. */
  readonly inputs: readonly Buffer[];
  /** The room at `%out`, which starts as zeros. A multiple of 16. */
  readonly outBytes: number;
}

export type Results = (index: number, input: number) => { readonly returned: Buffer; readonly stored: Buffer };

/** Gives the results for each way of running the target. */
export function runTable(target: string, object: Buffer, { length, inputs, outBytes }: Table): Results[] {
  const names = Array.from({ length }, (_, index) => `@f${index}`);
  const table = [
    ...names.map((name) => `declare <16 x i8> ${name}(<16 x i8>, <16 x i8>, ptr, ptr)`),
    `@table = constant [${length} x ptr] [${names.map((name) => `ptr ${name}`).join(', ')}]`,
    `@table_length = constant i64 ${length}`,
    `@in_bytes = constant i64 ${inputs[0].length}`,
    `@out_bytes = constant i64 ${outBytes}`,
  ];
  const driver = compileC(target, new URL('function-table.c', import.meta.url));
  const results: Results[] = [];
  withProgram(target, [object, compileWithLlvm(target, table.join('\n')), driver], [], (launches) => {
    for (const launch of launches) {
      const { status, stdout } = launch(Buffer.concat(inputs));
      if (status !== 0) throw new Error(`The program ended with ${status}`);
      results.push((index, input) => {
        const start = (index * inputs.length + input) * (VECTOR_BYTES + outBytes) + VECTOR_BYTES;
        return {
          returned: stdout.subarray(start - VECTOR_BYTES, start),
          stored: stdout.subarray(start, start + outBytes),
        };
      });
    }
  });
  return results;
}
