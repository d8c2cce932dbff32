/**
 * The lane diagram of a line of machine code. No row states one: it is found by running the row's semantics on sample
 * registers, changing one input byte at a time and seeing which output bytes follow.
 */

import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { joinLanes, splitLanes } from '../compiler/codegen/lanes';
import type { RegisterClass } from '../compiler/codegen/registers';
import { type Cpu, type Row, rowKey } from '../compiler/codegen/row';
import type { Target } from '../compiler/codegen/target';
import { leastVscale } from '../compiler/codegen/target';
import { range } from '../compiler/ir/lists';
import type { RowUse } from '../compiler/pipeline/results';
import type { LaneFlow, LaneSource } from '../listing/lane-flow';

const MEMORY = 'memory';
const SAMPLES = 24;
const MAX_LANE_BYTES = 8;

interface Vector {
  /** The operand's name in the row, or `MEMORY`. */
  readonly operand: string;
  /** As the line spells it. */
  readonly name: string;
  readonly bytes: number;
}

export function machineLaneFlow(target: Target, { row: key, operands }: RowUse): LaneFlow | undefined {
  const row = target.rows().find((each) => each.lanes !== 'scalar' && rowKey(each) === key);
  return row && probe(row, operands, leastVscale(target));
}

function probe(row: Row, spelled: RowUse['operands'], vscale: number): LaneFlow | undefined {
  const bytesOf = ({ bytes, scalable }: RegisterClass): number => (scalable ? bytes * vscale : bytes);
  const fixed: Record<string, bigint> = {};
  const inputs: Vector[] = [];
  const defs: Vector[] = [];
  for (const [index, spec] of row.specs.entries()) {
    const [operand, name] = [row.names[index], spelled[index]];
    if (spec.role === 'def') defs.push({ operand, name, bytes: bytesOf(spec.class) });
    else if (spec.role === 'use' && spec.class.file === 'mask') fixed[operand] = -1n;
    else if (spec.role === 'use') inputs.push({ operand, name, bytes: bytesOf(spec.class) });
    else fixed[operand] = spec.role === 'immediate' ? BigInt(name) : 0n;
  }
  // The registers of a memory access make its address, and are no part of the picture.
  const isSetting = (operand: string): boolean => row.arrangement !== undefined && operand in (row.sample ?? {});
  const isData = ({ operand, bytes }: Vector): boolean => !isSetting(operand) && (!row.effect || bytes > 8);
  const drawn = inputs.filter(isData);
  // An access may move several registers, and those that it loads are drawn end to end.
  const outputs = row.effect ? defs.filter(isData) : defs.slice(0, 1);
  if (![...outputs, ...drawn].some(({ bytes }) => bytes >= 16)) return undefined;
  const moved = outputs.length > 0 ? outputs : drawn;
  const memory = { operand: MEMORY, name: MEMORY, bytes: moved.reduce((sum, { bytes }) => sum + bytes, 0) };
  for (const { operand, bytes } of inputs) fixed[operand] = row.sample?.[operand] ?? (bytes < 8 ? -1n : 0n);
  if (row.effect === 'load') drawn.push(memory);
  const results = outputs.length > 0 ? outputs : [memory];
  const result = { ...memory, name: results.map(({ name }) => name).join(', ') };

  try {
    const run = (values: bigint[][]) => execute(row, fixed, drawn, values, results, vscale);
    return summarise(drawn, result, observe(drawn, run, row.sample));
  } catch {
    // The row refused the samples, as a division by zero would.
    return undefined;
  }
}

/** Takes and gives bytes. Memory starts at address 0. */
function execute(
  row: Row,
  fixed: Record<string, bigint>,
  inputs: Vector[],
  values: bigint[][],
  outputs: Vector[],
  vscale: number,
) {
  const operands = { ...fixed };
  inputs.forEach(({ operand }, index) => {
    operands[operand] = joinLanes(values[index], 8);
  });
  let stored = 0n;
  const refuse = () => {
    throw new RangeError('Not a lane operation');
  };
  const bitOffset = (address: bigint) => 8n * (address >= 0n && address < 256n ? address : refuse());
  const cpu: Cpu = {
    flags: 0,
    vscale,
    load: (address, bytes) => BigInt.asUintN(8 * bytes, operands[MEMORY] >> bitOffset(address)),
    store: (address, bytes, value) => {
      stored |= BigInt.asUintN(8 * bytes, value) << bitOffset(address);
    },
    read: () => 0n,
    write: () => {},
    jump: refuse,
    call: refuse,
    return: refuse,
    trap: refuse,
  };
  const result = row.run(operands, cpu);
  const bitsOf = ({ operand }: Vector): bigint =>
    operand === MEMORY ? stored : typeof result === 'object' ? result[operand] : (result ?? 0n);
  return outputs.flatMap((output) => splitLanes(bitsOf(output), 8, output.bytes));
}

