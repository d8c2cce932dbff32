// What Lanewise itself says of inline assembly, with no other tool.
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { runProgram } from '../../src/compiler/pipeline/run';
import { load, targetNames } from '../exec/support';

const main = (statement) => `define i32 @main() {\n  ${statement}\n  ret i32 0\n}\n`;
const plain = main('call void asm sideeffect "nop", ""()');
const jumping = main('callbr void asm "nop", "!i"() to label %next [label %next]\nnext:');

test.each([undefined, ...targetNames.filter((name) => name !== 'wasm32-simd')])(
  'a run stops at a statement, on %s',
  (target) => {
    for (const source of [plain, jumping]) {
      const { module, plan } = load(source, { target });
      const { error } = runProgram(module, () => plan, { form: target ? 'asm' : 'ir' });
      expect(error.message).toContain('is inline assembly, which Lanewise cannot run');
    }
  },
);

test("another architecture's assembly gets an error at its line", () => {
  const source = `target triple = "x86_64-unknown-linux-gnu"\nmodule asm "nop"\n${plain}`;
  const errors = compile(source, { target: 'aarch64-neon' }).diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ line }) => line).sort()).toEqual([2, 4]);
  for (const { message } of errors) expect(message).toContain('for x86_64-unknown-linux-gnu cannot be compiled');
});

test('module assembly that only names symbols suits every architecture', () => {
  const source = 'target triple = "x86_64-unknown-linux-gnu"\nmodule asm ".globl _ZSt21ios_base_library_initv"';
  expect(compile(source, { target: 'ppc64le-pwr8' })).toMatchObject({
    ok: true,
    text: expect.stringContaining('.globl _ZSt21'),
  });
});
