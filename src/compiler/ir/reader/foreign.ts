/** Recognises what people paste in place of IR text, and says how to make IR from it. */

/** IR as the front end makes it, with all that the optimiser may use and none of its work. It gives our best code. */
export const CLANG = '-O2 -Xclang -disable-llvm-passes -S -emit-llvm';

/** Text decoding has already mangled the bytes that are not ASCII. */
export function describeBinary(text: string): string | undefined {
  const head = text.slice(0, 4096);
  if (/^BC[^\s\w]/.test(head) || (head.slice(2, 4) === '\x17\x0b' && head.includes('BC'))) {
    return "This is LLVM bitcode, not IR text. Open it as a file, or make text from it with 'llvm-dis file.bc -o file.ll'.";
  }
  if (head.startsWith('\x7fELF')) {
    return `This is compiled machine code, not LLVM IR. Make IR from its source with 'clang ${CLANG} file.c'.`;
  }
  if (!head.includes('\0')) return undefined;
  // The byte-order mark of UTF-16 decodes as two lost bytes.
  const isWide = /^\uFFFD{2}.?\0/s.test(head) || head.split('\0').length > head.length / 3;
  return isWide ? 'This text is saved as UTF-16. Save it as UTF-8.' : 'This is a binary file, not LLVM IR text.';
}

const asC = (name: string, id: string, driver: string, file: string) =>
  `This looks like ${name}, not LLVM IR. Choose ${name} as its language (--language ${id}), or make IR from it with '${driver} ${CLANG} ${file}'.`;

/** The first that matches wins. */
const languages: readonly [id: string, pattern: RegExp, message: string][] = [
  [
    'rust',
    /^[ \t]*(pub )?(unsafe )?fn \w+/m,
    "This looks like Rust, not LLVM IR. Make IR from it with 'rustc -O --crate-type=lib -C no-vectorize-loops -C llvm-args=-unroll-runtime=false --emit=llvm-ir file.rs'.",
  ],
  [
    'ispc',
    /\b(uniform|varying) (int|float)|\bforeach ?\(/,
    "This looks like ISPC, not LLVM IR. Make IR from it with 'ispc --emit-llvm-text file.ispc -o file.ll'.",
  ],
  [
    'assembly',
    /^[ \t]*\.(text|globl|section|file|p2align|cfi_\w+|abiversion|intel_syntax)\b(?![ \t]*=)/m,
    `This looks like assembly, not LLVM IR. Make IR from its source with 'clang ${CLANG} file.c'.`,
  ],
  [
    'c++',
    /\bstd::|\b(template ?<|(static|reinterpret|const)_cast ?<|operator ?(\W{1,2}) ?\()|^[ \t]*(extern "C"|namespace |using \w|class \w|(public|private):|#[ \t]*include[ \t]*<\w+>)|^\w[\w ]*\((?:[\w *]*, ?)*[\w ]+& ?\w+[,)]|\bfor ?\((const )?\w+[ &]+\w+ ?:/m,
    asC('C++', 'c++', 'clang++', 'file.cpp'),
  ],
  [
    'c',
    /^[ \t]*(#[ \t]*(include|define|pragma)\b|(typedef|struct|static|extern|unsigned|void|int|long|short|char|float|double|u?int\d+_t|size_t)\b[^\n@%(;{]*[(;{]|\w[\w *]*[ *]\w+ ?\([^;{}@%()]*\)\s*\{)/m,
    asC('C', 'c', 'clang', 'file.c'),
  ],
  [
    'assembly',
    /^[ \t]*(mov[a-z]*|push[lq]?|blr|ldr|stp|lea[lq]?|xor[lq]?|addi)([ \t]+[^\s=(]|$)/m,
    `This looks like assembly, not LLVM IR. Make IR from its source with 'clang ${CLANG} file.c'.`,
  ],
];

/** For text that defines no function in IR. What its comments say does not count. */
export function foreignLanguage(text: string): { readonly id: string; readonly message: string } | undefined {
  const head = text
    .slice(0, 20_000)
    .replace(/^\uFEFF|\/\/.*|\/\*[\s\S]*?(\*\/|$)|#if(def |\s*defined\W)__cplusplus[\s\S]*?(#endif|$)/g, '');
  const found = languages.find(([, pattern]) => pattern.test(head));
  return found && { id: found[0], message: found[2] };
}
