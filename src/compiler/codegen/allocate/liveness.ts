/** Numbers the code, and finds where each register is mentioned and where it is live. */

import { loopsOf } from '../../analysis/loops';
import { appended } from '../../ir/lists';
import { loopOrder } from '../block-order';
import { type Edge, terminatorStart } from '../control-flow';
import { Mobility } from '../effects';
import { blockFrequencies } from '../frequencies';
import { COPY, type MachineFunction, type MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, groupLength, isVirtual, NO_REG, type Reg } from '../registers';
import { type Affinity, type BlockSpan, Liveness, LiveValue, Occupancy, positionOf, Segment } from './model';
import type { RegisterSet } from './register-sets';

export function analyseLiveness(fn: MachineFunction, allowed: readonly RegisterSet[]): Liveness {
  const spans = numberBlocks(fn);
  const spanOf = new Array<BlockSpan>(fn.blockIdLimit);
  for (const span of spans) spanOf[span.block.id] = span;
  const finder = new MentionFinder(fn, spans, allowed);
  for (const span of spans) finder.visit(span);
  const { values, byNumber, affinities, calls } = finder;
  const tracer = new RangeTracer(spans, spanOf);
  for (const value of values) value.segments = tracer.segmentsOf(value);
  if (fn.hasGroups) keepWholeGroups(finder);
  const named = new NamedRegisters(fn);
  for (const span of spans) named.visit(span);
  return new Liveness(spans, spanOf, values, byNumber, affinities, calls, named.occupancy);
}

/** A group that is made anew would not fit where only a part of it is wanted. */
function keepWholeGroups({ values }: MentionFinder): void {
  for (const value of values) if (value.registers.span) value.recipe = undefined;
}

function numberBlocks(fn: MachineFunction): BlockSpan[] {
  const frequencies = blockFrequencies(fn);
  const loops = loopsOf(fn);
  let to = 0;
  return loopOrder(fn).map((block, index) => {
    const from = to;
    const start = terminatorStart(block);
    to += 2 * (start + 2);
    const frequency = frequencies[block.id];
    return { block, index, from, to, frequency, loop: loops.loopOf(block), terminatorStart: start };
  });
}

class MentionFinder {
  readonly values: LiveValue[] = [];
  readonly byNumber: LiveValue[];
  readonly affinities: Affinity[] = [];
  readonly calls: number[] = [];
  private readonly mobility: Mobility;
  /** By block id: its edges into blocks with phis. */
  private readonly edgesFrom: (Edge[] | undefined)[];

  constructor(
    private readonly fn: MachineFunction,
    spans: readonly BlockSpan[],
    private readonly allowed: readonly RegisterSet[],
  ) {
    this.mobility = new Mobility(fn);
    this.byNumber = new Array(allowed.length);
    this.edgesFrom = new Array(fn.blockIdLimit);
    for (const { block: to } of spans) {
      for (let index = 0; to.phis.length > 0 && index < to.predecessors.length; index++) {
        const { id } = to.predecessors[index];
        this.edgesFrom[id] = appended(this.edgesFrom[id], { to, index });
      }
    }
  }

  visit(span: BlockSpan): void {
    const { block, frequency } = span;
    const { instructions } = block;
    for (const phi of block.phis) this.define(phi.def, span, span.from, false);
    for (let index = 0; index < instructions.length; index++)
      this.visitInstruction(instructions[index], span, positionOf(span, index));
    for (const { to, index } of this.edgesFrom[block.id] ?? []) {
      for (const { def, sources } of to.phis) {
        this.read(sources[index], span, span.to - 1, false);
        this.affinities.push({ to: def, from: sources[index], frequency: frequency / block.successors.length });
      }
    }
  }

  private visitInstruction(instruction: MachineInstruction, span: BlockSpan, position: number): void {
    const { row } = instruction;
    const regs = instruction.operands as Reg[];
    if (row === COPY) {
      this.read(regs[1], span, position, false);
      if (isVirtual(regs[0])) this.define(regs[0], span, position + 1, false);
      this.affinities.push({ to: regs[0], from: regs[1], frequency: span.frequency });
      return;
    }
    for (const read of row.reads) this.read(instruction.registerAt(read), span, position, true);
    if (row.control === 'call') this.calls.push(position);
    for (let def = 0; def < row.defCount; def++) {
      if (!isVirtual(regs[def])) continue;
      const value = this.define(regs[def], span, row.defs[def].early ? position : position + 1, true);
      if (this.mobility.isRepeatable(instruction)) value.recipe = instruction;
    }
  }

