/**
 * Replaces a loop that only fills or copies an array by the C library's routine for that.
 *
 *   for (i = 0; i < n; i++) a[i] = 0;   =>   memset(a, 0, n * sizeof *a);
 *
 * After LLVM's LoopIdiomRecognize. `crc.ts` has the other idiom.
 */

import { accessedPointer, accessedType } from '../../analysis/aliasing';
import { type Evolution, Expander } from '../../analysis/induction';
import type { Loop } from '../../analysis/loops';
import { allOnes } from '../../ir/arithmetic';
import { alignAttribute, forbidsBuiltin } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { booleanConstant, intConstant, isZero } from '../../ir/constants';
import { hasSideEffects, isSimpleAccess } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { i8, isScalar, voidType } from '../../ir/types';
import { asOpcode, type CallSite, type Instruction, type Value } from '../../ir/values';
import { anchorOf, decideExit, establishForm, type Rewrite, transformLoops } from '../loops';
import { isSteered } from '../nests/shape';
import type { FunctionPass, PassContext } from '../pass';
import { foldInstruction } from '../simplify';
import { isWholeBytes } from '../simplify/memory';
import { planCrc } from './crc';

/** The routine's own source, and freestanding code, must not come to call it. */
function mayCall({ name, attributes }: IrFunction, routine: string): boolean {
  const isForbidden = forbidsBuiltin(attributes, routine);
  return !isForbidden && !/^_*(mem(set|cpy|move)|bzero|bcopy)$/.test(name);
}

/** The byte that `value`, of `size` bytes, is made of. */
function repeatedByte(value: Value, size: number): Value | undefined {
  if (value.type === i8) return value;
  if (isZero(value)) return intConstant(i8, 0);
  if (value.kind !== 'int' && value.kind !== 'float') return undefined;
  const byte = value.bits & 255n;
  return value.bits === (byte * allOnes(8 * size)) / 255n ? intConstant(i8, byte) : undefined;
}

/** Where an access starts, if it goes up through memory without gaps. */
function sweepOf(access: Instruction, size: number, loop: Loop, evolution: Evolution) {
  const pointer = accessedPointer(access);
  if (!isSimpleAccess(access) || pointer.type.kind !== 'pointer' || pointer.type.addressSpace !== 0) return undefined;
  const recurrence = evolution.recurrenceOf(pointer, loop);
  const base = evolution.baseOf(pointer, loop.header);
  if (!recurrence?.step.equals(BigInt(size)) || !evolution.invarianceIn(loop).isInvariant(base)) return undefined;
  return { start: recurrence.start, base, align: access.align };
}

function planRoutine(loop: Loop, evolution: Evolution, { options, remarks, count }: PassContext): Rewrite | undefined {
  const { header } = loop;
  const { fn, layout } = evolution;

  const body = header.instructions();
  const [store, other] = body.filter((instruction) => hasSideEffects(instruction) && !instruction.isTerminator);
  if (store?.opcode !== 'store' || other) return undefined;
  const type = accessedType(store);
  if (!isScalar(type) || !isWholeBytes(type, layout)) return undefined;
  const size = layout.storeSize(type);
  const [value, pointer] = store.operands;
  const byte = evolution.invarianceIn(loop).isInvariant(value) ? repeatedByte(value, size) : undefined;
  const load = byte ? undefined : asOpcode(value, 'load');
  if (!byte && !(load?.parent === header && evolution.aliasing.areDistinctObjects(load.operands[0], pointer)))
    return undefined;

  const routine = byte ? 'memset' : 'memcpy';
  if (isSteered(loop) || !mayCall(fn, routine)) return undefined;
  if (body.some((instruction) => instruction.hasUser((user) => user.parent !== header))) return undefined;
  const { backEdges, max } = evolution.tripCount(loop);
  if (!backEdges || (max !== undefined && Number(max) * size < Number(options['min-bytes']))) return undefined;
  const sweeps = (load ? [store, load] : [store]).map((access) => sweepOf(access, size, loop, evolution));
  if (!sweeps.every((sweep) => sweep !== undefined)) return undefined;

  count(byte ? 'fills' : 'copies');
  remarks.applied(
    anchorOf(loop),
    routine,
    `The loop only ${byte ? 'fills' : 'copies'} memory, so it is now a ${routine}.`,
  );
  return () => {
    const form = establishForm(loop);
    const builder = Builder.atEnd(form.preheader, store.origin).folding(foldInstruction);
    const expander = Expander.before(loop, evolution, builder);
    const [to, from] = sweeps.map(({ start, base }) => expander.pointer(start, base));
    const length = expander.int(backEdges.plus(1n).times(BigInt(size)), layout.indexType());
    const args = [to, byte ? expander.value(byte) : from, length, booleanConstant(false)];
    const call = builder.intrinsic(routine, voidType, args) as Instruction;
    call.call = { ...(call.call as CallSite), argumentAttributes: sweeps.map(({ align }) => [alignAttribute(align)]) };
    store.erase();
    decideExit(header, form, true);
    return [form.preheader, header, ...form.exits];
  };
}

export const loopIdiom: FunctionPass = {
  name: 'loop-idiom',
  description:
    'Turns loops that only fill or copy memory into memset and memcpy, and those of a bitwise CRC into tables.',
  after: 'LLVM',
  options: {
    'min-bytes': {
      default: 512,
      range: [0, 1 << 30],
      description: 'A loop that is known to write fewer bytes than this is left to the vectoriser.',
    },
  },
  counters: {
    fills: 'Loops that became a memset.',
    copies: 'Loops that became a memcpy.',
    checksums: 'Loops that became look-ups in tables.',
  },
  remarkCodes: {
    memset: 'The loop stored one byte throughout an array.',
    memcpy: 'The loop copied an array to another that cannot overlap it.',
    crc: 'Each bit of the result is the exclusive or of some bits that the loop starts from.',
  },
  run(fn, context) {
    transformLoops(fn, context, {
      innermostOnly: true,
      plan: (loop, evolution) =>
        loop.blocks.length > 1
          ? undefined
          : (planRoutine(loop, evolution, context) ?? planCrc(loop, evolution, context)),
      refuse() {},
    });
  },
};
