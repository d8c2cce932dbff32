import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { runHosted } from '../support/hosted';
import { canRun } from '../support/toolchain';

const NAMES = ['exp', 'exp2', 'log', 'log2', 'log10', 'sin', 'cos', 'tanh', 'pow'];

const kernel = (name, type, flags = 'afn') => `
define void @${name}_${type}(ptr noalias %out, ptr %xs, ptr %ys, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %xp = getelementptr ${type}, ptr %xs, i64 %i
  %x = load ${type}, ptr %xp
  %yp = getelementptr ${type}, ptr %ys, i64 %i
  %y = load ${type}, ptr %yp
  %r = call ${flags} ${type} @llvm.${name}.${type === 'float' ? 'f32' : 'f64'}(${type} %x${name === 'pow' ? `, ${type} %y` : ''})
  %op = getelementptr ${type}, ptr %out, i64 %i
  store ${type} %r, ptr %op
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`;

const source = NAMES.flatMap((name) => ['float', 'double'].map((type) => kernel(name, type))).join('\n');

// With and without fused multiply-adds, and with scalable vectors.
for (const target of ['x86_64-sse4', 'x86_64-avx2', 'aarch64-sve']) {
  test.runIf(canRun(target))(`each function keeps the error bound that its remark states, on ${target}`, () => {
    const { text, report } = compile(source, { target, options: { 'vectorize.lanes': 4 } });
    const bounds = new Map(
      report.remarks
        .filter(({ code }) => code === 'maths')
        .map((remark) => [remark.function, Number(/within (\d+)/.exec(remark.message)[1])]),
    );
    const files = { 'kernels.s': text, 'main.c': readFileSync(new URL('maths.c', import.meta.url), 'utf8') };
    const errors = runHosted(target, 'llvm', { files, flags: ['-O1', '-lm'] })
      .stdout.toString()
      .trim()
      .split('\n');
    expect(errors).toHaveLength(2 * NAMES.length);
    expect(errors.filter((line) => !(Number(line.split(' ')[1]) <= bounds.get(line.split(' ')[0])))).toEqual([]);
  });
}

test('without afn the call stays, and the remark offers the flag', () => {
  const { text, report } = compile(kernel('exp', 'float', ''), { target: 'x86_64-avx2' });
  expect(text).toContain('expf');
  expect(report.remarks.find(({ code }) => code === 'call').message).toContain('lacks the afn flag');
});
