/** Calls of the C library that a front end shaped for another machine's: its records, constants and complex numbers. */
import { isDereferenceable } from '../../analysis/dereferenceable';
import { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import type { IrFunction } from '../../ir/function';
import { range } from '../../ir/lists';
import { nameOf } from '../../ir/printer';
import { cLibraryOf } from '../../ir/triple';
import { type FunctionType, f32, f64, functionType, structType, type Type, vectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Target } from '../target';
import { scalarsIn } from './accesses';

const FILLS_JUMP_BUFFER = /^_{0,2}(sig)?setjmp$/;
/** They share a record whose layout is the machine's own, or numbers that its registers decide. */
const OF_ONE_MACHINE =
  /^((__)?[fl]?x?stat(at)?(64)?|(get|set|make|swap)context|fe([gs]etround|([gs]et|update)env|\w+except(flag)?))$/;
const COMPLEX = /^(__(mul|div)[sd]c3|(c(abs|arg|real|imag|proj|exp|log|pow|sqrt|a?(sin|cos|tan)h?)|conj)f?)$/;

/** Each machine groups the floats of such a function in its own way, so a call need not match its declaration. */
export const isOnComplexNumbers = (name: string): boolean => COMPLEX.test(name);

const packedPair = vectorType(f32, 2);
const separatePair = structType([f32, f32]);

const isPair = (type: Type): boolean => /^([<[]2 x float[>\]]|\{ float, float \})$/.test(type.text);

function halvesOf(b: Builder, value: Value): Value[] {
  if (value.type === f32) return [value];
  return [0, 1].map((half) =>
    value.type === packedPair ? b.extractElement(value, half) : b.extractValue(value, [half]),
  );
}

function pairOf(b: Builder, type: Type, halves: readonly Value[]): Value {
  return halves.reduce<Value>(
    (pair, value, half) =>
      type === packedPair ? b.insertElement(pair, value, half) : b.insertValue(pair, value, [half]),
    poison(type),
  );
}

/**
 * The target's signature for a function of the library on `float _Complex`, if the module declares it as another
 * machine does. Both have the same floats in the same order.
 */
export function nativeComplexSignature(callee: IrFunction, target: Target): FunctionType | undefined {
  const native = cLibraryOf(target.triple);
  const { triple } = callee.module;
  if (!native || !triple || cLibraryOf(triple) === native || !COMPLEX.test(callee.name)) return undefined;
  const { result, parameters } = callee.signature;
  if (![result, ...parameters].every((type) => type === f32 || isPair(type))) return undefined;
  const halves = parameters.flatMap((type) => (type === f32 ? f32 : [f32, f32]));
  if (halves.length % 2 !== 0) return undefined;
  if (!native.packsComplexFloats) return functionType(result === f32 ? f32 : separatePair, halves);
  // The compiler's own helpers take each half as an argument on every machine.
  const packed = callee.name.startsWith('__') ? halves : range(halves.length / 2).map(() => packedPair);
  return functionType(result === f32 ? f32 : packedPair, packed);
}

function repack(call: Instruction, signature: FunctionType): void {
  const b = Builder.before(call);
  const halves = call.args.flatMap((argument) => halvesOf(b, argument));
  const args = signature.parameters.map((type, index) =>
    type === f32 ? halves[index] : pairOf(b, type, halves.slice(2 * index, 2 * index + 2)),
  );
  const native = b.call(call.callee as IrFunction, args, 0, signature);
  call.replaceWith(call.type === f32 ? native : pairOf(b, call.type, halvesOf(b, native)));
}

export function adaptLibraryCalls(fn: IrFunction, target: Target): void {
  const { triple } = fn.module;
  const native = cLibraryOf(target.triple);
  const foreign = triple ? cLibraryOf(triple) : native;
  if (!native || foreign === native) return;
  for (const call of fn.filter((instruction) => instruction.call !== undefined)) {
    const { callee, args, type } = call;
    if (callee.kind !== 'function' || !callee.isDeclaration) continue;
    const refuse = (difference: string): never => {
      const message = `This IR was made for ${triple}, whose ${nameOf(callee)} ${difference} than that of ${target.name}.`;
      throw new CompileError(call.origin, message);
    };
    if (OF_ONE_MACHINE.test(callee.name)) refuse('has other records or constants');
    else if (FILLS_JUMP_BUFFER.test(callee.name) && args.length > 0) {
      const bytes = native.jumpBufferBytes;
      if ((foreign?.jumpBufferBytes ?? 0) < bytes && !isDereferenceable(args[0], bytes, 1, fn))
        refuse('has a smaller jmp_buf');
    } else if (COMPLEX.test(callee.name)) {
      const signature = nativeComplexSignature(callee, target);
      const types = structType([type, ...args.map((argument) => argument.type)]);
      if (signature && call.opcode === 'call' && call.call?.type === callee.signature) repack(call, signature);
      else if ((signature || !foreign) && [...scalarsIn(types)].some((scalar) => scalar !== f64))
        refuse('has other registers for its numbers');
    }
  }
}
