/** Several iterations of the outer loop as one piece of code, and what the timing model makes of it. */
import type { Loop } from '../../analysis/loops';
import type { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import type { Block } from '../../ir/function';
import { range } from '../../ir/lists';
import { i1, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Capabilities, Price, Sample } from '../capabilities';
import type { Divergence } from './divergence';
import type { NestShape } from './shape';

/** A uniform value has one part, which all the copies share. A varying one has a part in each copy. */
export abstract class Copies {
  readonly parts = new Map<Value, Value[]>();

  constructor(
    readonly shape: NestShape,
    readonly divergence: Divergence,
    readonly count: number,
    readonly builder: Builder,
    /** Only while pricing. Whatever has not been built then counts as invariant. */
    readonly sample: Sample | undefined,
  ) {}

  /** Builds all of the block but its phis and its branch. */
  abstract build(block: Block): void;

  /** The type of a varying value in one copy. */
  widened(type: Type): Type {
    return type;
  }

  /** The part of `value` that a varying instruction uses in `copy`. */
  varying(value: Value, copy: number): Value {
    return this.part(value, copy);
  }

  part(value: Value, copy = 0): Value {
    const { sample } = this;
    const isLiteral = value.kind === 'function' || (isConstant(value) && value.type.kind !== 'pointer');
    if (sample && !isLiteral && !this.parts.has(value)) this.define(value, (type) => sample.invariant(type));
    const parts = this.parts.get(value);
    return parts ? (parts[copy] ?? parts[0]) : value;
  }

  /** Makes as many parts as `value` has. */
  define(value: Value, make: (type: Type, copy: number) => Value): Value[] {
    const varies = value.kind === 'instruction' && this.divergence.has(value);
    const parts = varies
      ? range(this.count).map((copy) => make(this.widened(value.type), copy))
      : [make(value.type, 0)];
    this.parts.set(value, parts);
    return parts;
  }

  /** What `phi` takes from `from`, in one of its parts. */
  incoming(phi: Instruction, from: Block, copy: number): Value {
    const value = phi.incomingFrom(from);
    return this.divergence.has(phi) ? this.varying(value, copy) : this.part(value);
  }

  /** What the phis of `loop` become in its next iteration, part by part. */
  nextOf({ header, latches }: Loop): Value[] {
    const partsOf = (phi: Instruction) => this.parts.get(phi) as Value[];
    return header.phis().flatMap((phi) => partsOf(phi).map((_, copy) => this.incoming(phi, latches[0], copy)));
  }

  /** Gives the phis of `loop` these parts. */
  repeat(loop: Loop, parts = this.nextOf(loop)): void {
    let next = 0;
    for (const phi of loop.header.phis()) this.define(phi, () => parts[next++]);
  }

  protected set(instruction: Instruction, copy: number, value: Value): void {
    const parts = copy === 0 ? [] : (this.parts.get(instruction) as Value[]);
    parts[copy] = value;
    this.parts.set(instruction, parts);
  }

  /** For pricing: what one trip of `loop` needs besides its blocks. Gives what ends the trip. */
  openSample(_loop: Loop, _sample: Sample): () => void {
    return () => {};
  }
}

/**
 * One trip of `loop`, without the loops inside it. Both sides of a branch count. For a loop of one block, `unrolled`
 * may build several iterations, and calls `next` after each.
 */
export function priceLevel<C extends Copies>(
  loop: Loop,
  target: Capabilities,
  start: (sample: Sample) => C,
  unrolled?: (copies: C, next: () => void) => void,
): Price | undefined {
  return target.price((sample) => {
    const copies = start(sample);
    const { shape, divergence, builder } = copies;
    const [latch] = loop.latches;
    const closings: (() => void)[] = [];
    for (const phi of loop.header.phis()) {
      const isFree = loop === shape.root || shape.evolution.recurrenceOf(phi, loop) !== undefined;
      copies.define(phi, (type, copy) => {
        if (isFree) return sample.varying(type);
        const { value, close } = sample.carried(type);
        closings.push(() => close(unrolled ? copies.part(phi, copy) : copies.incoming(phi, latch, copy)));
        return value;
      });
    }
    closings.push(copies.openSample(loop, sample));
    for (const block of loop.blocks) {
      const isOwn = shape.loopOf(block) === loop;
      if (!isOwn) for (const each of block.instructions()) if (each.isUsed) copies.define(each, sample.varying);
      if (!isOwn) continue;
      for (const phi of block === loop.header ? [] : block.phis()) {
        const isTaken = () => sample.varying(divergence.has(phi) ? copies.widened(i1) : i1);
        copies.define(phi, (_, copy) =>
          phi.incoming
            .map((from) => copies.incoming(phi, from, copy))
            .reduce((a, b) => builder.select(isTaken(), a, b)),
        );
      }
      if (unrolled) unrolled(copies, () => copies.repeat(loop));
      else copies.build(block);
      const isNeeded = (user: Instruction) =>
        user.isTerminator
          ? user.block !== latch || shape.evolution.tripCount(loop).backEdges === undefined
          : !loop.contains(user.block) || (user.opcode === 'phi' && shape.loopOf(user.block) !== loop);
      for (const each of block.instructions()) if (each.hasUser(isNeeded)) copies.parts.get(each)?.forEach(sample.keep);
    }
    for (const close of closings) close();
  });
}
