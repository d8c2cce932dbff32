/**
 * Makes one loop of two neighbours that run equally often and walk the same array.
 *
 *   for (i…) t[i] = a[i] * 2;  for (i…) d[i] = t[i] + a[i];   =>   for (i…) { t[i] = a[i] * 2; d[i] = t[i] + a[i]; }
 *
 * It is sound unless the second loop touches what the first would touch only in a later iteration.
 */

import { type Evolution, Expr, evolutionOf } from '../../analysis/induction';
import { type Loop, loopsOf } from '../../analysis/loops';
import { isZero, Nest, type NestAccess, type NestDependence } from '../../analysis/nest';
import { isScopeDeclaration } from '../../ir/alias-scopes';
import { replaceWithJump } from '../../ir/edges';
import { dropGuardedFacts, isSpeculatable } from '../../ir/effects';
import { type Block, type IrFunction, instructionsIn } from '../../ir/function';
import type { Instruction } from '../../ir/values';
import { isSameOperation } from '../cse/identity';
import { anchorOf, sizeOf, structuralObstacle } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import { innerVectorCost } from '../nests/inner-vectors';
import { checkOrder, describeForbidding, legalityRemarkCodes } from '../nests/legality';
import { drawNest } from '../nests/picture';
import { isSteered, orderObstacle } from '../nests/shape';
import type { FunctionPass, PassContext } from '../pass';
import { removeUnreachableBlocks } from '../simplify-cfg';
import { twoWayBranch } from '../simplify-cfg/sweep';
import { explainRefusal } from '../vectorize/explain';

const MAX_FUSED_SIZE = 60;
/** Each round fuses pairs, so this many make one loop of eight. */
const MAX_ROUNDS = 3;

interface Neighbours {
  readonly first: Loop;
  readonly second: Loop;
  /** Straight code, which moves to before the first. The last may repeat the test that guards the first. */
  readonly between: readonly Block[];
}

export const loopFuse: FunctionPass = {
  name: 'loop-fuse',
  description: 'Makes one loop of two neighbours that run equally often and walk the same array.',
  after: 'Polly',
  options: { always: { default: false, description: 'Fuse wherever that is sound, even where it does not pay.' } },
  counters: { loopsFused: 'Pairs of loops that became one.' },
  remarkCodes: {
    fused: 'The loop and the one before it are now one, which walks their common array once.',
    dependence: legalityRemarkCodes.dependence,
  },
  run(fn, context) {
    const refused = new Set<Block>();
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const taken = new Set<Loop>();
      const pairs = neighboursIn(fn).filter((pair) => {
        if (taken.has(pair.first) || refused.has(pair.second.header)) return false;
        const fuses = decide(pair, evolutionOf(fn), context);
        if (fuses) taken.add(pair.second);
        else refused.add(pair.second.header);
        return fuses;
      });
      if (pairs.length === 0) return;
      // The last first, since a pair is entered from the latch of the one before it.
      for (const pair of pairs.reverse()) fuse(pair);
      removeUnreachableBlocks(fn);
    }
  },
};

/** If `join` is where the guard of `loop` skips to, and makes the same test: the block that passing it leads to. */
function repeatsGuard(join: Block, loop: Loop): Block | undefined {
  const [first, second] = [loop.soleEntry as Block, join].map(twoWayBranch);
  if (!first || !second || join.predecessors.length !== 2) return undefined;
  const side = first.targets.indexOf(loop.header);
  const [[one], [other]] = [first.operands, second.operands];
  const isSame =
    one === other ||
    (one.kind === 'instruction' &&
      other.kind === 'instruction' &&
      one.opcode === 'icmp' &&
      isSameOperation(one, other));
  return isSame && first.targets[1 - side] === join ? second.targets[side] : undefined;
}

function neighboursIn(fn: IrFunction): Neighbours[] {
  const forest = loopsOf(fn);
  const isPlain = (loop: Loop) =>
    loop.children.length === 0 &&
    loop.latches.length === 1 &&
    loop.soleEntry?.terminator.opcode === 'br' &&
    loop.exitingBlocks().length === 1 &&
    loop.canLeaveFrom(loop.latches[0]);
  return (forest.innerToOuter.length > 1 ? forest.innerToOuter.filter(isPlain) : []).flatMap((first) => {
    const between: Block[] = [];
    let [block] = first.exitBlocks();
    for (; block.predecessors.length === 1 && block.successors.length === 1; [block] = block.successors)
      between.push(block);
    const guarded = repeatsGuard(block, first);
    if (guarded) {
      between.push(block);
      block = guarded;
    }
    const second = forest.loopOf(block);
    const follows = second?.header === block && second.parent === first.parent && second !== first && isPlain(second);
    return follows ? [{ first, second, between }] : [];
  });
}

