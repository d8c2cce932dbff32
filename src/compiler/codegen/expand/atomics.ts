/**
 * Atomics become operations on integers of up to 16 bytes. Larger or misaligned ones call libatomic. LLVM draws
 * the line at the same place, and it must be so: libatomic's locks mean nothing to code that takes none.
 */

import type { Builder } from '../../ir/builder';
import { intConstant, zero } from '../../ir/constants';
import { pair } from '../../ir/intrinsics/forms';
import type { AtomicOrdering } from '../../ir/opcodes';
import { i1, i8, i32, intType, structType, type Type, voidType } from '../../ir/types';
import { type Atomicity, Instruction, type Value } from '../../ir/values';
import { lowersAtomic } from '../legalise/accepted';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { callLibrary, type Expansion, openControlFlow, phiOf, temporary } from './expansion';

type Update = (b: Builder, old: Value, operand: Value) => Value;

const binary =
  (opcode: Parameters<Builder['binary']>[0]): Update =>
  (b, old, operand) =>
    b.binary(opcode, old, operand);
const intrinsic =
  (name: string): Update =>
  (b, old, operand) =>
    b.intrinsic(name, old.type, [old, operand]);

const updates: Readonly<Record<string, Update>> = {
  xchg: (_b, _old, operand) => operand,
  add: binary('add'),
  sub: binary('sub'),
  and: binary('and'),
  or: binary('or'),
  xor: binary('xor'),
  nand: (b, old, operand) => b.not(b.and(old, operand)),
  max: intrinsic('smax'),
  min: intrinsic('smin'),
  umax: intrinsic('umax'),
  umin: intrinsic('umin'),
  fadd: binary('fadd'),
  fsub: binary('fsub'),
  fmax: intrinsic('maxnum'),
  fmin: intrinsic('minnum'),
  fmaximum: intrinsic('maximum'),
  fminimum: intrinsic('minimum'),
  uinc_wrap: (b, old, limit) => b.select(b.icmp('ult', old, limit), b.add(old, 1), 0),
  udec_wrap: (b, old, limit) => b.select(b.or(b.icmp('eq', old, 0), b.icmp('ugt', old, limit)), limit, b.sub(old, 1)),
  usub_cond: (b, old, operand) => b.select(b.icmp('uge', old, operand), b.sub(old, operand), old),
  usub_sat: intrinsic('usub.sat'),
};

const failureOrderings: Partial<Record<AtomicOrdering, AtomicOrdering>> = { release: 'monotonic', acq_rel: 'acquire' };
/** C11's `memory_order_seq_cst`, which is strong enough for any ordering. */
const SEQUENTIALLY_CONSISTENT = intConstant(i32, 5);

function accessedType({ opcode, type, operands }: Instruction): Type {
  return opcode === 'load' ? type : operands[opcode === 'store' ? 0 : 1].type;
}

export function atomicExpansion(access: Instruction, target: Target): Expansion | undefined {
  if (access.opcode === 'fence') return undefined;
  const type = accessedType(access);
  const isPlain = type.kind === 'int' || type.kind === 'pointer';
  const bytes = access.block.parent.module.layout.storeSize(type);
  const wordBytes = target.wordBits / 8;
  if (bytes === 2 * wordBytes && access.align >= bytes && rulesOf(target).knows('atomic.cmpxchg.pair')) {
    if (access.opcode === 'atomicrmw' || access.opcode === 'store') return exchangeLoop;
    if (!isPlain) return throughInteger;
    return access.opcode === 'load' && !rulesOf(target).knows('atomic.load.pair') ? loadByExchange : undefined;
  }
  const fits = [1, 2, 4, wordBytes].includes(bytes) && access.align >= bytes;
  if (access.opcode !== 'atomicrmw') return fits ? (isPlain ? undefined : throughInteger) : libraryCall;
  if (!isPlain || !fits) return exchangeLoop;
  if (access.atomic?.operation === 'sub' && lowersAtomic(asAddition(access, []), target)) return addNegated;
  return lowersAtomic(access, target) ? undefined : exchangeLoop;
}

