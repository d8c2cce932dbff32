/** The conformance kernels and suites as the scalar IR that clang makes of them. */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listedTarget } from '../src/compiler/targets/list';
import { CONFORMANCE } from './inputs';

const FOLDERS = ['kernels', 'suites/hard-loops', 'suites/nests'];
const FLAGS = '-O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -ffp-contract=off -ffreestanding -w'.split(' ');

export interface KernelFile {
  readonly folder: string;
  readonly name: string;
  readonly ir: string;
}

export function scalarKernels(target: string): KernelFile[] {
  const { triple, clangFlags } = listedTarget(target);
  const flags = [`--target=${triple}`, ...clangFlags, ...FLAGS, `-I${CONFORMANCE}/include`, '-S', '-emit-llvm', '-o-'];
  return FOLDERS.flatMap((folder) =>
    readdirSync(join(CONFORMANCE, folder)).map((file) => {
      const ir = execFileSync('clang-22', [...flags, join(CONFORMANCE, folder, file)], { encoding: 'utf8' });
      // `-fno-unroll-loops` leaves this hint, which would keep vector loops from being unrolled too.
      return { folder, name: basename(file, '.c'), ir: ir.replace('"llvm.loop.unroll.disable"', '"no.hint"') };
    }),
  );
}
