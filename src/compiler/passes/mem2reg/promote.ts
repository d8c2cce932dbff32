/** Builds SSA form for variables that are only loaded and stored whole. After Cytron and others. */

import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { poison, undef } from '../../ir/constants';
import type { Block, IrFunction } from '../../ir/function';
import { appended } from '../../ir/lists';
import type { Type } from '../../ir/types';
import { ValueTable } from '../../ir/value-table';
import type { Instruction, Value } from '../../ir/values';
import { foldInstruction } from '../simplify';

interface Variable {
  readonly alloca: Instruction;
  readonly type: Type;
  /** Its value at the place that the walk has reached. */
  current: Value;
}

interface Merge {
  readonly phi: Instruction;
  readonly variable: Variable;
}

/** Each alloca's users are loads, stores and lifetime markers. Gives the number of phis that it adds. */
export function promote(
  fn: IrFunction,
  allocas: ReadonlyMap<Instruction, Type>,
  joins: ReadonlyMap<Instruction, readonly Block[]>,
): number {
  const tree = dominatorsOf(fn);
  const variables = new ValueTable<Variable>();
  const phis: Instruction[] = [];
  /** By block id. */
  const merges = new Array<Merge[] | undefined>(fn.blockIdLimit);
  for (const [alloca, type] of allocas) {
    const variable = { alloca, type, current: undef(type) };
    variables.set(alloca, variable);
    for (const join of joins.get(alloca) ?? []) {
      const phi = Builder.atEnd(join, alloca.origin).phi(type, alloca.name.replace(/\.addr$/, ''));
      merges[join.id] = appended(merges[join.id], { phi, variable });
      phis.push(phi);
    }
  }

  const overwritten: { variable: Variable; old: Value; block: Block }[] = [];
  const assign = (variable: Variable, value: Value, block: Block) => {
    overwritten.push({ variable, old: variable.current, block });
    variable.current = value;
  };
  for (const block of tree.preOrder()) {
    for (let last = overwritten.at(-1); last && !tree.dominates(last.block, block); last = overwritten.at(-1)) {
      last.variable.current = last.old;
      overwritten.pop();
    }
    for (const { phi, variable } of merges[block.id] ?? []) assign(variable, phi, block);
    for (let instruction = block.first, next: Instruction | undefined; instruction; instruction = next) {
      const { opcode, operands } = instruction;
      next = instruction.next;
      const place = operands.length - (opcode === 'call' ? 2 : 1);
      const pointer = place >= 0 ? operands[place] : undefined;
      const variable = pointer?.kind === 'instruction' ? variables.get(pointer) : undefined;
      if (!variable) continue;
      if (opcode !== 'load') assign(variable, opcode === 'store' ? operands[0] : undef(variable.type), block);
      instruction.replaceAllUsesWith(variable.current);
      instruction.erase();
    }
    for (const successor of block.successors) {
      for (const { phi, variable } of merges[successor.id] ?? []) phi.addIncoming(variable.current, block);
    }
  }

  for (const phi of phis) {
    for (const block of phi.block.predecessors) if (!tree.isReachable(block)) phi.addIncoming(poison(phi.type), block);
  }
  for (const alloca of allocas.keys()) {
    for (const unreachable of alloca.users()) unreachable.replaceWith(poison(unreachable.type));
    alloca.erase();
  }
  return prunePhis(fn, new Set(phis));
}

/** Erases the new phis that only other new phis use, and those that choose nothing. Gives the number left. */
function prunePhis(fn: IrFunction, phis: ReadonlySet<Instruction>): number {
  const live = new Set([...phis].filter((phi) => phi.hasUser((user) => !phis.has(user))));
  for (const phi of live) {
    for (const incoming of phi.operands) if (incoming.kind === 'instruction' && phis.has(incoming)) live.add(incoming);
  }
  for (const phi of phis) if (!live.has(phi)) phi.erase();

  const pending = [...live];
  for (let phi = pending.pop(); phi; phi = pending.pop()) {
    const only = live.has(phi) && foldInstruction(phi, fn);
    if (!only) continue;
    for (const user of phi.users()) pending.push(user);
    live.delete(phi);
    phi.replaceWith(only);
  }
  return live.size;
}
