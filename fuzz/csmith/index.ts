/** Csmith's random C programs, from clang's unoptimised IR. Each must give the checksum that `clang -O0` gives. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assemble, linkAndRun, machines, runTool } from '../../test/support/toolchain';
import { compareOutcomes, type Judgement, judgeIr, UNOPTIMISED_FORMS } from '../from-clang';

const INCLUDES = [fileURLToPath(new URL('.', import.meta.url)), '/usr/include/csmith'].map((path) => `-I${path}`);
/** Some programs never end. Ours get longer, so that a slow one is not taken for wrong. */
const REFERENCE_SECONDS = 1;
const OUR_SECONDS = 20;

function generate(seed: number): string {
  // Csmith leaves a file in its working directory.
  const cwd = mkdtempSync(join(tmpdir(), 'lanewise-csmith-'));
  const { stdout } = spawnSync('csmith', ['--seed', String(seed), '--no-argc'], { cwd, encoding: 'utf8' });
  rmSync(cwd, { recursive: true });
  return stdout;
}

export function judgeCsmith(seed: number, target: string, form: number): Judgement {
  const source = generate(seed);
  const clang = (seconds: number, ...flags: string[]): Buffer => {
    const common = [`--target=${machines[target].triple}`, '-xc', '-w', '-ffreestanding', '-fbuiltin', ...INCLUDES];
    return runTool('clang-22', [...common, `-DSECONDS=${seconds}`, ...flags, '-o', '-', '-'], source);
  };
  const ir = String(clang(OUR_SECONDS, ...UNOPTIMISED_FORMS[form % UNOPTIMISED_FORMS.length], '-S', '-emit-llvm'));
  return judgeIr(ir, { target }, (assembly) => {
    const expected = linkAndRun(target, [clang(REFERENCE_SECONDS, '-O0', '-c')]);
    if (expected.status !== 0) return 'endless';
    return compareOutcomes(linkAndRun(target, [assemble(target, assembly)]), expected);
  });
}
