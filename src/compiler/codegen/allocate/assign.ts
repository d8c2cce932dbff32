/**
 * Gives each bundle a register, in the manner of LLVM's greedy allocator and of regalloc2: take a free register,
 * else evict lighter bundles, else split and try again with the parts.
 */

import { appended } from '../../ir/lists';
import { CompileError } from '../compile-error';
import type { MachineBlock } from '../machine';
import { groupAt, groupLength, NO_REG, type Reg } from '../registers';
import type { Abi } from '../target';
import { type Bundle, type Liveness, type LiveValue, positionOf, type Segment, type Web } from './model';
import { type RegisterSet, widthOf } from './register-sets';
import { partAt, Splitter } from './split';

/** These two bound the work spent on one bundle. */
const MAX_VICTIMS = 10;
const MAX_EVICTIONS = 3;

/** Leaves in each value the segments that it was cut into. `framed` are the blocks that need a frame, if not all do. */
export function assignRegisters(
  liveness: Liveness,
  bundles: readonly Bundle[],
  abi: Abi,
  framed: ReadonlySet<MachineBlock> | undefined,
): void {
  const parts = new Assigner(liveness, abi).run(bundles, framed);
  if (parts.length === 0) return;
  const pieces = new Map<LiveValue, Segment[]>();
  for (const { segments } of parts)
    for (const segment of segments) pieces.set(segment.value, appended(pieces.get(segment.value), segment));
  for (const [value, segments] of pieces) value.segments = segments.sort((a, b) => a.from - b.from);
}

/** Those tied to a physical register first, then long ranges, then each block's own in order, which packs them best. */
function rank({ web, mentions, length, from, to }: Bundle): number {
  const span = mentions.at(0)?.span;
  if (web.hints) return -(2 ** 40) - mentions.length / length;
  return !span || from < span.from || to > span.to ? -length : from;
}

/** Only inline assembly should ever ask for too much. */
function shortage({ web, mentions: [{ span, position }] }: Bundle): Error {
  const at = span.block.instructions.find(
    ({ row }, index) => row.inline && positionOf(span, index) >> 1 === position >> 1,
  );
  if (at) return new CompileError(at.origin, 'This inline assembly needs more registers than there are.');
  return new Error(`An instruction needs more ${web.registers.name} registers than exist`);
}

class Assigner {
  private readonly splitter: Splitter;
  private readonly pending: Bundle[] = [];
  /** Parts that no instruction needs in a register. They get what is left over. */
  private readonly idle: Bundle[] = [];

  private readonly parts: Bundle[] = [];

  constructor(
    private readonly liveness: Liveness,
    private readonly abi: Abi,
  ) {
    this.splitter = new Splitter(liveness);
  }

  /** Gives the final parts of the bundles that it split. */
  run(whole: readonly Bundle[], framed: ReadonlySet<MachineBlock> | undefined): Bundle[] {
    const bundles = framed ? this.cutAtFrame(whole, framed) : whole;
    const ranked = bundles.map((bundle) => ({ bundle, rank: rank(bundle) })).sort((a, b) => a.rank - b.rank);
    for (const { bundle: first } of ranked) {
      for (let bundle: Bundle | undefined = first; bundle; bundle = this.pending.pop()) this.place(bundle);
    }
    for (const bundle of this.idle.sort((a, b) => b.weight - a.weight)) {
      const reg = this.isWorthARegister(bundle) ? this.freeRegister(bundle, this.candidates(bundle)) : NO_REG;
      if (reg !== NO_REG) this.assign(bundle, reg);
    }
    return this.parts.filter(({ wasSplit }) => !wasSplit);
  }

  /** A value that crosses a call moves to its saved register only where the frame begins. */
  private cutAtFrame(bundles: readonly Bundle[], framed: ReadonlySet<MachineBlock>): Bundle[] {
    const frameless = this.liveness.spans.filter(({ block }) => !framed.has(block));
    return bundles.flatMap((bundle) => {
      const parts = this.splitter.crossesCall(bundle) ? partAt(bundle, frameless) : [];
      if (parts.length < 2) return bundle;
      bundle.wasSplit = true;
      parts[0].isFrameless = true;
      this.parts.push(...parts);
      return parts;
    });
  }

