// `npm run bench programs` runs them all. This is the one that is quick to compile.
import { expect, test } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';
import '../../src/compiler/targets';
import { canHost, runHosted } from '../support/hosted';
import { programs, unoptimisedIr } from './programs';

const interpreter = programs.find(({ file }) => file === 'interpreter.c');

for (const target of ['x86_64-avx2', 'aarch64-neon', 'ppc64le-pwr8']) {
  test.runIf(canHost(target))(`on ${target}, the interpreter counts its primes, with a jump for each handler`, () => {
    const session = new Session({ verify: true });
    session.load(unoptimisedIr(interpreter, target));
    const { text } = session.output('asm', { target });
    const { status, stdout } = runHosted(target, 'llvm', { files: { 'program.s': text } });
    expect({ status, digest: String(stdout) }).toEqual({ status: 0, digest: '8b1ee0575fd77280\n' });
    expect(text.match(/^\s+(jmpq\s+\*|br\s+x|bctr$)/gm).length).toBeGreaterThan(12);
  });
}
