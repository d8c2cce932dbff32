/** Replaces an alloca by one for each of its pieces, loaded and stored only whole. */
import { accessedType } from '../../analysis/aliasing';
import { alignmentAtOffset, argumentAlignment } from '../../analysis/dereferenceable';
import { Builder, type Folder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import { attach } from '../../ir/metadata/node';
import { Flag } from '../../ir/opcodes';
import { intType, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { fieldTag, repeatByte } from '../simplify/memory';
import type { Access, Accesses } from './accesses';
import { leavesOf, type Piece } from './pieces';
import { readPart, reinterpret, writePart } from './reinterpret';

interface Slot extends Piece {
  readonly alloca: Instruction;
}

function read(slot: Slot, at: number, type: Type, b: Builder): Value {
  return readPart(b.load(slot.type, slot.alloca, slot.alloca.align), at - slot.start, type, b);
}

function write({ alloca, start, end, type }: Slot, at: number, value: Value, b: Builder): void {
  const isWhole = b.fn.module.layout.storeSize(value.type) === end - start;
  const updated = isWhole
    ? reinterpret(value, type, b)
    : writePart(b.load(type, alloca, alloca.align), at - start, value, b);
  b.store(updated, alloca, alloca.align);
}

function rewriteLoadOrStore({ instruction, kind, start }: Access, slots: readonly Slot[], b: Builder): void {
  const type = accessedType(instruction);
  let value = kind === 'store' ? instruction.operands[0] : poison(type);
  for (const leaf of leavesOf(type, b.fn.module.layout) ?? []) {
    const at = start + leaf.start;
    const slot = slots.find(({ end }) => end > at) as Slot;
    const isMember = leaf.path.length > 0;
    if (kind === 'store') write(slot, at, isMember ? b.extractValue(value, leaf.path) : value, b);
    else if (isMember) value = b.insertValue(value, read(slot, at, leaf.type, b), leaf.path);
    else value = read(slot, at, type, b);
  }
  instruction.replaceWith(value);
}

function rewriteBlockOperation({ instruction, kind, start, end }: Access, slots: readonly Slot[], b: Builder): void {
  const otherSide = kind === 'copy-out' ? 0 : 1;
  const other = instruction.operands[otherSide];
  for (const slot of slots) {
    const at = Math.max(start, slot.start);
    const size = Math.min(end, slot.end) - at;
    if (size <= 0) continue;
    const type = size === slot.end - slot.start ? slot.type : intType(size * 8);
    if (kind === 'fill') {
      write(slot, at, repeatByte(other, size, b), b);
      continue;
    }
    const address = b.offset(other, at - start, Flag.inbounds);
    const align = alignmentAtOffset(argumentAlignment(instruction, otherSide), at - start);
    const access = kind === 'copy-in' ? b.load(type, address, align) : b.store(read(slot, at, type, b), address, align);
    attach(access, 'tbaa', fieldTag(instruction, at - start, size));
    if (kind === 'copy-in') write(slot, at, access, b);
  }
  instruction.erase();
}

/** Gives the new allocas. */
export function split(
  alloca: Instruction,
  { accesses, scaffolding }: Accesses,
  pieces: readonly Piece[],
  folder: Folder,
): Instruction[] {
  const slots = pieces.map((piece): Slot => {
    const own = Builder.before(alloca).alloca(piece.type);
    own.name = alloca.name && pieces.length > 1 ? `${alloca.name}.${piece.start}` : alloca.name;
    return { ...piece, alloca: own };
  });
  for (const access of accesses) {
    const rewrite = access.kind === 'load' || access.kind === 'store' ? rewriteLoadOrStore : rewriteBlockOperation;
    rewrite(access, slots, Builder.before(access.instruction).folding(folder));
  }
  for (const instruction of scaffolding) instruction.erase();
  alloca.erase();
  return slots.map((slot) => slot.alloca);
}
