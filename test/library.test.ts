import { expect, test } from 'vitest';
import { compile } from '../src';

const source = 'define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n';

test.each([
  [[Buffer.from(source)], TypeError, /source must be a string/],
  [[source, null], TypeError, /second argument must be an object/],
  [[source, 'x86_64-avx2'], TypeError, /second argument must be an object/],
  [[source, { passes: 'none' }], TypeError, /passes must be an array.*\[\] for none/],
  [[source, { disable: [1] }], TypeError, /disable must be an array/],
  [[source, { options: ['slp.force=true'] }], TypeError, /options must be an object/],
  [[source, { disabled: ['dce'] }], RangeError, /no key "disabled"; choose from .*disable/],
  [[source, { passes: ['gvn'] }], RangeError, /no pass "gvn"/],
  [[source, { emit: 'obj' }], RangeError, /"asm" or "ir"/],
])('wrong arguments %# are refused', (args, kind, message) => {
  expect(() => compile(...args)).toThrow(kind);
  expect(() => compile(...args)).toThrow(message);
});

test('a key that is undefined has its default', () => {
  expect(compile(source, { target: undefined, passes: undefined, options: undefined })).toEqual(compile(source));
});

test('diagnostics have only the declared fields', () => {
  expect(compile(source.replace('add', 'ad')).diagnostics).toStrictEqual([
    { severity: 'note', line: 1, column: 1, message: expect.stringContaining('datalayout') },
    { severity: 'error', line: 2, column: 8, message: expect.stringContaining("'ad'"), function: 'f' },
  ]);
});
