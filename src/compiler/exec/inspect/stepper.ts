/** Moves through a run in both directions. Runs are deterministic, so going back is starting again. */
import type { IrFunction } from '../../ir/function';
import { elementOf, i8, i32, type ScalarType } from '../../ir/types';
import { type Datum, flatten, times } from '../data';
import type { Scene } from '../inputs/inputs';
import { Interpreter } from '../ir/interpreter';
import { spellLane } from '../lane-text';
import type { Simulator } from '../machine/simulator';
import { Mark, type Region } from '../memory';
import { describeStop, Halt } from '../stop';
import type { World } from '../world';
import { inspectIr } from './ir';
import { inspectMachine } from './machine';
import { type Flow, type Holder, type Inspection, recast } from './state';
import type { EndView, FlowView, MemoryView, StepView, ValueView } from './view';

export type Launcher = (world: World, args: readonly Datum[]) => Interpreter | Simulator;

const MAX_BYTES_SHOWN = 4096;

interface Access {
  readonly kind: 'read' | 'write';
  readonly address: number;
  readonly size: number;
}

export class Stepper {
  private execution: Interpreter | Simulator;
  private step = 0;
  /** Where the last move started. */
  private previousStep = 0;
  /** The run as it was then, kept so that stepping forwards needs no replay. */
  private trailing: { execution: Interpreter | Simulator; step: number } | undefined = undefined;
  private accesses: Access[] = [];

  constructor(
    private readonly fn: IrFunction,
    private readonly launch: Launcher,
    private readonly scene: Scene,
    private readonly stepLimit: number,
  ) {
    this.execution = this.start();
  }

  /** Goes to just after this many steps, or to the end if that comes first. */
  seek(step: number): void {
    const target = Math.max(step, 0);
    if (target < this.step) {
      this.execution = this.start();
      this.step = 0;
      this.advanceWhile(() => this.step < target - 1);
    }
    this.advanceWhile(() => this.step < target);
  }

  /** Takes a step, and goes on until the next instruction has one of these ids. */
  runTo(ids: readonly number[]): void {
    const wanted = new Set(ids);
    const from = this.step;
    this.advanceWhile(() => this.step === from || !wanted.has(this.nextId()));
  }

  runToEnd(): void {
    this.advanceWhile(() => true);
  }

  /** With `laneType`, vectors and memory are shown in lanes of that type rather than their own. */
  view(laneType?: ScalarType): StepView {
    const { execution } = this;
    const { world, stop } = execution;
    const registerType = laneType ?? this.likelyLaneType();
    const earlier = this.trailingExecution();
    const inspection = inspect(execution, registerType);
    const shown = (holder: Holder) => recast(holder, laneType, world.shapes.layout);
    const before = new Map(inspect(earlier, registerType).holders.map((holder) => [holder.name, shown(holder)]));
    const hasMoved = this.step > this.previousStep;
    return {
      step: this.step,
      at: execution.place(),
      depth: execution.depth,
      end: this.endView(),
      counts: { ...execution.counts },
      laneType: registerType.text,
      values: inspection.holders.map((holder) =>
        this.valueView(shown(holder), hasMoved ? before.get(holder.name) : shown(holder)),
      ),
      memory: this.shownRegions().map((region) => this.memoryView(region, earlier.world, laneType)),
      reads: stop ? [] : inspection.reads,
      writes: stop ? [] : inspection.writes,
      flow: stop ? undefined : this.flowView(inspection),
      output: world.output,
    };
  }

  private start(): Interpreter | Simulator {
    return this.launch(this.scene.newWorld({ stepLimit: this.stepLimit }), this.scene.args);
  }

  private nextId(): number {
    const { execution } = this;
    return (execution instanceof Interpreter ? execution.frame.instruction : execution.instruction)?.id ?? 0;
  }

  private advanceWhile(goesOn: () => boolean): void {
    const { execution } = this;
    const { memory } = execution.world;
    if (this.step === 0) {
      this.previousStep = 0;
      this.accesses = [];
    }
    if (execution.stop || !goesOn()) return;
    this.previousStep = this.step;
    memory.observer = (kind, address, size) => this.accesses.push({ kind, address, size });
    do {
      this.accesses = [];
      execution.run(1);
      this.step++;
    } while (!execution.stop && goesOn());
    memory.observer = undefined;
  }

