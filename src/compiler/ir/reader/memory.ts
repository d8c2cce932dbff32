/** Instructions that touch memory. Each leaves with an alignment, written or not. */

import { nextPowerOfTwo } from '../data-layout';
import type { AtomicOrdering } from '../opcodes';
import { i1, pointerType, structType, type Type, voidType } from '../types';
import { Instruction, type Value } from '../values';
import { readAlignment } from './attributes';
import { readTypeAndPointer } from './expressions';
import { readFlags } from './flags';
import { requireLayout } from './missing-types';
import type { Reader } from './reader';
import { readAddressSpace, readValueType } from './types';
import { readTypedValue } from './values';

const orderings: readonly AtomicOrdering[] = ['unordered', 'monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'];
const atomicOperations = [
  ...['xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor', 'max', 'min', 'umax', 'umin'],
  ...['fadd', 'fsub', 'fmax', 'fmin', 'fmaximum', 'fminimum', 'uinc_wrap', 'udec_wrap', 'usub_cond', 'usub_sat'],
];

export function readAlloca(reader: Reader): Instruction {
  const keyword = reader.acceptOneOf(['inalloca', 'swifterror']);
  const elementType = readValueType(reader);
  const operands: Value[] = [];
  let align = 0;
  let addressSpace = 0;
  while (reader.acceptOperandComma()) {
    if (reader.acceptWord('align')) align = readAlignment(reader);
    else if (reader.atWord('addrspace')) addressSpace = readAddressSpace(reader);
    else operands[0] = readTypedValue(reader);
  }
  const [count] = operands;
  const isSingle = count?.kind === 'int' && count.bits === 1n;
  const alloca = new Instruction('alloca', pointerType(addressSpace), isSingle ? [] : operands);
  alloca.elementType = elementType;
  alloca.align = align || reader.module.layout.alignOf(elementType);
  if (keyword) alloca.keywords = [keyword];
  return alloca;
}

export function readLoadOrStore(reader: Reader, opcode: 'load' | 'store'): Instruction {
  const isAtomic = reader.acceptWord('atomic');
  const flags = readFlags(reader, opcode);
  let access: Instruction;
  if (opcode === 'load') {
    const at = reader.mark();
    const [type, pointer] = readTypeAndPointer(reader);
    requireLayout(reader, type, at);
    access = new Instruction(opcode, type, [pointer]);
  } else access = new Instruction(opcode, voidType, readOperands(reader, 2));
  access.flags = flags;
  if (isAtomic) access.atomic = { scope: readScope(reader), ordering: readOrdering(reader) };
  const type = opcode === 'load' ? access.type : access.operands[0].type;
  access.align = readAlign(reader) || reader.module.layout.alignOf(type);
  return access;
}

export function readFence(reader: Reader): Instruction {
  const fence = new Instruction('fence', voidType);
  fence.atomic = { scope: readScope(reader), ordering: readOrdering(reader) };
  return fence;
}

export function readCompareExchange(reader: Reader): Instruction {
  const weak = reader.acceptWord('weak');
  const flags = readFlags(reader, 'cmpxchg');
  const operands = readOperands(reader, 3);
  const { type } = operands[1];
  const exchange = new Instruction('cmpxchg', structType([type, i1]), operands);
  exchange.flags = flags;
  exchange.atomic = {
    weak,
    scope: readScope(reader),
    ordering: readOrdering(reader),
    failureOrdering: readOrdering(reader),
  };
  exchange.align = readAlign(reader) || atomicAlign(reader, type);
  return exchange;
}

export function readAtomicUpdate(reader: Reader): Instruction {
  const flags = readFlags(reader, 'atomicrmw');
  const operation = reader.acceptOneOf(atomicOperations) ?? reader.expected('an atomic operation, such as add or xchg');
  const operands = readOperands(reader, 2);
  const update = new Instruction('atomicrmw', operands[1].type, operands);
  update.flags = flags;
  update.atomic = { operation, scope: readScope(reader), ordering: readOrdering(reader) };
  update.align = readAlign(reader) || atomicAlign(reader, update.type);
  return update;
}

/** So many typed values, with commas between them. */
export function readOperands(reader: Reader, count: 1 | 2 | 3): Value[] {
  const first = readTypedValue(reader);
  if (count === 1) return [first];
  const second = readNextOperand(reader);
  return count === 2 ? [first, second] : [first, second, readNextOperand(reader)];
}

function readNextOperand(reader: Reader): Value {
  reader.expect(',', 'and another operand');
  return readTypedValue(reader);
}

function readAlign(reader: Reader): number {
  if (!reader.acceptOperandComma()) return 0;
  reader.expectWord('align');
  return readAlignment(reader);
}

function atomicAlign(reader: Reader, type: Type): number {
  return nextPowerOfTwo(reader.module.layout.storeSize(type));
}

function readScope(reader: Reader): string | undefined {
  if (reader.acceptWord('singlethread')) return 'singlethread';
  if (!reader.acceptWord('syncscope')) return undefined;
  reader.expect('(');
  const scope = reader.take('string', 'the name of a scope');
  reader.expect(')');
  return scope;
}

function readOrdering(reader: Reader): AtomicOrdering {
  return reader.acceptOneOf(orderings) ?? reader.expected(`an ordering (${orderings.join(', ')})`);
}
