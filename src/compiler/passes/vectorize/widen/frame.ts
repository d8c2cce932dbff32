/** What surrounds a vector body: a real loop, or a sample that is only priced. */

import type { Access } from '../../../analysis/dependence';
import type { Expr } from '../../../analysis/induction';
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { startsWithDigit } from '../../../ir/printer/names';
import { type IntType, i64, type ScalarType, type VectorType, vectorType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';

export interface Shape {
  readonly lanes: number;
  readonly scalable: boolean;
  /** How many copies of the body one trip runs. */
  readonly unroll: number;
  /** Whether an active-lane mask governs the body. */
  readonly predicated: boolean;
  /** Set if each trip asks the machine for its number of lanes. It is the size of the longest group of registers. */
  readonly group?: number;
  /** Whether the fields of a strided store are computed side by side, as memory has them. */
  readonly inMemoryOrder: boolean;
}

export interface Carried {
  readonly value: Value;
  /** Gives its value for the next trip. */
  close(next: Value): void;
  /** After the loop: its value for the first trip that was not done. */
  final(): Value;
}

/** The place after a real vector loop. */
export interface Aftermath {
  /** Whoever adds blocks moves it to the end of the last. */
  readonly builder: Builder;
  /** The iterations done so far, as an `i64`. */
  readonly done: Value;
  /** Which lane of the last vector held the last iteration. */
  lastLane(): Value;
  addBlock(name: string): Builder;
  /** An induction's value in the given iteration. */
  inductionAt(phi: Instruction, iteration: Value): Value;
}

export interface Frame {
  /** False for a sample that is only priced. */
  readonly isReal: boolean;
  readonly inside: Builder;
  /** Runs once, before the vector loop. */
  readonly outside: Builder;
  /** An invariant of the scalar loop. */
  invariant(value: Value): Value;
  expand(invariant: Expr, type: IntType): Value;
  /** An invariant address, which is an offset from `base`. */
  pointer(address: Expr, base: Value): Value;
  /** The first iteration that the vector loop does, as an `i64`. */
  readonly first: Value;
  /** A header phi's value in the first iteration that the vector loop does. */
  initial(phi: Instruction): Value;
  /** An induction's step. That of a pointer is an `i64` of bytes. */
  step(phi: Instruction): Value;
  /** An affine access's address in the first iteration of this trip, and how many bytes it moves in each. */
  address(access: Access): { readonly pointer: Value; readonly step: Value };
  /** Its address in the first trip, for use outside. */
  firstAddress(access: Access): Value;
  /** The iterations before this trip, as an `i64`. */
  index(): Value;
  /** A value that one trip hands to the next. */
  carry(initial: Value, name: string): Carried;
  /** Gives up the trip, which has changed nothing yet, if the mask has a lane set. */
  leaveIfAny(mask: Value): void;
}

export function vectorOf({ lanes, scalable }: Shape, element: ScalarType): VectorType {
  return vectorType(element, lanes, scalable);
}

/** `%sum.vec` for `%sum`, and `%v7.vec` for `%7`. */
export function nameAfter({ name }: { readonly name: string }, suffix: string): string {
  return name && `${startsWithDigit(name) ? 'v' : ''}${name}.${suffix}`;
}

/** The lanes of one vector, as an `i64`. */
export function buildLaneCount(builder: Builder, { lanes, scalable }: Shape): Value {
  if (!scalable) return intConstant(i64, lanes);
  return builder.named('lanes', builder.binary('shl', builder.intrinsic('vscale', i64, []), Math.log2(lanes)));
}

/** The lanes of a trip that are iterations at all. */
export interface ActiveLanes {
  readonly mask: Value;
  /** In a strip-mined loop, how many they are, as an `i32`. Any trip may have fewer than a whole vector. */
  readonly length?: Value;
}
