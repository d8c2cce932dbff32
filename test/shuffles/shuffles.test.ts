import { describe, expect, it } from 'vitest';
import { compile } from '../../src';
import { targets } from '../../src/compiler/targets';
import { runTable } from '../support/function-table';
import { assemble, canRun } from '../support/toolchain';
import { elementBytes, everyWordShuffle, isInRegisters, moduleFor, sampledShuffles, spellShuffle } from './cases';

/** Every byte tells where it came from. */
const input = Buffer.from(Array.from({ length: 128 }, (_, index) => index + 1));

function wrongShuffles(target, shuffles) {
  const { text, diagnostics } = compile(moduleFor(shuffles), { target, passes: ['swap-removal'] });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const ways = runTable(target, assemble(target, text), { length: shuffles.length, inputs: [input], outBytes: 128 });
  const isRight = (shuffle, { returned, stored }) => {
    const bytes = elementBytes[shuffle.element];
    const laneOf = (buffer, lane) => buffer.subarray(lane * bytes, (lane + 1) * bytes);
    const result = isInRegisters(shuffle) ? returned : stored;
    return shuffle.mask.every((source, lane) => source < 0 || laneOf(result, lane).equals(laneOf(input, source)));
  };
  return shuffles
    .filter((shuffle, index) => !ways.every((results) => isRight(shuffle, results(index, 0))))
    .map(spellShuffle);
}

/** `SHUFFLES=N` takes a larger sample. */
const sample = sampledShuffles(Number(process.env.SHUFFLES ?? 25));

describe.each(targets.map(({ name, scalable }) => [name, scalable]))('%s', (target, scalable) => {
  // A scalable target shuffles fixed vectors by the rules of its sibling.
  it.runIf(canRun(target))('gives the right result for every mask of <4 x i32>, and a sample of other types', () => {
    expect(wrongShuffles(target, scalable ? sample : everyWordShuffle().concat(sample))).toEqual([]);
  });
});
