/** `lanewise/clang` in Node. `clang-browser.ts` has its types. */
import { readClang, withinTimeLimit } from './clang/node';
import type { CompileResult } from './index.js';
import { compilerOn } from './library/compile-source';
import { demanglingLimit } from './library/demangling-limit';
import { resultWithPlainNames } from './library/plain-names';

export const compileSource = compilerOn({ load: () => readClang(), run: withinTimeLimit, demanglingLimit });

export const demangleMessages = (result: CompileResult): Promise<CompileResult> =>
  resultWithPlainNames(result, demanglingLimit);
