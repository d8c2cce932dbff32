import type { Builder } from '../ir/builder';
import { intrinsicName } from '../ir/intrinsics';
import { Flag } from '../ir/opcodes';
import { elementOf, f32, type ScalarType, type Type } from '../ir/types';
import type { Instruction, Value } from '../ir/values';

/**
 * Vector operations that some machines have and others lack. `sad` and `dot` are asked about by the narrow
 * element type of their inputs; the rest by the type of their lanes.
 */
export const vectorFeatures = [
  'mul',
  'sdiv',
  'udiv',
  'fdiv',
  'sqrt',
  'fma',
  'abs',
  'smin',
  'umin',
  'shl',
  'lshr',
  'ashr',
  'shl.uniform',
  'lshr.uniform',
  'ashr.uniform',
  'avg.floor.s',
  'avg.floor.u',
  'avg.ceil.s',
  'avg.ceil.u',
  'sadd.sat',
  'uadd.sat',
  'sad.s',
  'sad.u',
  'dot.s',
  'dot.u',
  'masked.load',
  'masked.store',
  'gather',
  'scatter',
  'reduce.fadd.ordered',
] as const;

export type VectorFeature = (typeof vectorFeatures)[number];

export type MaskedAccess = Extract<VectorFeature, 'masked.load' | 'masked.store' | 'gather' | 'scatter'>;

/** A loop body to be priced. */
export interface Sample {
  readonly builder: Builder;
  /** A value that differs in each iteration. */
  varying(type: Type): Value;
  /** A value from before the loop. Whatever is computed from these alone is free. */
  invariant(type: Type): Value;
  /** Marks a value as needed afterwards. */
  keep(value: Value): void;
  /** A value that each trip hands to the next. The chain from `value` to what `close` is given limits the loop. */
  carried(type: Type): { readonly value: Value; close(next: Value): void };
}

export interface Price {
  /** The cycles of a trip, if the sample is the body of a loop. That adds a counter and a branch. */
  readonly cycles: number;
  /** The cycles that the ports and the front end need for the sample alone. No unrolling gets below this. */
  readonly throughput: number;
  /** The cycles of the slowest chain through its carried values. */
  readonly latency: number;
  /** Its work, as a number of simple instructions. Unlike cycles, the costs of pieces of code add up. */
  readonly cost: number;
  readonly instructions: number;
  /** Whether its vectors, in their groups, need more registers than there are. */
  readonly spills?: boolean;
  /** Whether some vector operation had to be done lane by lane. */
  readonly scalarised: boolean;
}

/** All that a pass may know about the target. The answers are derived from its lowering rules. */
export interface Capabilities {
  /** For messages only. */
  readonly title: string;
  /** The width of the widest fixed vector register. */
  readonly vectorBits: number;
  /** Whether it has scalable vectors, which predicate registers govern. */
  readonly scalable: boolean;
  /** Whether predicate registers govern its fixed vectors, so that a mask costs a loop next to nothing. */
  readonly predicatesFixed: boolean;
  /** Whether the terms of a partial sum must fill a register. */
  readonly sumsWholeRegisters?: boolean;
  /** Whether its vector unit takes subnormal floats as zero. Then no vector that `needsSubnormals` has a price. */
  readonly flushesSubnormals?: boolean;

  /** Set if a loop over scalable vectors asks the machine how many lanes each trip is to have, as on RISC-V. */
  readonly stripMines?: { readonly registerBits: number; readonly longestGroup: number };
  /** The length of those vectors on the processor that prices are for. */
  readonly vscale: number;
  readonly vectorRegisters: number;
  /** Whether misaligned vector accesses cost enough to be worth peeling for. */
  readonly prefersAlignment: boolean;
  has(feature: VectorFeature, element: ScalarType, scalable?: boolean): boolean;
  /** Compiles the straight-line code that `build` makes, and prices it. Undefined if it cannot be compiled. */
  price(build: (sample: Sample) => void): Price | undefined;
  /** Whether a machine's intrinsic is this target's own. */
  isAtHome(call: Instruction): boolean;
  /** The name of another target that has this access, so that a remark can suggest it. */
  otherTargetWith(access: MaskedAccess, element: ScalarType): string | undefined;
}

/** Whether a vector unit that takes subnormal floats as zero could give it a result that its flags do not allow. */
export function needsSubnormals(instruction: Instruction): boolean {
  const isArithmetic = /^(fadd|fsub|fmul|fcmp|fmuladd|fma|(min|max)(num|imum))$/.test(
    intrinsicName(instruction) ?? instruction.opcode,
  );
  return isArithmetic && elementOf(instruction.operands[0].type) === f32 && !instruction.has(Flag.afn);
}