  private place(bundle: Bundle): void {
    if (bundle.isMinimal || !this.isBetterRepeated(bundle)) {
      const candidates = this.candidates(bundle);
      let reg = this.freeRegister(bundle, candidates);
      if (reg === NO_REG && (bundle.isMinimal || bundle.evictions < MAX_EVICTIONS))
        reg = this.evictFor(bundle, candidates);
      if (reg !== NO_REG) {
        this.assign(bundle, reg);
        return;
      }
    }
    if (bundle.isMinimal) throw shortage(bundle);

    const parts = this.splitter.split(bundle);
    if (!parts) {
      this.idle.push(bundle);
      return;
    }
    bundle.wasSplit = true;
    for (const part of parts.reverse()) {
      this.parts.push(part);
      (part.needsRegister ? this.pending : this.idle).push(part);
    }
  }

  /** Outside loops, making a constant again after a call is cheaper than saving a register to keep it in. */
  private isBetterRepeated(bundle: Bundle): boolean {
    return (
      this.splitter.crossesCall(bundle) &&
      bundle.segments.every(({ value }) => value.recipe) &&
      bundle.mentions.length <= 4 &&
      bundle.mentions.every(({ span }) => !span.loop)
    );
  }

  private isWorthARegister(bundle: Bundle): boolean {
    return bundle.segments.some(({ value }) => !value.recipe) || !this.splitter.crossesCall(bundle);
  }

  private candidates(bundle: Bundle): RegisterSet {
    const { web, isFrameless } = bundle;
    if (isFrameless && !bundle.isMinimal) return web.allowed.filter((reg) => this.abi.preservedBytes(reg, false) === 0);
    return this.splitter.crossesCall(bundle) ? this.keptByCalls(web) : web.allowed;
  }

  private keptByCalls({ allowed, registers }: Web): RegisterSet {
    return allowed.filter((reg) =>
      groupAt(reg, registers).every(
        (each) => this.abi.preservedBytes(each, false) >= widthOf(registers) / groupLength(registers),
      ),
    );
  }

  private freeRegister(bundle: Bundle, candidates: RegisterSet): Reg {
    const { hints, partners, lastRegister } = bundle.web;
    if (this.suits(lastRegister, bundle, candidates)) return lastRegister;
    if (hints) for (const reg of hints) if (this.suits(reg, bundle, candidates)) return reg;
    if (partners) {
      for (const partner of partners) {
        const reg = partner.lastRegister === NO_REG ? (partner.hints?.[0] ?? NO_REG) : partner.lastRegister;
        if (this.suits(reg, bundle, candidates)) return reg;
      }
    }
    for (const reg of candidates) if (this.isFree(reg, bundle)) return reg;
    return NO_REG;
  }

  private suits(reg: Reg, bundle: Bundle, candidates: RegisterSet): boolean {
    return reg !== NO_REG && candidates.includes(reg) && this.isFree(reg, bundle);
  }

  private isFree(first: Reg, { segments, span }: Bundle): boolean {
    for (let reg = first; reg < first + span; reg++)
      for (const { from, to } of segments) if (this.liveness.occupancy.firstIn(reg, from, to)) return false;
    return true;
  }

  /** Frees the register whose heaviest occupant is the lightest, if that is lighter than `bundle`. */
  private evictFor(bundle: Bundle, candidates: RegisterSet): Reg {
    let best = { reg: NO_REG, weight: bundle.weight, victims: [] as Bundle[] };
    for (const reg of candidates) {
      const victims = this.occupantsLighterThan(best.weight, reg, bundle);
      if (victims) best = { reg, weight: victims.reduce((most, { weight }) => Math.max(most, weight), 0), victims };
    }
    for (const victim of best.victims) {
      for (const segment of victim.segments) this.liveness.occupancy.remove(victim.reg, segment, victim.span);
      victim.reg = NO_REG;
      victim.evictions++;
      this.pending.push(victim);
    }
    return best.reg;
  }

  /** All that are in the way of `bundle` in `reg`, unless one is fixed or too heavy. */
  private occupantsLighterThan(weight: number, first: Reg, bundle: Bundle): Bundle[] | undefined {
    const { occupancy } = this.liveness;
    const victims: Bundle[] = [];
    for (let reg = first; reg < first + bundle.span; reg++)
      for (const { from, to } of bundle.segments) {
        for (
          let other = occupancy.firstIn(reg, from, to);
          other;
          other = other.to < to ? occupancy.firstIn(reg, other.to, to) : undefined
        ) {
          if (!other.bundle || other.bundle.weight >= weight) return undefined;
          if (!victims.includes(other.bundle)) victims.push(other.bundle);
          if (victims.length > MAX_VICTIMS * bundle.span) return undefined;
        }
      }
    return victims;
  }

  private assign(bundle: Bundle, reg: Reg): void {
    bundle.reg = bundle.web.lastRegister = reg;
    for (const segment of bundle.segments) this.liveness.occupancy.add(reg, segment, bundle.span);
  }
}
