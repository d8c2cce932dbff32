/** What the fuzzers that write C or C++ share: Lanewise compiles clang's IR, and a program judges the result. */
import type { Settings } from '../src/compiler/pipeline/results';
import { Session } from '../src/compiler/pipeline/session';
import type { Outcome } from '../test/support/toolchain';
import type { Fault, Observer } from './judge';

/** The second has lifetime markers and types for aliasing. */
export const UNOPTIMISED_FORMS = [['-O0'], ['-O2', '-Xclang', '-disable-llvm-passes']];

export interface Judgement {
  readonly ir: string;
  /** `endless` if clang's own build does not finish. */
  readonly verdict: Fault | 'endless' | undefined;
}

/** `run` may throw if the assembly cannot be built. */
export function judgeIr(
  ir: string,
  settings: Settings,
  run: (assembly: string) => Judgement['verdict'],
  observer?: Observer,
): Judgement {
  const session = new Session({ verify: true });
  const { functions } = session.load(ir);
  const { text, diagnostics } = session.output('asm', settings);
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) return { ir, verdict: { kind: 'compile', message: error.message } };
  if (observer) for (const { name } of functions) observer(session.compile(name, settings));
  try {
    return { ir, verdict: run(text) };
  } catch (failure) {
    return { ir, verdict: { kind: 'build', message: (failure as Error).message } };
  }
}

export function compareOutcomes(ours: Outcome, expected: Outcome): Fault | undefined {
  if (ours.status !== 0) return { kind: 'crash', message: `it ends with ${ours.status}` };
  return ours.stdout.equals(expected.stdout)
    ? undefined
    : { kind: 'wrong', message: "its output differs from clang's" };
}
