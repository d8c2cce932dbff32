/** The files of a heavy tool. They are fetched once, and kept in the browser's cache storage for use offline. */
import type { PackedFile } from '../clang/files';

/** Why a tool could not be loaded, in words for the user. */
export class LoadError extends Error {}

export interface Tool {
  readonly name: string;
  /** Its address, with the final slash. */
  readonly folder: string;
  readonly files: readonly PackedFile[];
}

async function download({ name, folder }: Tool, file: PackedFile, onBytes: (count: number) => void): Promise<Blob> {
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      onBytes(chunk.length);
      stream.enqueue(chunk);
    },
  });
  try {
    const { status, ok, body, headers } = await fetch(folder + file.name);
    // Some hosts answer every unknown path with their front page.
    if (status === 404 || (ok && headers.get('content-type')?.startsWith('text/html'))) {
      throw new LoadError(
        `This site does not have ${name}'s files. Whoever hosts it must publish the folder ${name.toLowerCase()}/ too.`,
      );
    }
    if (!ok || !body) throw new LoadError(`The download of ${name} failed: the site answered ${status}.`);
    const blob = await new Response(body.pipeThrough(counter)).blob();
    if (blob.size === file.bytes) return blob;
  } catch (error) {
    if (error instanceof LoadError) throw error;
  }
  throw new LoadError(`The download of ${name} failed. Check the connection.`);
}

/** `onProgress` hears the bytes downloaded so far, and is silent if none are. */
export async function withKeptFiles<T>(
  tool: Tool,
  onProgress: (bytes: number) => void,
  unpack: (read: (file: PackedFile) => Promise<Blob>) => Promise<T>,
): Promise<T> {
  const { name, folder, files } = tool;
  // Without a secure origin or room to store, the tool is fetched at each visit.
  const cache = await globalThis.caches?.open(`lanewise-${name.toLowerCase()}`).catch(() => undefined);
  const downloaded = new Map<string, Blob>();
  let done = 0;
  const unpacked = await unpack(async (file) => {
    const url = folder + file.name;
    const kept = await cache?.match(url);
    if (kept) return kept.blob();
    onProgress(done);
    const blob = await download(tool, file, (count) => {
      done += count;
      onProgress(done);
    });
    downloaded.set(url, blob);
    return blob;
  });
  // Only files that have unpacked are kept, and those of this site's earlier versions go.
  for (const { url } of (await cache?.keys()) ?? []) {
    if (url.startsWith(folder) && !files.some((file) => url === folder + file.name)) await cache?.delete(url);
  }
  for (const [url, blob] of downloaded) await cache?.put(url, new Response(blob)).catch(() => {});
  return unpacked;
}
