/** What the parts of scalar evolution ask of the whole, which is recursive. `Evolution` explains each question. */
import type { DataLayout } from '../../ir/data-layout';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import type { DominatorTree } from '../dominators';
import type { Loop, LoopForest } from '../loops';
import type { Atoms } from './atoms';
import type { Bounds } from './bounds';
import type { Expr, IntFormat } from './expression';
import type { Invariance } from './invariance';
import type { LinearCycle } from './linear-cycle';

/** How a value's bits are read. A `modular` expression need only have the right low bits. */
export type View = 'modular' | 'signed' | 'unsigned';

/** `start + step × k` in iteration `k` of a loop. Both are invariant in it. */
export interface Recurrence {
  readonly start: Expr;
  readonly step: Expr;
}

export interface EvolutionQueries {
  readonly layout: DataLayout;
  readonly loops: LoopForest;
  readonly dominators: DominatorTree;
  readonly atoms: Atoms;
  of(value: Value, at: Block): Expr;
  exact(value: Value, signed: boolean, at: Block): Expr;
  read(value: Value, view: View, at: Block): Expr;
  opaque(value: Value, view: View): Expr;
  recurrenceOf(value: Value, loop: Loop): Recurrence | undefined;
  split(expr: Expr, loop: Loop): Recurrence | undefined;
  atIteration(expr: Expr, loop: Loop, iteration: Expr): Expr | undefined;
  invarianceIn(loop: Loop): Invariance;
  boundsAt(block: Block): Bounds;
  wrap(expr: Expr, format: IntFormat, at: Block): Expr;
  quotient(dividend: Expr, divisor: bigint, format: IntFormat): Expr;
  bitsOf(value: Value): number;
  hasLeftLoop(value: Value, at: Block): boolean;
  cycleOf(phi: Instruction, loop: Loop): LinearCycle | undefined;
}
