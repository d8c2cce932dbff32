import { CLANG } from '../compiler/ir/reader/foreign';

/** How to get the IR out of other compilers that gives the best code here. */
export const irCommands: readonly { title: string; note: string; command: string }[] = [
  {
    title: 'clang',
    note: 'For code that needs your own headers. The IR has all that an optimiser may use, and none of its work. Add --target=powerpc64le-linux-gnu or --target=aarch64-linux-gnu for those ABIs.',
    command: `clang ${CLANG} -g -fno-discard-value-names kernel.c`,
  },
  {
    title: 'rustc',
    note: 'Mark each function #[unsafe(no_mangle)], or rustc may leave a small one out.',
    command:
      'rustc --crate-type=lib -O -C panic=abort -C no-vectorize-loops -C no-vectorize-slp -C llvm-args=-unroll-runtime=false --emit=llvm-ir kernel.rs',
  },
  {
    title: 'ispc',
    note: 'At -O0 the masks are still there for mask-simplify to fold.',
    command: 'ispc kernel.ispc -O0 --target=sse4-i32x4 --emit-llvm-text -o kernel.ll',
  },
  {
    title: 'Compiler Explorer',
    note: 'Give clang these options and copy the output, or copy its LLVM IR pane. Lanewise reads filtered output too, and says what it assumed.',
    command: '-O2 -Xclang -disable-llvm-passes -g0 -emit-llvm -fno-discard-value-names',
  },
  {
    title: 'LLVM’s own passes',
    note: 'Drop dump.txt here to see and check each of LLVM’s passes. opt and llc take the two options as they are, and rustc takes them in -C llvm-args, with -C codegen-units=1.',
    command:
      'clang -O2 -c -fno-discard-value-names -mllvm -print-changed -mllvm -print-module-scope kernel.c 2> dump.txt',
  },
  {
    title: 'LLVM’s remarks',
    note: 'Drop kernel.c and kernel.opt.yaml here, to see LLVM’s verdict on each loop beside ours. What -Rpass prints can be pasted too.',
    command: 'clang -O2 -c -fsave-optimization-record kernel.c',
  },
];
