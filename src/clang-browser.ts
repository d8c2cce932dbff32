/** `lanewise/clang` in a browser, and its types everywhere. It is apart from `compile`, which stays small. */
import { INDEX_FILE, unpackClang } from './clang/files';
import type { CompileOptions, CompileResult } from './index.js';
import { compilerOn } from './library/compile-source';
import { resultWithPlainNames } from './library/plain-names';

export interface SourceOptions extends CompileOptions {
  /** `c` by default. */
  readonly language?: 'c' | 'c++';
  /** For clang, quoted as in a shell: `-DN=8 -ffast-math`. */
  readonly cflags?: string;
  /** The texts of the source's own headers, by their paths from the source's folder. */
  readonly headers?: Readonly<Record<string, string>>;
  /** In a browser, where the package's folder `dist/clang/` is served. By default, where it lies beside this module. */
  readonly clangUrl?: string | URL;
}

/** Only its owner can stop a worker. */
const withoutLimit = <T>(work: () => T): T => work();

async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`clang could not be loaded: ${url} answered ${response.status}`);
  return response;
}

/**
 * Compiles C or C++ text, or the bytes of LLVM bitcode. clang is loaded at the first call. As with `compile`, a fault
 * in the source comes back in `diagnostics`. Rejects for a wrong argument, and if clang cannot be loaded.
 */
export const compileSource: (source: string | Uint8Array, options?: SourceOptions) => Promise<CompileResult> =
  compilerOn({
    async load(clangUrl) {
      const folder = clangUrl
        ? new URL(String(clangUrl).replace(/\/?$/, '/'), location.href)
        : new URL(/* @vite-ignore */ '../dist/clang/', import.meta.url);
      const files = await (await download(new URL(INDEX_FILE, folder))).json();
      return unpackClang(files, async ({ name }) => (await download(new URL(name, folder))).blob());
    },
    run: withoutLimit,
    demanglingLimit: withoutLimit,
  });

/** A result of `compile`, with the names of C++ and Rust demangled in each message. It does not load clang. */
export const demangleMessages = (result: CompileResult): Promise<CompileResult> =>
  resultWithPlainNames(result, withoutLimit);
