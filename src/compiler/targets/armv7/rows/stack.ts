/** Saving several registers at once. The list is an immediate, with a bit for each. */
import { groupAt, type Reg, type RegisterClass } from '../../../codegen/registers';
import { type Cpu, immediate } from '../../../codegen/row';
import { wrap } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { D, GPR, S0, SP } from '../registers';
import { family } from './catalogue';

export const listOf = (saved: readonly Reg[], registers: RegisterClass): bigint =>
  saved.reduce((list, reg) => list | (1n << BigInt(registers === GPR ? reg : (reg - S0) / 2)), 0n);

const membersOf = (list: bigint, registers: RegisterClass): Reg[] =>
  range(16).flatMap((bit) => ((list >> BigInt(bit)) & 1n ? (registers === GPR ? bit : S0 + 2 * bit) : []));

export const spellList = (list: bigint, registers: RegisterClass): string =>
  `{${membersOf(list, registers).map(registers.spell).join(', ')}}`;

const wordsOf = (list: bigint, registers: RegisterClass): Reg[] =>
  membersOf(list, registers).flatMap((reg) => groupAt(reg, registers));

const transfer = (name: string, doc: string, move: (words: Reg[], top: bigint, cpu: Cpu) => bigint) =>
  family([[GPR, D]], (registers) => ({
    asm: `${registers === D ? 'v' : ''}${name} {list}`,
    operands: { list: immediate([registers === D ? 0x300 : 0x30], (list) => spellList(list, registers)) },
    doc,
    lanes: 'sensitive',
    effect: 'other',
    run: ({ list }, cpu) => cpu.write(SP, move(wordsOf(list, registers), wrap(32, cpu.read(SP)), cpu)),
  }));

export const push = transfer('push', 'Stores registers on the stack, the lowest on top.', (words, top, cpu) => {
  const next = top - BigInt(4 * words.length);
  cpu.write(SP, next);
  for (const [index, reg] of words.entries()) cpu.store(next + BigInt(4 * index), 4, wrap(32, cpu.read(reg)));
  return next;
});

export const pop = transfer(
  'pop',
  'Loads registers from the top of the stack, and removes them from it.',
  (words, top, cpu) => {
    for (const [index, reg] of words.entries()) cpu.write(reg, cpu.load(top + BigInt(4 * index), 4));
    return top + BigInt(4 * words.length);
  },
);
