/** All that can be said about vectorising a loop without knowing the target: a recipe for each of its parts. */

import type { Assumption } from '../../../analysis/dependence';
import type { Evolution, Recurrence } from '../../../analysis/induction';
import type { Loop } from '../../../analysis/loops';
import { type Block, instructionsIn } from '../../../ir/function';
import { isFromC } from '../../../ir/origin';
import { mention } from '../../../ir/printer';
import type { Instruction, Value } from '../../../ir/values';
import { anchorOf } from '../../loops';
import { findRecipes } from '../carried';
import type { Reduction } from '../carried/chain';
import { type CarriedRecipe, CarriedValues } from '../carried/recipe';
import { limitOf } from '../maths';
import type { VectorObstacle } from '../obstacles';
import type { Technique, TechniqueUse } from '../techniques';
import { findStreams, overreads, type Stream } from './accesses';
import { Control } from './control';
import { type Dependences, findDependences, withoutDependences } from './dependences';
import { type Exits, findExits, unknownTripCount } from './exits';
import type { Horizon } from './horizons';
import { instructionObstacle } from './instructions';
import { findSpeculation } from './speculation';

export interface Induction extends Recurrence {
  /** For a pointer, what it is an offset from. */
  readonly base: Value | undefined;
}

/** The vector loop gives up at a trip in which `value` is a NaN or is beyond ±`limit`, where `block` runs. */
export interface Domain {
  readonly value: Value;
  readonly limit: number;
  readonly block?: Block;
}

export interface LoopFacts {
  readonly control: Control;
  readonly exits: Exits;
  readonly maxTrips: number;
  readonly constantTrips: number | undefined;
  /** Header phis, and values used after the loop, that move by an invariant step. */
  readonly inductions: ReadonlyMap<Instruction, Induction>;
  /** The 64-bit inductions that never leave the range of a non-negative `i32`. */
  readonly smallInductions: ReadonlySet<Value>;
  /** For all the other header phis. */
  readonly carried: readonly CarriedRecipe[];
  readonly invariants: ReadonlySet<Value>;
  /** In the order in which the vector body does them. */
  readonly streams: readonly Stream[];
  /** The loads that may run past their object, though not past its page. */
  readonly speculated: ReadonlySet<Stream>;
  /** Whether a trip starts with a test that may give it up. Its loads are then needed first, in all the body's copies. */
  readonly mayGiveUp: boolean;
  readonly domains: readonly Domain[];
  readonly horizons: readonly Horizon[];
  readonly dependences: Dependences;
  readonly assumptions: readonly Assumption[];
  /** Whether the last iteration must be left to the scalar loop, in traditional mode. */
  readonly keepsLastIteration: boolean;
  /** The values used after the loop. */
  readonly results: readonly Instruction[];
  readonly techniques: ReadonlySet<Technique>;
  readonly uses: readonly TechniqueUse[];
}

export interface AnalysisSettings {
  readonly ignoreOverlap: boolean;
  readonly guessesStrides: boolean;
  readonly techniques: ReadonlySet<Technique>;
}

export function isInvariant(value: Value, { control, invariants }: LoopFacts): boolean {
  return value.kind !== 'instruction' || !control.has(value) || invariants.has(value);
}

export function reductionsOf({ carried }: Pick<LoopFacts, 'carried'>): Reduction[] {
  return carried.flatMap(({ reduction }) => reduction ?? []);
}

/** A value used after the loop that a recipe catches halfway, and which only a scalar iteration has. */
export function partialResult({
  results,
  carried,
  control,
}: Pick<LoopFacts, 'results' | 'carried' | 'control'>): Instruction | undefined {
  const isTaken = (value: Value, { phis }: CarriedRecipe): boolean => phis.some((phi) => control.nextOf(phi) === value);
  return results.find((value) => carried.some((recipe) => recipe.partial.has(value) && !isTaken(value, recipe)));
}

const MAX_INSTRUCTIONS = 400;
const MAX_BLOCKS = 48;
const UNCOUNTED: Exits = { isRegular: true, limits: [], lastIteration: undefined, counted: [], tested: [] };

