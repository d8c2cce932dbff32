/**
 * Frees variables whose address goes into a select or a phi, by choosing between the accesses instead.
 *
 *   %p = select %c, %a, %b;  %v = load %p   =>   %v = %c ? load %a : load %b
 *
 * Each access runs exactly when it did. `simplify-cfg` makes a select of the branch again, where that is safe.
 */
import { splitConstantOffset } from '../../analysis/dereferenceable';
import { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { splitBlock, splitEdge } from '../../ir/edges';
import { eraseDeadTree, hasSideEffects, isSimpleAccess, isVolatile } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import type { Instruction, Use, Value } from '../../ir/values';

const MAX_POINTERS = 16;
const MAX_WAYS = 8;
const MAX_INSTRUCTIONS_CROSSED = 32;

export const isChoice = ({ opcode, type }: Instruction): boolean =>
  (opcode === 'select' || opcode === 'phi') && type.kind === 'pointer';

/** Whether the load could as well run on the way into the phi's block. */
function opensBlock(load: Instruction, { block, incoming }: Instruction): boolean {
  if (load.opcode !== 'load' || load.block !== block || incoming.length > MAX_WAYS) return false;
  let crossed = 0;
  for (let above = load.previous; above; above = above.previous)
    if (++crossed > MAX_INSTRUCTIONS_CROSSED || hasSideEffects(above)) return false;
  return incoming.every(({ terminator }) => terminator.opcode === 'br' || terminator.opcode === 'switch');
}

function isAddressUse({ user, index }: Use): boolean {
  if (isSimpleAccess(user)) return index === user.operands.length - 1;
  return user.opcode === 'call' && !!intrinsicOf(user)?.block && !isVolatile(user) && isConstant(user.operands[2]);
}

/** The accesses at constant offsets from `choice`, and the further choices that it goes into, if there is nothing else. */
function usesOf(choice: Instruction): { accesses: Use[]; choices: Instruction[] } | undefined {
  const accesses: Use[] = [];
  const choices: Instruction[] = [];
  const pointers = [choice];
  for (const pointer of pointers) {
    for (const use of pointer.uses()) {
      const { user } = use;
      const isOffset = user.opcode === 'getelementptr' && user.operands.slice(1).every(isConstant);
      if (isOffset && user.type.kind === 'pointer' && pointers.length < MAX_POINTERS) pointers.push(user);
      else if (isChoice(user)) choices.push(user);
      else if (isAddressUse(use) && (choice.opcode === 'select' || opensBlock(user, choice))) accesses.push(use);
      else return undefined;
    }
  }
  return { accesses, choices };
}

/** `choice` and those that it goes into, the last first. Undefined if one of them cannot be taken apart. */
export function chainOf(choice: Instruction): Instruction[] | undefined {
  const chain = [choice];
  for (const link of chain) {
    const uses = usesOf(link);
    // A cycle, such as a pointer that walks through an array, ends here too.
    if (!uses || chain.length + uses.choices.length > MAX_POINTERS) return undefined;
    chain.push(...uses.choices);
  }
  return chain.reverse();
}

function branchAround(access: Instruction, { operands: [condition] }: Instruction): Block[] {
  const head = access.block;
  const fn = head.parent;
  // Outside the entry block, a variable would be allocated as the function runs.
  for (const alloca of head === fn.entry ? head.instructions() : []) {
    if (alloca.opcode === 'alloca' && alloca.operands.every(isConstant) && access.precedes(alloca))
      alloca.moveBefore(access);
  }
  const join = splitBlock(access, 'chosen');
  const arms = ['chosen.true', 'chosen.false'].map((name) => fn.addBlock(name, join));
  head.terminator.erase();
  Builder.atEnd(head, access.origin).branch(condition, arms[0], arms[1]);
  for (const arm of arms) Builder.atEnd(arm, access.origin).jump(join);
  return arms;
}

function edgesInto({ block, incoming }: Instruction): Block[] {
  return [...incoming].map((from) => (from.successors.length > 1 ? splitEdge(from, block, 'chosen') : from));
}

function rewrite({ user: access, index }: Use, choice: Instruction): void {
  const pointer = access.operands[index];
  const { base, offset } = splitConstantOffset(pointer, access.block.parent.module.layout);
  if (base !== choice) return;
  const isPhi = choice.opcode === 'phi';
  const ways = isPhi ? edgesInto(choice) : branchAround(access, choice);
  const merged = access.isUsed ? Builder.before(access).phi(access.type) : undefined;
  for (const [way, block] of ways.entries()) {
    const b = Builder.before(block.terminator, access.origin);
    const chosen = isPhi ? choice.incomingFrom(block) : choice.operands[1 + way];
    const address: Value = offset === 0n ? chosen : b.offset(chosen, offset);
    const copy = b.insert(access.copy(access.operands.with(index, address)));
    merged?.addIncoming(copy, block);
  }
  if (merged) access.replaceWith(merged);
  else access.erase();
  eraseDeadTree(pointer);
}

/** Gives whether it changed anything. */
export function resolveChoice(choice: Instruction): boolean {
  const fn = choice.parent?.parent;
  if (!fn) return false;
  const { revision } = fn;
  for (const link of chainOf(choice) ?? []) {
    for (const use of (link.parent && usesOf(link)?.accesses) ?? []) if (use.user.parent) rewrite(use, link);
    eraseDeadTree(link);
  }
  return fn.revision !== revision;
}
