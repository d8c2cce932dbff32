/** Runs a function on two small counts, to learn how its arguments and arrays grow with the count. */

import { linkerName } from '../compiler/codegen/emit/symbols';
import { splitLanes } from '../compiler/codegen/lanes';
import type { Target } from '../compiler/codegen/target';
import { Image } from '../compiler/exec/image';
import { generateInputs } from '../compiler/exec/inputs/generate';
import type { Inputs } from '../compiler/exec/inputs/inputs';
import { inventLane } from '../compiler/exec/inputs/patterns';
import { parseScalarType } from '../compiler/exec/lane-text';
import { nextPowerOfTwo } from '../compiler/ir/data-layout';
import type { IrFunction } from '../compiler/ir/function';
import { range } from '../compiler/ir/lists';
import { elementBits, type ScalarType, type Type } from '../compiler/ir/types';
import { irProgram } from '../compiler/pipeline/runnable';
import type { Argument, BufferPlan, Growing, Scenario } from './protocol';

const [SMALL, LARGE] = [8, 16];
/** A prime, and long enough that a processor cannot learn its branches. */
const PATTERN_LANES = 16_381;

const growing = (small: number, large: number): Growing => ({
  at: large,
  step: small === large ? 0 : (large - small) / (LARGE - SMALL),
});

function planOf({ name, type: text, lanes }: Inputs['buffers'][number], fewer: number, object: number): BufferPlan {
  const type = parseScalarType(text) as ScalarType;
  const laneBytes = nextPowerOfTwo(Math.ceil(elementBits(type) / 8));
  const pattern = range(PATTERN_LANES).flatMap((lane) =>
    splitLanes(inventLane(type, 'small', 1, object, lane), 8, laneBytes).map(Number),
  );
  const degree = lanes.length > fewer ? Math.max(1, Math.round(Math.log2(lanes.length / Math.max(1, fewer)))) : 0;
  return {
    name,
    laneBytes,
    isFloat: type.kind === 'float',
    lanes: lanes.length,
    degree,
    pattern: Uint8Array.from(pattern),
  };
}

/** Or why there is none. */
export function scenarioOf(fn: IrFunction, target: Target): Scenario | string {
  const isPlain = (type: Type): boolean =>
    type.kind === 'pointer' || /^(float|double|void)$/.test(type.text) || (type.kind === 'int' && type.bits <= 64);
  const odd = [fn.signature.result, ...fn.signature.parameters].find((type) => !isPlain(type));
  if (odd)
    return `JavaScript cannot pass a ${odd.text} to WebAssembly, or take one back. Measure a function that calls this one.`;
  const program = irProgram(new Image(fn.module, 1, target.pointerBits), target, true);
  const runs = [SMALL, LARGE].map((count) => generateInputs(program, fn, { count, style: 'small', seed: 0 }));
  const stop = runs.map((run) => run.stop).find(({ kind }) => kind !== 'returned');
  if (stop && stop.kind !== 'returned') return `On made-up inputs the function ${stop.reason}, so it cannot be timed.`;
  const [small, large] = runs.map(({ inputs }) => inputs);
  if (large.buffers.some(({ type }) => type === 'ptr'))
    return 'The function reads pointers from memory, and Measure can make up only plain arrays.';

  const args = fn.args.map(({ type }, index): Argument | undefined => {
    const texts = [small, large].map((inputs) => inputs.args[index].lanes[0]);
    if (type.kind !== 'pointer') {
      const [before, after] = texts.map((text) => Number(text === 'true' || (text !== 'false' && text)));
      return { kind: 'number', value: growing(before, after), isWide: type.kind === 'int' && type.bits > 32 };
    }
    const [before, after] = texts.map((text) => /^&(.+?)([+-]\d+)?$/.exec(text) ?? []);
    const buffer = large.buffers.findIndex(({ name }) => name === after[1]);
    return buffer < 0
      ? undefined
      : { kind: 'pointer', buffer, offset: growing(Number(before[2] ?? 0), Number(after[2] ?? 0)) };
  });
  if (args.includes(undefined)) return 'The function takes a pointer to a function, which Measure cannot make up.';
  const buffers = large.buffers.map((buffer, index) => planOf(buffer, small.buffers[index]?.lanes.length ?? 0, index));
  return {
    symbol: linkerName(fn.name, fn),
    count: LARGE,
    returnsFloat: fn.signature.result.kind === 'float',
    args: args as Argument[],
    buffers,
  };
}
