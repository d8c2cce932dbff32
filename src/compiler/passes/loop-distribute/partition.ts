/** Splits the work of a loop into the strongly connected components of its dependence graph. */

import { type BranchRegion, branchRegionOf } from '../../analysis/branch-region';
import { type Access, type Dependence, dependenceBetween, describeAccess } from '../../analysis/dependence';
import type { Evolution } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { isSpeculatable } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { instructionsIn } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';

/** A dependence between two accesses, of which `first` comes first in the body. */
export interface Conflict {
  readonly first: Access;
  readonly second: Access;
  readonly dependence: Dependence;
}

/** The work of a loop. What is not in it, counters and invariants and what follows from them, every part repeats. */
export interface Body {
  /** In program order. */
  readonly work: readonly Instruction[];
  /** The branches that are work, because they depend on data. */
  readonly branches: ReadonlyMap<Block, BranchRegion>;
  readonly accesses: readonly Access[];
  readonly conflicts: readonly Conflict[];
}

/** What a part cannot repeat for itself, in program order. */
function findWork(loop: Loop, evolution: Evolution): Set<Instruction> {
  const invariance = evolution.invarianceIn(loop);
  const instructions = instructionsIn(loop.blocks);
  const counters = new Set(loop.header.phis().filter((phi) => evolution.recurrenceOf(phi, loop)));
  const work = new Set<Instruction>();
  const usesWork = ({ operands }: Instruction) => operands.some((operand) => work.has(operand as Instruction));
  const isRepeatable = (instruction: Instruction) => {
    const { opcode, operands, block } = instruction;
    if (opcode === 'phi' && block === loop.header) return counters.has(instruction);
    if (invariance.isInvariant(instruction)) return true;
    const isPlain =
      opcode === 'phi'
        ? operands.length === 1
        : instruction.isTerminator || (isSpeculatable(instruction) && opcode !== 'freeze');
    return isPlain && !usesWork(instruction);
  };
  for (;;) {
    work.clear();
    for (const instruction of instructions) if (!isRepeatable(instruction)) work.add(instruction);
    // Work may cancel out of a counter's value, and still be needed to compute it.
    const impostor = [...counters].find(usesWork);
    if (!impostor) return work;
    counters.delete(impostor);
  }
}

/** Gives the branch that is to blame if the loop has one whose ways do not meet again. */
export function analyseBody(loop: Loop, evolution: Evolution): Body | Instruction {
  const work = findWork(loop, evolution);
  const branches = new Map<Block, BranchRegion>();
  for (const block of loop.blocks) {
    if (!work.has(block.terminator)) continue;
    const region = branchRegionOf(block, evolution.dominators, evolution.loops);
    if (!region || !loop.contains(region.join)) return block.terminator;
    branches.set(block, region);
  }

  const accesses = [...work]
    .filter(({ opcode }) => opcode === 'load' || opcode === 'store')
    .map((instruction) => describeAccess(instruction, loop, evolution));
  const conflicts = accesses.flatMap((first, index) =>
    accesses.slice(index + 1).flatMap((second) => {
      const dependence =
        first.isWrite || second.isWrite ? dependenceBetween(first, second, loop, evolution) : undefined;
      return dependence && dependence.kind !== 'independent' ? { first, second, dependence } : [];
    }),
  );
  return { work: [...work], branches, accesses, conflicts };
}

/** Whether `second` can touch something in an earlier iteration than `first` does. */
export function runsBackwards({ dependence }: Conflict): boolean {
  return dependence.kind !== 'distance' || dependence.least < 0n;
}

/** Sets of instructions that values and branches hold together. The uses of `ignored` hold nothing. */
function tiedGroups({ work, branches }: Body, ignored: Value | undefined): Instruction[][] {
  const neighbours = new Map<Value, Instruction[]>(work.map((instruction) => [instruction, []]));
  const tie = (a: Value, b: Instruction) => {
    if (!neighbours.has(a) || !neighbours.has(b)) return;
    neighbours.get(a)?.push(b);
    neighbours.get(b)?.push(a as Instruction);
  };
  for (const user of work) for (const operand of user.operands) if (operand !== ignored) tie(operand, user);
  for (const [{ terminator }, { arms, join }] of branches) {
    for (const governed of arms.flatMap((arm) => arm.instructions()).concat(join.phis())) tie(terminator, governed);
  }
  const seen = new Set<Instruction>();
  return work.flatMap((start) => {
    if (seen.has(start)) return [];
    const group = new Set([start]);
    for (const member of group) {
      seen.add(member);
      for (const neighbour of neighbours.get(member) ?? []) group.add(neighbour);
    }
    return [[...group]];
  });
}

/** In an order in which they may run, each as a whole loop. */
export function components(body: Body, ignored?: Value): Set<Instruction>[] {
  const groups = tiedGroups(body, ignored);
  const groupOf = new Map(groups.flatMap((group, index) => group.map((member) => [member, index] as const)));
  // By group, as a bit set: the groups that must run before it, and itself.
  const before = groups.map((_, index) => 1n << BigInt(index));
  for (const conflict of body.conflicts) {
    const { first, second, dependence } = conflict;
    const [a, b] = [first, second].map(({ instruction }) => groupOf.get(instruction) as number);
    if (dependence.kind !== 'distance' || dependence.most >= 0n) before[b] |= 1n << BigInt(a);
    if (runsBackwards(conflict)) before[a] |= 1n << BigInt(b);
  }
  const precedes = (earlier: number, later: number) => (before[later] >> BigInt(earlier)) % 2n === 1n;
  for (const via of groups.keys()) for (const to of groups.keys()) if (precedes(via, to)) before[to] |= before[via];

  // Groups in one cycle have the same set, and a set is a larger number than any that it contains.
  const cycles = new Map<bigint, Set<Instruction>>();
  for (const [index, group] of groups.entries()) {
    cycles.set(before[index], new Set([...(cycles.get(before[index]) ?? []), ...group]));
  }
  return [...cycles].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, members]) => members);
}
