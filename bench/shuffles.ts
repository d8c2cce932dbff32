/** The mean length of a function that only shuffles two registers, beside `llc -O2`. */
import { compile } from '../src';
import { targets } from '../src/compiler/targets';
import { everyWordShuffle, isInRegisters, moduleFor, sampledShuffles } from '../test/shuffles/cases';
import { runTool } from '../test/support/toolchain';
import type { Row } from './rows';

const LIMIT = 1.25;

/** Every instruction but the returns, those that fetch constants included. */
function countInstructions(assembly: string): number {
  return assembly.split('\n').filter((line) => /^\s+[a-z]/.test(line) && !/^\s+(retq?|blr)\b/.test(line)).length;
}

export function* shuffleRows(): Generator<Row> {
  const sets = {
    'all masks of `<4 x i32>`': everyWordShuffle(),
    'sampled 128-bit types': sampledShuffles(200).filter(isInRegisters),
  };
  for (const { name, triple, llcFlags } of targets) {
    for (const [title, shuffles] of Object.entries(sets)) {
      const source = moduleFor(shuffles);
      const assemblies = [
        compile(source, { target: name }).text,
        runTool('llc-22', ['-O2', `-mtriple=${triple}`, '-relocation-model=pic', ...llcFlags], source).toString(),
      ];
      const [ours, peer] = assemblies.map((assembly) => countInstructions(assembly) / shuffles.length);
      yield {
        work: `Instructions in a shuffle on \`${name}\`, ${title}`,
        ours: `${ours.toFixed(2)} (${(ours / peer).toFixed(2)})`,
        peer: peer.toFixed(2),
        target: `${LIMIT} of the peer`,
        holds: ours <= LIMIT * peer,
      };
    }
  }
}
