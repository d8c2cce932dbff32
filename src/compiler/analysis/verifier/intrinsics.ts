/** The signatures of the intrinsics that passes and backends look into, so that they need not check them. */
import type { IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { elementOf, type FunctionType, i1, isScalar, ptr, structType, type Type, withElement } from '../../ir/types';
import type { Instruction } from '../../ir/values';

/**
 * The result, then the parameters. `T` is one type throughout; `E` is its element, `M` its mask, `P` its vector of
 * pointers and `O` the pair `{ T, M }`. `int`, `ints` and `floats` are any of their kind, the last two maybe vectors.
 */
type Form = readonly [names: string, shape: string, typeOfT?: 'ints' | 'floats' | 'vector'];

const forms: readonly Form[] = [
  ['[su]m(in|ax)|[su](add|sub|shl)\\.sat', 'T T T', 'ints'],
  ['ctpop|bswap|bitreverse', 'T T', 'ints'],
  ['abs|ctlz|cttz', 'T T i1', 'ints'],
  ['fsh[lr]', 'T T T T', 'ints'],
  ['[su](add|sub|mul)\\.with\\.overflow', 'O T T', 'ints'],
  ['[su]cmp', 'ints T T', 'ints'],
  ['expect', 'T T T', 'ints'],
  ['fabs|sqrt|floor|ceil|trunc|rint|nearbyint|round|roundeven|sin|cos|tan|exp|exp2|log|log2|log10', 'T T', 'floats'],
  ['copysign|pow|(min|max)(num|imum|imumnum)', 'T T T', 'floats'],
  ['fma|fmuladd', 'T T T T', 'floats'],
  ['powi|ldexp', 'T T ints', 'floats'],
  ['fpto[su]i\\.sat|l?l(round|rint)', 'ints T', 'floats'],
  ['is\\.fpclass', 'M T i32', 'floats'],
  ['vector\\.reduce\\.(add|mul|and|or|xor|[su]m(in|ax)|fm(in|ax)(imum)?)', 'E T', 'vector'],
  ['vector\\.reduce\\.f(add|mul)', 'E E T', 'vector'],
  ['vector\\.partial\\.reduce\\.add', 'T T ints', 'vector'],
  ['vector\\.reverse', 'T T', 'vector'],
  ['masked\\.(load|expandload)', 'T ptr M T', 'vector'],
  ['masked\\.(store|compressstore)', 'void T ptr M', 'vector'],
  ['masked\\.gather', 'T P M T', 'vector'],
  ['masked\\.scatter', 'void T P M', 'vector'],
  ['get\\.active\\.lane\\.mask', 'ints T T', 'ints'],
  ['mem(cpy|move)(\\.inline)?', 'void ptr ptr int i1'],
  ['memset(\\.inline)?', 'void ptr i8 int i1'],
  ['lifetime\\.(start|end)|va_(start|end)|stackrestore', 'void ptr'],
  ['va_copy', 'void ptr ptr'],
  ['stacksave', 'ptr'],
  ['threadlocal\\.address', 'ptr ptr'],
  ['assume', 'void i1'],
  ['trap|debugtrap', 'void'],
  ['vscale', 'int'],
];

const patterns = forms.map(([names]) => new RegExp(`^(?:${names})$`));
const verdicts = new WeakMap<IrFunction, string>();

export function intrinsicProblem(call: Instruction): string | undefined {
  const name = intrinsicName(call);
  const { callee } = call;
  if (name === undefined || callee.kind !== 'function') return undefined;
  if (call.call?.type !== callee.signature) return `@${callee.name} is declared as '${callee.signature.text}'.`;
  let verdict = verdicts.get(callee);
  if (verdict === undefined) {
    const form = forms[patterns.findIndex((pattern) => pattern.test(name))];
    verdict = form && !fits(callee.signature, form) ? describe(callee, form) : '';
    verdicts.set(callee, verdict);
  }
  return verdict || undefined;
}

function isOfKind(type: Type, kind: string): boolean {
  const lane = type.kind === 'vector' ? type.element : type;
  if (kind === 'ints' || kind === 'floats') return `${lane.kind}s` === kind;
  return kind === 'ptr' ? type.kind === 'pointer' : type.kind === kind || type.text === kind;
}

function fits({ result, parameters, variadic }: FunctionType, [, shape, typeOfT]: Form): boolean {
  const slots = shape.split(' ');
  const types = [result, ...parameters];
  if (variadic || slots.length !== types.length) return false;
  const chief: Type | undefined = types[slots.indexOf('T')];
  if (chief && !((isScalar(chief) || chief.kind === 'vector') && isOfKind(chief, typeOfT ?? ''))) return false;
  return slots.every((slot, index) => {
    const type = types[index];
    if (slot === 'T') return type === chief;
    if (slot === 'E') return type === elementOf(chief);
    if (slot === 'M') return type === withElement(chief, i1);
    if (slot === 'O') return type === structType([chief, withElement(chief, i1)]);
    if (slot === 'P')
      return type.kind === 'vector' && type === withElement(chief, isOfKind(type.element, 'ptr') ? type.element : ptr);
    return isOfKind(type, slot);
  });
}

const slotWords: Record<string, string> = {
  E: "T's element",
  M: "T's mask",
  P: 'a vector of pointers',
  O: '{ T, i1 }',
  int: 'an integer',
  ints: 'integers',
};
const kindWords = { ints: 'an integer or a vector of them', floats: 'a float or a vector of them', vector: 'a vector' };

function describe({ name, signature }: IrFunction, [, shape, typeOfT]: Form): string {
  const [result, ...parameters] = shape.split(' ').map((slot) => slotWords[slot] ?? slot);
  const where = typeOfT ? `, where T is ${kindWords[typeOfT]}` : '';
  return `@${name} cannot be '${signature.text}'. It takes (${parameters.join(', ')}) and gives ${result}${where}.`;
}
