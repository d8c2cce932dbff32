/** Swap removal trusts each row's `lanes`. Here each claim is held against the row's semantics. */
import { expect, test } from 'vitest';
import { targets as ppc64leTargets } from '../../src/compiler/targets/ppc64le';
import { controlOfMask, listNativePermutes, swapHalves, vperm } from '../../src/compiler/targets/ppc64le/rows/permute';
import { FIRST, freedomOf, RESULT, SECOND, swappedMask } from '../../src/compiler/targets/ppc64le/swaps/permutes';
import { Random } from '../support/random';

const rows = ppc64leTargets[1].rows();
const random = new Random(8);
const bits = (count) => random.bits(count);
const isVector = (spec) => spec.class?.bytes === 16;
const claiming = (lanes) => rows.filter((row) => row.lanes === lanes);

function sampleFor({ mnemonic, names, specs }, trial) {
  const operands = {};
  const shared = bits(128);
  specs.forEach((spec, index) => {
    if (spec.role === 'immediate') operands[names[index]] = BigInt(spec.examples[trial % spec.examples.length]);
    // Some trials share a half between operands, so that compares come out both ways.
    else if (spec.role === 'use')
      operands[names[index]] = BigInt.asUintN(8 * spec.class.bytes, trial % 3 ? bits(128) : shared ^ bits(64));
    else if (spec.role === 'address') operands[names[index]] = 4096n;
  });
  // Random bits are no valid decimals.
  if (mnemonic.startsWith('bcd')) Object.assign(operands, { a: BigInt(`0x${bits(64)}c`), b: 0x1cn });
  return { operands, memory: bits(128), flags: Number(bits(32)) };
}

/** All that the row does, with its vector inputs or its vector result exchanged. */
function effectOf(row, { operands, memory, flags }, { swapsInputs = false, swapsResult = false } = {}) {
  const cpu = {
    flags,
    load: (_, bytes) => BigInt.asUintN(8 * bytes, memory),
    store: (_, __, value) => Object.assign(cpu, { stored: value }),
  };
  const inputs = Object.entries(operands).map(([name, value]) => [
    name,
    swapsInputs && isVector(row.operands[name]) ? swapHalves(value) : value,
  ]);
  const made = row.run(Object.fromEntries(inputs), cpu);
  const result = row.defCount > 0 ? BigInt.asUintN(8 * row.specs[0].class.bytes, made) : undefined;
  return `${swapsResult && row.defCount > 0 && isVector(row.specs[0]) ? swapHalves(result) : result} ${cpu.flags} ${cpu.stored}`;
}

const always = (row, holds) => Array.from({ length: 12 }, (_, trial) => sampleFor(row, trial)).every(holds);
const commutes = (row) =>
  always(row, (sample) => effectOf(row, sample, { swapsInputs: true, swapsResult: true }) === effectOf(row, sample));
const failing = (list, holds) => list.filter((row) => !holds(row)).map(({ asm }) => asm);

test('a row is scalar exactly if it has no vector operand', () => {
  expect(failing(rows, (row) => (row.lanes === 'scalar') !== row.specs.some(isVector))).toEqual([]);
});

test('an independent row commutes with the swap', () => {
  expect(claiming('independent').length).toBeGreaterThan(150);
  expect(failing(claiming('independent'), commutes)).toEqual([]);
});

test('a sensitive row does not', () => {
  expect(failing(claiming('sensitive'), (row) => !commutes(row))).toEqual([]);
});

test('a row that is independent with some immediates is so with exactly those', () => {
  const claimants = rows.filter((row) => row.isIndependentWith);
  expect(claimants.length).toBeGreaterThan(0);
  for (const row of claimants) {
    for (let n = 0; n < 16; n++) {
      const specs = row.specs.with(-1, { role: 'immediate', examples: [n] });
      expect(commutes({ ...row, specs }), `${row.mnemonic} ${n}`).toBe(row.isIndependentWith(n));
    }
  }
});

test('a symmetric row gives equal halves', () => {
  const isSymmetric = (row) =>
    always(row, (sample) => effectOf(row, sample, { swapsResult: true }) === effectOf(row, sample));
  expect(
    failing(
      rows.filter(({ symmetric }) => symmetric),
      isSymmetric,
    ),
  ).toEqual([]);
});

test('a row that is said to commute gives the same with its operands exchanged', () => {
  const holds = (row) =>
    always(row, (sample) => {
      // Of two NaNs the first wins, and no rule depends on which.
      const a = /^(xv|f)/.test(row.mnemonic)
        ? sample.operands.a & ~0x4000_0000_4000_0000_4000_0000_4000_0000n
        : sample.operands.a;
      const { b } = sample.operands;
      const withOperands = (pair) => effectOf(row, { ...sample, operands: { ...sample.operands, ...pair } });
      return withOperands({ a, b }) === withOperands({ a: b, b: a });
    });
  expect(
    failing(
      rows.filter((row) => row.commutes),
      holds,
    ),
  ).toEqual([]);
});

test('a rewritable row has another form that makes up for the swap', () => {
  const hasForm = (row) => {
    if (row.moves) return true;
    if (row.joinsHalves || row.followsControl) {
      const rewritten = ({ a, b, c }) => (row.joinsHalves ? { a: b, b: a } : { a, b, c: swapHalves(c) });
      return always(row, ({ operands }) => row.run(rewritten(operands)) === swapHalves(row.run(operands)));
    }
    const [other, swapped] = row.otherHalf
      ? [row.otherHalf(), { swapsInputs: true }]
      : [row.unswapped, { swapsInputs: true, swapsResult: true }];
    return other && always(row, (sample) => effectOf(other, sample, swapped) === effectOf(row, sample));
  };
  expect(failing(claiming('rewritable'), hasForm)).toEqual([]);
});

test('each permute, with any of its operands swapped, has a native form or a vperm that does the same', () => {
  const run = ({ row, immediate = 0 }, [a, b]) => row.run({ a, b, n: BigInt(immediate) });
  let nativeForms = 0;
  for (const native of listNativePermutes()) {
    for (const symmetric of [[false], [false, false], [true, false], [false, true]]) {
      const values = symmetric.map((isEqual) => (isEqual ? bits(64) * ((1n << 64n) + 1n) : bits(128)));
      const movement = { mask: native.mask.map((byte) => byte % (16 * values.length)), symmetric };
      freedomOf(movement).forms.forEach((form, swapped) => {
        const inputs = values.map((value, index) => (swapped & [FIRST, SECOND][index] ? swapHalves(value) : value));
        const original = run(native, [values[0], values.at(-1)]);
        const wanted = swapped & RESULT ? swapHalves(original) : original;
        expect(vperm.run({ a: inputs[0], b: inputs.at(-1), c: controlOfMask(swappedMask(movement, swapped)) })).toBe(
          wanted,
        );
        if (!form) return;
        nativeForms++;
        expect(
          run(
            form.native,
            form.inputs.map((source) => inputs[source]),
          ),
          native.row.asm,
        ).toBe(wanted);
      });
    }
  }
  expect(nativeForms).toBeGreaterThan(1000);
});
