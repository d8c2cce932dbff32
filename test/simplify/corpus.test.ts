import { expect, test } from 'vitest';
import { compile } from '../../src';
import { readShared } from '../support/shared';

const subzero = readShared('corpus/subzero/vector-shuffle.ll');
const ispc = readShared('corpus/ispc/branch.sse4.before-simplify.ll');

test.skipIf(!subzero)("Subzero's chains give the listed masks", () => {
  const { masks } = JSON.parse(readShared('corpus/subzero/expected.json')).files['vector-shuffle.ll'].shuffles;
  const { text } = compile(subzero, { passes: ['shuffle-remat'], emit: 'ir' });
  const found = [
    ...text.matchAll(/(%\w+) = shufflevector <4 x i32> (%\w), .*<4 x i32> (<.*>|zeroinitializer|splat .*)/g),
  ];
  const lanesOf = ([, name, first, mask]) => {
    const indices = mask[0] === '<' ? mask.match(/(?<=i32 )\d+/g) : Array(4).fill(/ (\d+)/.exec(mask)?.[1] ?? 0);
    return [name, indices.map((index) => (Number(index) + (first === '%a' ? 0 : 4)) % 8)];
  };
  expect(Object.fromEntries(found.map(lanesOf))).toEqual(masks);
});

test.skipIf(!ispc)("of ispc's 64 calls of __movmsk, the constant one becomes 15", () => {
  const { report } = compile(ispc, { passes: ['mask-simplify'], emit: 'ir' });
  const folded = report.remarks.filter(({ code }) => code === 'constant-query');
  expect(folded.map(({ message }) => message.match(/\d+/)[0])).toEqual(['15']);
});
