/** What stands between a loop and one mode on one target. */

import { mention } from '../../ir/printer';
import { i32, type ScalarType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Capabilities, MaskedAccess } from '../capabilities';
import { anchorOf } from '../loops';
import type { Suggestion } from '../pass';
import { type LoopFacts, partialResult, reductionsOf, strictObstacles } from './analyse';
import type { Stream } from './analyse/accesses';
import { describeAccessInWords } from './analyse/dependences';
import { canStayOrdered } from './carried/reduction';
import type { VectorObstacle } from './obstacles';
import { needsGather } from './streams';
import type { BodySettings } from './widen/body';
import { isPlainSearch } from './widen/strip';

function featureFor(stream: Stream, predicated: boolean): MaskedAccess | undefined {
  if (needsGather(stream, predicated)) return stream.isWrite ? 'scatter' : 'gather';
  if (stream.kind === 'uniform' || stream.kind === 'packed' || !(stream.needsMask || predicated)) return undefined;
  return stream.isWrite ? 'masked.store' : 'masked.load';
}

function targetWith(target: Capabilities, feature: MaskedAccess, element: ScalarType): Suggestion | undefined {
  const better = target.otherTargetWith(feature, element);
  return better === undefined ? undefined : { kind: 'target', target: better };
}

export function targetObstacles(
  { facts, target, reordersFloats }: BodySettings,
  predicated: boolean,
): VectorObstacle[] {
  const scalable = predicated && target.scalable;
  const unpredicable =
    predicated &&
    !(target.stripMines && isPlainSearch(facts)) &&
    (whyUnpredicable(facts) ?? (target.stripMines && productIn(facts)));
  if (unpredicable)
    return [{ ...unpredicable, code: 'not-predicable', suggestion: { kind: 'option', option: 'mode', value: 'auto' } }];
  const obstacles: VectorObstacle[] = [];
  for (const stream of facts.streams) {
    const feature = featureFor(stream, predicated);
    if (!feature || target.has(feature, stream.element, scalable)) continue;
    // Masked moves of words come with a cheap way from a mask to its bits, by which narrower lanes are stored in a loop.
    const isLooped = feature === 'masked.store' && !predicated && stream.element.kind === 'int';
    if (isLooped && target.has(feature, i32, false)) continue;
    const access = describeAccessInWords(stream.lowest);
    const lack = `${target.title} has no ${feature.replace('.', ' ')} of ${stream.element.text}`;
    const harm = stream.isWrite ? 'write memory that the program leaves alone' : 'read memory that may not exist';
    obstacles.push({
      at: stream.at,
      code: 'no-masked-access',
      message: stream.needsMask
        ? `Only some iterations reach ${access}, and ${lack}. Doing it in every lane would ${harm}.`
        : `The last trip has lanes past the end, so ${access} must be masked, and ${lack}.`,
      suggestion: targetWith(target, feature, stream.element),
    });
  }

  const isOrdered = (element: ScalarType): boolean =>
    predicated && target.has('reduce.fadd.ordered', element, scalable);
  const reordered = reductionsOf(facts).filter(
    (sum) => !(canStayOrdered(sum) && isOrdered(sum.phi.type as ScalarType)),
  );
  if (!reordersFloats) obstacles.push(...strictObstacles(reordered));
  return obstacles;
}

/** No instruction multiplies a group's lanes together, and LLVM cannot compile the intrinsic that would. */
function productIn(facts: LoopFacts): Pick<VectorObstacle, 'at' | 'message'> | undefined {
  const product = reductionsOf(facts).find(({ kind }) => kind === 'mul' || kind === 'fmul');
  return (
    product && { at: product.phi, message: 'A product is reduced by shuffles, which need a fixed number of lanes.' }
  );
}

function whyUnpredicable(facts: LoopFacts): Pick<VectorObstacle, 'at' | 'message'> | undefined {
  const { control, carried, exits, horizons, streams } = facts;
  const lacks = (at: Instruction, what: string) => ({ at, message: `Predicated mode has no form of ${what}.` });
  if (!exits.isRegular) return lacks((exits.tested[0] ?? exits.counted[0]).terminator, 'an early exit');
  if (horizons.length > 0) return lacks(anchorOf(control.loop), 'a split range');
  if (facts.mayGiveUp) return lacks(anchorOf(control.loop), 'a trip that is given up');
  const recipe = carried.find(({ isPredicable }) => !isPredicable);
  if (recipe) return lacks(recipe.phis[0], `this ${recipe.name}`);
  const ring = streams.find(({ kind, isWrite }) => kind === 'periodic' && isWrite);
  if (ring) return lacks(ring.at, 'a store to a ring');
  const at = partialResult(facts);
  return (
    at && {
      at,
      message: `The running value ${mention(at)} is used after the loop, and only a scalar last iteration has it.`,
    }
  );
}
