/** Finds the stage that a user names, in every function of a dump. */
import type { Diagnostic } from '../compiler/ir/diagnostic';
import { looseName } from '../compiler/pipeline/llvm-names';
import { type Dump, type DumpedFunction, isInterprocedural, KEY_PREFIX, START, type Step, stageKeys } from './model';

/** A state of the whole module. */
export interface Moment {
  /** Of its types and variables. */
  readonly time: number;
  timeOf(fn: DumpedFunction): number;
  /** Says so, if a function is taken at another stage than the one named. */
  readonly warning?: Diagnostic;
}

export const momentAt = (time: number): Moment => ({ time, timeOf: () => time });

const MAX_NAMES_LISTED = 40;

/**
 * `stage` is `NAME`, `NAME#2` for a pass's second run, and either with `@f` to count the runs on that function. Without
 * it, the end. Gives why not, if there is no such IR.
 */
export function chooseStage(dump: Dump, stage: string | undefined): Moment | string {
  if (stage === undefined) return momentAt(dump.runs.length);
  const [, name, count = '1', anchor] = /^(.*?)(?:#(\d+))?(?:@(.*))?$/s.exec(stage.replace(KEY_PREFIX, '')) as string[];
  if (name === START) return momentAt(0);
  const isExact = dump.runs.some((run) => run.name === name);
  const isNamed = (other: string) => (isExact ? other === name : looseName(other) === looseName(name));
  const found = [...dump.functions.values()].flatMap((fn) => {
    const step = fn.steps.filter(({ run }) => isNamed(run.name))[Number(count) - 1];
    return step ? { fn, ...nearestWhole(fn, step) } : [];
  });
  const chosen = found.filter(({ fn }) => fn.name === (anchor ?? fn.name)).sort((a, b) => a.time - b.time);
  if (chosen.length === 0) return `the dump has no stage "${stage}"; choose from ${listStages(dump)}`;
  const { time, form } = chosen[0];
  if (form === 'machine') return `after ${stage} the dump has machine code, and only IR can be compiled`;

  // Functions go through a pass one by one. They agree with each other as long as no pass over several comes between.
  const changesSeveral = new Set(
    [...dump.functions.values()].flatMap(({ steps }) =>
      steps.flatMap(({ run, print }) => (print && isInterprocedural(run) && !isNamed(run.name) ? run.time : [])),
    ),
  );
  const barriers = [...changesSeveral];
  const agrees = (other: number) => !barriers.some((barrier) => barrier > time !== barrier > other);
  const times = new Map(found.flatMap((each) => (agrees(each.time) ? [[each.fn, each.time]] : [])));
  return { time, timeOf: (fn) => times.get(fn) ?? time, warning: chosen.flatMap(warningFor).at(0) };
}

/** After a loop pass, LLVM prints only the loop. The function is then taken from the next print of all of it. */
function nearestWhole({ steps }: DumpedFunction, step: Step) {
  const at = steps.indexOf(step);
  const form = steps.findLast(({ print }, index) => print && index <= at)?.print?.form;
  const isWhole = ({ print }: Step) => print?.form === 'ir';
  const standIn =
    form === 'loop' || form === 'unseen' ? (steps.slice(at).find(isWhole) ?? steps.findLast(isWhole)) : undefined;
  return { step, form, standIn, time: (standIn ?? step).run.time };
}

function warningFor({ fn, step, standIn }: { fn: DumpedFunction; step: Step; standIn?: Step }): Diagnostic | [] {
  if (!standIn) return [];
  const taken = stageKeys(fn)[fn.steps.indexOf(standIn)].slice(KEY_PREFIX.length);
  const message = `LLVM printed only part of @${fn.name} by ${step.run.name}, so it is taken after ${taken}. With -print-module-scope, every stage is whole.`;
  return { severity: 'warning', line: step.run.line, column: 1, message };
}

/** Those that changed some IR. */
function listStages({ functions }: Dump): string {
  const keys = new Set([START]);
  for (const fn of functions.values()) {
    for (const [index, key] of stageKeys(fn).entries()) {
      if (fn.steps[index].print?.form === 'ir') keys.add(key.slice(KEY_PREFIX.length));
    }
  }
  return [...keys].slice(0, MAX_NAMES_LISTED).join(', ') + (keys.size > MAX_NAMES_LISTED ? ', …' : '');
}
