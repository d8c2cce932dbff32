/** Instructions that take a vector as one number, in binary or in decimal. */
import { joinLanes, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { allOnes } from '../../../ir/arithmetic';
import { VR } from '../registers';
import { Bit, setField } from './conditions';
import { type Extras, operation, power9, row, sensitive } from './define';
import { parityOfBytes } from './vector';

const whole = (name: string, arity: number, doc: string, compute: (...inputs: bigint[]) => bigint, extras?: Extras) =>
  operation(name, VR, arity, doc, compute, { ...sensitive, ...extras });

/** `sum` has 129 bits. Without a third operand, the carry in is that of a plain sum or difference. */
function sums(name: string, verb: string, gerund: string, sum: (a: bigint, b: bigint, carry?: bigint) => bigint) {
  const withCarry = (a: bigint, b: bigint, c: bigint): bigint => sum(a, b, c & 1n);
  const carryIn = 'with a carry in from the lowest bit of a third';
  whole(`v${name}euqm`, 3, `${verb} quadwords, ${carryIn}.`, withCarry);
  whole(`v${name}cuq`, 2, `The carry out from ${gerund} quadwords.`, (a, b) => sum(a, b) >> 128n);
  whole(
    `v${name}ecuq`,
    3,
    `The carry out from ${gerund} quadwords, ${carryIn}.`,
    (a, b, c) => withCarry(a, b, c) >> 128n,
  );
  return whole(`v${name}uqm`, 2, `${verb} quadwords, wrapping.`, sum);
}

export const vadduqm = sums('add', 'Adds', 'adding', (a, b, carry = 0n) => a + b + carry);
export const vsubuqm = sums('sub', 'Subtracts', 'subtracting', (a, b, carry = 1n) => a + (b ^ allOnes(128)) + carry);

whole('vprtybq', 1, 'The parity of the lowest bits of all 16 bytes.', parityOfBytes, power9);

whole('vsl', 2, 'Shifts a whole vector left by up to 7 bits.', (a, b) => a << (b & 7n));
whole('vsr', 2, 'Shifts a whole vector right by up to 7 bits.', (a, b) => a >> (b & 7n));
whole('vslo', 2, 'Shifts a whole vector left by whole bytes.', (a, b) => a << (b & 0x78n));
whole('vsro', 2, 'Shifts a whole vector right by whole bytes.', (a, b) => a >> (b & 0x78n));

function shiftOfBytes(name: string, direction: string, shift: (a: bigint, amount: bigint) => bigint): void {
  const doc = `Shifts each byte ${direction} by its own amount, bringing in bits of its neighbour.`;
  const run = (a: bigint, b: bigint): bigint =>
    joinLanes(
      splitLanes(b, 8, 16).map((amount, lane) => shift(a, amount & 7n) >> BigInt(8 * lane)),
      8,
    );
  whole(name, 2, doc, run, power9);
}

shiftOfBytes('vslv', 'left', (a, amount) => a << amount);
shiftOfBytes('vsrv', 'right', (a, amount) => a >> amount);

/** A packed decimal is 31 digits above a sign. Gives undefined if it is not valid. */
function decimalValue(bits: bigint): bigint | undefined {
  const [, digits, sign] = /^(\d*)([a-f])$/.exec(BigInt.asUintN(128, bits).toString(16)) ?? [];
  return sign === undefined ? undefined : 'bd'.includes(sign) ? -BigInt(digits) : BigInt(digits);
}

const decimal = (name: string, verb: string, factor: bigint) =>
  row({
    asm: `${name}. {d}, {a}, {b}, {n}`,
    operands: { d: def(VR), a: use(VR), b: use(VR), n: immediate([0, 1]) },
    doc: `${verb} signed decimals of 31 digits, and records the sign and any overflow. The number picks the code for "plus".`,
    lanes: 'sensitive',
    flags: 'writes',
    sample: { a: 0x1cn, b: 0x1cn },
    run: ({ a, b, n }, cpu) => {
      const [left, right] = [decimalValue(a), decimalValue(b)];
      if (left === undefined || right === undefined) {
        setField(cpu, 6, Bit.vectorOverflow);
        return -1n;
      }
      const sum = left + factor * right;
      const digits = String(sum < 0n ? -sum : sum);
      const sign = sum < 0n ? Bit.allLanes : sum > 0n ? Bit.vectorGreater : Bit.noLane;
      setField(cpu, 6, sign, digits.length > 31 ? Bit.vectorOverflow : undefined);
      return BigInt(`0x${digits}${sum < 0n ? 'd' : n ? 'f' : 'c'}`);
    },
  });

export const decimalRows = { bcdadd: decimal('bcdadd', 'Adds', 1n), bcdsub: decimal('bcdsub', 'Subtracts', -1n) };
