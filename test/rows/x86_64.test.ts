import { SIMULATED_GUARD } from '../../src/compiler/codegen/harden/hooks';
import { joinLanes, splitLanes } from '../../src/compiler/codegen/lanes';
import type { Reg } from '../../src/compiler/codegen/registers';
import type { RegisterSpec } from '../../src/compiler/codegen/row';
import { floatFromNumber, floatIsNaN, floatToNumber, formatShapes } from '../../src/compiler/ir/arithmetic';
import { targets as x8664Targets } from '../../src/compiler/targets/x86_64';
import {
  calleeSaved,
  GPR,
  K0,
  MASK,
  R15,
  RSP,
  ST0,
  ST1,
  vectorRegisters,
  XMM0,
} from '../../src/compiler/targets/x86_64/registers';
import type { X86Row } from '../../src/compiler/targets/x86_64/rows/family';
import { ALL_FLAGS } from '../../src/compiler/targets/x86_64/rows/flags';
import * as moves from '../../src/compiler/targets/x86_64/rows/moves';
import { threadAddress } from '../../src/compiler/targets/x86_64/rows/thread';
import { type Adapter, layout, type Quirks, TARGET_ADDRESS } from './adapter';
import { testRows } from './harness';

const saved = calleeSaved.map(GPR[8].spell);

/** Makes the upper half of the dividend small enough for the quotient to fit. */
const division = (row: X86Row): Quirks => ({
  adjust({ values, random }) {
    const isNegative = row.mnemonic[0] === 'i' && BigInt.asIntN(row.mnemonic.endsWith('l') ? 32 : 64, values.low) < 0n;
    values.high = isNegative ? -1n : 0n;
    if (random.chance(0.3)) values.b = random.bits(64) | 0x4000_0000_4000_0000n;
    if (values.b & 0x4000_0000n && random.chance(0.3)) values.high = 5n;
  },
});

const gather = (row: X86Row): Quirks => ({
  adjust({ values, random }) {
    const bits = /(gather|scatter)d/.test(row.asm) ? 32 : 64;
    values.base = TARGET_ADDRESS;
    values.indices = joinLanes(
      Array.from({ length: 16 }, () => BigInt(random.int(-20, 20))),
      bits,
    );
  },
});

const pointing = (name: string | Reg): Quirks => ({
  adjust({ values }) {
    values[name] = TARGET_ADDRESS;
  },
});

const usesStack: Quirks = { ...pointing(RSP), implicit: [RSP] };

/** The manuals allow an error of 1.5 in 2^12, and a result within that of the least normal float may be flushed. */
const estimate = ({ mnemonic }: X86Row): Quirks => ({
  agree(expected, actual) {
    const [format, bits] = mnemonic.endsWith('s') ? (['float', 32] as const) : (['double', 64] as const);
    const got = splitLanes(actual, bits, 512 / bits);
    return splitLanes(expected, bits, 512 / bits).every((lane, index) => {
      const [wanted, value] = [lane, got[index]].map((each) => floatToNumber(format, each));
      const isTiny = wanted !== 0 && Math.abs(wanted) < (bits === 32 ? 2 ** -126 : 2 ** -1022) * 1.001;
      const isFlushed = isTiny && (value === 0 || mnemonic.includes('14'));
      return Object.is(wanted, value) || isFlushed || Math.abs(value / wanted - 1) <= 1.5 * 2 ** -12;
    });
  },
});

/**
 * Which of several NaNs comes out is not fixed: Intel and AMD disagree for a fused multiply-add, and the assembler
 * exchanges the sources of a sum or product where that encodes shorter.
 */
const anyNaN = (row: X86Row): Quirks => ({
  agree(expected, actual) {
    const [format, bits] = row.mnemonic.endsWith('s') ? (['float', 32] as const) : (['double', 64] as const);
    const got = splitLanes(actual, bits, 512 / bits);
    return splitLanes(expected, bits, 512 / bits).every(
      (lane, index) => lane === got[index] || (floatIsNaN(format, lane) && floatIsNaN(format, got[index])),
    );
  },
});

/** The thread pointer is just past the thread's variables, and points to itself. `arch_prctl` sets it. */
const threadLocal: Quirks = {
  isThreadLocal: true,
  before: () => [
    'leaq arena_target+64(%rip), %rsi',
    'movq %rsi, (%rsi)',
    'movl $0x1002, %edi',
    'movl $158, %eax',
    'syscall',
  ],
};

