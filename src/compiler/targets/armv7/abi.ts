/** The procedure call standard with hard floats (AAPCS-VFP), as LLVM applies it to IR types. */

import { isPacked } from '../../codegen/legalise/forms';
import { type Address, address, machine, type Slot } from '../../codegen/machine';
import type { MachineType } from '../../codegen/machine-types';
import { type Reg, registerRange } from '../../codegen/registers';
import type { Selector } from '../../codegen/rules';
import type { Abi, AbiValue, Assignment, Convention, Location, Placement, Signature } from '../../codegen/target';
import { alignTo, DataLayout } from '../../ir/data-layout';
import { range } from '../../ir/lists';
import { isAggregate, type VectorType } from '../../ir/types';
import { nextInList } from '../pointer-list';
import { calleeSaved, floatArguments, generalArguments, R0, R1, SP } from './registers';
import { store } from './rows/memory';

const WORD = 4;
export const STACK_ALIGN = 8;
/** The four argument registers have a place just below the arguments on the stack, if a function needs them there. */
export const HOME_BYTES = 16;
const homeOf = (reg: Reg): number => WORD * reg - HOME_BYTES;

const isInBank = ({ isFloat, isVector }: MachineType): boolean => isFloat || isVector;
const wordsIn = ({ bits }: MachineType): number => bits / 32;

/** Hands out the lowest aligned run of free units, so a float may fill a gap that a double left. */
function bankAllocator(): (type: MachineType, count?: number) => Reg | undefined {
  let free = floatArguments;
  return (type, count = 1) => {
    const run = (first: Reg): Reg[] => registerRange(first, count * wordsIn(type));
    const first = free.find((reg) => reg % wordsIn(type) === 0 && run(reg).every((each) => free.includes(each)));
    // Once one has gone on the stack, the rest follow it.
    free = first === undefined ? [] : free.filter((reg) => !run(first).includes(reg));
    return first;
  };
}

/** Up to four floats or vectors of one kind stay together. */
const isHomogeneous = ({ type, parts, leaves, members }: AbiValue): boolean =>
  isAggregate(type) &&
  members.length === parts.length &&
  parts.length <= 4 &&
  parts.every((part, index) => isInBank(part) && part.bits === parts[0].bits && leaves[index].kind === leaves[0].kind);

/** Whether a part starts something that is aligned to 8 bytes. */
function startsPair({ parts, leaves, scalars }: AbiValue, part: number): boolean {
  // LLVM tests for exactly 8, and this has 16.
  if (scalars[part].text === 'fp128') return false;

  const leaf = leaves[part];
  if (leaf.kind !== 'int') return parts[part].bits > 32;
  const before = part - leaves.findLastIndex((other, index) => index < part && other !== leaf) - 1;
  return leaf.bits > 32 && before % Math.ceil(leaf.bits / 32) === 0;
}

