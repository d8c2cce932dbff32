/** Where variables need phis. */
import { type DominatorTree, dominatorsOf } from '../../analysis/dominators';
import type { Block, IrFunction } from '../../ir/function';
import { appended } from '../../ir/lists';
import type { Instruction } from '../../ir/values';

/** A variable is costly if its phis have more than this many operands for each of its accesses. */
const OPERANDS_PER_ACCESS = 16;
/** The operands that a function's costly variables may have together: so many, and a few for each block. */
const OPERAND_BUDGET = 4096;
const OPERANDS_PER_BLOCK = 8;

/** By block id, the joins where a definition in that block stops dominating. */
function dominanceFrontiers(fn: IrFunction, tree: DominatorTree): (Block[] | undefined)[] {
  const frontiers = new Array<Block[] | undefined>(fn.blockIdLimit);
  for (const join of tree.order) {
    if (join.predecessors.length < 2) continue;
    const top = tree.immediateDominator(join);
    for (const predecessor of join.predecessors) {
      let block = tree.isReachable(predecessor) ? predecessor : undefined;
      while (block && block !== top && frontiers[block.id]?.at(-1) !== join) {
        frontiers[block.id] = appended(frontiers[block.id], join);
        block = tree.immediateDominator(block);
      }
    }
  }
  return frontiers;
}

function firstWritesOf(users: readonly Instruction[]): Map<Block, Instruction> {
  const firstWrites = new Map<Block, Instruction>();
  for (const user of users) {
    const known = firstWrites.get(user.block);
    if (user.opcode !== 'load' && (!known || user.precedes(known))) firstWrites.set(user.block, user);
  }
  return firstWrites;
}

/** The joins where different values of the variable meet. With `prunes`, mostly just those where it is live. */
function joinsOf(alloca: Instruction, frontiers: readonly (Block[] | undefined)[], prunes: boolean): Block[] {
  // Most are set in the entry block alone, whose frontier is empty.
  if (!alloca.hasUser((user) => user.opcode !== 'load' && frontiers[user.block.id] !== undefined)) return [];
  const users = alloca.users();
  const firstWrites = firstWritesOf(users);
  const exposed = users.filter((user) => user.opcode === 'load' && !firstWrites.get(user.block)?.precedes(user));
  if (exposed.length === 0) return [];
  const joins = new Set<Block>();
  const defining = new Set(firstWrites.keys());
  for (const block of defining) {
    for (const join of frontiers[block.id] ?? []) {
      joins.add(join);
      defining.add(join);
    }
  }
  // Phis at a few small joins cost less to prune afterwards than a walk over all the blocks that the variable lives in.
  if (!prunes || operandsAt([...joins]) <= users.length * 2) return [...joins];
  const live = new Set(exposed.map(({ block }) => block));
  for (const { predecessors } of live) for (const from of predecessors) if (!firstWrites.has(from)) live.add(from);
  return [...joins].filter((join) => live.has(join));
}

const operandsAt = (joins: readonly Block[]): number =>
  joins.reduce((sum, { predecessors }) => sum + predecessors.length, 0);

/**
 * N variables that meet at a join of N ways need N² operands, and as much code. So if the costly variables are over
 * the budget together, they are left out.
 */
export function placePhis(fn: IrFunction, allocas: Iterable<Instruction>): Map<Instruction, readonly Block[]> {
  const frontiers = dominanceFrontiers(fn, dominatorsOf(fn));
  const places = new Map<Instruction, readonly Block[]>();
  const costly: Instruction[] = [];
  const budget = OPERAND_BUDGET + OPERANDS_PER_BLOCK * fn.blockCount;
  let operands = 0;
  for (const alloca of allocas) {
    const joins = joinsOf(alloca, frontiers, operands <= budget);
    places.set(alloca, joins);
    if (joins.length === 0 || operandsAt(joins) <= OPERANDS_PER_ACCESS * alloca.users().length) continue;
    costly.push(alloca);
    operands += operandsAt(joins);
  }
  if (operands > budget) for (const alloca of costly) places.delete(alloca);
  return places;
}