/** The obstacles are all that were found. There are no facts if the loop's very shape is one. */
export function analyseLoop(
  loop: Loop,
  evolution: Evolution,
  settings: AnalysisSettings,
): { facts?: LoopFacts; obstacles: VectorObstacle[] } {
  const { techniques } = settings;
  const instructions = instructionsIn(loop.blocks);
  if (instructions.length > MAX_INSTRUCTIONS || loop.blocks.length > MAX_BLOCKS) {
    const message = `The loop has ${instructions.length} instructions in ${loop.blocks.length} blocks; the limits are ${MAX_INSTRUCTIONS} and ${MAX_BLOCKS}.`;
    return { obstacles: [{ at: anchorOf(loop), code: 'too-large', message }] };
  }
  const invariance = evolution.invarianceIn(loop);
  const { max, constant } = evolution.tripCount(loop);
  const shape = findExits(loop, evolution, techniques.has('early-exits'));
  const exits = Array.isArray(shape) ? UNCOUNTED : shape;
  const unsupported = instructions.flatMap(
    (instruction) => instructionObstacle(instruction, invariance, techniques.has('maths')) ?? [],
  );
  const obstacles = (Array.isArray(shape) ? shape : []).concat(unsupported);
  const isHopeless = obstacles.length > 0;
  if (loop.latches.length > 1 || unsupported.some(({ code }) => code === 'in-memory')) return { obstacles };

  const control = new Control(loop, evolution.dominators);
  const results = exits.isRegular ? instructions.filter((value) => value.hasUser((user) => !control.has(user))) : [];
  // A multiple of a counter is a counter too, and is stepped without multiplying.
  const products = instructions.filter(
    (value) => value.opcode === 'mul' && !evolution.invarianceIn(loop).isInvariant(value),
  );
  const inductions = findInductions(loop.header.phis().concat(results, products), loop, evolution);
  const phis = loop.header.phis().filter((phi) => !inductions.has(phi));
  const { recipes: carried, ...found } = findRecipes(new CarriedValues(control, evolution, phis), techniques);
  obstacles.push(...found.obstacles);

  const sliceOf = (roots: readonly Value[]) =>
    control.sliceOf(roots, (phi) =>
      phis.includes(phi) ? (carried.find((recipe) => recipe.phis.includes(phi))?.inputs ?? [control.nextOf(phi)]) : [],
    );
  const domains = carried.flatMap(({ numbers = [] }) =>
    numbers.map((value): Domain => ({ value, limit: Number.POSITIVE_INFINITY })),
  );
  for (const call of instructions) {
    const limit = invariance.isInvariant(call) ? undefined : limitOf(call);
    if (limit !== undefined) domains.push({ value: call.args[0], limit, block: call.block });
  }
  const numbers = domains.flatMap(({ value, block }) => [value, ...(block ? control.conditionsOf(block) : [])]);
  const early = sliceOf([...exits.tested.map(({ terminator }) => terminator), ...numbers]);
  const stores = instructions.filter(({ opcode }) => opcode === 'store');
  const laneResults = results.filter((value) => !carried.some(({ partial }) => partial.has(value)));
  const needed = sliceOf([...early, ...stores, ...phis, ...laneResults]);
  const accesses = instructions.filter(
    (access) =>
      access.opcode === 'store' || (access.opcode === 'load' && needed.has(access) && !invariance.isInvariant(access)),
  );
  const cursors = carried.flatMap(({ cursor }) => cursor ?? []);
  const streams = findStreams(accesses, {
    control,
    evolution,
    exits,
    cursors,
    guessesStrides: settings.guessesStrides,
    looksUp: techniques.has('table-lookups'),
  });

  const needs = (stream: Stream): Stream[] => {
    const slice = sliceOf([
      ...stream.members.map(({ access }) => access.instruction),
      ...(stream.isWrite ? early : []),
    ]);
    return streams.filter(
      (other) => other !== stream && other.members.some(({ access }) => slice.has(access.instruction)),
    );
  };
  const dependences =
    settings.ignoreOverlap || stores.length === 0
      ? withoutDependences(streams)
      : findDependences(streams, { control, evolution, exits, techniques, needs });
  const speculation = findSpeculation(streams, early, exits, control);
  obstacles.push(...dependences.obstacles, ...speculation.obstacles);
  // With one exit, what is in the way is as much that it cannot be counted.
  if (obstacles.length > 0 && !exits.isRegular && loop.exitingBlocks().length === 1)
    obstacles.unshift(unknownTripCount(loop, evolution));
  if (isHopeless) return { obstacles: obstacles.concat(strictObstacles(reductionsOf({ carried }))) };

  const bounds = evolution.boundsAt(loop.header);
  const isSmall = (phi: Instruction): boolean =>
    phi.type.text === 'i64' && bounds.fits(evolution.exact(phi, true, loop.header), { bits: 31, signed: false });
  const horizons = dependences.horizons.concat(speculation.horizons);
  const mayGiveUp = early.size > 0 || numbers.length > 0;
  const needsScalarEnd =
    mayGiveUp || horizons.length > 0 || streams.some(overreads) || cursors.some(({ storesAlways }) => storesAlways);
  const facts: LoopFacts = {
    control,
    exits,
    maxTrips: Number(max ?? Number.POSITIVE_INFINITY),
    constantTrips: constant !== undefined && constant < 2n ** 48n ? Number(constant) : undefined,
    inductions,
    smallInductions: new Set([...inductions.keys()].filter(isSmall)),
    carried,
    invariants: new Set(instructions.filter((value) => value.type.kind !== 'void' && invariance.isInvariant(value))),
    streams: dependences.order,
    speculated: speculation.streams,
    mayGiveUp,
    domains,
    horizons,
    dependences,
    assumptions: streams.flatMap(({ members }) => members.flatMap(({ access }) => access.assumptions)),
    keepsLastIteration:
      !exits.isRegular || needsScalarEnd || partialResult({ results, carried, control }) !== undefined,
    results,
    techniques,
    uses: [...exitUses(exits, speculation.streams.size > 0), ...dependences.uses, ...found.uses],
  };
  return { facts, obstacles };
}

