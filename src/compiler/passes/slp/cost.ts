/** Prices scattered instructions by lowering them, block by block. */
import { type Aliasing, accessedLocation, accessedPointer } from '../../analysis/aliasing';
import { type Loop, loopsOf } from '../../analysis/loops';
import { isConstant } from '../../ir/constants';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import type { Capabilities } from '../capabilities';
import { COST_OF_CYCLE, STALL_COST, STORES_IN_FLIGHT } from '../vectorize/cost';

/** How often a loop is taken to run. */
const TRIPS = 8;

const weightOf = (block: Block): number => TRIPS ** loopsOf(block.parent).depthOf(block);

/** Infinite if the target would have to work lane by lane. */
export function costOf(instructions: readonly Instruction[], target: Capabilities, aliasing: Aliasing): number {
  const byBlock = new Map<Block, Instruction[]>();
  for (const instruction of instructions) {
    const list = byBlock.get(instruction.block) ?? [];
    byBlock.set(instruction.block, list);
    if (instruction.opcode !== 'phi') list.push(instruction);
  }
  let cost = 0;
  for (const [block, list] of byBlock) {
    if (list.length === 0) continue;
    list.sort((a, b) => (a.precedes(b) ? -1 : 1));
    cost += weightOf(block) * (priceInBlock(list, target) + STALL_COST * countStalls(list, aliasing));
  }
  return cost;
}

function priceInBlock(instructions: readonly Instruction[], target: Capabilities): number {
  const { block } = instructions[0];
  const loop = loopsOf(block.parent).loopOf(block);
  const members = new Set(instructions);
  const price = target.price((sample) => {
    const copies = new Map<Value, Value>();
    const closings = (loop?.latches.length === 1 ? loop.header.phis() : []).flatMap((phi) => {
      const next = phi.incomingFrom((loop as Loop).latches[0]);
      if (!members.has(next as Instruction)) return [];
      const { value, close } = sample.carried(phi.type);
      copies.set(phi, value);
      return { next, close };
    });
    const copyOf = (value: Value): Value => {
      const isAddress = value.type.kind === 'pointer';
      if (value.kind === 'function' || (isConstant(value) && !isAddress)) return value;
      const isInvariant = loop && !isAddress && !(value.kind === 'instruction' && loop.contains(value.block));
      const copy = copies.get(value) ?? (isInvariant ? sample.invariant(value.type) : sample.varying(value.type));
      copies.set(value, copy);
      return copy;
    };
    for (const instruction of instructions) {
      const copy = sample.builder.insert(instruction.copy(instruction.operands.map(copyOf)));
      copies.set(instruction, copy);
      // A new extract has no user yet.
      if (instruction.opcode === 'extractelement' || instruction.hasUser((user) => !members.has(user))) {
        sample.keep(copy);
      }
    }
    for (const { next, close } of closings) close(copyOf(next));
  });
  // Packing the chains that run round a loop leaves fewer to overlap.
  return price && !price.scalarised ? Math.max(price.cost, COST_OF_CYCLE * price.latency) : Number.POSITIVE_INFINITY;
}

/** In a loop, a vector load that straddles a store of an earlier iteration has to wait for it. */
function countStalls(instructions: readonly Instruction[], aliasing: Aliasing): number {
  if (weightOf(instructions[0].block) === 1) return 0;
  const stores = instructions.filter(({ opcode }) => opcode === 'store');
  const straddles = (load: Instruction, store: Instruction): boolean => {
    const bytes = accessedLocation(load).size ?? 0;
    const distance = Math.abs(Number(aliasing.distance(accessedPointer(load), accessedPointer(store))));
    return distance < STORES_IN_FLIGHT * bytes && distance % bytes !== 0;
  };
  return instructions.filter(
    (load) => load.opcode === 'load' && load.type.kind === 'vector' && stores.some((store) => straddles(load, store)),
  ).length;
}
