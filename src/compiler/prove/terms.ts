/**
 * Formulas over bit vectors, where one bit is a truth value. Equal terms are one object, and sums and other operations
 * whose order is free have one normal form. So most of a vectorised loop is the very term that the scalar loop gives,
 * and never reaches the solver.
 */
import {
  allOnes,
  bitLength,
  countTrailingZeros,
  exactLog2,
  intBinary,
  intCompare,
  toSigned,
  wrap,
} from '../ir/arithmetic';
import type { IntBinaryOpcode } from '../ir/opcodes';
import { type Bounds, boundsAs, boundsOf, isWithin } from './bounds';

type Extremum = 'smin' | 'smax' | 'umin' | 'umax';
type Bitwise = 'and' | 'or' | 'xor';
type Binary = Exclude<IntBinaryOpcode, Bitwise | 'add' | 'sub'>;

export type Operator =
  | 'constant'
  | 'variable'
  /** A byte of the object `name` as the call finds it, by offset, and by address if objects may overlap. */
  | 'initial'
  /** Arithmetic on floats, by its `name` in floats.ts. */
  | 'float'
  /** Some function called `name`, of which nothing more is known. */
  | 'opaque'
  /** `value`, plus each argument times its factor. */
  | 'sum'
  /** From bit `value` up. */
  | 'extract'
  /** The lowest part comes first. */
  | 'concat'
  | 'sext'
  | 'ite'
  | 'eq'
  | 'ult'
  | 'slt'
  | Bitwise
  | Binary
  | Extremum;

export interface Term {
  readonly id: number;
  readonly op: Operator;
  readonly width: number;
  readonly args: readonly Term[];
  readonly value: bigint;
  readonly factors: readonly bigint[];
  readonly name: string;
  /** How many of its lowest bits are known to be zero. */
  readonly zeros: number;
  readonly bounds: Bounds;
}

/** Why there can be no proof. It reads on after "no proof, because". */
export class Unprovable extends Error {}

type Details = Partial<Pick<Term, 'value' | 'factors' | 'name' | 'zeros'>>;

const MAX_SIZE = 3_000_000;
const interned = new Map<string, Term>();
let nextId = 0;
let size = 0;

export function make(op: Operator, width: number, args: readonly Term[], details: Details = {}): Term {
  const { value = 0n, factors = [], name = '', zeros = 0 } = details;
  const key = `${op} ${width} ${args.map(({ id }) => id)} ${value} ${factors} ${name}`;
  return remembered(key, () => {
    size += 8 + args.length;
    if (size > MAX_SIZE) throw new Unprovable('the formula grows too large');
    const shape = { id: nextId++, op, width, args, value, factors, name, zeros };
    return { ...shape, bounds: boundsOf(shape) };
  });
}

function remembered(key: string, build: () => Term): Term {
  let term = interned.get(key);
  if (!term) {
    term = build();
    interned.set(key, term);
  }
  return term;
}

/** Frees all terms. None made before may meet one made after. */
export function forgetTerms(): void {
  interned.clear();
  size = 0;
}

const truth = (value: bigint): Term => make('constant', 1, [], { value });
export const [no, yes] = [truth(0n), truth(1n)];

export function constant(width: number, number: bigint | number): Term {
  const value = wrap(width, BigInt(number));
  if (width === 1) return value ? yes : no;
  return remembered(`${width} ${value}`, () =>
    make('constant', width, [], { value, zeros: countTrailingZeros(width, value) }),
  );
}

export const variable = (name: string, width: number, zeros = 0): Term =>
  make('variable', width, [], { name, zeros, value: BigInt(zeros) });
export const isFixed = ({ op }: Term): boolean => op === 'constant';
export const byId = (a: Term, b: Term): number => a.id - b.id;
export const partsOf = (op: Operator, term: Term): readonly Term[] => (term.op === op ? term.args : [term]);

/** A choice between two constants, such as a lane of a mask. An operation on one is done to both. */
const isFlag = ({ op, args }: Term) => op === 'ite' && isFixed(args[1]) && isFixed(args[2]);
const onBranches = ({ args }: Term, change: (branch: Term) => Term) => ite(args[0], change(args[1]), change(args[2]));

type Addend = readonly [term: Term, factor: bigint];

export function addendsOf(term: Term): Addend[] {
  if (term.op === 'sum') return term.args.map((arg, index) => [arg, term.factors[index]]);
  return isFixed(term) ? [] : [[term, 1n]];
}

