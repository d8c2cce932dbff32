/** Functions of two bytes that test the same few variables again and again, in branches, loops and bounds checks. */
import { intPredicates } from '../../src/compiler/ir/opcodes';
import type { Random } from '../support/random';

const variables = ['%x', '%y', '%z', '%w'];
const constants = [0, 0, 1, 1, 2, 3, 7, 8, -1, 127, -128];

export class RandomBranches {
  private readonly lines: string[] = [];
  /** The labels further down, at which a statement may go on. */
  private readonly ends: string[] = [];
  private readonly counters: string[] = [];
  private count = 0;

  constructor(private readonly random: Random) {}

  text(): string {
    for (const [index, variable] of variables.entries()) {
      this.lines.push(`${variable} = alloca i8`, `store i8 ${['%a', '%b', 0, 1][index]}, ptr ${variable}`);
    }
    this.lines.push('%array = alloca [4 x i8]', 'store i32 67305985, ptr %array');
    this.statements(3, 4);
    let result = this.emit('load i32, ptr @cells');
    for (const place of [...variables, '%array']) {
      const byte = this.emit(`zext i8 ${this.emit(`load i8, ptr ${place}`)} to i32`);
      result = this.emit(`add i32 ${this.emit(`mul i32 ${result}, 31`)}, ${byte}`);
    }
    const failure = 'fail:\ncall void @llvm.trap()\nunreachable';
    const body = `entry:\n${this.lines.join('\n')}\nret i32 ${result}\n${failure}`;
    return `@cells = global i32 0\ndefine i32 @f(i8 %a, i8 %b) {\n${body}\n}`;
  }

  private emit(instruction: string): string {
    this.lines.push(`%v${this.count} = ${instruction}`);
    return `%v${this.count++}`;
  }

  private label(): string {
    return `l${this.count++}`;
  }

  private place(): string {
    const { random } = this;
    if (random.chance(0.7)) return random.pick(variables);
    const index = random.chance(0.7) ? random.int(0, 1) : this.emit(`and i8 ${this.operand()}, 3`);
    return this.emit(`getelementptr i8, ptr ${random.pick(['@cells', '@cells', '%array'])}, i8 ${index}`);
  }

  private variable(): string {
    const { random, counters } = this;
    return counters.length > 0 && random.chance(0.3)
      ? random.pick(counters)
      : this.emit(`load i8, ptr ${this.place()}`);
  }

  private operand(): string {
    return this.random.chance(0.4) ? String(this.random.pick(constants)) : this.variable();
  }

  private value(): string {
    const { random } = this;
    if (random.chance(0.55)) return this.operand();
    if (random.chance(0.15))
      return this.emit(`select i1 ${this.condition()}, i8 ${this.operand()}, i8 ${this.operand()}`);
    const [x, y] = [this.value(), this.operand()];
    if (random.chance(0.2))
      return this.emit(`call i8 @llvm.${random.pick(['umin', 'smin', 'smax'])}.i8(i8 ${x}, i8 ${y})`);
    if (random.chance(0.1)) return this.emit(`${random.pick(['sdiv', 'srem'])} i8 ${x}, 3`);
    return this.emit(`${random.pick(['add', 'add', 'add nsw', 'sub', 'xor', 'and', 'mul'])} i8 ${x}, ${y}`);
  }

  private condition(): string {
    const { random } = this;
    if (random.chance(0.1))
      return this.emit(`${random.pick(['and', 'or'])} i1 ${this.condition()}, ${this.condition()}`);
    const left = random.chance(0.8) ? this.variable() : this.value();
    if (random.chance(0.9)) return this.emit(`icmp ${random.pick(intPredicates)} i8 ${left}, ${this.operand()}`);
    const wide = this.emit(`${random.pick(['zext', 'sext'])} i8 ${left} to i16`);
    return this.emit(
      `icmp ${random.pick(intPredicates)} i16 ${this.emit(`add i16 ${wide}, 1`)}, ${random.pick(constants)}`,
    );
  }

  private statements(depth: number, most = 2): void {
    const { random } = this;
    for (let left = random.int(1, most); left > 0; left--) {
      const nested = [this.choice, this.choice, this.choice, this.loop, this.leave];
      if (depth > 0 && random.chance(0.65)) random.pick(nested).call(this, depth - 1);
      else this.lines.push(`store i8 ${this.value()}, ptr ${this.place()}`);
    }
  }

  private choice(depth: number): void {
    const [end, ...arms] = [this.label(), this.label(), this.label()];
    const cases = `i8 0, label %${arms[0]} i8 1, label %${arms[1]} i8 2, label %${this.random.pick(arms)}`;
    this.lines.push(
      this.random.chance(0.2)
        ? `switch i8 ${this.variable()}, label %${end} [${cases}]`
        : `br i1 ${this.condition()}, label %${arms[0]}, label %${arms[1]}`,
    );
    this.ends.push(end);
    for (const arm of arms) {
      this.lines.push(`${arm}:`);
      if (this.random.chance(0.8)) this.statements(depth);
      this.lines.push(`br label %${end}`);
    }
    this.lines.push(`${this.ends.pop()}:`);
  }

  private leave(): void {
    if (this.ends.length > 0) this.guard(this.condition(), this.random.pick(this.ends));
  }

  private guard(condition: string, otherwise: string): void {
    const next = this.label();
    this.lines.push(`br i1 ${condition}, label %${next}, label %${otherwise}`, `${next}:`);
  }

  private loop(depth: number): void {
    const { random } = this;
    const [before, header, latch, end] = [this.label(), this.label(), this.label(), this.label()];
    const [start, bound] = [random.chance(0.7) ? '0' : this.operand(), this.operand()];
    const [counter, sign] = [`%${header}.i`, random.pick(['u', 's'])];
    this.lines.push(`br label %${before}`, `${before}:`, `br label %${header}`, `${header}:`);
    this.lines.push(`${counter} = phi i8 [${start}, %${before}], [${counter}.next, %${latch}]`);
    this.guard(this.emit(`icmp ${sign}lt i8 ${counter}, ${bound}`), end);
    for (let checks = random.int(0, 2); checks > 0; checks--) {
      const index = this.emit(`add i8 ${counter}, ${random.pick([0, 0, 1, -1])}`);
      const predicate = random.pick([`${sign}lt`, `${sign}le`, ...intPredicates]);
      this.guard(this.emit(`icmp ${predicate} i8 ${index}, ${random.pick([bound, '%a', '%b', 100])}`), 'fail');
    }
    this.counters.push(counter);
    this.statements(Math.min(depth, 1));
    this.counters.pop();
    this.lines.push(`br label %${latch}`, `${latch}:`);
    this.lines.push(
      `${counter}.next = add ${random.pick(['', `n${sign}w`])} i8 ${counter}, 1`,
      `br label %${header}`,
      `${end}:`,
    );
  }
}
