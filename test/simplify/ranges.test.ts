import { expect, test } from 'vitest';
import { compile } from '../../src';
import { intPredicates } from '../../src/compiler/ir/opcodes';
import { Random } from '../support/random';

const [T, FLAGS] = ['<8 x i3>', '<8 x i1>'];
const everyValue = `<${[0, 1, 2, 3, 4, 5, 6, 7].map((value) => `i3 ${value}`)}>`;
const simplified = (text) => compile(text, { passes: ['simplify'], emit: 'ir' }).text;
const resultsOf = (text) =>
  simplified(text.replaceAll(`(${T} %x)`, '()').replaceAll(/%x\b/g, everyValue)).match(/ret .*/g);

test('two compares of one value with constants accept the same values once they are joined', () => {
  const random = new Random(1);
  const compare = () =>
    `icmp ${random.pick(intPredicates)} ${T} %x, splat (i3 ${random.pick([0, 1, 2, 3, 4, 5, 6, 7])})`;
  const text = Array.from({ length: 1000 }, (_, index) => {
    const arms = [`${FLAGS} %b`, `${FLAGS} splat (i1 ${random.pick([true, false])})`];
    return `define ${FLAGS} @f${index}(${T} %x) {
      %a = ${compare()}
      %b = ${compare()}
      %both = select ${FLAGS} %a, ${random.pick([arms, arms.toReversed()])}
      ret ${FLAGS} %both
    }`;
  }).join('\n');
  const joined = simplified(text);
  expect(joined.match(/select/g).length).toBeLessThan(400);
  expect(resultsOf(joined)).toEqual(resultsOf(text));
});