  private trailingExecution(): Interpreter | Simulator {
    if (!this.trailing || this.trailing.step > this.previousStep) this.trailing = { execution: this.start(), step: 0 };
    this.trailing.execution.run(this.previousStep - this.trailing.step);
    this.trailing.step = this.previousStep;
    return this.trailing.execution;
  }

  /** That of the function's first vector, or else of its first buffer. */
  private likelyLaneType(): ScalarType {
    const { fn, scene } = this;
    const vectors = [...fn.args, ...fn.instructions()]
      .filter(({ type }) => type.kind === 'vector')
      .map(({ type }) => elementOf(type));
    const candidates = vectors.concat(scene.buffers.map(({ type }) => type));
    return candidates.find((type) => type.kind !== 'pointer' && [8, 16, 32, 64].includes(type.bits)) ?? i32;
  }

  private spell({ kind, type, lanes }: Holder): string[] {
    return lanes.map((lane) =>
      lane === undefined && kind === 'memory' ? '' : spellLane(type, lane, this.execution.world.memory),
    );
  }

  private valueView(holder: Holder, before: Holder | undefined): ValueView {
    const { name, kind, type, lanes } = holder;
    const changed = [...lanes.keys()].filter((lane) => !before || before.lanes[lane] !== lanes[lane]);
    return { name, kind, type: type.text, lanes: this.spell(holder), changed };
  }

  private shownRegions(): Region[] {
    const isBuffer = ({ spec }: Region) => this.scene.buffers.some(({ base }) => base === spec.base);
    return this.execution.world.memory.regions.filter(
      (region) => isBuffer(region) || (region.spec.isVisible && region.touchedTo > 0),
    );
  }

  private memoryView(region: Region, earlier: World, laneType: ScalarType | undefined): MemoryView {
    const { name, base, size } = region.spec;
    const { shapes } = this.execution.world;
    const type = laneType ?? region.spec.laneType ?? i8;
    const stride = shapes.allocSize(type);
    const count = Math.floor(Math.min(size, MAX_BYTES_SHOWN) / stride);
    const holderOf = (of: Region): Holder => {
      const holdsValue = (offset: number) =>
        of.markAt(offset) !== Mark.poison && of.markAt(offset) !== Mark.uninitialised;
      const lanes = times(count, (lane) =>
        holdsValue(lane * stride) ? of.bitsAt(lane * stride, shapes.storeSize(type)) : undefined,
      );
      return { name, kind: 'memory', type, lanes };
    };
    const old = earlier.memory.regionBelow(base);
    const touched = (kind: Access['kind']) =>
      times(count, (lane) => lane).filter((lane) =>
        this.accesses.some(
          (access) =>
            access.kind === kind &&
            access.address < base + (lane + 1) * stride &&
            access.address + access.size > base + lane * stride,
        ),
      );
    const view = this.valueView(holderOf(region), old?.spec.base === base ? holderOf(old) : undefined);
    return { ...view, size, read: touched('read'), written: touched('write') };
  }

  private flowView(inspection: Inspection): FlowView | undefined {
    let flow: Flow | undefined;
    try {
      flow = inspection.flow();
    } catch (halt) {
      // The instruction is about to stop the run, and will say why.
      if (!(halt instanceof Halt)) throw halt;
    }
    const operand = (holder: Holder) => ({ name: holder.name, lanes: holder.lanes.length, values: this.spell(holder) });
    return flow && { ...flow, inputs: flow.inputs.map(operand), output: operand(flow.output) };
  }

  private endView(): EndView | undefined {
    const { stop, world } = this.execution;
    if (stop?.kind !== 'returned') return stop && { kind: stop.kind, message: describeStop(stop) };
    const lanes = flatten(stop.value);
    const types = world.shapes.scalarTypes(this.fn.signature.result);
    return { kind: 'returned', result: types.map((type, lane) => spellLane(type, lanes[lane], world.memory)) };
  }
}

function inspect(execution: Interpreter | Simulator, laneType: ScalarType): Inspection {
  return execution instanceof Interpreter ? inspectIr(execution) : inspectMachine(execution, laneType);
}
