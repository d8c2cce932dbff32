/** The procedure call standard, AAPCS64, as Linux has it. */

import { CompileError } from '../../codegen/compile-error';
import { type MachineType, mt } from '../../codegen/machine-types';
import type { Reg } from '../../codegen/registers';
import type { Abi, AbiValue, Assignment, Location, Placement } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import { range } from '../../ir/lists';
import { functionOrigin } from '../../ir/origin';
import { assumedLayout } from '../../ir/syntax';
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

/** The bytes of a part in memory. A vector of 64 bits or fewer is held in a whole register, and a `half` as a `float`. */
function bytesOf({ parts, leaves }: AbiValue, part: number): number {
  const leaf = leaves[part];
  if (leaf.kind === 'float') return leaf.bits / 8;
  return leaf.kind === 'vector' && assumedLayout.storeSize(leaf) <= 8 ? 8 : parts[part].bits / 8;
}

/** An array of one type is a homogeneous aggregate or a small struct, and is never split between registers and stack. */
function isBlock({ type, parts, members }: AbiValue): boolean {
  const spell = ({ type }: { type: Type }): string => type.text.replace(/ptr( addrspace\(\d+\))?/, 'i64');
  return (
    type.kind === 'array' &&
    parts.length > 0 &&
    parts[0] !== mt.i32 &&
    members.every((member) => spell(member) === spell(members[0]))
  );
}

class Assigner {
  readonly used = { general: 0, vector: 0, predicate: 0, stack: 0 };

  take(file: File): Reg | undefined {
    return this.used[file] < files[file].count ? files[file].first + this.used[file]++ : undefined;
  }

  place(value: AbiValue): Placement {
    const { parts, members, byval, sret, stackAlign } = value;
    if (sret) return { locations: [{ part: 0, reg: x(8) }] };
    if (byval)
      return { locations: [], copy: { offset: this.reserve(byval.bytes, Math.max(8, byval.align)), registers: [] } };

    const isPacked = isBlock(value);
    if (isPacked) {
      const file = fileOf(parts[0]);
      if (this.used[file] + parts.length > files[file].count) {
        this.used[file] = files[file].count;
        this.reserve(0, (stackAlign ?? assumedLayout.alignOf(members[0].type)) > 8 ? 16 : 8);
      }
    }
    const locations = members.flatMap(({ first, count }) => {
      // Whatever takes several general registers starts at an even one, as an `i128` does.
      if (!isPacked && count > 1 && parts[first] === mt.i64) {
        this.used.general = alignTo(this.used.general, 2);
        if (this.used.general === files.general.count) this.reserve(0, 16);
      }
      return range(count).map((index): Location => {
        const part = first + index;
        const reg = this.take(fileOf(parts[part]));
        return reg === undefined ? this.onStack(value, part, isPacked) : { part, reg };
      });
    });
    this.reserve(0, 8);
    return { locations };
  }

  private onStack(value: AbiValue, part: number, isPacked: boolean): Location {
    const { isScalable, isVector } = value.parts[part];
    if (isScalable) {
      throw new CompileError(functionOrigin, 'passing more than 8 scalable vectors or 4 predicates is not supported');
    }
    const bytes = bytesOf(value, part);
    const offset = isPacked ? this.reserve(bytes, 1) : this.reserve(Math.max(8, bytes), Math.max(8, bytes));
    return isVector && bytes === 8 ? { part, offset, word: 0 } : { part, offset, isHalfWord: bytes === 2 };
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
  exceptionRegisters: [x(0), x(1)],
  saveVariadicRegisters,
  nextVariadicAddress,
};
