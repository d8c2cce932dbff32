/** All that can be said about vectorising a loop without knowing the target. */

import type { Assumption } from '../../../analysis/dependence';
import type { Evolution, Expr, Recurrence } from '../../../analysis/induction';
import { MAY_WRAP } from '../../../analysis/induction/trip-count';
import type { Loop } from '../../../analysis/loops';
import { isSpeculatable } from '../../../ir/effects';
import { instructionsIn } from '../../../ir/function';
import { isFromC } from '../../../ir/origin';
import { mention } from '../../../ir/printer';
import type { Instruction, Value } from '../../../ir/values';
import { anchorOf } from '../../loops';
import { suggestWiderCounter } from '../../loops/suggest-wider-counter';
import type { VectorObstacle } from '../obstacles';
import { findStreams, type Stream } from './accesses';
import { Control } from './control';
import { type Dependences, findDependences } from './dependences';
import { instructionObstacle } from './instructions';
import { findReduction, type Reduction } from './reductions';

export interface Induction extends Recurrence {
  /** For a pointer, what it is an offset from. */
  readonly base: Value | undefined;
}

export interface LoopFacts {
  readonly control: Control;
  /** The iterations, less one. */
  readonly backEdges: Expr;
  readonly maxTrips: number;
  readonly constantTrips: number | undefined;
  /** Header phis, and values used after the loop, that move by an invariant step. */
  readonly inductions: ReadonlyMap<Instruction, Induction>;
  /** The 64-bit inductions that never leave the range of a non-negative `i32`. */
  readonly smallInductions: ReadonlySet<Value>;
  readonly reductions: readonly Reduction[];
  /** Header phis that hold the value that something else had in the previous iteration. */
  readonly recurrences: readonly Instruction[];
  readonly invariants: ReadonlySet<Value>;
  readonly streams: readonly Stream[];
  readonly dependences: Dependences;
  readonly assumptions: readonly Assumption[];
  /** The values used after the loop. */
  readonly results: readonly Instruction[];
}

export function isInvariant(value: Value, { control, invariants }: LoopFacts): boolean {
  return value.kind !== 'instruction' || !control.has(value) || invariants.has(value);
}

const MAX_INSTRUCTIONS = 400;
const MAX_BLOCKS = 48;

/** The obstacles are all that were found. There are no facts if the loop's very shape is one. */
export function analyseLoop(
  loop: Loop,
  evolution: Evolution,
  { ignoreOverlap, guessesStrides }: { ignoreOverlap: boolean; guessesStrides: boolean },
): { facts?: LoopFacts; obstacles: VectorObstacle[] } {
  const instructions = instructionsIn(loop.blocks);
  if (instructions.length > MAX_INSTRUCTIONS || loop.blocks.length > MAX_BLOCKS) {
    const message = `The loop has ${instructions.length} instructions in ${loop.blocks.length} blocks; the limits are ${MAX_INSTRUCTIONS} and ${MAX_BLOCKS}.`;
    return { obstacles: [{ at: anchorOf(loop), code: 'too-large', message }] };
  }
  const invariance = evolution.invarianceIn(loop);
  const { backEdges, max, constant } = evolution.tripCount(loop);
  const shape = shapeObstacles(loop, evolution);
  const unsupported = instructions.flatMap((instruction) => instructionObstacle(instruction, invariance) ?? []);
  const obstacles = shape.concat(unsupported);
  if (loop.latches.length > 1 || unsupported.some(({ code }) => code === 'in-memory')) return { obstacles };

  const control = new Control(loop, evolution.dominators);
  const results = instructions.filter((value) => value.hasUser((user) => !control.has(user)));
  const inductions = new Map<Instruction, Induction>();
  for (const value of loop.header.phis().concat(results)) {
    const recurrence = evolution.recurrenceOf(value, loop);
    const base = recurrence && value.type.kind === 'pointer' ? evolution.baseOf(value, loop.header) : undefined;
    if (recurrence && (!base || invariance.isInvariant(base))) inductions.set(value, { base, ...recurrence });
  }

  const reductions: Reduction[] = [];
  const recurrences: Instruction[] = [];
  const early = new Set<Instruction>();
  for (const phi of loop.header.phis().filter((candidate) => !inductions.has(candidate))) {
    const sources = sourcesOf(phi, control, inductions);
    const reduction = sources.has(phi) ? findReduction(phi, control, evolution) : undefined;
    if (!reduction) {
      recurrences.push(phi);
      for (const source of sources) if (source.opcode === 'load') early.add(source);
    } else if ('chain' in reduction) reductions.push(reduction);
    else obstacles.push(carriedObstacle(phi, reduction));
  }

  const streams = findStreams(control, evolution, guessesStrides);
  const found = findDependences(streams, early, control, evolution);
  const dependences = ignoreOverlap
    ? { maxLanes: Number.POSITIVE_INFINITY, flows: [], tests: [], obstacles: [] }
    : found;
  for (const obstacle of dependences.obstacles) obstacles.push(obstacle);
  if (!backEdges || shape.length + unsupported.length > 0)
    return { obstacles: obstacles.concat(strictObstacles(reductions)) };

  const bounds = evolution.boundsAt(loop.header);
  const isSmall = (phi: Instruction): boolean =>
    phi.type.text === 'i64' && bounds.fits(evolution.exact(phi, true, loop.header), { bits: 31, signed: false });
  const facts: LoopFacts = {
    control,
    backEdges,
    maxTrips: Number(max ?? Number.POSITIVE_INFINITY),
    constantTrips: constant !== undefined && constant < 2n ** 48n ? Number(constant) : undefined,
    inductions,
    smallInductions: new Set([...inductions.keys()].filter(isSmall)),
    reductions,
    recurrences,
    invariants: new Set(instructions.filter((value) => value.type.kind !== 'void' && invariance.isInvariant(value))),
    streams,
    dependences,
    assumptions: streams.flatMap(({ members }) => members.flatMap(({ access }) => access.assumptions)),
    results,
  };
  return { facts, obstacles };
}

