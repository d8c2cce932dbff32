/**
 * The 64-bit ELFv2 calling convention. Every argument has a place in the parameter save area, and the first eight
 * doublewords of that travel in r3 to r10. Floats and vectors go in their own registers, and still use up their place.
 */

import { address } from '../../codegen/machine';
import { mt } from '../../codegen/machine-types';
import type { Reg } from '../../codegen/registers';
import type { Abi, AbiValue, Assignment, Location, Placement } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { i64, ptr, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { f, isAltivec, isGeneral, r, STACK_POINTER, v } from './registers';
import { std } from './rows/memory';

/** The back chain, and room to save the condition register, the link register and the TOC pointer. */
export const FRAME_HEADER_BYTES = 32;

const REGISTER_AREA_BYTES = 64;
const FLOAT_REGISTERS = 13;
const VECTOR_REGISTERS = 12;

const generalAt = (offset: number): Reg | undefined =>
  offset < REGISTER_AREA_BYTES ? r(3 + (offset >> 3)) : undefined;

/** Clang passes an aggregate that needs 16-byte alignment as an array of `i128`. */
const isQuadwordArray = (type: Type): boolean =>
  type.kind === 'array' && type.element.kind === 'int' && type.element.bits === 128;

class ArgumentAssigner {
  offset = 0;
  floats = 0;
  vectors = 0;
  usesMemory = false;

  place(value: AbiValue): Placement {
    if (value.byval) return this.placeCopy(value.byval.bytes, value.byval.align);
    if (isQuadwordArray(value.type)) this.offset = alignTo(this.offset, 16);
    const locations = value.parts.flatMap((_, part) => this.placePart(value, part));
    this.offset = alignTo(this.offset, 8);
    return { locations };
  }

  private placeCopy(bytes: number, align: number): Placement {
    // Alignment counts from the stack pointer.
    const offset = alignTo(FRAME_HEADER_BYTES + this.offset, bytes === 0 ? 1 : Math.max(align, 8)) - FRAME_HEADER_BYTES;
    this.offset = offset + alignTo(bytes, 8);
    const registers: Reg[] = [];
    for (let word = offset; word < Math.min(this.offset, REGISTER_AREA_BYTES); word += 8)
      registers.push(r(3 + word / 8));
    this.usesMemory ||= registers.length * 8 < bytes;
    return { locations: [], copy: { offset, registers } };
  }

  private placePart(value: AbiValue, part: number): Location[] {
    const type = value.parts[part];
    const { isVector, isFloat } = type;
    // The floats of a homogeneous aggregate lie side by side.
    const bytes = isVector ? 16 : type === mt.f32 && value.type.kind === 'array' ? 4 : 8;
    const offset = alignTo(this.offset, bytes);
    this.offset = offset + bytes;

    if (!isVector && !isFloat) return [this.generalOrMemory(part, offset)];
    const hasOwn = isVector ? this.vectors < VECTOR_REGISTERS : this.floats < FLOAT_REGISTERS;
    const own = hasOwn ? [{ part, reg: isVector ? v(2 + this.vectors++) : f(1 + this.floats++) }] : [];
    if (hasOwn && !value.unnamed) return own;
    if (offset >= REGISTER_AREA_BYTES) return [...own, this.generalOrMemory(part, offset)];
    // Two floats of an array share a general register.
    if (offset % 8 !== 0) return [...own, { ...this.generalOrMemory(part, offset), word: 0, isUpperHalf: true }];
    // `va_arg` finds everything in the save area, so the bits go in general registers as well.
    const words = isVector ? [0, 1] : [0];
    return [...own, ...words.map((word) => ({ ...this.generalOrMemory(part, offset + 8 * word), word }))];
  }

  private generalOrMemory(part: number, offset: number): Location {
    const reg = generalAt(offset);
    this.usesMemory ||= reg === undefined;
    return reg === undefined ? { part, offset } : { part, reg };
  }
}

function assignArguments(values: readonly AbiValue[], isVariadic: boolean): Assignment {
  const assigner = new ArgumentAssigner();
  const placements = values.map((value) => assigner.place(value));
  const { offset, vectors, usesMemory } = assigner;
  return {
    placements,
    stackBytes: usesMemory || isVariadic ? Math.max(offset, REGISTER_AREA_BYTES) : 0,
    used: { general: Math.min(offset, REGISTER_AREA_BYTES) / 8, vector: vectors, stack: offset },
  };
}

function assignResult({ parts }: AbiValue): Reg[] | undefined {
  const next = { general: r(3), float: f(1), vector: v(2) };
  const registers = parts.map((type) => next[type.isVector ? 'vector' : type.isFloat ? 'float' : 'general']++);
  return next.general <= r(7) && next.float <= f(9) && next.vector <= v(10) ? registers : undefined;
}

function preservedBytes(reg: Reg): number {
  if (isGeneral(reg)) return reg >= r(13) || reg === STACK_POINTER || reg === r(2) ? Infinity : 0;
  if (isAltivec(reg)) return reg >= v(20) ? Infinity : 0;
  return reg >= f(14) ? 8 : 0;
}

export const abi: Abi = {
  assignArguments,
  assignResult,
  extendsTo: 64,
  passesHalfAsInteger: true,
  preservedBytes,
  stackPointer: STACK_POINTER,
  argumentAreaOffset: FRAME_HEADER_BYTES,
  returnAddressBytes: 0,
  vaListBytes: 8,

  saveVariadicRegisters(m, { used }) {
    const home = (offset: number) => address({ slot: { area: 'incoming', bytes: 8, align: 8, offset } });
    for (let word = used.general; word < REGISTER_AREA_BYTES / 8; word++) m.emit(std, r(3 + word), home(8 * word));
    return home(used.stack);
  },

  nextVariadicAddress(builder, list, type) {
    let argument: Value = builder.load(ptr, list, 8);
    if (type.kind === 'vector') {
      const padding = builder.and(builder.cast('ptrtoint', argument, i64), 8);
      argument = builder.offset(argument, padding);
    }
    const bytes = alignTo(builder.fn.module.layout.allocSize(type), type.kind === 'vector' ? 16 : 8);
    builder.store(builder.offset(argument, bytes), list, 8);
    return argument;
  },
};
