import { targets } from '../../src/compiler/targets/armv7';
import { D, FP, GPR, S, S0, SP } from '../../src/compiler/targets/armv7/registers';
import { floatMemory, memory, pooled, shortMemory } from '../../src/compiler/targets/armv7/rows/catalogue';
import { type Adapter, layout, TARGET_ADDRESS } from './adapter';
import { testRows } from './harness';

function transfer(core, bank) {
  return (reg, offset, span = 1) => {
    if (reg < S0) return [`${core} ${GPR.spell(reg)}, [r11, #${offset}]`];
    const names = span === 1 ? [S.spell(reg)] : [reg, reg + 2].slice(0, span / 2).map(D.spell);
    return names.map((name, index) => `${bank} ${name}, [r11, #${offset + 8 * index}]`);
  };
}

const usesStack = {
  implicit: [SP],
  adjust({ values }) {
    values[SP] = TARGET_ADDRESS;
  },
};

function quirksOf({ asm, control, operands }) {
  if (/\bsp\b/.test(asm)) return usesStack;
  if (control === 'return') return { before: (_, label) => [`adr lr, ${label}`] };
  if (control && operands.to?.role === 'use')
    return { holdsLabel: ['to'], before: ({ to }, label) => [`adr ${GPR.spell(to)}, ${label}`] };
  return undefined;
}

const forms = new Map([
  [memory, [{ offset: -64 }, { scale: 4 }]],
  [shortMemory, [{ offset: 30 }, { scale: 1 }]],
  [floatMemory, [{ offset: -8 }]],
  [pooled, [{ symbol: true }]],
]);

const adapter: Adapter = {
  enter: ['push {r4-r11, lr}', 'vpush {d8-d15}', 'mov r11, r0', `str sp, [r11, #${layout.spare}]`],
  leave: (result) => [`mov r0, #${result}`, 'vpop {d8-d15}', 'pop {r4-r11, pc}'],
  reserved: [FP],
  load: transfer('ldr', 'vldr'),
  store: transfer('str', 'vstr'),
  loadFlags: [`ldr r12, [r11, #${layout.flags}]`, 'lsl r12, r12, #28', 'msr APSR_nzcvq, r12'],
  storeFlags: [
    `ldr sp, [r11, #${layout.spare}]`,
    'mrs r12, APSR',
    'lsr r12, r12, #28',
    `str r12, [r11, #${layout.flags}]`,
  ],
  flagBits: 15,
  addressForms: ({ operands }, name) => forms.get(operands[name]) ?? [{}],
  quirks: quirksOf,
};

/** Whole programs try these, which need a loader or a frame. */
const untried = /TLSGD|TPOFF|push|pop|ldr \{d\}, \[\{d\}\]/;

testRows(targets[0], adapter, ({ asm }) => !untried.test(asm));
