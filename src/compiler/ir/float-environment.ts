/** What a function's attributes say of the floating-point environment that it runs in. */
import { findAttribute, hasAttribute } from './attributes';
import type { IrFunction } from './function';
import { elementOf, f32, type Type } from './types';

/** The two in the middle flush a denormal to zero. `dynamic` may be any of the others. */
export type DenormalMode = 'ieee' | 'preserve-sign' | 'positive-zero' | 'dynamic';

/** How the function treats the denormals of a float type, or of a vector of them, as operands and as results. */
export function denormalModes({ attributes }: IrFunction, type: Type): { input: DenormalMode; output: DenormalMode } {
  const forFloat = elementOf(type) === f32 ? findAttribute(attributes, '"denormal-fp-math-f32"') : undefined;
  const text = (forFloat ?? findAttribute(attributes, '"denormal-fp-math"'))?.text ?? '';
  const [output = 'ieee', input = output] = (text.match(/ieee|preserve-sign|positive-zero|dynamic/g) ??
    []) as DenormalMode[];
  return { input, output };
}

export function mayFlushDenormals(fn: IrFunction, type: Type): boolean {
  const { input, output } = denormalModes(fn, type);
  return input !== 'ieee' || output !== 'ieee';
}

/** Whether the function may change the rounding mode, or test the exception flags. */
export function isStrictFloat({ attributes }: IrFunction): boolean {
  return hasAttribute(attributes, 'strictfp');
}
