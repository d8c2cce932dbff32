/** LP64D with the vector calling convention, as LLVM applies it to IR types. */

import type { Node } from '../../codegen/generic/node';
import { isPacked } from '../../codegen/legalise/forms';
import type { Address, Slot } from '../../codegen/machine';
import { address, machine } from '../../codegen/machine';
import type { MachineType } from '../../codegen/machine-types';
import type { Reg } from '../../codegen/registers';
import { groupAt, NO_REG, registerRange } from '../../codegen/registers';
import type { Selector } from '../../codegen/rules';
import type {
  Abi,
  AbiValue,
  Assignment,
  Convention,
  Location,
  Placement,
  Signature,
  VariadicEntry,
} from '../../codegen/target';
import type { Builder } from '../../ir/builder';
import { alignTo } from '../../ir/data-layout';
import type { Type } from '../../ir/types';
import { i64, ptr } from '../../ir/types';
import type { Value } from '../../ir/values';
import { A0, A1, calleeSaved, floatArguments, generalArguments, SP, V0 } from './registers';
import { addressOfSlot, store } from './rows/integer';
import { classOfVector } from './rules/lanes';

const WORD = 8;
const MOST_IN_WORDS = 2;
const vectorArguments = registerRange(V0 + 8, 16);

/** Hands out `v0` to the first mask, and aligned groups from `v8` on. */
function vectorAllocator(): (type: MachineType) => Reg | undefined {
  const taken = new Set<Reg>();
  return (type) => {
    const registers = classOfVector(type);
    const choices = [
      ...(type.isPredicate ? [V0] : []),
      ...vectorArguments.filter((reg) => registers.members.includes(reg)),
    ];
    const first = choices.find((reg) => groupAt(reg, registers).every((each) => !taken.has(each)));
    if (first !== undefined) for (const reg of groupAt(first, registers)) taken.add(reg);
    return first;
  };
}

function assignArguments(values: readonly AbiValue[]): Assignment {
  const used = { general: 0, vector: 0, stack: 0 };
  const takeVector = vectorAllocator();
  const inWord = (part: number, word?: number): Location => {
    if (used.general < generalArguments.length) return { part, word, reg: generalArguments[used.general++] };
    used.stack += WORD;
    return { part, word, offset: used.stack - WORD };
  };
  const place = (value: AbiValue): Placement => {
    const { parts, leaves, members, byval, unnamed } = value;

    const isLong = members.length === 1 && leaves[0].kind === 'int' && leaves[0].bits > 64 * MOST_IN_WORDS;
    const vectors = parts.map((type) => (type.isVector ? takeVector(type) : NO_REG));
    if (byval || isLong || vectors.includes(undefined)) return { locations: [inWord(0)], isIndirect: true };
    const locations = parts.map((type, part): Location => {
      if (type.isVector) return { part, reg: vectors[part] };
      if (type.isFloat)
        return !unnamed && used.vector < floatArguments.length
          ? { part, reg: floatArguments[used.vector++] }
          : inWord(part, 0);
      const startsPair = bitsOfLeaf(leaves[part]) > 64 && members.some(({ first }) => first === part);
      if (startsPair && unnamed) used.general = alignTo(used.general, 2);
      if (startsPair && used.general >= generalArguments.length) used.stack = alignTo(used.stack, 2 * WORD);
      return inWord(part);
    });
    return { locations };
  };
  const placements = values.map(place);
  return { placements, stackBytes: used.stack, used };
}

const bitsOfLeaf = (leaf: Type): number => (leaf.kind === 'int' ? leaf.bits : 0);

function assignResult(value: AbiValue): Reg[] | undefined {
  const takeVector = vectorAllocator();
  const [general, floats] = [generalArguments, floatArguments].map((registers) => registers.slice(0, MOST_IN_WORDS));
  const registers = value.parts.map((type) =>
    type.isVector ? takeVector(type) : (type.isFloat ? floats : general).shift(),
  );
  const hasLateScalar = value.parts.slice(MOST_IN_WORDS).some(({ isVector }) => !isVector);
  return hasLateScalar || registers.includes(undefined) ? undefined : (registers as Reg[]);
}

/** No ABI describes these, and LLVM's ways with them are accidents of its legaliser, or need our scratch registers. */
function unlikeLlvm({ values, result, assignment }: Signature, convention: Convention): string | undefined {
  for (const { members, type: whole } of [...values, result]) {
    for (const { type, count } of members) {
      const isOddVector =
        type.kind === 'vector' && (!isPacked(type) || (count > MOST_IN_WORDS && /half|bfloat/.test(type.text)));
      if (isOddVector || (type !== whole && bitsOfLeaf(type) > 64 * MOST_IN_WORDS)) return whole.text;
    }
  }
  const spilt = values.find(
    ({ byval, members, parts }, index) =>
      assignment.placements[index].isIndirect &&
      !byval &&
      (members.length > 1 || (parts.length > 1 && parts[0].isVector)),
  );
  if (spilt) return `${spilt.type.text} after so many other vectors`;
  const overflows = assignment.placements.some(
    ({ locations, isIndirect }, index) =>
      (isIndirect && !values[index].byval) ||
      locations.some(({ reg, word }) => reg === undefined || word !== undefined),
  );
  return convention === 'fast' && overflows ? "this many arguments by 'fastcc'" : undefined;
}

/** The registers that may hold unnamed arguments go just below those on the stack, so that one pointer walks them all. */
function saveVariadicRegisters(m: Selector, { used }: Assignment): Address {
  const unnamed = generalArguments.slice(used.general);
  const start = unnamed.length > 0 ? -WORD * unnamed.length : used.stack;
  const slot: Slot = { area: 'incoming', bytes: WORD * unnamed.length, align: WORD, offset: start };
  m.fn.spilledArgumentBytes = alignTo(slot.bytes, 16);
  for (const [index, reg] of unnamed.entries())
    m.append(machine(store(WORD), reg, address({ slot, offset: WORD * index })));
  return address({ slot });
}

export function startVariadicList(m: Selector, list: Node): Reg {
  return m.emit(
    store(WORD),
    m.emit(addressOfSlot, (m.variadic as VariadicEntry).saveArea),
    address({ base: m.reg(list) }),
  );
}

function nextVariadicAddress(builder: Builder, list: Value, type: Type): Value {
  const bytes = alignTo(builder.fn.module.layout.storeSize(type), WORD);
  const cursor = builder.load(ptr, list, WORD);
  const isPair = bytes === 2 * WORD;
  const place = isPair ? builder.offset(cursor, builder.and(builder.cast('ptrtoint', cursor, i64), WORD)) : cursor;
  builder.store(builder.offset(place, isPair ? bytes : WORD), list, WORD);
  return bytes > 2 * WORD ? builder.load(ptr, place, WORD) : place;
}

export const abi: Abi = {
  assignArguments,
  assignResult,
  unlikeLlvm,

  extendsTo: 64,
  passesQuadAsInteger: true,
  passesVectorsAsHeld: true,
  preservedBytes: (reg) => (reg === SP || calleeSaved.includes(reg) ? Number.POSITIVE_INFINITY : 0),
  stackPointer: SP,
  argumentAreaOffset: 0,
  returnAddressBytes: 0,
  vaListBytes: WORD,
  exceptionRegisters: [A0, A1],
  saveVariadicRegisters,
  nextVariadicAddress,
};
