import { SIMULATED_GUARD } from '../../src/compiler/codegen/harden/hooks';
import { joinLanes, repeatLane, splitLanes } from '../../src/compiler/codegen/lanes';
import { floatFromNumber, floatIsNaN, floatToNumber } from '../../src/compiler/ir/arithmetic';
import { targets as ppc64leTargets } from '../../src/compiler/targets/ppc64le';
import { abi } from '../../src/compiler/targets/ppc64le/abi';
import { GPR, isGeneral, r, STACK_POINTER, VSX } from '../../src/compiler/targets/ppc64le/registers';
import * as control from '../../src/compiler/targets/ppc64le/rows/control';
import { widenSingle } from '../../src/compiler/targets/ppc64le/rows/float';
import * as memory from '../../src/compiler/targets/ppc64le/rows/memory';
import { type Adapter, ARENA, layout, type Quirks, TARGET_ADDRESS } from './adapter';
import { testRows } from './harness';

const gpr = GPR.spell;
const loadAddress = (reg, address) => [`lis ${reg}, ${address}@h`, `ori ${reg}, ${reg}, ${address}@l`];

const usesStack: Quirks = {
  implicit: [STACK_POINTER],
  adjust({ values }) {
    Object.assign(values, { [STACK_POINTER]: TARGET_ADDRESS, n: -48n });
  },
};

const movesStack = (operand): Quirks => ({
  implicit: [STACK_POINTER],
  adjust({ values }) {
    Object.assign(values, { [STACK_POINTER]: TARGET_ADDRESS, a: operand });
  },
});

/** `run` takes the TOC pointer to be zero, so each half of a symbol's distance is checked with the real other half. */
const withRealHighHalf: Quirks = {
  adjust({ values }) {
    values['m.base'] = BigInt(ARENA);
  },
  before: (registers) => [`addis ${gpr(registers['m.base'])}, %r2, arena_target@toc@ha`],
  unchecked: ['m.base'],
};
const withRealLowHalf: Quirks = {
  after: ({ d }) => [`addi ${gpr(d)}, ${gpr(d)}, arena_target@toc@l`, `addi ${gpr(d)}, ${gpr(d)}, -${layout.target}`],
};
const takingSymbols = [memory.addressOf, memory.lhz];

const isThreadLocal = ({ asm }) => /@(tprel|tlsgd|tlsld)/.test(asm);

/** No `stqcx.` succeeds in qemu 7.2, so the comparison is made to fail. */
const onQuadword: Quirks = {
  definedFlags: 0,
  adjust({ values }) {
    values.pointer = TARGET_ADDRESS;
    if ('expectedHigh' in values) values.expectedHigh = 0x1234_5678_9abc_def1n;
  },
};

/** Sets the thread pointer so that a thread-local variable lies at the target address. */
const threadLocal: Quirks = {
  isThreadLocal: true,
  before: () => [
    '.pushsection .tbss,"awT",@nobits',
    '.ifndef variable\nvariable: .zero 8\n.endif',
    '.popsection',
    'lis %r13, variable@tprel@ha',
    'addi %r13, %r13, variable@tprel@l',
    ...loadAddress('%r0', 'arena_target'),
    'sub %r13, %r0, %r13',
  ],
};

/** Single-precision instructions are undefined on other doubles. */
const onSingles: Quirks = {
  adjust({ values }) {
    for (const name of ['a', 'b', 'c'])
      if (name in values) values[name] = widenSingle(BigInt.asUintN(32, values[name])) << 64n;
  },
};

/** Which NaN comes out of arithmetic is not modelled. */
const anyNaN = (format, bits): Quirks => ({
  agree(expected, actual) {
    const got = splitLanes(actual, bits, 128 / bits);
    return splitLanes(expected, bits, 128 / bits).every(
      (lane, index) => lane === got[index] || (floatIsNaN(format, lane) && floatIsNaN(format, got[index])),
    );
  },
});