export function sum(width: number, addends: readonly Addend[], start = 0n): Term {
  const factorOf = new Map<Term, bigint>();
  let total = start;
  for (const [term, factor] of addends) {
    if (term.op === 'sum' || isFixed(term)) total += factor * term.value;
    for (const [part, own] of addendsOf(term)) {
      let [atom, scale] = [part, factor * own];
      if (isFlag(part)) {
        const [condition, on, off] = part.args;
        total += scale * off.value;
        [atom, scale] = [resize(condition, width), scale * (on.value - off.value)];
      }
      factorOf.set(atom, wrap(width, (factorOf.get(atom) ?? 0n) + scale));
    }
  }
  const value = wrap(width, total);
  const args = [...factorOf.keys()].filter((atom) => factorOf.get(atom) !== 0n).sort(byId);
  const factors = args.map((atom) => factorOf.get(atom) as bigint);
  if (args.length === 0 || width === 1) return width === 1 ? xor(constant(1, value), ...args) : constant(width, value);
  if (args.length === 1 && isFlag(args[0]))
    return onBranches(args[0], (bit) => constant(width, value + factors[0] * bit.value));
  if (args.length === 1 && factors[0] === 1n && value === 0n) return args[0];
  const zeros = args.reduce(
    (least, arg, index) => Math.min(least, arg.zeros + countTrailingZeros(width, factors[index])),
    countTrailingZeros(width, value),
  );
  return make('sum', width, args, { value, factors, zeros });
}

const once = (term: Term): Addend => [term, 1n];
export const add = (...terms: Term[]): Term => sum(terms[0].width, terms.map(once));
export const subtract = (a: Term, b: Term): Term => sum(a.width, [once(a), [b, -1n]]);
export const plus = (a: Term, number: number | bigint): Term => sum(a.width, [once(a)], BigInt(number));

function bitwise(op: Bitwise, terms: readonly Term[], width = terms[0]?.width ?? 1): Term {
  const identity = op === 'and' ? allOnes(width) : 0n;
  let fixed = identity;
  const kept = new Set<Term>();
  for (const term of terms) {
    for (const part of partsOf(op, term)) {
      if (isFixed(part)) fixed = intBinary(op, width, fixed, part.value) as bigint;
      else if (op !== 'xor' || !kept.delete(part)) kept.add(part);
    }
  }
  const absorbing = allOnes(width) ^ identity;
  if (kept.size === 0 || (op !== 'xor' && fixed === absorbing)) return constant(width, fixed);
  const args = [...kept].sort(byId);
  if (op !== 'xor' && args.some((arg) => isNegation(arg) && kept.has(not(arg)))) return constant(width, absorbing);
  if (fixed !== identity) args.push(constant(width, fixed));
  if (args.length === 1) return args[0];
  const flag = args.find(isFlag);
  const others = flag && args.filter((arg) => arg !== flag);
  if (
    others &&
    (others.every(isFixed) || (op === 'and' && flag.args.some(({ op, value }) => op === 'constant' && !value)))
  )
    return remembered(`${op} of ${args.map(({ id }) => id)}`, () =>
      onBranches(flag, (each) => bitwise(op, [each, ...others])),
    );
  return make(op, width, args, { zeros: op === 'and' ? countTrailingZeros(width, fixed) : 0 });
}

const isNegation = ({ op, args, width }: Term) => op === 'xor' && args.at(-1) === constant(width, -1);
export const all = (terms: readonly Term[]): Term => bitwise('and', terms);
export const any = (terms: readonly Term[]): Term => bitwise('or', terms);
export const and = (...terms: Term[]): Term => all(terms);
export const or = (...terms: Term[]): Term => any(terms);
export const xor = (...terms: Term[]): Term => bitwise('xor', terms);
export const not = (term: Term): Term => xor(term, constant(term.width, -1));

export function extremum(op: Extremum, a: Term, b: Term): Term {
  const parts = [...new Set([...partsOf(op, a), ...partsOf(op, b)])];
  const order = `${op[0]}${op.endsWith('min') ? 'lt' : 'gt'}` as 'slt';
  const [best] = parts.filter(isFixed).sort((x, y) => (intCompare(order, a.width, x.value, y.value) ? -1 : 1));
  const args = parts.filter((part) => !isFixed(part) || part === best).sort(byId);
  return args.length === 1 ? args[0] : make(op, a.width, args);
}

