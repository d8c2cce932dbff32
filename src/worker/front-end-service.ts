/** clang, for the page. Its files are fetched once, and kept in the browser's cache storage for use offline. */
import { type ClangFiles, type PackedFile, unpackClang } from '../clang/files';
import { FrontEnd } from '../clang/front-end';
import { listedTarget } from '../compiler/targets/list';
import type { Translation, WrittenSource } from './protocol';

const CACHE = 'lanewise-clang';

/** Why clang could not be loaded, in words for the user. */
class LoadError extends Error {}

const notHosted = () =>
  new LoadError("This site does not have clang's files. Whoever hosts it must publish the folder clang/ too.");

async function download(url: string, file: PackedFile, onBytes: (count: number) => void): Promise<Blob> {
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      onBytes(chunk.length);
      stream.enqueue(chunk);
    },
  });
  try {
    const { status, ok, body, headers } = await fetch(url);
    // Some hosts answer every unknown path with their front page.
    if (status === 404 || (ok && headers.get('content-type')?.startsWith('text/html'))) throw notHosted();
    if (!ok || !body) throw new LoadError(`The download of clang failed: the site answered ${status}.`);
    const blob = await new Response(body.pipeThrough(counter)).blob();
    if (blob.size === file.bytes) return blob;
  } catch (error) {
    if (error instanceof LoadError) throw error;
  }
  throw new LoadError('The download of clang failed. Check the connection.');
}

function explain(error: unknown): string {
  if (error instanceof LoadError) return error.message;
  const { message } = error as Error;
  const lacksMemory = error instanceof RangeError || /memory|allocat/i.test(message);
  return lacksMemory
    ? 'There is too little memory for clang, which needs about 500 MB. Close other tabs, or use another device.'
    : `clang could not be started: ${message}`;
}

export class FrontEndService {
  #frontEnd: FrontEnd | undefined;

  /** Gives what went wrong, if anything. `onProgress` hears the bytes downloaded so far, and is silent if none are. */
  async load(folder: string, files: ClangFiles, onProgress: (bytes: number) => void): Promise<string | undefined> {
    // Without a secure origin or room to store, clang is fetched at each visit.
    const cache = await globalThis.caches?.open(CACHE).catch(() => undefined);
    const urls = Object.values(files).map(({ name }) => folder + name);
    const downloaded = new Map<string, Blob>();
    let done = 0;
    try {
      const image = await unpackClang(files, async (file) => {
        const url = folder + file.name;
        const kept = await cache?.match(url);
        if (kept) return kept.blob();
        onProgress(done);
        const blob = await download(url, file, (count) => {
          done += count;
          onProgress(done);
        });
        downloaded.set(url, blob);
        return blob;
      });
      this.#frontEnd = new FrontEnd(image, { precompile: true });
    } catch (error) {
      return explain(error);
    }
    // Only files that have unpacked are kept, and those of this site's earlier versions go.
    for (const { url } of (await cache?.keys()) ?? []) {
      if (url.startsWith(folder) && !urls.includes(url)) await cache?.delete(url);
    }
    for (const [url, blob] of downloaded) await cache?.put(url, new Response(blob)).catch(() => {});
    return undefined;
  }

  translate(source: WrittenSource, target: string): Translation {
    return this.#loaded().translate(source, listedTarget(target));
  }

  disassemble(bitcode: Uint8Array): Translation {
    return this.#loaded().disassemble(bitcode);
  }

  #loaded(): FrontEnd {
    if (!this.#frontEnd) throw new Error('clang is not loaded');
    return this.#frontEnd;
  }
}
