/**
 * The `llvm.vp` intrinsics, which work on a count of leading lanes, and under a mask. Each is the masked or the plain
 * operation, once the count has become part of the mask.
 */

import type { Builder } from '../builder';
import { booleanConstant, intConstant, intOrSplat, isAllOnes, isZero, poison, zero } from '../constants';
import type { BinaryOpcode } from '../opcodes';
import { isDivision } from '../opcodes';
import type { IntType, StructType, Type, VectorType } from '../types';
import { i8, i32, i64, isScalable, laneCount, withElement } from '../types';
import type { Instruction, Value } from '../values';
import { constantArgument, floatLike, pair } from './forms';
import type { CallEffects, Intrinsic, PortableForm } from './record';
import { expandNames, family, pure, readsAnywhere, readsArguments, records, writesArguments } from './record';

const leading = (b: Builder, mask: Type, count: Value): Value =>
  b.intrinsic('get.active.lane.mask', mask, [zero(count.type), count]);

/** From the mask and the count, which are the last two arguments. */
function enabled(b: Builder, args: readonly Value[]): Value {
  const [mask, count] = args.slice(-2);
  const counted = leading(b, mask.type, count);
  return isAllOnes(mask) ? counted : b.select(counted, mask, 0);
}

function lanesOf(b: Builder, lanes: number, scalable: boolean, type: Type): Value {
  const count = intOrSplat(type, lanes);
  return scalable ? b.mul(b.intrinsic('vscale', type, []), count) : count;
}

const vectorLength: PortableForm = (b, call) => {
  const wanted = b.resize(call.args[0], i64, false);
  const most = lanesOf(b, constantArgument(call, 1, 1, 2 ** 20), !isZero(call.args[2]), i64);
  return b.resize(b.intrinsic('umin', i64, [wanted, most]), call.type, false);
};

const splatLike = (b: Builder, scalar: Value, { lanes, scalable }: VectorType): Value =>
  b.splat(scalar, lanes, scalable);

function laneNumbers(b: Builder, like: Type, element: IntType): Value {
  return b.intrinsic('stepvector', withElement(like, element), []);
}

function stridedPointers(b: Builder, base: Value, stride: Value, like: Type): Value {
  const step = splatLike(b, b.resize(stride, i64, true), like as VectorType);
  return b.gep(i8, base, [b.mul(laneNumbers(b, like, i64), step)]);
}

/** Keeps the alignment that `call` states of its argument number `pointer`. */
function access(
  b: Builder,
  call: Instruction,
  name: string,
  pointer: number,
  args: readonly Value[],
): Value | undefined {
  const made = b.intrinsic(`masked.${name}`, call.type, args) as Instruction;
  const stated = call.call?.argumentAttributes?.[pointer] ?? [];
  if (made.call)
    made.call = { ...made.call, argumentAttributes: args.map((_, index) => (index === pointer ? stated : [])) };
  return call.type.kind === 'void' ? undefined : made;
}

const loading =
  (name: string, addressOf = (_: Builder, { args }: Instruction): Value => args[0]): PortableForm =>
  (b, call) =>
    access(b, call, name, 0, [addressOf(b, call), enabled(b, call.args), poison(call.type)]);

const storing =
  (name: string, addressOf = (_: Builder, { args }: Instruction): Value => args[1]): PortableForm =>
  (b, call) =>
    access(b, call, name, 1, [call.args[0], addressOf(b, call), enabled(b, call.args)]);

/** It may stop at any lane but the first, so this stops at the second. */
const loadUntilFault: PortableForm = (b, call) => {
  const [pointer, mask, wanted] = call.args;
  const [vector] = (call.type as StructType).fields;
  const count = b.intrinsic('umin', i32, [wanted, intConstant(i32, 1)]);
  return pair(b, call.type, b.intrinsic('vp.load', vector, [pointer, mask, count]), count);
};

/** `vector` from lane `start` on. */
const from = (b: Builder, vector: Value, start: Value, rest: Value = poison(vector.type)): Value =>
  b.intrinsic('vector.splice.left', vector.type, [vector, rest, start]);

const lanesPast = (b: Builder, { type }: Value, count: Value): Value =>
  b.sub(lanesOf(b, laneCount(type), isScalable(type), i32), count);

const reversed: PortableForm = (b, { type, args: [vector, , count] }) =>
  from(b, b.intrinsic('vector.reverse', type, [vector]), lanesPast(b, vector, count));

const spliced: PortableForm = (b, call) => {
  const [first, second, , , count] = call.args;
  const offset = constantArgument(call, 2, -(2 ** 31), 2 ** 31);
  const kept = offset < 0 ? intConstant(i32, -offset) : b.sub(count, offset);
  const atEnd = b.intrinsic('vector.splice.right', call.type, [poison(call.type), first, lanesPast(b, first, count)]);
  return b.intrinsic('vector.splice.right', call.type, [atEnd, second, kept]);
};

