/** Holds the records in the table of intrinsics to LLVM, and each native row to its portable form. */
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { allIntrinsics, type Intrinsic, mangledIntrinsicName } from '../../src/compiler/ir/intrinsics';
import { derivedTypes } from '../../src/compiler/ir/intrinsics/signature';
import { f32, f64, functionType, intType, opaqueType, ptr, vectorType, voidType } from '../../src/compiler/ir/types';
import { checkFunction } from '../../src/compiler/pipeline/check';
import { load } from '../exec/support';
import { hasTools, runTool } from '../support/toolchain';

const records = allIntrinsics();

const examples = { ints: 'v8i16', floats: 'v4f32', vector: 'v4i32', bytes: 'v16i8', int: 'i64' };

function typeNamed(name: string) {
  const [, lanes, kind, bits] = /^(?:v(\d+))?([if])(\d+)$/.exec(name) ?? [];
  if (!kind) return { ptr, void: voidType, metadata: opaqueType('metadata') }[name];
  const lane = kind === 'i' ? intType(Number(bits)) : bits === '32' ? f32 : f64;
  return lanes ? vectorType(lane, Number(lanes)) : lane;
}

/** A type that the record allows, if its signature leaves nothing open but what the name spells. */
function instanceOf({ name, signature: { slots, kindOfT = '', overloads, allowsMore } }: Intrinsic) {
  const chief = typeNamed(examples[kindOfT] ?? kindOfT);
  const types = slots.map((slot, index) =>
    slot in derivedTypes
      ? chief && derivedTypes[slot](chief)
      : typeNamed((overloads.includes(index) && examples[slot]) || slot),
  );
  if (allowsMore || types.includes(undefined) || (kindOfT in examples && overloads.length === 0)) return undefined;
  const type = functionType(types[0], types.slice(1));
  return { type, callee: `@${mangledIntrinsicName(name, type)}` };
}

test('no name has two records', () => {
  expect(new Set(records.map(({ name }) => name)).size).toBe(records.length);
});

test.skipIf(!hasTools('opt-22'))('LLVM spells the names as the records do', () => {
  const instances = records.flatMap(
    (record) => (record.signature.overloads.length > 0 && !record.isRetired && instanceOf(record)) || [],
  );
  const text = instances.map(
    ({ type, callee }) => `declare ${type.result.text} ${callee}(${type.parameters.map(({ text }) => text)})`,
  );
  const printed = String(runTool('opt-22', ['-S', '--disable-verify'], text.join('\n')));
  expect(instances.length).toBeGreaterThan(100);
  const respelled = instances.map(({ callee }) => callee).filter((callee) => !printed.includes(`${callee}(`));
  // LLVM 22 reads this one, and makes it `splice.left` or `splice.right`.
  expect(respelled).toEqual(['@llvm.vector.splice.v4i32']);
});

const homes = { x86_64: 'x86_64-avx2', ppc64le: 'ppc64le-pwr9', aarch64: 'aarch64-neon' };

test.each(Object.entries(homes))(
  'an intrinsic of %s is its row there, and the same elsewhere',
  (architecture, usual) => {
    const faults = records.flatMap((record, index) => {
      const home = record.name.includes('avx512') ? 'x86_64-avx512' : usual;
      const instance = record.native?.architecture === architecture && instanceOf(record);
      if (!instance) return [];
      const { type, callee } = instance;
      const parameters = type.parameters.map(({ text }, place) => `${text} %x${place}`);
      // A scalar beside vectors may have to be an immediate. A constant control would take the portable form.
      const hasVectors = [type.result, ...type.parameters].some(({ kind }) => kind === 'vector');
      const args = type.parameters.map(({ kind, text }, place) =>
        kind === 'int' && hasVectors && place !== record.native.control ? `${text} 1` : parameters[place],
      );
      const source = `define ${type.result.text} @f(${parameters}) {
      %r = call ${type.result.text} ${callee}(${args})
      ret ${type.result.text} %r
    }`;
      const mnemonics = record.native.starts(type.result.element?.bits).map((start) => start.split(' ')[0]);
      const isNative = compile(source, { target: home })
        .text.split(/\s+/)
        .some((word) => mnemonics.includes(word));
      // The interpreter runs the portable form, and the simulator the row.
      const away =
        process.env.AWAY ?? [...Object.values(homes).filter((target) => target !== usual), 'riscv64-v'][index % 3];
      const wrongOn = (record.portable ? [home, away] : []).filter((target) => {
        const { fn, plan } = load(source, { target, passes: [] });
        return checkFunction(fn, plan).stages.at(-1).verdict !== 'same';
      });
      return isNative && wrongOn.length === 0 ? [] : `${callee}: ${isNative ? `wrong on ${wrongOn}` : 'not its row'}`;
    });
    expect(faults).toEqual([]);
  },
);
