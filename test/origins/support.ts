import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';
import { runTool } from '../support/toolchain';

export const readTestFile = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

/** As the page's clang makes it: for optimising, but not optimised. */
export const UNOPTIMISED = ['-O2', '-Xclang', '-disable-llvm-passes'];

/** The text counts as the file `name`. */
export function irOf(name, text, flags = ['-g', ...UNOPTIMISED]) {
  const language = name.endsWith('.c') ? 'c' : 'c++';
  const fixed = ['--target=x86_64-linux-gnu', '-S', '-emit-llvm', '-o', '-', '-x', language, '-'];
  return runTool('clang-22', [...flags, ...fixed], text)
    .toString()
    .replaceAll('"<stdin>"', `"${name}"`);
}

export function loaded(ir, written?) {
  const session = new Session({ verify: true });
  const { diagnostics } = session.load(ir, [], written);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return session;
}

/** Runs `opt`, which must have nothing to warn of. LLVM drops broken debug information with only a warning. */
export function optQuietly(ir, ...flags) {
  const options = { input: ir, encoding: 'utf8', maxBuffer: 1 << 28 } as const;
  const { status, stdout, stderr } = spawnSync('opt-22', ['-S', ...flags], options);
  expect(stderr.slice(0, 2000)).toBe('');
  expect(status).toBe(0);
  return stdout;
}
