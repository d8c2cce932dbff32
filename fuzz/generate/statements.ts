/** General code: operations, stores, branches, switches, loops and calls, nested at random. */
import { range } from '../../src/compiler/ir/lists';
import { below, condition, operand } from './arithmetic';
import { type Arm, branch, ifElse, loop } from './control';
import { bufferParameters, keepUnused, offsetBy, writeMemory } from './memory';
import { f64, i32, i64, splat, type Type, typed, type Value } from './types';
import { Writer } from './writer';

/** How often each kind of statement comes, against 100 for an operation. */
export interface Mix {
  readonly stores: number;
  readonly branches: number;
  readonly loops: number;
  readonly calls: number;
  /** The most values that a branch, loop or call passes. */
  readonly width: number;
}

export class Statements {
  constructor(
    private readonly w: Writer,
    private readonly mix: Mix,
  ) {}

  /** Writes about `size` statements, and gives values of `types`. Nothing that they compute goes unseen. */
  block(size: number, types: readonly Type[] = [], first = this.w.values.length): Value[] {
    const { w, mix } = this;
    for (let rest = size; rest > 0; rest--) {
      const inner = w.random.int(0, Math.min(rest - 1, 8));
      const nested = (write: (size: number) => void) => (): void => {
        write(inner);
        rest -= inner;
      };
      w.random.weighted<() => unknown>([
        [100, () => w.compute()],
        [mix.stores, () => writeMemory(w)],
        [mix.branches, nested((each) => this.ifElse(each))],
        [Math.ceil(mix.branches / 3), nested((each) => this.switch(each))],
        [mix.loops, nested((each) => this.loop(each))],
        [mix.calls, nested((each) => this.call(each))],
        [Math.floor(mix.calls / 6), () => this.variadicCall()],
      ])();
    }
    const results = types.map((type) => (w.random.chance(0.9) ? w.value(type) : operand(w, type)));
    keepUnused(w, first);
    return results;
  }

  private someTypes(most = this.mix.width): Type[] {
    const { random, style } = this.w;
    return range(random.int(0, most)).map(() => random.pick(style.types));
  }

  private ifElse(size: number): void {
    const { w } = this;
    const types = this.someTypes(Math.min(this.mix.width, 6));
    const arm = () => this.block(size >> 1, types);
    const other: Arm = w.random.chance(0.5) ? arm : types.map((type) => operand(w, type));
    ifElse(w, condition(w), types, w.random.chance(0.5) ? [arm, other] : [other, arm]);
  }

  private switch(size: number): void {
    const { w } = this;
    const { random } = w;
    const type = w.anyType(({ isFloat, lanes, bits }) => !isFloat && lanes === 0 && bits >= 7) ?? i32;
    const [lowest, spread] = [random.pick([0, 0, 1, -5, 50]), random.pick([1, 1, 1, 3])];
    const chosen = w.value(type);
    const key = w.result([chosen], () => w.binary('add', below(w, chosen, 16), lowest));
    const cases = new Set(range(random.int(1, 14)).map(() => lowest + spread * random.int(0, 15)));
    const types = this.someTypes(2);
    const arms = range(random.int(2, 5)).map(() => () => this.block(size >> 2, types));
    w.used.add(key);
    branch(w, types, arms, (labels) => {
      const targets = [...cases].map((value) => `${typed(splat(type, value))}, label ${random.pick(labels)}`);
      return `switch ${typed(key)}, label ${labels[0]} [ ${targets.join(' ')} ]`;
    });
  }

  private loop(size: number): void {
    const { w } = this;
    const type = w.random.pick([i32, i64]);
    const count = w.random.chance(0.5) ? splat(type, w.random.int(1, 6)) : below(w, w.value(type), 8);
    const types = this.someTypes();
    const initial = types.map((each) => operand(w, each));
    loop(w, count, initial, ({ counter, carried, exitIf }) => {
      const first = w.values.push(counter);
      w.values.push(...carried);
      if (w.random.chance(0.2)) exitIf(condition(w));
      return this.block(size + (types.length >> 1), types, first);
    });
  }

