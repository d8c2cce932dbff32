/** Each machine's `long double` has another format, so its libraries cannot be handed that of another. */
import { findAttribute } from '../../ir/attributes';
import type { IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { nameOf } from '../../ir/printer';
import { cLibraryOf, longDoubleOf } from '../../ir/triple';
import { isWideFloat, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Target } from '../target';
import { scalarsIn } from './accesses';

const LIBM = `c?(a?(sin|cos|tan)h?|exp|log|pow|sqrt)|c(abs|arg|real|imag|proj)|conj|atan2|sincos|exp(2|10|m1)|log(2|10|1p|b)|
  ilogb|cbrt|hypot|erfc?|[lt]gamma|[jy][01n]|f(abs|mod|ma|min|max|dim)|floor|ceil|trunc|l{0,2}(round|rint)|roundeven|nearbyint|
  rem(ainder|quo)|copysign|nan|next(after|toward|up|down)|(fr|ld)exp|modf|scalbl?n|fpclassify|is(inf|nan)|finite|signbit`;
const OF_LONG_DOUBLE = new RegExp(
  `^(__)?((${LIBM.replace(/\s/g, '')})l(_r|_finite)?|(\\w+_)?(str|wcs)told(_l)?|nexttowardf?|(mul|div)[tx]c3)$`,
);
/** These take whatever they are given for a `long double`. */
const OPEN_TO_LONG_DOUBLE = /printf|^(v?syslog|v?(warn|err)x?)$|^_ZN?K?S[a-z]/;
/** The functions of C++'s library that read one into memory. */
const READS_LONG_DOUBLE = /^_ZN?K?S[a-z].*(Re|extractIeE\w*|convert_to_vIeE\w*|ReSt12chars_format)$/;

function wideTypeIn({ type, args, call }: Instruction): Type | undefined {
  const copied = call?.argumentAttributes?.flatMap((each) => findAttribute(each, 'byval')?.type ?? []) ?? [];
  return [type, ...args.map((each) => each.type), ...copied]
    .filter(({ kind }) => kind !== 'int' && kind !== 'pointer' && kind !== 'void')
    .flatMap((each) => [...scalarsIn(each)])
    .find(isWideFloat);
}

function isLongDoubleFormat(value: Value): boolean {
  const text = value.kind === 'variable' ? value.initializer : undefined;
  return text?.kind === 'bytes' && /%[^%a-z]*L[aefgAEFG]/.test(new TextDecoder().decode(text.bytes));
}

/** What a call of the declared function `name` takes `long double` to be, if that is not the target's. */
function foreignFormat(
  call: Instruction,
  name: string,
  triple: string | undefined,
  target: Target,
): string | undefined {
  const isNative = !!triple && cLibraryOf(triple) === cLibraryOf(target.triple);
  const format = wideTypeIn(call)?.text;
  if (format === undefined) {
    // It may be a plain `double`, or lie in memory.
    if (!triple || isNative) return undefined;
    const isFormatted = /scanf|printf/.test(name) && call.args.some(isLongDoubleFormat);
    return isFormatted || OF_LONG_DOUBLE.test(name) || READS_LONG_DOUBLE.test(name) ? `that of ${triple}` : undefined;
  }
  if (format === longDoubleOf(target.triple)) return undefined;
  if (format !== 'fp128') return format;
  // Every target's C has a type for `fp128`, and the target's own clang knows which functions take it.
  if (isNative || name.endsWith('ieee128')) return undefined;
  return OF_LONG_DOUBLE.test(name) || OPEN_TO_LONG_DOUBLE.test(name) ? format : undefined;
}

export function refuseForeignLongDoubles(fn: IrFunction, target: Target): void {
  for (const call of fn.filter((instruction) => instruction.call !== undefined)) {
    const { callee } = call;
    if (callee.kind !== 'function' || !callee.isDeclaration || intrinsicName(call) !== undefined) continue;
    const format = foreignFormat(call, callee.name, fn.module.triple, target);
    if (format === undefined) continue;
    const own = longDoubleOf(target.triple);
    throw new CompileError(
      call.origin,
      `On ${target.title}, the long double of ${nameOf(callee)} is ${own}, not ${format}.`,
    );
  }
}