function findInductions(
  candidates: readonly Instruction[],
  loop: Loop,
  evolution: Evolution,
): Map<Instruction, Induction> {
  const inductions = new Map<Instruction, Induction>();
  for (const value of candidates) {
    const recurrence = evolution.recurrenceOf(value, loop);
    const base = recurrence && value.type.kind === 'pointer' ? evolution.baseOf(value, loop.header) : undefined;
    if (recurrence && (!base || evolution.invarianceIn(loop).isInvariant(base)))
      inductions.set(value, { base, ...recurrence });
  }
  return inductions;
}

function exitUses({ isRegular, counted, tested }: Exits, readsAhead: boolean): TechniqueUse[] {
  const use =
    (message: string) =>
    ({ terminator }: Exits['tested'][number]): TechniqueUse => ({ technique: 'early-exits', at: terminator, message });
  const ahead = readsAhead ? ' It reads ahead only within a page that the scalar loop reads too.' : '';
  return [
    ...tested.map(
      use(`Each trip first tests whether a lane would leave here. If one would, the scalar loop takes over.${ahead}`),
    ),
    ...(isRegular ? [] : counted.slice(0, -1)).map(
      use('The iteration that would leave here is computed before the loop, and vectors do those before it.'),
    ),
  ];
}

export function strictObstacles(reductions: readonly Reduction[]): VectorObstacle[] {
  return reductions
    .filter(({ strict }) => strict.length > 0)
    .map(({ phi, strict, kind }) => ({
      at: strict[0],
      code: 'float-order',
      message: `Lanes would ${kind === 'fadd' ? 'add' : 'multiply'} the terms of ${mention(phi)} in another order, which rounds differently, and ${isFromC(strict[0].origin) ? 'no pragma or flag allows that' : `this ${kind} lacks the reassoc flag that allows it`}.`,
      suggestion: { kind: 'instruction-flag', at: strict.map(({ origin }) => origin), flag: 'reassoc' },
    }));
}
