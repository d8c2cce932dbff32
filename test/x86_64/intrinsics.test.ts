/** What the sweep of clang's headers cannot reach: retired intrinsics, and most values of an immediate. */
import { expect, test } from 'vitest';
import { allIntrinsics } from '../../src/compiler/ir/intrinsics';
import { checkFunction, compareFunctions } from '../../src/compiler/pipeline/check';
import { load } from '../exec/support';
import { Random } from '../support/random';
import { hasTools, runTool } from '../support/toolchain';

const random = new Random(1);
/** `ROUNDS=N` tries N times the immediates. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);

const spelled = (name: string) =>
  name
    .replace(/^v(\d+)(.*)/, '<$1 x $2>')
    .replace('f32', 'float')
    .replace('f64', 'double');

/** A function that calls the intrinsic, with `immediate` as its last argument if there is one. */
function caller({ name, signature: { slots, kindOfT } }, index: number, immediate?: number) {
  const chief = kindOfT === 'ints' ? 'v4i64' : kindOfT;
  const types = {
    T: chief,
    I: chief.replace('f', 'i'),
    W: chief.replace(/(\d+)i(\d+)/, (_, lanes, bits) => `${lanes / 2}i${2 * bits}`),
    int: name.includes('642') ? 'i64' : name.includes('cvtsi') ? 'i32' : 'i8',
  };
  const [result, ...parameters] = slots.map((slot) => spelled(types[slot] ?? slot));
  const given = parameters.map((type, place) => `${type} %x${place}`);
  const args = immediate === undefined ? given : given.with(-1, `${parameters.at(-1)} ${immediate}`);
  const call = `call ${result} @llvm.${name}(${args})`;
  const body = result === 'void' ? `${call}\nret void` : `%r = ${call}\nret ${result} %r`;
  return {
    declaration: `declare ${result} @llvm.${name}(${parameters})`,
    definition: `define ${result} @f${index}(${given}) {\n${body}\n}`,
  };
}

test.skipIf(!hasTools('opt-22'))('a retired intrinsic means what LLVM upgrades it to', () => {
  const retired = allIntrinsics().filter(({ name, isRetired }) => isRetired && name.startsWith('x86.'));
  const callers = retired.map((record, index) => {
    const hasImmediate = /^(int|i32)$/.test(record.signature.slots.at(-1)) && !record.name.includes('cvtsi');
    return caller(record, index, hasImmediate ? random.int(0, record.name.endsWith('.bs') ? 17 : 255) : undefined);
  });
  const source = callers.flatMap(Object.values).join('\n');
  const { module, plan } = load(source);
  const upgraded = load(String(runTool('opt-22', ['-S'], source))).module;
  const faults = retired.flatMap(({ name }, index) => {
    const [ours, theirs] = [module, upgraded].map(({ globals }) => globals.get(`f${index}`));
    if (theirs.instructions().some(({ call, callee }) => call && callee.name === `llvm.${name}`))
      return `${name} is kept`;
    const verdict = compareFunctions(theirs, ours, plan);
    return verdict.verdict === 'same' ? [] : `${name}: ${verdict.reason ?? verdict.counterexample.message}`;
  });
  expect(retired.length).toBeGreaterThan(200);
  expect(faults).toEqual([]);
});

test('with any immediate, the instruction and the portable form agree', () => {
  const steered = allIntrinsics().filter(({ name }) => /^x86\.\w+\.(pcmp.str|cmp\.s|dp|insertps|mpsadbw)/.test(name));
  const faults = steered.flatMap((record) =>
    Array.from({ length: 2 * ROUNDS }, () => random.int(0, 127)).flatMap((immediate) => {
      const source = Object.values(caller(record, 0, immediate)).join('\n');
      const { fn, plan } = load(source, { target: random.pick(['x86_64-sse4', 'x86_64-avx2']), passes: [] });
      return checkFunction(fn, plan).stages.at(-1).verdict === 'same' ? [] : `${record.name} ${immediate}`;
    }),
  );
  expect(faults).toEqual([]);
});
