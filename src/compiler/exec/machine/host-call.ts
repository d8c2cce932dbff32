/** A call from machine code of a function that has none: one of the library, or one that the interpreter runs. */

import { nativeComplexSignature } from '../../codegen/foreign/library';
import { type Prototype, prototypeOf } from '../../codegen/legalise/signature';
import { intType, type Type } from '../../ir/types';
import type { Datum } from '../data';
import { Interpreter, type IrProgram } from '../ir/interpreter';
import { callExternal, externalSignature } from '../library';
import { Halt, unsupported } from '../stop';
import type { World } from '../world';
import { Boundary, takesScalableVectors } from './boundary';
import type { RegisterFile } from './registers';
import { wideFloatHelper } from './wide-floats';

/** `area` is the address of the argument area. The callee overwrites every register that the ABI lets it. */
export function callHost(ir: IrProgram, world: World, registers: RegisterFile, name: string, area: number): void {
  const routine = ir.routine(name);
  const declared = ir.image.functionNamed(name);
  const helper = declared ? undefined : wideFloatHelper(name, registers.target, world.shapes.layout);
  const signature =
    routine?.fn.signature ??
    helper?.signature ??
    (declared && nativeComplexSignature(declared, registers.target)) ??
    externalSignature(ir.image, name, intType(registers.target.pointerBits));
  const plain = (type: Type, unnamed = false) => ({ type, attributes: undefined, unnamed });
  const prototype: Prototype =
    declared?.signature === signature
      ? prototypeOf(declared)
      : {
          parameters: signature.parameters.map((type) => plain(type)),
          result: signature.result,
          resultAttributes: declared?.resultAttributes,
          isVariadic: signature.variadic,
          convention: 'c',
        };

  const stackMark = world.stack.next;
  const boundary = new Boundary(world, registers, prototype);
  const args = boundary.takeArguments(area);
  let result: Datum;
  if (helper) result = helper.compute(...(args as [bigint, bigint, bigint]));
  else if (!routine) {
    result = callExternal(world, name, signature, args, (types) => {
      const parameters = prototype.parameters.concat(types.map((type) => plain(type, true)));
      return new Boundary(world, registers, { ...prototype, parameters }).takeArguments(area).slice(args.length);
    });
  } else {
    if (signature.variadic) throw unsupported(`calls the variadic @${name}, which is not compiled`);
    const stop = new Interpreter(ir, world, routine, args).finish();
    if (stop.kind !== 'returned')
      throw new Halt(stop.kind, `calls @${name}, where \`${stop.at.text}\` ${stop.reason}`, stop.status);
    result = stop.value;
  }
  world.unwindStack(stackMark);
  registers.merge(registers.values, (reg) => registers.noiseFor(reg), takesScalableVectors(prototype));
  boundary.giveResult(result);
}
