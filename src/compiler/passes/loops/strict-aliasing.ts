import { accessedLocation } from '../../analysis/aliasing';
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

/** A sentence to end a verdict with, if only types keep one of `subjects` apart from another access of the loop. */
export function strictAliasingNote(loop: Loop, { aliasing, fn }: Evolution, subjects?: readonly Instruction[]): string {
  if (!fn.hasStrictAliasing) return '';
  const isTagged = (each: Instruction) => each.metadata.length > 0 && isSimpleAccess(each);
  if (subjects && !subjects.some(isTagged)) return '';
  const accesses = instructionsIn(loop.blocks).filter(isTagged);
  const stores = accesses.filter(({ opcode }) => opcode === 'store');
  for (const subject of subjects?.filter(isTagged) ?? stores) {
    const other = (subject.opcode === 'store' ? accesses : stores).find((each) =>
      aliasing.areApartByTypeAlone(accessedLocation(subject), accessedLocation(each), loop),
    );
    if (other)
      return ` This rests on strict aliasing: only their types keep ${inWords(subject)} and ${inWords(other)} apart.`;
  }
  return '';
}
