import type { Reg } from '../../compiler/codegen/registers';
import type { LaneLayout } from '../../compiler/codegen/row';
import type { MachineRoutine } from '../../compiler/exec/machine/program';
import type { Simulator } from '../../compiler/exec/machine/simulator';
import { range } from '../../compiler/ir/lists';
import type { ScalarType } from '../../compiler/ir/types';
import { examine, heldIn, memoryAt, type Operand, type Typed } from './examine';
import { LaneTypes } from './lane-types';
import { withoutNoise } from './noise';
import type { Wire } from './protocol';
import { isPredicate, isVector, type View } from './register-views';
import { type Held, nothingObserved, type Observation, touch, type Watcher, wireAll } from './watcher';

export class MachineWatcher implements Watcher {
  private readonly routine: MachineRoutine;
  private readonly types: LaneTypes;
  private readonly views = new Map<Reg, View>();
  private readonly written = new Set<Reg>();

  /** With `element`, every vector is seen as lanes of that type. */
  constructor(
    readonly execution: Simulator,
    element: ScalarType | undefined,
  ) {
    this.routine = execution.frame.routine;
    this.types = new LaneTypes(execution, this.views, element);
  }

  nextId(): number | undefined {
    return this.execution.frame.routine === this.routine ? this.execution.instruction?.id : undefined;
  }

  skip(): void {
    const { execution, views, written } = this;
    const { instruction } = execution;
    const { block } = execution.frame;
    const typed = instruction && this.types.of(instruction);
    execution.run(1);
    for (const { reg, view } of typed?.uses ?? []) {
      if (!views.has(reg)) views.set(reg, view);
      written.add(reg);
    }
    for (const { reg, view } of typed?.defs ?? []) {
      views.set(reg, view);
      touch(written, reg);
    }
    const entered = execution.frame.index === 0 ? execution.frame.block : undefined;
    for (const { def, sources } of entered?.phis ?? []) {
      const view = views.get(sources[entered?.predecessors.indexOf(block) ?? 0]);
      if (!view) continue;
      views.set(def, view);
      touch(written, def);
    }
  }

  held(most: number): Held[] {
    return [...this.written]
      .map((reg) => withoutNoise(heldIn(this.execution, { reg, view: this.views.get(reg) as View })))
      .filter(({ noise }) => !noise?.every(Boolean))
      .slice(-most);
  }

  observe(): Observation {
    const { execution } = this;
    const { instruction } = execution;
    if (!instruction) {
      this.skip();
      return nothingObserved;
    }
    const typed = this.types.of(instruction);
    const { inputs, memory, wires } = examine(execution, instruction, typed);
    const arrangement = instruction.row.arrangement?.(execution.inputsOf(instruction), execution.vscale);
    this.skip();
    const { effect } = instruction.row;
    const doc = arrangement ? `${instruction.row.doc} ${arrangement.description}` : instruction.row.doc;
    if (execution.stop) return { ...nothingObserved, doc, inputs };

    const outputs = typed.defs.map((def) => heldIn(this.execution, def));
    if (memory && effect === 'store') outputs.push(memoryAt(execution, memory, typed.inMemory));
    const isScalar = inputs.concat(outputs).every(({ lanes }) => lanes.length === 1);
    return {
      doc,
      ...greyed(
        typed,
        inputs.map(withoutNoise),
        outputs.map(withoutNoise),
        isScalar ? wireAll(inputs, outputs) : wires,
        arrangement,
      ),
    };
  }
}

/** Marks the lanes that a governing predicate has off, or that a masked load leaves out. */
function greyed(
  { uses, defs }: Typed,
  inputs: readonly Held[],
  outputs: readonly Held[],
  wires: readonly Wire[],
  arrangement: LaneLayout | undefined,
) {
  const governor = uses.find(({ view }) => isPredicate(view.registers));
  const mask = uses.find(({ name }) => name === 'k');
  const isGoverned = governor && uses.concat(defs).some(({ view }) => isVector(view.registers));
  const lanesOf = ({ reg }: Operand) => inputs.findLast(({ key }) => key === reg)?.lanes;
  const past =
    arrangement &&
    range(arrangement.lanes).map(
      (lane) => lane >= arrangement.length || (mask !== undefined && !lanesOf(mask)?.[lane]),
    );
  const off = isGoverned ? lanesOf(governor)?.map((lane) => !lane) : past;
  const grey = (held: Held): Held =>
    !held.addresses && held.lanes.length === off?.length ? { ...held, inactive: off } : held;
  const memory = inputs.findIndex(({ addresses }) => addresses);
  const unloaded = (held: Held, output: number): Held => {
    const isLoaded = (lane: number) =>
      wires.some((wire) => wire.input === memory && wire.output === output && wire.to === lane);
    return { ...held, inactive: held.lanes.map((_, lane) => !isLoaded(lane)) };
  };
  const isMaskedLoad = !off && memory > 0 && uses.some(({ name }) => name === 'mask');
  // The grey says what the predicate does, so it needs no arrows.
  const governing = off ? inputs.findIndex(({ key }) => key === governor?.reg) : -1;
  return {
    inputs: inputs.map(grey),
    outputs: outputs.map(isMaskedLoad ? unloaded : grey),
    wires: wires.filter(({ input }) => input !== governing),
  };
}
