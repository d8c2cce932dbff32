/** The instructions and intrinsics that touch memory. */

import { argumentAlignment } from '../../analysis/dereferenceable';
import { intBinary, type Lane, laneFunction, wrap } from '../../ir/arithmetic';
import { intrinsicOf } from '../../ir/intrinsics';
import { asMaskedCall, type MaskedCall } from '../../ir/masked';
import { Flag, type Opcode } from '../../ir/opcodes';
import { nameOf } from '../../ir/printer/names';
import { elementOf, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Datum, Lanes, Shapes } from '../data';
import { mathFunction } from '../math';
import { undefinedBehaviour, unsupported } from '../stop';
import type { World } from '../world';
import { laneAt } from './operations';
import { maskStates } from './pure-intrinsics';

/** What a call knows of its caller beyond its arguments. */
export interface Activation {
  readonly world: World;
  /** Where the arguments for `...` lie, in slots of eight bytes. */
  readonly unnamedArea: bigint;
}

export type Action = (args: readonly Datum[], activation: Activation) => Datum;

export function addressIn(pointer: Datum, align = 1): number {
  if (pointer === undefined) throw undefinedBehaviour('uses a poison address');
  const address = Number(pointer);
  if (address % align > 0) throw undefinedBehaviour(`uses an address that is not aligned to ${align} bytes`);
  return address;
}

function definedNumber(datum: Datum, role: string): number {
  if (datum === undefined) throw undefinedBehaviour(`has a poison ${role}`);
  return Number(datum);
}

const atomicIntrinsics: Readonly<Record<string, string | undefined>> = {
  max: 'smax',
  min: 'smin',
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
};

function atomicUpdate({ atomic, type }: Instruction, { layout }: Shapes): (old: bigint, operand: bigint) => Lane {
  const name = atomic?.operation ?? '';
  const width = layout.scalarBits(elementOf(type));
  if (name === 'xchg') return (_, operand) => operand;
  if (name === 'nand') return (old, operand) => wrap(width, ~(old & operand));
  if (name === 'uinc_wrap') return (old, limit) => (old >= limit ? 0n : old + 1n);
  if (name === 'udec_wrap') return (old, limit) => (old === 0n || old > limit ? limit : old - 1n);
  if (name === 'usub_cond') return (old, operand) => (old >= operand ? intBinary('sub', width, old, operand) : old);
  const compute =
    mathFunction(atomicIntrinsics[name] ?? name.replace('_', '.'), type, type, 0, layout) ??
    laneFunction({ opcode: name as Opcode, type, flags: 0, operands: [{ type }, { type }] }, layout);
  return (old, operand) => {
    if (!compute || type.kind === 'vector') throw unsupported('is an atomic operation that the interpreter lacks');
    return compute(old, operand, 0n);
  };
}

export function memoryInstruction(instruction: Instruction, shapes: Shapes): Action | undefined {
  const { type, align, operands } = instruction;
  switch (instruction.opcode) {
    case 'alloca': {
      const size = shapes.allocSize(instruction.elementType as Type);
      const name = nameOf(instruction);
      return (args, { world }) => {
        const count = args.length > 0 ? definedNumber(args[0], 'count') : 1;
        return BigInt(world.allocate(world.stack, name, size * count, align).spec.base);
      };
    }
    case 'load': {
      const size =
        type.kind === 'vector' && instruction.has(Flag.volatile) ? shapes.layout.scalarBits(type.element) / 8 : 0;
      const mayRunOff = size >= 1 && Number.isInteger(size);
      return (args, { world: { memory } }) => {
        const address = addressIn(args[0], align);
        return (
          (mayRunOff && memory.loadWithinPage(address, shapes.laneCount(type), size)) ||
          shapes.load(memory, address, type)
        );
      };
    }
    case 'store': {
      const stored = operands[0].type;
      return ([value, pointer], { world }) => {
        // Where the stack lies is each stage's own affair.
        if (stored.kind === 'pointer' && world.isOnStack(value as Lane) && !world.isOnStack(pointer as Lane))
          world.liberties.add('other');
        shapes.store(world.memory, addressIn(pointer, align), stored, value);
        return undefined;
      };
    }
    case 'fence':
      return () => undefined;
    case 'cmpxchg':
      return ([pointer, expected, replacement], { world }) => {
        const old = shapes.load(world.memory, addressIn(pointer, align), operands[1].type);
        if (old === undefined || expected === undefined) throw undefinedBehaviour('compares poison');
        if (old === expected) shapes.store(world.memory, Number(pointer), operands[1].type, replacement);
        return [old, BigInt(old === expected)];
      };
    case 'atomicrmw': {
      const update = atomicUpdate(instruction, shapes);
      return ([pointer, operand], { world }) => {
        const old = shapes.load(world.memory, addressIn(pointer, align), type);
        const isDefined = operand !== undefined && (old !== undefined || instruction.atomic?.operation === 'xchg');
        shapes.store(
          world.memory,
          Number(pointer),
          type,
          isDefined ? update(old as bigint, operand as bigint) : undefined,
        );
        return old;
      };
    }
    default:
      return undefined;
  }
}

