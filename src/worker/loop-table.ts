import { compileFunction } from '../compiler/pipeline/driver';
import type { Session } from '../compiler/pipeline/session';
import type { Insight, Insights, Subject } from './protocol';

export type LoopVerdict = Insights['loopVerdict'];

export interface LoopRow extends Pick<LoopVerdict, 'loop' | 'lines' | 'depth' | 'inlinedAt'> {
  /** Names the same loop on every target. */
  readonly key: string;
  /** By target. One is missing if an earlier pass failed there, or removed the loop. */
  readonly verdicts: Record<string, LoopVerdict | undefined>;
}

/** In the order of the text. */
export function loopTable(targets: readonly string[], insightsFor: (target: string) => readonly Insight[]): LoopRow[] {
  const rows = new Map<string, LoopRow>();
  for (const target of targets) {
    // Inlining and distribution make several loops from the same lines.
    const copies = new Map<string, number>();
    const outer = new Set<string>();
    for (const { kind, data: verdict } of insightsFor(target)) {
      if (kind !== 'loopVerdict') continue;
      const { loop, lines, depth, inlinedAt } = verdict;
      // The copies that tiling and jamming leave of an outer loop are all one loop to its author.
      const isOuter = verdict.chosen?.isOuter || verdict.obstacles[0]?.code === 'outer-loop';
      if (isOuter && outer.has(`${lines} ${inlinedAt}`)) continue;
      if (isOuter) outer.add(`${lines} ${inlinedAt}`);
      const copy = (copies.get(String(lines)) ?? 0) + 1;
      copies.set(String(lines), copy);
      const key = `${lines}#${copy}`;
      const row = rows.get(key) ?? { key, loop, lines, depth, inlinedAt, verdicts: {} };
      row.verdicts[target] = verdict;
      rows.set(key, row);
    }
  }
  return [...rows.values()].sort((a, b) => (a.inlinedAt ?? a.lines[0]) - (b.inlinedAt ?? b.lines[0]));
}

/** A trace would print every stage and generate code. This runs only the IR passes. */
export function irInsights(session: Session, { function: name, settings }: Subject, target: string): Insight[] {
  const found: Insight[] = [];
  compileFunction(session.definition(name), session.plan({ ...settings, target }), 'ir', {
    observe: ({ insights }) => found.push(...insights),
  });
  return found;
}
