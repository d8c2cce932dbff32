/** The one loop cloner, and the chains of copies that peeling and unrolling make with it. */

import { LOOP_METADATA } from '../../analysis/loop-hints';
import { Builder } from '../../ir/builder';
import { CloneMap, cloneBlocks } from '../../ir/clone';
import { zero } from '../../ir/constants';
import { replaceWithJump, splitEdge } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { Flag } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import { derivedName, type LoopForm, moveHints } from './form';

export interface LoopCopy extends LoopForm {
  readonly map: CloneMap;
}

/**
 * Copies the loop to before `anchor`. The copy has a preheader of its own, which nothing reaches yet. It starts from
 * the same values, and leaves to the same exits, whose phis learn of it.
 */
export function cloneLoop(form: LoopForm, suffix: string, anchor: Block | undefined): LoopCopy {
  const fn = form.header.parent;
  const map = new CloneMap();
  const preheader = fn.addBlock(derivedName(form.header, `${suffix}.preheader`), anchor);
  map.blocks.set(form.preheader, preheader);
  cloneBlocks(form.blocks, fn, { map, suffix: `.${suffix}`, ...(anchor && { anchor }) });
  Builder.atEnd(preheader, form.preheader.terminator.origin).jump(map.block(form.header));
  const exits = new Set(form.exits);
  for (const block of form.blocks) {
    for (const exit of block.successors.filter((successor) => exits.has(successor))) {
      for (const phi of exit.phis()) phi.addIncoming(map.value(phi.incomingFrom(block)), map.block(block));
    }
  }
  const blocks = form.blocks.map((block) => map.block(block));
  return { preheader, header: map.block(form.header), latch: map.block(form.latch), blocks, exits: form.exits, map };
}

/** Replaces the header's phis by `values`. Gives what they would have become in the next iteration. */
function startFrom({ header, latch }: LoopForm, values: readonly Value[]): Value[] {
  const phis = header.phis();
  for (const [index, phi] of phis.entries()) phi.replaceAllUsesWith(values[index]);
  const carried = phis.map((phi) => phi.incomingFrom(latch));
  for (const phi of phis) phi.erase();
  return carried;
}

function valuesFrom(from: Block, header: Block): Value[] {
  return header.phis().map((phi) => phi.incomingFrom(from));
}

function dropHints({ latch: { terminator } }: LoopForm): void {
  terminator.metadata = terminator.metadata.filter(({ kind }) => kind !== LOOP_METADATA);
}

/** Runs the first iteration in a copy before the loop. Gives the copy, which has no back edge and no preheader. */
export function peelIteration(form: LoopForm): LoopCopy {
  const { preheader, header } = form;
  const copy = cloneLoop(form, 'peeled', header);
  const carried = startFrom(copy, valuesFrom(preheader, header));
  copy.preheader.erase();
  preheader.terminator.replaceTarget(header, copy.header);
  copy.latch.terminator.replaceTarget(copy.header, header);
  dropHints(copy);
  for (const [index, phi] of header.phis().entries()) {
    phi.setIncomingFrom(preheader, carried[index]);
    phi.replaceIncomingBlock(preheader, copy.latch);
  }
  return copy;
}

/** Runs the last iteration in a copy after the loop, which leaves only at its latch, after `backEdges` trips round. */
export function peelLastIteration(form: LoopForm, backEdges: Value): LoopForm {
  const { first, rest } = stopAfter(form, backEdges, 'last');
  dropHints(rest);
  decideExit(rest.latch, form, true);
  return first;
}

/** The loop, which leaves only at its latch, stops after `count` iterations. A copy does the rest, which is at least one. */
export function stopAfter(form: LoopForm, count: Value, suffix: string): { first: LoopForm; rest: LoopCopy } {
  const { header, latch, blocks, exits } = form;
  const { origin } = latch.terminator;
  const preheader = splitEdge(form.preheader, header, derivedName(header, 'preheader'));
  const copy = cloneLoop({ ...form, preheader }, suffix, blocks[blocks.length - 1].next);
  const joined = header.phis().map((phi) => {
    const value = Builder.atEnd(copy.preheader, phi.origin).phi(phi.type, phi.name);
    value.addIncoming(phi.incomingFrom(preheader), form.preheader);
    value.addIncoming(phi.incomingFrom(latch), latch);
    return [copy.map.value(phi) as Instruction, value] as const;
  });
  for (const [phi, value] of joined) phi.setIncomingFrom(copy.preheader, value);

  form.preheader.terminator.erase();
  const entry = Builder.atEnd(form.preheader, origin);
  entry.branch(entry.icmp('eq', count, 0), copy.preheader, preheader);
  for (const phi of exits[0].phis()) phi.removeIncoming(latch);
  const old = latch.terminator;
  const counter = Builder.atEnd(header, origin).phi(count.type, 'iteration');
  old.detach();
  const end = Builder.atEnd(latch, origin);
  const next = end.named('iteration.next', end.add(counter, 1, Flag.nuw));
  counter.addIncoming(zero(count.type), preheader);
  counter.addIncoming(next, latch);
  moveHints(old, end.branch(end.icmp('eq', next, count), copy.preheader, header));
  old.erase();
  return { first: { ...form, preheader, exits: [copy.preheader] }, rest: copy };
}

/** Makes each trip round the loop run `factor` iterations, each with its own exits. Gives them in order. */
export function repeatBody(form: LoopForm, factor: number): LoopCopy[] {
  const { header } = form;
  const anchor = form.blocks[form.blocks.length - 1].next;
  const copies = [{ ...form, map: new CloneMap() }];
  for (let index = 1; index < factor; index++) copies.push(cloneLoop(form, `${index}`, anchor));

  let carried = valuesFrom(form.latch, header);
  for (let index = 1; index < factor; index++) {
    const [previous, copy] = [copies[index - 1], copies[index]];
    carried = startFrom(copy, carried);
    copy.preheader.erase();
    previous.latch.terminator.replaceTarget(previous.header, copy.header);
    moveHints(previous.latch.terminator, copy.latch.terminator);
  }
  const last = copies[factor - 1];
  last.latch.terminator.replaceTarget(last.header, header);
  for (const [index, phi] of header.phis().entries()) {
    phi.setIncomingFrom(form.latch, carried[index]);
    phi.replaceIncomingBlock(form.latch, last.latch);
  }
  return copies;
}

/** Makes the two-way branch that ends `exiting` always leave the loop, or never. */
export function decideExit(exiting: Block, { exits }: LoopForm, leaves: boolean): void {
  const { terminator } = exiting;
  const target = terminator.targets.find((block) => exits.includes(block) === leaves) as Block;
  replaceWithJump(exiting, target);
  if (!leaves) moveHints(terminator, exiting.terminator);
}

/** Replaces a loop that runs exactly `trips` times by as many copies. `exits` has the iteration in which each leaves. */
export function unrollCompletely(form: LoopForm, trips: number, exits: ReadonlyMap<Block, bigint>): LoopCopy[] {
  const copies = repeatBody(form, trips);
  for (const [iteration, copy] of copies.entries()) {
    for (const [exiting, leavesAt] of exits) decideExit(copy.map.block(exiting), form, leavesAt === BigInt(iteration));
  }
  return copies;
}
