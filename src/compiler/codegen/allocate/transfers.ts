/** Finds every place where a value must get from one location to another, and decides how values are spilled. */
import { appended } from '../../ir/lists';
import { liveFlags } from '../effects';
import { COPY, type MachineBlock, type MachineFunction, type Slot } from '../machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg } from '../registers';
import { firstEndingAfter } from './interval-set';
import { type BlockSpan, type Liveness, type LiveValue, positionOf, type Segment, type Web } from './model';
import type { Tie } from './ties';

/** A segment of a value, or a physical register that the code names. */
export type End = Segment | Reg;

export interface Transfer {
  readonly from: End;
  readonly to: End;
  /** Where it runs. There is no position on an edge. */
  readonly span: BlockSpan;
  readonly position: number | undefined;
}

const registerOf = (end: End): Reg => (typeof end === 'number' ? end : end.reg);
const isOnStack = (end: End): end is Segment => registerOf(end) === NO_REG;

function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  map.set(key, appended(map.get(key), value));
}

/** The transfers of one list happen at once. */
export class Transfers {
  /** By position: an even one is the gap before an instruction, and an odd one is a `COPY` itself. */
  readonly inBlocks: (Transfer[] | undefined)[];
  /** By block, then by the index of the predecessor. */
  readonly onEdges = new Map<MachineBlock, Map<number, Transfer[]>>();
  /** Values that go to their slot once, when they are defined, and not each time they leave a register. */
  readonly storedAtDefinition = new Set<LiveValue>();
  readonly slots = new Map<Web, Slot>();
  /** Segments that have a register but whose value nothing reads there, so that it need never arrive. */
  readonly unread = new Set<End>();
  /** Also those whose ends already agree. */
  private readonly all: Transfer[] = [];

  constructor(
    fn: MachineFunction,
    private readonly liveness: Liveness,
    ties: readonly Tie[],
  ) {
    this.inBlocks = new Array(liveness.spans[liveness.spans.length - 1].to);
    for (const { from, to, position, span } of ties) {
      this.addInBlock(this.endAt(from, position - 1), this.endAt(to, position), span, position);
    }
    for (const span of liveness.spans) this.addCopiesAndPhis(span);
    const spilled: LiveValue[] = [];
    for (const value of liveness.values) {
      let isCut = false;
      let isSpilled = false;
      for (const { bundle, reg } of value.segments) {
        isCut ||= bundle !== value.segments[0].bundle;
        isSpilled ||= reg === NO_REG;
      }
      if (isCut) this.joinSegments(value);
      if (isSpilled) spilled.push(value);
    }
    if (spilled.length === 0) return;
    this.dropRecipesThatBreakFlags();
    this.chooseStores();
    this.findUnread(spilled);
    this.assignSlots(fn, spilled);
  }

  private endAt(reg: Reg, position: number): End {
    return reg >= FIRST_VIRTUAL ? this.liveness.value(reg).segmentAt(position) : reg;
  }

  /** Gives the transfer unless there is plainly nothing to move. */
  private note(transfer: Transfer): Transfer | undefined {
    const { from, to } = transfer;
    const isSameValue = typeof from === 'object' && typeof to === 'object' && from.value === to.value;
    this.all.push(transfer);
    if (registerOf(from) === registerOf(to) && (isSameValue || !isOnStack(to))) return undefined;
    return transfer;
  }

  private addInBlock(from: End, to: End, span: BlockSpan, position: number): void {
    const transfer = this.note({ from, to, span, position });
    if (transfer) this.inBlocks[position] = appended(this.inBlocks[position], transfer);
  }

  private addOnEdge(from: End, to: End, target: BlockSpan, index: number): void {
    const source = this.liveness.spanOf[target.block.predecessors[index].id];
    const span = source.frequency < target.frequency ? source : target;
    const transfer = this.note({ from, to, span, position: undefined });
    if (!transfer) return;
    const edges = this.onEdges.get(target.block) ?? new Map<number, Transfer[]>();
    this.onEdges.set(target.block, edges);
    append(edges, index, transfer);
  }

  private addCopiesAndPhis(span: BlockSpan): void {
    const { instructions, phis, predecessors } = span.block;
    for (let index = 0; index < instructions.length; index++) {
      const { row, operands } = instructions[index];
      if (row !== COPY) continue;
      const position = positionOf(span, index);
      const [to, from] = operands as Reg[];
      this.addInBlock(this.endAt(from, position), this.endAt(to, position + 1), span, position + 1);
    }
    for (const { def, sources } of phis) {
      const to = this.endAt(def, span.from);
      for (let index = 0; index < sources.length; index++) {
        const source = sources[index];
        if (!isVirtual(source)) throw new Error('A phi reads a physical register');
        this.addOnEdge(this.endAt(source, this.liveness.spanOf[predecessors[index].id].to - 1), to, span, index);
      }
    }
  }