  private call(size: number): void {
    const { w, mix } = this;
    const { random, unit } = w;
    const args = this.someTypes(random.chance(0.5) ? 24 : 4).map((type) => operand(w, type));
    const types = this.someTypes(random.chance(0.7) ? 1 : 6);
    const name = unit.fresh('@self.callee');
    const result =
      types.length === 0
        ? 'void'
        : types.length === 1
          ? types[0].text
          : `{ ${types.map(({ text }) => text).join(', ')} }`;
    const copied = random.chance(0.2) ? `ptr byval([${random.int(1, 9)} x i64]) align 8` : undefined;

    const callee = new Writer(unit, w.style);
    const parameters = args.map(({ type }) => ({ type, name: unit.fresh('%arg') }));
    callee.values.push(...parameters);
    if (copied) {
      callee.values.push(callee.emit(i64, 'load i64, ptr %copy'));
      callee.line('store i64 0, ptr %copy');
    }
    const returned = new Statements(callee, { ...mix, calls: mix.calls >> 1 }).block(size, types, 0);
    const packed = (): string =>
      returned.reduce(
        (built, value, index) => callee.define(`insertvalue ${result} ${built}, ${typed(value)}, ${index}`),
        'poison',
      );
    callee.line(types.length === 0 ? 'ret void' : `ret ${result} ${types.length === 1 ? returned[0].name : packed()}`);

    const extensions = args.map(({ type }) =>
      type.lanes || type.isFloat || type.bits > 32 ? '' : random.pick(['', 'signext ', 'zeroext ']),
    );
    const order = random.shuffled(Array.from({ length: args.length + 5 }, (_, index) => index));
    const list = (values: readonly Value[], copy: string): string => {
      const all = [
        ...values.map(({ type, name }, index) => `${type.text} ${extensions[index]}${name}`),
        ...bufferParameters,
        copied && `${copied} ${copy}`,
      ];
      return order.flatMap((index) => all[index] ?? []).join(', ');
    };
    // RISC-V passes vectors of odd lanes only between functions that no other code can call.
    const isPrivate = [...types, ...args.map(({ type }) => type)].some(
      ({ lanes, bits }) => lanes && ![1, 8, 16, 32, 64].includes(bits),
    );
    const linkage = random.pick(['', 'internal ']);
    callee.finish(`${isPrivate ? 'internal ' : linkage}${result} ${name}(${list(parameters, '%copy')})`);

    const write = (): Value[] => {
      const isIndirect = random.chance(0.15) && !isPrivate;
      const slot = isIndirect ? w.alloca('ptr') : undefined;
      if (slot) w.line(`store volatile ptr ${name}, ptr ${slot}`);
      const target = slot ? w.define(`load volatile ptr, ptr ${slot}`) : name;
      const text = `${copied || slot ? '' : random.pick(['', 'tail '])}call ${result} ${target}(${list(args, copied ? offsetBy(w, '%ints', 8 * random.int(0, 9)) : '')})`;
      if (types.length === 0) w.line(text);
      if (types.length <= 1) return types.map((type) => w.emit(type, text));
      const all = w.define(text);
      return types.map((type, index) => w.emit(type, `extractvalue ${result} ${all}, ${index}`));
    };
    const skipped = (results: Value[]) => [
      { aliases: Object.fromEntries(results.map(({ type, name }) => [name, splat(type, 1).name])) },
    ];
    w.values.push(...w.step(write, skipped));
  }

  private variadicCall(): void {
    const { w } = this;
    const args = range(w.random.int(1, 20)).map(() => operand(w, w.random.pick([i32, i64, f64])));
    const name = w.unit.fresh('@self.variadic');
    const callee = new Writer(w.unit, w.style);
    const list = callee.alloca('[32 x i8], align 8');
    callee.line(callee.callText('va_start.p0', 'void', [`ptr ${list}`]));
    for (const { type } of args) callee.values.push(callee.emit(type, `va_arg ptr ${list}, ${type.text}`));
    callee.line(callee.callText('va_end.p0', 'void', [`ptr ${list}`]));
    keepUnused(callee, 0);
    callee.line('ret void');
    callee.finish(`void ${name}(${bufferParameters.join(', ')}, ...)`);
    w.step(() =>
      w.line(`call void (ptr, ptr, ptr, ptr, ...) ${name}(${bufferParameters.concat(args.map(typed)).join(', ')})`),
    );
  }
}