/** As in SMT-LIB, which gives every case a value. The caller marks what is poison or undefined. */
export function binary(op: Binary, a: Term, b: Term): Term {
  const { width } = a;
  if (isFixed(a) && isFixed(b)) return constant(width, intBinary(op, width, a.value, b.value) ?? 0n);
  if (op === 'mul') {
    if (isFixed(a) || isFixed(b)) return sum(width, [isFixed(a) ? [b, a.value] : [a, b.value]]);
    return make(op, width, [...partsOf(op, a), ...partsOf(op, b)].sort(byId));
  }
  if (isFixed(b) && b.value < width && /sh/.test(op)) {
    if (op === 'shl') return sum(width, [[a, 1n << b.value]]);
    return resize(extract(a, Number(b.value), width - Number(b.value)), width, op === 'ashr');
  }
  const exponent = isFixed(b) ? exactLog2(b.value) : undefined;
  if (op === 'udiv' && exponent !== undefined) return binary('lshr', a, constant(width, exponent));
  // Division is costly, so it is done in no more bits than its operands have.
  const needed = Math.max(2, ...[a, b].map((each) => bitLength(boundsAs(each, false)[1])));
  if (/div|rem/.test(op) && needed < width)
    return resize(binary(op.endsWith('div') ? 'udiv' : 'urem', resize(a, needed), resize(b, needed)), width);
  return make(op, width, [a, b]);
}

export function ite(condition: Term, a: Term, b: Term): Term {
  if (isFixed(condition) || a === b) return condition === no ? b : a;
  if (isNegation(condition)) return ite(not(condition), b, a);
  const { width } = a;
  if (width === 1 && (isFixed(a) || isFixed(b))) {
    const [when, fixed, other] = isFixed(a) ? [condition, a, b] : [not(condition), b, a];
    return fixed === yes ? or(when, other) : and(not(when), other);
  }
  const { op, args } = condition;
  if (op === 'slt' || op === 'ult') {
    const [left, right] = args;
    const isRight = (branch: Term) => branch === right || (isFixed(right) && branch === plus(right, -1));
    if (a === left && isRight(b)) return extremum(op === 'slt' ? 'smin' : 'umin', a, b);
    if (b === left && isRight(a)) return extremum(op === 'slt' ? 'smax' : 'umax', a, b);
  }
  // What both sides add up stays outside, so that `if (c) s += x` is `s += c ? x : 0`.
  const gap = isFlag(a) || isFlag(b) ? subtract(a, b) : undefined;
  if (gap && isFixed(gap)) return add(b, ite(condition, gap, constant(width, 0)));
  const others = new Map(a.op === 'sum' || b.op === 'sum' ? addendsOf(b) : []);
  const shared = addendsOf(a).filter(([atom, factor]) => others.get(atom) === factor);
  if (shared.length > 0) {
    const common = sum(width, shared);
    return add(common, ite(condition, subtract(a, common), subtract(b, common)));
  }
  return make('ite', width, [condition, a, b], { zeros: Math.min(a.zeros, b.zeros) });
}

export function equal(a: Term, b: Term): Term {
  if (a === b) return yes;
  if (a.width === 1) return not(xor(a, b));
  if (a.op === 'sext' && b.op === 'sext' && a.args[0].width === b.args[0].width) return equal(a.args[0], b.args[0]);
  if (isFixed(a)) return isFixed(b) ? no : equal(b, a);
  if (isFixed(b)) {
    if (b.zeros < a.zeros) return no;
    if (isFlag(a)) return onBranches(a, (branch) => equal(branch, b));
    if (a.op === 'sum' && a.value !== 0n) return equal(plus(a, -a.value), plus(b, -a.value));
  } else if ((a.op === 'sum' || b.op === 'sum') && isFixed(subtract(a, b)))
    return equal(subtract(a, b), constant(a.width, 0));
  return make('eq', 1, [a, b].sort(byId));
}

export const differs = (a: Term, b: Term): Term => not(equal(a, b));
export const isZero = (a: Term): Term => equal(a, constant(a.width, 0));
export const signOf = (a: Term): Term => extract(a, a.width - 1, 1);