/** qemu lets a NaN in one lane spoil the lanes below it, so a NaN goes in all of them. */
const spreadingNaN = (format, bits): Quirks => ({
  adjust({ values }) {
    const nan = splitLanes(values.a, bits, 128 / bits).find((lane) => floatIsNaN(format, lane));
    if (nan !== undefined) values.a = repeatLane(nan, bits, 128 / bits);
  },
});

const readsGuard: Quirks = {
  before: () => [
    ...loadAddress('%r0', SIMULATED_GUARD >> 32n),
    'sldi %r0, %r0, 32',
    `oris %r0, %r0, ${(SIMULATED_GUARD >> 16n) & 0xffffn}`,
    `ori %r0, %r0, ${SIMULATED_GUARD & 0xffffn}`,
    `addi %r13, %r11, ${layout.target}`,
    ...[0, 8, -16].map((offset) => `std %r0, ${offset}(%r13)`),
  ],
};

const usesLength: Quirks = {
  adjust({ values, random }) {
    Object.assign(values, { base: TARGET_ADDRESS + 3n, length: (BigInt(random.int(0, 20)) << 56n) | random.bits(56) });
  },
};

/** These hardly ever come by chance: bytes that agree, offsets inside the vector, and valid decimals. */
const sameBytes: Quirks = { adjust: ({ values }) => Object.assign(values, { b: repeatLane(values.b, 8, 16) }) };
const offsetInside: Quirks = { adjust: ({ values }) => Object.assign(values, { offset: values.offset & ~3n }) };
const onDecimals: Quirks = {
  adjust({ values, random }) {
    const digits = () => Array.from({ length: random.pick([2, 17, 31, 31]) }, () => random.pick([...'0123456789999']));
    const shared = digits();
    for (const name of ['a', 'b'])
      values[name] = BigInt(
        `0x1${(random.chance(0.2) ? shared : digits()).slice(1).join('')}${random.pick([...'abcdef'])}`,
      );
    // qemu takes two magnitudes as equal if an invalid digit comes before their first difference.
    if (random.chance(0.1)) values.a = (9n << 124n) | random.bits(124);
  },
};

/** qemu sums a short series for a power of two, which is good only near zero. */
const smallExponents: Quirks = {
  adjust({ values, random }) {
    const lanes = Array.from({ length: 4 }, () => floatFromNumber('float', random.int(-200, 200) / 100));
    values.a = joinLanes(lanes, 32);
  },
};

/** On some hosts qemu clears the bits that this row should keep. */
const keepsNothing: Quirks = { adjust: ({ values }) => Object.assign(values, { c: 0n, d: 0n }) };

const nearly: Quirks = {
  agree(expected, actual) {
    const [wanted, got] = [expected, actual].map((bits) =>
      splitLanes(bits, 32, 4).map((lane) => floatToNumber('float', lane)),
    );
    return wanted.every(
      (lane, index) => Object.is(lane, got[index]) || Math.abs(lane - got[index]) < 1e-5 * Math.max(1, Math.abs(lane)),
    );
  },
};

