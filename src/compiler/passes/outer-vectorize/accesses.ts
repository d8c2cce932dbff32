/** How each access of a nest moves from one lane to the next. */
import { type Atom, Expr } from '../../analysis/induction';
import { isOperation } from '../../analysis/induction/expression';
import type { Loop } from '../../analysis/loops';
import { isZero, type NestAccess, type NestDependence } from '../../analysis/nest';
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/values';
import type { Divergence } from '../nests/divergence';
import type { RunTimeTests } from '../nests/run-time-tests';
import type { NestShape } from '../nests/shape';
import { isSameElement } from '../unroll-and-jam/jam';

export interface LaneAccess {
  readonly access: NestAccess;
  /** All but `uniform` and `scattered` move by `step` bytes from lane to lane. */
  readonly kind: 'uniform' | 'forward' | 'backward' | 'strided' | 'scattered';
  readonly step: Expr;
  readonly isMasked: boolean;
}

/** An element for each lane that stays in a register while `loop` runs. */
export interface Cell {
  readonly loop: Loop;
  readonly members: readonly LaneAccess[];
}

/** Whether `expr` is the same in all lanes, at `block`. */
export function isUniform(expr: Expr, block: Block, shape: NestShape, divergence: Divergence): boolean {
  const differs = (atom: Atom): boolean =>
    atom.kind === 'iteration'
      ? atom.loop === shape.root
      : !isOperation(atom) && divergence.isVarying(atom.value, block);
  return !expr.some(differs);
}

export function classify(
  access: NestAccess,
  shape: NestShape,
  divergence: Divergence,
  tests: RunTimeTests,
): LaneAccess {
  const { pointer, block, address, size } = access;
  const isMasked = divergence.isMasked(block);
  const none = Expr.of(0n);
  if (!divergence.isVarying(pointer, block)) return { access, kind: 'uniform', step: none, isMasked };
  const lane = shape.evolution.atoms.iteration(shape.root);
  const inLane = (number: bigint) =>
    address.value.substitute((atom) => (atom === lane.atom ? Expr.of(number) : undefined));
  const step = inLane(1n).minus(inLane(0n));
  const isLinear = address.value.equals(inLane(0n).plus(step.times(lane)));
  if (!isLinear || ![inLane(0n), step].every((part) => isUniform(part, block, shape, divergence)))
    return { access, kind: 'scattered', step: none, isMasked };
  tests.assume(address.assumes);
  const kind = step.equals(BigInt(size)) ? 'forward' : step.equals(BigInt(-size)) ? 'backward' : 'strided';
  return { access, kind, step, isMasked };
}

/** Those that join two accesses in one run of `loop`, in any two lanes. */
function within(loop: Loop, dependences: readonly NestDependence[]): NestDependence[] {
  return dependences.filter(({ source, sink, distances }) => {
    const level = source.loops.indexOf(loop);
    const isSameRun = distances.slice(1, level).every(({ min, max }) => min <= 0 && max >= 0);
    return level >= 0 && sink.loops.includes(loop) && isSameRun;
  });
}

export function findCells(
  accesses: readonly LaneAccess[],
  { evolution, root }: NestShape,
  divergence: Divergence,
  dependences: readonly NestDependence[],
): Map<Instruction, Cell> {
  const cells = new Map<Instruction, Cell>();
  for (const { access: store, kind } of accesses) {
    const loop = store.loops[store.loops.length - 1];
    if (!store.isWrite || kind === 'scattered' || loop === root || divergence.isDivergent(loop)) continue;
    if (cells.has(store.instruction) || store.address.value.some((atom) => evolution.varies(atom, loop))) continue;
    const members = accesses.filter(({ access }) => access.loops.includes(loop) && isSameElement(store, access));
    const isMember = (end: NestAccess) => members.some(({ access }) => access === end);
    const alwaysRun = members.every(({ access }) => divergence.leaderOf(access.block) === loop.header);
    const isPrivate = within(loop, dependences).every(({ source, sink, distances }) =>
      isMember(source) ? isMember(sink) && isZero(distances[0]) : !isMember(sink),
    );
    const cell = { loop, members };
    if (alwaysRun && isPrivate && members.every((member) => member.kind === kind))
      for (const { access } of members) cells.set(access.instruction, cell);
  }
  return cells;
}

/**
 * The accesses that have a row of their own in each lane, and walk along it in an innermost loop. Several iterations
 * of that loop then move a square block, which shuffles can transpose.
 */
export function findRows(
  accesses: readonly LaneAccess[],
  shape: NestShape,
  divergence: Divergence,
  dependences: readonly NestDependence[],
): LaneAccess[] {
  const { evolution } = shape;
  return accesses.filter(({ access, kind, isMasked, step }) => {
    const loop = shape.loopOf(access.block);
    const { backEdges } = evolution.tripCount(loop);
    if (kind !== 'strided' || isMasked || loop.blocks.length > 1 || !backEdges) return false;
    const walks = evolution.split(access.address.value, loop)?.step.equals(BigInt(access.size));
    // The other accesses of its own element keep their order, if it is a load before them or a store after them.
    const isFree = within(loop, dependences).every(({ source, sink, distances }) =>
      distances.every(isZero)
        ? (source !== access || !access.isWrite) && (sink !== access || access.isWrite)
        : source !== access && sink !== access,
    );
    return walks && isFree && [backEdges, step].every((expr) => isUniform(expr, access.block, shape, divergence));
  });
}
