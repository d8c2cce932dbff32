import { Check, type LucideIcon, Minus, X } from 'lucide-react';
import type { LoopVerdict } from '../../../worker/loop-table';
import type { Fix, Remark } from '../../../worker/protocol';
import { counted, type Tone } from '../../ui/controls';

export interface Glance {
  readonly Icon: LucideIcon;
  readonly tone: Tone;
  readonly word: string;
  readonly note: string;
}

/** The verdicts that say that there is nothing to do, by code. */
const idle: Readonly<Record<string, readonly [word: string, note: string]>> = {
  'outer-loop': ['outer', 'loop'],
  'already-vector': ['vector', 'already'],
  fused: ['fused', 'with the next'],
  disabled: ['off', 'by a hint'],
};

export function laneCount({ lanes, scalable }: LoopVerdict['candidates'][number]): string {
  return scalable ? `vscale × ${lanes}` : String(lanes);
}

export function lanesText(candidate: LoopVerdict['candidates'][number]): string {
  return candidate.scalable ? `${laneCount(candidate)} lanes` : counted(candidate.lanes, 'lane');
}

/** A verdict in as few words as fit a cell. */
export function glanceAt(verdict: LoopVerdict | undefined): Glance {
  if (!verdict) return { Icon: Minus, tone: 'muted', word: 'none', note: 'not seen' };
  const { chosen, obstacles } = verdict;
  if (chosen) {
    const word = chosen.mode === 'predicated' ? 'masked' : 'vector';
    return { Icon: Check, tone: 'good', word, note: chosen.scalable ? `${chosen.lanes}+ lanes` : lanesText(chosen) };
  }
  const [{ code }] = obstacles;
  if (code in idle) return { Icon: Minus, tone: 'muted', word: idle[code][0], note: idle[code][1] };
  const note = obstacles.length > 1 ? `${obstacles.length} reasons` : code === 'unprofitable' ? 'no gain' : '1 reason';
  return { Icon: X, tone: 'warn', word: 'scalar', note };
}

/** The edit that would spare the loop at `line` one of its run-time tests. Other loops may have a test of that wording. */
export function fixForTest(test: string, remarks: readonly Remark[], line: number): Fix | undefined {
  const distance = (remark: Remark) => Math.abs(remark.line - line);
  return remarks
    .filter(({ code, message }) => code === 'run-time-test' && message.includes(test))
    .sort((a, b) => distance(a) - distance(b))[0]?.fix;
}

/** The pass that made the vector loop. */
export const makerOf = ({ isOuter }: NonNullable<LoopVerdict['chosen']>): string =>
  isOuter ? 'outer-vectorize' : 'vectorize';