function quirksOf(row): Quirks | undefined {
  const { mnemonic } = row;
  if (row === control.blr) return { before: (_, label) => [...loadAddress('%r0', label), 'mtlr %r0'] };
  if (row === control.mflr) return { before: () => ['li %r0, 0', 'mtlr %r0'] };
  if (row === control.bctr || row === control.bctrl)
    return { holdsLabel: ['a'], before: ({ a }, label) => loadAddress(gpr(a), label) };
  if ([control.stdu, control.stdux, control.readStack, ...Object.values(control.stepStack)].includes(row))
    return usesStack;
  if (row.doc.includes('stack protector')) return readsGuard;
  if (row === control.moveStack) return movesStack(TARGET_ADDRESS + 64n);
  if (row === control.growStack) return movesStack(-64n);
  if (row === memory.tocHigh) return withRealLowHalf;
  if (takingSymbols.includes(row)) return withRealHighHalf;
  if (isThreadLocal(row)) return threadLocal;
  if ('pointer' in row.operands) return onQuadword;
  if ('length' in row.operands) return usesLength;
  if (/^lve.x/.test(mnemonic)) return { before: ({ d }) => [`xxlxor ${Array(3).fill(VSX.spell(d))}`] };
  if (mnemonic === 'vsl' || mnemonic === 'vsr') return sameBytes;
  if (/^vextu[hw]/.test(mnemonic)) return offsetInside;
  if (mnemonic === 'vrldmi') return keepsNothing;
  if (mnemonic.startsWith('bcd')) return onDecimals;
  if (mnemonic === 'vexptefp') return { ...nearly, ...smallExponents };
  if (mnemonic === 'vlogefp') return nearly;
  if (/^v(madd|nmsub|min|max|re|rsqrte)fp/.test(mnemonic)) return anyNaN('float', 32);
  if (/^xvcv.p[su]x/.test(mnemonic))
    return mnemonic[4] === 's' ? spreadingNaN('float', 32) : spreadingNaN('double', 64);
  if (mnemonic === 'mfcr')
    return { agree: (expected, actual) => ((expected ^ actual) & BigInt(adapter.flagBits)) === 0n };
  if (mnemonic === 'mtcrf') return undefined;
  // Calls and atomics only overwrite the flags.
  if (row.effect === 'other') return { definedFlags: 0 };
  if (/^xv(add|sub|mul|div|sqrt|re|rsqrte|n?m(add|sub|in|ax))/.test(mnemonic))
    return mnemonic.endsWith('sp') ? anyNaN('float', 32) : anyNaN('double', 64);
  if (/^(f(add|sub|mul|div|sqrt|n?madd|n?msub)|xsm(in|ax))/.test(mnemonic))
    return { ...anyNaN('double', 64), ...(mnemonic.endsWith('s') && onSingles) };
  return undefined;
}

const [savedStack, savedLink] = [layout.spare, layout.spare + 8];
const swap = (reg) => `xxswapd ${VSX.spell(reg)}, ${VSX.spell(reg)}`;
const vectorAccess = (name, reg, offset) => [`li %r0, ${offset}`, `${name} ${VSX.spell(reg)}, %r11, %r0`];

const adapter: Adapter = {
  enter: ['mr %r11, %r3', `std %r1, ${savedStack}(%r11)`, 'mflr %r0', `std %r0, ${savedLink}(%r11)`],
  leave: (result) => [
    `li %r3, ${result}`,
    `ld %r1, ${savedStack}(%r11)`,
    `ld %r0, ${savedLink}(%r11)`,
    'mtlr %r0',
    'blr',
  ],
  reserved: [r(11), ...[...GPR.members, ...VSX.members].filter((reg) => abi.preservedBytes(reg, false) > 0)],
  load: (reg, offset) =>
    isGeneral(reg) ? [`ld ${gpr(reg)}, ${offset}(%r11)`] : [...vectorAccess('lxvd2x', reg, offset), swap(reg)],
  store: (reg, offset) =>
    isGeneral(reg) ? [`std ${gpr(reg)}, ${offset}(%r11)`] : [swap(reg), ...vectorAccess('stxvd2x', reg, offset)],
  loadFlags: [`lwz %r0, ${layout.flags}(%r11)`, 'mtcrf 0x82, %r0'],
  storeFlags: ['mfcr %r0', `stw %r0, ${layout.flags}(%r11)`],
  flagBits: 0xf000_00f0,
  addressForms(row, name) {
    if (row === memory.tocHigh) return [{ symbol: true }];
    if (takingSymbols.includes(row)) return [{ base: true, symbol: true, offset: 6 }];
    return row.operands[name] === memory.indexedAddress
      ? [{}, { scale: 1 }]
      : [{ offset: 0 }, { offset: -3 * row.step }];
  },
  quirks: quirksOf,
};

/** The harness has no thread-local symbol, so those rows name one of ours. */
const withOwnVariable = (row) => (isThreadLocal(row) ? { ...row, asm: row.asm.replaceAll('{m}', 'variable') } : row);

const [power8, power9] = ppc64leTargets;
testRows({ ...power8, rows: () => power8.rows().map(withOwnVariable) }, adapter);
testRows({ ...power9, rows: () => power9.rows().filter((row) => row.power9) }, adapter);
