/**
 * The vector that a strided store writes: lane 0 of each field, then lane 1 of each, and so on.
 *
 * Where the fields are computed alike from the fields of strided loads, the work can be done in the order of memory,
 * and the shuffles at both ends cancel:
 *
 *   interleave(even(a) + even(b), odd(a) + odd(b))   =>   a + b
 */
import type { Builder } from '../../../ir/builder';
import { range } from '../../../ir/lists';
import { isDivision } from '../../../ir/opcodes';
import { laneCount } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { areAlike, buildWider, isLanewise, lineUpOperands } from '../../packing/alike';
import { assemble, type LaneOf } from '../../packing/assemble';

/** The most fields that `interleave` takes. */
export const MAX_SHUFFLED_FIELDS = 4;
/** For one store. Beyond it, values are shuffled together as they are. */
const MAX_WIDENED = 64;

/** Undefined for a field whose lanes are not wanted. */
type Fields = readonly (Value | undefined)[];

export function computeInMemoryOrder(builder: Builder, stored: readonly Value[]): Value {
  const count = stored.length;
  const total = count * laneCount(stored[0].type);
  const widened = new Map<string, Value>();
  let budget = MAX_WIDENED;

  const widen = (fields: Fields, members: readonly Instruction[]): Value => {
    const key = fields.map((field) => members.find((member) => member === field)?.id).join();
    let wider = widened.get(key);
    if (!wider) {
      budget--;
      const operands = lineUpOperands(members).map((values) =>
        zip(fields.map((field) => values[members.indexOf(field as Instruction)])),
      );
      wider = buildWider(builder, members, total, operands);
      widened.set(key, wider);
    }
    return wider;
  };

  const zip = (fields: Fields): Value => {
    // One value in every field is cheapest to compute once, and then spread.
    const isUniform = fields.every((field) => field === fields[0]);
    const operations = fields.filter(canWiden);
    const wider = fields.map((field) => {
      if (isUniform || !canWiden(field) || budget <= 0) return undefined;
      return widen(
        fields,
        operations.filter((other) => areAlike(field, other)),
      );
    });
    const places = range(total).map((lane) => {
      const [field, vector] = [fields[lane % count], wider[lane % count]];
      return vector ? { vector, lane } : field && sourceOf(field, Math.floor(lane / count));
    });
    return assemble(builder, places) as Value;
  };

  const { origin } = builder;
  const whole = zip(stored);
  builder.origin = origin;
  return whole;
}

/** A division could trap on the lanes that are not wanted. */
function canWiden(value: Value | undefined): value is Instruction {
  return value?.kind === 'instruction' && isLanewise(value) && !isDivision(value.opcode);
}

function sourceOf(vector: Value, lane: number): LaneOf {
  const shuffle = asOpcode(vector, 'shufflevector');
  return shuffle?.operands[1].kind === 'poison'
    ? { vector: shuffle.operands[0], lane: shuffle.indices[lane] }
    : { vector, lane };
}

export function interleave(builder: Builder, fields: readonly Value[]): Value {
  const lanes = laneCount(fields[0].type);
  const zip = (a: Value, b: Value): Value => {
    const length = laneCount(a.type);
    return builder.shuffle(
      a,
      b,
      range(2 * length).map((lane) => (lane >> 1) + (lane & 1) * length),
    );
  };
  if (fields.length === 2) return zip(fields[0], fields[1]);
  if (fields.length === 4) return zip(zip(fields[0], fields[2]), zip(fields[1], fields[3]));
  const pair = builder.shuffle(fields[0], fields[1], range(2 * lanes));
  const third = builder.shuffle(
    fields[2],
    undefined,
    range(2 * lanes).map((lane) => (lane < lanes ? lane : -1)),
  );
  return builder.shuffle(
    pair,
    third,
    range(3 * lanes).map((lane) => (lane % 3) * lanes + Math.floor(lane / 3)),
  );
}
