/** The procedure call standard, AAPCS64, as Linux has it. */

import { CompileError } from '../../codegen/compile-error';
import type { MachineType } from '../../codegen/machine-types';
import type { Reg } from '../../codegen/registers';
import type { Abi, AbiValue, Assignment, Location, Placement } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { functionOrigin } from '../../ir/origin';
import type { Type } from '../../ir/types';
import { classOf, isGeneral, p, STACK_POINTER, v, x } from './registers';
import { ARGUMENT_REGISTERS, nextVariadicAddress, saveVariadicRegisters, VA_LIST_BYTES } from './variadic';

const files = {
  general: { first: x(0), count: ARGUMENT_REGISTERS },
  vector: { first: v(0), count: ARGUMENT_REGISTERS },
  predicate: { first: p(0), count: 4 },
};
type File = keyof typeof files;

const fileOf = (part: MachineType): File => classOf(part).file as File;

const isWideInteger = (type: Type): boolean => type.kind === 'int' && type.bits > 64;
const isHalf = (type: Type): boolean => type.kind === 'float' && type.bits === 16;

/** A vector of 64 bits or fewer is held in a whole register, but takes one word on the stack. */
function isShortVector(leaf: Type): boolean {
  return (
    leaf.kind === 'vector' &&
    leaf.element.kind !== 'pointer' &&
    leaf.element.bits >= 8 &&
    leaf.element.bits * leaf.lanes <= 64
  );
}

class Assigner {
  readonly used = { general: 0, vector: 0, predicate: 0, stack: 0 };

  take(file: File): Reg | undefined {
    return this.used[file] < files[file].count ? files[file].first + this.used[file]++ : undefined;
  }

  place(value: AbiValue): Placement {
    const { type, parts, leaves, byval, sret, stackAlign = 8 } = value;
    if (sret) return { locations: [{ part: 0, reg: x(8) }] };
    if (byval)
      return { locations: [], copy: { offset: this.reserve(byval.bytes, Math.max(8, byval.align)), registers: [] } };

    // An array is a homogeneous aggregate or a small struct. Like an `i128`, it is never split between registers and stack.
    const isWhole = isWideInteger(type) || (type.kind === 'array' && parts.every((part) => part === parts[0]));
    if (isWhole && parts.length > 0) {
      const file = fileOf(parts[0]);
      const isPaired = isWideInteger(leaves[0]);
      if (isPaired) this.used.general = alignTo(this.used.general, 2);
      if (this.used[file] + parts.length > files[file].count) {
        this.used[file] = files[file].count;
        this.reserve(0, isPaired || stackAlign > 8 ? 16 : 8);
      }
    }
    const locations = parts.map((part, index): Location => {
      const reg = this.take(fileOf(part));
      return reg === undefined ? this.onStack(value, index, isWhole) : { part: index, reg };
    });
    this.reserve(0, 8);
    return { locations };
  }

  private onStack({ parts, leaves, stackAlign = 16 }: AbiValue, part: number, isPacked: boolean): Location {
    const { bits, isScalable, isVector } = parts[part];
    if (isScalable) {
      throw new CompileError(functionOrigin, 'passing more than 8 scalable vectors or 4 predicates is not supported');
    }
    // They lie two bytes apart, but each is moved as the four bytes of a float.
    if (isPacked && parts.length > 1 && isHalf(leaves[part])) {
      throw new CompileError(functionOrigin, 'passing an array of 16-bit floats on the stack is not supported');
    }
    if (isVector && isShortVector(leaves[part])) return { part, offset: this.reserve(8, 8), word: 0 };
    const bytes = isPacked ? bits / 8 : Math.max(8, bits / 8);
    return { part, offset: this.reserve(bytes, isPacked ? Math.min(bytes, stackAlign) : bytes) };
  }

  private reserve(bytes: number, align: number): number {
    const offset = alignTo(this.used.stack, align);
    this.used.stack = offset + alignTo(bytes, Math.min(align, 8));
    return offset;
  }
}

function assignArguments(values: readonly AbiValue[]): Assignment {
  const assigner = new Assigner();
  const placements = values.map((value) => assigner.place(value));
  return { placements, stackBytes: alignTo(assigner.used.stack, 16), used: assigner.used };
}

function assignResult({ parts }: AbiValue): Reg[] | undefined {
  const assigner = new Assigner();
  const registers = parts.flatMap((part) => assigner.take(fileOf(part)) ?? []);
  if (registers.length === parts.length) return registers;
  if (!parts.some((part) => part.isScalable)) return undefined;
  throw new CompileError(functionOrigin, 'returning more than 8 scalable vectors or 4 predicates is not supported');
}

function preservedBytes(reg: Reg, takesScalableVectors: boolean): number {
  if (isGeneral(reg)) return (reg >= x(19) && reg <= x(29)) || reg === STACK_POINTER ? Infinity : 0;
  if (takesScalableVectors) return (reg >= p(4) && reg <= p(15)) || (reg >= v(8) && reg <= v(23)) ? Infinity : 0;
  return reg >= v(8) && reg <= v(15) ? 8 : 0;
}

export const abi: Abi = {
  assignArguments,
  assignResult,
  extendsTo: 32,
  shortVectorBits: 64,
  preservedBytes,
  stackPointer: STACK_POINTER,
  argumentAreaOffset: 0,
  returnAddressBytes: 0,
  vaListBytes: VA_LIST_BYTES,
  saveVariadicRegisters,
  nextVariadicAddress,
};
