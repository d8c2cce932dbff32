/** Recognises what people paste in place of IR text, and says how to make IR from it. */

const CLANG = '-S -emit-llvm -O1';

/** Text decoding has already mangled the bytes that are not ASCII. */
export function describeBinary(text: string): string | undefined {
  const head = text.slice(0, 4096);
  if (/^BC[^\s\w]/.test(head) || (head.slice(2, 4) === '\x17\x0b' && head.includes('BC'))) {
    return "This is LLVM bitcode, not IR text. Make text from it with 'llvm-dis file.bc -o file.ll'.";
  }
  if (head.startsWith('\x7fELF')) {
    return `This is compiled machine code, not LLVM IR. Make IR from its source with 'clang ${CLANG} file.c'.`;
  }
  if (!head.includes('\0')) return undefined;
  // The byte-order mark of UTF-16 decodes as two lost bytes.
  const isWide = /^\uFFFD{2}.?\0/s.test(head) || head.split('\0').length > head.length / 3;
  return isWide ? 'This text is saved as UTF-16. Save it as UTF-8.' : 'This is a binary file, not LLVM IR text.';
}

const languages: readonly [pattern: RegExp, message: string][] = [
  [
    /^[ \t]*(\.(text|globl|section|file|p2align|cfi_\w+|abiversion|intel_syntax)\b|(mov[a-z]*|push[lq]?|blr|ldr|stp|lea[lq]?|xor[lq]?|addi)([ \t]+[^\s=(]|$))/m,
    `This looks like assembly, not LLVM IR. Make IR from its source with 'clang ${CLANG} file.c'.`,
  ],
  [
    /^[ \t]*(pub )?(unsafe )?fn \w+/m,
    "This looks like Rust, not LLVM IR. Make IR from it with 'rustc -O --crate-type=lib --emit=llvm-ir file.rs'.",
  ],
  [
    /\b(uniform|varying) (int|float)|\bforeach ?\(/,
    "This looks like ISPC, not LLVM IR. Make IR from it with 'ispc --emit-llvm-text file.ispc -o file.ll'.",
  ],
  [
    /\bstd::|^[ \t]*(template ?<|namespace |class \w)/m,
    `This looks like C++, not LLVM IR. Make IR from it with 'clang++ ${CLANG} file.cpp'.`,
  ],
  [
    /^[ \t]*(#[ \t]*(include|define|pragma)\b|(typedef|struct|static|extern|unsigned|void|int|long|short|char|float|double|u?int\d+_t|size_t)\b[^\n@%(;{]*[(;{])/m,
    `This looks like C, not LLVM IR. Make IR from it with 'clang ${CLANG} file.c'.`,
  ],
];

/** For text that defines no function in IR. */
export function describeLanguage(text: string): string | undefined {
  const head = text.slice(0, 20_000);
  return languages.find(([pattern]) => pattern.test(head))?.[1];
}
