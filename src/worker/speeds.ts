/** The cycles of a function's loops, for the page. */
import { type EstimatedLoop, estimateLoops, processorNamed } from '../compiler/pipeline/cycles';
import type { CyclesDetail, LoopCycles } from '../compiler/pipeline/cycles/results';
import type { Session } from '../compiler/pipeline/session';
import type { Subject } from './protocol';

export type * from '../compiler/pipeline/cycles/results';

/** The CPU that the user chose, by target. One that the target does not have stands for its default. */
export type CpuChoices = Readonly<Record<string, string | undefined>>;

interface Cpu {
  readonly name: string;
  readonly title: string;
}

export interface Speeds {
  readonly target: string;
  readonly cpu: Cpu;
  readonly loops: readonly LoopCycles[];
}

export interface SpeedReport extends Speeds {
  readonly cpus: readonly Cpu[];
  /** The bits of the CPU's vectors, if the target leaves their length to it. */
  readonly scalableBits: number | undefined;
  /** The loop that was asked for, or else the chief one. */
  readonly chosen: { readonly index: number; readonly detail: CyclesDetail } | undefined;
}

/** By the function's assembly, which the session keeps for as long as it holds, and then by CPU. */
const known = new WeakMap<object, Map<string, EstimatedLoop[]>>();

function estimated(session: Session, { function: name, settings }: Omit<Subject, 'view'>, choices: CpuChoices) {
  const { target } = session.plan(settings);
  const processor = processorNamed(choices[target.name], target);
  const { assembly } = session.compile(name, settings);
  const byCpu = known.get(assembly) ?? new Map<string, EstimatedLoop[]>();
  const loops = byCpu.get(processor.name) ?? estimateLoops(session, name, settings, processor);
  known.set(assembly, byCpu.set(processor.name, loops));
  const cpu = { name: processor.name, title: processor.title };
  return { target, processor, loops, speeds: { target: target.name, cpu, loops: loops.map(({ summary }) => summary) } };
}

export function speedsOf(session: Session, subject: Omit<Subject, 'view'>, choices: CpuChoices): Speeds {
  return estimated(session, subject, choices).speeds;
}

export function speedReport(session: Session, subject: Subject, choices: CpuChoices, label?: string): SpeedReport {
  const { target, processor, loops, speeds } = estimated(session, subject, choices);
  const preferences: ((loop: LoopCycles) => boolean)[] = [
    (loop) => loop.label === label,
    ({ isVector, isRemainder }) => isVector && !isRemainder,
    ({ isRemainder }) => !isRemainder,
  ];
  const index = preferences.map((suits) => speeds.loops.findIndex(suits)).find((found) => found >= 0);
  return {
    ...speeds,
    cpus: (target.processors ?? [processor]).map(({ name, title }) => ({ name, title })),
    scalableBits: target.scalable && (target.vscaleBits ?? 128) * processor.vscale,
    chosen: index === undefined ? undefined : { index, detail: loops[index].detail() },
  };
}
