/** What attributes and metadata promise of a value. The interpreter and the prover both ask here. */
import { wrap } from '../../ir/arithmetic';
import type { Attributes } from '../../ir/attributes';
import { range } from '../../ir/lists';
import { asInteger, attachment } from '../../ir/metadata/node';
import type { CallSite, Instruction } from '../../ir/values';

export type ValuePromise =
  // A lane that breaks one of these is poison.
  | { readonly kind: 'nonnull' }
  | { readonly kind: 'align'; readonly bytes: number }
  /** It lies in one of these ranges, which exclude their ends and may wrap. */
  | { readonly kind: 'range'; readonly ranges: readonly (readonly [bigint, bigint])[] }
  /** It is in none of these classes of `llvm.is.fpclass`. */
  | { readonly kind: 'nofpclass'; readonly classes: number }
  // To break one of these is undefined behaviour.
  | { readonly kind: 'noundef' }
  | { readonly kind: 'dereferenceable'; readonly bytes: number; readonly orNull: boolean };

const singleClasses = 'snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf'.split(' ');

/** `inf` is `ninf` and `pinf`, and `nan` is `snan` and `qnan`. A number is the mask itself. */
function classesNamed(word: string): number {
  if (/^\d/.test(word)) return Number(word);
  const isNamed = (single: string) => word === 'all' || word === single || word === single.slice(1);
  return singleClasses.reduce((mask, single, bit) => (isNamed(single) ? mask | (1 << bit) : mask), 0);
}

function promiseNamed(name: string, bytes = 0, text = ''): ValuePromise[] {
  const words = /\((.*)\)/.exec(text)?.[1].split(/[\s,]+/) ?? [];
  switch (name) {
    case 'nonnull':
    case 'noundef':
      return [{ kind: name }];
    case 'align':
      return [{ kind: name, bytes }];
    case 'dereferenceable':
    case 'dereferenceable_or_null':
      return [{ kind: 'dereferenceable', bytes, orNull: name !== 'dereferenceable' }];
    case 'nofpclass':
      return [{ kind: name, classes: words.reduce((mask, word) => mask | classesNamed(word), 0) }];
    case 'range': {
      const [low, high] = words.slice(1).map((word) => wrap(Number(words[0].slice(1)), BigInt(word)));
      return [{ kind: name, ranges: [[low, high]] }];
    }
    default:
      return [];
  }
}

export const isUndefinedIfBroken = ({ kind }: ValuePromise): boolean =>
  kind === 'noundef' || kind === 'dereferenceable';

/** Those that give poison come first, since the others forbid it. */
const inOrder = (promises: ValuePromise[]): ValuePromise[] =>
  promises.sort((a, b) => Number(isUndefinedIfBroken(a)) - Number(isUndefinedIfBroken(b)));

export const promisesIn = (attributes: Attributes = []): ValuePromise[] =>
  inOrder(attributes.flatMap(({ name, number, text }) => promiseNamed(name, number, text)));

/** A callee with a body checks its own attributes. */
const declarationOf = ({ callee }: Instruction) =>
  callee.kind === 'function' && callee.isDeclaration ? callee : undefined;

export function promisesOfArgument(call: Instruction, index: number): ValuePromise[] {
  const own = (call.call as CallSite).argumentAttributes?.[index] ?? [];
  return promisesIn(own.concat(declarationOf(call)?.args[index]?.attributes ?? []));
}

/** For a load or a call. */
export function promisesOfResult(instruction: Instruction): ValuePromise[] {
  const { call, metadata } = instruction;
  const attached = metadata.flatMap(({ kind }): ValuePromise[] => {
    if (!/^(range|nonnull|noundef|align|dereferenceable.*)$/.test(kind)) return [];
    const numbers = attachment(instruction, kind)?.operands.map((operand) => asInteger(operand)?.bits ?? 0n) ?? [];
    if (kind !== 'range') return promiseNamed(kind, Number(numbers[0]));
    return [{ kind, ranges: range(numbers.length / 2).map((pair) => [numbers[2 * pair], numbers[2 * pair + 1]]) }];
  });
  const declared = call && (call.resultAttributes ?? []).concat(declarationOf(instruction)?.resultAttributes ?? []);
  return inOrder(attached.concat(promisesIn(declared)));
}

export interface AssumedPromise {
  readonly operand: number;
  /** Undefined for a bundle that is not understood. */
  readonly promise: ValuePromise | undefined;
}

/** What the operand bundles of an `llvm.assume` say. To break any is undefined behaviour. */
export function assumedPromises(assume: Instruction): AssumedPromise[] {
  let next = assume.args.length;
  return (assume.call?.bundles ?? []).map(({ tag, count }) => {
    const operand = next;
    next += count;
    const number = count === 2 ? assume.operands[operand + 1] : undefined;
    const isPlain = number ? number.kind === 'int' : count === 1;
    const [promise] = isPlain ? promiseNamed(tag, number?.kind === 'int' ? Number(number.bits) : 0) : [];
    return { operand, promise };
  });
}
