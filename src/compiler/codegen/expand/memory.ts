/** Block copies and fills, and variadic arguments. */

import { alignmentAtOffset, argumentAlignment } from '../../analysis/dereferenceable';
import type { Builder } from '../../ir/builder';
import { booleanConstant, intConstant, isZero, uniformInt } from '../../ir/constants';
import { type Intrinsic, intrinsicName } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { i8, i32, i64, intType, isScalar, ptr, type Type, vectorType, voidType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import { carriersOf } from '../legalise/carriers';
import { isPlainVector, partTypes } from '../legalise/forms';
import type { Target } from '../target';
import { callLibrary, type Expansion, openControlFlow, phiOf } from './expansion';

/** Past this many registers' worth, the library's loop is as quick and shorter. */
const MAX_INLINE_REGISTERS = 8;
/** Past this many, `memcpy.inline` and `memset.inline`, which may call nothing, become a loop. */
const MAX_FORCED_REGISTERS = 32;

interface Piece {
  readonly offset: number;
  readonly bytes: number;
}

/** The accesses that cover a call's bytes, if it is small enough. The last may overlap the one before: 7 is 4 + 4. */
function piecesOf(call: Instruction, target: Target, isForced: boolean): Piece[] | undefined {
  const size = Number(uniformInt(call.operands[2])?.bits ?? Number.POSITIVE_INFINITY);
  let bytes = target.vectorBits / 8;
  if (size > (isForced ? MAX_FORCED_REGISTERS : MAX_INLINE_REGISTERS) * bytes) return undefined;
  const pieces: Piece[] = [];
  for (let offset = 0; offset < size; offset += bytes) {
    const mayOverlap = offset > 0 && !isVolatile(call);
    while (mayOverlap ? bytes / 2 >= size - offset : bytes > size - offset) bytes /= 2;
    pieces.push({ offset: Math.min(offset, size - bytes), bytes });
  }
  return pieces;
}

function isVolatile(call: Instruction): boolean {
  return !isZero(call.operands[3]);
}

function storePiece(b: Builder, call: Instruction, value: Value, { offset }: Piece): void {
  const store = b.store(
    value,
    b.offset(call.operands[0], offset),
    alignmentAtOffset(argumentAlignment(call, 0), offset),
  );
  if (isVolatile(call)) store.flags = Flag.volatile;
}

/** Repeats an inline copy or fill in a loop for each register's worth, and then for each byte that is left. */
function inLoops(b: Builder, call: Instruction, target: Target): undefined {
  const [to, source, length, volatile] = call.operands;
  const bytes = target.vectorBits / 8;
  const part = (at: Value, count: bigint | number) => {
    const from = source.type.kind === 'pointer' ? b.offset(source, at) : source;
    b.intrinsic(intrinsicName(call) as string, voidType, [b.offset(to, at), from, intConstant(i64, count), volatile]);
  };
  const loop = (start: Value, end: Value, step: number) => {
    const done = openControlFlow(b, call, 'block');
    const head = b.block;
    const body = b.fn.addBlock('block.part', done);
    b.branch(b.icmp('ne', start, end), body, done);
    b.moveTo(body);
    const at = phiOf(b, [[start, head]]);
    part(at, step);
    const next = b.add(at, step);
    at.addIncoming(next, body);
    b.branch(b.icmp('ne', next, end), body, done);
    b.moveBefore(call);
  };
  if (length.kind !== 'int') {
    const size = b.resize(length, i64, false);
    const whole = b.and(size, -bytes);
    loop(intConstant(i64, 0), whole, bytes);
    loop(whole, size, 1);
    return undefined;
  }
  const rest = length.bits % BigInt(bytes);
  loop(intConstant(i64, 0), intConstant(i64, length.bits - rest), bytes);
  part(intConstant(i64, length.bits - rest), rest);
  return undefined;
}

function copy(name: 'memcpy' | 'memmove', isForced = false): Expansion {
  return (b, call, target) => {
    const [to, from, size] = call.operands;
    const pieces = piecesOf(call, target, isForced);
    if (!pieces && isForced) return inLoops(b, call, target);
    if (!pieces) {
      callLibrary(b, name, ptr, [to, from, b.resize(size, intType(target.pointerBits), false)]);
      return undefined;
    }
    const load = ({ offset, bytes }: Piece): Value => {
      const type: Type = bytes <= 8 ? intType(8 * bytes) : vectorType(i64, bytes / 8);
      const value = b.load(type, b.offset(from, offset), alignmentAtOffset(argumentAlignment(call, 1), offset));
      if (isVolatile(call)) value.flags = Flag.volatile;
      return value;
    };
    // The two may overlap in a move, so it loads everything first. A copy goes in twos, which a target may pair.
    const batch = name === 'memmove' ? pieces.length : 2;
    for (let first = 0; first < pieces.length; first += batch) {
      const some = pieces.slice(first, first + batch);
      for (const [index, value] of some.map(load).entries()) storePiece(b, call, value, some[index]);
    }
    return undefined;
  };
}

function fill(isForced: boolean): Expansion {
  return (b, call, target) => {
    const [to, byte, size] = call.operands;
    const pieces = piecesOf(call, target, isForced);
    if (!pieces && isForced) return inLoops(b, call, target);
    if (!pieces)
      callLibrary(b, 'memset', ptr, [
        to,
        b.cast('zext', byte, i32),
        b.resize(size, intType(target.pointerBits), false),
      ]);
    const patterns = new Map<number, Value>();
    for (const piece of pieces ?? []) {
      const pattern = patterns.get(piece.bytes) ?? repeatByte(b, byte, piece.bytes);
      patterns.set(piece.bytes, pattern);
      storePiece(b, call, pattern, piece);
    }
    return undefined;
  };
}

function repeatByte(b: Builder, byte: Value, count: number): Value {
  if (count > 8) return b.splat(byte, count);
  const type = intType(8 * count);
  const ones = BigInt(`0x${'01'.repeat(count)}`);
  if (byte.kind === 'int') return intConstant(type, byte.bits * ones);
  return type === i8 ? byte : b.mul(b.cast('zext', byte, type), ones);
}

/** A front end reads an aggregate with code of its own, as it must for LLVM. */
export const readVariadicArgument: Expansion = (b, { type, operands: [list], origin }, target) => {
  const isPlain = isScalar(type) || (isPlainVector(type) && carriersOf(target, type)[0] === type);
  if (
    !isPlain ||
    (partTypes(target, type).length > 1 && type !== i64 && type !== intType(128) && type.kind !== 'float')
  )
    throw new CompileError(origin, `A 'va_arg' of ${type.text} is not supported.`);
  const align = Math.min(8, b.fn.module.layout.alignOf(type));
  return b.load(type, target.abi.nextVariadicAddress(b, list, type), align);
};

/** For an intrinsic whose record has `block`. One without a `library` function may call nothing. */
export function blockExpansion({ block, library }: Intrinsic): Expansion {
  return block === 'fill' ? fill(!library) : copy(block === 'move' ? 'memmove' : 'memcpy', !library);
}

export const copyVariadicList: Expansion = (b, { operands: [to, from] }, { abi }) =>
  b.intrinsic('memcpy', voidType, [to, from, intConstant(i64, abi.vaListBytes), booleanConstant(false)]);
