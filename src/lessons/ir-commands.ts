/** How to get IR out of other compilers. */
export const irCommands: readonly { title: string; note: string; command: string }[] = [
  {
    title: 'clang, to watch every pass',
    note: 'Unoptimised IR leaves all the work to Lanewise.',
    command: 'clang -O0 -S -emit-llvm -fno-discard-value-names kernel.c',
  },
  {
    title: 'clang, to watch the vectoriser',
    note: 'Tidy IR whose loops are still scalar. Add --target=powerpc64le-linux-gnu or --target=aarch64-linux-gnu for those ABIs.',
    command:
      'clang -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -S -emit-llvm -fno-discard-value-names kernel.c',
  },
  {
    title: 'rustc',
    note: 'Mark each function #[unsafe(no_mangle)], or rustc may leave a small one out.',
    command:
      'rustc --crate-type=lib -O -C panic=abort -C no-vectorize-loops -C no-vectorize-slp --emit=llvm-ir kernel.rs',
  },
  {
    title: 'ispc',
    note: 'At -O0 the masks are still there for mask-simplify to fold.',
    command: 'ispc kernel.ispc -O0 --target=sse4-i32x4 --emit-llvm-text -o kernel.ll',
  },
  {
    title: 'Compiler Explorer',
    note: 'Give clang these options and copy the output, or copy its LLVM IR pane. Lanewise reads filtered output too, and says what it assumed.',
    command: '-O1 -g0 -emit-llvm -fno-discard-value-names',
  },
  { title: 'Bitcode', note: 'Turn it into text first.', command: 'llvm-dis kernel.bc -o kernel.ll' },
];
