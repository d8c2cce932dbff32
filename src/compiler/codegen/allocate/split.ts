/**
 * Cuts a bundle that found no register into smaller ones. Each way is tried only once the one before has nothing
 * left to cut: hot loops get parts of their own, then calls are left out, then only runs of uses keep a register,
 * and last the runs are halved. So the moves that join the parts land in the coldest code that will do.
 */
import { range } from '../../ir/lists';
import { firstEndingAfter, firstWhere, type Interval } from './interval-set';
import { type BlockSpan, Bundle, type Liveness, type Mention, Segment } from './model';

const instructionAround = (position: number): Interval => ({ from: position & ~1, to: (position | 1) + 1 });

export class Splitter {
  /** By the header's id. */
  private readonly loopExtents: { from: number; to: number }[];

  constructor(private readonly liveness: Liveness) {
    this.loopExtents = new Array(liveness.spanOf.length);
    for (const { loop: innermost, from, to } of liveness.spans) {
      for (let loop = innermost; loop; loop = loop.parent) {
        const extent = this.loopExtents[loop.header.id];
        if (extent) extent.to = to;
        else this.loopExtents[loop.header.id] = { from, to };
      }
    }
  }

  /** Undefined if nothing is gained, so the bundle may as well go to the stack. */
  split(bundle: Bundle): Bundle[] | undefined {
    const loops = this.loopsWithMentions(bundle);
    if (loops.length > 0) return carve(bundle, loops);
    if (!bundle.needsRegister) return undefined;

    const runs = this.runsOfUses(bundle);
    const calls = this.stretchesWithCalls(bundle, this.totalFrequency(runs));
    if (calls) return carve(bundle, calls);
    const isOneRun = runs.length === 1 && runs[0].from <= bundle.from && runs[0].to >= bundle.to;
    return carve(bundle, isOneRun ? halves(bundle) : runs);
  }

  crossesCall({ segments }: Bundle): boolean {
    if (this.liveness.calls.length === 0) return false;
    for (const { from, to } of segments) if (this.nextCall(from) + 1 < to) return true;
    return false;
  }

  /** The first call that reads at or after `position`. */
  private nextCall(position: number): number {
    const { calls } = this.liveness;
    return calls[firstWhere(calls.length, (index) => calls[index] >= position)] ?? Number.POSITIVE_INFINITY;
  }

  private spanAt(position: number): BlockSpan {
    return this.liveness.spans[firstEndingAfter(this.liveness.spans, position)];
  }

  private totalFrequency(stretches: readonly Interval[]): number {
    return stretches.reduce((sum, { from }) => sum + this.spanAt(from).frequency, 0);
  }

  /** The outermost loops that mention the bundle and do not hold all of it. */
  private loopsWithMentions(bundle: Bundle): Interval[] {
    const extents: Interval[] = [];
    let done = 0;
    for (const { span, position } of bundle.mentions) {
      if (position < done) continue;
      let widest: Interval | undefined;
      for (let loop = span.loop; loop; loop = loop.parent) {
        const extent = this.loopExtents[loop.header.id];
        if (extent.from <= bundle.from && extent.to >= bundle.to) break;
        widest = extent;
      }
      if (widest) extents.push(widest);
      done = (widest ?? span).to;
    }
    return extents;
  }

  /** From a use that needs a register to the last such in the same block with no call between. */
  private runsOfUses({ mentions }: Bundle): Interval[] {
    const runs: { from: number; to: number }[] = [];
    let limit = 0;
    for (const { position, span, needsRegister } of mentions) {
      if (!needsRegister) continue;
      const { from, to } = instructionAround(position);
      if (position < limit) runs[runs.length - 1].to = to;
      else {
        runs.push({ from, to });
        const call = this.nextCall(from);
        limit = Math.min(span.to, call === from ? to : call);
      }
    }
    return runs;
  }

  /** Around each call that it crosses, up to the nearest uses in the block; if these run less often than `budget`. */
  private stretchesWithCalls({ segments, mentions }: Bundle, budget: number): Interval[] | undefined {
    const uses = mentions.filter((mention) => mention.needsRegister);
    const stretches: Interval[] = [];
    let done = 0;
    let cost = 0;
    for (const segment of segments) {
      for (let call = this.nextCall(Math.max(segment.from, done)); call + 1 < segment.to; call = this.nextCall(done)) {
        const span = this.spanAt(call);
        const next = firstWhere(uses.length, (index) => uses[index].position >= call);
        const from = Math.max(span.from, next > 0 ? instructionAround(uses[next - 1].position).to : 0);
        done = Math.min(span.to, next < uses.length ? instructionAround(uses[next].position).from : span.to);
        cost += span.frequency;
        if (done <= call || cost >= budget) return undefined;
        stretches.push({ from, to: done });
      }
    }
    return stretches.length > 0 ? stretches : undefined;
  }
}

/** Parts a run at its widest gap. In a long run that must be near the middle, to bound the depth. */
function halves({ mentions, from, to }: Bundle): Interval[] {
  const uses = mentions.filter((mention) => mention.needsRegister).map(({ position }) => position & ~1);
  const distinct = [...new Set(uses)];
  const margin = distinct.length > 16 ? distinct.length >> 2 : 0;
  let best = margin + 1;
  for (let index = best + 1; index < distinct.length - margin; index++) {
    if (distinct[index] - distinct[index - 1] > distinct[best] - distinct[best - 1]) best = index;
  }
  return [
    { from, to: distinct[best - 1] + 2 },
    { from: distinct[best], to },
  ];
}

/** One bundle for all that lies in the sorted windows, and one for the rest. Nothing if either would be empty. */
export function partAt(bundle: Bundle, windows: readonly Interval[]): Bundle[] {
  const meets = ({ from, to }: Interval) => (windows[firstEndingAfter(windows, from)]?.from ?? to) < to;
  return bundle.segments.some(meets) ? carve(bundle, windows, true) : [];
}

/** One bundle for what lies in each of the sorted windows, or `together` in any, and one for all the rest. */
function carve({ web, segments, mentions }: Bundle, windows: readonly Interval[], together = false): Bundle[] {
  const rest = together ? 1 : windows.length;
  const parts = range(rest + 1).map(() => ({
    segments: [] as Segment[],
    mentions: [] as Mention[],
  }));
  let next = 0;
  /** The part that has `position`, and where that stretch of it ends. */
  const locate = (position: number) => {
    while (next < windows.length && windows[next].to <= position) next++;
    const window: Interval | undefined = windows[next];
    if (window && window.from <= position) return { part: parts[together ? 0 : next], end: window.to };
    return { part: parts[rest], end: window?.from ?? Number.POSITIVE_INFINITY };
  };

  for (const { value, from, to } of segments) {
    for (let start = from; start < to; ) {
      const { part, end } = locate(start);
      part.segments.push(new Segment(value, start, Math.min(end, to)));
      start = end;
    }
  }
  next = 0;
  for (const mention of mentions) locate(mention.position).part.mentions.push(mention);
  return parts.filter((part) => part.segments.length > 0).map((part) => new Bundle(web, part.segments, part.mentions));
}
