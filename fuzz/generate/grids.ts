/** Nests over two-dimensional arrays, of the kinds that are interchanged, tiled, jammed, fused and given lanes, and near misses. */
import { range } from '../../src/compiler/ir/lists';
import { below, commonOperations, condition, convert, divisions, isSafeDivisor, operand } from './arithmetic';
import { ifElse, loop } from './control';
import { BUFFER_BYTES, bufferFor, keep, offsetBy } from './memory';
import { f32, f64, i8, i16, i32, i64, randomConstant, splat, type Type, typed, type Value } from './types';
import { Writer } from './writer';

/** With its margins, a grid of doubles just stays in its region. */
const MAX_SIDE = 17;
const MARGIN = 2;
const MAX_ROW = 20;
const GRIDS = 3;
const REGION_BYTES = BUFFER_BYTES / GRIDS;

interface Grid {
  readonly name: string;
  readonly type: Type;
  /** Grids in one region overlap. */
  readonly region: number;
  /** The levels whose counters are its usual row and column. */
  readonly levels: readonly [row: number, column: number];
}

class GridKernel {
  readonly w: Writer;
  readonly grids: Grid[];
  /** Outermost first. */
  private readonly counters: Value[] = [];
  private readonly index: Type;
  private readonly sides: Value[];
  private readonly row: Value;
  /** How likely an odd subscript is, and how likely a branch or a loop that differs between iterations. */
  private readonly irregularity: number;
  private readonly unevenness: number;

  constructor(caller: Writer) {
    const { random, unit } = caller;
    const types = range(random.pick([1, 1, 2])).map(() => random.pick([i8, i16, i32, i32, i64, f32, f32, f64]));
    const input = (_: Writer, type: Type) => this.input(type);
    this.w = new Writer(unit, { types, operations: commonOperations, input, isUnoptimised: random.chance(0.2) });
    this.irregularity = random.pick([0, 0, 0.1, 0.3]);
    this.unevenness = random.pick([0, 0, 0.15, 0.45]);
    this.index = random.pick([i32, i64]);
    this.grids = range(GRIDS).map((index) => {
      const [row, column] = random.shuffled(random.chance(0.7) ? [0, 1] : [0, 1, 2]);
      const region = index > 0 && random.chance(0.15) ? 0 : index;
      return { name: unit.fresh('%grid'), type: types[region % types.length], region, levels: [row, column] };
    });
    const [n, m, row] = ['%n', '%m', '%row'].map((name) => this.w.resize({ type: i32, name }, this.index, true));
    this.sides = [n, n, m, splat(this.index, random.pick([MAX_SIDE, MAX_SIDE, 16, 8]))];
    this.row = random.pick([n, row, row, splat(this.index, MAX_ROW)]);
  }

  private isOdd(): boolean {
    return this.w.random.chance(this.irregularity);
  }

  private isUneven(): boolean {
    return this.w.random.chance(this.unevenness);
  }

  private subscript(level: number): Value {
    const { w, counters } = this;
    let subscript = (this.isOdd() ? w.random.pick(counters) : counters[level]) ?? splat(this.index, 0);
    if (this.isOdd() && w.random.chance(0.3))
      subscript = w.binary('sub nsw', splat(this.index, MAX_SIDE - 1), subscript);
    if (this.isOdd() && w.random.chance(0.2)) subscript = w.binary('and', w.binary('mul', subscript, 5), 15);
    if (this.isOdd() && w.random.chance(0.5)) return this.clamped(subscript);
    return this.isOdd() ? w.binary('add nsw', subscript, w.random.pick([-1, 1, 1, MARGIN])) : subscript;
  }

  /** As at the borders of a stencil. */
  private clamped(subscript: Value): Value {
    const { w } = this;
    const moved = w.binary('add nsw', subscript, w.random.pick([-2, -1, 1, MARGIN]));
    const last = w.binary('sub nsw', w.random.pick(this.sides), 1);
    return w.intrinsic('smax', [w.intrinsic('smin', [moved, last]), splat(this.index, 0)]);
  }

  private element({ name, type, levels }: Grid): string {
    const { w } = this;
    const [row, column] = levels.map((level) => this.subscript(level));
    const flags = w.random.chance(0.9) ? ' nsw' : '';
    const index = w.resize(w.binary(`add${flags}`, w.binary(`mul${flags}`, row, this.row), column), i64, true);
    return `ptr ${w.define(`getelementptr inbounds ${type.text}, ptr ${name}, ${typed(index)}`)}, align ${type.bits / 8}`;
  }

  private input(type: Type): Value {
    const { w, counters, grids } = this;
    if (counters.length > 0 && w.random.chance(0.1))
      return w.result([], () => convert(w, w.random.pick(counters), type));
    const grid = w.random.pick(w.random.chance(0.7) ? grids.slice(1) : grids);
    return w.result([], () => convert(w, w.emit(grid.type, `load ${grid.type.text}, ${this.element(grid)}`), type));
  }

  private combined(first: Value): Value {
    const { w } = this;
    const term = w.random.chance(0.5) ? this.input(first.type) : w.compute(first.type);
    w.used.add(term);
    return w.binary(w.random.pick(first.type.isFloat ? ['fadd', 'fsub', 'fmul'] : ['add', 'xor', 'sub']), first, term);
  }

