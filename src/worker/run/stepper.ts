/** A run that can be looked at after any of its steps. Going back starts it again. */

import { compareRuns, type Difference, describeDifference, type Run } from '../../compiler/exec/compare';
import { flatten } from '../../compiler/exec/data';
import { Interpreter } from '../../compiler/exec/ir/interpreter';
import { parseScalarType, spellLane } from '../../compiler/exec/lane-text';
import type { Memory } from '../../compiler/exec/memory';
import { type IsUnsigned, signednessOf } from '../../compiler/exec/signedness';
import { describeStop } from '../../compiler/exec/stop';
import { i8 } from '../../compiler/ir/types';
import { controlFlow } from '../../listing/control-flow';
import { sentence } from '../sentence';
import { IrWatcher } from './ir-watcher';
import { MachineWatcher } from './machine-watcher';
import type { Prepared } from './prepare';
import type { Ending, Moment, Notation, Place, RunView, Strip } from './protocol';
import { type Access, Dyes, expectedAt, memoryStrips, reinterpret, stripOf } from './strips';
import type { Watcher } from './watcher';

/** Lanes get their colours from this many steps before the one shown. Each costs some hundred trial runs. */
const DYED_STEPS = 40;
const MAX_REGISTERS = 48;

export class Stepper {
  /** For each step, its line in the listing. */
  private readonly lines: (number | undefined)[] = [];
  private readonly vectorSteps: number[] = [];
  private readonly writes: (Access & { readonly step: number })[] = [];
  private readonly whole: Run;
  private readonly original: Run;
  private readonly difference: Difference | undefined;
  private readonly atStart: Memory;
  private cursor: { watcher: Watcher; dyes: Dyes; done: number; element: string } | undefined;

  constructor(private readonly prepared: Prepared) {
    this.atStart = prepared.start().world.memory;
    this.whole = this.survey();
    const original = prepared.startOriginal();
    this.original = { world: original.world, stop: original.finish() };
    const isComparable = ['returned', 'exited'].includes(this.original.stop.kind) && this.whole.stop.kind !== 'limit';
    const comparison = isComparable && compareRuns(this.original, this.whole, prepared.fn);
    this.difference = typeof comparison === 'object' ? comparison : undefined;
  }

  view(moment: Moment, { element, format }: Notation): RunView {
    const { prepared, lines, vectorSteps } = this;
    const isUnsigned = format === 'auto' ? signednessOf(prepared.fn) : () => format === 'unsigned';
    const notation = { element, format, isUnsigned };
    const step = Math.max(Math.min(this.stepAt(moment), lines.length), 1);
    const { watcher, dyes } = this.runUpTo(step, notation.element);
    const { world } = watcher.execution;
    const { memory } = world;
    const registers = () => watcher.held(MAX_REGISTERS).map((held) => reinterpret(held, notation, memory));

    const place = watcher.execution.place();
    const before = new Map(registers().map(({ key, lanes }) => [key, lanes]));
    const accesses: Access[] = [];
    memory.observer = (kind, address, size) => accesses.push({ kind, address, size });
    const observation = watcher.observe();
    memory.observer = undefined;
    const [inputLooks, outputLooks] = dyes.follow(observation);

    const registerStrips = registers().map((held): Strip => {
      const strip = stripOf(held, dyes.of(held), notation, memory);
      const isMade = before.has(held.key) || observation.outputs.some(({ key }) => key === held.key);
      const isChanged = (lane: number) => isMade && before.get(held.key)?.[lane] !== held.lanes[lane];
      return {
        ...strip,
        cells: strip.cells.map((cell, lane) => (isChanged(lane) ? { ...cell, mark: 'changed' } : cell)),
      };
    });
    const atEnd = this.difference && { actual: this.whole.world.memory, expected: this.original.world.memory };
    const scene = { world, buffers: prepared.scene.buffers, accesses, atStart: this.atStart, atEnd };
    const outputs = observation.outputs.map((held, index): Strip => {
      const strip = stripOf(held, outputLooks[index], notation, memory);
      const expected = held.addresses?.map((address) => expectedAt(scene, address, held.type, notation));
      return { ...strip, cells: strip.cells.map((cell, lane) => ({ ...cell, expected: expected?.[lane] })) };
    });
    return {
      form: prepared.form,
      listing: prepared.listing,
      step,
      steps: lines.length,
      place: this.placeOf(step),
      previousVector: vectorSteps.findLast((each) => each < step),
      nextVector: vectorSteps.find((each) => each > step),
      visits: this.visitsAfter(step),
      current: {
        text: prepared.listing[lines[step - 1] ?? -1]?.text.trim() ?? place.text,
        doc: observation.doc,
        line: lines[step - 1],
        function: place.function,
        inputs: observation.inputs.map((held, index) => stripOf(held, inputLooks[index], notation, memory)),
        outputs,
        wires: observation.wires,
      },
      registers: registerStrips,
      memory: memoryStrips(scene, notation),
      output: world.output,
      ending: this.ending(isUnsigned),
    };
  }