function activeLanes(mask: Datum, type: Type, shapes: Shapes): boolean[] {
  const states = maskStates(mask, type, shapes);
  if (states.every((on) => on !== undefined)) return states;
  throw undefinedBehaviour('has a poison lane in its mask');
}

function maskedAccess(call: Instruction, masked: Extract<MaskedCall, { address: number }>, shapes: Shapes): Action {
  const element = elementOf('value' in masked ? masked.value.type : call.type);
  const size = shapes.storeSize(element);
  const isContiguous = masked.kind === 'load' || masked.kind === 'store';
  const align = Math.min(argumentAlignment(call, masked.address), size);
  const addressOf = (args: readonly Datum[], lane: number) =>
    addressIn(laneAt(args[masked.address], lane), align) + (isContiguous ? lane * size : 0);
  const maskAt = call.operands.lastIndexOf(masked.mask);
  const dataAt = call.operands.indexOf('value' in masked ? masked.value : masked.ifOff);
  return (args, { world: { memory } }) => {
    const active = activeLanes(args[maskAt], masked.mask.type, shapes);
    const data = (lane: number) => (dataAt < 0 ? 0n : laneAt(args[dataAt], lane));
    if ('ifOff' in masked)
      return active.map((on, lane) => (on ? shapes.load(memory, addressOf(args, lane), element) : data(lane)));
    for (const [lane, on] of active.entries()) if (on) shapes.store(memory, addressOf(args, lane), element, data(lane));
    return undefined;
  };
}

/** The active lanes lie side by side in memory. */
function packedAccess({ type, operands }: Instruction, shapes: Shapes): Action {
  const isLoad = type.kind !== 'void';
  const element = elementOf(isLoad ? type : operands[0].type);
  const maskAt = isLoad ? 1 : 2;
  return (args, { world: { memory } }) => {
    let next = addressIn(args[isLoad ? 0 : 1]) - shapes.storeSize(element);
    return activeLanes(args[maskAt], operands[maskAt].type, shapes).map((on, lane) => {
      if (!on) return isLoad ? (args[2] as Lanes)[lane] : undefined;
      next += shapes.storeSize(element);
      if (isLoad) return shapes.load(memory, next, element);
      shapes.store(memory, next, element, (args[0] as Lanes)[lane]);
      return undefined;
    });
  };
}

export const procedure =
  (run: (args: readonly Datum[], activation: Activation) => void): Action =>
  (args, activation) => {
    run(args, activation);
    return undefined;
  };

export function memoryIntrinsic(name: string, call: Instruction, shapes: Shapes): Action | undefined {
  const masked = asMaskedCall(call);
  if (masked && 'address' in masked) return maskedAccess(call, masked, shapes);
  const { mask, block } = intrinsicOf(call) ?? {};
  if (mask && 'address' in mask) return packedAccess(call, shapes);
  switch (block ?? name) {
    case 'copy':
    case 'move':
      return procedure(([to, from, length], { world }) => {
        const size = definedNumber(length, 'length');
        if (size === 0) return;
        const [target, source] = [
          addressIn(to, argumentAlignment(call, 0)),
          addressIn(from, argumentAlignment(call, 1)),
        ];
        if (block === 'copy' && target !== source && Math.abs(target - source) < size) {
          throw undefinedBehaviour('copies between ranges that overlap');
        }
        world.memory.copy(target, source, size);
      });
    case 'fill':
      return procedure(([to, byte, length], { world }) => {
        const size = definedNumber(length, 'length');
        if (size > 0) world.memory.fill(addressIn(to, argumentAlignment(call, 0)), size, byte as Lane);
      });
    case 'lifetime.start':
    case 'lifetime.end':
      return procedure(([pointer], { world }) => {
        if (world.isOnStack(pointer as Lane)) world.memory.regionBelow(Number(pointer))?.forget();
      });
    case 'stacksave':
      return (_, { world }) => BigInt(world.stack.next);
    case 'stackrestore':
      return procedure(([mark], { world }) => {
        if (!world.isOnStack(mark as Lane)) throw undefinedBehaviour('restores a stack that was not saved');
        world.unwindStack(Number(mark));
      });
    default:
      return undefined;
  }
}
