import type { IrFunction } from '../../ir/function';
import { functionOrigin } from '../../ir/origin';
import { CompileError } from '../compile-error';
import type { GenericFunction } from '../generic/function';
import type { Target } from '../target';

export function legalise(fn: IrFunction, target: Target): GenericFunction {
  throw new CompileError(functionOrigin, `@${fn.name} cannot be legalised for ${target.name} yet`);
}
