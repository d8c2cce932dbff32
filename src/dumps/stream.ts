/** Reads a dump from a file of any size up to the limit, without holding its text. */
import { limits } from '../compiler/ir/limits';
import type { Dump } from './model';
import { DumpReader } from './reader';
import { decoderFor } from './recognise';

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

const CHUNK_BYTES = 2 ** 20;

/** Safari cannot iterate over a blob's stream. */
export async function* chunksOf(file: Blob): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += CHUNK_BYTES)
    yield new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer());
}
