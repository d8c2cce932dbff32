/** Control flow as data: the lanes in which each block of one copy of the body runs. Undefined is all of them. */

import type { Builder } from '../../../ir/builder';
import { intOrSplat } from '../../../ir/constants';
import type { Block } from '../../../ir/function';
import { intType, laneCount } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import type { Control } from '../analyse/control';
import { nameAfter } from './frame';
import { buildReversal } from './lanes';

/** A select, not an `and`: in a lane that is off, the second may be poison. */
export function bothMasks(builder: Builder, first: Value | undefined, second: Value | undefined): Value | undefined {
  return first && second ? builder.select(first, second, 0) : (first ?? second);
}

/** An integer with a bit for each lane of a fixed mask, the first lane lowest. */
export function buildMaskBits(builder: Builder, mask: Value): Value {
  const ordered = builder.fn.module.layout.bigEndian ? buildReversal(builder, mask) : mask;
  return builder.cast('bitcast', ordered, intType(laneCount(mask.type)));
}

export class Masks {
  private readonly conditions = new Map<Block, Value | undefined>();
  private readonly governing = new Map<Block, Value | undefined>();

  constructor(
    private readonly control: Control,
    private readonly builder: Builder,
    private readonly vector: (value: Value) => Value,
    /** The lanes that are iterations of the loop at all. */
    readonly active: Value | undefined,
  ) {}

  /** Where the block runs, active lanes only. */
  of(block: Block): Value | undefined {
    const leader = this.control.leaderOf(block);
    if (!this.governing.has(leader))
      this.governing.set(leader, bothMasks(this.builder, this.active, this.condition(leader)));
    return this.governing.get(leader);
  }

  /** Where the block would run, were every lane active. */
  condition(block: Block): Value | undefined {
    const leader = this.control.leaderOf(block);
    if (leader === this.control.header) return undefined;
    if (!this.conditions.has(leader)) {
      const edges = leader.predecessors.map((from) => this.edge(from, leader));
      const any = edges.reduce((a, b) => a && b && this.builder.or(a, b));
      this.conditions.set(leader, any && this.builder.named(nameAfter(leader, 'mask'), any));
    }
    return this.conditions.get(leader);
  }

  edge(from: Block, to: Block): Value | undefined {
    const isChosen = this.control.forks(from) || !this.control.loop.contains(to);
    return bothMasks(this.builder, this.condition(from), isChosen ? this.choice(from, to) : undefined);
  }

  private choice({ terminator: { opcode, operands, targets } }: Block, to: Block): Value {
    const { builder } = this;
    const tested = this.vector(operands[0]);
    const isFirst = targets[0] === to;
    if (opcode === 'br') return isFirst ? tested : builder.not(tested);
    const matches = operands
      .filter((_, index) => index > 0 && (targets[index] === to) !== isFirst)
      .map((value) => builder.icmp('eq', tested, intOrSplat(tested.type, value.kind === 'int' ? value.bits : 0n)))
      .reduce((a, b) => builder.or(a, b));
    return isFirst ? builder.not(matches) : matches;
  }
}