function asAddition(update: Instruction, operands: readonly Value[]): Instruction {
  const addition = update.copy(operands);
  addition.atomic = { ...(update.atomic as Atomicity), operation: 'add' };
  return addition;
}

const addNegated: Expansion = (b, update) => {
  const [pointer, operand] = update.operands;
  const negated =
    operand.kind === 'int' ? intConstant(operand.type, -operand.bits) : b.sub(zero(operand.type), operand);
  return b.insert(asAddition(update, [pointer, negated]));
};

function bitsTypeOf(b: Builder, type: Type): Type {
  return type.kind === 'pointer' ? type : intType(8 * b.fn.module.layout.storeSize(type));
}

const throughInteger: Expansion = (b, access) => {
  const { opcode, type, operands } = access;
  const bits = bitsTypeOf(b, accessedType(access));
  if (opcode === 'load') return b.cast('bitcast', b.insert(access.copy(operands, bits)), type);
  return b.insert(access.copy([b.cast('bitcast', operands[0], bits), operands[1]]));
};

/** A `cmpxchg` with the ordering and alignment of `access`. */
function exchangeFor(b: Builder, access: Instruction, operands: readonly Value[], weak: boolean): Instruction {
  const { scope, ordering: asked } = access.atomic as Atomicity;
  const ordering = asked === 'unordered' ? 'monotonic' : asked;
  const exchange = new Instruction('cmpxchg', structType([operands[1].type, i1]), operands);
  exchange.atomic = { ordering, scope, failureOrdering: failureOrderings[ordering] ?? ordering, weak };
  exchange.align = access.align;
  exchange.flags = access.flags;
  return b.insert(exchange);
}

/** Replacing zero by zero changes nothing, and gives what was there. */
const loadByExchange: Expansion = (b, load) =>
  b.extractValue(exchangeFor(b, load, [load.operands[0], zero(load.type), zero(load.type)], false), [0]);

/** For an `atomicrmw`, or a store, which is an exchange whose result is not wanted. */
const exchangeLoop: Expansion = (b, update) => {
  const isStore = update.opcode === 'store';
  const [pointer, operand] = isStore ? update.operands.toReversed() : update.operands;
  const { type } = operand;
  const { operation = 'xchg' } = update.atomic as Atomicity;
  const bits = bitsTypeOf(b, type);
  const end = openControlFlow(b, update, 'atomic');
  const head = b.block;
  const loop = b.fn.addBlock('atomic.retry', end);
  // A stale or torn first guess only costs a trip.
  const guess = b.load(bits, pointer, update.align);
  b.jump(loop);

  b.moveTo(loop);
  const expected = phiOf(b, [[guess, head]]);
  const old = b.cast('bitcast', expected, type);
  const wanted = b.cast('bitcast', updates[operation](b, old, operand), bits);
  const exchange = exchangeFor(b, update, [pointer, expected, wanted], true);
  expected.addIncoming(b.extractValue(exchange, [0]), loop);
  b.branch(b.extractValue(exchange, [1]), end, loop);
  return isStore ? undefined : old;
};

const libraryCall: Expansion = (b, access, { pointerBits }) => {
  const { opcode, operands } = access;
  const type = accessedType(access);
  const size = intConstant(intType(pointerBits), b.fn.module.layout.storeSize(type));
  const slot = temporary(b, type);
  const order = SEQUENTIALLY_CONSISTENT;
  if (opcode === 'load') {
    callLibrary(b, '__atomic_load', voidType, [size, operands[0], slot, order]);
    return b.load(type, slot, slot.align);
  }
  b.store(operands[opcode === 'store' ? 0 : 1], slot, slot.align);
  if (opcode === 'store') return callLibrary(b, '__atomic_store', voidType, [size, operands[1], slot, order]);
  const wanted = temporary(b, type);
  b.store(operands[2], wanted, wanted.align);
  const status = callLibrary(b, '__atomic_compare_exchange', i8, [size, operands[0], slot, wanted, order, order]);
  return pair(b, access.type, b.load(type, slot, slot.align), b.icmp('ne', status, 0));
};
