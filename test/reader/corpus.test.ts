import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readAndVerify } from '../../src/compiler/analysis/verifier';
import { printModule } from '../../src/compiler/ir/printer';
import { isDump } from '../../src/dumps/recognise';
import { sessionOn } from '../../src/dumps/session';
import { sharedIrFiles } from '../support/shared';
import { checkIr, hasTools } from '../support/toolchain';

const files = sharedIrFiles('corpus').filter(({ text }) => !isDump(text));
const dumps = sharedIrFiles('corpus').filter(({ text }) => isDump(text));

function expectationOf(path) {
  const listing = join(dirname(path), 'expected.json');
  return (existsSync(listing) && JSON.parse(readFileSync(listing, 'utf8')).files?.[basename(path)]) || {};
}

describe.runIf(files.length > 0)('the corpus', () => {
  test.each(files)('$name', ({ path, text }) => {
    const { module, diagnostics } = readAndVerify(text);
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);

    const { definedFunctions, instructions } = expectationOf(path);
    const functions = module.definitions();
    expect(functions.length).toBe(definedFunctions ?? text.match(/^define /gm).length);
    if (instructions) expect(functions.flatMap((fn) => fn.instructions()).length).toBe(instructions);

    const printed = printModule(module);
    expect(printModule(readAndVerify(printed).module)).toBe(printed);
    if (hasTools('llvm-as-22')) checkIr(printed);
  });

  test.each(dumps)('$name is a dump, whose last IR compiles', ({ text }) => {
    expect(sessionOn(text).output('asm', {})).toMatchObject({
      ok: true,
      text: expect.stringContaining('.cfi_endproc'),
    });
  });

  test('damaged text gives a printable module or located errors', () => {
    const small = files.filter(({ text }) => text.length < 12_000);
    const snippets = [
      ...'(){}[]<>,=*!"%@#\n0-',
      'i1 ',
      'void ',
      'label ',
      'define ',
      'undef',
      '99999999999999999999',
      '',
    ];
    const edit = fc.record({
      at: fc.nat(),
      length: fc.nat(12),
      insert: fc.oneof(fc.constantFrom(...snippets), fc.nat()),
    });
    const damage = (text, { at, length, insert }) => {
      const start = at % text.length;
      const added = typeof insert === 'string' ? insert : text.substr(insert % text.length, 2 * length);
      return text.slice(0, start) + added + text.slice(start + length);
    };
    const property = fc.property(
      fc.nat(small.length - 1),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      (index, edits) => {
        const text = edits.reduce(damage, small[index].text.replace(/^;.*\n/gm, ''));
        const { module, diagnostics } = readAndVerify(text);
        const lines = text.split('\n').length;
        const strays = diagnostics.filter(
          ({ line, column, message }) => !(line >= 1 && line <= lines && column >= 1) || message.startsWith('Internal'),
        );
        expect(strays).toEqual([]);
        printModule(module);
      },
    );
    fc.assert(property, { seed: 2, numRuns: Number(process.env.MUTATIONS ?? 1500), unbiased: true });
  });
});