  private store(given?: Value): void {
    const { w, grids } = this;
    const grid = this.isOdd() ? w.random.pick(grids) : grids[0];
    const element = this.element(grid);
    const old = () =>
      w.random.chance(0.5) ? w.emit(grid.type, `load ${grid.type.text}, ${element}`) : this.input(grid.type);
    const value = this.combined(given ? convert(w, given, grid.type) : old());
    w.step(() => w.line(`store ${typed(value)}, ${element}`));
  }

  private test(): Value {
    const { w, counters } = this;
    const [a, b] = [w.random.pick(counters), w.random.pick([...counters, ...this.sides, splat(this.index, 3)])];
    return w.random.chance(0.5) ? condition(w) : w.compare(w.random.pick(['ne', 'slt', 'ugt']), a, b);
  }

  private updated(sum: Value): Value {
    const { w } = this;
    if (!this.isUneven()) return this.combined(sum);
    if (sum.type.isFloat || w.random.chance(0.7))
      return ifElse(w, this.test(), [sum.type], [() => [this.combined(sum)], [sum]])[0];
    const divisor = this.input(sum.type);
    const divide = () => [w.binary(w.random.pick(divisions), sum, divisor)];
    return ifElse(w, isSafeDivisor(w, divisor), [sum.type], [divide, [sum]])[0];
  }

  private tripCount(): Value {
    const { w, counters } = this;
    if (counters.length === 0 || !this.isUneven()) return w.random.pick(this.sides);
    return w.random.chance(0.5) ? w.random.pick(counters) : below(w, this.input(this.index), 16);
  }

  /** A loop with `depth` more inside it. Gives what it has carried. */
  nest(depth: number, given: readonly Value[] = [], count = this.tripCount()): Value[] {
    const { w, counters } = this;
    const { random } = w;
    const isOutermost = counters.length === 0;
    const fresh = range(Number(random.chance(isOutermost ? 0.2 : 0.45))).map(() => random.pick(w.style.types));
    const initial = [...given, ...fresh.map((type) => (isOutermost ? randomConstant(random, type) : operand(w, type)))];
    return loop(w, count, initial, ({ counter, carried, exitIf }) => {
      counters.push(counter);
      if (!isOutermost && this.isUneven()) exitIf(this.test());
      const results = depth > 0 ? this.around(depth, carried) : carried.map((sum) => this.updated(sum));
      if (depth === 0 && (carried.length === 0 || random.chance(0.3))) this.maybe(() => this.store(results[0]));
      counters.pop();
      return results;
    });
  }

  private maybe(write: () => void): void {
    const arm = (): Value[] => {
      write();
      return [];
    };
    if (this.isUneven()) ifElse(this.w, this.test(), [], [arm, []]);
    else write();
  }

  /** The body of a loop that has others inside. */
  private around(depth: number, carried: readonly Value[]): Value[] {
    const { w } = this;
    const { random } = w;
    if (random.chance(0.2)) this.store();
    if (random.chance(0.2)) this.input(random.pick(w.style.types));
    const count = this.tripCount();
    if (random.chance(0.25)) this.maybe(() => this.nest(0, [], count).forEach((sum) => void this.store(sum)));
    const passesOn = this.counters.length > 1 && random.chance(0.7);
    const sums = this.nest(depth - 1, passesOn ? carried : [], count);
    const own = sums.slice(passesOn ? carried.length : 0);
    for (const sum of own) this.maybe(() => this.store(sum));
    if (random.chance(0.1)) this.store();
    if (passesOn) return sums.slice(0, carried.length);
    return carried.map((total) =>
      w.binary(
        total.type.isFloat ? 'fadd' : 'add',
        total,
        own[0] ? convert(w, own[0], total.type) : this.input(total.type),
      ),
    );
  }
}

/** Defines a kernel, and calls it on the buffers. Its rows may be shorter than its loops are long. */
export function callGridKernel(caller: Writer): void {
  const { random, unit } = caller;
  const kernel = new GridKernel(caller);
  const { w, grids } = kernel;
  const [result = splat(i32, 0)] = kernel.nest(random.pick([1, 1, 1, 2]));
  w.line(`ret ${typed(result)}`);
  const promises = random.chance(0.6);
  const isAlone = (grid: Grid) => grids.every((other) => other === grid || other.region !== grid.region);
  const pointers = grids.map((grid) => `ptr ${promises && isAlone(grid) ? 'noalias ' : ''}${grid.name}`);
  const name = unit.fresh('@self.kernel');
  w.finish(`${result.type.text} ${name}(${pointers.join(', ')}, i32 %n, i32 %m, i32 %row)`);

  const bits = (shift: number, limit: number) =>
    below(caller, caller.resize(caller.binary('lshr', { type: i64, name: '%x' }, shift), i32, false), limit);
  const args = grids.map(({ type, region }, index) => {
    const start = offsetBy(caller, bufferFor(type), region * REGION_BYTES + (MARGIN * MAX_ROW * type.bits) / 8);
    return `ptr ${caller.define(`getelementptr ${type.text}, ptr ${start}, ${typed(bits(4 * index, 16))}`)}`;
  });
  const n = below(caller, { type: i32, name: '%n' }, MAX_SIDE + 1);
  const m = caller.binary('sub', splat(i32, MAX_SIDE), bits(12, MAX_SIDE + 1));
  const row = caller.binary('sub', splat(i32, MAX_ROW), bits(20, random.pick([4, 4, 32])));
  const sizes = [n, m, caller.intrinsic('smax', [row, splat(i32, 0)])].map(typed);
  keep(caller, caller.emit(result.type, `call ${result.type.text} ${name}(${[...args, ...sizes].join(', ')})`));
}