interface Observed {
  /** For each output byte, the input bytes that can change it. */
  readonly sources: LaneSource[][];
  /** Whether every output byte is a copy of one input byte, or of none. */
  readonly onlyMoves: boolean;
}

function observe(inputs: Vector[], run: (values: bigint[][]) => bigint[], given: Row['sample']): Observed {
  const random = xoroshiro128plus(1);
  // Extremes make carries travel, small numbers escape saturation, and bytes near 0x40 make floats of like size.
  const palettes = [range(256), [0, 255], [0, 0, 0, 1, 2], [63, 64, 65], [0], [255]];
  const found = new Map<string, [byte: number, source: LaneSource]>();
  let onlyMoves = true;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const palette = palettes[sample % palettes.length];
    const draw = () => BigInt(palette[uniformInt(random, 0, palette.length - 1)]);
    const values = inputs.map(({ operand, bytes }) =>
      given?.[operand] === undefined ? range(bytes).map(draw) : splitLanes(given[operand], 8, bytes),
    );
    const before = run(values);
    values.forEach((bytes, input) => {
      bytes.forEach((value, at) => {
        const changed = value ^ BigInt(sample % 2 === 0 ? uniformInt(random, 1, 255) : 1);
        run(values.with(input, bytes.with(at, changed))).forEach((after, byte) => {
          if (after === before[byte]) return;
          found.set(`${byte} ${input} ${at}`, [byte, [input, at]]);
          onlyMoves &&= after === changed;
        });
      });
    });
  }
  const sources = run(inputs.map(({ bytes }) => range(bytes).map(() => 0n))).map((): LaneSource[] => []);
  for (const [byte, source] of found.values()) sources[byte].push(source);
  return { sources, onlyMoves };
}

function summarise(inputs: Vector[], output: Vector, { sources, onlyMoves }: Observed): LaneFlow | undefined {
  if (sources.every((from) => from.length === 0)) return undefined;
  const [inputLane, outputLane] = onlyMoves ? [movedLane(sources), movedLane(sources)] : computedLanes(inputs, sources);
  const laneBytes = ({ bytes }: Vector, size: number) => (bytes <= 8 ? bytes : size);
  const operandOf = (vector: Vector, size: number) => ({
    name: vector.name,
    lanes: vector.bytes / laneBytes(vector, size),
  });
  const size = laneBytes(output, outputLane);
  return {
    inputs: inputs.map((input) => operandOf(input, inputLane)),
    output: operandOf(output, outputLane),
    sources: range(output.bytes / size).map((lane) => {
      const lanes = sources
        .slice(lane * size, (lane + 1) * size)
        .flat()
        .map(([input, at]): LaneSource => [input, Math.floor(at / laneBytes(inputs[input], inputLane))]);
      return [...new Map(lanes.map((source) => [String(source), source])).values()];
    }),
  };
}

/** The largest lane that moves whole. */
function movedLane(sources: LaneSource[][]): number {
  const movesWhole = (size: number) =>
    sources.every(([source], byte) => {
      const [first] = sources[byte - (byte % size)];
      if (!source || !first) return source === first;
      return source[0] === first[0] && first[1] % size === 0 && source[1] === first[1] + (byte % size);
    });
  return [MAX_LANE_BYTES, 4, 2].find(movesWhole) ?? 1;
}

/** An input lane holds the bytes that make one output byte, and an output lane those that one input byte reaches. */
function computedLanes(inputs: Vector[], sources: LaneSource[][]): [input: number, output: number] {
  const laneHolding = (groups: number[][]) =>
    [1, 2, 4].find((size) => groups.every((bytes) => new Set(bytes.map((at) => Math.floor(at / size))).size <= 1)) ??
    MAX_LANE_BYTES;
  const vectors = range(inputs.length).filter((input) => inputs[input].bytes > 8);
  const made = vectors.flatMap((input) => sources.map((from) => from.filter(([i]) => i === input).map(([, at]) => at)));
  const reached = vectors.flatMap((input) =>
    range(inputs[input].bytes).map((at) =>
      range(sources.length).filter((byte) => sources[byte].some(([i, from]) => i === input && from === at)),
    ),
  );
  return [laneHolding(made), laneHolding(reached)];
}
