/** Reads a dump from a file of any size up to the limit, without holding its text. */
import { DUMP_LIMIT, limits } from '../compiler/ir/limits';
import type { Dump } from './model';
import { DumpReader } from './reader';
import { decoderFor } from './recognise';

export const TOO_LARGE = `The dump is larger than the limit of ${DUMP_LIMIT}. Make it with -print-changed or -filter-print-funcs.`;

/** Undefined if it is past the limit. `knownSize` is a file's, and 0 for a pipe. */
export async function readDumpStream(
  chunks: AsyncIterable<Uint8Array>,
  knownSize: number,
  onProgress?: (bytes: number) => void,
): Promise<Dump | undefined> {
  if (knownSize > limits.dumpBytes) return undefined;
  const reader = new DumpReader();
  let decoder: TextDecoder | undefined;
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limits.dumpBytes) return undefined;
    decoder ??= decoderFor(chunk);
    reader.write(decoder.decode(chunk, { stream: true }));
    onProgress?.(size);
  }
  return reader.end();
}