  private watch(element: string): Watcher {
    const execution = this.prepared.start();
    return execution instanceof Interpreter
      ? new IrWatcher(execution)
      : new MachineWatcher(execution, parseScalarType(element));
  }

  /** Runs to the end once, noting what each step is. */
  private survey(): Run {
    const { lines } = this;
    const watcher = this.watch('auto');
    const { execution } = watcher;
    const { world, counts } = execution;
    const lineOf = new Map(this.prepared.listing.map(({ id }, index) => [id, index] as const).reverse());
    lineOf.delete(undefined);
    world.memory.observer = (kind, address, size) => {
      if (kind === 'write') this.writes.push({ kind, address, size, step: lines.length });
    };
    for (;;) {
      const vectors = counts.vector;
      lines.push(lineOf.get(watcher.nextId()));
      const stop = execution.run(1);
      if (counts.vector > vectors) this.vectorSteps.push(lines.length);
      if (stop) return { world, stop };
    }
  }

  private stepsFrom(sourceLine: number): number[] {
    const { listing } = this.prepared;
    return this.lines.flatMap((line, index) => (listing[line ?? -1]?.origin?.includes(sourceLine) ? index + 1 : []));
  }

  private placeOf(step: number): Place | undefined {
    const line = this.prepared.listing[this.lines[step - 1] ?? -1]?.origin?.[0];
    return line === undefined ? undefined : { line, visit: this.stepsFrom(line).indexOf(step) };
  }

  /** What comes before an inner loop only sets up its constants. */
  private firstVectorStep(): number | undefined {
    const { listing, form } = this.prepared;
    const { blocks, loops } = controlFlow(listing, form);
    const isInner = (loop: number | undefined) => loop !== undefined && loops.every(({ parent }) => parent !== loop);
    const inLoops = new Set(blocks.flatMap(({ loop, lines }) => (isInner(loop) ? lines : [])));
    return this.vectorSteps.find((step) => inLoops.has(listing[this.lines[step - 1] ?? -1])) ?? this.vectorSteps.at(0);
  }

  private stepAt(moment: Moment): number {
    if (typeof moment === 'number') return moment;
    if (typeof moment === 'object') {
      const steps = this.stepsFrom(moment.line);
      return steps[Math.min(moment.visit, steps.length - 1)] ?? this.stepAt('first-vector');
    }
    if (moment === 'first-vector') return this.firstVectorStep() ?? 1;
    const { world } = this.whole;
    const region = world.memory.regions.find(({ spec }) => spec.name === this.difference?.place);
    if (!region) return this.lines.length;
    const type = region.spec.laneType ?? i8;
    const at = region.spec.base + (this.difference?.lane ?? 0) * world.shapes.allocSize(type);
    return this.writes.findLast(({ address, size }) => address <= at && at < address + size)?.step ?? this.lines.length;
  }

  /** Leaves `step` as the next to run, and counts it as done. */
  private runUpTo(step: number, element: string): { watcher: Watcher; dyes: Dyes } {
    let { cursor } = this;
    if (!cursor || cursor.done >= step || cursor.element !== element) {
      cursor = { watcher: this.watch(element), dyes: new Dyes(), done: 0, element };
    }
    if (step - cursor.done > DYED_STEPS) cursor.dyes = new Dyes();
    while (++cursor.done < step) {
      if (step - cursor.done >= DYED_STEPS) cursor.watcher.skip();
      else cursor.dyes.follow(cursor.watcher.observe());
    }
    this.cursor = cursor;
    return cursor;
  }

  private visitsAfter(step: number): (number | undefined)[] {
    const { lines } = this;
    const visits = new Array<number | undefined>(this.prepared.listing.length).fill(undefined);
    for (let ahead = lines.length - 1; ahead >= 0; ahead--) {
      const index = (step + ahead) % lines.length;
      const line = lines[index];
      if (line !== undefined) visits[line] = index + 1;
    }
    return visits;
  }

  private ending(isUnsigned: IsUnsigned): Ending {
    const { world, stop } = this.whole;
    const difference = this.difference && sentence(describeDifference(this.difference));
    if (stop.kind !== 'returned') return { kind: stop.kind, text: sentence(describeStop(stop)), difference };
    const { result } = this.prepared.fn.signature;
    const types = result.kind === 'void' ? [] : world.shapes.scalarTypes(result);
    const lanes = flatten(stop.value).flatMap((lane, at) =>
      types[at] ? [spellLane(types[at], lane, world.memory, isUnsigned)] : [],
    );
    const value = lanes.length > 1 ? `<${lanes.join(', ')}>` : lanes[0];
    return { kind: stop.kind, text: value ? `It returns ${value}.` : 'It returns.', difference };
  }
}
