/** Gathers from small tables, and compressing and expanding accesses, in seeded shapes on every target. */
import { expect, test } from 'vitest';
import { capabilitiesOf } from '../../src/compiler/codegen/capabilities';
import { i1, i32, ptr, vectorType, voidType } from '../../src/compiler/ir/types';
import { checkFunction } from '../../src/compiler/pipeline/check';
import { targets } from '../../src/compiler/targets';
import { load } from '../exec/support';
import { Random } from '../support/random';

const random = new Random(1);
/** `ROUNDS=N` tries N times the shapes. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);

function shape() {
  const [element, bytes] = random.pick(Object.entries({ i8: 1, i16: 2, i32: 4, float: 4, i64: 8, double: 8 }));
  const lanes = random.pick([1, 2, 3, 4, 8, 11, 16, 32]);
  const suffix = `v${lanes}${element.replace('float', 'f32').replace('double', 'f64')}`;
  return { element, bytes, lanes, suffix, type: `<${lanes} x ${element}>` };
}

function gather() {
  const { element, bytes, lanes, suffix, type } = shape();
  const count = random.int(1, 64 / bytes);
  const skipped = random.int(0, count - 1);
  const entries = Array.from(
    { length: count },
    () => `${element} ${random.int(0, 127)}${element[0] === 'i' ? '' : '.0'}`,
  );
  const index = random.pick(['i8', 'i32', 'i64']);
  return `@table = ${random.pick(['constant', 'global'])} [${count} x ${element}] [${entries}]
  define ${type} @f(<${lanes} x ${index}> %any) {
    %place = urem <${lanes} x ${index}> %any, splat (${index} ${count})
    %index = sub <${lanes} x ${index}> %place, splat (${index} ${skipped})
    %at = getelementptr ${element}, ptr getelementptr (${element}, ptr @table, i64 ${skipped}), <${lanes} x ${index}> %index
    %r = call ${type} @llvm.masked.gather.${suffix}.v${lanes}p0(<${lanes} x ptr> %at, <${lanes} x i1> splat (i1 true), ${type} poison)
    ret ${type} %r
  }`;
}

function packed() {
  const { lanes, suffix, type } = shape();
  return `define ${type} @f(ptr %to, ptr %from, ${type} %v, <${lanes} x i8> %signs) {
    %on = icmp slt <${lanes} x i8> %signs, zeroinitializer
    %r = call ${type} @llvm.masked.expandload.${suffix}(ptr %from, <${lanes} x i1> %on, ${type} %v)
    call void @llvm.masked.compressstore.${suffix}(${type} %v, ptr %to, <${lanes} x i1> %on)
    ret ${type} %r
  }`;
}

test.each(targets.map(({ name }) => name))('they give what the interpreter gives, on %s', (target) => {
  for (const source of Array.from({ length: 2 * ROUNDS }, () => [gather(), packed()]).flat()) {
    const { fn, plan } = load(source, { target, passes: [] });
    const { stages, error } = checkFunction(fn, plan, { verify: true });
    const fault = error ?? stages.find(({ verdict }) => verdict === 'differs');
    expect(fault ?? stages.at(-1).verdict, source).toBe('same');
  }
});

test.each(targets.map((target) => [target.name, target]))('a compressing store has a price on %s', (_, target) => {
  const price = capabilitiesOf(target, []).price(({ builder, varying }) => {
    const args = [vectorType(i32, 4), ptr, vectorType(i1, 4)].map(varying);
    builder.intrinsic('masked.compressstore', voidType, args);
  });
  expect(price.instructions).toBeGreaterThan(4);
});
