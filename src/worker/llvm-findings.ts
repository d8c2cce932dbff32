/** What LLVM did to the function on screen, by its dump and its remarks. */
import { looseName } from '../compiler/pipeline/llvm-names';
import type { LlvmRemark } from '../document/document';
import { type PlacedRemark, placeRemarks } from '../dumps/place-remarks';
import { readRemarks } from '../dumps/remarks';
import { DumpSession } from '../dumps/session';
import { controlFlow } from '../listing/control-flow';
import { loopFigures } from '../listing/loop-figures';
import type { LoadedModule } from './loaded-program';
import type { Stage, Trace } from './protocol';

export interface StagedRemark extends PlacedRemark {
  /** The key of the stage of the dump that it tells of. */
  readonly stage?: string;
}

export interface LlvmFindings {
  /** About the function on screen. */
  readonly remarks: readonly StagedRemark[];
  /** All that came between the prints of the dump. */
  readonly inDump: readonly LlvmRemark[];
  /** LLVM's loop vectoriser, if the dump shows it, with the lanes of each loop that it made. */
  readonly vectoriser?: { readonly stage: string; readonly hadLoops: boolean; readonly lanes: readonly string[] };
}

function stageOf(pass: string, stages: readonly Stage[]): Stage | undefined {
  const runs = stages.filter(({ name, provider }) => provider && pass && looseName(name).startsWith(looseName(pass)));
  return runs.find(({ status }) => status === 'changed') ?? runs.at(0);
}

function vectoriserIn(stages: readonly Stage[]): LlvmFindings['vectoriser'] {
  const stage = stageOf('loop-vectorize', stages);
  const before = stage && stages[stages.indexOf(stage) - 1];
  if (!stage || !before) return undefined;
  const [old, now] = [before, stage].map(({ lines }) => loopFigures(controlFlow(lines, 'ir')));
  const lanes = now.flatMap(({ lanes, isInnermost }) => (isInnermost && lanes) || []);
  for (const { lanes: had, isInnermost } of old) {
    if (had && isInnermost && lanes.includes(had)) lanes.splice(lanes.indexOf(had), 1);
  }
  return { stage: stage.key, hadLoops: old.length > 0, lanes };
}

/** `start` is the module as LLVM was given it, since a dump's later prints have no debug information. */
export function llvmFindings(
  start: LoadedModule,
  trace: Trace,
  records: readonly LlvmRemark[],
  title: string,
): LlvmFindings {
  const { session } = start;
  const { stages, result } = trace;
  const inDump = session instanceof DumpSession ? readRemarks(session.dump.remarks.join('\n')) : [];
  const all = inDump.concat(records);
  const placed =
    all.length > 0 && start.defines(result.name) ? placeRemarks(session.definition(result.name), all, title) : [];

  // In a dump, a loop is on the lines of every print of its instructions.
  const copies = new Map(stages[0].lines.map(({ origin = [] }) => [origin[0] + result.line, origin]));
  const everyLine = (line: number) => copies.get(line)?.map((each) => each + result.line) ?? line;
  const loops = new Map(
    [...new Set(placed.map(({ loop }) => loop))].map((loop) => [
      loop,
      stages[0].provider ? loop?.flatMap(everyLine) : loop,
    ]),
  );
  const keys = new Map([...new Set(placed.map(({ pass }) => pass))].map((pass) => [pass, stageOf(pass, stages)?.key]));
  const remarks = placed.map((remark) => ({ ...remark, loop: loops.get(remark.loop), stage: keys.get(remark.pass) }));
  return { remarks, inDump, vectoriser: vectoriserIn(stages) };
}
