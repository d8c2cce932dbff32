/**
 * What the allocator works on.
 *
 * Instruction number `i` has two positions: it reads at `2i` and writes at `2i + 1`. A block's label counts as one
 * instruction, and so do all the branches that end it. Moves go in the gap before an instruction, so a live range is
 * only ever cut at an even position.
 */

import type { MachineLoop } from '../control-flow';
import type { MachineBlock, MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, groupLength, NO_REG, type Reg, type RegisterClass } from '../registers';
import { firstEndingAfter, type Interval, IntervalSet } from './interval-set';
import type { RegisterSet } from './register-sets';

export interface BlockSpan extends Interval {
  readonly block: MachineBlock;
  /** Its place in the linear order. */
  readonly index: number;
  readonly frequency: number;
  readonly loop: MachineLoop | undefined;
  /** The index of its first branch. */
  readonly terminatorStart: number;
}

/** Where the instruction with this index in the block reads. */
export function positionOf(span: BlockSpan, index: number): number {
  return span.from + 2 + 2 * Math.min(index, span.terminatorStart);
}

/** A read or write of a value. */
export interface Mention {
  position: number;
  readonly span: BlockSpan;
  /** False for one end of a move, which may as well be a stack slot. */
  needsRegister: boolean;
}

/** One virtual register. */
export class LiveValue {
  /** In order, so the definition is first. */
  mentions: Mention[];
  /** In order. */
  segments: readonly Segment[] = [];
  /** Its definition, if that may be repeated instead of a spill and a reload. */
  recipe: MachineInstruction | undefined = undefined;
  web: Web;

  constructor(
    readonly reg: Reg,
    readonly registers: RegisterClass,
    allowed: RegisterSet,
    definition: Mention,
  ) {
    this.mentions = [definition];
    this.web = new Web(this, allowed);
  }

  segmentAt(position: number): Segment {
    return this.segments.length === 1 ? this.segments[0] : this.segments[firstEndingAfter(this.segments, position)];
  }
}

/** A stretch over which a value is live, and stays in one place. */
export class Segment implements Interval {
  bundle: Bundle | undefined = undefined;

  constructor(
    readonly value: LiveValue,
    public from: number,
    public to: number,
  ) {}

  /** `NO_REG` for the stack. */
  get reg(): Reg {
    return this.bundle?.reg ?? NO_REG;
  }
}

/** Values that are never live together and are joined by moves, so that they best share a register, and a slot. */
export class Web {
  values: LiveValue[];
  /** The widest class among its values. */
  registers: RegisterClass;
  /** Made when it first grows. */
  occupied: IntervalSet<Segment> | undefined = undefined;
  /** Physical registers that it is copied to or from, the most often first. */
  hints: Reg[] | undefined = undefined;
  /** Webs that it is copied to or from but could not join. */
  partners: Web[] | undefined = undefined;
  /** What a part of it was last given. */
  lastRegister: Reg = NO_REG;

  constructor(
    value: LiveValue,
    public allowed: RegisterSet,
  ) {
    this.values = [value];
    this.registers = value.registers;
  }
}

/** A part of a web that gets one register, or the stack. */
export class Bundle {
  reg: Reg = NO_REG;
  evictions = 0;
  wasSplit = false;
  /** It lies where there is no frame yet, so it shuns the registers that must be saved. */
  isFrameless = false;
  /** The positions that it covers. */
  readonly length: number;
  /** What it would cost to lose its register, for each position that this frees. */
  readonly weight: number;
  readonly needsRegister: boolean;
  /** Whether it lies within one instruction that needs it in a register, so that it cannot be split or spilled. */
  readonly isMinimal: boolean;

  constructor(
    readonly web: Web,
    /** Both in order. */
    readonly segments: readonly Segment[],
    readonly mentions: readonly Mention[],
  ) {
    let length = 0;
    let isRepeatable = true;
    for (const segment of segments) {
      segment.bundle = this;
      length += segment.to - segment.from;
      isRepeatable &&= segment.value.recipe !== undefined;
    }
    let frequency = 0;
    let needsRegister = false;
    for (const mention of mentions) {
      frequency += mention.span.frequency;
      needsRegister ||= mention.needsRegister;
    }
    this.length = length;
    this.needsRegister = needsRegister;
    this.isMinimal = needsRegister && this.from >> 1 === (this.to - 1) >> 1;
    // Among minimal bundles, the one with less choice wins. The 40 keeps short cold ranges from beating long hot ones.
    if (this.isMinimal) this.weight = Number.MAX_VALUE / web.allowed.length;
    else this.weight = (frequency * (isRepeatable ? 0.5 : 1)) / (length + 40);
  }

  /** How many registers it takes. */
  get span(): number {
    return groupLength(this.web.registers);
  }

  get from(): number {
    return this.segments[0].from;
  }

  get to(): number {
    return this.segments[this.segments.length - 1].to;
  }
}

/** A move that disappears if both ends get the same register. */
export interface Affinity {
  readonly to: Reg;
  readonly from: Reg;
  readonly frequency: number;
}

/** What holds a physical register: a value's segment, or a stretch in which the code names the register itself. */
export interface Occupant extends Interval {
  readonly bundle: Bundle | undefined;
}

/** What each physical register holds, and when. */
export class Occupancy {
  private readonly sets = new Array<IntervalSet<Occupant> | undefined>(FIRST_VIRTUAL);

  /** The first occupant of `reg` that overlaps `from..to`. */
  firstIn(reg: Reg, from: number, to: number): Occupant | undefined {
    return this.sets[reg]?.firstIn(from, to);
  }

  add(first: Reg, occupant: Occupant, span = 1): void {
    for (let reg = first; reg < first + span; reg++) {
      const set = this.sets[reg] ?? new IntervalSet<Occupant>();
      this.sets[reg] = set;
      set.add(occupant);
    }
  }

  remove(first: Reg, occupant: Occupant, span = 1): void {
    for (let reg = first; reg < first + span; reg++) this.sets[reg]?.remove(occupant);
  }
}

export class Liveness {
  constructor(
    /** In linear order. */
    readonly spans: readonly BlockSpan[],
    /** By block id. */
    readonly spanOf: readonly BlockSpan[],
    readonly values: readonly LiveValue[],
    private readonly byNumber: readonly LiveValue[],
    readonly affinities: Affinity[],
    /** Where calls read, in order. */
    readonly calls: readonly number[],
    readonly occupancy: Occupancy,
  ) {}

  value(reg: Reg): LiveValue {
    return this.byNumber[reg - FIRST_VIRTUAL];
  }
}
