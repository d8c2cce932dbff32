/** Finds the largest SCoPs: the whole function if it is one, else loop nests from the outside in. */
import {
  callEffects,
  isLifetimeMarker,
  isSimpleAccess,
  isVolatile,
  mayReadMemory,
  mayWriteMemory,
} from '../../ir/effects';
import type { Block } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { isExceptionHandling } from '../../ir/opcodes';
import type { Instruction } from '../../ir/values';
import { accessedPointer, accessedType } from '../aliasing';
import { branchRegionOf } from '../branch-region';
import type { Evolution } from '../induction';
import type { Loop } from '../loops';
import { Region } from './region';
import { Scop, type Statement } from './scop';

export interface ScopOptions {
  /** Treat a load of something that the SCoP never writes as a parameter. */
  readonly hoistsLoads: boolean;
  /** End a statement after each store, and not only with its block. */
  readonly splitsAtStores: boolean;
}

export interface Rejection {
  readonly at: Instruction;
  /** A clause, such as "this subscript is not affine". */
  readonly reason: string;
}

export interface Detection {
  readonly scops: readonly Scop[];
  /** One for each instruction that keeps loops out of every SCoP. */
  readonly rejections: readonly Rejection[];
}

export function detectScops(evolution: Evolution, options: ScopOptions): Detection {
  const { loops, dominators } = evolution;
  const attempt = (blocks: readonly Block[], loop?: Loop) =>
    buildScop(new Region(blocks, loop, evolution, options.hoistsLoads), options);
  const whole = dominators.order.length > 1 ? attempt(dominators.order.slice(1)) : undefined;
  if (whole instanceof Scop) return { scops: [whole], rejections: [] };

  const scops: Scop[] = [];
  const rejections = new Map<Instruction, Rejection>();
  const pending = loops.roots.toReversed();
  for (let loop = pending.pop(); loop; loop = pending.pop()) {
    const result = attempt(loop.blocks, loop);
    if (result instanceof Scop) scops.push(result);
    else {
      rejections.set(result.at, result);
      for (const child of loop.children.toReversed()) pending.push(child);
    }
  }
  return { scops, rejections: [...rejections.values()] };
}

export function buildScop(region: Region, { splitsAtStores }: ScopOptions): Scop | Rejection {
  const { loops, dominators } = region.evolution;
  const tangle = loops.irreducibleEdges.find(({ from, to }) => region.contains(from) && region.contains(to));
  if (tangle) return { at: tangle.from.terminator, reason: 'this branch closes a cycle with several entries' };

  const statements: Statement[] = [];
  const absorbed = new Set<Block>();
  for (const block of region.blocks) {
    const instructions = block.instructions();
    for (const at of instructions) {
      const reason = reasonAgainst(at, region);
      if (reason) return { at, reason };
    }
    if (absorbed.has(block)) continue;

    const isAffine = region.hasAffineBranch(block);
    const branch = isAffine ? undefined : branchRegionOf(block, dominators, loops);
    if (!isAffine && !branch) {
      const leaves = block.successors.some((next) => loops.loopOf(block)?.contains(next) === false);
      const reason = leaves
        ? 'the condition of this exit is not affine'
        : 'the condition of this branch is not affine, and its ways do not meet again within the iteration';
      return { at: block.terminator, reason };
    }
    const parts = splitsAtStores ? splitAtStores(instructions) : [instructions];
    for (const arm of branch?.arms ?? []) {
      absorbed.add(arm);
      for (const instruction of arm.instructions()) parts[parts.length - 1].push(instruction);
    }
    for (const [part, own] of parts.entries()) {
      const join = part === parts.length - 1 ? branch?.join : undefined;
      statements.push({ index: statements.length, block, part, join, instructions: own });
    }
  }
  return new Scop(region, statements);
}

/** What follows the last store stays with it. */
function splitAtStores(instructions: readonly Instruction[]): Instruction[][] {
  const lastStore = instructions.findLast(({ opcode }) => opcode === 'store');
  const parts: Instruction[][] = [[]];
  for (const instruction of instructions) {
    parts[parts.length - 1].push(instruction);
    if (instruction.opcode === 'store' && instruction !== lastStore) parts.push([]);
  }
  return parts;
}

export function isBlockOperation(call: Instruction): boolean {
  return intrinsicOf(call)?.block !== undefined && !isVolatile(call);
}

function reasonAgainst(instruction: Instruction, region: Region): string | undefined {
  const { opcode, block, operands } = instruction;
  if (isExceptionHandling(opcode)) return `this ${opcode} is part of exception handling`;
  if (opcode === 'indirectbr' || opcode === 'callbr') return 'this jump is computed';
  if (opcode === 'alloca') return 'this alloca makes a new array each time';
  if (instruction.type.kind === 'vector' || (opcode === 'store' && accessedType(instruction).kind === 'vector')) {
    return `this ${opcode} already works on vectors`;
  }
  if (isSimpleAccess(instruction)) {
    const pointer = accessedPointer(instruction);
    if (region.isAffine(pointer, block)) return undefined;
    return region.defines(region.evolution.baseOf(pointer, block))
      ? `the array of this ${opcode} is chosen inside the loop`
      : `the subscript of this ${opcode} is not affine`;
  }
  if (opcode === 'call' && isBlockOperation(instruction)) {
    const extent = operands.slice(0, 3).filter((operand, index) => index !== 1 || operand.type.kind === 'pointer');
    return extent.every((operand) => region.isAffine(operand, block)) ? undefined : 'this call covers no affine range';
  }
  if (opcode === 'call') {
    const { reads, writes } = callEffects(instruction);
    return (reads || writes) && !isLifetimeMarker(instruction) ? 'this call may touch any memory' : undefined;
  }
  const isOrdered = mayReadMemory(instruction) || mayWriteMemory(instruction);
  return isOrdered ? `this ${opcode} is volatile or atomic` : undefined;
}