  private joinSegments(value: LiveValue): void {
    const { segments } = value;

    const { spans, spanOf } = this.liveness;
    segments.forEach((segment, number) => {
      let index = firstEndingAfter(spans, segment.from);
      if (spans[index].from < segment.from) {
        if (number > 0) this.addInBlock(segments[number - 1], segment, spans[index], segment.from);
        index++;
      } else if (number === 0) index++;

      for (; index < spans.length && spans[index].from < segment.to; index++) {
        const { predecessors } = spans[index].block;
        for (let edge = 0; edge < predecessors.length; edge++) {
          const end = spanOf[predecessors[edge].id].to - 1;
          if (end < segment.from || end >= segment.to)
            this.addOnEdge(value.segmentAt(end), segment, spans[index], edge);
        }
      }
    });
  }

  /** Zeroing by `xor` cannot be repeated between a compare and its branch. */
  private dropRecipesThatBreakFlags(): void {
    const flags = new Map<BlockSpan, number[]>();
    for (const { from, to, span, position } of this.all) {
      if (position === undefined || (isOnStack(to) && to.value.recipe)) continue;
      if (!isOnStack(from) || !from.value.recipe?.row.writesFlags) continue;
      const isLive = flags.get(span) ?? liveFlags(span.block.instructions);
      flags.set(span, isLive);
      if (isLive[((position - span.from) >> 1) - 1]) from.value.recipe = undefined;
    }
  }

  private chooseStores(): void {
    const costs = new Map<LiveValue, number>();
    for (const { from, to, span } of this.all) {
      if (typeof from === 'number' || isOnStack(from) || !isOnStack(to)) continue;
      const { value } = from as Segment;
      if (value.web === to.value.web) costs.set(value, (costs.get(value) ?? 0) + span.frequency);
    }
    for (const [value, cost] of costs) {
      const { span, position } = value.mentions[0];
      const isSetByBranch = position >= span.to - 2;
      const isCheaper = isOnStack(value.segments[0]) || span.frequency <= cost * 1.001;
      if (!value.recipe && !isSetByBranch && isCheaper) this.storedAtDefinition.add(value);
    }
  }

  private findUnread(spilled: readonly LiveValue[]): void {
    const { unread } = this;
    for (const { segments } of spilled) for (const segment of segments) if (!isOnStack(segment)) unread.add(segment);
    const read: End[] = spilled.flatMap((value) =>
      value.mentions.slice(1).map(({ position }) => value.segmentAt(position)),
    );
    const feeders = new Map<End, End[]>();
    for (const { from, to } of this.all) {
      if (typeof from === 'number' || typeof to === 'number' || from.value !== to.value) continue;
      if (!isOnStack(to)) append(feeders, to, from);
      else if (!from.value.recipe && !this.storedAtDefinition.has(from.value)) read.push(from);
    }
    for (let end = read.pop(); end !== undefined; end = read.pop()) {
      if (unread.delete(end)) for (const feeder of feeders.get(end) ?? []) read.push(feeder);
    }
  }

  /** Webs share a slot when one is over before the other begins, unless a second return from a call may revive it. */
  private assignSlots(fn: MachineFunction, spilled: readonly LiveValue[]): void {
    const webs = new Set(spilled.filter(({ recipe }) => !recipe).map(({ web }) => web));
    for (const { web } of this.storedAtDefinition) webs.add(web);
    const events = [...webs].flatMap((web) => {
      const from = web.values.reduce((least, { segments }) => Math.min(least, segments[0].from), Infinity);
      const to = web.values.reduce((most, { segments }) => Math.max(most, segments[segments.length - 1].to), 0);
      return [
        { web, position: from, begins: true },
        { web, position: to + 0.5, begins: false },
      ];
    });
    const unused = new Map<number, Slot[]>();
    for (const { web, begins } of events.sort((a, b) => a.position - b.position)) {
      const { bytes, scalable } = web.registers;
      const kind = scalable ? -bytes : bytes;
      if (begins) this.slots.set(web, unused.get(kind)?.pop() ?? fn.newSpillSlot(web.registers));
      else if (!fn.callsReturnsTwice) append(unused, kind, this.slots.get(web) as Slot);
    }
  }
}
