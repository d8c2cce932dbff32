/** Fixed-point instructions. The upper half of a register that holds an `i32` may be anything. */
import { def, type ImmediateSpec, immediate, use } from '../../../codegen/row';
import { allOnes, countLeadingZeros, countOnes, countTrailingZeros, funnelShiftLeft } from '../../../ir/arithmetic';
import { GPR } from '../registers';
import { commutes, type Extras, operation, type PowerRow, power9, row, s32, s64, u32, u64 } from './define';

type Compute = (a: bigint, b: bigint) => bigint;

export const signed16 = immediate([0, 1, -1, 100, 32767, -32768]);
export const unsigned16 = immediate([0, 1, 255, 32768, 65535]);
const wordBit = immediate([1, 5, 16, 24, 31]);
const doublewordBit = immediate([1, 7, 31, 32, 33, 63]);

const d = def(GPR);
const a = use(GPR);

const scalar = (asm: string, operands: PowerRow['operands'], doc: string, run: PowerRow['run'], extras?: Extras) =>
  row({ asm, operands, doc, lanes: 'scalar', run, ...extras });

const unary = (name: string, doc: string, compute: (a: bigint) => bigint, extras?: Extras) =>
  operation(name, GPR, 1, doc, compute, extras);

const binary = (name: string, doc: string, compute: Compute, extras?: Extras) =>
  operation(name, GPR, 2, doc, compute, extras);

const withImmediate = (name: string, n: ImmediateSpec, doc: string, compute: Compute, extras?: Extras) =>
  scalar(`${name} {d}, {a}, {n}`, { d, a, n }, doc, ({ a, n }) => compute(u64(a), n), extras);

export const li = scalar('li {d}, {n}', { d, n: signed16 }, 'Loads a signed 16-bit constant.', ({ n }) => n);
export const lis = scalar(
  'lis {d}, {n}',
  { d, n: signed16 },
  'Loads a constant shifted left by 16.',
  ({ n }) => n << 16n,
);
export const mr = unary('mr', 'Copies a general register.', (a) => a);

export const add = binary('add', 'Adds.', (a, b) => a + b, commutes);
export const sub = binary('sub', 'Subtracts the last operand from the one before.', (a, b) => a - b);
export const neg = unary('neg', 'Negates.', (a) => -a);
export const addi = withImmediate('addi', signed16, 'Adds a signed 16-bit constant.', (a, n) => a + n);
export const addis = withImmediate('addis', signed16, 'Adds a constant shifted left by 16.', (a, n) => a + (n << 16n));
export const subfic = withImmediate('subfic', signed16, 'Subtracts from a constant.', (a, n) => n - a);

export const mulli = withImmediate('mulli', signed16, 'Multiplies by a signed 16-bit constant.', (a, n) => a * n);
export const mullw = binary('mullw', 'Multiplies signed words into a doubleword.', (a, b) => s32(a) * s32(b), commutes);
export const mulld = binary('mulld', 'Multiplies, keeping the low doubleword.', (a, b) => a * b, commutes);
export const mulhw = binary('mulhw', 'The high word of a signed product.', (a, b) => u32((s32(a) * s32(b)) >> 32n));
export const mulhwu = binary('mulhwu', 'The high word of an unsigned product.', (a, b) => (u32(a) * u32(b)) >> 32n);
export const mulhd = binary('mulhd', 'The high doubleword of a signed product.', (a, b) => (s64(a) * s64(b)) >> 64n);
export const mulhdu = binary('mulhdu', 'The high doubleword of an unsigned product.', (a, b) => (a * b) >> 64n);
export const maddld = operation(
  'maddld',
  GPR,
  3,
  'Multiplies, and adds the last operand.',
  (a, b, c) => a * b + c,
  power9,
);

/** Dividing by zero does not trap, and its result is undefined. Here it divides by one. */
function division(name: string, remainderName: string, what: string, read: (bits: bigint) => bigint, cut = u64) {
  return {
    quotient: binary(name, `Divides ${what}.`, (a, b) => cut(read(a) / (read(b) || 1n))),
    remainder: binary(remainderName, `The remainder of dividing ${what}.`, (a, b) => read(a) % (read(b) || 1n), {
      ...power9,
    }),
  };
}

