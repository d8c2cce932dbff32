import { expect, test } from 'vitest';
import { InstructionPrinter } from '../../src/compiler/codegen/emit/instructions';
import { machine } from '../../src/compiler/codegen/machine';
import { instruction } from '../../src/compiler/codegen/row';
import { targets as ppc64leTargets } from '../../src/compiler/targets/ppc64le';

function printed(row) {
  const lines = [];
  new InstructionPrinter(ppc64leTargets[0], undefined).print(machine(row), lines);
  return lines.map(({ text }) => text.trim());
}

test('a copy of a row with another template does not change how the row prints', () => {
  const row = instruction({ asm: 'sync', operands: {}, doc: 'Waits.', run: () => {} });
  expect(printed({ ...row, asm: 'isync\nnop' })).toEqual(['isync', 'nop']);
  expect(printed(row)).toEqual(['sync']);
});
