/** Loops over arrays, of the kinds that the vectoriser and the other loop passes take, and near misses. */
import { range } from '../../src/compiler/ir/lists';
import {
  absolute,
  below,
  commonOperations,
  condition,
  convert,
  divisions,
  isSafeDivisor,
  operand,
  rareOperations,
  smallWhole,
} from './arithmetic';
import { ifElse, type LoopBody, loop } from './control';
import { BUFFER_BYTES, bufferFor, keep, offsetBy } from './memory';
import { f32, f64, i8, i16, i32, i64, randomConstant, splat, type Type, typed, type Value } from './types';
import { type Style, Writer } from './writer';

/** The driver's largest `%n`. With the largest stride and offsets, an array of doubles just stays in its region. */
const MAX_COUNT = 70;
const MAX_ARRAYS = 4;
const REGION_BYTES = BUFFER_BYTES / MAX_ARRAYS;
/** Elements before an array's start that negative offsets may reach. */
const MARGIN = 16;

interface KernelArray {
  readonly name: string;
  readonly type: Type;
  /** Arrays in one region overlap. */
  readonly region: number;
  readonly stride: number;
}

/** A value that goes round the loop, and how one trip changes it. */
interface Carried {
  readonly initial: Value;
  next(previous: Value): Value;
}

class Kernel {
  readonly w: Writer;
  readonly arrays: KernelArray[] = [];
  /** The counters of the loops around the current statement, outermost first. */
  private readonly counters: Value[] = [];
  /** The arrays that the innermost loop walks with a pointer, not an index. */
  private readonly walkers = new Map<string, string | undefined>();
  /** How likely an access is to be anything but `a[i]`. */
  private readonly irregularity: number;

  constructor(caller: Writer) {
    const { random } = caller;
    const types = range(random.int(1, 3)).map(() => random.pick([i8, i8, i16, i16, i32, i32, i32, i64, f32, f32, f64]));
    const style: Style = {
      types,
      operations: random.chance(0.2) ? commonOperations.concat(rareOperations) : commonOperations,
      input: (_, type) => this.input(type),
      isUnoptimised: random.chance(0.3),
    };
    this.w = new Writer(caller.unit, style);
    this.irregularity = random.pick([0, 0, 0.15, 0.5]);
    for (let index = 0; index < random.int(2, MAX_ARRAYS); index++) {
      const type = types[index % types.length];
      const alike = this.arrays.find((array) => array.type === type);
      const region = alike && random.chance(0.3) ? alike.region : index;
      const stride = random.chance(this.irregularity) ? random.int(2, 4) : 1;
      this.arrays.push({ name: caller.unit.fresh('%array'), type, region, stride });
    }
  }

  private element({ name, type, stride }: KernelArray): string {
    const { w, counters } = this;
    const { random } = w;
    const walker = this.walkers.get(name);
    if (walker)
      return `ptr ${offsetBy(w, walker, (random.int(0, stride - 1) * type.bits) / 8)}, align ${type.bits / 8}`;
    const inner = counters.at(-1) ?? splat(i32, 0);
    const isOdd = (): boolean => random.chance(this.irregularity / 5);
    let index = stride > 1 ? w.binary('mul nsw', inner, stride) : inner;
    if (isOdd()) index = w.binary('sub nsw', splat(inner.type, MAX_COUNT), inner);
    if (stride > 1 && isOdd())
      index = w.binary('mul nsw', w.binary('sub nsw', splat(inner.type, MAX_COUNT), inner), stride);
    if (isOdd()) index = splat(inner.type, 0);
    if (isOdd()) index = inner;
    if (isOdd())
      index = w.binary('mul nsw', inner, w.resize(w.binary('and', { type: i32, name: '%n' }, 3), inner.type, true));
    if (isOdd()) {
      const counter = w.binary('add nsw', inner, random.pick([0, 0, 0, 1, 32]));
      index = w.binary(random.pick(['sdiv', 'udiv', 'srem', 'urem']), counter, random.pick([2, 3, 4, 8, 32]));
    }
    for (const outer of counters.slice(0, -1)) {
      if (random.chance(0.6))
        index = w.binary('add nsw', index, w.binary('mul nsw', w.resize(outer, inner.type, true), random.pick([1, 8])));
    }
    const offset = random.chance(this.irregularity)
      ? random.pick([-1, 1, 2, 3, -4, 8, -16, 16])
      : random.int(0, stride - 1);
    if (offset !== 0) index = w.binary('add nsw', index, offset);
    return `ptr ${w.define(`getelementptr inbounds ${type.text}, ptr ${name}, ${typed(w.resize(index, i64, true))}`)}, align ${type.bits / 8}`;
  }

