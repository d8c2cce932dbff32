/** Sentences to end a verdict with, if it rests on types. */
import { type Aliasing, accessedLocation } from '../../analysis/aliasing';
import type { Evolution } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { isSimpleAccess } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { mention } from '../../ir/printer';
import type { Instruction } from '../../ir/values';

function inWords(access: Instruction): string {
  if (access.opcode === 'load') return `the load of ${mention(access)}`;
  return `the store to ${mention(access.origin.expression ? access : access.operands[1])}`;
}

/** For the answers that `aliasing` has given since its `apartByType` was cleared. */
export function noteOnTypes({ apartByType }: Aliasing): string {
  if (!apartByType) return '';
  return ` This rests on strict aliasing: only their types keep ${apartByType.map(inWords).join(' and ')} apart.`;
}

/** If only types keep one of `subjects`, or else one of the stores, apart from another access of the loop. */
export function strictAliasingNote(loop: Loop, { aliasing, fn }: Evolution, subjects?: readonly Instruction[]): string {
  if (!fn.hasStrictAliasing) return '';
  const isTagged = (each: Instruction) => each.metadata.length > 0 && isSimpleAccess(each);
  if (subjects && !subjects.some(isTagged)) return '';
  const accesses = instructionsIn(loop.blocks).filter(isTagged);
  const stores = accesses.filter(({ opcode }) => opcode === 'store');
  aliasing.apartByType = undefined;
  for (const subject of subjects?.filter(isTagged) ?? stores) {
    for (const other of subject.opcode === 'store' ? accesses : stores) {
      aliasing.alias(accessedLocation(subject), accessedLocation(other), loop);
      if (aliasing.apartByType) return noteOnTypes(aliasing);
    }
  }
  return '';
}

/** For a verdict that takes some of the loop's loads to be invariant. */
export function noteOnInvariance(loop: Loop, evolution: Evolution): string {
  const isSteady = (load: Instruction) => load.opcode === 'load' && evolution.invarianceIn(loop).isInvariant(load);
  return strictAliasingNote(loop, evolution, instructionsIn(loop.blocks).filter(isSteady));
}
