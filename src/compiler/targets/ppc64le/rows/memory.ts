/** Addresses, loads and stores. */
import { repeatLane } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { type AddressSpec, def, type SpelledAddress, symbol, use } from '../../../codegen/row';
import { reversePieces } from '../../../ir/arithmetic';
import { FPR, GPR, VR, VSF, VSX } from '../registers';
import { type Extras, type PowerRow, power9, row, s16, s32, unitLetter, unitNames } from './define';
import { narrowSingle, widenSingle } from './float';
import { add } from './integer';
import { swapHalves } from './permute';

// A near symbol is reached from the TOC pointer in r2, in two halves. The simulator takes that pointer to be zero.
const relocated = ({ symbol, offset }: SpelledAddress, half: string): string =>
  `${symbol}@toc@${half}${offset > 0 ? '+' : ''}${offset || ''}`;
const displacement = (address: SpelledAddress): string =>
  address.symbol ? relocated(address, 'l') : `${address.offset}`;

const addressSpec = (spell: AddressSpec['spell'], evaluate: AddressSpec['evaluate']): AddressSpec => ({
  role: 'address',
  base: GPR,
  index: GPR,
  spell,
  evaluate,
});

const withLowHalf: AddressSpec['evaluate'] = ({ base, offset, symbol }) =>
  base + (symbol ? s16(symbol + offset) : offset);

const displacedAddress = addressSpec((address) => `${displacement(address)}(${address.base})`, withLowHalf);

/** A symbol only tells what `base` points at. An offset occurs only with a slot, until the frame is laid out. */
export const indexedAddress = addressSpec(
  ({ base, index, offset }) => (index ? `${base}, ${index}` : `0, ${base}${offset ? `+${offset}` : ''}`),
  ({ base, index, offset }) => base + index + offset,
);

const addressRow = (asm: string, m: PowerRow['specs'][number], doc: string, extras?: Extras) =>
  row({ asm, operands: { d: def(GPR), m }, doc, lanes: 'scalar', run: ({ m }) => m, ...extras });

export const tocHigh = addressRow(
  'addis {d}, %r2, {m}',
  addressSpec(
    (address) => relocated(address, 'ha'),
    ({ symbol, offset }) => symbol + offset - s16(symbol + offset),
  ),
  "Adds the high half of a symbol's distance from the TOC pointer.",
);

export const addressOf = addressRow(
  'addi {d}, {m}',
  addressSpec((address) => `${address.base}, ${displacement(address)}`, withLowHalf),
  "Adds an offset, or the low half of a symbol's distance from the TOC pointer.",
  { step: 1, indexed: add },
);

export const gotAddress = addressRow(
  'addis {d}, %r2, {m}@got@ha\nld {d}, {m}@got@l({d})',
  symbol,
  'Loads the address of a symbol that may be in another library from the global offset table.',
);

type Convert = (bits: bigint) => bigint;
const same: Convert = (bits) => bits;

const load = (name: string, registers: RegisterClass, bytes: number, doc: string, convert = same, extras?: Extras) =>
  row({
    asm: `${name} {d}, {m}`,
    operands: { d: def(registers), m: extras?.step ? displacedAddress : indexedAddress },
    doc,
    lanes: registers.bytes === 16 ? 'sensitive' : 'scalar',
    effect: 'load',
    run: ({ m }, cpu) => convert(cpu.load(m, bytes)),
    ...extras,
  });

const store = (name: string, registers: RegisterClass, bytes: number, doc: string, convert = same, extras?: Extras) =>
  row({
    asm: `${name} {a}, {m}`,
    operands: { a: use(registers), m: extras?.step ? displacedAddress : indexedAddress },
    doc,
    lanes: registers.bytes === 16 ? 'sensitive' : 'scalar',
    effect: 'store',
    run: ({ a, m }, cpu) => cpu.store(m, bytes, BigInt.asUintN(8 * bytes, convert(a))),
    ...extras,
  });

/** The form with a displacement, which knows the form with an index. */
const bothForms =
  (access: typeof load, step: number, extras?: Extras) =>
  (name: string, registers: RegisterClass, bytes: number, doc: string, convert = same) => {
    const indexed = access(`${name}x`, registers, bytes, doc, convert, extras);
    return access(name, registers, bytes, doc, convert, { ...extras, step, indexed }) as PowerRow & {
      indexed: PowerRow;
    };
  };

const [loads, stores] = [bothForms(load, 1), bothForms(store, 1)];