const reducing =
  (name: string): PortableForm =>
  (b, { type, args, flags }) => {
    const [start, vector] = args;
    const takesStart = name === 'fadd' || name === 'fmul';
    const identities: Readonly<Record<string, number>> = { add: 0, xor: 0, mul: 1, fadd: -0, fmul: 1 };
    const identity = identities[name];
    const filler =
      identity === undefined
        ? splatLike(b, start, vector.type as VectorType)
        : (takesStart ? floatLike : intOrSplat)(vector.type, identity);
    const terms = b.select(enabled(b, args), vector, filler);
    const total = b.intrinsic(`vector.reduce.${name}`, type, takesStart ? [start, terms] : [terms], flags);
    if (takesStart) return total;
    const combine = /min|max/.test(name) ? name.replace(/^f(m..)$/, '$1num').replace(/^f/, '') : undefined;
    return combine ? b.intrinsic(combine, type, [start, total], flags) : b.binary(name as BinaryOpcode, start, total);
  };

/** The lanes that are off give poison, so only a division need mind them. */
const binary =
  (opcode: BinaryOpcode): PortableForm =>
  (b, { args, flags }) =>
    b.binary(opcode, args[0], isDivision(opcode) ? b.select(enabled(b, args), args[1], 1) : args[1], flags);

const merging: PortableForm = (b, { args: [mask, on, off, count] }) => b.select(enabled(b, [mask, count]), on, off);

const firstOn: PortableForm = (b, { type, args }) => {
  const isOn = b.select(enabled(b, args), b.icmp('ne', args[0], 0), 0);
  const first = b.intrinsic('experimental.cttz.elts', type, [isOn, booleanConstant(false)]);
  return b.intrinsic('umin', type, [first, b.resize(args[3], type, false)]);
};

const anywhere = (effects: CallEffects): CallEffects => ({ ...effects, onlyArguments: false });
const moves = { hasLength: true, movesBits: true };

export const lengthIntrinsics = (): Intrinsic[] => [
  ...family(
    { signature: 'T* ptr* M i32: vector', ...moves, effects: readsArguments },
    {
      'vp.load': { portable: loading('load') },
      'vp.load.ff': { signature: 'F* ptr* vector i32', portable: loadUntilFault, isLoose: true },
      'vp.gather': { signature: 'T* P* M i32: vector', effects: readsAnywhere, portable: loading('gather') },
      'experimental.vp.strided.load': {
        signature: 'T* ptr* int* M i32: vector',
        portable: loading('gather', (b, { type, args }) => stridedPointers(b, args[0], args[1], type)),
      },
      'lanewise.segments.load': { signature: 'T* ptr i32 i32: vector' },
      'lanewise.segments.field': { signature: 'T* T i32: vector', effects: pure },
    },
  ),
  ...family(
    { signature: 'void T* ptr* M i32: vector', ...moves, effects: writesArguments },
    {
      'vp.store': { portable: storing('store') },
      'vp.scatter': {
        signature: 'void T* P* M i32: vector',
        effects: anywhere(writesArguments),
        portable: storing('scatter'),
      },
      'experimental.vp.strided.store': {
        signature: 'void T* ptr* int* M i32: vector',
        portable: storing('scatter', (b, { args }) => stridedPointers(b, args[1], args[2], args[0].type)),
      },
      'lanewise.segments.store{2,3,4,5,6,7,8}': { signature: 'void ptr i32 T* ...: vector' },
    },
  ),
  ...family(
    { signature: 'T* M T T i32: vector', ...moves },
    {
      'experimental.get.vector.length': { signature: 'i32 int* i32 i1', portable: vectorLength, isLoose: true },
      'vp.merge': { portable: merging },
      'vp.select': { portable: (b, { args: [mask, on, off] }) => b.select(mask, on, off) },
      'experimental.vp.reverse': { signature: 'T* T M i32: vector', portable: reversed },
      'experimental.vp.splice': { signature: 'T* T T i32 M i32 i32: vector', portable: spliced },
      'vp.cttz.elts': { signature: 'int* T* i1 M i32: vector', portable: firstOn },
    },
  ),
  ...expandNames('add mul and or xor {s,u}m{in,ax} fadd fmul fm{in,ax}{,imum}').flatMap((name) =>
    records(`vp.reduce.${name}`, { signature: 'E E T* M i32: vector', hasLength: true, portable: reducing(name) }),
  ),
  ...expandNames('add sub mul {s,u}{div,rem} shl {a,l}shr and or xor f{add,sub,mul,div}').flatMap((name) =>
    records(`vp.${name}`, {
      signature: 'T* T T M i32: vector',
      hasLength: true,
      effects: { ...pure, speculatable: !isDivision(name as BinaryOpcode) },
      portable: binary(name as BinaryOpcode),
    }),
  ),
];
