/** `lanewise/clang` in Node. `clang-browser.ts` has its types. */
import type { CompileResult } from './index.js';
import { compilerOn } from './library/compile-source';
import { demanglingLimit } from './library/demangling-limit';
import { nodeHost } from './library/node-host';
import { resultWithPlainNames } from './library/plain-names';

export const compileSource = compilerOn(nodeHost);

export const demangleMessages = (result: CompileResult): Promise<CompileResult> =>
  resultWithPlainNames(result, demanglingLimit);