function assignArguments(values: readonly AbiValue[], isVariadic: boolean): Assignment {
  const used = { general: 0, vector: 0, stack: 0 };
  const takeBank = bankAllocator();
  const onStack = (bytes: number, align: number): number => {
    const offset = alignTo(used.stack, align);
    used.stack = offset + alignTo(bytes, WORD);
    return offset;
  };
  /** Words may be split between the registers and the stack only while that is empty. */
  const takeCore = (words: number, align: number): Reg[] => {
    used.general = alignTo(used.general, align / WORD);
    const registers = generalArguments.slice(used.general, used.general + words);
    used.general += words;
    return registers.length < words && used.stack > 0 ? [] : registers;
  };
  const place = (value: AbiValue): Placement => {
    const { type: whole, parts, byval } = value;
    if (byval) {
      const align = Math.max(byval.align, WORD);
      if (align > HOME_BYTES) used.general = generalArguments.length;

      const registers = takeCore(Math.ceil(byval.bytes / WORD), align);
      const rest = byval.bytes - WORD * registers.length;
      const offset = rest > 0 ? onStack(rest, align) : 0;
      return { locations: [], copy: { offset: registers.length > 0 ? homeOf(registers[0]) : offset, registers } };
    }
    const isBlock = !isVariadic && parts.length > 0 && isHomogeneous(value);
    const block = isBlock ? takeBank(parts[0], parts.length) : undefined;
    const isWordArray = whole.kind === 'array' && whole.element.kind === 'int' && parts.length > 0;
    const array = isWordArray ? takeCore(parts.length, startsPair(value, 0) ? 8 : WORD) : undefined;
    const locations = parts.flatMap((type, part): Location | Location[] => {
      const align = startsPair(value, part) ? 8 : WORD;
      if (isInBank(type) && !isVariadic) {
        const reg = isBlock ? block && block + part * wordsIn(type) : takeBank(type);
        return reg === undefined ? { part, offset: onStack(type.bits / 8, align) } : { part, reg };
      }
      const registers = array ? array.slice(part, part + 1) : takeCore(wordsIn(type), align);
      return range(wordsIn(type)).map((index) => {
        const word = isInBank(type) ? index : undefined;
        return index < registers.length
          ? { part, word, reg: registers[index] }
          : { part, word, offset: onStack(WORD, index === 0 ? align : WORD) };
      });
    });
    return { locations };
  };
  const placements = values.map(place);
  return { placements, stackBytes: used.stack, used };
}

function assignResult(value: AbiValue): Reg[] | undefined {
  const takeBank = bankAllocator();
  let next = 0;
  const registers = value.parts.map((type, part) => {
    if (isInBank(type)) return takeBank(type);
    if (startsPair(value, part)) next = alignTo(next, 2);
    return generalArguments[next++];
  });
  return registers.includes(undefined) ? undefined : (registers as Reg[]);
}

function unlikeLlvm({ values, result, assignment, isVariadic }: Signature, convention: Convention): string | undefined {
  if (isVariadic && result.parts.some(isInBank)) return 'a float or a vector as the result of a variadic function';
  const odd = [...values, result].find(({ members }) =>
    members.some(({ type }) => type.kind === 'vector' && !isRegular(type)),
  );
  if (odd) return odd.type.text;
  return convention === 'fast' && assignment.stackBytes > 0 && values.some(({ parts }) => parts.some(isInBank))
    ? "this many arguments by 'fastcc'"
    : undefined;
}

/** No ABI describes other vectors. */
const isRegular = (type: VectorType): boolean =>
  !/half|bfloat|fp128/.test(type.text) && (isPacked(type) || type.lanes === 1);

function saveVariadicRegisters(m: Selector, { used }: Assignment): Address {
  const unnamed = generalArguments.slice(used.general);
  const offset = unnamed.length > 0 ? homeOf(unnamed[0]) : used.stack;
  const slot: Slot = { area: 'incoming', bytes: WORD * unnamed.length, align: WORD, offset };
  for (const [index, reg] of unnamed.entries())
    m.append(machine(store(WORD), reg, address({ slot, offset: WORD * index })));
  return address({ slot });
}

export const abi: Abi = {
  assignArguments,
  assignResult,
  unlikeLlvm,
  unsupported: /^arm_(aapcs|apcs)cc$/,
  layout: new DataLayout('e-p:32:32-i64:64-v128:64:128-a:0:32'),
  longQuotients: { sdiv: '__aeabi_ldivmod', udiv: '__aeabi_uldivmod' },
  extendsTo: 32,
  shortVectorBits: 64,
  passesShortVectorsAsDoubles: true,
  passesQuadAsInteger: true,
  preservedBytes: (reg) => (reg === SP || calleeSaved.includes(reg) ? Number.POSITIVE_INFINITY : 0),
  stackPointer: SP,
  stackAlign: STACK_ALIGN,
  padsSingleLanes: false,

  argumentAreaOffset: 0,
  returnAddressBytes: 0,
  vaListBytes: WORD,
  exceptionRegisters: [R0, R1],
  saveVariadicRegisters,
  nextVariadicAddress: nextInList((type, { fn }) => (fn.module.layout.storeSize(type) > WORD ? 8 : WORD)),
};
