/** What the C standard says that its functions do. A front end leaves that to the optimiser, as with LLVM's InferFunctionAttrs. */

import { floatToNumber } from './arithmetic';
import { forbidsBuiltin, hasAttribute } from './attributes';
import type { IrFunction } from './function';
import { type CallEffects, hidden, readsArguments, writesArguments } from './intrinsics/record';
import type { Type } from './types';
import { f32, f64 } from './types';
import type { Instruction } from './values';

export interface LibraryFunction {
  readonly name: string;
  readonly effects: CallEffects;
  /** Whether its result may point into an argument. It keeps no pointer otherwise. */
  readonly returnsArgument: boolean;
}

const setsErrno: CallEffects = { ...writesArguments, onlyArguments: false, onlyErrno: true };
const copies: CallEffects = { ...writesArguments, reads: true };
const withFloats = (names: string): string => names.replace(/\w+/g, '$& $&f');

/** Each signature is the result and the parameters: `p` a pointer, `i` an integer, `f` a float, `v` nothing. */
const groups: readonly (readonly [signature: string, effects: CallEffects, names: string])[] = [
  ['ip', readsArguments, 'strlen'],
  ['ipi', readsArguments, 'strnlen'],
  ['ipp', readsArguments, 'strcmp strspn strcspn'],
  ['ippi', readsArguments, 'memcmp bcmp strncmp'],
  ['ppi', readsArguments, 'strchr strrchr'],
  ['ppp', readsArguments, 'strstr strpbrk'],
  ['ppii', readsArguments, 'memchr'],
  ['ppp', copies, 'strcpy strcat'],
  ['pppi', copies, 'strncpy strncat'],
  ['pi', { ...setsErrno, hiddenEffects: true }, 'malloc'],
  ['pii', { ...setsErrno, hiddenEffects: true }, 'calloc aligned_alloc'],
  ['vp', { ...hidden, reads: true, writes: true }, 'free'],
  [
    'ff',
    setsErrno,
    withFloats('sqrt cbrt sin cos tan asin acos atan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p'),
  ],
  ['fff', setsErrno, withFloats('pow atan2 hypot fmod')],
];

const byName = new Map(
  groups.flatMap(([signature, effects, names]) =>
    names
      .split(' ')
      .map((name) => [name, { signature, name, effects, returnsArgument: signature[0] === 'p' }] as const),
  ),
);

const letters: Partial<Record<Type['kind'], string>> = { pointer: 'p', int: 'i', float: 'f', void: 'v' };

function matches({ signature: { result, parameters, variadic } }: IrFunction, signature: string): boolean {
  return !variadic && [result, ...parameters].map(({ kind }) => letters[kind] ?? '?').join('') === signature;
}

/** For any instruction. A module that defines the function, or is built with `-fno-builtin`, means its own. */
export function libraryFunctionOf(instruction: Instruction): LibraryFunction | undefined {
  const { call, parent } = instruction;
  if (!call) return undefined;
  const { callee } = instruction;
  const known = callee.kind === 'function' && callee.isDeclaration ? byName.get(callee.name) : undefined;
  if (!known || callee.kind !== 'function' || call.type !== callee.signature || !matches(callee, known.signature))
    return undefined;
  const isOwn = [parent?.parent.attributes, callee.attributes, call.attributes].some(
    (attributes) => forbidsBuiltin(attributes, known.name) || hasAttribute(attributes, 'strictfp'),
  );
  return isOwn ? undefined : known;
}

/** The library function, if the call may be replaced: an `invoke` ends its block, and a `musttail` call must stay. */
export function replaceableCallee(call: Instruction): string | undefined {
  return call.opcode === 'call' && call.call?.tail !== 'musttail' ? libraryFunctionOf(call)?.name : undefined;
}

/** Whether it calls this function of `math.h`, on `double` or on `float`. */
function callsMaths(call: Instruction, wanted: string): boolean {
  const name = replaceableCallee(call);
  const type = name === wanted ? f64 : name === `${wanted}f` ? f32 : undefined;
  return call.type === type && call.args.every((argument) => argument.type === type);
}

export const isSquareRootCall = (call: Instruction): boolean => callsMaths(call, 'sqrt');

export function isSquareCall(call: Instruction): boolean {
  const exponent = callsMaths(call, 'pow') ? call.args[1] : undefined;
  return exponent?.kind === 'float' && floatToNumber(call.type === f32 ? 'float' : 'double', exponent.bits) === 2;
}
