/** Every instruction on values is encoded by our assembler as by LLVM's, and does in this engine what its row says. */
import { expect, test } from 'vitest';
import { splitLanes } from '../../src/compiler/codegen/lanes';
import { floatIsNaN, wrap } from '../../src/compiler/ir/arithmetic';
import { targets } from '../../src/compiler/targets/wasm32';
import { assembleWasm } from '../../src/compiler/targets/wasm32/binary';
import { encode } from '../../src/compiler/targets/wasm32/binary/instructions';
import { opcodes } from '../../src/compiler/targets/wasm32/opcodes';
import { bytesOf, makeStyles, readBits } from '../rows/samples';
import { Random } from '../support/random';
import { hasTools, runTool } from '../support/toolchain';

const rows = targets[0]
  .rows()
  .filter(({ mnemonic, specs }) => /^[ifv]\d/.test(mnemonic) && specs.every(({ role }) => role !== 'symbol'));

/** The inputs lie 16 bytes apart from address 0, the result at 64, and the memory that is accessed at 128. */
const [RESULT, MEMORY, END] = [64, 128, 160];

const probes = rows.flatMap((row) => {
  const examples = row.specs.find(({ role }) => role === 'immediate')?.examples ?? [0];
  return examples.map((example) => {
    const written = row.specs.flatMap((spec) => {
      if (spec.role === 'address') return MEMORY;
      return spec.role === 'immediate' ? (spec.spell ?? String)(BigInt(example)) : [];
    });
    return { row, example: BigInt(example), operands: written.join(', ') };
  });
});

function functionFor({ row, operands }, index) {
  const pushes = row.specs.flatMap((spec, place) => {
    if (spec.role === 'address') return 'i32.const 0';
    return spec.role === 'use' ? ['i32.const 0', `${spec.class.name}.load ${16 * place}`] : [];
  });
  const body = [...pushes, `${row.mnemonic} ${operands}`];
  const stored = row.defCount > 0 ? ['i32.const 0', ...body, `${row.defs[0].class.name}.store ${RESULT}`] : body;
  return [`.globl f${index}`, `f${index}:`, `.functype f${index} () -> ()`, ...stored, 'end_function'].join('\n');
}

function simulate({ row, example }, memory) {
  const inputs = Object.fromEntries(
    row.specs.map((spec, place) => [
      row.names[place],
      spec.role === 'address' ? BigInt(MEMORY) : spec.role === 'immediate' ? example : readBits(memory, 16 * place, 16),
    ]),
  );
  const result = row.run(inputs, {
    load: (at, bytes) => readBits(memory, Number(at), bytes),
    store: (at, bytes, value) => bytesOf(value, bytes).copy(memory, Number(at)),
    trap() {
      throw new Error('trap');
    },
  });
  if (row.defCount > 0) bytesOf(result, row.defs[0].class.bytes).copy(memory, RESULT);
}

/** An engine may give any NaN. */
function outcome({ mnemonic }, memory, run) {
  try {
    run();
  } catch {
    return 'trap';
  }
  const bits = Number(/^f(\d\d)/.exec(mnemonic)?.[1] ?? 0);
  const lanes = splitLanes(readBits(memory, RESULT, 16), bits || 64, 128 / (bits || 64));
  const isAnyNaN = (lane) =>
    bits && !/\.(eq|ne|[lg][te])$/.test(mnemonic) && floatIsNaN(bits === 32 ? 'float' : 'double', wrap(bits, lane));
  return `${lanes.map((lane) => (isAnyNaN(lane) ? 'nan' : lane.toString(16)))} ${memory.toString('hex', MEMORY, END)}`;
}

test('every row of wasm32-simd does what this engine does', async () => {
  const { instance } = await WebAssembly.instantiate(assembleWasm(probes.map(functionFor).join('\n')));
  const real = Buffer.from(instance.exports.memory.buffer, 0, END);
  const random = new Random(1);
  const styles = makeStyles(random);
  const faults = probes.flatMap((probe, index) =>
    [...styles, ...styles]
      .flatMap((style) => {
        const sample = Buffer.concat([random.pick(style), Buffer.alloc(64), random.pick(style)]).subarray(0, END);
        sample.copy(real);
        const got = outcome(probe.row, real, instance.exports[`f${index}`]);
        const wanted = outcome(probe.row, sample, () => simulate(probe, sample));
        return got === wanted ? [] : `${probe.row.mnemonic} gives ${got}, not ${wanted}`;
      })
      .slice(0, 1),
  );
  expect(faults).toEqual([]);
  const covered = new Set(rows.map(({ mnemonic }) => mnemonic));
  expect([...opcodes.keys()].filter((name) => /^[ifv]\d/.test(name) && !covered.has(name))).toEqual([]);
});

test.runIf(hasTools('llvm-mc-22'))("each has the bytes that LLVM's assembler gives it", () => {
  const lines = probes.map(({ row, operands }) => `${row.mnemonic} ${operands}`);
  const flags = ['-triple=wasm32', '-mcpu=generic', '-mattr=+simd128', '-show-encoding', '--no-type-check'];
  const listing = String(runTool('llvm-mc-22', flags, `f:\n.functype f () -> ()\n${lines.join('\n')}\nend_function\n`));
  const theirs = Array.from(listing.matchAll(/encoding: \[(.*)\]/g), ([, bytes]) => bytes.split(',').map(Number));
  const ours = probes.map(({ row, operands }) => encode({ name: row.mnemonic, operands }, { evaluate: BigInt }));
  expect(ours.map((bytes, index) => `${lines[index]}: ${bytes}`)).toEqual(
    lines.map((line, index) => `${line}: ${theirs[index]}`),
  );
});