export function less(a: Term, b: Term, isSigned: boolean): Term {
  const op = isSigned ? 'slt' : 'ult';
  const [[lowA, highA], [lowB, highB]] = [boundsAs(a, isSigned), boundsAs(b, isSigned)];
  if (highA < lowB) return yes;
  if (a === b || lowA >= highB) return no;
  const gap = a.op === 'sum' || b.op === 'sum' ? subtract(a, b) : undefined;
  if (gap && isFixed(gap)) {
    if (gap.value > highA - lowB) return yes;
    if (gap.value - (1n << BigInt(a.width)) < lowA - highB) return no;
  }
  if (isFixed(a)) return not(less(b, plus(a, 1), isSigned));
  if (isFlag(a) && isFixed(b)) return onBranches(a, (branch) => less(branch, b, isSigned));
  return make(op, 1, [a, b]);
}

/** `x * m >> shift` is `x / d` if `m` is close enough above `2 ** shift / d` (Granlund and Montgomery). No solver sees that in time. */
function asQuotient({ op, args, factors, value, width }: Term, shift: number): Term | undefined {
  if (op !== 'sum' || args.length > 1 || value !== 0n) return undefined;
  const [[x], [multiplier], scale] = [args, factors, 1n << BigInt(shift)];
  const divisor = (scale + multiplier - 1n) / multiplier;
  const [, greatest] = boundsAs(x, false);
  const isClose = (multiplier * divisor - scale) * greatest < scale && multiplier * greatest <= allOnes(width);
  return isClose && divisor > 1n ? binary('udiv', x, constant(width, divisor)) : undefined;
}

export function extract(term: Term, low: number, width: number): Term {
  if (width === term.width) return term;
  if (isFixed(term) || low + width <= term.zeros) return constant(width, isFixed(term) ? term.value >> BigInt(low) : 0);
  const { op, args } = term;
  const used = bitLength(boundsAs(term, false)[1]);
  if (used <= low) return constant(width, 0);
  const quotient = used <= low + width ? asQuotient(term, low) : undefined;
  if (quotient) return resize(quotient, width);
  if (op === 'sum' && low === 0 && used <= width) return truncate(term, width);
  const same = (arg: Term) => extract(arg, low, width);
  return remembered(`${term.id}[${low} ${width}]`, () => {
    if (op === 'extract') return extract(args[0], low + Number(term.value), width);
    if (op === 'sext' && low + width <= args[0].width) return same(args[0]);
    if (op === 'sext' && low === 0) return resize(args[0], width, true);
    if (op === 'concat') {
      let end = 0;
      return concat(
        args.flatMap((part) => {
          const start = end;
          end += part.width;
          const [from, to] = [Math.max(low, start), Math.min(low + width, end)];
          return from < to ? [extract(part, from - start, to - from)] : [];
        }),
      );
    }
    // x86's intrinsics do bitwise work on lanes of 64 bits, whatever the lanes that they hold.
    const holdsLanes = (arg: Term): boolean =>
      arg.op === 'concat' || (/^(and|or|xor)$/.test(arg.op) && arg.args.some((each) => each.op === 'concat'));
    if ((op === 'and' || op === 'or' || op === 'xor') && args.some(holdsLanes)) return bitwise(op, args.map(same));
    if (isFlag(term) || (op === 'ite' && args.some(holdsLanes))) return onBranches(term, same);
    return make('extract', width, [term], { value: BigInt(low) });
  });
}

export function concat(terms: readonly Term[]): Term {
  const parts: Term[] = [];
  for (const part of terms.flatMap((term) => partsOf('concat', term))) {
    const last = parts.at(-1);
    const width = (last?.width ?? 0) + part.width;
    const follows =
      last?.op === 'extract' &&
      part.op === 'extract' &&
      last.args[0] === part.args[0] &&
      part.value === last.value + BigInt(last.width);
    if (follows) parts[parts.length - 1] = extract(last.args[0], Number(last.value), width);
    else if (last && isFixed(last) && isFixed(part))
      parts[parts.length - 1] = constant(width, last.value | (part.value << BigInt(last.width)));
    else parts.push(part);
  }
  const width = parts.reduce((total, part) => total + part.width, 0);
  return parts.length === 1 ? parts[0] : make('concat', width, parts, { zeros: parts[0].zeros });
}

