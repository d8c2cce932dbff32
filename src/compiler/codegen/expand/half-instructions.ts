/** Converts between `half` and `float` with the target's own instructions, a register at a time. */
import type { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import { asBits, formatOf, pick } from '../../ir/intrinsics/forms';
import { elementOf, f32, i16, laneCount, type ScalarType, type Type, vectorType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { mt, vectorOf } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';

/** `count` lanes from `first` on. Those past the end are poison. */
const slice = (b: Builder, vector: Value, first: number, count: number): Value =>
  pick(b, vector, undefined, count, (lane) => (first + lane < laneCount(vector.type) ? first + lane : -1));

/** `convert` is given at most `most` lanes, and may give more than it was given. */
function inPieces(b: Builder, value: Value, most: number, convert: (piece: Value) => Value): Value {
  const lanes = laneCount(value.type);
  if (value.type.kind !== 'vector')
    return b.extractElement(convert(b.insertElement(poison(vectorType(value.type as ScalarType, 1)), value, 0)), 0);
  if (lanes <= most) return slice(b, convert(value), 0, lanes);
  const half = 2 ** Math.ceil(Math.log2(lanes) - 1);
  const [low, high] = [0, half].map((first) => {
    const piece = slice(b, value, first, Math.min(half, lanes - first));
    return slice(b, inPieces(b, piece, most, convert), 0, half);
  });
  return pick(b, low, high, lanes, (lane) => lane);
}

/** From `half` to `float` or back. Undefined for other types, or without the instructions. */
export function convertByInstruction(b: Builder, value: Value, type: Type, target: Target): Value | undefined {
  const formats = `${formatOf(value.type)} ${formatOf(type)}`;
  if (formats !== 'half float' && formats !== 'float half') return undefined;
  const sizes = [4, 8].filter((lanes) =>
    rulesOf(target).has('intrinsic.lanewise.half.widen', vectorOf(32 * lanes, 32, true), [mt.v8i16]),
  );
  if (sizes.length === 0) return undefined;
  const sizeFor = (piece: Value): number => (laneCount(piece.type) > 4 ? 8 : 4);
  if (elementOf(type) === f32) {
    return inPieces(b, asBits(b, value), Math.max(...sizes), (piece) =>
      b.intrinsic('lanewise.half.widen', vectorType(f32, sizeFor(piece)), [slice(b, piece, 0, 8)]),
    );
  }
  const bits = inPieces(b, value, Math.max(...sizes), (piece) =>
    b.intrinsic('lanewise.half.narrow', vectorType(i16, 8), [slice(b, piece, 0, sizeFor(piece))]),
  );
  return b.cast('bitcast', bits, type);
}