  private define(reg: Reg, span: BlockSpan, position: number, needsRegister: boolean): LiveValue {
    const number = reg - FIRST_VIRTUAL;
    if (this.byNumber[number]) throw new Error(`%${number} is defined twice`);
    const value = new LiveValue(reg, this.fn.classOf(reg), this.allowed[number], { position, span, needsRegister });
    this.byNumber[number] = value;
    this.values.push(value);
    return value;
  }

  private read(reg: Reg, span: BlockSpan, position: number, needsRegister: boolean): void {
    if (!isVirtual(reg)) return;
    const value = this.byNumber[reg - FIRST_VIRTUAL];
    if (!value) throw new Error(`%${reg - FIRST_VIRTUAL} is used before it is defined`);
    value.mentions.push({ position, span, needsRegister });
  }
}

/** Walks back from each use to the definition, so the work for a value is the size of its range. */
class RangeTracer {
  /** By the block's index: where the present value stops being live in it, or 0. */
  private readonly ends: number[];
  /** The indices of those blocks. */
  private readonly reached: number[] = [];

  constructor(
    private readonly spans: readonly BlockSpan[],
    private readonly spanOf: readonly BlockSpan[],
  ) {
    this.ends = new Array<number>(spans.length).fill(0);
  }

  segmentsOf(value: LiveValue): Segment[] {
    const { mentions } = value;
    const { span: home, position: start } = mentions[0];
    const last = mentions[mentions.length - 1];
    // Even a result that nothing reads takes its register while it is written.
    if (last.span === home) return [new Segment(value, start, Math.max(last.position, start | 1) + 1)];

    const { ends, reached } = this;
    reached.length = 0;
    for (const { span, position } of mentions) this.reach(span, position + 1);
    for (let next = 1; next < reached.length; next++) {
      const { predecessors } = this.spans[reached[next]].block;
      if (predecessors.length === 0) throw new Error(`%${value.reg - FIRST_VIRTUAL} does not dominate its uses`);
      for (const { id } of predecessors) this.reach(this.spanOf[id], this.spanOf[id].to);
    }

    const segments: Segment[] = [];
    let open: Segment | undefined;
    for (const index of reached.sort(ascending)) {
      const from = index === home.index ? start : this.spans[index].from;
      if (open?.to === from) open.to = ends[index];
      else {
        open = new Segment(value, from, ends[index]);
        segments.push(open);
      }
      ends[index] = 0;
    }
    return segments;
  }

  private reach({ index }: BlockSpan, end: number): void {
    if (this.ends[index] === 0) this.reached.push(index);
    this.ends[index] = Math.max(this.ends[index], end);
  }
}

const ascending = (a: number, b: number): number => a - b;

/** A physical register that the code names is live only within a block. */
class NamedRegisters {
  readonly occupancy = new Occupancy();
  private readonly latest = new Array<{ from: number; to: number; bundle: undefined } | undefined>(FIRST_VIRTUAL);

  /** How long a group each register last began. A call reads it whole. */
  private readonly spans = new Array<number>(FIRST_VIRTUAL).fill(1);

  constructor(private readonly fn: MachineFunction) {}

  visit(span: BlockSpan): void {
    const { instructions } = span.block;
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      const { row } = instruction;
      const position = positionOf(span, index);
      for (const read of row.reads) {
        const reg = instruction.registerAt(read);
        if (reg === NO_REG || isVirtual(reg)) continue;
        this.read(reg, groupLength(row === COPY ? this.fn.classAt(instruction, 1) : read.class), span, position);
      }
      for (const reg of instruction.implicitUses) this.read(reg, this.spans[reg], span, position);
      for (let def = 0; def < row.defCount; def++) {
        const first = instruction.operands[def] as Reg;
        if (isVirtual(first)) continue;
        this.spans[first] = groupLength(this.fn.classAt(instruction, def));
        for (let reg = first; reg < first + this.spans[first]; reg++)
          this.occupy(reg, row.defs[def].early ? position : position + 1, position + 2);
      }
      for (const reg of instruction.implicitDefs) this.occupy(reg, position + 1, position + 2);
    }
  }

  private read(first: Reg, count: number, { from }: BlockSpan, position: number): void {
    const start = Math.max(from, (this.latest[first]?.to ?? 0) - 1);
    for (let reg = first; reg < first + count; reg++) this.occupy(reg, start, position + 1);
  }

  private occupy(reg: Reg, from: number, to: number): void {
    const open = this.latest[reg];
    if (open && open.to > from) open.to = Math.max(open.to, to);
    else {
      const range = { from, to, bundle: undefined };
      this.latest[reg] = range;
      this.occupancy.add(reg, range);
    }
  }
}
