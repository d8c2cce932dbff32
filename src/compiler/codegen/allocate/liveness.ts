/** Numbers the code, and finds where each register is mentioned and where it is live. */

import { loopsOf } from '../../analysis/loops';
import { listOf } from '../../ir/lists';
import { blockFrequencies, type Edge, loopOrder, terminatorStart } from '../control-flow';
import { Mobility } from '../effects';
import { COPY, type MachineFunction, type MachineInstruction } from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';
import { IntervalSet } from './interval-set';
import { type Affinity, type BlockSpan, type Liveness, LiveValue, type Occupant, positionOf, Segment } from './model';
import type { RegisterSet } from './register-sets';

export function analyseLiveness(fn: MachineFunction, allowed: readonly RegisterSet[]): Liveness {
  const spans = numberBlocks(fn);
  const spanOf = new Array<BlockSpan>(fn.blockIdLimit);
  for (const span of spans) spanOf[span.block.id] = span;
  const { values, byNumber, affinities, calls } = findMentions(fn, spans, allowed);
  const tracer = new RangeTracer(spans, spanOf);
  for (const value of values) value.segments = tracer.segmentsOf(value);
  const occupancy = physicalRanges(spans);
  return { spans, spanOf, values, value: (reg) => byNumber[reg - FIRST_VIRTUAL], affinities, calls, occupancy };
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

function isEarly({ row }: MachineInstruction, def: number): boolean {
  const spec = row.specs[def];
  return spec.role === 'def' && spec.early === true;
}

function findMentions(fn: MachineFunction, spans: readonly BlockSpan[], allowed: readonly RegisterSet[]) {
  const mobility = new Mobility(fn);
  const values: LiveValue[] = [];
  const byNumber = new Array<LiveValue>(allowed.length);
  const affinities: Affinity[] = [];
  const calls: number[] = [];
  const edgesFrom = listOf(fn.blockIdLimit, (): Edge[] => []);
  for (const { block: to } of spans) {
    if (to.phis.length > 0) to.predecessors.forEach((from, index) => void edgesFrom[from.id].push({ to, index }));
  }

  let span = spans[0];
  let position = 0;
  const define = (reg: Reg, at: number, needsRegister: boolean): LiveValue => {
    if (byNumber[reg - FIRST_VIRTUAL]) throw new Error(`%${reg - FIRST_VIRTUAL} is defined twice`);
    const value = new LiveValue(reg, fn.classOf(reg), allowed[reg - FIRST_VIRTUAL]);
    value.mentions.push({ position: at, span, needsRegister });
    byNumber[reg - FIRST_VIRTUAL] = value;
    values.push(value);
    return value;
  };
  const read = (reg: Reg, needsRegister: boolean) => {
    if (!isVirtual(reg)) return;
    const value = byNumber[reg - FIRST_VIRTUAL];
    if (!value) throw new Error(`%${reg - FIRST_VIRTUAL} is used before it is defined`);
    value.mentions.push({ position, span, needsRegister });
  };
  const readOperand = (reg: Reg) => read(reg, true);

  for (span of spans) {
    const { block, frequency } = span;
    for (const phi of block.phis) define(phi.def, span.from, false);
    block.instructions.forEach((instruction, index) => {
      const { row } = instruction;
      const regs = instruction.operands as Reg[];
      position = positionOf(span, index);
      if (row === COPY) {
        const [to, from] = regs;
        read(from, false);
        if (isVirtual(to)) define(to, position + 1, false);
        affinities.push({ to, from, frequency });
        return;
      }
      instruction.forEachUse(readOperand);
      if (row.control === 'call') calls.push(position);
      for (let def = 0; def < row.defCount; def++) {
        if (!isVirtual(regs[def])) continue;
        const value = define(regs[def], isEarly(instruction, def) ? position : position + 1, true);
        if (mobility.isRepeatable(instruction)) value.recipe = instruction;
      }
    });
    position = span.to - 1;
    for (const { to, index } of edgesFrom[block.id]) {
      for (const { def, sources } of to.phis) {
        read(sources[index], false);
        affinities.push({ to: def, from: sources[index], frequency: frequency / block.successors.length });
      }
    }
  }
  return { values, byNumber, affinities, calls };
}

/** Walks back from each use to the definition, so the work for a value is the size of its range. */
class RangeTracer {
  /** By the block's index: where the present value stops being live in it, or 0. */
  private readonly ends: Int32Array;

  constructor(
    private readonly spans: readonly BlockSpan[],
    private readonly spanOf: readonly BlockSpan[],
  ) {
    this.ends = new Int32Array(spans.length);
  }

  segmentsOf(value: LiveValue): Segment[] {
    const { mentions } = value;
    const { span: home, position: start } = mentions[0];
    const last = mentions[mentions.length - 1];
    // Even a result that nothing reads takes its register while it is written.
    if (last.span === home) return [new Segment(value, start, Math.max(last.position, start | 1) + 1)];

    const { ends } = this;
    const reached: number[] = [];
    const reach = ({ index }: BlockSpan, end: number) => {
      if (ends[index] === 0) reached.push(index);
      ends[index] = Math.max(ends[index], end);
    };
    for (const { span, position } of mentions) reach(span, position + 1);
    for (let next = 1; next < reached.length; next++) {
      const { predecessors } = this.spans[reached[next]].block;
      if (predecessors.length === 0) throw new Error(`%${value.reg - FIRST_VIRTUAL} does not dominate its uses`);
      for (const { id } of predecessors) reach(this.spanOf[id], this.spanOf[id].to);
    }

    const segments: Segment[] = [];
    let open: Segment | undefined;
    for (const index of reached.sort((a, b) => a - b)) {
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
}

/** A physical register that the code names is live only within a block. */
function physicalRanges(spans: readonly BlockSpan[]): IntervalSet<Occupant>[] {
  const occupancy = listOf(FIRST_VIRTUAL, () => new IntervalSet<Occupant>());
  const latest = new Array<{ from: number; to: number; bundle: undefined } | undefined>(FIRST_VIRTUAL);
  let blockStart = 0;
  let position = 0;
  const occupy = (reg: Reg, from: number, to: number) => {
    const open = latest[reg];
    if (open && open.to > from) open.to = Math.max(open.to, to);
    else {
      const range = { from, to, bundle: undefined };
      latest[reg] = range;
      occupancy[reg].add(range);
    }
  };
  const read = (reg: Reg) => {
    if (!isVirtual(reg)) occupy(reg, Math.max(blockStart, (latest[reg]?.to ?? 0) - 1), position + 1);
  };

  for (const span of spans) {
    blockStart = span.from;
    span.block.instructions.forEach((instruction, index) => {
      position = positionOf(span, index);
      instruction.forEachUse(read);
      for (const reg of instruction.implicitUses) read(reg);
      for (let def = 0; def < instruction.row.defCount; def++) {
        const reg = instruction.operands[def] as Reg;
        if (!isVirtual(reg)) occupy(reg, isEarly(instruction, def) ? position : position + 1, position + 2);
      }
      for (const reg of instruction.implicitDefs) occupy(reg, position + 1, position + 2);
    });
  }
  return occupancy;
}
