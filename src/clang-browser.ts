/** `lanewise/clang` in a browser, and its types everywhere. It is apart from `compile`, which stays small. */
import type { CompileOptions, CompileResult } from './index.js';
import { browserHost } from './library/browser-host';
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

/**
 * Compiles C or C++ text, or the bytes of LLVM bitcode. clang is loaded at the first call. As with `compile`, a fault
 * in the source comes back in `diagnostics`. Rejects for a wrong argument, and if clang cannot be loaded.
 */
export const compileSource: (source: string | Uint8Array, options?: SourceOptions) => Promise<CompileResult> =
  compilerOn(browserHost);

/** A result of `compile`, with the names of C++ and Rust demangled in each message. It does not load clang. */
export const demangleMessages = (result: CompileResult): Promise<CompileResult> =>
  resultWithPlainNames(result, browserHost.demanglingLimit);
