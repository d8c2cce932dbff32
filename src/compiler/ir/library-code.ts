/** Tells the functions that came with a language's standard library from those that the user wrote. */
import { fileNameOf } from './debug-info/locations';
import type { IrFunction } from './function';
import { attachment } from './metadata/node';

const LIBRARY_NAMES = [
  // C++: in `std` or `__gnu_cxx`, or local to a function that is.
  /^_ZZ*(N[rVKRO]*)?(S[tabsiod]|9__gnu_cxx)/,
  // What clang adds by itself, and the placement `new`.
  /^(__clang_call_terminate|__cxx_global_|_GLOBAL__sub_I_|_Zn[wa][mj]Pv$|_Zd[la]PvS_$)/,
  // Rust's older mangling: a path in a library crate, or a library's trait for a type that is not the user's.
  /^_ZN(3std|4core|5alloc|\d+_\$LT\$(\$\w+\$|mut)*((std|core|alloc)\.\.|\w+(\$u5d\$)?\$u20\$as\$u20\$(std|core|alloc)\.\.))/,
  // Rust's newer mangling, where the first crate named is the one that holds the code.
  /^_R(I|N\w|[MXY](s\w*?_)?)*C(s[\da-zA-Z]*_)?(3std|4core|5alloc)/,
];
const LIBRARY_FILE = /^\/rustc\/|\/include\/c\+\+\/|^\/usr\/include\/|\/lib\/clang\//;

export function isLibraryCode(fn: IrFunction): boolean {
  if (fn.isLibrary) return true;
  return (
    LIBRARY_NAMES.some((pattern) => pattern.test(fn.name)) || LIBRARY_FILE.test(fileNameOf(attachment(fn, 'dbg')) ?? '')
  );
}
