/** Moves between the lanes of a vector. */
import type { Builder } from '../../../ir/builder';
import { intConstant, poison, vectorConstant } from '../../../ir/constants';
import { range } from '../../../ir/lists';
import { type IntType, i8, i32, laneCount, type ScalarType, type VectorType, vectorType } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { type Shape, vectorOf } from './frame';

/** 0, 1, 2 and so on. */
export function buildLaneNumbers(builder: Builder, shape: Shape, type: IntType): Value {
  if (!shape.scalable) return vectorConstant(range(shape.lanes).map((lane) => intConstant(type, lane)));
  const wide = type.bits < 8 ? i8 : type;
  return builder.cast('trunc', builder.intrinsic('stepvector', vectorOf(shape, wide), []), vectorOf(shape, type));
}

export function buildVector(builder: Builder, elements: readonly Value[]): Value {
  return elements.reduce<Value>(
    (vector, element, lane) => builder.insertElement(vector, element, lane),
    poison(vectorType(elements[0].type as ScalarType, elements.length)),
  );
}

export function buildReversal(builder: Builder, vector: Value): Value {
  const { lanes, scalable } = vector.type as VectorType;
  if (scalable) return builder.intrinsic('vector.reverse', vector.type, [vector]);
  return builder.shuffle(vector, undefined, range(lanes).reverse());
}

/** The last `count` lanes of `earlier`, and then the first of `later`. */
export function buildSplice(builder: Builder, earlier: Value, later: Value, count: number): Value {
  const { lanes, scalable } = later.type as VectorType;
  if (scalable) return builder.intrinsic('vector.splice.right', later.type, [earlier, later, intConstant(i32, count)]);
  const sources = range(lanes).map((lane) => lanes - count + lane);
  return builder.shuffle(earlier, later, sources);
}

/** Combines the halves of a fixed vector until one lane is left. */
export function foldLanes(builder: Builder, vector: Value, combine: (low: Value, high: Value) => Value): Value {
  let rest = vector;
  for (let half = laneCount(vector.type) / 2; half >= 1; half /= 2) {
    const high = range(half).map((lane) => half + lane);
    rest = combine(builder.shuffle(rest, undefined, range(half)), builder.shuffle(rest, undefined, high));
  }
  return builder.extractElement(rest, 0);
}
