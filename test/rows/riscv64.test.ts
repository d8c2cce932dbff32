import { SIMULATED_GUARD } from '../../src/compiler/codegen/harden/hooks';
import { joinLanes } from '../../src/compiler/codegen/lanes';
import { targets } from '../../src/compiler/targets/riscv64';
import { F0, registerNames, SP, V0, VL, VTYPE } from '../../src/compiler/targets/riscv64/registers';
import { compareAndSwap } from '../../src/compiler/targets/riscv64/rows/atomic';
import { pointer, pooled } from '../../src/compiler/targets/riscv64/rows/catalogue';
import { loadGuard, threadAddress } from '../../src/compiler/targets/riscv64/rows/integer';
import {
  AGNOSTIC,
  ALL,
  COUNTED,
  decode,
  keepLength,
  spellType,
} from '../../src/compiler/targets/riscv64/rows/settings';
import { setFirstLane } from '../../src/compiler/targets/riscv64/rows/vector-lanes';
import { type Adapter, layout, type Quirks } from './adapter';
import { testRows } from './harness';

const [T3, T4] = ['t3', 't4'].map((name) => registerNames.indexOf(name));
const saved = ['ra', 'tp', 's0', ...registerNames.filter((name) => /^f?s\d/.test(name) && name !== 's0')];
const saving = (verb) => saved.map((name, at) => `${name[0] === 'f' ? 'f' : ''}${verb} ${name}, ${8 * at}(sp)`);

/** `t4` holds the arena's address. */
function access(verb, reg, offset, span) {
  const name = registerNames[reg];
  const place = [`li t6, ${offset}`, 'add t6, t6, t4'];
  if (reg >= VL) return verb === 'l' ? [] : [...place, `csrr t3, ${name}`, 'sd t3, 0(t6)'];
  return [...place, reg >= V0 ? `v${verb}${span}r.v ${name}, (t6)` : `${reg >= F0 ? 'f' : ''}${verb}d ${name}, 0(t6)`];
}

/** What `polish/settings.ts` would put before the row. */
function settingsBefore(row, registers, { t }) {
  if (t === undefined) return ['vsetvli t5, zero, e8, m1, ta, ma'];
  const { count } = decode(t);
  const type = spellType(t | (row.keepsLanes ? 0n : BigInt(AGNOSTIC)));
  if (count === ALL) return [`vsetvli t5, zero, ${type}`];
  return [
    count === COUNTED ? `vsetvli zero, ${registerNames[registers.vl]}, ${type}` : `vsetivli zero, ${count}, ${type}`,
  ];
}

function adjust(row, { values, immediates, random }) {
  // A float of 32 bits is a NaN, unless the rest of its register is ones.
  for (const [name, spec] of Object.entries(row.operands))
    if (spec.class?.name === 'f32') values[name] |= 0xffff_ffff_0000_0000n;
  if ('vl' in values) values.vl = BigInt(random.pick([1, 2, 3, 7, 20, 300]));
  if ('n' in values) values.n = BigInt(random.int(0, 70));
  if (/^v(rgather|slide(up|down))\.v[vx]/.test(row.asm) && random.chance(0.8))
    values.b = row.asm.includes('.vx')
      ? BigInt(random.int(0, 9))
      : lanes(decode(immediates.t).laneBits, () => random.int(0, 9));
  if (!('step' in values)) return;
  const bytes = decode(immediates.t).laneBits / 8;
  const [, offsetBits] = /xei(\d+)/.exec(row.asm) ?? [];
  values.step = offsetBits
    ? lanes(Number(offsetBits), () => bytes * random.int(0, 15))
    : BigInt(bytes * random.int(-1, 2));
}

const lanes = (bits, lane) =>
  joinLanes(
    Array.from({ length: 2048 / bits }, () => BigInt(lane())),
    bits,
  );

function special(row): Quirks {
  const { asm, control, operands } = row;
  // A static program has no loader. This one gives the target's address, and keeps every other register.
  if (row === threadAddress.generaldynamic)
    return {
      isThreadLocal: true,
      before: () => ['j 1f', `__tls_get_addr: addi a0, t4, ${layout.target}`, 'ret', '1:'],
    };
  if (Object.values(threadAddress).includes(row))
    return { isThreadLocal: true, before: () => [`addi tp, t4, ${layout.target}`] };
  if (row === loadGuard) return { before: () => [`li t6, ${SIMULATED_GUARD}`, `sd t6, ${layout.target}(t4)`] };
  if (/\bsp\b/.test(asm)) return { implicit: [SP] };
  if (row === keepLength)
    return {
      implicit: [VL, VTYPE],
      adjust: ({ values }) => Object.assign(values, { [VL]: 3n }),
      before: (_, __, { t }) => [`vsetivli zero, 3, ${spellType(t)}`],
    };
  if (asm.startsWith('vset') && operands.t) return { implicit: [VL, VTYPE] };
  // The other lanes may hold anything, and qemu leaves them as they were.
  if (setFirstLane.keysOf(row))
    return { before: ({ d }) => ['vsetvli t5, zero, e8, m1, ta, ma', `vmv.v.i ${registerNames[d]}, -1`] };
  if (compareAndSwap.keysOf(row))
    return {
      adjust({ values, random }) {
        if (random.chance(0.5)) Object.assign(values, { field: 0n, expected: 0n });
      },
    };
  if (control === 'return') return { before: (_, label) => [`lla ra, ${label}`] };
  if (control && operands.to?.role === 'use')
    return { holdsLabel: ['to'], before: ({ to }, label) => [`lla ${registerNames[to]}, ${label}`] };
  return {};
}

const adapter: Adapter = {
  enter: ['addi sp, sp, -224', ...saving('sd'), 'mv t4, a0', `sd sp, ${layout.spare}(t4)`],
  leave: (result) => [
    `ld sp, ${layout.spare}(t4)`,
    `sd zero, ${layout.spare}(t4)`,
    ...saving('ld'),
    'addi sp, sp, 224',
    `li a0, ${result}`,
    'ret',
  ],
  reserved: [T3, T4],
  load: (reg, offset, span) => access('l', reg, offset, span),
  store: (reg, offset, span) => access('s', reg, offset, span),
  loadFlags: [],
  storeFlags: [],
  flagBits: 0,
  vscales: [2, 4],
  wideSlotBytes: 256,
  addressForms({ operands }, name) {
    if (operands[name] === pooled) return [{ symbol: true }];
    return operands[name] === pointer ? [{}] : [{}, { offset: -16 }, { offset: 200 }];
  },
  quirks(row) {
    const own = special(row);
    return {
      ...own,
      before: (registers, label, immediates) => [
        ...(own.before?.(registers, label, immediates) ?? []),
        ...(row.needs ? settingsBefore(row, registers, immediates) : []),
      ],

      adjust(draft) {
        adjust(row, draft);
        own.adjust?.(draft);
      },
    };
  },
};

// One definition gives many vector rows, so a sample of them has every definition.
testRows(targets[0], adapter, (row, index) => !row.withPolicy || index % 7 === 0);
