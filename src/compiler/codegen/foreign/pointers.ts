/**
 * Pointers that the data layout does not give the target's width. In a register one is a whole address all the same, so a function
 * can tell only where a pointer meets memory or an integer. One that is wider in memory is kept there with zeros above it.
 */

import { underlyingObjects } from '../../analysis/aliasing';
import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { intConstant, signedValue, uniformInt } from '../../ir/constants';
import { type Block, type IrFunction, instructionsIn } from '../../ir/function';
import { gepOffset } from '../../ir/gep';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { nameOf } from '../../ir/printer';
import { elementBits, elementOf, intType, isAggregate, type Type, withElement } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import { scalarsIn, typedAccess } from './accesses';

/** Library functions that take a `size_t`, a `long` or a record of them, which is wider in the target's library. */
const TAKES_SIZES =
  /^((m|c|re|aligned_)alloc|(posix_)?memalign|mem(cpy|move|set|cmp|chr)|bcmp|bzero|strn\w+|v?snprintf|f?(read|write)|qsort|bsearch|labs|[fl]seek|mmap|munmap|time|(local|gm|mk)time(_r)?|gettimeofday|clock_gettime|nanosleep|getrusage|_Zn[aw]j\w*|_Zd[al]Pvj\w*)$/;

function formatsSize({ args }: Instruction, { name }: IrFunction): boolean {
  const hasSize = (format: Value): boolean =>
    format.kind === 'variable' &&
    format.initializer?.kind === 'bytes' &&
    /%[-+ #\d.*]*[lzt][diouxXn]/.test(new TextDecoder().decode(format.initializer.bytes));
  return /printf|scanf/.test(name) && args.some((arg) => underlyingObjects(arg)?.some(hasSize));
}

/** An address's low bits give its alignment whatever its width. */
const MAX_ALIGNMENT_MASK = 0xffffn;

/**
 * The first instruction that sees an address cut to fit an integer. The distance between two is right, so this counts
 * how many addresses each sum holds, and they must cancel before anything else reads it.
 */
function findAddressAsNumber(fn: IrFunction, isCut: (cast: Instruction) => boolean): Instruction | undefined {
  const counts = new Map<Value, bigint>();
  const countIn = (instruction: Instruction): bigint | undefined => {
    const { opcode, operands } = instruction;
    if (opcode === 'ptrtoint' || opcode === 'ptrtoaddr') return isCut(instruction) ? 1n : 0n;
    const [left, right] = operands.map((operand) => counts.get(operand) ?? 0n);
    if (opcode === 'add') return left + right;
    if (opcode === 'sub') return left - right;
    const constant = operands.length === 2 ? uniformInt(operands[1]) : undefined;
    if (opcode === 'mul' && constant) return left * signedValue(constant);
    return opcode === 'and' && constant && constant.bits <= MAX_ALIGNMENT_MASK ? 0n : undefined;
  };
  const instructions = instructionsIn(dominatorsOf<Block>(fn).order);
  for (const instruction of instructions) {
    const count = countIn(instruction);
    if (count !== undefined) counts.set(instruction, count);
  }
  return instructions.find((user) => !counts.has(user) && user.operands.some((operand) => counts.get(operand)));
}

/** Offsets wrap at the width of the pointer, unless the `getelementptr` promises that they do not. */
function wrapOffset(gep: Instruction, bits: number): void {
  const { offset, terms } = gepOffset(gep, gep.block.parent.module.layout);
  const isWide = (index: Value): boolean => elementBits(index.type) > bits;
  const isExact = gep.has(Flag.inbounds) && !gep.operands.slice(1).some(isWide);
  if (isExact || terms.some(({ scalable }) => scalable)) return;
  const b = Builder.before(gep);
  const narrow = intType(bits);
  const spread = (value: Value): Value =>
    gep.type.kind === 'vector' && value.type.kind !== 'vector'
      ? b.splat(value, gep.type.lanes, gep.type.scalable)
      : value;
  const scaled = terms.map(({ index, stride }) =>
    spread(b.mul(b.resize(index, withElement(index.type, narrow), true), stride)),
  );
  const bytes = scaled.reduce((sum, term) => b.add(term, sum), spread(intConstant(narrow, offset)));
  gep.replaceWith(b.offset(gep.operands[0], bytes));
}

const isPlainAccess = ({ opcode }: Instruction, type: Type): boolean =>
  (opcode === 'load' || opcode === 'store') && !isAggregate(type);

function widenInMemory(access: Instruction, type: Type, bits: number): void {
  const b = Builder.before(access);
  const wide = withElement(type, intType(bits));
  if (access.opcode === 'store') access.setOperand(0, b.cast('ptrtoint', access.operands[0], wide));
  else access.replaceWith(b.cast('inttoptr', b.insert(access.copy(access.operands, wide)), type));
}

/** The upper bits of a wide pointer are lost, which only matters if it is more than a place to read or write. */
function isOnlyAddress(pointer: Instruction, ownBits: number): boolean {
  if (pointer.block.parent.module.layout.scalarBits(elementOf(pointer.type)) < ownBits) return false;
  return pointer
    .users()
    .every(
      (user) =>
        user.opcode === 'load' ||
        (user.opcode === 'store' && user.operands[0] !== pointer) ||
        (user.opcode === 'getelementptr' && isOnlyAddress(user, ownBits)),
    );
}

export function adaptPointers(fn: IrFunction, ownBits: number): void {
  const { layout } = fn.module;
  const otherWidthIn = (type: Type): number | undefined =>
    [...scalarsIn(type)]
      .map((scalar) => (scalar.kind === 'pointer' ? layout.scalarBits(scalar) : ownBits))
      .find((bits) => bits !== ownBits);
  const refuse = (at: Instruction, bits: number | undefined, deed: string): void => {
    if (bits)
      throw new CompileError(
        at.origin,
        `The data layout has ${bits}-bit pointers and the target ${ownBits}-bit ones, so this cannot ${deed}.`,
      );
  };

  const cutWidth = ({ operands }: Instruction): number | undefined => {
    const bits = otherWidthIn(operands[0].type);
    return bits && bits < ownBits ? bits : undefined;
  };
  let cutTo: number | undefined;
  for (const instruction of fn.instructions()) {
    const { opcode, type, callee } = instruction;
    const access = typedAccess(instruction);
    const inMemory = access && otherWidthIn(access.type);
    if (inMemory && inMemory > ownBits && isPlainAccess(instruction, access.type))
      widenInMemory(instruction, access.type, inMemory);
    else if (access) refuse(instruction, inMemory, 'keep a pointer in memory');
    else if (opcode === 'inttoptr' || intrinsicName(instruction) === 'ptrmask')
      refuse(
        instruction,
        isOnlyAddress(instruction, ownBits) ? undefined : otherWidthIn(type),
        'make a pointer from an integer',
      );
    else if (opcode === 'ptrtoint' || opcode === 'ptrtoaddr') cutTo ??= cutWidth(instruction);
    else if (instruction.call && callee.kind === 'function' && callee.isDeclaration) {
      if (TAKES_SIZES.test(callee.name) || formatsSize(instruction, callee))
        refuse(instruction, otherWidthIn(callee.type), `pass a size to ${nameOf(callee)}`);
      // Such as the end pointer of `strtol`, which the target's library would write past.
      for (const argument of callee.intrinsic ? [] : instruction.args) {
        const held = asOpcode(argument, 'alloca')?.elementType;
        if (held?.kind === 'pointer')
          refuse(instruction, otherWidthIn(held), `let ${nameOf(callee)} keep a pointer in memory`);
      }
    }
  }
  const reader = cutTo && findAddressAsNumber(fn, (cast) => cutWidth(cast) !== undefined);
  if (reader) refuse(reader, cutTo, 'use an address as a number');

  for (const gep of fn.findAll('getelementptr')) {
    const bits = layout.scalarBits(elementOf(gep.type));
    if (bits < ownBits) wrapOffset(gep, bits);
  }
}
