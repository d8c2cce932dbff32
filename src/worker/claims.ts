/** Holds a document's output to the claims of a lesson step, or to the goals of an exercise. */

import { defaultProcessor } from '../compiler/codegen/timing/processor';
import { Pair } from '../compiler/compare/pair';
import { testPair } from '../compiler/compare/testing';
import type { Recipe } from '../compiler/exec/inputs/generate';
import { range } from '../compiler/ir/lists';
import { checkFunction, compareFunctions } from '../compiler/pipeline/check';
import { estimateLoops } from '../compiler/pipeline/cycles';
import { cyclesText, formatGain } from '../compiler/pipeline/cycles/format';
import type { LoopCycles } from '../compiler/pipeline/cycles/results';
import type { Session } from '../compiler/pipeline/session';
import { checkSettings } from '../compiler/pipeline/settings';
import type { LanewiseDocument } from '../document/document';
import type { Claim, Exercise, TextClaim } from '../lessons/lesson';
import { joinLines } from '../listing/lines';
import { LoadedProgram } from './loaded-program';
import type { GoalResult, Program, Subject } from './protocol';
import { resolveSettings } from './resolve-settings';
import { sentence } from './sentence';

const singleSpaced = (text: string): string => text.replace(/[ \t]+/g, ' ');

/** Where a claim can look, besides `stage:NAME`. */
export const PLACES = ['ir', 'asm', 'remarks', 'counters', 'predicates', 'check', 'cycles', 'compare'];

function describeSpeed({ cycles, elements, gain, bound }: LoopCycles): string {
  const figures = [`${cyclesText(cycles)} a trip`, `${cyclesText(cycles / elements)} an element`];
  return `${figures.concat(gain ? `gain ${formatGain(gain)}` : []).join(', ')}. ${bound}`;
}

export function boundsOf({ atLeast, atMost }: TextClaim): { atLeast: number; atMost: number } {
  return { atLeast: atLeast ?? (atMost === undefined ? 1 : 0), atMost: atMost ?? Number.POSITIVE_INFINITY };
}

export const wordsFor = (claim: Claim): string =>
  'in' in claim ? `"${claim.text}" in ${claim.in}` : `at most ${cyclesText(claim.cyclesPerElement)} an element`;

/** A document's source as the compiler reads it, and its settings. */
export interface Attempt {
  readonly source: Program;
  readonly settings: LanewiseDocument['settings'];
}

/** A document, compiled as far as its claims need. */
export class Evidence {
  readonly #program = new LoadedProgram();
  readonly session: Session;
  readonly outline;
  readonly settings: Subject['settings'];

  constructor(
    document: Attempt,
    /** The function to look at. By default the first. */
    readonly name?: string,
  ) {
    this.settings = resolveSettings(document.settings, this.#program.load(document.source).defaultTarget).settings;
    this.session = this.#program.on(this.settings).session;
    this.outline = this.session.outline;
    this.name ??= this.outline.functions.at(0)?.name;
  }

  get fn() {
    return this.#definitionIn(this.session);
  }

  #definitionIn(session: Session) {
    return session.module.definitions().find(({ name }) => name === this.name);
  }

  holds(claim: Claim): boolean {
    if (!('in' in claim)) return (this.cyclesFor(claim) ?? Number.POSITIVE_INFINITY) <= claim.cyclesPerElement;
    const { atLeast, atMost } = boundsOf(claim);
    const searched = this.textFor(claim);
    const count = singleSpaced(searched ?? '').split(singleSpaced(claim.text)).length - 1;
    return searched !== undefined && count >= atLeast && count <= atMost;
  }

