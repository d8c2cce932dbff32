/**
 * Whether the `!tbaa` tags of two accesses keep them apart, by the rules of LLVM's TypeBasedAliasAnalysis.
 *
 * A tag is a base type, the scalar type that is accessed, and its offset in the base. A type is a name and its fields,
 * each a type and an offset; a scalar's one field is its parent, such as `char`. The experimental form of types, which
 * has sizes, proves nothing here.
 */

import { intConstant } from '../ir/constants';
import { range } from '../ir/lists';
import { asInteger, asNode, attachment, type MetadataNode } from '../ir/metadata/node';
import type { MetadataTable } from '../ir/metadata/table';
import { i64 } from '../ir/types';
import type { Instruction } from '../ir/values';

interface Tag {
  readonly base: MetadataNode;
  readonly access: MetadataNode;
  readonly offset: bigint;
}

/** Far beyond real programs. It ends the walk through types that are written in a circle. */
const MAX_DEPTH = 100;

const isNamed = (type: MetadataNode | undefined): type is MetadataNode => typeof type?.operands[0] === 'string';

function readTag(node: MetadataNode): Tag | undefined {
  // Before LLVM 3.4 an access named its type alone.
  if (typeof node.operands[0] === 'string') return { base: node, access: node, offset: 0n };
  const [base, access] = node.operands.map(asNode);
  const offset = asInteger(node.operands[2])?.bits;
  return isNamed(base) && isNamed(access) && offset !== undefined ? { base, access, offset } : undefined;
}

function ancestry(scalar: MetadataNode): MetadataNode[] {
  const types = [scalar];
  for (let type = asNode(scalar.operands[1]); type && types.length < MAX_DEPTH; type = asNode(type.operands[1]))
    types.push(type);
  return types;
}

/** The field that holds the byte at `offset`. */
function fieldAt({ operands }: MetadataNode, offset: bigint): { type: MetadataNode | undefined; start: bigint } {
  const startOf = (index: number) => asInteger(operands[index + 1])?.bits ?? 0n;
  let index = 1;
  while (index + 2 < operands.length && startOf(index + 2) <= offset) index += 2;
  return { type: asNode(operands[index]), start: startOf(index) };
}

/** If `inner` may be of an object inside that of `outer`, whether the two may then overlap. */
function overlapAsPart(outer: Tag, inner: Tag, common: MetadataNode): boolean | undefined {
  if (outer.base === outer.access && outer.access === common) return true;
  let type: MetadataNode | undefined = outer.base;
  for (let depth = 0, { offset } = outer; type; depth++) {
    if (depth === MAX_DEPTH) return true;
    if (type === inner.base) return offset === inner.offset || type === outer.access || inner.base === inner.access;
    const field = fieldAt(type, offset);
    type = field.type;
    offset -= field.start;
  }
  return undefined;
}

/** Types with different roots belong to different languages, which promise each other nothing. */
function commonType(a: Tag, b: Tag): MetadataNode | undefined {
  const others = ancestry(b.access);
  return ancestry(a.access).find((type) => others.includes(type));
}

function deriveApartness(first: MetadataNode, second: MetadataNode): boolean {
  const [a, b] = [readTag(first), readTag(second)];
  if (!a || !b) return false;
  const common = commonType(a, b);
  return common !== undefined && !(overlapAsPart(a, b, common) ?? overlapAsPart(b, a, common));
}

/** A tag that is true of an access with either of these. */
export function commonTag(first: MetadataNode, second: MetadataNode, table: MetadataTable): MetadataNode | undefined {
  const [a, b] = [readTag(first), readTag(second)];
  const type = a && b && commonType(a, b);
  // The root is no type to access.
  return type && asNode(type.operands[1]) ? table.tuple([type, type, intConstant(i64, 0)]) : undefined;
}

const answers = new WeakMap<MetadataNode, Map<MetadataNode, boolean>>();

/** What a copy of a struct says of each field: its bytes, and its tag. */
export function copiedFields(copy: Instruction): { start: number; end: number; tag: MetadataNode | undefined }[] {
  const list = attachment(copy, 'tbaa.struct')?.operands ?? [];
  return range(Math.floor(list.length / 3)).map((field) => {
    const [start, size] = [0, 1].map((part) => Number(asInteger(list[3 * field + part])?.bits));
    return { start, end: start + size, tag: asNode(list[3 * field + 2]) };
  });
}

export const areTypesApart = (a: Instruction, b: Instruction): boolean =>
  areTagsApart(attachment(a, 'tbaa'), attachment(b, 'tbaa'));

export function areTagsApart(first: MetadataNode | undefined, second: MetadataNode | undefined): boolean {
  if (!first || !second || first === second) return false;
  const known = answers.get(first) ?? new Map<MetadataNode, boolean>();
  const answer = known.get(second) ?? deriveApartness(first, second);
  answers.set(first, known.set(second, answer));
  return answer;
}
