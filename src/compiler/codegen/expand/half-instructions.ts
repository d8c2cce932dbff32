/** Converts between `half` and `float` with the target's own instructions, a register at a time. */
import type { Builder } from '../../ir/builder';
import { asBits, formatOf } from '../../ir/intrinsics/forms';
import { inPieces, slice } from '../../ir/intrinsics/pieces';
import { elementOf, f32, i16, laneCount, type Type, vectorType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { mt, vectorOf } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';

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
