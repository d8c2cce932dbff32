import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CXX_LIBRARIES, judgeExceptions } from '../../fuzz/exceptions';
import { Session } from '../../src/compiler/pipeline/session';
import { targets } from '../../src/compiler/targets';
import { canHost, runHosted } from '../support/hosted';
import { assemble, hasTools, machines, runTool } from '../support/toolchain';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

function assemblyOf(ir, settings) {
  const session = new Session({ verify: true });
  session.load(String(ir));
  const { text, diagnostics } = session.output('asm', settings);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return text;
}

const irOf = (name, target, ...flags) =>
  runTool(
    'clang-22',
    [`--target=${machines[target].triple}`, '-w', '-fPIC', '-S', '-emit-llvm', ...flags, '-o', '-', '-'],
    read(name),
  );

const PROMISED = `~second ~first base 7
any 2.5
~built local
tag 70 tag 79 allowed 3
replaced by u
released 4 text
terminated
`;

for (const [index, { name: target }] of targets.entries()) {
  // Each architecture has two targets, and so meets both assemblers and both forms.
  const [toolchain, level, passes] = index % 2 === 0 ? ['gnu', '-O0', undefined] : ['llvm', '-O2', []];
  test.runIf(canHost(target))(`on ${target}, C++ and C handle exceptions as the languages promise`, () => {
    const build = (name, ...flags) => assemblyOf(irOf(name, target, level, ...flags), { target, passes });
    const files = {
      'language.s': build('language.cpp', '-xc++', '-std=c++14'),
      'cleanup.s': build('cleanup.c', '-xc', '-fexceptions'),
    };
    const { status, stdout } = runHosted(target, toolchain, { files, flags: CXX_LIBRARIES });
    expect({ status, output: String(stdout) }).toEqual({ status: 0, output: PROMISED });
  });

  test.runIf(canHost(target))(`on ${target}, a random program's handlers see its values`, () => {
    expect(judgeExceptions(index + 1, target).verdict).toBeUndefined();
  });
}

test.runIf(process.arch === 'x64' && hasTools('rustc', 'llvm-mc-22'))('a Rust panic drops and is caught', () => {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-test-'));
  try {
    const rustc = (source, ...flags) => runTool('rustc', ['--edition=2021', ...flags, '-'], source);
    const ir = rustc(read('panics.rs'), '--crate-type=lib', '--emit=llvm-ir=-');
    const [object, program] = [join(folder, 'ours.o'), join(folder, 'program')];
    writeFileSync(object, assemble('x86_64-sse4', assemblyOf(ir, { target: 'x86_64-sse4' })));
    rustc(
      'extern "C" { fn run(); } fn main() { unsafe { run() } }',
      '-Cprefer-dynamic',
      '-Crpath',
      `-Clink-arg=${object}`,
      '-o',
      program,
    );
    expect(spawnSync(program, { encoding: 'utf8' }).stdout).toBe('~2 ~1 6\n~2 ~1 0\n~3 42\n');
  } finally {
    rmSync(folder, { recursive: true });
  }
});
