import { expect, test } from 'vitest';
import { InstructionPrinter } from '../../src/compiler/codegen/emit/instructions';
import { machine } from '../../src/compiler/codegen/machine';
import { instruction } from '../../src/compiler/codegen/row';
import { loadedTarget } from '../../src/compiler/targets/loaded';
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

test('hover text names the registers that an x86 instruction uses without saying so', () => {
  const target = loadedTarget('x86_64-avx2');
  for (const row of target.rows()) {
    const implicit = row.specs.flatMap((spec, index) =>
      'fixed' in spec && spec.fixed !== undefined && !row.asm.includes(`{${row.names[index]}}`)
        ? spec.class.spell(spec.fixed)
        : [],
    );
    if (implicit.length > 0) expect(new Set(row.doc.match(/%\w+/g)), row.asm).toEqual(new Set(implicit));
  }
});
