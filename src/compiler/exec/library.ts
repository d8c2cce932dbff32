/** The functions that a module may call without defining them. */
import {
  floatFromNumber,
  floatRem,
  floatToNumber,
  intrinsicLaneFunction,
  isIeeeFormat,
  type Lane,
  type LaneFunction,
  toSigned,
  wrap,
} from '../ir/arithmetic';
import type { DataLayout } from '../ir/data-layout';
import { declaredEffects, SAFEPOINT_NAME } from '../ir/effects';
import { elementOf, type FunctionType, f32, f64, functionType, i32, i64, ptr, type Type, voidType } from '../ir/types';
import { type Datum, flatten } from './data';
import type { Image } from './image';
import { formatText, formatTypes } from './printf';
import { Halt, undefinedBehaviour, unsupported } from './stop';
import type { World } from './world';

/** Gives the arguments that were passed for `...`, taking them to have these types. */
export type Unnamed = (types: readonly Type[]) => readonly Datum[];

interface LibraryFunction {
  readonly signature: FunctionType;
  run(world: World, args: readonly bigint[], unnamed: Unnamed): Lane;
}

/** These come from JavaScript's `Math`, and may differ from a C library's in the last bit. */
const approximations = new Map<string, (a: number, b: number) => number>([
  ...(
    ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'exp', 'log', 'log2', 'log10'] as const
  ).map((name) => [name, Math[name]] as [string, (a: number) => number]),
  ['exp2', (a) => 2 ** a],
  ['exp10', (a) => 10 ** a],
  ['atan2', Math.atan2],
  ['pow', (a, b) => (a === 1 ? 1 : a ** b)],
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
  const number = (bits: bigint | undefined) => floatToNumber(format, bits ?? 0n);
  if (name === 'ldexp') return (a, b) => floatFromNumber(format, number(a) * 2 ** Number(toSigned(32, b)));
  const approximate = approximations.get(name);
  return approximate && ((a, b) => floatFromNumber(format, approximate(number(a), number(b))));
}

function byteAt(world: World, address: bigint): number {
  const byte = world.memory.load(Number(address), 1);
  if (byte === undefined) throw undefinedBehaviour('passes memory that is poison or was never written');
  return Number(byte);
}

function readString(world: World, address: bigint): string {
  let text = '';
  for (let byte = byteAt(world, address); byte !== 0; byte = byteAt(world, address + BigInt(text.length))) {
    text += String.fromCharCode(byte);
  }
  return text;
}

const define = (result: Type, parameters: Type[], run: LibraryFunction['run'], variadic = false): LibraryFunction => ({
  signature: functionType(result, parameters, variadic),
  run,
});

const move = define(ptr, [ptr, ptr, i64], ({ memory }, [to, from, size]) => {
  memory.copy(Number(to), Number(from), Number(size));
  return to;
});

const compare = define(i32, [ptr, ptr, i64], (world, [a, b, size]) => {
  for (let offset = 0n; offset < size; offset++) {
    const difference = byteAt(world, a + offset) - byteAt(world, b + offset);
    if (difference !== 0) return wrap(32, BigInt(difference));
  }
  return 0n;
});

const allocate = (world: World, size: bigint, fill?: () => void) =>
  BigInt(world.allocate(world.heap, 'a block from malloc', Number(size), 16, fill).spec.base);

const malloc = define(ptr, [i64], (world, [size]) => allocate(world, size));

const free = define(voidType, [ptr], ({ memory }, [address]) => {
  const region = memory.regionBelow(Number(address));
  if (region?.spec.base === Number(address) && region.spec.isVisible && region.spec.name[0] !== '@')
    memory.remove(region);
  else if (address !== 0n) throw undefinedBehaviour('frees what malloc did not give');
  return 0n;
});

function print(world: World, text: string): bigint {
  world.print(text);
  return BigInt(text.length);
}

