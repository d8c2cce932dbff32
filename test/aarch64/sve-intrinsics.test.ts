/** Calls of `arm_sve.h`'s intrinsics, as clang-22 translates them, against LLVM's own code and in the interpreter. */
import { expect, it } from 'vitest';
import { compile } from '../../src';
import { checkFunction } from '../../src/compiler/pipeline/check';
import { load } from '../exec/support';
import { runTable } from '../support/function-table';
import { Random } from '../support/random';
import { assemble, canRun, compileWithLlvm, runTool } from '../support/toolchain';
import { makeInputs, SLOT } from './compare';
import { calls, sourceFor } from './sve-calls';

const target = 'aarch64-sve';
const random = new Random(3);
/** A seeded tenth, unless `CASES=all`. */
const cases = calls.filter(() => process.env.CASES === 'all' || random.chance(0.1));

const CLANG =
  '--target=aarch64-linux-gnu -march=armv8.2-a+sve -ffreestanding -fno-strict-aliasing -w -S -emit-llvm -x c++ - -o -';
const translated = new Map();
function irOf(flags: string): string {
  if (!translated.has(flags))
    translated.set(flags, String(runTool('clang-22', `${flags} ${CLANG}`.split(' '), sourceFor(cases))));
  return translated.get(flags);
}

const OPTIMISED = '-O1';
const AS_WRITTEN = '-O1 -Xclang -disable-llvm-passes';

it.runIf(canRun(target)).each([OPTIMISED, AS_WRITTEN])(
  "give LLVM's results at 128, 256 and 512 bits, from clang %s",
  (flags) => {
    const { text, diagnostics } = compile(irOf(flags), { target });
    expect(diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual([]);
    const table = { length: cases.length, inputs: makeInputs(), outBytes: SLOT };
    const [ours, theirs] = [assemble(target, text), compileWithLlvm(target, irOf(OPTIMISED), '-O1')].map((object) =>
      runTable(target, object, table),
    );
    const differs = (index: number): boolean =>
      ours.some((results, way) =>
        table.inputs.some((_, input) => !results(index, input).stored.equals(theirs[way](index, input).stored)),
      );
    expect(cases.filter((_, index) => differs(index)).map((each) => each.join(' '))).toEqual([]);
  },
);

it.runIf(canRun(target))('give in the interpreter what their instructions give in the simulator', () => {
  const { module, plan } = load(irOf(OPTIMISED), { target, passes: [] });
  const faults = cases.flatMap((each, index) => {
    const last = checkFunction(module.globals.get(`call${index}`), plan).stages.at(-1);
    return last.verdict === 'same' ? [] : `${each.join(' ')}: ${last.reason ?? last.counterexample.message}`;
  });
  expect(faults).toEqual([]);
});
