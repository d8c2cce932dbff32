import { describe, expect, test } from 'vitest';
import { compile } from '../src';
import { assembleWithGnu, hasGnuAssembler } from './support/hosted';
import { sharedIrFiles } from './support/shared';
import { assemble, hasTools, machines } from './support/toolchain';

const files = ['frontends', 'subzero', 'ispc', 'polly', 'ppc-swaps']
  .flatMap((directory) => sharedIrFiles(`corpus/${directory}`))
  .filter(({ name }) => !name.startsWith('as-pasted'));

const UNSUPPORTED =
  /inline assembly for|funclets|operation on (ppc_fp128|x86_fp80)|the long double of|scalable vectors|another target's intrinsic|not that of (aarch64|riscv|wasm|armv7|i686)|places it unlike wasm|not supported on WebAssembly|-bit pointers and the target|cannot become a jump on wasm|only for internal functions/i;

describe.skipIf(files.length === 0 || !hasTools('llvm-mc-22'))('the corpus', () => {
  test.each(Object.keys(machines))(
    'assembles for %s, but for functions that name an unsupported feature',
    (target) => {
      const faults = files.flatMap(({ name, text }) => {
        const output = compile(text, { target });
        const errors = output.diagnostics.filter(
          ({ severity, message }) => severity === 'error' && !UNSUPPORTED.test(message),
        );
        try {
          assemble(target, output.text);
          if (hasGnuAssembler(target)) assembleWithGnu(target, output.text);
        } catch (error) {
          return [`${name}: ${error.message.slice(0, 300)}`];
        }
        return errors.map(({ line, message }) => `${name}:${line}: ${message.slice(0, 300)}`);
      });
      expect(faults).toEqual([]);
    },
    600_000,
  );
});
