import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile } from '../../src';

const define = (name, attributes = '') => `define void @${name}() ${attributes} {\n  ret void\n}\n`;
const triple = (text) => `target triple = "${text}"\n`;
const [x86, arm, power] = ['x86_64-pc-linux-gnu', 'aarch64-linux-gnu', 'powerpc64le-linux-gnu'].map(triple);
const cpu = (name) => define('f', `"target-cpu"="${name}"`);
const features = (list, name = 'f') => define(name, `"target-cpu"="generic" "target-features"="${list}"`);
const run = (command) => `; RUN: ${command} < %s | FileCheck %s\n`;

test.each([
  ['nothing', define('f'), 'ppc64le-pwr8'],
  ['a triple', x86 + define('f'), 'x86_64-sse4'],
  ['a triple that no target has', triple('loongarch64') + features('+avx2'), 'ppc64le-pwr8'],
  ['a RISC-V triple', triple('riscv64'), 'riscv64-v'],
  ['an i686 triple', triple('i686'), 'i686-sse4'],
  ['an Armv7 triple', triple('armv7a'), 'armv7-neon'],
  ['a baseline CPU', x86 + cpu('x86-64'), 'x86_64-sse4'],
  ['a level', x86 + cpu('x86-64-v3'), 'x86_64-avx2'],
  ['a named x86', x86 + cpu('skylake'), 'x86_64-avx2'],
  ['an x86 with AVX-512', x86 + cpu('skylake-avx512'), 'x86_64-avx512'],
  ['an x86 with only AVX', x86 + cpu('sandybridge'), 'x86_64-sse4'],
  ['a POWER10', power + cpu('pwr10'), 'ppc64le-pwr9'],
  ['an Arm with SVE', arm + cpu('neoverse-v2'), 'aarch64-sve'],
  ['an Arm without', arm + cpu('cortex-a72'), 'aarch64-neon'],
  ['a CPU alone', cpu('znver3'), 'x86_64-avx2'],
  ['a feature', x86 + features('+avx,+avx2,-avx512f'), 'x86_64-avx2'],
  ['a feature that implies another', arm + features('+sve2'), 'aarch64-sve'],
  ['a feature that is off', power + features('+vsx,-power9-vector'), 'ppc64le-pwr8'],
  ['a feature taken from a CPU', x86 + define('f', '"target-cpu"="haswell" "target-features"="-avx2"'), 'x86_64-sse4'],
  ['an attribute group', `${arm}${define('f', '#0')}attributes #0 = { "target-features"="+sve" }\n`, 'aarch64-sve'],
  ['functions for two machines', x86 + features('+avx2') + features('+sse2', 'g'), 'x86_64-sse4'],
  ['a function that says nothing', x86 + features('+avx2') + define('g'), 'x86_64-avx2'],
  ['a RUN line', run('llc -mtriple=powerpc64le-- -mcpu=pwr9') + define('f'), 'ppc64le-pwr9'],
  [
    'a RUN line with spaces and CR LF',
    `\uFEFF${run('llc --mtriple x86_64 -mattr avx2')}${define('f')}`.replaceAll('\n', '\r\n'),
    'x86_64-avx2',
  ],
  ['a RUN line in two parts', `; RUN: llc -march=x86-64 \\\n${run('-mattr=+avx2')}${define('f')}`, 'x86_64-avx2'],
  ['a RUN line beside a triple', run('opt -mattr=+sve -S') + arm + define('f'), 'aarch64-sve'],
  ['a RUN line against a triple', run('llc -mtriple=arm64') + x86 + define('f'), 'aarch64-neon'],
  [
    'the first RUN line that fits',
    run('llc -mtriple=mips') + run('llc -mtriple=x86_64') + run('llc -mtriple=arm64') + define('f'),
    'x86_64-sse4',
  ],
])('the default target follows %s', (_, source, target) => {
  expect(compile(source, { emit: 'ir' })).toMatchObject({ ok: true, target });
});

test("one of LLVM's tests compiles as it stands, unless a target is named", () => {
  const source = readFileSync('test/findings/remarks/run-line-ignored.ll', 'utf8');
  expect(compile(source).text).toMatch(/add\s+z0\.s, z0\.s, z1\.s/);
  expect(compile(source, { target: 'x86_64-avx2' }).target).toBe('x86_64-avx2');
});
