import { registerRange } from '../../src/compiler/codegen/registers';
import { targets } from '../../src/compiler/targets/i686';
import { isPresent } from '../../src/compiler/targets/i686/narrow';
import { GPR, RSP, XMM0 } from '../../src/compiler/targets/x86_64/registers';
import { ALL_FLAGS } from '../../src/compiler/targets/x86_64/rows/flags';
import { type Adapter, ARENA, layout, TARGET_ADDRESS } from './adapter';
import { testRows } from './harness';

const saved = ['%ebx', '%esi', '%edi', '%ebp'];
const name = (reg) => (reg < XMM0 ? GPR[4].spell(reg) : `%xmm${reg - XMM0}`);
const move = (reg) => (reg < XMM0 ? 'movl' : 'movups');

const usesStack = {
  implicit: [RSP],
  adjust({ values }) {
    values[RSP] = TARGET_ADDRESS;
  },
};

function quirksOf({ asm, control, operands }) {
  if (/^(push|pop)l|%esp/.test(asm) && !control) return usesStack;
  if (control === 'return') return { before: (_, label) => [`pushl $${label}`] };
  if (control && operands.to?.role === 'use')
    return { holdsLabel: ['to'], before: ({ to }, label) => [`movl $${label}, ${name(to)}`] };
  return undefined;
}

// With so few registers, none is spared to point at the arena.
const adapter: Adapter = {
  enter: [...saved.map((reg) => `pushl ${reg}`), `movl %esp, ${ARENA + layout.spare}`],
  leave: (result) => [`movl $${result}, %eax`, ...saved.toReversed().map((reg) => `popl ${reg}`), 'retl'],
  reserved: registerRange(0, XMM0 + 16).filter((reg) => !isPresent(reg)),
  load: (reg, offset) => [`${move(reg)} ${ARENA + offset}, ${name(reg)}`],
  store: (reg, offset) => [`${move(reg)} ${name(reg)}, ${ARENA + offset}`],
  loadFlags: [`pushl ${ARENA + layout.flags}`, 'popfl'],
  storeFlags: [`movl ${ARENA + layout.spare}, %esp`, 'pushfl', `popl ${ARENA + layout.flags}`],
  flagBits: ALL_FLAGS,
  addressForms: (row) => [row.asm.length % 2 ? { scale: 4, offset: -64 } : {}],
  quirks: (row) => ({ definedFlags: row.definedFlags ?? 0, ...quirksOf(row) }),
};

/** These need what a loader sets up, and the file tests run them. The rest are those with quirks, which x86-64's test tries. */
const untried = /GLOBAL_OFFSET|@GOT|@TLS|%gs|calll 0f|^(i?div|f|rcp|rsqrt|maskmov|h(add|sub)|dp|(add|mul|sub)[ps][sd])/;

testRows(targets[0], adapter, ({ asm }) => !untried.test(asm));
