import { expect, test } from 'vitest';
import {
  floatConvert,
  floatFma,
  floatFromNumber,
  floatMinNum,
  floatRound,
  floatToIntSaturating,
  floatToNumber,
  intToFloat,
  regroupLanes,
} from '../../src/compiler/ir/arithmetic';
import { Random } from '../support/random';

const double = (value) => floatFromNumber('double', value);

test('narrowing a double rounds as the host does, through subnormals and overflow', () => {
  const random = new Random(1);
  for (let trial = 0; trial < 5000; trial++) {
    const exponent = BigInt(1023 + random.int(-155, 130));
    const fraction = random.bits(24) << BigInt(random.pick([28, 28, 27, 0]));
    const bits = (random.bits(1) << 63n) | (exponent << 52n) | fraction;
    expect(floatToNumber('float', floatConvert('double', 'float', bits))).toBe(
      Math.fround(floatToNumber('double', bits)),
    );
  }
});

test('every half and bfloat survives a trip through a double', () => {
  for (const format of ['half', 'bfloat']) {
    const all = Array.from({ length: 0x10000 }, (_, bits) => BigInt(bits));
    const changed = all.filter((bits) => floatFromNumber(format, floatToNumber(format, bits)) !== bits);
    expect(changed.filter((bits) => !Number.isNaN(floatToNumber(format, bits)))).toEqual([]);
  }
  expect(floatFromNumber('half', 65519)).toBe(0x7bffn);
  expect(floatFromNumber('half', 65520)).toBe(0x7c00n);
});

test('a wide integer is rounded once, and not by way of a double', () => {
  const justAboveTie = (1n << 60n) + (1n << 36n) + 1n;
  expect(floatToNumber('float', intToFloat('float', justAboveTie))).toBe(2 ** 60 + 2 ** 37);
  expect(Math.fround(Number(justAboveTie))).toBe(2 ** 60);
});

test('a fused multiply-add keeps the bits that the product would lose', () => {
  const fma = (...numbers) => floatToNumber('double', floatFma('double', ...numbers.map(double)));
  expect(fma(1 + 2 ** -30, 1 - 2 ** -30, -1)).toBe(-(2 ** -60));
  expect(fma(1e308, 2, -1e308)).toBe(1e308);
  expect(fma(1e308, 10, -Infinity)).toBe(-Infinity);
  expect(fma(-0, 1, -0)).toBe(-0);
  expect(fma(2, 3, -6)).toBe(0);
});

test('rounding to a whole number keeps the sign of zero and settles ties', () => {
  const rounded = (mode) =>
    [-0.5, 0.49999999999999994, 1.5, 2.5].map((x) => floatToNumber('double', floatRound('double', double(x), mode)));
  expect(rounded('even')).toEqual([-0, 0, 2, 2]);
  expect(rounded('away')).toEqual([-1, 0, 2, 3]);
});

test('a NaN loses to a number, and converts to zero', () => {
  expect(floatMinNum('double', double(Number.NaN), double(2))).toBe(double(2));
  expect([Number.NaN, 300, -Infinity].map((x) => floatToIntSaturating('double', double(x), 8, true))).toEqual([
    0n,
    127n,
    128n,
  ]);
});

test('a bitcast spreads poison only to the lanes that share its bits', () => {
  expect(regroupLanes([1n, 2n, undefined, 4n], 8, 16)).toEqual([0x201n, undefined]);
  expect(regroupLanes([undefined, 0x403n], 16, 8)).toEqual([undefined, undefined, 3n, 4n]);
});
