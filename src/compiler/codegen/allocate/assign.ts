/**
 * Gives each bundle a register, in the manner of LLVM's greedy allocator and of regalloc2: take a free register,
 * else evict lighter bundles, else split and try again with the parts.
 */
import { NO_REG, type Reg } from '../registers';
import type { Abi } from '../target';
import type { Bundle, Liveness } from './model';
import { type RegisterSet, widthOf } from './register-sets';
import { Splitter } from './split';

/** These two bound the work spent on one bundle. */
const MAX_VICTIMS = 10;
const MAX_EVICTIONS = 3;

/** Leaves in each value the segments that it was cut into. */
export function assignRegisters(liveness: Liveness, bundles: readonly Bundle[], abi: Abi): void {
  const parts = new Assigner(liveness, abi).run(bundles);
  if (parts.length === bundles.length) return;
  for (const value of liveness.values) value.segments = [];
  for (const { segments } of parts) for (const segment of segments) segment.value.segments.push(segment);
  for (const { segments } of liveness.values) if (segments.length > 1) segments.sort((a, b) => a.from - b.from);
}

/** Those tied to a physical register first, then long ranges, then each block's own in order, which packs them best. */
function rank({ web, mentions, length, from, to }: Bundle): number {
  const { span } = mentions[0];
  if (web.hints) return -(2 ** 40) - mentions.length / length;
  return from < span.from || to > span.to ? -length : from;
}

class Assigner {
  private readonly splitter: Splitter;
  private readonly pending: Bundle[] = [];
  /** Parts that no instruction needs in a register. They get what is left over. */
  private readonly idle: Bundle[] = [];
  private readonly wasSplit = new Set<Bundle>();
  private readonly parts: Bundle[] = [];

  constructor(
    private readonly liveness: Liveness,
    private readonly abi: Abi,
  ) {
    this.splitter = new Splitter(liveness);
  }

  /** Gives the final bundles. */
  run(bundles: readonly Bundle[]): Bundle[] {
    const ranked = bundles.map((bundle) => ({ bundle, rank: rank(bundle) })).sort((a, b) => a.rank - b.rank);
    for (const { bundle: first } of ranked) {
      for (let bundle: Bundle | undefined = first; bundle; bundle = this.pending.pop()) this.place(bundle);
    }
    for (const bundle of this.idle.sort((a, b) => b.weight - a.weight)) {
      const reg = this.isWorthARegister(bundle) ? this.freeRegister(bundle, this.candidates(bundle)) : NO_REG;
      if (reg !== NO_REG) this.assign(bundle, reg);
    }
    return bundles.concat(this.parts).filter((bundle) => !this.wasSplit.has(bundle));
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
    if (bundle.isMinimal)
      throw new Error(`An instruction needs more ${bundle.web.registers.name} registers than exist`);

    const parts = this.splitter.split(bundle);
    if (!parts) {
      this.idle.push(bundle);
      return;
    }
    this.wasSplit.add(bundle);
    for (const part of parts.reverse()) {
      this.parts.push(part);
      (part.needsRegister ? this.pending : this.idle).push(part);
    }
  }

  /** Outside loops, making a constant again after a call is cheaper than saving a register to keep it in. */
  private isBetterRepeated(bundle: Bundle): boolean {
    return (
      bundle.segments.every(({ value }) => value.recipe) &&
      bundle.mentions.length <= 4 &&
      bundle.mentions.every(({ span }) => !span.loop) &&
      this.splitter.crossesCall(bundle)
    );
  }

  private isWorthARegister(bundle: Bundle): boolean {
    return bundle.segments.some(({ value }) => !value.recipe) || !this.splitter.crossesCall(bundle);
  }

  private candidates(bundle: Bundle): RegisterSet {
    const { allowed, registers } = bundle.web;
    if (!this.splitter.crossesCall(bundle)) return allowed;
    return allowed.filter((reg) => this.abi.preservedBytes(reg, false) >= widthOf(registers));
  }

  private freeRegister(bundle: Bundle, candidates: RegisterSet): Reg {
    const { hints, partners, lastRegister } = bundle.web;
    if (hints || partners || lastRegister !== NO_REG) {
      const ofPartners = partners?.map((web) => (web.lastRegister === NO_REG ? web.hints?.[0] : web.lastRegister));
      for (const reg of [lastRegister, ...(hints ?? []), ...(ofPartners ?? [])]) {
        if (reg !== undefined && candidates.includes(reg) && this.isFree(reg, bundle)) return reg;
      }
    }
    for (const reg of candidates) if (this.isFree(reg, bundle)) return reg;
    return NO_REG;
  }

  private isFree(reg: Reg, { segments }: Bundle): boolean {
    const occupied = this.liveness.occupancy[reg];
    for (const { from, to } of segments) if (occupied.firstIn(from, to)) return false;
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
      for (const segment of victim.segments) this.liveness.occupancy[victim.reg].remove(segment);
      victim.reg = NO_REG;
      victim.evictions++;
      this.pending.push(victim);
    }
    return best.reg;
  }

  /** All that are in the way of `bundle` in `reg`, unless one is fixed or too heavy. */
  private occupantsLighterThan(weight: number, reg: Reg, bundle: Bundle): Bundle[] | undefined {
    const occupied = this.liveness.occupancy[reg];
    const victims: Bundle[] = [];
    for (const { from, to } of bundle.segments) {
      for (
        let other = occupied.firstIn(from, to);
        other;
        other = other.to < to ? occupied.firstIn(other.to, to) : undefined
      ) {
        if (!other.bundle || other.bundle.weight >= weight) return undefined;
        if (!victims.includes(other.bundle) && victims.push(other.bundle) > MAX_VICTIMS) return undefined;
      }
    }
    return victims;
  }

  private assign(bundle: Bundle, reg: Reg): void {
    bundle.reg = bundle.web.lastRegister = reg;
    for (const segment of bundle.segments) this.liveness.occupancy[reg].add(segment);
  }
}
