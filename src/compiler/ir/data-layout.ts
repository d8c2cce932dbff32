import { type IntType, intType, type ScalarType, type StructType, type Type } from './types';

export interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly align: number;
}

export function alignTo(value: number, align: number): number {
  return Math.ceil(value / align) * align;
}

export function nextPowerOfTwo(value: number): number {
  let power = 1;
  while (power < value) power *= 2;
  return power;
}

/** Sizes and alignments in bytes, from a `target datalayout` string. A scalable vector's are for `vscale` = 1. */
export class DataLayout {
  readonly bigEndian: boolean;
  /** ABI alignment in bits, by specifier: `i64`, `f32`, `v128`, `p0`. These are LLVM's defaults. */
  private readonly aligns = new Map(Object.entries({ i1: 8, i8: 8, i16: 16, i32: 32, i64: 32, p0: 64 }));
  private readonly pointerWidths = new Map<number, number>();
  private readonly plainPointerBits: number;
  private readonly sizes = new WeakMap<Type, number>();
  private readonly structs = new WeakMap<StructType, StructLayout>();

  constructor(readonly text: string) {
    const specifiers = text.split('-');
    this.bigEndian = specifiers.includes('E');
    for (const specifier of specifiers) {
      const [name, first, second] = specifier.split(':');
      if (/^p[ue]*\d*(\(\w+\))?$/.test(name) && Number(first) >= 8 && Number(second) >= 8) {
        const space = Number(/^\D*?(\d*)(\(|$)/.exec(name)?.[1]);
        this.pointerWidths.set(space, Number(first));
        this.aligns.set(`p${space}`, Number(second));
      } else if (/^[ifv]\d+$/.test(name) && Number(first) >= 8) {
        this.aligns.set(name, Number(first));
      } else if (/^a0?$/.test(name) && Number(first) >= 8) this.aligns.set('a', Number(first));
    }
    this.plainPointerBits = this.pointerWidths.get(0) ?? 64;
  }

  /** Whether the pointers of some address space do not have so many bits. */
  hasPointersUnlike(bits: number): boolean {
    return [this.plainPointerBits, ...this.pointerWidths.values()].some((own) => own !== bits);
  }

  get isLittleEndian64(): boolean {
    return !this.bigEndian && this.plainPointerBits === 64;
  }

  pointerBits(addressSpace = 0): number {
    return (addressSpace !== 0 && this.pointerWidths.get(addressSpace)) || this.plainPointerBits;
  }

  /** The integer type of a pointer offset. */
  indexType(addressSpace = 0): IntType {
    return intType(this.pointerBits(addressSpace));
  }

  scalarBits(type: ScalarType): number {
    return type.kind === 'pointer' ? this.pointerBits(type.addressSpace) : type.bits;
  }

  /** The bytes that a load or store touches. */
  storeSize(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'float':
      case 'pointer':
        return Math.ceil(this.scalarBits(type) / 8);
      case 'vector':
        return Math.ceil((this.scalarBits(type.element) * type.lanes) / 8);
      case 'array':
        return this.allocSize(type.element) * type.length;
      case 'struct':
        return this.structLayout(type).size;
      default:
        return 0;
    }
  }

  /** The distance between neighbours in an array. */
  allocSize(type: Type): number {
    let size = this.sizes.get(type);
    if (size === undefined) {
      size = alignTo(this.storeSize(type), this.alignOf(type));
      this.sizes.set(type, size);
    }
    return size;
  }

  alignOf(type: Type): number {
    switch (type.kind) {
      case 'int':
        return this.intAlign(type.bits);
      case 'pointer':
        return (this.aligns.get(`p${type.addressSpace}`) ?? this.aligns.get('p0') ?? 64) / 8;
      case 'float':
        return this.listedOrNatural(`f${type.bits}`, type);
      case 'vector':
        return this.listedOrNatural(`v${this.storeSize(type) * 8}`, type);
      case 'array':
        return this.alignOf(type.element);
      case 'struct':
        return Math.max(this.structLayout(type).align, type.packed ? 1 : (this.aligns.get('a') ?? 8) / 8);
      default:
        return 1;
    }
  }

  structLayout(type: StructType): StructLayout {
    let layout = this.structs.get(type);
    if (!layout) {
      let end = 0;
      let align = 1;
      const offsets = type.fields.map((field) => {
        const fieldAlign = type.packed ? 1 : this.alignOf(field);
        const offset = alignTo(end, fieldAlign);
        align = Math.max(align, fieldAlign);
        end = offset + this.allocSize(field);
        return offset;
      });
      layout = { offsets, size: alignTo(end, align), align };
      this.structs.set(type, layout);
    }
    return layout;
  }

  private listedOrNatural(specifier: string, type: Type): number {
    const bits = this.aligns.get(specifier);
    return bits ? bits / 8 : nextPowerOfTwo(this.storeSize(type));
  }

  /** An unlisted width takes the alignment of the next wider listed one, or else of the widest. */
  private intAlign(bits: number): number {
    const exact = this.aligns.get(`i${bits}`);
    if (exact) return exact / 8;
    const widths = [...this.aligns.keys()]
      .filter((name) => name[0] === 'i')
      .map((name) => Number(name.slice(1)))
      .sort((a, b) => a - b);
    return this.intAlign(widths.find((width) => width > bits) ?? widths[widths.length - 1]);
  }
}
