import { SIMULATED_GUARD } from '../../src/compiler/codegen/harden/hooks';
import { joinLanes } from '../../src/compiler/codegen/lanes';
import { type Reg, registerRange } from '../../src/compiler/codegen/registers';
import type { Row } from '../../src/compiler/codegen/row';
import type { Target } from '../../src/compiler/codegen/target';
import { targets as aarch64Targets } from '../../src/compiler/targets/aarch64';
import { isGeneral, Q, STACK_POINTER, v, X, x, Z } from '../../src/compiler/targets/aarch64/registers';
import type { AddressForm } from '../../src/compiler/targets/aarch64/rows/memory';
import {
  growStack,
  readStackPointer,
  touchStack,
  writeStackPointer,
} from '../../src/compiler/targets/aarch64/rows/stack';
import { gather, scatter } from '../../src/compiler/targets/aarch64/rows/sve-memory';
import { movprfx } from '../../src/compiler/targets/aarch64/rows/sve-permute';
import { threadAddress } from '../../src/compiler/targets/aarch64/rows/thread';
import { type Adapter, layout, type Quirks, TARGET_ADDRESS } from './adapter';
import { testRows } from './harness';

function scattered(size: number, mode: string): Quirks {
  const start = mode === 'absolute' ? TARGET_ADDRESS : 0n;
  return {
    adjust({ values, random }) {
      const index = () => start + BigInt(random.int(mode === 'uxtw' ? 0 : -20, 20));
      // Where only the low words count, the high ones hold noise.
      const lane = () => (mode.endsWith('xtw') ? BigInt.asUintN(32, index()) | (random.bits(32) << 32n) : index());
      values.base = TARGET_ADDRESS;
      values.indices = joinLanes(Array.from({ length: 512 / size }, lane), size);
    },
  };
}

const pointing = (name: string | Reg): Quirks => ({
  adjust({ values }) {
    values[name] = TARGET_ADDRESS;
  },
});

/** A thread's variables start 16 bytes past its thread pointer. */
const threadLocal: Quirks = {
  isThreadLocal: true,
  unchecked: ['thread'],
  before: () => [`add x16, x15, #${layout.target - 16}`, 'msr tpidr_el0, x16'],
};

const readsGuard: Quirks = {
  before: () => [
    ...[0, 16, 32, 48].map((shift) => `movk x16, #${(SIMULATED_GUARD >> BigInt(shift)) & 0xffffn}, lsl #${shift}`),
    ...[0, 16, -8].map((offset) => `str x16, [x15, #${layout.target + offset}]`),
    `add x16, x15, #${layout.target}`,
    'msr tpidr_el0, x16',
  ],
};

/** A program cannot set the other system registers that may point to the guard. */
const isPrivileged = ({ asm }: Row): boolean => /mrs \{d\}, (sp_el0|tpidrro_el0|tpidr_el[12])/.test(asm);

function quirksOf(row: Row): Quirks | undefined {
  if (row.doc.includes('stack protector')) return readsGuard;
  if (row.mnemonic.startsWith('auti')) return { before: () => [row.mnemonic.replace('aut', 'pac')] };
  if (row === movprfx) return { after: ({ d }) => [`add ${Z.spell(d)}.b, ${Z.spell(d)}.b, #0`] };
  if (Object.values(threadAddress).includes(row)) return threadLocal;
  const [gatherKeys, scatterKeys] = [gather.keysOf(row), scatter.keysOf(row)];
  if (gatherKeys) return scattered(gatherKeys[1], gatherKeys[3]);
  if (scatterKeys) return scattered(scatterKeys[1], scatterKeys[2]);
  if (row.operands.step && row.effect) return pointing('base');
  if ([growStack, readStackPointer, writeStackPointer].includes(row)) return { implicit: [STACK_POINTER] };
  if (row === touchStack) return { ...pointing(STACK_POINTER), implicit: [STACK_POINTER] };
  if (row.control === 'return') return { before: (_, label) => [`adr x30, ${label}`] };
  if (row.control && row.operands.target?.role === 'use') {
    return { holdsLabel: ['target'], before: ({ target }, label) => [`adr ${X.spell(target)}, ${label}`] };
  }
  return undefined;
}

function addressForms(row: Row, name: string) {
  const { fits, scales, needsIndex } = row.operands[name] as AddressForm;
  const indexed = scales.map((scale) => ({ scale }));
  const offsets = [[48, 64, 0].find(fits), [-3, -48, -64, -8].find(fits)].filter((offset) => offset !== undefined);
  return needsIndex ? indexed : [...indexed, ...offsets.map((offset) => ({ offset }))];
}

/** x15 points at the arena. The callee-saved registers are left alone, so that a probe need not save them. */
function adapterFor(target: Target): Adapter {
  function transfer(mnemonic: string, reg: Reg, offset: number): string[] {
    if (reg === STACK_POINTER) {
      const moves = [`${mnemonic} x16, [x15, #${offset}]`];
      return mnemonic === 'ldr' ? [...moves, 'mov sp, x16'] : ['mov x16, sp', ...moves];
    }
    if (isGeneral(reg) || !target.scalable)
      return [`${mnemonic} ${(isGeneral(reg) ? X : Q).spell(reg)}, [x15, #${offset}]`];
    return [`add x16, x15, #${offset}`, `${mnemonic} ${target.classOfPhysical(reg).spell(reg)}, [x16]`];
  }
  return {
    enter: ['mov x15, x0', 'mov x16, sp', `stp x16, x30, [x15, #${layout.spare}]`],
    leave: (result) => [`ldp x16, x30, [x15, #${layout.spare}]`, 'mov sp, x16', `mov x0, #${result}`, 'ret'],
    reserved: [x(15), ...registerRange(x(19), 10), ...registerRange(v(8), 8)],
    load: (reg, offset) => transfer('ldr', reg, offset),
    store: (reg, offset) => transfer('str', reg, offset),
    loadFlags: [`ldr x16, [x15, #${layout.flags}]`, 'lsl x16, x16, #28', 'msr nzcv, x16'],
    storeFlags: ['mrs x16, nzcv', 'lsr x16, x16, #28', `str x16, [x15, #${layout.flags}]`],
    flagBits: 15,
    addressForms,
    quirks: quirksOf,
  };
}

const [neon, sve] = aarch64Targets;
const shared = new Set(neon.rows());

testRows({ ...neon, rows: () => neon.rows().filter((row) => !isPrivileged(row)) }, adapterFor(neon));
testRows({ ...sve, rows: () => sve.rows().filter((row) => !shared.has(row)) }, adapterFor(sve));
