/** The findings that need no program beside them, or only their other half. The tests of each kind use the rest. */
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { compile } from '../src';
import { irOf } from './support/against-clang';
import { describeFileTests } from './support/file-tests/runner';
import { assembleWithGnu, canHost, runHosted } from './support/hosted';
import { irFilesIn } from './support/shared';
import { assemble, compileWithLlvm, linkAndRun, runAssembly } from './support/toolchain';

const SELF_CHECKING =
  /^crashes\/|inline-big-frame|named-like-register|minnum-signed|canonicalize|ctlz-one-operand|number-touches-type|retired-x86/;

describeFileTests(
  'findings',
  irFilesIn('test/findings')
    .filter(({ name }) => SELF_CHECKING.test(name))
    .map((file) => ({ ...file, text: `${file.text}\n; run: @main() == 0\n` })),
);

const [POWER, ARM, X86] = ['ppc64le-pwr9', 'aarch64-neon', 'x86_64-avx2'];
const finding = (name) => readFileSync(new URL(`findings/wrong-code/${name}`, import.meta.url), 'utf8');
const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error');

function ours(name, target) {
  const output = compile(finding(name), { target });
  expect(errorsOf(output)).toEqual([]);
  return output.text;
}

describe.skipIf(![POWER, ARM, X86].every(canHost))('findings of wrong code', () => {
  test.each([
    ['abi-power-fastcc', POWER],
    ['abi-power-vector-int128', POWER],
    ['abi-x86-coldcc', X86],
    ['abi-x86-three-floats', X86],
  ])("%s returns 0 with either half in LLVM's code", (name, target) => {
    const halves = [`${name}.ll`, `${name}.callee.ll`];
    for (const [own, other] of [halves, halves.toReversed()]) {
      const objects = [assemble(target, ours(own, target)), compileWithLlvm(target, finding(other), '-O2')];
      expect(linkAndRun(target, objects).status).toBe(0);
    }
  });

  test.each([POWER, ARM, X86])('heap memory keeps its last value across longjmp on %s', (target) => {
    expect(runHosted(target, 'llvm', { files: { 'a.s': ours('setjmp-heap-value.ll', target) } }).status).toBe(0);
  });

  test.each(['layout-32-bit-pointers', 'missing-struct-takes-64-bytes', 'varargs-from-x86-triple'])(
    '%s returns 0 or is refused',
    (name) => {
      for (const target of [POWER, ARM, X86]) {
        const output = compile(finding(`${name}.ll`), { target });
        if (output.ok) expect(runAssembly(target, output.text)).toBe(0);
        else expect(errorsOf(output)[0].message).toMatch(/32-bit pointer|is not defined|va_list/);
      }
    },
  );

  test('GNU as takes the code for POWER9 with no flag', () => {
    expect(assembleWithGnu(POWER, ours('gnu-as-power9.ll', POWER)).length).toBeGreaterThan(0);
  });

  test('no protection is dropped', () => {
    const text = ours('hardening-dropped-silently.ll', X86);
    for (const sign of [/%fs:40/, /endbr64/, /\$4096, %rsp/, /%rsp, %rbp/, /xorl\s+%edi, %edi/])
      expect(text).toMatch(sign);
  });

  test('a layout that LLVM rejects is an error at its line', () => {
    expect(errorsOf(compile(finding('datalayout-passed-through.ll')))).toMatchObject([{ line: 3 }]);
  });
});

describe.skipIf(!canHost(X86))('findings of missed loops', () => {
  const folder = new URL('findings/missed/', import.meta.url);
  const forms = { O0: ['-O0'], O2: ['-O2', '-fno-vectorize', '-fno-slp-vectorize', '-fno-unroll-loops'] };
  const cases = readdirSync(folder)
    .filter((name) => name.endsWith('.c'))
    .flatMap((name) => Object.keys(forms).map((form) => [name, form]));

  test.each(cases)('every kernel of %s is vectorised, from -%s', (name, form) => {
    const flags = [
      ...forms[form],
      '-xc',
      `-I${fileURLToPath(folder)}`,
      ...(/softmax/.test(name) ? ['-ffast-math'] : []),
    ];
    const ir = irOf(new URL(name, folder), X86, ...flags);
    const { text, report } = compile(ir, { target: X86 });
    for (const [, kernel] of ir.matchAll(/^define .*@(k\w*)\(/gm)) {
      const remarks = report.remarks.filter((remark) => remark.function === kernel);
      const isVector = remarks.some(({ kind, pass }) => kind === 'applied' && /^(vectorize|slp)$/.test(pass));
      expect(isVector, kernel).toBe(true);
      const refusals = remarks.filter(({ kind, pass }) => kind === 'missed' && pass === 'vectorize');
      expect(refusals.filter(({ code }) => !/outer-loop|already-vector|run-time-test/.test(code))).toEqual([]);
    }
    if (ir.includes('@main')) expect(runHosted(X86, 'llvm', { files: { 'a.s': text } }).status).toBe(0);
  });
});
