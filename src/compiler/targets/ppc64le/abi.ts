/**
 * The 64-bit ELFv2 calling convention. Every argument has a place in the parameter save area, and the first eight
 * doublewords of that travel in r3 to r10. Floats and vectors go in their own registers, and still use up their place.
 */

import { address } from '../../codegen/machine';
import { type MachineType, mt } from '../../codegen/machine-types';
import { type Reg, registerRange } from '../../codegen/registers';
import type { Abi, AbiValue, Assignment, Convention, Location, Placement } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { assumedLayout } from '../../ir/syntax';
import { i64, isWideFloat, ptr, type Type } from '../../ir/types';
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

/** Alignment counts from the stack pointer. */
const alignedInArea = (offset: number, align: number): number =>
  alignTo(FRAME_HEADER_BYTES + offset, align) - FRAME_HEADER_BYTES;

/** The members of an array lie side by side, each aligned to its size: clang asks for 16 bytes with an array of `i128`. */
function slotOf({ type, parts, scalars, members }: AbiValue, part: number): { bytes: number; align: number } {
  const { isVector, isFloat, bits } = parts[part];
  const bytes = isVector ? 16 : 8;
  if (type.kind !== 'array' || scalars[part].text === 'ppc_fp128') return { bytes, align: bytes };
  const split = members.find(({ first, count }) => first === part && count > 1);
  const size = split ? assumedLayout.storeSize(split.type) : bits / 8;
  return {
    bytes: isFloat && !isVector ? bits / 8 : bytes,
    align: Math.max(2 ** Math.floor(Math.log2(size)), isVector ? 16 : 1),
  };
}

function holdsVector(type: Type): boolean {
  if (type.kind === 'struct') return type.fields.some(holdsVector);
  return type.kind === 'array'
    ? holdsVector(type.element)
    : type.kind === 'vector' && assumedLayout.storeSize(type) >= 16;
}

/** LLVM gives the copy of a bare array a doubleword's alignment, whatever is asked. */
function copyAlign({ type, align, isAlignStated }: NonNullable<AbiValue['byval']>): number {
  if (type.kind === 'array') return 8;
  return isAlignStated ? align : holdsVector(type) ? 16 : 8;
}

class ArgumentAssigner {
  offset = 0;
  floats = 0;
  vectors = 0;
  usesMemory = false;
  /** `fastcc` hands the general registers out in turn, and gives no place to what is in a register. */
  private generals = 0;

  constructor(private readonly isFast: boolean) {}

  place(value: AbiValue): Placement {
    if (value.byval) return this.placeCopy(value.byval.bytes, copyAlign(value.byval));
    const locations = value.parts.flatMap((_, part) => this.placePart(value, part));
    this.offset = alignTo(this.offset, 8);
    return { locations };
  }

  private placeCopy(bytes: number, align: number): Placement {
    const offset = alignedInArea(this.offset, bytes === 0 ? 1 : Math.max(align, 8));
    this.offset = offset + alignTo(bytes, 8);
    const registers: Reg[] = [];
    for (let word = offset; word < this.offset; word += 8) {
      const reg = generalAt(this.isFast ? 8 * this.generals++ : word);
      if (reg === undefined) break;
      registers.push(reg);
    }
    this.usesMemory ||= this.isFast || registers.length * 8 < bytes;
    return { locations: [], copy: { offset, registers } };
  }

  private ownRegister({ isVector, isFloat }: MachineType): Reg | undefined {
    if (isVector) return this.vectors < VECTOR_REGISTERS ? v(2 + this.vectors++) : undefined;
    if (isFloat) return this.floats < FLOAT_REGISTERS ? f(1 + this.floats++) : undefined;
    return this.isFast ? generalAt(8 * this.generals++) : undefined;
  }

  private placePart(value: AbiValue, part: number): Location[] {
    const { isVector, isFloat } = value.parts[part];
    const reg = this.ownRegister(value.parts[part]);
    const own = reg === undefined ? [] : [{ part, reg }];
    if (this.isFast && reg !== undefined) return own;
    const { bytes, align } = slotOf(value, part);
    const offset = alignedInArea(this.offset, align);
    this.offset = offset + bytes;

    if (reg !== undefined && !value.unnamed) return own;
    if (this.isFast || offset >= REGISTER_AREA_BYTES || (!isVector && !isFloat))
      return [...own, this.generalOrMemory(part, offset)];
    // Two floats of an array share a general register.
    if (offset % 8 !== 0) return [...own, { ...this.generalOrMemory(part, offset), word: 0, isUpperHalf: true }];
    // `va_arg` finds everything in the save area, so the bits go in general registers as well.
    const words = isVector ? [0, 1] : [0];
    return [...own, ...words.map((word) => ({ ...this.generalOrMemory(part, offset + 8 * word), word }))];
  }

  private generalOrMemory(part: number, offset: number): Location {
    const reg = this.isFast ? undefined : generalAt(offset);
    this.usesMemory ||= reg === undefined;
    return reg === undefined ? { part, offset } : { part, reg };
  }
}

function assignArguments(values: readonly AbiValue[], isVariadic: boolean, convention: Convention): Assignment {
  const assigner = new ArgumentAssigner(convention === 'fast' && !isVariadic);
  const placements = values.map((value) => assigner.place(value));
  const { offset, vectors, usesMemory } = assigner;
  return {
    placements,
    stackBytes: usesMemory || isVariadic ? Math.max(offset, REGISTER_AREA_BYTES) : 0,
    used: { general: Math.min(offset, REGISTER_AREA_BYTES) / 8, vector: vectors, stack: offset },
  };
}

function assignResult({ parts }: AbiValue, convention: Convention): Reg[] | undefined {
  const next = { general: r(3), float: f(1), vector: v(2) };
  const registers = parts.map((type) => next[type.isVector ? 'vector' : type.isFloat ? 'float' : 'general']++);
  if (convention === 'cold')
    return next.general <= r(4) && next.float <= f(2) && next.vector <= v(3) ? registers : undefined;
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
  hasQuadwordLanes: true,
  keptByCold: [
    ...registerRange(r(4), 7).map((reg) => ({ reg, type: mt.i64 })),
    ...[f(0), ...registerRange(f(2), 12)].map((reg) => ({ reg, type: mt.f64 })),
    ...[v(0), v(1), ...registerRange(v(3), 17)].map((reg) => ({ reg, type: mt.v2i64 })),
  ],
  preservedBytes,
  stackPointer: STACK_POINTER,
  argumentAreaOffset: FRAME_HEADER_BYTES,
  returnAddressBytes: 0,
  vaListBytes: 8,
  exceptionRegisters: [r(3), r(4)],

  saveVariadicRegisters(m, { used }) {
    const home = (offset: number) => address({ slot: { area: 'incoming', bytes: 8, align: 8, offset } });
    for (let word = used.general; word < REGISTER_AREA_BYTES / 8; word++) m.emit(std, r(3 + word), home(8 * word));
    return home(used.stack);
  },

  nextVariadicAddress(builder, list, type) {
    let argument: Value = builder.load(ptr, list, 8);
    const isQuadword = type.kind === 'vector' || (isWideFloat(type) && type.text !== 'ppc_fp128');
    if (isQuadword) {
      const padding = builder.and(builder.cast('ptrtoint', argument, i64), 8);
      argument = builder.offset(argument, padding);
    }
    const bytes = alignTo(builder.fn.module.layout.allocSize(type), isQuadword ? 16 : 8);
    builder.store(builder.offset(argument, bytes), list, 8);
    return argument;
  },
};
