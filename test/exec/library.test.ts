/** The expected values are glibc's. */
import { expect, test } from 'vitest';
import { formatText } from '../../src/compiler/exec/printf';
import { floatFromNumber } from '../../src/compiler/ir/arithmetic';
import { runProgram } from '../../src/compiler/pipeline/run';
import { load } from './support';

function run(source) {
  const { module, plan } = load(source, { passes: [] });
  return runProgram(module, () => plan, { form: 'ir' });
}

test.each([
  ['%.0f', 2.5, '2'],
  ['%.2f', 0.125, '0.12'],
  ['%.2f', 0.375, '0.38'],
  ['%.1e', 125, '1.2e+02'],
  ['%.0e', 9.5, '1e+01'],
  ['%g', 100000.5, '100000'],
  ['%g', 0.00001, '1e-05'],
  ['%g', 0, '0'],
  ['%#g', 1, '1.00000'],
  ['%#.0f', 3, '3.'],
  ['%.1f', 1e22, '10000000000000000000000.0'],
  ['%+08.2f', -1.5, '-0001.50'],
  ['%05f', Infinity, '  inf'],
  ['%#x', 0n, '0'],
  ['%#X', 255n, '0XFF'],
  ['%#o', 8n, '010'],
  ['%.0d', 0n, ''],
  ['%05.2d', 7n, '   07'],
  ['%p', 0n, '(nil)'],
])('printf spells %s of %s as "%s"', (format, value, text) => {
  const bits = typeof value === 'bigint' ? value : floatFromNumber('double', value);
  expect(formatText(format, [bits], () => '')).toBe(text);
});

test('printf reads a string up to its precision, and no further', () => {
  const text = 'x'.repeat(100);
  const { output } = run(`@format = constant [7 x i8] c"%.100s\\00"
    @unterminated = constant [100 x i8] c"${text}"
    define i32 @main() {
      %n = call i32 (ptr, ...) @printf(ptr @format, ptr @unterminated)
      ret i32 %n
    }`);
  expect(output).toBe(text);
});

test.each([
  ['ldexp(double 0.5, i32 1024)', '8.98846567431158e+307'],
  ['ldexp(double 0x7FE0000000000000, i32 -2097)', '5e-324'],
  ['ldexp(double -0.0, i32 2147483647)', '-0.0'],
  ['ldexp(double -1.0, i32 -2147483648)', '-0.0'],
  ['pow(double -1.0, double 0x7FF0000000000000)', '1.0'],
])('%s is %s', (call, result) => {
  expect(run(`define double @main() {\n%x = call double @${call}\nret double %x\n}`).result).toBe(result);
});
