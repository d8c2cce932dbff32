/** The allocation as a list of steps for each block and edge: the form that the checker proves, and that is then lowered. */
import { flatMap } from '../../ir/lists';
import type { Edge } from '../control-flow';
import { COPY, type MachineBlock, type MachineFunction, type MachineInstruction, type Slot } from '../machine';
import { isVirtual, NO_REG, type Reg } from '../registers';
import type { Target } from '../target';
import { type BlockSpan, type Liveness, type LiveValue, positionOf } from './model';
import { type Holder, type Location, type Move, MoveOrderer, type Recipe, type WantedMove } from './moves';
import { shortenReloads } from './reloads';
import type { End, Transfer, Transfers } from './transfers';

/** An instruction has physical registers by now, but for a `COPY`, which only marks where its moves were made. */
export type Step = Move | MachineInstruction;

export interface Schedule {
  readonly steps: ReadonlyMap<MachineBlock, readonly Step[]>;
  readonly edges: readonly (Edge & { readonly moves: readonly Move[] })[];
}

export function scheduleMoves(fn: MachineFunction, target: Target, liveness: Liveness, transfers: Transfers): Schedule {
  const scheduler = new Scheduler(fn, target, liveness, transfers);
  const edges = flatMap([...transfers.onEdges], ([to, byIndex]) =>
    [...byIndex].map(([index, list]) => ({ to, index, moves: scheduler.movesFor(list, liveness.spanOf[to.id].from) })),
  );
  return { steps: new Map(liveness.spans.map((span) => [span.block, scheduler.stepsOf(span)])), edges };
}

class Scheduler {
  private readonly orderer: MoveOrderer;

  constructor(
    fn: MachineFunction,
    private readonly target: Target,
    private readonly liveness: Liveness,
    private readonly transfers: Transfers,
  ) {
    this.orderer = new MoveOrderer(fn, target);
  }

  stepsOf(span: BlockSpan): Step[] {
    const { liveness, transfers } = this;
    const steps: Step[] = [];
    let position = span.from;
    const addMoves = (at: number) => {
      const list = transfers.inBlocks.get(at);
      if (list) for (const move of this.movesFor(list, at)) steps.push(move);
    };
    const addStore = (value: LiveValue) => {
      const { reg } = value.segments[0];
      if (reg === NO_REG || !transfers.storedAtDefinition.has(value)) return;
      steps.push({ kind: 'move', from: reg, to: this.slotOf(value), registers: value.web.registers });
    };
    const assigned = (reg: Reg) => (isVirtual(reg) ? liveness.value(reg).segmentAt(position).reg : reg);

    for (const { def } of span.block.phis) addStore(liveness.value(def));
    span.block.instructions.forEach((instruction, index) => {
      const { row, operands } = instruction;
      position = positionOf(span, index);
      if (index <= span.terminatorStart) addMoves(position);
      if (row === COPY) addMoves(position + 1);
      else instruction.mapUses(assigned);

      const place = steps.push(instruction) - 1;
      for (let def = 0; def < row.defCount; def++) {
        if (!isVirtual(operands[def] as Reg)) continue;
        const value = liveness.value(operands[def] as Reg);
        if (row !== COPY) operands[def] = value.segments[0].reg;
        if (value.recipe && transfers.unread.has(value.segments[0])) steps.splice(place, 1);
        addStore(value);
      }
    });
    return transfers.slots.size > 0 ? shortenReloads(steps) : steps;
  }

  /** `after` is the position that follows the moves. */
  movesFor(list: readonly Transfer[], after: number): Move[] {
    const wanted: WantedMove[] = [];
    for (const { from, to } of list) {
      if (!this.isNeedless(from, to)) wanted.push({ from: this.source(from, to), to: this.holder(to) });
    }
    const isLiveAfter = (reg: Reg) => this.liveness.occupancy[reg].firstIn(after, after + 1) !== undefined;
    return wanted.length > 0 ? this.orderer.order(wanted, isLiveAfter) : [];
  }

  private isNeedless(from: End, to: End): boolean {
    if (typeof from === 'number' || typeof to === 'number') return false;
    if (to.reg !== NO_REG) return from.value === to.value && this.transfers.unread.has(to);
    if (to.value.recipe) return true;
    return from.value.web === to.value.web && this.transfers.storedAtDefinition.has(from.value);
  }

  private source(end: End, to: End): Holder<Location | Recipe> {
    if (typeof end === 'number') return { ...this.holder(to), place: end };
    const { reg: value, recipe, registers, web } = end.value;
    if (end.reg === NO_REG && recipe) return { place: { value, instruction: recipe }, registers, allowed: web.allowed };
    return end.reg === NO_REG ? this.holder(end) : { place: end.reg, registers, allowed: web.allowed };
  }

  private holder(end: End): Holder<Location> {
    if (typeof end === 'number') return { place: end, registers: this.target.classOfPhysical(end), allowed: [] };
    const { registers, allowed } = end.value.web;
    return { place: end.reg === NO_REG ? this.slotOf(end.value) : end.reg, registers, allowed };
  }

  private slotOf({ web }: LiveValue): Slot {
    return this.transfers.slots.get(web) as Slot;
  }
}
