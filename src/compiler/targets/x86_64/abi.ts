/** The System V ABI for AMD64, as LLVM applies it to IR types. */
import type { Node } from '../../codegen/generic/node';
import { type Address, address, machine } from '../../codegen/machine';
import { type MachineType, mt } from '../../codegen/machine-types';
import type { Reg } from '../../codegen/registers';
import type { Selector } from '../../codegen/rules';
import type { Abi, AbiValue, Assignment, Convention, Location, Placement, VariadicEntry } from '../../codegen/target';
import type { Builder } from '../../ir/builder';
import { alignTo } from '../../ir/data-layout';
import { i32, i64, isWideFloat, ptr, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { calleeSaved, R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI, RSP, ST0, ST1, vectorRegisters } from './registers';
import { lea } from './rows/integer';
import { store, storeImmediate } from './rows/moves';
import type { Encoding } from './rows/vector-family';
import { aligned } from './rows/vector-moves';

const generalArguments = [RDI, RSI, RDX, RCX, R8, R9];
const vectorArguments = vectorRegisters.slice(0, 8);
const generalResults = [RAX, RDX, RCX];
const resultStack = [ST0, ST1];

/** The fields of a `va_list`. The offsets count into the save area: the general registers, and then the vector ones. */
const vaList = { generalOffset: 0, vectorOffset: 4, stackArguments: 8, saveArea: 16, bytes: 24 } as const;
const GENERAL_SAVE_BYTES = 8 * generalArguments.length;
const SAVE_AREA_BYTES = GENERAL_SAVE_BYTES + 16 * vectorArguments.length;

const isGeneral = (type: MachineType): boolean => type === mt.i32 || type === mt.i64;
const isInt128 = (type: Type): boolean => type.kind === 'int' && type.bits === 128;

const isExtended = (type: Type): boolean => type.text === 'x86_fp80';

function assignArguments(values: readonly AbiValue[], isVariadic: boolean): Assignment {
  const used = { general: 0, vector: 0, stack: 0 };
  const onStack = (bytes: number, align: number): number => {
    const offset = alignTo(used.stack, Math.max(align, 8));
    used.stack = offset + alignTo(bytes, 8);
    return offset;
  };
  const placePart = (type: MachineType, part: number): Location => {
    const bytes = type.bits / 8;
    if (isGeneral(type) && used.general < generalArguments.length)
      return { part, reg: generalArguments[used.general++] };
    const fitsRegister = !isGeneral(type) && used.vector < vectorArguments.length && !(isVariadic && bytes > 16);
    return fitsRegister ? { part, reg: vectorArguments[used.vector++] } : { part, offset: onStack(bytes, bytes) };
  };
  const place = ({ type, parts, scalars, byval }: AbiValue): Placement => {
    if (byval) return { locations: [], copy: { offset: onStack(byval.bytes, byval.align), registers: [] } };
    // An `i128` is never split between a register and the stack.
    if (isInt128(type) && used.general + 2 > generalArguments.length) {
      const offset = onStack(16, 16);
      return { locations: parts.map((_, part) => ({ part, offset: offset + 8 * part })) };
    }
    return {
      locations: parts.map((each, part) =>
        isExtended(scalars[part]) ? { part, offset: onStack(16, 16) } : placePart(each, part),
      ),
    };
  };
  const placements = values.map(place);
  return { placements, stackBytes: used.stack, used };
}

function assignResult({ parts, leaves, scalars }: AbiValue, convention: Convention): Reg[] | undefined {
  let general = 0;
  let vector = 0;
  let stacked = 0;
  const registers = parts.map((type, part) => {
    if (isGeneral(type)) return generalResults[general++];
    if (isExtended(scalars[part])) return resultStack[stacked++];
    if (scalars[part].text === 'fp128') return vector < 2 ? vectorRegisters[vector++] : undefined;
    const isHalf = leaves[part].kind === 'float' && leaves[part].bits === 16;
    if (vector < (type.isVector ? 4 : isHalf || convention === 'fast' ? 3 : 2)) return vectorRegisters[vector++];
    return type.isVector || isHalf ? undefined : resultStack[stacked++];
  });
  return registers.every((reg) => reg !== undefined) ? registers : undefined;
}

function saveVariadicRegisters(m: Selector, { used }: Assignment, encoding: Encoding): Address {
  const slot = m.fn.newSlot(SAVE_AREA_BYTES, 16);
  generalArguments.forEach((reg, index) => {
    if (index < used.general) return;
    m.fn.liveIn.push(reg);
    m.append(machine(store(8), reg, address({ slot, offset: 8 * index })));
  });
  vectorArguments.forEach((reg, index) => {
    if (index < used.vector) return;
    m.fn.liveIn.push(reg);
    m.append(machine(aligned.float.store(encoding), reg, address({ slot, offset: GENERAL_SAVE_BYTES + 16 * index })));
  });
  return address({ slot });
}

export function startVariadicList(m: Selector, list: Node): Reg {
  const { named, saveArea } = m.variadic as VariadicEntry;
  const field = (offset: number): Address => address({ base: m.reg(list), offset });
  const unnamed = address({ slot: { area: 'incoming', bytes: 8, align: 8, offset: named.used.stack } });
  m.emit(storeImmediate(4), 8 * named.used.general, field(vaList.generalOffset));
  m.emit(storeImmediate(4), GENERAL_SAVE_BYTES + 16 * named.used.vector, field(vaList.vectorOffset));
  m.emit(store(8), m.emit(lea(8), unnamed), field(vaList.stackArguments));
  return m.emit(store(8), m.emit(lea(8), saveArea), field(vaList.saveArea));
}

function nextVariadicAddress(builder: Builder, list: Value, type: Type): Value {
  const bytes = alignTo(builder.fn.module.layout.storeSize(type), 8);
  const stackField = builder.offset(list, vaList.stackArguments);
  const cursor = builder.load(ptr, stackField, 8);
  const align = type.kind === 'vector' || isInt128(type) || isWideFloat(type) ? Math.max(bytes, 16) : 8;
  const padding = (): Value =>
    builder.and(builder.add(builder.not(builder.cast('ptrtoint', cursor, i64)), 1), align - 1);
  const onStack = align > 8 ? builder.offset(cursor, padding()) : cursor;
  const afterOnStack = builder.offset(onStack, alignTo(bytes, align));
  if (bytes > 16 || isExtended(type) || type.kind === 'struct' || type.kind === 'array') {
    builder.store(afterOnStack, stackField, 8);
    return onStack;
  }

  const inVector = type.kind === 'float' || type.kind === 'vector';
  const [step, end] = inVector ? [16, SAVE_AREA_BYTES] : [bytes, GENERAL_SAVE_BYTES];
  const offsetField = builder.offset(list, inVector ? vaList.vectorOffset : vaList.generalOffset);
  const offset = builder.load(i32, offsetField, 4);
  const isSaved = builder.icmp('ule', offset, end - step);
  const saveArea = builder.load(ptr, builder.offset(list, vaList.saveArea), 8);
  builder.store(builder.select(isSaved, builder.add(offset, step), offset), offsetField, 4);
  builder.store(builder.select(isSaved, cursor, afterOnStack), stackField, 8);
  return builder.select(isSaved, builder.offset(saveArea, builder.cast('zext', offset, i64)), onStack);
}

/** `encoding` is that of the target's 128-bit instructions. */
export function systemV(encoding: Encoding): Abi {
  return {
    assignArguments,
    assignResult,
    resultStack,
    keptByCold: [
      ...[RCX, RDX, RSI, RDI, R8, R9, R10, R11].map((reg) => ({ reg, type: mt.i64 })),
      ...vectorRegisters.map((reg) => ({ reg, type: mt.v4f32 })),
    ],
    sretResult: RAX,
    extendsTo: 32,
    mayReturnUnextended: true,
    preservedBytes: (reg) => (reg === RSP || calleeSaved.includes(reg) ? Infinity : 0),
    stackPointer: RSP,
    argumentAreaOffset: 0,
    returnAddressBytes: 8,
    vaListBytes: vaList.bytes,
    exceptionRegisters: [RAX, RDX],
    saveVariadicRegisters: (m, named) => saveVariadicRegisters(m, named, encoding),
    nextVariadicAddress,
  };
}
