/** Conversions between `half` and `float` in one register, for the targets that have an instruction. Halves are `<8 x i16>`. */
import { f32, floatTypes, laneCount, vectorType, withElement } from '../types';
import { asBits, pick } from './forms';
import { type Intrinsic, records } from './record';

export const halfConversionIntrinsics = (): Intrinsic[] => [
  ...records('lanewise.half.widen', {
    signature: 'floats* v8i16',
    portable(b, { type, args }) {
      const halves = b.cast('bitcast', args[0], vectorType(floatTypes.half, 8));
      const low = pick(b, halves, undefined, laneCount(type), (lane) => lane);
      return b.cast('fpext', low, withElement(type, f32));
    },
  }),
  ...records('lanewise.half.narrow', {
    signature: 'v8i16 floats*',
    portable(b, { args: [value] }) {
      const halves = asBits(b, b.cast('fptrunc', value, withElement(value.type, floatTypes.half)));
      return pick(b, halves, undefined, 8, (lane) => (lane < laneCount(value.type) ? lane : -1));
    },
  }),
];
