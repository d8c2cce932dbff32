/** The functions of libgcc and libm that the code generator calls for `fp128`, `x86_fp80` and long division, where they are exact. */
import { modeOf } from '../../codegen/expand/wide-floats/libgcc';
import type { Target } from '../../codegen/target';
import { FloatOutcome, floatOutcome, type LaneFunction, laneFunction, wrap } from '../../ir/arithmetic';
import type { DataLayout } from '../../ir/data-layout';
import type { Opcode } from '../../ir/opcodes';
import { longDoubleOf } from '../../ir/triple';
import { type FunctionType, f32, f64, floatTypes, functionType, i32, i64, intType, type Type } from '../../ir/types';
import { mathFunction } from '../math';

interface Helper {
  readonly signature: FunctionType;
  readonly compute: LaneFunction;
}

const { fp128, x86_fp80 } = floatTypes;
const conversions: Readonly<Record<string, Opcode>> = {
  extend: 'fpext',
  trunc: 'fptrunc',
  fix: 'fptosi',
  fixuns: 'fptoui',
  float: 'sitofp',
  floatun: 'uitofp',
};

const divisions = new Map<string, Opcode>([
  ['__divdi3', 'sdiv'],
  ['__udivdi3', 'udiv'],
  ['__moddi3', 'srem'],
  ['__umoddi3', 'urem'],
  ['__aeabi_ldivmod', 'sdiv'],
  ['__aeabi_uldivmod', 'udiv'],
]);

/** Its sign tells the order. With a NaN, it is whichever makes the test fail. */
function comparison(name: string): LaneFunction {
  return (a, b) => {
    const outcome = floatOutcome('fp128', a, b);
    if (name === 'unord') return BigInt(outcome === FloatOutcome.unordered);
    const isLess = outcome === FloatOutcome.unordered ? name[0] === 'g' : outcome === FloatOutcome.less;
    return isLess ? wrap(32, -1n) : BigInt(outcome !== FloatOutcome.equal);
  };
}

export function wideFloatHelper(name: string, target: Target, layout: DataLayout): Helper | undefined {
  const helper = (result: Type, parameters: Type[], compute: LaneFunction | undefined) =>
    compute && { signature: functionType(result, parameters), compute };
  const operation = (opcode: Opcode, type: Type, ...parameters: Type[]) =>
    helper(
      type,
      parameters,
      laneFunction({ opcode, type, flags: 0, operands: parameters.map((type) => ({ type })) }, layout),
    );
  const typeOf = (mode: string) =>
    [fp128, x86_fp80, f32, f64, i64, intType(128)].find((type) => modeOf(type, target) === mode);

  const division = divisions.get(name);
  if (division) return operation(division, i64, i64, i64);
  const [, verb, first, second] = /^__([a-z]+?)([sdtxk][fi])([sdtxk][fi])?[23]?$/.exec(name) ?? [];
  const [from, to] = [typeOf(first), typeOf(second)];
  if (from && to) return Object.hasOwn(conversions, verb) ? operation(conversions[verb], to, from) : undefined;
  if (from === fp128 && /^(add|sub|mul|div)$/.test(verb)) return operation(`f${verb}` as Opcode, from, from, from);
  if (from === fp128 && /^(eq|[lg][te]|unord)$/.test(verb)) return helper(i32, [from, from], comparison(verb));

  const [, base, suffix] =
    /^(sqrt|floor|ceil|trunc|round(?:even)?|rint|nearbyint|fma|fmod|ldexp)(l|f128)$/.exec(name) ?? [];
  if (!base) return undefined;
  const type = suffix === 'l' ? floatTypes[longDoubleOf(target.triple)] : fp128;
  const others = { fma: [type, type], fmod: [type], ldexp: [i32] }[base] ?? [];
  return helper(type, [type, ...others], mathFunction(base, type, type, 0, layout));
}