export const divw = division('divw', 'modsw', 'signed words', s32, u32);
export const divwu = division('divwu', 'moduw', 'unsigned words', u32);
export const divd = division('divd', 'modsd', 'signed doublewords', s64);
export const divdu = division('divdu', 'modud', 'unsigned doublewords', u64);

export const and = binary('and', 'Bitwise and.', (a, b) => a & b, commutes);
export const or = binary('or', 'Bitwise or.', (a, b) => a | b, commutes);
export const xor = binary('xor', 'Bitwise exclusive or.', (a, b) => a ^ b, commutes);
export const andc = binary('andc', 'Bitwise and, with the last operand inverted.', (a, b) => a & ~b);
export const orc = binary('orc', 'Bitwise or, with the last operand inverted.', (a, b) => a | ~b);
export const nand = binary('nand', 'Bitwise and, inverted.', (a, b) => ~(a & b), commutes);
export const nor = binary('nor', 'Bitwise or, inverted.', (a, b) => ~(a | b), commutes);
export const eqv = binary('eqv', 'Sets the bits in which the operands agree.', (a, b) => ~(a ^ b), commutes);
export const not = unary('not', 'Inverts every bit.', (a) => ~a);
export const ori = withImmediate('ori', unsigned16, 'Sets bits of the low halfword.', (a, n) => a | n);
export const oris = withImmediate('oris', unsigned16, 'Sets bits of the second halfword.', (a, n) => a | (n << 16n));
export const xori = withImmediate('xori', unsigned16, 'Flips bits of the low halfword.', (a, n) => a ^ n);
export const xoris = withImmediate('xoris', unsigned16, 'Flips bits of the second halfword.', (a, n) => a ^ (n << 16n));

export const extsb = unary('extsb', 'Extends the sign of the low byte.', (a) => BigInt.asIntN(8, a));
export const extsh = unary('extsh', 'Extends the sign of the low halfword.', (a) => BigInt.asIntN(16, a));
export const extsw = unary('extsw', 'Extends the sign of the low word.', s32);
export const extswsli = withImmediate(
  'extswsli',
  doublewordBit,
  'Extends the sign of the low word, and shifts left.',
  (a, n) => s32(a) << n,
  power9,
);

const count = (name: string, doc: string, compute: (a: bigint) => number, extras?: Extras) =>
  unary(name, doc, (a) => BigInt(compute(a)), extras);

export const cntlzw = count('cntlzw', 'Counts the leading zeros of a word.', (a) => countLeadingZeros(32, u32(a)));
export const cntlzd = count('cntlzd', 'Counts leading zeros.', (a) => countLeadingZeros(64, a));
export const cnttzw = count(
  'cnttzw',
  'Counts the trailing zeros of a word.',
  (a) => countTrailingZeros(32, u32(a)),
  power9,
);
export const cnttzd = count('cnttzd', 'Counts trailing zeros.', (a) => countTrailingZeros(64, a), power9);
export const popcntd = count('popcntd', 'Counts the bits that are set.', countOnes);
export const popcntw = unary(
  'popcntw',
  'Counts the bits that are set in each word.',
  (a) => (BigInt(countOnes(a >> 32n)) << 32n) | BigInt(countOnes(u32(a))),
);

export const slw = binary('slw', 'Shifts a word left.', (a, b) => u32(a << (b & 63n)));
export const srw = binary('srw', 'Shifts a word right, bringing in zeros.', (a, b) => u32(a) >> (b & 63n));
export const sraw = binary('sraw', 'Shifts a word right, keeping its sign.', (a, b) => s32(a) >> (b & 63n));
export const sld = binary('sld', 'Shifts left.', (a, b) => a << (b & 127n));
export const srd = binary('srd', 'Shifts right, bringing in zeros.', (a, b) => a >> (b & 127n));
export const srad = binary('srad', 'Shifts right, keeping the sign.', (a, b) => s64(a) >> (b & 127n));
export const slwi = withImmediate('slwi', wordBit, 'Shifts a word left.', (a, n) => u32(a << n));
export const srwi = withImmediate('srwi', wordBit, 'Shifts a word right, bringing in zeros.', (a, n) => u32(a) >> n);
export const srawi = withImmediate('srawi', wordBit, 'Shifts a word right, keeping its sign.', (a, n) => s32(a) >> n);
export const sldi = withImmediate('sldi', doublewordBit, 'Shifts left.', (a, n) => a << n);
export const srdi = withImmediate('srdi', doublewordBit, 'Shifts right, bringing in zeros.', (a, n) => a >> n);
export const sradi = withImmediate('sradi', doublewordBit, 'Shifts right, keeping the sign.', (a, n) => s64(a) >> n);

