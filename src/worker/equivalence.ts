/** Compares two functions for the page. This module loads with the first such question, and Z3 with the first proof. */
import { comparePair, Pair, pairOfStages, type Solver } from '../compiler/compare';
import { speedOf } from '../compiler/compare/speed';
import { InputError } from '../compiler/exec/inputs/inputs';
import { sourceNamesOf } from '../compiler/exec/source-names';
import type { IrFunction } from '../compiler/ir/function';
import { nameInSource } from '../compiler/ir/printer/mention';
import { processorNamed } from '../compiler/pipeline/cycles';
import type { Session } from '../compiler/pipeline/session';
import { compareChange } from '../dumps/prove';
import { DumpSession } from '../dumps/session';
import { startSolver } from '../solver/z3';
import { functionFor } from './comparable';
import type { EquivalenceAnswer, EquivalenceRequest, Reference, SolverSite, SpeedPair } from './equivalence-protocol';
import { withKeptFiles } from './kept-files';
import type { Subject } from './protocol';
import type { CpuChoices } from './speeds';

/** The session on screen, and the one that holds the reference. */
type Sessions = readonly [current: Session, referred: Session];

let solver: Solver | undefined;

async function loadSolver({ folder, files }: SolverSite, onProgress: (bytes: number) => void): Promise<Solver> {
  solver ??= await withKeptFiles({ name: 'Z3', folder, files: [files.program] }, onProgress, async (read) => {
    const program = await read(files.program);
    const script = await import(/* @vite-ignore */ folder + files.script);
    return startSolver(script.default(), program);
  });
  return solver;
}

function pairFor([current, referred]: Sessions, subject: Subject, { original, stage }: EquivalenceRequest): Pair {
  const [before, after] = [functionFor(referred, subject, original), functionFor(current, subject, { stage })];
  const plan = current.plan(subject.settings);
  if (stage !== undefined) return pairOfStages(before, after, plan);
  const titleOf = (fn: IrFunction) => nameInSource(fn) ?? `@${fn.name}`;
  return new Pair(
    before,
    after,
    plan.target,
    original.program === undefined ? [titleOf(before), titleOf(after)] : ['the baseline', 'the source'],
  );
}

/** Without `site`, it only tests. */
export async function equivalenceOf(
  sessions: Sessions,
  subject: Subject,
  request: EquivalenceRequest,
  site?: SolverSite,
  onProgress: (bytes: number) => void = () => {},
): Promise<EquivalenceAnswer> {
  const proving = site && { seconds: site.seconds, loadSolver: () => loadSolver(site, onProgress) };
  const [session] = sessions;
  const change =
    session instanceof DumpSession ? session.changeNamed(subject.function, request.stage ?? '') : undefined;
  if (typeof change === 'string') return { problem: `There is no verdict, because ${change}.` };
  if (change) {
    const result = await compareChange(change, session.plan(subject.settings), proving);
    return { result, names: sourceNamesOf(change.before) };
  }
  try {
    const pair = pairFor(sessions, subject, request);
    return { result: await comparePair(pair, proving), names: sourceNamesOf(pair.original) };
  } catch (error) {
    if (error instanceof InputError) return { problem: `${error.message}.` };
    throw error;
  }
}

export function speedPairOf(
  [current, referred]: Sessions,
  { function: name, settings }: Subject,
  original: Reference,
  cpus: CpuChoices,
): SpeedPair {
  const processor = processorNamed(cpus[settings.target], current.plan(settings).target);
  const speedIn = (session: Session, wanted: string) =>
    session.outline.functions.some((fn) => fn.name === wanted)
      ? speedOf(session, wanted, settings, processor)
      : undefined;
  return { cpu: processor.title, speeds: [speedIn(referred, original.function ?? name), speedIn(current, name)] };
}