function shapeObstacles(loop: Loop, evolution: Evolution): VectorObstacle[] {
  const exiting = loop.exitingBlocks();
  const [latch] = loop.latches;
  const { backEdges, max, obstacle } = evolution.tripCount(loop);
  if (exiting.length === 1 && (exiting[0] !== latch || loop.latches.length > 1)) {
    const message = 'The loop does not end each iteration with its test, so its last iteration is not a whole one.';
    return [
      {
        at: exiting[0].terminator,
        code: 'not-rotated',
        message,
        suggestion: { kind: 'enable-pass', pass: 'loop-rotate' },
      },
    ];
  }
  if (exiting.length > 1) {
    const counted = evolution.tripCount(loop).exits;
    const early = exiting.filter((block) => !counted.has(block));
    return (early.length > 0 ? early : exiting.slice(0, -1)).map(({ terminator }) => ({
      at: terminator,
      code: 'early-exit',
      message:
        'The loop can leave here, so later lanes would do work, and touch memory, that the program never reaches.',
    }));
  }
  if (backEdges && max !== undefined && max <= 1n << 64n && latch.terminator.opcode === 'br') return [];
  const message = `The number of iterations is not known before the loop starts: ${obstacle?.reason ?? 'it may not fit 64 bits'}.`;
  const suggestion = obstacle?.reason === MAY_WRAP ? suggestWiderCounter(obstacle.at.operands, loop) : undefined;
  return [{ at: obstacle?.at ?? anchorOf(loop), code: 'unknown-trip-count', message, suggestion }];
}

/** All that a header phi's next value is computed from, the conditions that steer it included. */
function sourcesOf(
  phi: Instruction,
  control: Control,
  inductions: ReadonlyMap<Instruction, Induction>,
): Set<Instruction> {
  const sources = new Set<Instruction>();
  const add = (value: Value): void => {
    if (value.kind === 'instruction' && control.has(value)) sources.add(value);
  };
  const { branches } = control;
  add(phi.incomingFrom(control.latch));
  for (const source of sources) {
    if (source.opcode === 'phi' && source.block === control.header) {
      if (!inductions.has(source)) add(source.incomingFrom(control.latch));
      continue;
    }
    source.operands.forEach(add);
    if (source.opcode !== 'phi' && (!control.isConditional(source) || isSpeculatable(source))) continue;
    for (const branch of branches) if (control.positionOf(branch) < control.positionOf(source)) add(branch.operands[0]);
  }
  return sources;
}

function carriedObstacle(phi: Instruction, culprit: Instruction): VectorObstacle {
  const subject = culprit.type.kind === 'void' ? `this ${culprit.opcode}` : mention(culprit);
  const reason =
    culprit === phi
      ? 'it neither steps by a fixed amount nor gathers values'
      : `${subject} needs its running value, which lanes that each gather a part would not have`;
  return {
    at: culprit,
    code: 'carried-value',
    message: `Each iteration computes ${mention(phi)} from the one before, and ${reason}.`,
  };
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