const rotateWord: Compute = (a, n) => funnelShiftLeft(32, u32(a), u32(a), n & 31n);
const rotate: Compute = (a, n) => funnelShiftLeft(64, u64(a), u64(a), n & 63n);

/** Ones from bit `first` to bit `last`, counted from the top as POWER does. It may wrap round. */
function maskFrom(first: bigint, last: bigint): bigint {
  const [fromFirst, pastLast] = [allOnes(64) >> first, allOnes(64) >> (last + 1n)];
  return first <= last ? fromFirst ^ pastLast : u64(~(fromFirst ^ pastLast));
}

/** A rotated word appears in both halves, which shows where the mask wraps. */
const rotateIntoBoth: Compute = (a, n) => rotateWord(a, n) * 0x1_0000_0001n;
const merge = (old: bigint, rotated: bigint, mask: bigint) => (old & ~mask) | (rotated & mask);
const inPlace = def(GPR, { tiedTo: 'old' });

export const rotlw = binary('rotlw', 'Rotates a word left.', rotateWord);
export const rotld = binary('rotld', 'Rotates left.', rotate);
export const rotlwi = withImmediate('rotlwi', wordBit, 'Rotates a word left.', rotateWord);
export const rotldi = withImmediate('rotldi', doublewordBit, 'Rotates left.', rotate);
export const clrlwi = withImmediate(
  'clrlwi',
  wordBit,
  'Clears that many high bits of a word.',
  (a, n) => a & maskFrom(n + 32n, 63n),
);
export const clrldi = withImmediate(
  'clrldi',
  doublewordBit,
  'Clears that many high bits.',
  (a, n) => a & maskFrom(n, 63n),
);

export const rlwinm = scalar(
  'rlwinm {d}, {a}, {n}, {first}, {last}',
  { d, a, n: wordBit, first: wordBit, last: wordBit },
  'Rotates a word left, and keeps the bits between two positions, counted from the top.',
  ({ a, n, first, last }) => rotateIntoBoth(a, n) & maskFrom(first + 32n, last + 32n),
);
export const rlwimi = scalar(
  'rlwimi {d}, {a}, {n}, {first}, {last}',
  { d: inPlace, old: a, a, n: wordBit, first: wordBit, last: wordBit },
  'Rotates a word left, and inserts the bits between two positions into the first operand.',
  ({ old, a, n, first, last }) => merge(old, rotateIntoBoth(a, n), maskFrom(first + 32n, last + 32n)),
);

const rotateAndMask = (name: string, doc: string, mask: Compute) =>
  scalar(
    `${name} {d}, {a}, {n}, {bit}`,
    { d, a, n: doublewordBit, bit: doublewordBit },
    doc,
    ({ a, n, bit }) => rotate(a, n) & mask(n, bit),
  );

export const rldicl = rotateAndMask('rldicl', 'Rotates left, and clears high bits.', (_, bit) => maskFrom(bit, 63n));
export const rldicr = rotateAndMask('rldicr', 'Rotates left, and clears low bits.', (_, bit) => maskFrom(0n, bit));
export const rldic = rotateAndMask('rldic', 'Shifts left, and clears high bits.', (n, bit) => maskFrom(bit, 63n - n));
export const rldimi = scalar(
  'rldimi {d}, {a}, {n}, {bit}',
  { d: inPlace, old: a, a, n: doublewordBit, bit: doublewordBit },
  'Shifts left, and inserts the result into the first operand, leaving some high bits.',
  ({ old, a, n, bit }) => merge(old, rotate(a, n), maskFrom(bit, 63n - n)),
);
