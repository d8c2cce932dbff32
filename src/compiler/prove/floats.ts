/** Floats as terms. They are held as bits, and only what rounds is left to the solver's theory of floats. */
import { FloatOutcome, floatPredicateOutcomes, formatShapes, type IeeeFormat, isIeeeFormat } from '../ir/arithmetic';
import type { FloatPredicate } from '../ir/opcodes';
import type { ScalarType } from '../ir/types';
import {
  and,
  any,
  byId,
  concat,
  constant,
  equal,
  extract,
  isZero,
  ite,
  less,
  makeFloat,
  not,
  or,
  signOf,
  type Term,
  Unprovable,
  xor,
} from './terms';

export function formatOf({ text }: ScalarType): IeeeFormat {
  if (isIeeeFormat(text) && text !== 'x86_fp80') return text;
  throw new Unprovable(`the prover has no arithmetic on ${text}`);
}

const magnitude = (a: Term) => extract(a, 0, a.width - 1);
const infinity = (format: IeeeFormat) => constant(formatShapes[format].width - 1, formatShapes[format].infinity);

export const isNotANumber = (format: IeeeFormat, a: Term): Term => less(infinity(format), magnitude(a), false);
export const isInfinite = (format: IeeeFormat, a: Term): Term => equal(infinity(format), magnitude(a));
export const withSign = (a: Term, sign: Term): Term => concat([magnitude(a), sign]);
export const negate = (a: Term): Term => xor(a, constant(a.width, 1n << BigInt(a.width - 1)));

/** For numbers, with -0.0 below +0.0. */
function isBelow(a: Term, b: Term): Term {
  const [x, y] = [magnitude(a), magnitude(b)];
  return ite(signOf(a), or(not(signOf(b)), less(y, x, false)), and(not(signOf(b)), less(x, y, false)));
}

export function compareFloats(predicate: FloatPredicate, format: IeeeFormat, a: Term, b: Term): Term {
  const outcomes = floatPredicateOutcomes[predicate];
  const unordered = or(isNotANumber(format, a), isNotANumber(format, b));
  const areZeros = and(isZero(magnitude(a)), isZero(magnitude(b)));
  const cases = [
    [FloatOutcome.equal, or(areZeros, equal(a, b))],
    [FloatOutcome.less, and(not(areZeros), isBelow(a, b))],
    [FloatOutcome.greater, and(not(areZeros), isBelow(b, a))],
  ] as const;
  const holds = any(cases.flatMap(([outcome, term]) => (outcomes & outcome ? [term] : [])));
  return outcomes & FloatOutcome.unordered ? or(unordered, holds) : and(not(unordered), holds);
}

/** `minnum` and `maxnum`: a number wins over a NaN. */
export function numberExtremum(isMax: boolean, format: IeeeFormat, x: Term, y: Term): Term {
  const [a, b] = [x, y].sort(byId);
  const takesFirst = and(not(isNotANumber(format, a)), isMax ? isBelow(b, a) : isBelow(a, b));
  return ite(or(isNotANumber(format, b), takesFirst), a, b);
}

/** `operation` is in SMT-LIB, with `#` for the size of the result. An integer has no format. */
export function floatTerm(
  operation: string,
  from: IeeeFormat | '',
  to: IeeeFormat | number,
  args: readonly Term[],
): Term {
  const [format, width] = typeof to === 'number' ? ['', to] : [to, formatShapes[to].width];
  return makeFloat(`${from}:${format}:${operation}`, width, args);
}

/** The operations whose operands and result have one format, by opcode or intrinsic. */
export const roundingOperations: Readonly<Record<string, string | undefined>> = {
  fadd: 'fp.add RNE',
  fsub: 'fp.sub RNE',
  fmul: 'fp.mul RNE',
  fdiv: 'fp.div RNE',
  fma: 'fp.fma RNE',
  sqrt: 'fp.sqrt RNE',
  floor: 'fp.roundToIntegral RTN',
  ceil: 'fp.roundToIntegral RTP',
  trunc: 'fp.roundToIntegral RTZ',
  round: 'fp.roundToIntegral RNA',
  roundeven: 'fp.roundToIntegral RNE',
  rint: 'fp.roundToIntegral RNE',
  nearbyint: 'fp.roundToIntegral RNE',
};
