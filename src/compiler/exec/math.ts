/** The mathematical functions, whether they are called as intrinsics or by their names in libm. */
import {
  fitsDouble,
  floatFromNumber,
  floatRem,
  floatScale,
  floatToNumber,
  isIeeeFormat,
  type LaneFunction,
  toSigned,
} from '../ir/arithmetic';
import type { DataLayout } from '../ir/data-layout';
import { intrinsicLaneFunction } from '../ir/intrinsics';
import { elementOf, type FunctionType, f32, f64, functionType, i32, i64, type Type } from '../ir/types';

/** These come from JavaScript's `Math`, and may differ from a C library's in the last bit. */
const approximations = new Map<string, (a: number, b: number) => number>([
  ...(
    ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'exp', 'log', 'log2', 'log10'] as const
  ).map((name) => [name, Math[name]] as [string, (a: number) => number]),
  ['exp2', (a) => 2 ** a],
  ['exp10', (a) => 10 ** a],
  ['atan2', Math.atan2],
  ['pow', (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b)],
]);

/** What `llvm.NAME` does to one lane, for all that the folder knows and those that it leaves to the library. */
export function mathFunction(
  name: string,
  source: Type,
  result: Type,
  flags: number,
  layout: DataLayout,
): LaneFunction | undefined {
  const exact = intrinsicLaneFunction(name, source, result, flags, layout);
  if (exact || (source.kind !== 'float' && source.kind !== 'vector')) return exact;
  const format = elementOf(source).text;
  if (!isIeeeFormat(format)) return undefined;
  if (name === 'fmod') return (a, b) => floatRem(format, a, b);
  if (name === 'ldexp') return (a, b) => floatScale(format, a, Number(toSigned(32, b)));
  const number = (bits: bigint | undefined) => floatToNumber(format, bits ?? 0n);
  const approximate = fitsDouble(format) ? approximations.get(name) : undefined;
  return approximate && ((a, b) => floatFromNumber(format, approximate(number(a), number(b))));
}

const renamedMath: Readonly<Record<string, string | undefined>> = { fmin: 'minnum', fmax: 'maxnum' };
const exactMath =
  /^(sqrt|fabs|floor|ceil|trunc|l{0,2}(round|rint)|roundeven|nearbyint|copysign|fma|fmin|fmax|fmod|ldexp)$/;

/** What `mathFunction` calls a function of libm. */
export function mathNameOf(name: string): string {
  const base = name.replace(/f$/, '');
  return renamedMath[base] ?? base;
}

/** `sqrt`, `sqrtf` and their kind. */
export function libmFunction(
  name: string,
  layout: DataLayout,
): { signature: FunctionType; compute: LaneFunction } | undefined {
  const type = name.endsWith('f') ? f32 : f64;
  const base = type === f32 ? name.slice(0, -1) : name;
  if (!exactMath.test(base) && !approximations.has(base)) return undefined;
  const result = /^ll?r/.test(base) ? i64 : type;
  const compute = mathFunction(mathNameOf(name), type, result, 0, layout) as LaneFunction;
  const arity = base === 'fma' ? 3 : /^(copysign|fmin|fmax|fmod|pow|atan2)$/.test(base) ? 2 : 1;
  const parameters = base === 'ldexp' ? [type, i32] : new Array<Type>(arity).fill(type);
  return { signature: functionType(result, parameters), compute };
}
