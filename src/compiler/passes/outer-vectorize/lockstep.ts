/**
 * Builds the body of the outer loop for all its lanes at once, with the loops inside it. After ISPC.
 *
 * The parts of a loop's body run one after another, each under a predicate: a scalar condition where the lanes agree,
 * and a mask where they may not. A part that could fault is skipped if no lane wants it, so a uniform address is
 * always one that some lane would have used. A divergent loop repeats until every lane has left.
 */

import { type Atom, Expander, type Expr } from '../../analysis/induction';
import { settled, withAbreast } from '../../analysis/loop-hints';
import { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { intConstant, intOrSplat, poison, zero } from '../../ir/constants';
import { isSpeculatable } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { range } from '../../ir/lists';
import { Flag, isDivision } from '../../ir/opcodes';
import { type IntType, i1, i64 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { anchorOf } from '../loops';
import type { Bypass } from '../nests/bypass';
import { headOf, type Node } from '../nests/shape';
import { nameAfter } from '../vectorize/widen/frame';
import { bothMasks } from '../vectorize/widen/masks';
import type { LaneAccess } from './accesses';
import type { LaneFacts } from './analyse';
import type { LanePlan } from './plan';
import { type Mask, Widener } from './widen';

/** The lanes of `mask`, if `when` holds. With `isSome`, the mask is known to have a lane set. */
interface Predicate {
  readonly when?: Value | undefined;
  readonly mask: Mask;
  readonly isSome: boolean;
}

/** Expands addresses and trip counts from the values and counters of the new nest. */
class LaneExpander extends Expander {
  constructor(
    private readonly widener: Widener,
    private readonly counters: ReadonlyMap<Loop, Value>,
  ) {
    super(widener.shape.evolution, widener.builder, widener.shape.root.header);
  }

  override value(value: Value): Value {
    return this.widener.parts.get(value)?.[0] ?? super.value(value);
  }

  protected override resize(value: Value, type: IntType, signed: boolean): Value {
    return this.builder.resize(value, type, signed);
  }

  protected override counter(loop: Loop, type: IntType): Value {
    const own = this.counters.get(loop);
    return own ? this.builder.resize(own, type, false) : super.counter(loop, type);
  }
}

export class Lockstep {
  readonly widener: Widener;
  private readonly builder: Builder;
  private readonly copies: readonly number[];
  /** The iteration numbers of the inner loops. */
  private readonly counters = new Map<Loop, Value>();
  /** By source and target. */
  private readonly edges = new Map<string, Predicate>();

  constructor(
    private readonly facts: LaneFacts,
    private readonly plan: LanePlan,
    private readonly bypass: Bypass,
    /** For each copy, the iteration in its first lane. */
    private readonly firsts: readonly Value[],
  ) {
    const { builder, outside } = bypass;
    this.builder = builder;
    this.copies = range(plan.copies);
    this.widener = new Widener(facts, plan.lanes, plan.copies, {
      builder,
      after: (scalar) =>
        this.isBuiltSince(scalar, outside.block.id + 1) ? Builder.after(scalar as Instruction) : outside,
      address: (access, copy, lane) => this.address(access, copy, lane),
    });
  }

  /** One trip of `loop`, for the lanes of `mask`, of which there are some. */
  buildBody(loop: Loop, mask: Mask): void {
    const { shape, divergence } = this.facts;
    const predicates = new Map<Node, Predicate>([[loop.header, { mask, isSome: true }]]);
    const nodes = shape.nodesOf(loop);
    for (let first = 0, end = 0; first < nodes.length; first = end) {
      const leader = divergence.leaderOf(nodes[first]);
      while (end < nodes.length && divergence.leaderOf(nodes[end]) === leader) end++;
      const predicate = predicates.get(leader) ?? this.join(leader, mask);
      predicates.set(leader, predicate);
      const group = nodes.slice(first, end);
      this.guard(
        group.some((node) => this.mayFault(node, predicate)) ? this.isAny(predicate) : undefined,
        group[0],
        () => {
          for (const node of group) {
            if (node instanceof Loop) this.buildLoop(node, predicate);
            else this.buildBlock(node, predicate, node === loop.header);
          }
        },
      );
    }
  }

  /** Whether `node` must be skipped if no lane wants it. A mask protects the rest, if its address cannot be poison. */
  private mayFault(node: Node, { isSome }: Predicate): boolean {
    if (node instanceof Loop) return true;
    const { accesses, divergence, shape } = this.facts;
    const isComputed = (atom: Atom) => atom.kind === 'value' && shape.isInside(atom.value);
    return node.instructions().some((each) => {
      if (each.opcode === 'phi' || each.isTerminator || isSpeculatable(each)) return false;
      return (
        isSome ||
        !divergence.has(each) ||
        (accesses.get(each)?.access.address.value.some(isComputed) ?? !isDivision(each.opcode))
      );
    });
  }

  private address({ access, step }: LaneAccess, copy: number, lane: number): Value {
    const { builder } = this;
    const expander = this.expanderFor(copy);
    const first = expander.pointer(access.address.value, access.base);
    return lane === 0 ? first : builder.offset(first, expander.int(step.times(BigInt(lane)), i64));
  }

  private expanderFor(copy: number): Expander {
    return new LaneExpander(this.widener, new Map([...this.counters, [this.facts.shape.root, this.firsts[copy]]]));
  }

  private isBuiltSince(value: Value, blockId: number): boolean {
    return value.kind === 'instruction' && value.block.id >= blockId;
  }

  private edge(from: Block, to: Block): Predicate {
    return this.edges.get(`${from.id} ${to.id}`) as Predicate;
  }

  private setEdge(from: Block, to: Block, predicate: Predicate): void {
    this.edges.set(`${from.id} ${to.id}`, predicate);
  }

  /** The predicate as a mask alone. */
  private lanesOf({ when, mask }: Predicate): Value[] {
    const { builder, widener } = this;
    const all = when ? widener.spread(when) : undefined;
    return this.copies.map((copy) => bothMasks(builder, all, mask?.[copy]) ?? intOrSplat(widener.widened(i1), 1));
  }

  /** Undefined if that is certain. */
  private isAny(predicate: Predicate): Value | undefined {
    if (predicate.isSome) return predicate.when;
    const { builder } = this;
    const lanes = this.lanesOf(predicate).reduce((a, b) => builder.or(a, b));
    return builder.named('any', builder.intrinsic('vector.reduce.or', i1, [lanes]));
  }

  private join(node: Node, mask: Mask): Predicate {
    const { builder } = this;
    const { divergence } = this.facts;
    const edges = divergence.entriesOf(node).map((from) => this.edge(from, headOf(node)));
    if (divergence.isConvergent(node))
      return { when: edges.map(({ when }) => when).reduce((a, b) => a && b && builder.or(a, b)), mask, isSome: true };
    const masks = edges.map((edge) => this.lanesOf(edge));
    const joined = masks.reduce((a, b) => this.copies.map((copy) => builder.or(a[copy], b[copy])));
    return { mask: joined.map((part) => builder.named(nameAfter(headOf(node), 'mask'), part)), isSome: false };
  }

  /** What `build` defines is poison if it is skipped, and no lane then takes its edges. */
  private guard(condition: Value | undefined, node: Node, build: () => void): void {
    if (!condition) return void build();
    const { builder, bypass, widener } = this;
    const [before, inside] = [builder.block, bypass.addBlock(headOf(node))];
    const branch = builder.branch(condition, inside, inside);
    builder.moveTo(inside);
    build();
    const [last, after] = [builder.block, bypass.addBlock(headOf(node), 'done')];
    builder.jump(after);
    branch.setTarget(1, after);
    builder.moveTo(after);
    const merge = (value: Value, otherwise: Value): Value => {
      if (!this.isBuiltSince(value, inside.id)) return value;
      const phi = bypass.carry(otherwise, before, (value as Instruction).name);
      phi.addIncoming(value, last);
      return phi;
    };
    for (const [value, parts] of widener.parts)
      widener.parts.set(
        value,
        parts.map((part) => merge(part, poison(part.type))),
      );
    const orNone = (value: Value) => merge(value, zero(value.type));
    for (const [key, { when, mask, isSome }] of this.edges)
      this.edges.set(key, { when: when && orNone(when), mask: mask?.map(orNone), isSome });
  }

  /** What a phi is on entry to its node: in each lane, the value from the edge that the lane took. */
  private blend(phi: Instruction, entries: readonly Block[], copy: number): Value {
    const { builder, widener } = this;
    builder.origin = phi.origin;
    return entries.slice(1).reduce(
      (others, from) => {
        const edge = this.edge(from, phi.block);
        const value = widener.incoming(phi, from, copy);
        const isTaken = edge.isSome ? edge.when : this.lanesOf(edge)[copy];
        return isTaken ? builder.select(isTaken, value, others) : value;
      },
      widener.incoming(phi, entries[0], copy),
    );
  }

  private buildBlock(block: Block, predicate: Predicate, isHeader: boolean): void {
    const { builder, widener } = this;
    const { shape, divergence } = this.facts;
    for (const phi of isHeader ? [] : block.phis())
      widener.define(phi, (_, copy) => this.blend(phi, block.predecessors, copy));
    widener.mask = predicate.mask;
    widener.build(block);
    if (block === shape.latch) return;

    const { terminator, successors } = block;
    const [condition] = terminator.operands;
    builder.origin = terminator.origin;
    for (const [side, next] of successors.entries()) {
      const oriented = (value: Value) => (side === 0 ? value : builder.not(value));
      if (successors.length === 1) this.setEdge(block, next, predicate);
      else if (predicate.isSome && !divergence.isVarying(condition, block)) {
        const when = bothMasks(builder, predicate.when, oriented(widener.part(condition)));
        this.setEdge(block, next, { ...predicate, when });
      } else {
        const own = predicate.when || predicate.mask ? this.lanesOf(predicate) : undefined;
        const mask = this.copies.map(
          (copy) => bothMasks(builder, own?.[copy], oriented(widener.varying(condition, copy))) as Value,
        );
        this.setEdge(block, next, { mask, isSome: false });
      }
    }
  }

  private buildLoop(loop: Loop, predicate: Predicate): void {
    const { widener, facts, builder } = this;
    const entries = facts.divergence.entriesOf(loop);
    for (const phi of loop.header.phis()) widener.define(phi, (_, copy) => this.blend(phi, entries, copy));
    this.counters.set(loop, intConstant(i64, 0));
    widener.mask = predicate.mask;
    for (const cell of facts.cellsOf(loop)) {
      const [first] = cell.members;
      builder.origin = first.access.instruction.origin;
      const initial = (copy: number) =>
        first.access.isWrite ? poison(widener.typeOf(first)) : widener.load(first, copy);
      widener.held.set(cell, this.copies.map(initial));
    }

    if (facts.divergence.isDivergent(loop)) this.buildDivergentLoop(loop, predicate);
    else {
      if (this.plan.depths.has(loop)) this.buildSquares(loop, this.plan.depths.get(loop) as number);
      this.repeat(loop, () => {
        this.buildBody(loop, predicate.mask);
        return this.edge(loop.latches[0], loop.header).when as Value;
      });
      for (const [from, to] of exitEdgesOf(loop)) {
        const edge = this.edge(from, to);
        const when = exitEdgesOf(loop).length > 1 ? edge.when : undefined;
        this.setEdge(from, to, { ...predicate, when: bothMasks(builder, predicate.when, when) });
      }
    }

    widener.mask = predicate.mask;
    for (const cell of facts.cellsOf(loop)) {
      const store = cell.members.find(({ access }) => access.isWrite) as LaneAccess;
      builder.origin = store.access.instruction.origin;
      for (const [copy, value] of (widener.held.get(cell) as Value[]).entries()) widener.store(store, copy, value);
    }
  }

  /** The phis, the cells and the counter of a loop, as one list. */
  private stateOf(loop: Loop): Value[] {
    const { widener, facts } = this;
    return [
      ...loop.header.phis().flatMap((phi) => widener.parts.get(phi) as Value[]),
      ...facts.cellsOf(loop).flatMap((cell) => widener.held.get(cell) as Value[]),
      this.counters.get(loop) as Value,
    ];
  }

  private setState(loop: Loop, state: readonly Value[]): void {
    const { widener, facts } = this;
    const cells = facts.cellsOf(loop);
    const rest = state.slice(-1 - cells.length * this.copies.length);
    widener.repeat(loop, [...state]);
    for (const cell of cells) widener.held.set(cell, rest.splice(0, this.copies.length));
    this.counters.set(loop, rest[0]);
  }

  /** The state in which the next iteration starts. */
  private nextState(loop: Loop): Value[] {
    const phis = this.widener.nextOf(loop);
    const counter = this.builder.add(this.counters.get(loop) as Value, 1, Flag.nuw);
    return [...phis, ...this.stateOf(loop).slice(phis.length, -1), counter];
  }

  /** Carries the state round `trip`, which gives the condition for another. With `isStepped`, it has moved on by itself. */
  private repeat(loop: Loop, trip: (entry: Block) => Value, isStepped = false): void {
    const { bypass, builder, widener } = this;
    const names = loop.header.phis().flatMap((phi) => (widener.parts.get(phi) as Value[]).map(() => phi));
    const initial = this.stateOf(loop);
    const entry = bypass.openLoop(loop.header);
    const phis = initial.map((value, index) => {
      builder.origin = (names[index] ?? anchorOf(loop)).origin;
      return bypass.carry(value, entry, names[index]?.name);
    });
    this.setState(loop, phis);
    const repeats = trip(entry);
    builder.origin = anchorOf(loop).origin;
    const next = isStepped ? this.stateOf(loop) : this.nextState(loop);
    for (const [index, phi] of phis.entries()) phi.addIncoming(next[index], builder.block);
    bypass.closeLoop(phis[0].block, repeats, loop, withAbreast(settled(loop), this.widener.lanes * this.copies.length));
  }

  /** Runs `depth` iterations at a time while more than that are left. The plain loop then does the rest. */
  private buildSquares(loop: Loop, depth: number): void {
    const { builder, bypass, widener, facts } = this;
    const backEdges = this.expanderFor(0).int(facts.shape.evolution.knownTripCount(loop)?.backEdges as Expr, i64);
    const end = builder.and(backEdges, -depth);
    const [skipped, before] = [this.stateOf(loop), builder.block];
    const inside = bypass.addBlock(loop.header, 'squares');
    const branch = builder.branch(builder.icmp('ne', end, 0), inside, inside);
    builder.moveTo(inside);
    const known = new Set(widener.parts.keys());
    const trip = () => {
      widener.buildSquare(loop, facts.rowsOf(loop), depth, () => this.setState(loop, this.nextState(loop)));
      return builder.icmp('ne', this.counters.get(loop) as Value, end);
    };
    this.repeat(loop, trip, true);
    for (const value of widener.parts.keys()) if (!known.has(value)) widener.parts.delete(value);
    const [last] = builder.block.predecessors;
    branch.setTarget(1, builder.block);
    const merged = this.stateOf(loop).map((value, index) => {
      const phi = bypass.carry(skipped[index], before);
      phi.addIncoming(value, last);
      return phi;
    });
    this.setState(loop, merged);
  }

  /** Each lane keeps the results of its own last iteration, and the way by which it left. */
  private buildDivergentLoop(loop: Loop, predicate: Predicate): void {
    const { builder, bypass, widener, facts, copies } = this;
    const exits = exitEdgesOf(loop);
    const entering = this.lanesOf({ mask: predicate.mask, isSome: true });
    const kept = new Map<Instruction, Value[]>();
    let left: Value[][] = [];
    this.repeat(loop, (entry) => {
      const header = builder.block;
      const active = entering.map((part) => bypass.carry(part, entry, 'active'));
      this.buildBody(loop, active);
      const accumulate = (initial: Value, update: (sofar: Value, copy: number) => Value): Value[] =>
        copies.map((copy) => {
          const phi = Builder.atEnd(header, builder.origin).phi(initial.type);
          const next = update(phi, copy);
          phi.addIncoming(initial, entry);
          phi.addIncoming(next, builder.block);
          return next;
        });
      for (const value of facts.resultsOf(loop)) {
        builder.origin = value.origin;
        const keep = (sofar: Value, copy: number) => builder.select(active[copy], widener.varying(value, copy), sofar);
        kept.set(value, accumulate(poison(widener.widened(value.type)), keep));
      }
      builder.origin = anchorOf(loop).origin;
      left = exits.map(([from, to]) => {
        const leaving = this.lanesOf(this.edge(from, to));
        return accumulate(zero(widener.widened(i1)), (sofar, copy) => builder.or(sofar, leaving[copy]));
      });
      const staying = this.lanesOf(this.edge(loop.latches[0], loop.header));
      for (const copy of copies) active[copy].addIncoming(staying[copy], builder.block);
      return this.isAny({ mask: staying, isSome: false }) as Value;
    });
    for (const [value, parts] of kept) widener.parts.set(value, parts);
    for (const [index, [from, to]] of exits.entries()) this.setEdge(from, to, { mask: left[index], isSome: false });
  }
}

function exitEdgesOf(loop: Loop): (readonly [Block, Block])[] {
  return loop.blocks.flatMap((from) =>
    from.successors.filter((to) => !loop.contains(to)).map((to) => [from, to] as const),
  );
}