  /** Undefined if the claim names a target or a pass that does not exist. */
  #subjectOf({ target = this.settings.target, without = [] }: Claim) {
    const settings = { ...this.settings, target, disable: without.concat(this.settings.disable ?? []) };
    const { session } = this.#program.on(settings);
    const fn = this.#definitionIn(session);
    return fn && !checkSettings(settings) ? { session, fn, settings } : undefined;
  }

  /** The loops that do the work. A scalar loop beside one that is written on vectors is taken for its tail. */
  #loopsFor(claim: Claim): LoopCycles[] {
    const subject = this.#subjectOf(claim);
    if (!subject) return [];
    const { session, fn, settings } = subject;
    const loops = estimateLoops(session, fn.name, settings, defaultProcessor(session.plan(settings).target))
      .map(({ summary }) => summary)
      .filter(({ isRemainder }) => !isRemainder);
    const written = loops.filter(({ isVector, gain }) => isVector && gain === undefined);
    return written.length > 0 ? written : loops;
  }

  /** For each element, in the slowest loop. Undefined if there is none. */
  cyclesFor(claim: Claim): number | undefined {
    const figures = this.#loopsFor(claim).map(({ cycles, elements }) => cycles / elements);
    return figures.length > 0 ? Math.max(...figures) : undefined;
  }

  /** Undefined if there is no such output. */
  textFor(claim: TextClaim): string | undefined {
    const [place, subject] = [claim.in, this.#subjectOf(claim)];
    if (!subject) return undefined;
    const { session, fn, settings } = subject;
    if (place === 'cycles') return this.#loopsFor(claim).map(describeSpeed).join('\n');
    if (place === 'compare') {
      const rewrite = session.module.definitions().find((other) => other !== fn && other.signature === fn.signature);
      return rewrite && testPair(new Pair(fn, rewrite, session.plan(settings).target)).verdict;
    }
    if (place === 'check') {
      return checkFunction(fn, session.plan(settings), { until: 'ir' })
        .stages.map(({ name, verdict }) => `${name}: ${verdict}`)
        .join('\n');
    }
    const { result, stages } = session.trace(fn.name, settings);
    switch (place) {
      case 'asm':
        return result.compiled ? joinLines(result.assembly) : undefined;
      case 'remarks':
        return result.remarks
          .map(
            ({ kind, pass, code, message, fix }) =>
              `${kind} ${pass} ${code}: ${message}${fix ? ` fix: ${fix.title}` : ''}`,
          )
          .join('\n');
      case 'counters':
        return Object.entries(result.counters)
          .flatMap(([pass, counters]) => Object.entries(counters).map(([name, value]) => `${pass}.${name} = ${value}`))
          .join('\n');
      case 'predicates':
        return stages
          .flatMap(({ insights }) =>
            insights.flatMap((insight) => (insight.kind === 'loopVerdict' ? (insight.data.chosen?.blocks ?? []) : [])),
          )
          .map(({ predicate }) => predicate)
          .join('\n');
      default: {
        const before = stages.findIndex(({ name }) => name === 'expand') - 1;
        const stage = place === 'ir' ? stages[before] : stages.find(({ name }) => `stage:${name}` === place);
        return stage && joinLines(stage.lines);
      }
    }
  }
}

/** A person's slips differ from a pass's: `<=` for `<` shows only at a tie, which short runs on small values meet. */
const shortRuns = range(200).map((seed): Recipe => ({ count: 1 + (seed % 3), seed, style: 'small' }));

export function checkExercise(
  { document, goals }: { readonly document: Attempt; readonly goals: Exercise['goals'] },
  attempt: Attempt,
): GoalResult[] {
  const start = new Evidence(document);
  const evidence = new Evidence(attempt, start.name);
  const [original, candidate] = [start.fn, evidence.fn];
  const error = evidence.outline.diagnostics.find(({ severity }) => severity === 'error');
  if (error || !original || !candidate) {
    const detail = error ? `Line ${error.line}: ${error.message}` : `It must still define @${start.name}.`;
    return [{ says: 'The source compiles', isMet: false, detail }];
  }

  const plan = evidence.session.plan(evidence.settings);
  const comparison = compareFunctions(original, candidate, plan, shortRuns);
  const [forced] = plan.forcedBy;
  const says = 'The function computes what it did';
  const same: GoalResult =
    comparison.verdict === 'same'
      ? {
          says,
          isMet: !forced,
          detail: forced
            ? `${forced} forces wrong code.`
            : `It agrees with the original on ${comparison.inputs} test inputs.`,
        }
      : {
          says,
          isMet: false,
          detail: sentence(comparison.verdict === 'differs' ? comparison.counterexample.message : comparison.reason),
        };
  const judged = (target = evidence.settings.target) => ({ function: original.name, target });
  const speed = (goal: Claim) => {
    const cycles = evidence.cyclesFor(goal);
    return cycles === undefined ? 'There is no loop to time.' : `The slowest loop takes ${cyclesText(cycles)}.`;
  };
  const met = goals.map((goal) => ({
    says: goal.says ?? ('in' in goal ? `${goal.in}: ${goal.text}` : `It takes ${wordsFor(goal)}`),
    isMet: evidence.holds(goal),
    detail: 'in' in goal ? undefined : speed(goal),
    judged: judged(goal.target),
  }));
  return [...met, same];
}
