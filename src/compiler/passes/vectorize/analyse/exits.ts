/**
 * The ways out of a loop. If it has only one, at its end and after a known count, vector loops can do all of it.
 * Otherwise they do the iterations in which no exit is taken, and the scalar loop does the one that leaves.
 */
import type { Evolution, Expr } from '../../../analysis/induction';
import { MAY_WRAP } from '../../../analysis/induction/trip-count';
import type { Loop } from '../../../analysis/loops';
import { hasAttribute } from '../../../ir/attributes';
import type { Block } from '../../../ir/function';
import { anchorOf } from '../../loops';
import { suggestWiderCounter } from '../../loops/suggest-wider-counter';
import type { VectorObstacle } from '../obstacles';

export interface Exits {
  /** Whether vector loops may do the last iteration too. */
  readonly isRegular: boolean;
  /** Vector loops do no more iterations than the least of these. */
  readonly limits: readonly Expr[];
  /** Nor any after this one. */
  readonly lastIteration: Expr | undefined;
  /** The blocks that leave in an iteration that `limits` accounts for. */
  readonly counted: readonly Block[];
  /** Those whose test the vector loop must make. */
  readonly tested: readonly Block[];
}

/** They check accesses more finely than pages do. */
const SANITIZERS = ['sanitize_address', 'sanitize_hwaddress', 'sanitize_memtag', 'sanitize_memory', 'sanitize_thread'];

export function isSanitized({ header }: Loop): boolean {
  return SANITIZERS.some((name) => hasAttribute(header.parent.attributes, name));
}

export function findExits(loop: Loop, evolution: Evolution, mayLeaveEarly: boolean): Exits | VectorObstacle[] {
  const exiting = loop.exitingBlocks();
  const [latch, otherLatch] = loop.latches;
  const { backEdges, max, obstacle, exits, limits } = evolution.tripCount(loop);
  const counted = exiting.filter((block) => exits.has(block));
  const tested = exiting.filter((block) => !exits.has(block));
  const isAtEnd = exiting[0] === latch && !otherLatch;
  if (
    exiting.length === 1 &&
    isAtEnd &&
    backEdges &&
    max !== undefined &&
    max <= 1n << 64n &&
    latch.terminator.opcode === 'br'
  )
    return { isRegular: true, limits: [backEdges.plus(1n)], lastIteration: backEdges, counted, tested: [] };

  if (exiting.length === 1 && !isAtEnd && (backEdges || otherLatch)) {
    const message = 'The loop does not end each iteration with its test, so its last iteration is not a whole one.';
    const suggestion = { kind: 'enable-pass', pass: 'loop-rotate' } as const;
    return [{ at: exiting[0].terminator, code: 'not-rotated', message, suggestion }];
  }
  const invariance = evolution.invarianceIn(loop);
  const readsData = loop.blocks.some((block) =>
    block.instructions().some((load) => load.opcode === 'load' && !invariance.isInvariant(load)),
  );
  const mayWrap = obstacle?.reason === MAY_WRAP;
  const isSearch = exiting.length > 1 || (tested.length > 0 && readsData && !mayWrap);
  if (isSearch && mayLeaveEarly && !otherLatch)
    return { isRegular: false, limits, lastIteration: limits.at(-1)?.minus(1n), counted, tested };

  if (exiting.length > 1) {
    return (tested.length > 0 ? tested : exiting.slice(0, -1)).map(({ terminator }) => ({
      at: terminator,
      code: 'early-exit',
      message:
        'The loop can leave here, so later lanes would do work, and touch memory, that the program never reaches.',
      suggestion: mayLeaveEarly ? undefined : { kind: 'option', option: 'early-exits', value: true },
    }));
  }
  return [unknownTripCount(loop, evolution)];
}

export function unknownTripCount(loop: Loop, evolution: Evolution): VectorObstacle {
  const { obstacle } = evolution.tripCount(loop);
  const message = `The number of iterations is not known before the loop starts: ${obstacle?.reason ?? 'it may not fit 64 bits'}.`;
  const suggestion = obstacle?.reason === MAY_WRAP ? suggestWiderCounter(obstacle.at.operands, loop) : undefined;
  return { at: obstacle?.at ?? anchorOf(loop), code: 'unknown-trip-count', message, suggestion };
}
