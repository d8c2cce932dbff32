/**
 * The form that every loop transformation starts from: one preheader, one latch, exits that only the loop reaches,
 * and phis in those exits for every value that is used afterwards.
 */

import { hintsOf, hintsOfBranch, LOOP_METADATA, setHints } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { landingPadOf, splitAfterPad } from '../../ir/exceptions';
import type { Block } from '../../ir/function';
import { appended } from '../../ir/lists';
import type { Instruction, Use } from '../../ir/values';
import { jumpTarget } from '../simplify-cfg/sweep';
import { blockOfUse, SsaUpdater } from './ssa-updater';

export interface LoopForm {
  /** Ends in a plain jump to the header. */
  readonly preheader: Block;
  readonly header: Block;
  readonly latch: Block;
  /** In reverse post-order. */
  readonly blocks: readonly Block[];
  readonly exits: readonly Block[];
}

/** `%stem.suffix`, or no name if the stem has none. */
export function derivedName({ name }: { readonly name: string }, suffix: string): string {
  return name && `${name}.${suffix}`;
}

/** Sends the edges from `sources` to `target` through one new block, placed before `anchor`. */
function mergeEdges(sources: readonly Block[], target: Block, name: string, anchor: Block | undefined): Block {
  const merged = target.parent.addBlock(name, anchor);
  const builder = Builder.atEnd(merged, sources[0].terminator.origin);
  for (const phi of target.phis()) {
    const values = sources.map((source) => phi.incomingFrom(source));
    let [value] = values;
    if (values.some((other) => other !== value)) {
      const choice = Builder.atEnd(merged, phi.origin).phi(phi.type, phi.name);
      for (const [index, source] of sources.entries()) choice.addIncoming(values[index], source);
      value = choice;
    }
    for (const source of sources.slice(1)) phi.removeIncoming(source);
    phi.setIncomingFrom(sources[0], value);
    phi.replaceIncomingBlock(sources[0], merged);
  }
  for (const source of sources) source.terminator.replaceTarget(target, merged);
  builder.jump(target);
  return merged;
}

/** Gives `sources` a landing pad of their own, which goes on to what follows the one that they shared. */
function copyPad(sources: readonly Block[], pad: Instruction, name: string): Block {
  const shared = pad.block;
  const { body, twins } = splitAfterPad(pad);
  const own = mergeEdges(sources, shared, name, body);
  const copy = own.insert(pad.copy(), own.terminator);
  own.terminator.setTarget(0, body);
  for (const [value, twin] of twins) {
    twin.addIncoming(value === pad ? copy : value.incomingFrom(own), own);
    if (value !== pad) value.removeIncoming(own);
  }
  return own;
}

export function ensurePreheader(loop: Loop): Block {
  const { header, soleEntry } = loop;
  if (soleEntry && jumpTarget(soleEntry)) return soleEntry;
  const entries = header.predecessors.filter((block) => !loop.contains(block));
  return mergeEdges(entries, header, derivedName(header, 'preheader'), header);
}

/** Moves the `llvm.loop` hints of one branch to another. */
export function moveHints(from: Instruction, to: Instruction): void {
  const hints = from.metadata.filter(({ kind }) => kind === LOOP_METADATA);
  if (hints.length === 0) return;
  from.metadata = from.metadata.filter(({ kind }) => kind !== LOOP_METADATA);
  to.metadata = to.metadata.filter(({ kind }) => kind !== LOOP_METADATA).concat(hints);
}

/** Call it once, and only when about to transform the loop, which `structuralObstacle` must have passed. */
export function establishForm(loop: Loop): LoopForm {
  const { header } = loop;
  const preheader = ensurePreheader(loop);
  const blocks = loop.blocks.slice();
  const exits = loop.exitBlocks().map((exit) => {
    const sources = exit.predecessors.filter((block) => loop.contains(block));
    if (sources.length === exit.predecessors.length) return exit;
    const pad = landingPadOf(exit);
    const name = derivedName(header, 'exit');
    return pad ? copyPad(sources, pad, name) : mergeEdges(sources, exit, name, blocks[blocks.length - 1].next);
  });
  let [latch] = loop.latches;
  if (loop.latches.length > 1) {
    const hints = hintsOf(loop);
    latch = mergeEdges(loop.latches, header, derivedName(header, 'latch'), blocks[blocks.length - 1].next);
    for (const old of loop.latches) moveHints(old.terminator, latch.terminator);
    if (hintsOfBranch(latch.terminator).has('mustprogress') && !hints.has('mustprogress'))
      setHints(latch.terminator, hints);
    blocks.push(latch);
  }
  const form = { preheader, header, latch, blocks, exits };
  closeLoop(form);
  return form;
}

function closeLoop({ blocks, exits }: LoopForm): void {
  const inside = new Set(blocks);
  for (const block of blocks) {
    for (let value = block.first; value; value = value.next) {
      let outside: Use[] | undefined;
      for (let use = value.firstUse; use; use = use.next) {
        if (blockOfUse(use) !== block && !inside.has(blockOfUse(use))) outside = appended(outside, use);
      }
      if (outside) closeValue(value, outside, exits);
    }
  }
}

function closeValue(value: Instruction, outside: readonly Use[], exits: readonly Block[]): void {
  const closers = new Map<Block, Instruction>();
  const updater = new SsaUpdater(value, (exit) => {
    if (!exits.includes(exit)) return undefined;
    const closer = closers.get(exit) ?? closingPhi(value, exit);
    closers.set(exit, closer);
    return closer;
  });
  for (const use of outside)
    use.user.setOperand(use.index, updater.atEnd(exits.length === 1 ? exits[0] : blockOfUse(use)));
  updater.finish();
}

function closingPhi(value: Instruction, exit: Block): Instruction {
  const phi = Builder.atEnd(exit, value.origin).phi(value.type, derivedName(value, 'last'));
  for (const from of exit.predecessors) phi.addIncoming(value, from);
  return phi;
}