export const lbz = loads('lbz', GPR, 1, 'Loads a byte, and extends it with zeros.');
export const lhz = loads('lhz', GPR, 2, 'Loads a halfword, and extends it with zeros.');
export const lha = loads('lha', GPR, 2, 'Loads a halfword, and extends its sign.', s16);
export const lwz = loads('lwz', GPR, 4, 'Loads a word, and extends it with zeros.');
export const lwa = bothForms(load, 4)('lwa', GPR, 4, 'Loads a word, and extends its sign.', s32);
export const ld = bothForms(load, 4)('ld', GPR, 8, 'Loads a doubleword.');
export const stb = stores('stb', GPR, 1, 'Stores the low byte.');
export const sth = stores('sth', GPR, 2, 'Stores the low halfword.');
export const stw = stores('stw', GPR, 4, 'Stores the low word.');
export const std = bothForms(store, 4)('std', GPR, 8, 'Stores a doubleword.');

const reversed =
  (bits: number): Convert =>
  (value) =>
    reversePieces(bits, BigInt.asUintN(bits, value), 8);

export const lwbrx = load('lwbrx', GPR, 4, 'Loads a word with its bytes reversed.', reversed(32));
export const ldbrx = load('ldbrx', GPR, 8, 'Loads a doubleword with its bytes reversed.', reversed(64));
export const stwbrx = store('stwbrx', GPR, 4, 'Stores a word with its bytes reversed.', reversed(32));
export const stdbrx = store('stdbrx', GPR, 8, 'Stores a doubleword with its bytes reversed.', reversed(64));

export const lfs = loads('lfs', FPR, 4, 'Loads a float, and widens it to double format.', widenSingle);
export const lfd = loads('lfd', FPR, 8, 'Loads a double.');
export const stfs = stores('stfs', FPR, 4, 'Stores a float, narrowed from double format.', narrowSingle);
export const stfd = stores('stfd', FPR, 8, 'Stores a double.');

export const lxsiwzx = load('lxsiwzx', VSF, 4, 'Loads a word, extended with zeros, into the upper half of a register.');
export const lxsiwax = load(
  'lxsiwax',
  VSF,
  4,
  'Loads a word, with its sign extended, into the upper half of a register.',
  s32,
);
export const lxsdx = load('lxsdx', VSF, 8, 'Loads a doubleword into the upper half of a register.');
export const stxsiwx = store('stxsiwx', VSF, 4, 'Stores the low word of the upper half of a register.');
export const stxsdx = store('stxsdx', VSF, 8, 'Stores the upper half of a register.');

const splatting: Extras = { lanes: 'independent', symmetric: true };

export const lxvdsx = load(
  'lxvdsx',
  VSX,
  8,
  'Loads a doubleword into both halves.',
  (bits) => repeatLane(bits, 64, 2),
  splatting,
);
export const lxvwsx = load('lxvwsx', VSX, 4, 'Loads a word into every lane.', (bits) => repeatLane(bits, 32, 4), {
  ...splatting,
  ...power9,
});

export const lxv = bothForms(load, 16, power9)('lxv', VSX, 16, 'Loads a vector in true lane order.');
export const stxv = bothForms(store, 16, power9)('stxv', VSX, 16, 'Stores a vector in true lane order.');

const alignedLoad = (name: string, doc: string) =>
  load(name, VR, 16, `Loads a vector in true lane order, ignoring the low four bits of the address.${doc}`, same, {
    run: ({ m }, cpu) => cpu.load(m & ~15n, 16),
  });
const alignedStore = (name: string, doc: string) =>
  store(name, VR, 16, `Stores a vector in true lane order, ignoring the low four bits of the address.${doc}`, same, {
    run: ({ a, m }, cpu) => cpu.store(m & ~15n, 16, a),
  });
const lastUse = ' It tells the cache that this is the last use.';

export const lvx = alignedLoad('lvx', '');
export const stvx = alignedStore('stvx', '');

function elementAccesses(bits: number): PowerRow[] {
  const bytes = bits / 8;
  const aligned = (address: bigint): bigint => address & BigInt(-bytes);
  const place = (address: bigint): bigint => 8n * (aligned(address) & 15n);
  const lane = 'the lane that it would have in an aligned vector';
  return [
    load(
      `lve${unitLetter(bits)}x`,
      VR,
      bytes,
      `Loads a ${unitNames[bits]} into ${lane}. The others are undefined.`,
      same,
      {
        run: ({ m }, cpu) => cpu.load(aligned(m), bytes) << place(m),
      },
    ),
    store(`stve${unitLetter(bits)}x`, VR, bytes, `Stores a ${unitNames[bits]} from ${lane}.`, same, {
      run: ({ a, m }, cpu) => cpu.store(aligned(m), bytes, BigInt.asUintN(bits, a >> place(m))),
    }),
  ];
}

