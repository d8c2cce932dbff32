/** `lanewise/clang` in Node. `clang-browser.ts` has its types. */
import { readClang, withinTimeLimit } from './clang/node';
import { compilerOn } from './library/compile-source';

export const compileSource = compilerOn({ load: () => readClang(), run: withinTimeLimit });