  private input(type: Type): Value {
    const { w } = this;
    const counter = this.counters.at(-1);
    if (counter && w.random.chance(0.08))
      return w.result([], () => convert(w, w.binary('mul', counter, w.random.int(1, 5)), type));
    const alike = this.arrays.filter((array) => array.type === type);
    const array = w.random.pick(alike.length > 0 ? alike : this.arrays);
    return w.result([], () => convert(w, w.emit(array.type, `load ${array.type.text}, ${this.element(array)}`), type));
  }

  private computed(type: Type): Value {
    const { w } = this;
    for (let count = w.random.int(0, 2); count > 0; count--) w.compute();
    const value = w.compute(type);
    w.used.add(value);
    return value;
  }

  private store(): void {
    const { w } = this;
    const array = w.random.chance(0.6) ? this.arrays[0] : w.random.pick(this.arrays);
    const value = this.computed(array.type);
    w.step(() => w.line(`store ${typed(value)}, ${this.element(array)}`));
  }

  /** `a[i + distance] = a[i] + x`, on an array that little else touches, so that the loop may be distributed. */
  private chain(): void {
    const { w } = this;
    const { name, type } = this.arrays[this.arrays.length - 1];
    const change = this.input(type);
    const index = w.resize(this.counters.at(-1) ?? splat(i32, 0), i64, true);
    w.step(() => {
      const from = w.define(`getelementptr inbounds ${type.text}, ptr ${name}, ${typed(index)}`);
      const sum = w.binary(type.isFloat ? 'fadd' : 'add', w.emit(type, `load ${type.text}, ptr ${from}`), change);
      w.line(`store ${typed(sum)}, ptr ${offsetBy(w, from, (w.random.pick([1, 1, 1, 2, 4, 8]) * type.bits) / 8)}`);
    });
  }

  private conditional(): void {
    const { w } = this;
    const types = range(w.random.int(0, 1)).map(() => w.random.pick(w.style.types));
    const arm = (): Value[] => {
      if (types.length === 0 || w.random.chance(0.2)) this.statement();
      return types.map((type) => this.computed(type));
    };
    const test = w.random.weighted<() => Value>([
      [7, () => condition(w)],
      [2, () => w.compare('ne', w.binary('and', { type: i32, name: '%n' }, 1), 0)],
      [1, () => w.compare(w.random.pick(['eq', 'ne']), this.counters.at(-1) ?? splat(i32, 0), 0)],
    ])();
    ifElse(w, test, types, [arm, w.random.chance(0.5) ? arm : types.map((type) => operand(w, type))]);
  }

  private guardedDivision(): void {
    const { w } = this;
    const type = w.anyType(({ isFloat }) => !isFloat) ?? i32;
    const [a, b] = [w.value(type), w.value(type)];
    ifElse(w, isSafeDivisor(w, b), [type], [() => [w.binary(w.random.pick(divisions), a, b)], [a]]);
  }

  /** A new block is a new statement, to the passes that work on statements. */
  private newBlock(): void {
    const next = this.w.unit.fresh('%statement');
    this.computed(this.w.random.pick(this.w.style.types));
    this.w.line(`br label ${next}`);
    this.w.label(next);
  }

