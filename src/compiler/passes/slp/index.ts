/**
 * Vectorises straight-line code: stores to adjacent addresses, and the like operations that feed them.
 *
 *   d[0] = a[0] + 1; … d[3] = a[3] + 4;   =>   d[0..3] = a[0..3] + <1, 2, 3, 4>
 *
 * The idea is Larsen and Amarasinghe's superword-level parallelism.
 */

import { Aliasing, accessedType } from '../../analysis/aliasing';
import { dominatorsOf } from '../../analysis/dominators';
import { hintsOf } from '../../analysis/loop-hints';
import { loopsOf } from '../../analysis/loops';
import { isSimpleAccess } from '../../ir/effects';
import { noteOnTypes } from '../loops/strict-aliasing';
import { suggestNoalias } from '../loops/suggest-noalias';
import type { FunctionPass, PassContext } from '../pass';
import { costOf } from './cost';
import { Draft } from './draft';
import { type Conflict, findConflict, MAX_MOVE } from './ordering';
import { PackGraph } from './packs';
import { findSeeds, type Lanes } from './seeds';

/** Vectors of stores that are judged together, since they may share their operands. */
const MAX_SEEDS = 16;
/** For one function. */
const MAX_PACKS_TRIED = 4096;

class Packer {
  private tried = 0;

  constructor(
    private readonly aliasing: Aliasing,
    private readonly context: PassContext,
  ) {}

  /** Gives false once the budget is spent. */
  packRun(run: readonly Lanes[]): boolean {
    for (let start = 0; start < run.length; start += MAX_SEEDS) {
      if (this.tried > MAX_PACKS_TRIED) {
        const message = `The pass stopped here, after trying ${MAX_PACKS_TRIED} vector operations in this function.`;
        this.context.remarks.missed(run[start][0], 'budget', message);
        return false;
      }
      this.aliasing.apartByType = undefined;
      const movable = run.slice(start, start + MAX_SEEDS).filter((stores) => this.canMove(stores));
      if (movable.length > 1 && this.tryPacking(movable, false)) continue;
      // The vectors of a run are mostly alike, so two that do not pay speak for the rest.
      let failures = 0;
      for (const stores of movable) if (failures < 2 && !this.tryPacking([stores], true)) failures++;
    }
    return true;
  }

  private canMove(stores: Lanes): boolean {
    this.tried++;
    const conflict = findConflict(stores, this.aliasing, () => undefined);
    if (conflict) this.explainConflict(conflict);
    return !conflict;
  }

  private tryPacking(seeds: readonly Lanes[], isLastTry: boolean): boolean {
    const { target, remarks, count, options } = this.context;
    const graph = new PackGraph(seeds, this.aliasing);
    const draft = new Draft(graph);
    this.tried += graph.packs.length;
    const vectorCost = costOf(draft.added, target, this.aliasing);
    const scalarCost = Number.isFinite(vectorCost) ? costOf([...draft.replaced], target, this.aliasing) : 0;
    const stores = seeds.flat();
    const subject = `${stores.length} adjacent stores of ${accessedType(stores[0]).text}`;
    const costs = Number.isFinite(vectorCost)
      ? `As vectors they cost ${vectorCost}, and as scalars ${scalarCost}.`
      : `On ${target.title}, some of it would be done lane by lane.`;

    if (vectorCost < scalarCost || options['ignore-cost']) {
      const message = `${subject} and what they compute, ${draft.replaced.size} instructions in all, are packed into ${graph.packs.length}. ${costs}`;
      remarks.applied(stores[0], 'packed', message + noteOnTypes(this.aliasing));
      count('storesPacked', stores.length);
      count('packsFormed', graph.packs.length);
      draft.accept();
      return true;
    }
    draft.discard();
    if (isLastTry && graph.conflict) this.explainConflict(graph.conflict);
    else if (isLastTry) remarks.missed(stores[0], 'not-profitable', `Packing these ${subject} would not pay. ${costs}`);
    return false;
  }

  private explainConflict({ access, obstacle }: Conflict): void {
    const { remarks } = this.context;
    const start = `This ${access.opcode} would have to move down to its neighbours,`;
    if (!obstacle) remarks.missed(access, 'too-far', `${start} which are over ${MAX_MOVE} instructions away.`);
    else {
      const danger = isSimpleAccess(obstacle) ? 'may touch the same bytes' : 'may depend on it';
      const message = `${start} past a later ${obstacle.opcode} that ${danger}.`;
      remarks.missed(access, 'dependence', message, suggestNoalias(access, obstacle));
    }
  }
}

export const slp: FunctionPass = {
  name: 'slp',
  description: 'Packs stores to adjacent addresses, and the like operations that feed them, into vectors.',
  options: {
    'ignore-cost': { default: false, description: 'Pack wherever it is correct, even if the scalar code is cheaper.' },
  },
  counters: {
    storesPacked: 'Scalar stores that became lanes of a vector store.',
    packsFormed: 'Groups of like instructions that became one vector instruction.',
  },
  remarkCodes: {
    packed: 'Adjacent stores, and what they compute, became vector code.',
    dependence: 'An access cannot be moved down to its neighbours.',
    'too-far': 'Adjacent accesses are too many instructions apart.',
    'not-profitable': 'The vector code would cost at least as much as the scalar code.',
    budget: 'The function has too many stores to try them all.',
  },
  run(fn, context) {
    const aliasing = new Aliasing(fn);
    const packer = new Packer(aliasing, context);
    for (const block of dominatorsOf(fn).order) {
      const runs = findSeeds(block, aliasing, context.target.vectorBits);
      const loop = runs.length > 0 ? loopsOf(fn).loopOf(block) : undefined;
      // What a vector loop leaves over runs too seldom to be worth it.
      if (loop && hintsOf(loop).get('isvectorized')) continue;
      if (!runs.every((run) => packer.packRun(run))) return;
    }
  },
};
