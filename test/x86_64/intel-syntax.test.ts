/** The judge is the assembler: both syntaxes must give the same object file. */
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { InstructionPrinter } from '../../src/compiler/codegen/emit/instructions';
import { MachineInstruction } from '../../src/compiler/codegen/machine';
import { NO_REG } from '../../src/compiler/codegen/registers';
import { targets } from '../../src/compiler/targets/x86_64';
import { intel } from '../../src/compiler/targets/x86_64/intel-syntax';
import { RBX, RSI } from '../../src/compiler/targets/x86_64/registers';
import { joinLines } from '../../src/listing/lines';
import { readShared } from '../support/shared';
import { assemble, hasTools } from '../support/toolchain';

const expectSameObject = (target, att, respelled) =>
  expect(assemble(target, respelled).equals(assemble(target, att))).toBe(true);

const global = { kind: 'global', name: 'table' };
const addresses = [
  { base: RSI, index: RBX, scale: 4, offset: -32 },
  { base: RSI, index: NO_REG, scale: 1, offset: 0 },
  { base: NO_REG, index: RBX, scale: 8, offset: 3 },
  { base: NO_REG, index: NO_REG, scale: 1, offset: 8, symbol: global },
];

function operandOf(spec, index, address) {
  if (spec.role === 'address') return address;
  if (spec.role === 'immediate') return spec.examples.at(-1);
  return spec.class ? (spec.fixed ?? spec.class.members[(index + 2) % spec.class.members.length]) : global;
}

describe.runIf(hasTools('llvm-mc-22')).each(targets)('Intel syntax on $name', (target) => {
  const both = (source) => ['att', 'intel'].map((syntax) => compile(source, { target: target.name, syntax }).text);

  test('every row is respelled, and assembles to the same bytes', () => {
    const printer = new InstructionPrinter(target, {
      label: () => '.Ltop',
      symbol: ({ name }) => name,
      slot: () => '',
    });
    const lines = [{ text: '.Ltop:' }];
    for (const row of target.rows()) {
      for (const address of row.specs.some(({ role }) => role === 'address') ? addresses : [undefined]) {
        printer.print(
          new MachineInstruction(
            row,
            row.specs.map((spec, index) => operandOf(spec, index, address)),
          ),
          lines,
        );
      }
    }
    const respelled = intel(lines, true);
    expect(respelled.filter(({ text }) => /[%$]/.test(text))).toEqual([]);
    expectSameObject(target.name, joinLines(lines), joinLines(respelled));
  });

  test.each(['kernels.clang22.O2.ll', 'odds.clang22.O2.ll', 'containers.clang22.O2.ll'])(
    '%s assembles the same',
    (name) => {
      const source = readShared(`corpus/frontends/${name}`);
      if (!source) return;
      const [att, respelled] = both(source);
      expect(respelled).toContain('qword ptr [');
      expectSameObject(target.name, att, respelled);
    },
  );

  test('a symbol that is named like a register or an operator stays a symbol', () => {
    const names = ['rax', 'SI', 'byte', 'and', 'offset', 'xmm0', 'r8d', 'length', '"a b"', '"a#b"', 'a$b', 'plain'];
    const globals = names.map((name) => `@${name} = internal global i32 0\n`).join('');
    const stores = names.map((name) => `  store volatile i32 1, ptr @${name}\n`).join('');
    const [att, respelled] = both(
      `${globals}declare void @mod()\ndefine void @rbx() {\n${stores}  call void @mod()\n  call void @rbx()\n  ret void\n}\n`,
    );
    expect(respelled).toContain('dword ptr [rip + plain], 1');
    expectSameObject(target.name, att, respelled);
  });
});

test('hover text counts operands as the line shows them', () => {
  const [line] = intel([{ text: '  subl    %esi, %eax', doc: 'Subtracts the first operand from the second.' }], false);
  expect(line).toEqual({ text: '  sub     eax, esi', doc: 'Subtracts the second operand from the first.' });
});

test('other machines have one syntax, and an unknown one is refused', () => {
  const source = 'define i32 @f(i32 %x) {\n  ret i32 %x\n}\n';
  expect(compile(source, { syntax: 'intel' }).text).toBe(compile(source).text);
  expect(() => compile(source, { syntax: 'nasm' })).toThrow(/no syntax "nasm"/);
});
