/** Code that does nearly the same to each of some adjacent elements: straight-line, or on an array of records. */
import { below } from './arithmetic';
import { loop } from './control';
import { bufferFor, keepUnused, offsetBy, writeMemory } from './memory';
import { bytesOf, i1, i32, i64, machineScalars, randomConstant, splat, type Type, typed, type Value } from './types';
import type { Writer } from './writer';

/** Writes one lane's value. */
type Recipe = (lane: number) => Value;

class Packs {
  /** Values of earlier statements, and of earlier lanes of this one. */
  private rows: Value[][] = [];
  /** In a loop over records, the index of the record's first field. */
  private record: Value | undefined;

  constructor(
    private readonly w: Writer,
    private readonly type: Type,
    private readonly count: number,
  ) {}

  writeRecords(): void {
    const { w } = this;
    const trips = w.random.chance(0.2)
      ? splat(i32, w.random.pick([4, 8, 16, 33]))
      : below(w, { type: i32, name: '%n' }, 64);
    loop(w, trips, [], ({ counter }) => {
      this.record = w.resize(w.binary('mul nsw', counter, this.count), i64, true);
      const first = w.values.length;
      this.row(this.recipe(this.type, w.random.int(0, 2)), true);
      for (const value of w.values.slice(first)) w.used.add(value);
      return [];
    });
  }

  writeStraight(): void {
    const { w, type } = this;
    let results = this.row(this.recipe(type, w.random.int(0, 3)));
    if (w.random.chance(0.4)) {
      const trips = below(w, { type: i32, name: '%n' }, 8);
      results = loop(w, trips, results, ({ carried }) => {
        this.rows = [[...carried]];
        const first = w.values.length;
        const next = this.row(this.recipe(type, w.random.int(1, 3)));
        keepUnused(w, first);
        return next;
      });
    }
    this.rows = [results];
    this.row(this.recipe(type, w.random.int(0, 2)), true);
    this.row((lane) => results[lane], true);
  }

  private row(recipe: Recipe, isStored = this.w.random.chance(0.4)): Value[] {
    const { w } = this;
    const { random } = w;
    const address = this.elements(this.type);
    const values: Value[] = [];
    const store = (lane: number) => w.step(() => w.line(`store ${typed(values[lane])}, ${address(lane)}`));
    const storesAtOnce = random.chance(0.5);
    this.rows.push(values);
    for (let lane = 0; lane < this.count; lane++) {
      values.push(recipe(lane));
      if (isStored && storesAtOnce) store(lane);
      if (!this.record && random.chance(0.02)) writeMemory(w);
      if (!this.record && random.chance(0.03)) w.compute();
    }
    if (isStored && !storesAtOnce) random.shuffled([...values.keys()]).forEach(store);
    return values;
  }

  /** Few starts, so that rows often overlap, exactly or in part. */
  private elements(type: Type): (lane: number) => string {
    const { w, record } = this;
    const bytes = bytesOf(type);
    const start =
      (record ? 4160 * w.random.int(0, 1) : 256 * w.random.int(0, 3)) + bytes * w.random.pick([0, 0, 0, 1, 3]);
    return (lane) => {
      const field = offsetBy(w, bufferFor(type), start + bytes * lane);
      return `ptr ${record ? w.define(`getelementptr inbounds ${type.text}, ptr ${field}, ${typed(record)}`) : field}, align ${bytes}`;
    };
  }

  private leaf(type: Type): Recipe {
    const { w, count, rows } = this;
    const { random } = w;
    const shift = random.int(0, count - 1);
    const pick = random.weighted<(lane: number) => number>([
      [6, (lane) => lane],
      [1, (lane) => (lane ^ 1) % count],
      [1, (lane) => (lane + shift) % count],
      [1, (lane) => lane & ~1],
    ]);
    const address = this.elements(type);
    const load: Recipe = (lane) => w.result([], () => w.emit(type, `load ${type.text}, ${address(pick(lane))}`));
    const back = random.int(1, 2);
    return random.weighted<() => Recipe>([
      [6, () => load],
      [type === this.type ? 6 : 0, () => (lane) => rows.at(-back)?.[pick(lane)] ?? rows[0][lane] ?? load(lane)],
      [2, () => () => randomConstant(random, type)],
      [1, () => (lane) => (random.chance(0.8) ? load(lane) : w.value(type))],
      [
        1,
        () => {
          const shared = w.value(type);
          return () => shared;
        },
      ],
    ])();
  }

  private recipe(type: Type, depth: number): Recipe {
    if (depth === 0) return this.leaf(type);
    const { w } = this;
    const { random } = w;
    const inner = (of = type) => this.recipe(of, random.int(0, depth - 1));
    const applying =
      (inputs: Recipe[], write: (...operands: Value[]) => Value): Recipe =>
      (lane) => {
        const operands = inputs.map((input) => input(lane));
        for (const operand of operands) w.used.add(operand);
        const value = w.result(operands, () => write(...(random.chance(0.2) ? operands.toReversed() : operands)));
        // A few are left for scalar code to use.
        if (random.chance(0.97)) w.used.add(value);
        return value;
      };
    const alternating =
      (recipes: Recipe[]): Recipe =>
      (lane) =>
        recipes[lane & 1](lane);
    const opcode = random.pick(type.isFloat ? ['fadd', 'fsub', 'fmul'] : ['add', 'sub', 'mul', 'and', 'xor']);
    const predicate = random.pick(type.isFloat ? ['olt', 'une'] : ['slt', 'ugt', 'eq']);
    const intrinsic = random.pick(['smin', 'umax', 'sadd.sat']);
    const other = random.pick(machineScalars.filter(({ isFloat }) => !isFloat));
    const [isSigned, amount] = [random.chance(0.5), random.int(1, 7)];
    const convert = (a: Value) => (type.isFloat ? w.cast('sitofp', a, type) : w.resize(a, type, isSigned));
    const ifInt = type.isFloat ? 0 : 1;
    return random.weighted<() => Recipe>([
      [8, () => applying([inner(), inner()], (a, b) => w.binary(opcode, a, b))],
      [1, () => applying([inner(), inner(), inner()], (a, b, c) => w.select(w.compare(predicate, a, b), b, c))],
      [2, () => applying([inner(other)], convert)],
      [2, () => alternating([inner(), inner()])],
      [ifInt, () => applying([inner()], (a) => w.binary('lshr', a, amount))],
      [ifInt, () => applying([inner()], (a) => w.intrinsic('abs', [a, splat(i1, 0)]))],
      [ifInt, () => applying([inner(), inner()], (a, b) => w.intrinsic(intrinsic, [a, b]))],
    ])();
  }
}

export function writePacks(w: Writer): void {
  const [type] = w.style.types;
  const count = (128 / type.bits) * w.random.pick(type.bits < 32 ? [1, 2] : [1, 2, 3, 5]) + w.random.pick([0, 0, 2]);
  if (w.random.chance(0.5)) new Packs(w, type, count).writeStraight();
  else new Packs(w, type, w.random.pick([2, 2, 3, 4, 4, 5, 6, 8])).writeRecords();
  keepUnused(w, 0);
}
