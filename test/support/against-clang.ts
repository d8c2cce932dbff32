/** Programs in C or C++ that Lanewise compiles from clang's IR, and that clang compiles alone to judge it. */
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';
import { runHosted } from './hosted';
import { machines, runTool } from './toolchain';

export function assemblyOf(ir, settings) {
  const session = new Session({ verify: true });
  session.load(String(ir));
  const { text, diagnostics } = session.output('asm', settings);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return text;
}

export function irOf(source: URL, target, ...flags) {
  const args = [
    `--target=${machines[target].triple}`,
    ...(target.startsWith('riscv') ? ['-march=rv64gcv'] : (machines[target].clangFlags ?? [])),
    '-w',
    '-fPIC',
    '-S',
    '-emit-llvm',
    ...flags,
    '-o',
    '-',
    '-',
  ];
  return String(runTool('clang-22', args, readFileSync(source, 'utf8')));
}

/** `builds` has a toolchain and settings for each time that Lanewise is to compile `ir`. */
export function expectLikeClang(ir, target, builds, flags = []) {
  const linesOf = (toolchain, files, ...more) => {
    const { status, stdout } = runHosted(target, toolchain, { files, flags: [...flags, ...more] });
    return [...String(stdout).split('\n'), status];
  };
  const wanted = linesOf(
    'llvm',
    { 'main.ll': ir },
    '-O0',
    ...(target.startsWith('riscv') ? ['-march=rv64gcv'] : (machines[target].clangFlags ?? [])),
  );
  expect(wanted.at(-1)).toBe(0);
  for (const { toolchain, ...settings } of builds)
    expect(linesOf(toolchain, { 'main.s': assemblyOf(ir, { target, ...settings }) })).toEqual(wanted);
}
