/** Csmith's random C programs, from clang's unoptimised IR. Each must give the checksum that `clang -O0` gives. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Session } from '../../src/compiler/pipeline/session';
import { assemble, linkAndRun, machines, runTool } from '../../test/support/toolchain';
import type { Fault } from '../judge';

const INCLUDES = [fileURLToPath(new URL('.', import.meta.url)), '/usr/include/csmith'].map((path) => `-I${path}`);
/** The second form has lifetime markers and types for aliasing. */
const FORMS = [['-O0'], ['-O2', '-Xclang', '-disable-llvm-passes']];
/** Some programs never end. Ours get longer, so that a slow one is not taken for wrong. */
const REFERENCE_SECONDS = 1;
const OUR_SECONDS = 20;

export interface CsmithResult {
  readonly ir: string;
  /** `endless` if clang's own build does not finish. */
  readonly verdict: Fault | 'endless' | undefined;
}

function generate(seed: number): string {
  // Csmith leaves a file in its working directory.
  const cwd = mkdtempSync(join(tmpdir(), 'lanewise-csmith-'));
  const { stdout } = spawnSync('csmith', ['--seed', String(seed), '--no-argc'], { cwd, encoding: 'utf8' });
  rmSync(cwd, { recursive: true });
  return stdout;
}

export function judgeCsmith(seed: number, target: string, form: number): CsmithResult {
  const source = generate(seed);
  const clang = (seconds: number, ...flags: string[]): Buffer => {
    const common = [`--target=${machines[target].triple}`, '-xc', '-w', '-ffreestanding', '-fbuiltin', ...INCLUDES];
    return runTool('clang-22', [...common, `-DSECONDS=${seconds}`, ...flags, '-o', '-', '-'], source);
  };
  const ir = String(clang(OUR_SECONDS, ...FORMS[form % FORMS.length], '-S', '-emit-llvm'));

  const session = new Session({ verify: true });
  session.load(ir);
  const { text, diagnostics } = session.output('asm', { target });
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) return { ir, verdict: { kind: 'compile', message: error.message } };

  const expected = linkAndRun(target, [clang(REFERENCE_SECONDS, '-O0', '-c')]);
  if (expected.status !== 0) return { ir, verdict: 'endless' };
  try {
    const { status, stdout } = linkAndRun(target, [assemble(target, text)]);
    if (status !== 0) return { ir, verdict: { kind: 'crash', message: `it ends with ${status}` } };
    const isRight = stdout.equals(expected.stdout);
    return { ir, verdict: isRight ? undefined : { kind: 'wrong', message: "its checksum differs from clang's" } };
  } catch (failure) {
    return { ir, verdict: { kind: 'build', message: (failure as Error).message } };
  }
}