/** C widens small integers before it works on them, so the low bits of the work are taken in the narrow type. */
function truncate(term: Term, width: number): Term {
  const { op, args } = term;
  const low = (arg: Term) => truncate(arg, width);
  return remembered(`${term.id}[${width}]`, () => {
    if (op === 'sum')
      return sum(
        width,
        addendsOf(term).map(([atom, factor]) => [low(atom), factor]),
        term.value,
      );
    if (op === 'mul') return args.map(low).reduce((a, b) => binary(op, a, b));
    if (op === 'and' || op === 'or' || op === 'xor') return bitwise(op, args.map(low));
    return op === 'ite' ? onBranches(term, low) : extract(term, 0, width);
  });
}

/** Whether its bounds say anything. */
const isExact = ({ bounds: [low, high], width }: Term) => high - low < allOnes(width);

export function resize(term: Term, width: number, isSigned = false): Term {
  if (width <= term.width) return width === term.width ? term : truncate(term, width);
  if (term.width === 1) return ite(term, constant(width, isSigned ? -1 : 1), constant(width, 0));
  if (isFlag(term)) return onBranches(term, (branch) => resize(branch, width, isSigned));
  // A sum that does not wrap is the same in the wider type.
  const readingOf = ({ bounds }: Term) => [false, true].find((asSigned) => isWithin(bounds, term.width, asSigned));
  if (
    term.op === 'sum' &&
    isWithin(term.bounds, term.width, isSigned) &&
    isExact(term) &&
    term.args.every((arg) => readingOf(arg) !== undefined)
  ) {
    const addends = addendsOf(term).map(
      ([atom, factor]): Addend => [resize(atom, width, readingOf(atom)), toSigned(term.width, factor)],
    );
    return sum(width, addends, toSigned(term.width, term.value));
  }
  const sign = isSigned ? signOf(term) : no;
  if (isFixed(sign)) return concat([term, constant(width - term.width, -sign.value)]);
  return make('sext', width, partsOf('sext', term), { zeros: term.zeros });
}

/** Each term that these lead to, after those that it is made of. */
export function termsIn(roots: readonly Term[]): Term[] {
  const done = new Set<Term>();
  for (const stack = roots.toReversed(); stack.length > 0; ) {
    const term = stack[stack.length - 1];
    const waiting = done.has(term) ? [] : term.args.filter((arg) => !done.has(arg));
    if (waiting.length === 0) done.add(stack.pop() as Term);
    for (const arg of waiting.reverse()) stack.push(arg);
  }
  return [...done];
}

function rebuild(term: Term, args: readonly Term[]): Term {
  const { op, width, value, factors } = term;
  const [a, b, c] = args;
  switch (op) {
    case 'sum':
      return sum(
        width,
        args.map((arg, index) => [arg, factors[index]]),
        value,
      );
    case 'and':
    case 'or':
    case 'xor':
      return bitwise(op, args);
    case 'ite':
      return ite(a, b, c);
    case 'eq':
      return equal(a, b);
    case 'ult':
    case 'slt':
      return less(a, b, op === 'slt');
    case 'extract':
      return extract(a, Number(value), width);
    case 'concat':
      return concat(args);
    case 'sext':
      return resize(a, width, true);
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return args.reduce((x, y) => extremum(op, x, y));
    case 'float':
      return makeFloat(term.name, width, args);
    case 'constant':
    case 'variable':
    case 'initial':
    case 'opaque':
      return make(op, width, args, term);
    default:
      return args.reduce((x, y) => binary(op, x, y));
  }
}

export function makeFloat(name: string, width: number, args: readonly Term[]): Term {
  const commutes = /fp\.(add|mul|fma)/.test(name);
  return make('float', width, commutes ? [...args.slice(0, 2).sort(byId), ...args.slice(2)] : args, { name });
}

/** The terms with some of their parts replaced, in normal form again. */
export function substitute(roots: readonly Term[], replacements: ReadonlyMap<Term, Term>): Term[] {
  const done = new Map(replacements);
  const visit = (term: Term): Term => {
    let result = done.get(term);
    if (result) return result;
    const condition = term.op === 'ite' ? visit(term.args[0]) : undefined;
    if (condition && isFixed(condition)) result = visit(term.args[condition === yes ? 1 : 2]);
    else {
      const args = term.args.map(visit);
      result = args.every((arg, index) => arg === term.args[index]) ? term : rebuild(term, args);
    }
    done.set(term, result);
    return result;
  };
  return roots.map(visit);
}
