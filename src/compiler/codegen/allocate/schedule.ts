/** The allocation as a list of steps for each block and edge: the form that the checker proves, and that is then lowered. */

import type { Edge } from '../control-flow';
import { COPY, type MachineBlock, type MachineFunction, type MachineInstruction, type Slot } from '../machine';
import { groupLength, isVirtual, NO_REG, type Reg } from '../registers';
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
  const edges: Schedule['edges'][number][] = [];
  for (const [to, byIndex] of transfers.onEdges) {
    for (const [index, list] of byIndex)
      edges.push({ to, index, moves: scheduler.movesFor(list, liveness.spanOf[to.id].from) });
  }
  const steps = new Map<MachineBlock, readonly Step[]>();
  for (const span of liveness.spans) steps.set(span.block, scheduler.stepsOf(span));
  return { steps, edges };
}

class Scheduler {
  private readonly orderer: MoveOrderer;

  constructor(
    private readonly fn: MachineFunction,
    private readonly target: Target,
    private readonly liveness: Liveness,
    private readonly transfers: Transfers,
  ) {
    this.orderer = new MoveOrderer(fn, target);
  }

  stepsOf(span: BlockSpan): Step[] {
    const { liveness, transfers } = this;
    const { phis, instructions } = span.block;
    const steps: Step[] = [];
    for (const { def } of phis) this.addStore(liveness.value(def), steps);
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const { row, operands } = instruction;
      const position = positionOf(span, index);
      if (index <= span.terminatorStart) this.addMoves(position, steps);
      if (row === COPY) this.addMoves(position + 1, steps);
      else this.assignUses(instruction, position);
      const place = steps.push(instruction) - 1;
      for (let def = 0; def < row.defCount; def++) {
        if (!isVirtual(operands[def] as Reg)) continue;
        const value = liveness.value(operands[def] as Reg);
        if (row !== COPY) operands[def] = value.segments[0].reg;
        if (value.recipe && transfers.unread.has(value.segments[0])) steps.splice(place, 1);
        this.addStore(value, steps);
      }
    }
    return transfers.slots.size > 0 && !this.fn.hasGroups ? shortenReloads(steps) : steps;
  }

  private assignUses(instruction: MachineInstruction, position: number): void {
    for (const read of instruction.row.reads) {
      const reg = instruction.registerAt(read);
      if (isVirtual(reg)) instruction.setRegisterAt(read, this.liveness.value(reg).segmentAt(position).reg);
    }
  }

  private addMoves(position: number, steps: Step[]): void {
    const list = this.transfers.inBlocks[position];
    if (list) for (const move of this.movesFor(list, position)) steps.push(move);
  }

  private addStore(value: LiveValue, steps: Step[]): void {
    const { storedAtDefinition } = this.transfers;
    const { reg } = value.segments[0];
    if (storedAtDefinition.size === 0 || reg === NO_REG || !storedAtDefinition.has(value)) return;
    steps.push({ kind: 'move', from: reg, to: this.slotOf(value), registers: value.web.registers });
  }

  /** `after` is the position that follows the moves. */
  movesFor(list: readonly Transfer[], after: number): Move[] {
    const wanted: WantedMove[] = [];
    for (const { from, to } of list) {
      if (!this.isNeedless(from, to)) wanted.push(this.moveFor(from, to));
    }
    const isLiveAfter = (reg: Reg) => this.liveness.occupancy.firstIn(reg, after, after + 1) !== undefined;
    return wanted.length > 0 ? this.orderer.order(wanted, isLiveAfter) : [];
  }

  /** Between a group and a shorter one, only the shorter's registers move. A physical end is as long as the other. */
  private moveFor(start: End, end: End): WantedMove {
    const [from, to] = [this.source(start, end), this.holder(end)];
    if (from.registers.span === to.registers.span) return { from, to };
    const { registers, allowed } =
      typeof end === 'number' || groupLength(from.registers) < groupLength(to.registers) ? from : to;
    return { from: { ...from, registers, allowed }, to: { ...to, registers, allowed } };
  }

  private isNeedless(from: End, to: End): boolean {
    if (typeof from === 'number' || typeof to === 'number') return false;
    if (to.reg !== NO_REG) return from.value === to.value && this.transfers.unread.has(to);
    if (to.value.recipe) return true;
    return from.value.web === to.value.web && this.transfers.storedAtDefinition.has(from.value);
  }

  private source(end: End, to: End): Holder<Location | Recipe> {
    if (typeof end === 'number') {
      const { registers, allowed } = this.holder(to);
      return { place: end, registers, allowed };
    }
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
