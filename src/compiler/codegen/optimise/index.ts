/** Clean-up on machine code in SSA form. Selection works a block at a time, so it leaves repeats and invariants. */
import { removeUnreachableBlocks } from '../control-flow';
import type { MachineFunction } from '../machine';
import type { Target } from '../target';
import { defaultProcessor } from '../timing/processor';
import { Candidates } from './candidates';
import { removeDeadInstructions } from './dead-code';
import { addPreheaders, hoistInvariants } from './hoist';
import { mergeEqualInstructions } from './merge';
import { placePhiConstants } from './phi-constants';

export function optimiseMachineCode(fn: MachineFunction, target: Target): void {
  removeUnreachableBlocks(fn);
  removeDeadInstructions(fn);
  addPreheaders(fn, target);
  const candidates = new Candidates(fn);
  mergeEqualInstructions(fn, candidates);
  // Copies from the two arms of a branch meet only in the preheader.
  if (hoistInvariants(fn, candidates, defaultProcessor(target))) mergeEqualInstructions(fn, candidates);
  if (fn.blocks.length > 1) placePhiConstants(fn, target, candidates);
}
