/** What x86's families have in common. */
import type { Builder } from '../../../builder';
import { isConstant, uniformInt, zero } from '../../../constants';
import { elementBits, elementOf, laneCount, type Type, vectorType } from '../../../types';
import type { Value } from '../../../values';
import { pick } from '../../forms';
import {
  expandNames,
  type Intrinsic,
  type IntrinsicFields,
  type NativeRow,
  type PortableForm,
  records,
  UnsupportedCall,
} from '../../record';
import { crossed, type Shapes } from '../family';

export const x86 = crossed.bind(undefined, 'x86');

/** The instruction in its SSE or its AVX encoding, whichever the target uses. A name's dots are not its mnemonic's. */
export function row(name: string, more?: Partial<NativeRow>): NativeRow {
  const mnemonic = name.replaceAll('.', '');
  return { architecture: 'x86_64', starts: () => [`${mnemonic} `, `v${mnemonic} `], ...more };
}

export const wideFloats: Shapes = { 'avx.%.ps.256': 'v8f32', 'avx.%.pd.256': 'v4f64' };
export const avxFloats: Shapes = { 'avx.%.ps': 'v4f32', 'avx.%.pd': 'v2f64', ...wideFloats };
export const packedFloats: Shapes = { 'sse.%.ps': 'v4f32', 'sse2.%.pd': 'v2f64', ...wideFloats };
export const scalarFloats: Shapes = { 'sse.%.ss': 'v4f32', 'sse2.%.sd': 'v2f64' };

/** AVX works on each 128-bit half by itself. This many lanes make one. */
export const lanesPerHalf = (type: Type): number => 128 / elementBits(type);

export function halfOf(b: Builder, vector: Value, which: number): Value {
  const lanes = laneCount(vector.type) / 2;
  return pick(b, vector, undefined, lanes, (lane) => which * lanes + lane);
}

export const joined = (b: Builder, low: Value, high: Value): Value =>
  pick(b, low, high, 2 * laneCount(low.type), (lane) => lane);

/** The first `count` lanes. Any that `vector` lacks are zero. */
export function resized(b: Builder, vector: Value, count: number): Value {
  const lanes = laneCount(vector.type);
  return lanes === count ? vector : pick(b, vector, zero(vector.type), count, (lane) => Math.min(lane, lanes));
}

/** Lane 0 of `result`, under the other lanes of `rest`. */
export function inLowestLane(b: Builder, rest: Value, result: Value): Value {
  const lanes = laneCount(rest.type);
  return pick(b, result, rest, lanes, (lane) => (lane === 0 ? 0 : lanes + lane));
}

/** The byte that a call's last argument gives its instruction. */
export function immediateOf(args: readonly Value[]): number {
  const constant = uniformInt(args[args.length - 1]);
  if (!constant) throw new UnsupportedCall(`Argument ${args.length} must be a constant.`);
  return Number(constant.bits & 0xffn);
}

export const isSet = (bits: number, position: number): boolean => ((bits >> position) & 1) === 1;

/** Calls the 128-bit intrinsic on each half, so that SSE has an instruction for it. Narrower arguments serve both. */
function inHalves(name: string, { portable, native }: Partial<IntrinsicFields>): PortableForm {
  return (b, call) => {
    const { type, args } = call;
    if (native?.control !== undefined && isConstant(args[native.control])) return portable?.(b, call);
    const isWide = ({ type }: Value): boolean => laneCount(type) > lanesPerHalf(type);
    const [low, high] = [0, 1].map((which) =>
      b.intrinsic(
        name,
        vectorType(elementOf(type), lanesPerHalf(type)),
        args.map((argument) => (isWide(argument) ? halfOf(b, argument, which) : argument)),
      ),
    );
    return joined(b, low, high);
  };
}

/**
 * For each operation, an intrinsic of 128 bits and one of 256 that does the same twice. `names` has the two, with `%`
 * for the operation. `signature` is the first's. The second's vectors are twice as long, but for one marked with `!`.
 */
export function twice(
  operations: string,
  names: string,
  signature: string,
  fieldsOf: (operation: string) => Partial<IntrinsicFields>,
): Intrinsic[] {
  const doubled = signature.replace(/(?<!!)v(\d+)(?=[if])/g, (_, lanes) => `v${2 * Number(lanes)}`);
  return expandNames(operations).flatMap((operation) => {
    const [narrow, wide] = names.split(' ').map((name) => `x86.${name.replace('%', operation)}`);
    const fields = fieldsOf(operation);
    return [
      ...records(narrow, { ...fields, signature: signature.replace('!', '') }),
      ...records(wide, { ...fields, signature: doubled.replace('!', ''), portable: inHalves(narrow, fields) }),
    ];
  });
}

/** Joins neighbouring lanes: those of the first operand, and then those of the second. */
export function horizontal(join: (b: Builder, even: Value, odd: Value) => Value): PortableForm {
  return (b, { type, args: [left, right] }) => {
    const [even, odd] = [0, 1].map((first) => pick(b, left, right, laneCount(type), (lane) => 2 * lane + first));
    return join(b, even, odd);
  };
}