function canFuse({ first, second, between }: Neighbours, evolution: Evolution): boolean {
  const loops = [first, second];
  const [count, otherCount] = loops.map((loop) => evolution.tripCount(loop).backEdges);
  if (!count || !otherCount?.equals(count) || sizeOf(first) + sizeOf(second) > MAX_FUSED_SIZE) return false;
  const waits = (user: Instruction) => second.contains(user.block) || between.includes(user.block);
  const isFree = (loop: Loop) =>
    !isSteered(loop) &&
    !structuralObstacle(loop, evolution.loops) &&
    !orderObstacle(loop, evolution) &&
    !instructionsIn(loop.blocks).some(isScopeDeclaration);
  return (
    !instructionsIn(first.blocks).some((value) => value.hasUser(waits)) &&
    instructionsIn(between).every((each) => (each.isTerminator ? each.opcode === 'br' : isSpeculatable(each))) &&
    loops.every(isFree)
  );
}

function decide(pair: Neighbours, evolution: Evolution, context: PassContext): boolean {
  if (!canFuse(pair, evolution)) return false;
  const { first, second } = pair;
  const { options, target, remarks } = context;
  const nest = new Nest([first, second], [...first.blocks, ...second.blocks], evolution);
  const walkOf = ({ address, loops: [loop] }: NestAccess) => {
    const { start, step = Expr.of(0n) } = evolution.split(address.value, loop) ?? {};
    return step.equals(0n) ? [] : [`${start?.minus(start.offset).key} ${step.key}`];
  };
  const [early, late] = [first, second].map((loop) =>
    nest.accesses.filter(({ block }) => loop.contains(block)).flatMap(walkOf),
  );
  if (!options.always && !early.some((walk) => late.includes(walk))) return false;

  const crosses = ({ source, sink }: NestDependence) => source.loops[0] !== sink.loops[0];
  const legality = checkOrder(nest, (dependence) => crosses(dependence) && dependence.source.loops[0] === second);
  const { forbidding, tests, dependences } = legality;
  if (!forbidding && !tests.isEmpty) return false;
  if (!forbidding && !options.always) {
    // Neither a new recurrence nor a scalar partner may cost a loop its vectors.
    if (dependences.some((dependence) => crosses(dependence) && !isZero(dependence.distances[0]))) return false;
    if ([first, second].some((loop) => innerVectorCost(loop, evolution, target) === undefined)) return false;
  }
  const message = forbidding
    ? describeForbidding(forbidding, 'Fusing this loop with the one before it')
    : `This loop and the one before it are now one.${strictAliasingNote(second, evolution)}`;
  drawNest(context, [first, second], evolution, legality, { kind: 'fuse' }, message);
  if (forbidding) {
    remarks.note(anchorOf(second), 'dependence', message);
    return false;
  }
  remarks.applied(anchorOf(second), 'fused', message);
  // `vectorize` will know the two by the second one's place.
  const joined = 'Its work is now done in the next loop, whose verdict holds for both.';
  explainRefusal(context, first, [{ at: anchorOf(first), code: 'fused', message: joined }]);
  context.count('loopsFused');
  return true;
}

function fuse({ first, second, between }: Neighbours): void {
  const [entry, secondEntry] = [first.soleEntry as Block, between.at(-1) ?? first.latches[0]];
  const [[middle], [latch]] = [first.latches, second.latches];
  for (const instruction of instructionsIn(between).filter(({ isTerminator }) => !isTerminator)) {
    dropGuardedFacts(instruction);
    instruction.moveBefore(entry.terminator);
  }
  const skipped = secondEntry.successors.find((next) => between.length > 0 && next !== second.header);
  if (skipped) {
    for (const phi of skipped.phis()) phi.addIncoming(phi.incomingFrom(secondEntry), entry);
    entry.terminator.replaceTarget(secondEntry, skipped);
  }
  for (const phi of first.header.phis()) phi.replaceIncomingBlock(middle, latch);
  for (const phi of second.header.phis()) {
    phi.replaceIncomingBlock(secondEntry, entry);
    phi.moveBefore(first.header.insertionPoint as Instruction);
  }
  latch.terminator.replaceTarget(second.header, first.header);
  replaceWithJump(middle, second.header);
}
