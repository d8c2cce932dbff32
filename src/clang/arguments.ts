/** What clang is told: to make unoptimised IR for one target, from our headers, with the user's flags. */
import { split } from 'shlex';
import type { ClangLanguage } from './language';

/** Where the headers that ship are mounted. It is apart, so that `-I` can name the machine's own folders. */
export const HEADERS_ROOT = '/usr/include/lanewise';

export interface ClangTarget {
  readonly triple: string;
  readonly clangFlags: readonly string[];
}

export interface UserFlags {
  readonly kept: readonly string[];
  /** About those that were left out. */
  readonly warnings: readonly string[];
}

/** Flags that would undo what Lanewise asks of clang, with the reason, if it is not obvious. */
const overruled: readonly [pattern: RegExp, reason?: string][] = [
  [/^-(O[0-4]?|g([0-3]|gdb\d?|line-tables-only)?|c|S|emit-llvm|pipe|pthread|[lL].+|Wl,.*)$/],
  [/^-(O[szg]|f(no-)?(tree-)?(slp-)?vectorize|flto.*|mllvm|Rpass.*)$/, "the optimising is Lanewise's own"],
  [/^-(m(arch|cpu|tune)=.*|-target=.*|target|arch|m32|m64|mx32)$/, 'the chosen target decides the machine'],
  [/^-(o.*|E|M[MDPG]?|MMD|M[FTQ]|fsyntax-only|save-temps.*|###|v|-version|-?help)$/, 'clang only makes IR here'],
  [/^-x/, 'the language is chosen apart from the flags'],
  [/^-stdlib=(?!libc\+\+$)/, 'the C++ library is libc++'],
];
const TAKES_NEXT_WORD = /^-(o|x|target|arch|mllvm|M[FTQ])$/;

/** Splits them as a shell would. Throws if a quotation is not closed. */
export function readFlags(text: string): UserFlags {
  const words = split(text);
  const kept: string[] = [];
  const warnings: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const flag = word;
    const rule = overruled.find(([pattern]) => pattern.test(flag));
    if (!rule) kept.push(flag === '-Ofast' ? '-ffast-math' : flag);
    const whole = rule && TAKES_NEXT_WORD.test(flag) ? [flag, ...words.splice(0, 1)].join(' ') : flag;
    if (rule?.[1]) warnings.push(`${whole} is left out: ${rule[1]}`);
  }
  return { kept, warnings };
}

/** Without the input and the output. */
export function argumentsFor(language: ClangLanguage, target: ClangTarget, flags: readonly string[]): string[] {
  const isCxx = language === 'c++';
  return [
    `--target=${target.triple}`,
    ...target.clangFlags,
    // At -O2 the IR has types for alias analysis, lifetimes and inline bodies. No pass runs on it.
    ...['-O2', '-Xclang', '-disable-llvm-passes', '-fno-discard-value-names', '-g', '-gno-key-instructions'],
    ...['-fdebug-compilation-dir=.', '-nostdinc', '-fopenmp-simd', '-Qunused-arguments'],
    ...flags,
    ...[...(isCxx ? ['c++/v1'] : []), 'clang/include', 'libc'].flatMap((folder) => [
      '-isystem',
      `${HEADERS_ROOT}/${folder}`,
    ]),
    ...['-fno-color-diagnostics', '-fno-caret-diagnostics', '-fdiagnostics-print-source-range-info'],
    // A message is underlined where it is, whatever `#line` says.
    ...['-Xclang', '-fno-diagnostics-use-presumed-location'],
  ];
}