/** The x87 stack comes from the first two slots, and its top goes back to the first. */
function x87({ mnemonic }: X86Row): Quirks {
  const [top, next] = [0, 1].map((slot) => `${layout.registers + slot * layout.registerBytes}(%r15)`);
  const { signBit, defaultNaN, infinity } = formatShapes.x86_fp80;
  return {
    implicit: [ST0, ST1],
    unchecked: (mnemonic === 'fucomip' ? [ST0, ST1] : [ST1]).map(String),
    adjust({ values, random }) {
      const normal = (exponent) => (BigInt(exponent) << 64n) | (1n << 63n) | random.bits(63);
      const value = () =>
        random.pick([0n, signBit]) |
        random.weighted([
          [6, () => normal(16383 + random.int(-3, 65))],
          [2, () => normal(random.pick([1, 2, 8191, 15320, 16250, 32766]))],
          [2, () => floatFromNumber('x86_fp80', random.awkwardNumber())],
          [2, () => random.pick([0n, infinity, defaultNaN, random.bits(63)])],
        ])();
      values[ST0] = value();
      values[ST1] = random.chance(0.1) ? values[ST0] : value();
    },
    before: () => [`fldt ${next}`, `fldt ${top}`],
    after: () => [`fstpt ${top}`, 'fninit'],
    agree: (expected, actual) => floatIsNaN('x86_fp80', expected) && floatIsNaN('x86_fp80', actual),
  };
}

/** Puts the guard wherever the row may look, and points both segments at the target, or at 0 for a named guard. */
const readsGuard = ({ operands }: X86Row): Quirks => ({
  before: () => [
    `movabsq $${SIMULATED_GUARD}, %rax`,
    ...[0, 40, -8].map((offset) => `movq %rax, ${layout.target + offset}(%r15)`),
    `movl $${operands.name ? 0 : TARGET_ADDRESS}, %esi`,
    ...[0x1001, 0x1002].flatMap((segment) => [`movl $${segment}, %edi`, 'movl $158, %eax', 'syscall']),
  ],
});

function quirksOf(row: X86Row): Quirks | undefined {
  const { mnemonic, asm, control } = row;
  if (/^i?div[lq]$/.test(mnemonic)) return division(row);
  if (/gather|scatter/.test(asm)) return gather(row);
  if (/^v?r(cp|sqrt)/.test(mnemonic)) return estimate(row);
  if (mnemonic.endsWith('maskmovdqu')) return pointing('to');
  if (/^(v(fn?m(add|sub)|add|mul)|v?(h(add|sub)|dp))/.test(mnemonic)) return anyNaN(row);
  if (Object.values(threadAddress).includes(row)) return threadLocal;
  if (/^f(?!ldz)/.test(mnemonic)) return x87(row);
  if (row.doc.includes('stack protector')) return readsGuard(row);
  if (mnemonic === 'vzeroupper') return { implicit: vectorRegisters };
  if ([moves.push, moves.pop, moves.allocateStack, moves.readStackPointer, moves.writeStackPointer].includes(row)) {
    return usesStack;
  }
  if (control === 'return') return { before: (_, label) => [`pushq $${label}`] };
  if (control && (row.operands.to as RegisterSpec)?.role === 'use') {
    return { holdsLabel: ['to'], before: ({ to }, label) => [`leaq ${label}(%rip), ${GPR[8].spell(to)}`] };
  }
  return undefined;
}

function adapterFor(vectorMove: string, vectorPrefix: string): Adapter {
  const name = (reg: Reg): string =>
    reg < XMM0 ? GPR[8].spell(reg) : reg < K0 ? `%${vectorPrefix}${reg - XMM0}` : MASK.spell(reg);
  const move = (reg: Reg): string => (reg < XMM0 ? 'movq' : reg < K0 ? vectorMove : 'kmovq');
  const isX87 = (reg: Reg): boolean => reg === ST0 || reg === ST1;
  return {
    enter: [...saved.map((reg) => `pushq ${reg}`), 'movq %rdi, %r15', `movq %rsp, ${layout.spare}(%r15)`],
    leave: (result) => [`movl $${result}, %eax`, ...saved.toReversed().map((reg) => `popq ${reg}`), 'retq'],
    reserved: [R15],
    load: (reg, offset) => (isX87(reg) ? [] : [`${move(reg)} ${offset}(%r15), ${name(reg)}`]),
    store: (reg, offset) => (isX87(reg) ? [] : [`${move(reg)} ${name(reg)}, ${offset}(%r15)`]),
    loadFlags: [`pushq ${layout.flags}(%r15)`, 'popfq'],
    storeFlags: [`movq ${layout.spare}(%r15), %rsp`, 'pushfq', `popq ${layout.flags}(%r15)`],
    flagBits: ALL_FLAGS,
    addressForms: (row) => [row.asm.length % 2 ? { scale: 4, offset: -64 } : {}, { symbol: true, offset: 32 }],
    quirks: (row: X86Row) => ({ definedFlags: row.definedFlags ?? 0, ...quirksOf(row) }),
  };
}

const [sse4, avx2, avx512] = x8664Targets;
testRows(sse4, adapterFor('movups', 'xmm'));
testRows(avx2, adapterFor('vmovups', 'ymm'));

// Masks and memory operands are added to every row by the same code, so one in seven of those forms is tried.
testRows(avx512, adapterFor('vmovups', 'zmm'), (row: X86Row, index) => {
  const isDerived = row.timedAs !== undefined || (row.operands.b?.role === 'address' && row.masking !== undefined);
  return row.level === 'v4' && (!isDerived || index % 7 === 0);
});
