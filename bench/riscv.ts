/** The instructions that RISC-V code executes, beside LLVM's, with vectors of 128 bits. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type Row, ratioRow } from './rows';

interface Counted {
  readonly kernel: string;
  readonly counts: readonly [ours: number, llvm: number];
}

const COUNTER = fileURLToPath(new URL('count-instructions.mjs', import.meta.url));

export function* riscvRows(): Generator<Row> {
  for (const suite of [undefined, 'hard-loops', 'nests']) {
    const args = [COUNTER, ...(suite ? ['--suite', suite] : [])];
    const kernels: Counted[] = JSON.parse(execFileSync('node', args, { encoding: 'utf8' }));
    const ratios = kernels.map(({ counts: [ours, llvm] }) => ours / llvm);
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    const worst = ratios.indexOf(Math.max(...ratios));
    yield ratioRow(`RISC-V instructions executed, \`${suite ?? 'kernels'}\`, geometric mean`, mean, 1);
    yield { work: `The same, worst kernel (\`${kernels[worst].kernel}\`)`, ours: ratios[worst].toFixed(2), peer: '1' };
  }
}
