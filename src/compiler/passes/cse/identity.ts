/** When two instructions compute the same thing, and how one then stands in for the other. */
import { commonTag } from '../../analysis/type-aliasing';
import type { Attributes } from '../../ir/attributes';
import { attachment } from '../../ir/metadata/node';
import { isCommutative } from '../../ir/opcodes';
import type { CallSite, Instruction } from '../../ir/values';

function sameList<T>(a: readonly T[], b: readonly T[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

const spell = (attributes: Attributes | undefined) => attributes?.map(({ text }) => text).join(' ') ?? '';

function spellSite(site: CallSite | undefined): string {
  const onArguments = site?.argumentAttributes?.map(spell).join(',').replace(/,+$/, '') ?? '';
  return `${site?.convention}|${spell(site?.resultAttributes)}|${onArguments}`;
}

/** Flags, alignment and metadata aside. Whether they may see different memory is the caller's concern. */
export function isSameOperation(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type || a.predicate !== b.predicate) return false;
  if (a.elementType !== b.elementType || !sameList(a.indices, b.indices)) return false;
  if (a.opcode === 'phi' && (a.parent !== b.parent || !sameList(a.incoming, b.incoming))) return false;
  if (!sameList(a.operands, b.operands)) {
    return isCommutative(a.opcode) && a.operands[0] === b.operands[1] && a.operands[1] === b.operands[0];
  }
  return a.call === b.call || spellSite(a.call) === spellSite(b.call);
}

/** Leaves `kept` with only the promises that `other` makes too. */
export function keepCommonPromises(kept: Instruction, other: Instruction): void {
  kept.flags &= other.flags;
  if (kept.metadata.length === 0) return;
  kept.metadata = kept.metadata.flatMap(({ kind, node }) => {
    const theirs = attachment(other, kind);
    const isMergeable = kind === 'tbaa' && theirs && theirs !== node;
    const common = isMergeable ? commonTag(node, theirs, kept.block.parent.module.metadata) : theirs === node && node;
    return common ? [{ kind, node: common }] : [];
  });
}

export function mergeInto(kept: Instruction, duplicate: Instruction): void {
  keepCommonPromises(kept, duplicate);
  duplicate.replaceWith(kept);
}