/** Its bytes count up from `first`, in the manual's order. */
const shiftControl = (name: string, direction: string, first: (misalignment: bigint) => bigint) =>
  row({
    asm: `${name} {d}, {m}`,
    operands: { d: def(VR), m: indexedAddress },
    doc: `Makes the control with which vperm shifts ${direction} by the low four bits of an address. It reads no memory.`,
    lanes: 'sensitive',
    run: ({ m }) => repeatLane(first(m & 15n), 8, 16) + 0x0001_0203_0405_0607_0809_0a0b_0c0d_0e0fn,
  });

export const lvsl = shiftControl('lvsl', 'left', (misalignment) => misalignment);
export const lvsr = shiftControl('lvsr', 'right', (misalignment) => 16n - misalignment);

/** Each is the intrinsic of its name. */
export const altivecAccesses: readonly PowerRow[] = [
  lvx,
  stvx,
  alignedLoad('lvxl', lastUse),
  alignedStore('stvxl', lastUse),
  ...[8, 16, 32].flatMap(elementAccesses),
  lvsl,
  lvsr,
];

function lengthAccesses(suffix: string, end: string, convert: Convert): PowerRow[] {
  const count = (length: bigint): number => Math.min(16, Number(BigInt.asUintN(8, length >> 56n)));
  const shared = { lanes: 'sensitive', power9: true, sample: { length: 11n << 56n } } as const;
  const what = `up to 16 bytes, as many as the top byte of a register says, at the ${end} significant end of a vector`;
  return [
    row({
      ...shared,
      asm: `lxv${suffix} {d}, {base}, {length}`,
      operands: { d: def(VSX), base: use(GPR), length: use(GPR) },
      doc: `Loads ${what}, and clears the rest.`,
      effect: 'load',
      run: ({ base, length }, cpu) => (count(length) > 0 ? convert(cpu.load(base, count(length))) : 0n),
    }),
    row({
      ...shared,
      asm: `stxv${suffix} {a}, {base}, {length}`,
      operands: { a: use(VSX), base: use(GPR), length: use(GPR) },
      doc: `Stores ${what}.`,
      effect: 'store',
      run: ({ a, base, length }, cpu) => {
        if (count(length) > 0) cpu.store(base, count(length), BigInt.asUintN(8 * count(length), convert(a)));
      },
    }),
  ];
}

export const accessesWithLength = [
  ...lengthAccesses('l', 'least', same),
  ...lengthAccesses('ll', 'most', reversed(128)),
];

const swappingLoad = (extras?: Extras) =>
  load(
    'lxvd2x',
    VSX,
    16,
    'Loads two doublewords in big-endian order, so the halves of the vector arrive exchanged.',
    swapHalves,
    extras,
  );
const swappingStore = (extras?: Extras) =>
  store(
    'stxvd2x',
    VSX,
    16,
    'Stores two doublewords in big-endian order, so the halves of the vector leave exchanged.',
    swapHalves,
    extras,
  );

export const lxvd2x = swappingLoad();
export const stxvd2x = swappingStore();
/** The same instructions, where the address is known to be a multiple of 16. */
export const alignedLxvd2x = swappingLoad({ lanes: 'rewritable', unswapped: lvx });
export const alignedStxvd2x = swappingStore({ lanes: 'rewritable', unswapped: stvx });

const reverseWords: Convert = (bits) => reversePieces(128, bits, 32);

export const lxvw4x = load('lxvw4x', VSX, 16, 'Loads four words in big-endian order.', reverseWords);
export const stxvw4x = store('stxvw4x', VSX, 16, 'Stores four words in big-endian order.', reverseWords);

const touch = (mnemonic: string, access: string) =>
  row({
    asm: `${mnemonic} {m}`,
    operands: { m: indexedAddress },
    doc: `Starts to bring a line into the cache, for a ${access}. It never faults.`,
    lanes: 'scalar',
    effect: 'other',
    run() {},
  });

export const dcbt = touch('dcbt', 'load');
export const dcbtst = touch('dcbtst', 'store');
