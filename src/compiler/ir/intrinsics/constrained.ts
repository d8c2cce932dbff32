/**
 * The intrinsics of `strictfp` code, which may change the rounding mode and test the exception flags. Each is its plain
 * operation between two barriers, so that nothing folds it, merges it or moves it across a call.
 */
import type { Builder } from '../builder';
import { barrier } from '../empty-assembly';
import type { CastOpcode, FloatBinaryOpcode, FloatPredicate } from '../opcodes';
import { elementOf, f32, f64, type Type } from '../types';
import type { Instruction, Value } from '../values';
import { expandNames, hidden, type Intrinsic, records, UnsupportedCall } from './record';

type Plain = (b: Builder, name: string, operands: readonly Value[], call: Instruction) => Value;

const binary: Plain = (b, name, [x, y], { flags }) => b.binary(name as FloatBinaryOpcode, x, y, flags);
const cast: Plain = (b, name, [x], { type }) => b.cast(name as CastOpcode, x, type);
const intrinsic: Plain = (b, name, operands, { type, flags }) => b.intrinsic(name, type, operands, flags);
const compare: Plain = (b, _, [x, y], call) => b.fcmp(wordsOf(call)[0] as FloatPredicate, x, y, call.flags);

/** The strings that are its metadata arguments. */
const wordsOf = ({ args }: Instruction): string[] =>
  args.flatMap((value) => (value.kind === 'metadata' ? value.text.replace(/[!"]/g, '') : []));

/** The code for other types rounds to nearest, whatever the mode. */
function followsMode(type: Type): boolean {
  const lane = elementOf(type);
  return lane === f32 || lane === f64 || (lane.kind === 'int' && lane.bits <= 64);
}

/** Those whose code, on scalars, raises just the exceptions that IEEE 754 asks for. */
const raisesExactly = new Set(
  expandNames(`fadd fsub fmul fdiv frem fptrunc fpext sitofp sqrt fma fmuladd floor ceil trunc nearbyint
    {,a}{sin,cos,tan} {sin,cos,tan}h {exp,log}{,2} log10 pow atan2 ldexp`),
);

function constrained(names: string, signature: string, plain: Plain): Intrinsic[] {
  return expandNames(names).flatMap((name) =>
    records(`experimental.constrained.${name}`, {
      signature,
      effects: hidden,
      takesHalf: true,
      portable(b, call) {
        const operands = call.args.filter(({ kind }) => kind !== 'metadata');
        const odd = [call, ...operands].find(({ type }) => !followsMode(type));
        if (odd) throw new UnsupportedCall(`A constrained ${name} of ${odd.type.text} is not supported.`);
        const isExact = raisesExactly.has(name) && call.type.kind !== 'vector';
        if (!isExact && !wordsOf(call).includes('fpexcept.ignore')) {
          throw new UnsupportedCall(
            `This constrained ${name} is supported only with "fpexcept.ignore": its code may raise other exceptions.`,
          );
        }
        const pinned = operands.map((value) => barrier(b, value));
        return barrier(b, plain(b, name, pinned, call));
      },
    }),
  );
}

export const constrainedIntrinsics = (): Intrinsic[] => [
  ...constrained('f{add,sub,mul,div,rem}', 'T* T T metadata metadata: floats', binary),
  ...constrained('fpext fptrunc', 'floats* floats* metadata ...', cast),
  ...constrained('{s,u}itofp', 'floats* ints* metadata metadata', cast),
  ...constrained('fpto{s,u}i', 'ints* floats* metadata', cast),
  ...constrained('fcmp fcmps', 'M T* T metadata metadata: floats', compare),
  ...constrained(
    'sqrt rint nearbyint floor ceil trunc roundeven {,a}{sin,cos,tan} {sin,cos,tan}h {exp,log}{,2} log10',
    'T* T metadata ...: floats',
    intrinsic,
  ),
  ...constrained('{min,max}{num,imum} pow atan2', 'T* T T metadata ...: floats', intrinsic),
  ...constrained('fma fmuladd', 'T* T T T metadata metadata: floats', intrinsic),
  ...constrained('ldexp', 'T* T ints* metadata metadata: floats', intrinsic),
  ...constrained('{l,ll}rint', 'ints* floats* metadata metadata', intrinsic),
];
