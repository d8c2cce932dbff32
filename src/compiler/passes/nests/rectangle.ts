/**
 * Two loops, one just inside the other, whose iterations form a rectangle that can be walked in another order.
 *
 * Arithmetic between the two headers sinks into the body. Stores before or after the inner loop are distributed:
 * they get loops of their own, before and after the rectangle.
 */
import type { Expr } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { isZero, type NestAccess, type NestDependence } from '../../analysis/nest';
import { CloneMap, cloneBlocks } from '../../ir/clone';
import { booleanConstant, intConstant, zero } from '../../ir/constants';
import { type Block, instructionsIn } from '../../ir/function';
import { appended } from '../../ir/lists';
import { Flag } from '../../ir/opcodes';
import { i64 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { anchorOf } from '../loops';
import { isHint } from '../vectorize/analyse/instructions';
import { advanced, Bypass, moved, stepTypeOf } from './bypass';
import type { RunTimeTests } from './run-time-tests';
import { isSteered, type NestShape } from './shape';

export interface Rectangle {
  readonly shape: NestShape;
  readonly inner: Loop;
  readonly innerBackEdges: Expr;
  /** Of the phis of both loops. */
  readonly inductions: ReadonlyMap<Instruction, { readonly step: Expr; readonly flags: number }>;
  /** The outer loop's own blocks, on the way to the inner one and on from it. */
  readonly before: readonly Block[];
  readonly after: readonly Block[];
  /** The invariant conditions under which the inner loop runs at all. */
  readonly guards: readonly { readonly condition: Value; readonly holds: boolean }[];
}

export function rectangleOf(shape: NestShape): Rectangle | undefined {
  const { root, evolution, latch } = shape;
  const [inner] = root.children;
  const escapes = (loop: Loop) =>
    instructionsIn(loop.blocks).some((value) => value.hasUser(({ block }) => !loop.contains(block)));
  if (root.children.length > 1 || shape.carried.length > 0 || shape.loops.some(isSteered)) return undefined;
  const { backEdges: innerBackEdges, max } = evolution.tripCount(inner);
  if (!innerBackEdges || innerBackEdges.some(shape.nest.varies) || max === undefined || max > 1n << 64n)
    return undefined;
  if (inner.exitingBlocks().some((block) => block !== inner.latches[0]) || escapes(inner) || escapes(root))
    return undefined;

  const inductions = new Map<Instruction, { step: Expr; flags: number }>();
  for (const loop of [root, inner]) {
    for (const phi of loop.header.phis()) {
      const step = evolution.recurrenceOf(phi, loop)?.step;
      if (!step || step.some(shape.nest.varies)) return undefined;
      inductions.set(phi, { step, flags: evolution.cycleOf(phi, loop)?.flags ?? 0 });
    }
  }

  const before: Block[] = [];
  const guards: { condition: Value; holds: boolean }[] = [];
  for (let block = root.header; block !== inner.header; ) {
    const { successors, terminator } = block;
    const next = successors.find((each) => evolution.dominators.dominates(each, inner.header));
    if (!next || block === latch) return undefined;
    if (successors.length > 1) guards.push({ condition: terminator.operands[0], holds: next === successors[0] });
    before.push(block);
    block = next;
  }
  const after = inner.exitBlocks();
  for (const block of after) if (block !== latch && block.successors.length === 1) after.push(block.successors[0]);
  const isGuardedOnce = guards.every(({ condition }) => evolution.invarianceIn(root).isInvariant(condition));
  return isGuardedOnce && after.at(-1) === latch
    ? { shape, inner, innerBackEdges, inductions, before, after, guards }
    : undefined;
}

/** Whether the dependence stands against running the inner loop, or strips of it, outside the outer one. */
export function isReversedInRectangle(
  { inner, before }: Rectangle,
  { source, sink, distances }: NestDependence,
): boolean {
  const partOf = ({ block }: NestAccess) => (before.includes(block) ? 0 : inner.contains(block) ? 1 : 2);
  const isUsedLater = (value: Instruction): boolean =>
    value.hasUser((user) => !before.includes(user.block) || (user.opcode !== 'store' && isUsedLater(user)));
  // Such a load is repeated in the later loops, so nothing may write there.
  const isRepeated = (access: NestAccess) => partOf(access) === 0 && isUsedLater(access.instruction);
  if (isRepeated(source) || isRepeated(sink) || partOf(source) > partOf(sink)) return true;
  return partOf(source) === 1 && partOf(sink) === 1 && !isZero(distances[0]) && distances[1].min < 0;
}

export const isDistributed = ({ before, after }: Rectangle): boolean => hasStore([...before, ...after]);

const hasStore = (blocks: readonly Block[]): boolean => instructionsIn(blocks).some(({ opcode }) => opcode === 'store');

/** Where the inductions of a loop stand. One that starts from a value of the outer loop stands for its distance from that. */
export type Position = ReadonlyMap<Instruction, Value>;

export class RectangleBuilder {
  readonly bypass: Bypass;
  readonly innerTrips: Value;
  private readonly copies = new Map<Instruction, Instruction[]>();

  constructor(
    private readonly rectangle: Rectangle,
    private readonly tests: RunTimeTests,
    suffix: string,
  ) {
    const { shape, guards, innerBackEdges } = rectangle;
    this.bypass = new Bypass(shape, tests, 1, suffix, (expander) => {
      const { builder } = expander;
      const parts = guards.map(({ condition, holds }) => {
        const value = builder.freeze(expander.value(condition));
        return holds ? value : builder.not(value);
      });
      return parts.reduce((a, b) => builder.and(a, b), booleanConstant(true));
    });
    this.innerTrips = this.bypass.expander.int(innerBackEdges.plus(1n), i64);
  }

  /** Builds the whole new nest. `walk` makes the loops of the rectangle, around calls of `body`. */
  build(walk: () => void): Block[] {
    const { bypass, rectangle, copies } = this;
    const { shape, before, after } = rectangle;
    const alone = (build: (map: CloneMap) => void) =>
      this.loop(shape.root, bypass.trips, this.startOf(shape.root), (position) => build(this.mapOf(position)));
    if (hasStore(before)) alone((map) => this.copyPath(before, undefined, map, true));
    walk();
    if (hasStore(after)) {
      alone((map) => {
        this.copyPath(before, undefined, map, false);
        this.copyPath(after, rectangle.inner.latches[0], map, true);
      });
    }
    this.tests.record(bypass.outside, (access) => copies.get(access) ?? []);
    bypass.retire();
    return bypass.finish((value) => value);
  }

  startOf(loop: Loop): Position {
    return new Map(
      loop.header.phis().map((phi) => [phi, this.isRelative(phi) ? zero(stepTypeOf(phi)) : this.initialOf(phi)]),
    );
  }

  /** A loop of `trips` trips, at least one, each of which moves on by `stride` iterations of `like`. */
  loop(like: Loop, trips: Value, start: Position, body: (position: Position, trip: Value) => void, stride = 1): void {
    const { bypass, rectangle } = this;
    const { builder } = bypass;
    const entry = bypass.openLoop(like.header);
    const trip = bypass.carry(intConstant(i64, 0), entry, 'trip');
    const position = new Map([...start].map(([phi, value]) => [phi, bypass.carry(value, entry, phi.name)]));
    for (const [phi, own] of position) own.origin = phi.origin;
    body(position, trip);
    builder.origin = anchorOf(like).origin;
    for (const [phi, own] of position) {
      const { step, flags } = rectangle.inductions.get(phi) as { step: Expr; flags: number };
      const amount = bypass.expander.int(step, stepTypeOf(phi));
      own.addIncoming(advanced(builder, own, stride, amount, this.isRelative(phi) ? 0 : flags), builder.block);
    }
    const next = builder.add(trip, 1, Flag.nuw);
    trip.addIncoming(next, builder.block);
    bypass.closeLoop(trip.block, builder.icmp('ne', next, trips), like);
  }

  /** One point of the rectangle. */
  body(outerAt: Position, innerAt: Position): void {
    const { bypass, rectangle } = this;
    const { builder } = bypass;
    const { inner, before, shape } = rectangle;
    const map = this.mapOf(outerAt);
    this.copyPath(before, undefined, map, false);
    cloneBlocks(inner.blocks, builder.fn, { map, anchor: bypass.form.preheader });
    for (const [phi, value] of innerAt) {
      const own = this.isRelative(phi) ? moved(builder, map.value(this.initialOf(phi)), value) : value;
      const copy = map.value(phi) as Instruction;
      copy.replaceAllUsesWith(own);
      copy.erase();
    }
    for (const { instruction, block } of shape.nest.accesses) if (inner.contains(block)) this.note(instruction, map);
    builder.jump(map.block(inner.header));
    const latch = map.block(inner.latches[0]);
    latch.terminator.erase();
    builder.moveTo(latch);
  }

  private initialOf(phi: Instruction): Value {
    const { shape, before } = this.rectangle;
    return phi.block === shape.root.header ? this.bypass.initialOf(phi) : phi.incomingFrom(before[before.length - 1]);
  }

  private isRelative(phi: Instruction): boolean {
    return this.rectangle.shape.isInside(this.initialOf(phi));
  }

  private mapOf(position: Position): CloneMap {
    const map = new CloneMap();
    for (const [phi, value] of position) map.values.set(phi, value);
    return map;
  }

  /** As straight code. `entry` is the block before the first, unless that is the header. */
  private copyPath(blocks: readonly Block[], entry: Block | undefined, map: CloneMap, stores: boolean): void {
    const { builder } = this.bypass;
    for (const [index, block] of blocks.entries()) {
      const from = blocks[index - 1] ?? entry;
      for (const instruction of block.instructions()) {
        const { opcode, operands, isTerminator } = instruction;
        if (opcode === 'phi' && from) map.values.set(instruction, map.value(instruction.incomingFrom(from)));
        if (opcode === 'phi' || isTerminator || isHint(instruction) || (opcode === 'store' && !stores)) continue;
        builder.origin = instruction.origin;
        map.values.set(instruction, builder.insert(instruction.copy(operands.map((operand) => map.value(operand)))));
        this.note(instruction, map);
      }
    }
  }

  private note(original: Instruction, map: CloneMap): void {
    this.copies.set(original, appended(this.copies.get(original), map.value(original) as Instruction));
  }
}
