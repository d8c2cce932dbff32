/** Compares. Each has a `.p` form, which tells whether it holds in all lanes or in none, as `vec_all_eq` does. */
import type { Builder } from '../../../builder';
import { intOrSplat } from '../../../constants';
import type { FloatPredicate, IntPredicate } from '../../../opcodes';
import { i1, i32 } from '../../../types';
import type { Value } from '../../../values';
import { integersLike } from '../../forms';
import type { Intrinsic, PortableForm } from '../../record';
import { crossed, type Shapes } from '../family';
import { allLanes, altivec, floatLanes, flushed, immediateOf, narrowLanes, vsx } from './family';

/** Gives a mask. */
type Test = (b: Builder, left: Value, right: Value) => Value;

const ofIntegers =
  (predicate: IntPredicate): Test =>
  (b, left, right) =>
    b.icmp(predicate, left, right);

const ofFloats =
  (operation: string): Test =>
  (b, left, right) =>
    b.fcmp(`o${operation.slice(-2)}` as FloatPredicate, left, right);

const inAltivec =
  (test: Test): Test =>
  (b, left, right) =>
    test(b, flushed(b, left), flushed(b, right));

const differsOrEnds: Test = (b, left, right) => b.or(b.icmp('ne', left, right), b.icmp('eq', left, 0));

const integerTests: Readonly<Record<string, Test>> = {
  cmpequ: ofIntegers('eq'),
  cmpgts: ofIntegers('sgt'),
  cmpgtu: ofIntegers('ugt'),
  cmpne: ofIntegers('ne'),
  cmpnez: differsOrEnds,
};

/** The first argument asks for "none" (0) or "all" (2), and one more for the opposite. */
const predicate =
  (test: Test, neverAll = false): PortableForm =>
  (b, { args: [question, left, right] }) => {
    const which = immediateOf(question);
    if (which & 2 && neverAll) return intOrSplat(i32, which & 1);
    const found = b.intrinsic(`vector.reduce.${which & 2 ? 'and' : 'or'}`, i1, [test(b, left, right)]);
    return b.cast('zext', which === 1 || which === 2 ? found : b.not(found), i32);
  };

/** The target has rules for the `.p` forms, which join them with a branch. */
function withPredicates(unit: string, operations: string, shapes: Shapes, testOf: (operation: string) => Test) {
  const marked = Object.fromEntries(Object.entries(shapes).map(([name, type]) => [`${name}.p`, type]));
  const mask =
    (operation: string): PortableForm =>
    (b, { type, args: [left, right] }) =>
      b.cast('sext', testOf(operation)(b, left, right), type);
  return [
    ...(unit === 'vsx' ? vsx : altivec)(operations, shapes, 'I T T', mask),
    ...crossed(`ppc.${unit}`, operations, marked, 'i32 i32 T T', (operation) => ({
      portable: predicate(testOf(operation)),
    })),
  ];
}

const isAbove: Test = (b, value, bound) => b.fcmp('ugt', value, bound);
const isBelow: Test = (b, value, bound) => b.fcmp('ult', value, b.fneg(bound));
const isOutside: Test = (b, value, bound) => b.or(isAbove(b, value, bound), isBelow(b, value, bound));

const bounds: PortableForm = (b, { args }) => {
  const [value, bound] = args.map((operand) => flushed(b, operand));
  const bit = (test: Test, place: bigint): Value =>
    b.select(test(b, value, bound), intOrSplat(integersLike(value.type), 1n << place), 0);
  return b.or(bit(isAbove, 31n), bit(isBelow, 30n));
};

export const compares = (): Intrinsic[] => [
  ...withPredicates('altivec', 'cmpequ cmpgt{s,u}', allLanes, (operation) => integerTests[operation]),
  ...withPredicates('altivec', 'cmpne{,z}', narrowLanes, (operation) => integerTests[operation]),
  ...withPredicates('altivec', 'cmp{eq,gt,ge}', { 'v%fp': 'v4f32' }, (operation) => inAltivec(ofFloats(operation))),
  ...withPredicates('vsx', 'cmp{eq,gt,ge}', floatLanes, ofFloats),
  ...altivec('vcmpbfp', 'v4f32', 'I T T', () => bounds),
  ...crossed('ppc.altivec', 'vcmpbfp', { '%.p': 'v4f32' }, 'i32 i32 T T', () => ({
    portable: predicate(inAltivec(isOutside), true),
  })),
];
