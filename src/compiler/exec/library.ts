/** The functions that a module may call without defining them. */
import { type Lane, toSigned, wrap } from '../ir/arithmetic';
import { declaredEffects, SAFEPOINT_NAME } from '../ir/effects';
import { type FunctionType, functionType, i32, i64, ptr, type Type, voidType } from '../ir/types';
import { type Datum, flatten } from './data';
import type { Image } from './image';
import { libmFunction } from './math';
import { formatText, formatTypes, withOwnLengths } from './printf';
import { Halt, throwsException, undefinedBehaviour, unsupported } from './stop';
import type { World } from './world';

/** Gives the arguments that were passed for `...`, taking them to have these types. */
export type Unnamed = (types: readonly Type[]) => readonly Datum[];

interface LibraryFunction {
  readonly signature: FunctionType;
  run(world: World, args: readonly bigint[], unnamed: Unnamed): Lane;
}

function byteAt(world: World, address: bigint): number {
  const byte = world.memory.load(Number(address), 1);
  if (byte === undefined) throw undefinedBehaviour('passes memory that is poison or was never written');
  return Number(byte);
}

function readString(world: World, address: bigint, most = Infinity): string {
  let text = '';
  while (text.length < most) {
    const byte = byteAt(world, address + BigInt(text.length));
    if (byte === 0) break;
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
    _Znwj: malloc,
    _Znaj: malloc,

    calloc: define(ptr, [i64, i64], (world, [count, size]) => allocate(world, count * size, () => {})),
    free,
    _ZdlPv: free,
    _ZdlPvm: free,
    _ZdlPvj: free,

    _ZdaPv: free,
    putchar: define(i32, [i32], (world, [byte]) => byte * print(world, String.fromCharCode(Number(byte & 255n)))),
    puts: define(i32, [ptr], (world, [text]) => print(world, `${readString(world, text)}\n`)),
    printf: define(
      i32,
      [ptr],
      (world, [address], unnamed) => {
        const format = withOwnLengths(readString(world, address), world.image.module);
        const args = definedArguments(unnamed(formatTypes(format)));
        return print(
          world,
          formatText(format, args, (text, most) => readString(world, text, most)),
        );
      },
      true,
    ),
    exit: define(voidType, [i32], (_, [status]) => {
      throw new Halt('exited', `exits with status ${toSigned(32, status)}`, status);
    }),
    __stack_chk_fail: define(voidType, [], () => {
      throw undefinedBehaviour('overwrites its stack guard, so the stack protector ends the program');
    }),
    abort: define(voidType, [], () => {
      throw new Halt('exited', 'aborts');
    }),
  }),
);

function findLibraryFunction(image: Image, name: string): LibraryFunction | undefined {
  const math = libmFunction(name, image.module.layout);
  return math ? { signature: math.signature, run: (_, [a, b, c]) => math.compute(a, b, c) } : library.get(name);
}

function definedArguments(args: readonly Datum[]): readonly bigint[] {
  if (args.every((argument) => typeof argument === 'bigint')) return args;
  throw undefinedBehaviour('passes poison, or too few arguments, to the C library');
}

/** The type of a function that the module may not even declare, because the code generator added the call. */
export function externalSignature(image: Image, name: string, size: Type = i64): FunctionType {
  const own = library.get(name)?.signature;
  const sized = (type: Type): Type => (type === i64 ? size : type);
  if (own) return functionType(sized(own.result), own.parameters.map(sized), own.variadic);

  const signature = findLibraryFunction(image, name)?.signature ?? image.functionNamed(name)?.signature;
  if (!signature) throw unsupported(`calls @${name}, which Lanewise does not provide`);
  return signature;
}

/** The first call of a C++ `throw`, and the ways to raise an exception: the ABI's, libstdc++'s and libc++'s. */
const THROWS =
  /^(__cxa_(allocate_exception|(re)?throw|bad_|throw_bad)|_Unwind_(Resume|RaiseException|ForcedUnwind)|_Z(N?St|NKSt).*(__throw_|rethrow_exception))/;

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
  if (THROWS.test(name)) throw throwsException();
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
