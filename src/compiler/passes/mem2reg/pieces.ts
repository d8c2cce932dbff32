/** Cuts an alloca into pieces, each of which will live in one register. */

import { accessedType } from '../../analysis/aliasing';
import type { DataLayout } from '../../ir/data-layout';
import { elementOf, intType, isAggregate, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { isWholeBytes } from '../simplify/memory';
import type { Access, Refusal } from './accesses';

const MAX_PIECES = 64;
/** A piece that is read in several ways and has no vector type is an integer of at most this many bytes. */
const MAX_INTEGER_BYTES = 16;

export interface Piece {
  readonly start: number;
  readonly end: number;
  readonly type: Type;
  /** No load or store says what these bytes are. */
  readonly isGuessed?: boolean;
}

export interface Leaf extends Piece {
  /** For `extractvalue` and `insertvalue`. */
  readonly path: readonly number[];
}

/** The scalars and vectors inside a type, unless there are too many. */
export function leavesOf(whole: Type, layout: DataLayout): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  const pending = [{ type: whole, start: 0, path: [] as number[] }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { type, start, path } = next;
    if (!isAggregate(type)) {
      leaves.push({ type, start, path, end: start + layout.storeSize(type) });
      continue;
    }
    const count = type.kind === 'struct' ? type.fields.length : type.length;
    if (leaves.length + pending.length + count > MAX_PIECES) return undefined;
    for (let index = layout.storeSize(type) === 0 ? -1 : count - 1; index >= 0; index--) {
      const member = type.kind === 'struct' ? type.fields[index] : type.element;
      const offset =
        type.kind === 'struct' ? layout.structLayout(type).offsets[index] : index * layout.allocSize(member);
      pending.push({ type: member, start: start + offset, path: [...path, index] });
    }
  }
  return leaves;
}

interface Group {
  readonly start: number;
  end: number;
  readonly members: Piece[];
}

/** Overlapping loads and stores must share a register. */
function groupOverlapping(ranges: readonly Piece[]): Group[] {
  const groups: Group[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = groups.at(-1);
    if (last && range.start < last.end) {
      last.end = Math.max(last.end, range.end);
      last.members.push(range);
    } else groups.push({ start: range.start, end: range.end, members: [range] });
  }
  return groups;
}

function chooseType({ start, end, members }: Group, isCut: boolean, layout: DataLayout): Type | undefined {
  const whole = members.filter((member) => member.start === start && member.end === end).map(({ type }) => type);
  if (!isCut && whole.length === members.length && whole.every((type) => type === whole[0])) return whole[0];
  const isConvertible = (type: Type) =>
    isWholeBytes(type, layout) && (type.kind === 'pointer' || elementOf(type).kind !== 'pointer');
  if (!members.every(({ type }) => isConvertible(type))) return undefined;
  const vectors = whole.filter((type) => type.kind === 'vector');
  const suitsParts = (vector: Type) => members.some(({ type }) => type === elementOf(vector));
  const vector = vectors.find(suitsParts) ?? vectors[0];
  if (vector) return vector;
  if (!isCut && whole.length === members.length) return whole.find((type) => type.kind === 'pointer') ?? whole[0];
  return end - start <= MAX_INTEGER_BYTES ? intType((end - start) * 8) : undefined;
}

/** Covers bytes that only block operations touch: by the declared fields where they fit, else by integers. */
function fillGap(start: number, end: number, fields: readonly Leaf[], into: Piece[]): void {
  for (let at = start; at < end && into.length <= MAX_PIECES; ) {
    const field = fields.find((leaf) => leaf.start >= at && leaf.end <= end);
    const room = (field?.start ?? end) - at;
    const size = [8, 4, 2, 1].find((bytes) => bytes <= room && at % bytes === 0) ?? 0;
    const piece = field && room === 0 ? field : { start: at, end: at + size, type: intType(size * 8) };
    into.push({ ...piece, isGuessed: true });
    at = piece.end;
  }
}

export function choosePieces(alloca: Instruction, accesses: readonly Access[], layout: DataLayout): Piece[] | Refusal {
  const tooLarge: Refusal = { at: alloca, code: 'too-large', reason: `it would need over ${MAX_PIECES} registers` };
  const typed: Piece[] = [];
  const blocks: Access[] = [];
  for (const access of accesses) {
    if (access.kind !== 'load' && access.kind !== 'store') {
      blocks.push(access);
      continue;
    }
    const leaves = leavesOf(accessedType(access.instruction), layout);
    if (!leaves) return tooLarge;
    for (const { start, end, type } of leaves)
      typed.push({ start: access.start + start, end: access.start + end, type });
  }
  const groups = groupOverlapping(typed);
  const cuts = [...new Set(blocks.flatMap(({ start, end }) => [start, end]))];
  if (groups.length > MAX_PIECES || cuts.length > MAX_PIECES) return tooLarge;

  const pieces: Piece[] = [];
  for (const group of groups) {
    const { start, end } = group;
    const type = chooseType(
      group,
      cuts.some((cut) => cut > start && cut < end),
      layout,
    );
    const isCopied = blocks.some((block) => block.start < end && block.end > start);
    if (!type || (isCopied && !isWholeBytes(type, layout))) {
      return {
        at: alloca,
        code: 'mixed-types',
        reason: `no one type holds bytes ${start} to ${end - 1} for all their uses`,
      };
    }
    pieces.push({ start, end, type });
  }

  // Rust declares every variable as an array of bytes.
  const isField = ({ type }: Leaf) => isWholeBytes(type, layout) && type !== intType(8);
  const fields = (leavesOf(alloca.elementType as Type, layout) ?? []).filter(isField);
  const edges = [...new Set(cuts.concat(groups.flatMap(({ start, end }) => [start, end])))].sort((a, b) => a - b);
  for (let index = 1; index < edges.length; index++) {
    const [start, end] = [edges[index - 1], edges[index]];
    const covers = (range: Group | Access) => range.start <= start && range.end >= end;
    const isCopiedOut = blocks.some((block) => block.kind === 'copy-out' && covers(block));
    if (isCopiedOut && !groups.some(covers)) fillGap(start, end, fields, pieces);
  }
  return pieces.length > MAX_PIECES ? tooLarge : pieces.sort((a, b) => a.start - b.start);
}