const library = new Map<string, LibraryFunction>(
  Object.entries({
    [SAFEPOINT_NAME]: define(voidType, [], () => 0n),
    memcpy: move,
    memmove: move,
    memcmp: compare,
    bcmp: compare,
    memset: define(ptr, [ptr, i32, i64], ({ memory }, [to, byte, size]) => {
      memory.fill(Number(to), Number(size), byte & 255n);
      return to;
    }),
    strlen: define(i64, [ptr], (world, [text]) => BigInt(readString(world, text).length)),
    malloc,
    _Znwm: malloc,
    _Znam: malloc,
    calloc: define(ptr, [i64, i64], (world, [count, size]) => allocate(world, count * size, () => {})),
    free,
    _ZdlPv: free,
    _ZdlPvm: free,
    _ZdaPv: free,
    putchar: define(i32, [i32], (world, [byte]) => byte * print(world, String.fromCharCode(Number(byte & 255n)))),
    puts: define(i32, [ptr], (world, [text]) => print(world, `${readString(world, text)}\n`)),
    printf: define(
      i32,
      [ptr],
      (world, [address], unnamed) => {
        const format = readString(world, address);
        const args = definedArguments(unnamed(formatTypes(format)));
        return print(
          world,
          formatText(format, args, (text) => readString(world, text)),
        );
      },
      true,
    ),
    exit: define(voidType, [i32], (_, [status]) => {
      throw new Halt('exited', `exits with status ${toSigned(32, status)}`, status);
    }),
    abort: define(voidType, [], () => {
      throw new Halt('exited', 'aborts');
    }),
  }),
);

const renamedMath: Readonly<Record<string, string | undefined>> = { fmin: 'minnum', fmax: 'maxnum' };
const exactMath =
  /^(sqrt|fabs|floor|ceil|trunc|l{0,2}(round|rint)|roundeven|nearbyint|copysign|fma|fmin|fmax|fmod|ldexp)$/;

/** `sqrt`, `sqrtf` and their kind. */
function libmFunction(name: string, layout: DataLayout): LibraryFunction | undefined {
  const type = name.endsWith('f') ? f32 : f64;
  const base = type === f32 ? name.slice(0, -1) : name;
  if (!exactMath.test(base) && !approximations.has(base)) return undefined;
  const result = /^ll?r/.test(base) ? i64 : type;
  const compute = mathFunction(renamedMath[base] ?? base, type, result, 0, layout) as LaneFunction;
  const arity = base === 'fma' ? 3 : /^(copysign|fmin|fmax|fmod|pow|atan2)$/.test(base) ? 2 : 1;
  const parameters = base === 'ldexp' ? [type, i32] : new Array<Type>(arity).fill(type);
  return define(result, parameters, (_, [a, b, c]) => compute(a, b, c));
}

function findLibraryFunction(image: Image, name: string): LibraryFunction | undefined {
  return library.get(name) ?? libmFunction(name, image.module.layout);
}

function definedArguments(args: readonly Datum[]): readonly bigint[] {
  if (args.every((argument) => typeof argument === 'bigint')) return args;
  throw undefinedBehaviour('passes poison, or too few arguments, to the C library');
}

/** The type of a function that the module may not even declare, because the code generator added the call. */
export function externalSignature(image: Image, name: string): FunctionType {
  const signature = findLibraryFunction(image, name)?.signature ?? image.functionNamed(name)?.signature;
  if (!signature) throw unsupported(`calls @${name}, which Lanewise does not provide`);
  return signature;
}

/** Calls a function without a body. In a check, one that is not known is logged, and its result is made up. */
export function callExternal(
  world: World,
  name: string,
  signature: FunctionType,
  args: readonly Datum[],
  unnamed: Unnamed,
): Datum {
  const { image, shapes, options } = world;
  const known = findLibraryFunction(image, name);
  if (known) {
    const named = known.signature.parameters.map((_, index) => args[index]);
    const result = known.run(world, definedArguments(named), unnamed);
    return shapes.build(signature.result, (type) => result && wrap(shapes.layout.scalarBits(type), result));
  }
  const declaration = image.functionNamed(name);
  const { invent } = options;
  if (!invent || !declaration) throw unsupported(`calls @${name}, which neither the module nor Lanewise defines`);

  const types = signature.parameters.flatMap((type) => shapes.scalarTypes(type));
  const lanes = flatten(args.slice(0, signature.parameters.length)).map((lane, index) =>
    types[index].kind === 'pointer' && world.isOnStack(lane) ? undefined : lane,
  );
  // A call without effects may be merged with another or dropped, so it leaves no trace.
  const { writes, hiddenEffects, returns } = declaredEffects(declaration);
  if (writes || hiddenEffects || !returns) world.externalCalls.push({ name, types, lanes });
  if (image.neverReturns(declaration)) throw new Halt('exited', 'does not return');
  let position = writes || hiddenEffects ? world.externalCalls.length : 0;
  return shapes.build(signature.result, (type) => {
    if (type.kind !== 'pointer') return invent(type, 8 * position++, name.length);
    if (!writes && !hiddenEffects) throw unsupported(`needs the pointer that @${name} gives`);
    return BigInt(world.allocate(world.heap, `a block from @${name}`, 4096, 16, () => {}).spec.base);
  });
}