  private statement(): void {
    this.w.random.weighted([
      [12, () => this.store()],
      [4, () => this.conditional()],
      [2, () => this.chain()],
      [1, () => this.guardedDivision()],
      [3, () => this.newBlock()],
    ])();
  }

  /** A sum of absolute differences or of products, in wider lanes. */
  private widenedTerm(type: Type): Value {
    const { w } = this;
    const narrow = w.anyType(({ isFloat, bits }) => !isFloat && bits < type.bits) ?? i8;
    const operands = [w.value(narrow), operand(w, narrow)];
    const signed = w.random.chance(0.5);
    return w.result(operands, () => {
      const [a, b] = operands.map((value) => w.resize(value, type, w.random.chance(0.9) === signed));
      return w.random.pick([() => w.binary('mul', a, b), () => absolute(w, w.binary('sub nsw', a, b)), () => a])();
    });
  }

  private reduction(): Carried {
    const { w } = this;
    const { random } = w;
    const isWidened = random.chance(0.3);
    const type = isWidened ? random.pick([i32, i32, i64]) : random.pick(w.style.types);
    const isExact = type.isFloat && random.chance(0.6);
    const name = random.pick(
      isWidened ? ['add'] : ['add', 'add', 'sub', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'],
    );
    const combine = (sum: Value, term: Value): Value => {
      if (type.isFloat)
        return isExact ? w.binary('fadd reassoc', sum, smallWhole(w, term)) : w.binary('fadd', sum, term);
      if (!/min|max/.test(name)) return w.binary(name, sum, term);
      if (random.chance(0.5)) return w.intrinsic(name, [sum, term]);
      return w.select(w.compare(name[0] + (name.endsWith('min') ? 'lt' : 'gt'), term, sum), term, sum);
    };
    const step = (sum: Value): Value => {
      const term = isWidened ? this.widenedTerm(type) : this.computed(type);
      w.used.add(term);
      // Not a step of its own: another value in its place would make an exact sum inexact.
      return combine(sum, term);
    };
    return {
      initial: isExact ? splat(type, random.int(0, 9)) : randomConstant(random, type),
      next(sum) {
        if (random.chance(0.15)) return ifElse(w, condition(w), [type], [() => [step(sum)], [sum]])[0];
        if (random.chance(0.1)) return w.select(condition(w), step(sum), sum);
        return random.chance(0.15) ? step(step(sum)) : step(sum);
      },
    };
  }

  /** The value of the trip before, a second induction, or just a value that is used after the loop. */
  private recurrence(): Carried & { isRead: boolean } {
    const { w } = this;
    const type = w.random.pick(w.style.types);
    const stride = !type.isFloat && w.random.chance(0.35) ? operand(w, type) : undefined;
    const next = (previous: Value): Value =>
      stride ? w.binary('add', previous, stride) : w.scoped(() => this.input(type));
    const isRead = w.random.chance(0.7);
    return {
      initial: randomConstant(w.random, type),
      next: isRead || stride ? next : () => this.computed(type),
      isRead,
    };
  }

  /** The counter of the last trip in which something held. */
  private lastIndex(): Carried {
    const { w } = this;
    const type = w.random.pick([i32, i64, i8]);
    const counter = () => w.resize(this.counters.at(-1) ?? splat(type, 0), type, true);
    return { initial: randomConstant(w.random, type), next: (last) => w.select(condition(w), counter(), last) };
  }

  private tripCount(): Value {
    const { w } = this;
    const type = w.random.pick([i32, i64]);
    if (w.random.chance(0.25)) return splat(type, w.random.pick([1, 2, 3, 4, 8, 16, 17, 32, 63, 64, MAX_COUNT]));
    return w.resize({ type: i32, name: '%n' }, type, w.random.chance(0.5));
  }

  private innerLoop(): Value[] {
    const { w } = this;
    const { random } = w;
    const carried = range(random.pick([0, 0, 1, 1, 2])).map(() =>
      random.chance(0.1) ? this.lastIndex() : random.chance(0.65) ? this.reduction() : this.recurrence(),
    );
    const body = ({ counter, carried: previous, exitIf, walk }: LoopBody): Value[] => {
      for (const { name, type, stride } of random.chance(0.15) ? this.arrays : [])
        this.walkers.set(name, walk(name, type, stride));
      this.counters.push(counter);
      w.values.push(...previous.filter((_, index) => 'isRead' in carried[index] && carried[index].isRead));
      if (random.chance(0.05)) exitIf(condition(w));
      if (random.chance(0.05)) w.step(() => w.line('call void @lanewise.safepoint()'));
      for (let count = random.int(carried.length > 0 ? 0 : 1, 3); count > 0; count--) this.statement();
      const results = carried.map(({ next }, index) => next(previous[index]));
      this.walkers.clear();
      this.counters.pop();
      return results;
    };
    w.unit.declarations.add('declare void @lanewise.safepoint()');
    return loop(
      w,
      this.tripCount(),
      carried.map(({ initial }) => initial),
      body,
    );
  }

  /** Statements before, between and after inner loops, which may use each other's values. */
  private nest(): Value[] {
    const { w } = this;
    const type = w.random.pick(w.style.types);
    const count = w.random.chance(0.5) ? splat(i64, w.random.int(1, 4)) : below(w, { type: i32, name: '%n' }, 4);
    return loop(w, count, [randomConstant(w.random, type)], ({ counter, carried }) => {
      this.counters.push(counter);
      if (w.random.chance(0.5)) w.values.push(carried[0]);
      for (let rest = w.random.int(1, 2); rest > 0; rest--) {
        if (w.random.chance(0.6)) this.statement();
        this.innerLoop();
      }
      if (w.random.chance(0.6)) this.store();
      const result = this.computed(type);
      this.counters.pop();
      return [result];
    });
  }

  body(isNest: boolean): Value[] {
    return isNest ? this.nest() : range(this.w.random.pick([1, 1, 1, 2])).flatMap(() => this.innerLoop());
  }
}

/** Defines a kernel, and calls it on the buffers. Arrays that overlap do so at a distance that depends on `%x`. */
export function callKernel(caller: Writer, isNest: boolean): void {
  const { random, unit } = caller;
  const kernel = new Kernel(caller);
  const { w, arrays } = kernel;
  const invariants = range(random.int(0, 2)).map(() => ({
    type: random.pick(w.style.types),
    name: unit.fresh('%invariant'),
  }));
  w.values.push(...invariants);
  const results = kernel.body(isNest);
  const result = `{ ${results.map(({ type }) => type.text).join(', ')} }`;
  w.line(
    `ret ${result} ${results.reduce((built, value, index) => w.define(`insertvalue ${result} ${built}, ${typed(value)}, ${index}`), 'zeroinitializer')}`,
  );

  const isAlone = (array: KernelArray): boolean =>
    arrays.every((other) => other === array || other.region !== array.region);
  const promisesMuch = random.chance(0.6);
  const pointers = arrays.map((array) => `ptr ${promisesMuch && isAlone(array) ? 'noalias ' : ''}${array.name}`);
  const name = unit.fresh('@self.kernel');
  w.finish(`${result} ${name}(${[...pointers, 'i32 %n', ...invariants.map(typed)].join(', ')})`);

  const args = arrays.map(({ type, region }, index) => {
    const start = offsetBy(caller, bufferFor(type), region * REGION_BYTES + (MARGIN * type.bits) / 8);
    const shift = below(caller, caller.binary('lshr', { type: i64, name: '%x' }, 4 * index), 16);
    return `ptr ${random.chance(0.7) ? caller.define(`getelementptr ${type.text}, ptr ${start}, ${typed(shift)}`) : start}`;
  });
  const values = invariants.map(({ type }) => typed(caller.value(type)));
  const all = caller.define(`call ${result} ${name}(${[...args, 'i32 %n', ...values].join(', ')})`);
  results.forEach(({ type }, index) => {
    keep(caller, caller.emit(type, `extractvalue ${result} ${all}, ${index}`));
  });
}
