/** Writes one function: its instructions, its steps, and the values that are in scope. */
import type { Random } from '../../test/support/random';
import type { Part, Substitute } from '../program';
import { maskFor, splat, type Type, typed, type Value } from './types';

/** What the functions of one program share. */
export class Unit {
  readonly parts: Part[] = [];
  readonly declarations = new Set<string>();
  /** How much of `%out` results have taken. */
  resultBytes = 0;
  private names = 0;

  constructor(readonly random: Random) {}

  fresh(stem: string): string {
    return `${stem}${this.names++}`;
  }
}

/** A way to make a value of a type from others. It gives undefined, having written nothing, if the type does not suit. */
export type Operation = (w: Writer, type: Type) => Value | undefined;

/** What a kind of program is made of. */
export interface Style {
  readonly types: readonly Type[];
  readonly operations: readonly (readonly [weight: number, Operation])[];
  /** Makes a value where there is none to reuse. */
  input(w: Writer, type: Type): Value;
  /** Lines that give `value` some content that the compiler cannot know. */
  unknown?(value: Value): string[];
  /** Whether variables live in allocas, as they do in the output of `-O0`. */
  readonly isUnoptimised: boolean;
}

export class Writer {
  readonly random: Random;
  /** The current block's label, with its `%`. */
  block = '%entry';
  values: Value[] = [];
  readonly used = new Set<Value>();
  private readonly allocas: string[] = [];
  private parts: Part[] = [];

  constructor(
    readonly unit: Unit,
    readonly style: Style,
  ) {
    this.random = unit.random;
  }

  line(text: string): void {
    this.parts.push(`  ${text}`);
  }

  /** Keeps a place for lines that can be written only later, such as a loop's phis. */
  gap(): (text: string) => void {
    const parts: Part[] = [];
    this.parts.push({ parts, substitutes: [] });
    return (text) => parts.push(`  ${text}`);
  }

  label(name: string): void {
    this.block = name;
    this.parts.push(`${name.slice(1)}:`);
  }

  /** Gives the name of the instruction's result. */
  define(text: string): string {
    const name = this.unit.fresh('%v');
    this.line(`${name} = ${text}`);
    return name;
  }

  emit(type: Type, text: string): Value {
    return { type, name: this.define(text) };
  }

  alloca(text: string): string {
    const name = this.unit.fresh('%slot');
    this.allocas.push(`  ${name} = alloca ${text}`);
    return name;
  }

  /** A number stands for a constant of the other operand's type. */
  binary(opcode: string, a: Value, b: Value | number | bigint): Value {
    return this.emit(a.type, `${opcode} ${typed(a)}, ${(typeof b === 'object' ? b : splat(a.type, b)).name}`);
  }

  compare(predicate: string, a: Value, b: Value | number | bigint): Value {
    return { ...this.binary(`${a.type.isFloat ? 'fcmp' : 'icmp'} ${predicate}`, a, b), type: maskFor(a.type) };
  }

  select(condition: Value, a: Value, b: Value): Value {
    return this.emit(a.type, `select ${typed(condition)}, ${typed(a)}, ${typed(b)}`);
  }

  cast(opcode: string, a: Value, type: Type): Value {
    return a.type === type ? a : this.emit(type, `${opcode} ${typed(a)} to ${type.text}`);
  }

  resize(a: Value, type: Type, signed: boolean): Value {
    return this.cast(type.bits < a.type.bits ? 'trunc' : signed ? 'sext' : 'zext', a, type);
  }

  /** The text of a call of `llvm.NAME`, which it declares. Each argument starts with its type. */
  callText(name: string, result: string, args: readonly string[]): string {
    const types = args.map((argument) => /^(<[^>]*>|\S+)/.exec(argument)?.[0]);
    this.unit.declarations.add(`declare ${result} @llvm.${name}(${types.join(', ')})`);
    return `call ${result} @llvm.${name}(${args.join(', ')})`;
  }

  /** An intrinsic that is overloaded on its first operand. */
  intrinsic(name: string, args: readonly Value[], type = args[0].type): Value {
    return this.emit(type, this.callText(`${name}.${args[0].type.suffix}`, type.text, args.map(typed)));
  }

  /** Makes what `write` writes one step. */
  step<T>(write: () => T, substitutes: (result: T) => readonly Substitute[] = () => [{}]): T {
    const outer = this.parts;
    this.parts = [];
    const result = write();
    outer.push({ parts: this.parts, substitutes: substitutes(result) });
    this.parts = outer;
    return result;
  }

  /** A step that gives a value, which comes into scope. `write` may use `operands`, but no other values. */
  result(operands: readonly Value[], write: () => Value): Value {
    const made = this.step(write, (value) => {
      if (operands.includes(value) || !value.name.startsWith('%')) return [];
      const stands = [splat(value.type, 1), ...operands.filter(({ type }) => type === value.type)];
      const unknown = this.style.unknown?.(value);
      return [
        ...stands.map(({ name }) => ({ aliases: { [value.name]: name } })),
        ...(unknown ? [{ lines: unknown }] : []),
      ];
    });
    this.values.push(made);
    return made;
  }

  /** A value of this type: mostly a recent one, and best one that nothing has used. */
  value(type: Type): Value {
    const candidates = this.values.filter((value) => value.type === type);
    const unused = candidates.filter((value) => !this.used.has(value));
    const pool = unused.length > 0 && this.random.chance(0.7) ? unused : candidates;
    const reuses = pool.length > 0 && this.random.chance(pool === unused ? 1 : 0.65);
    const value = reuses ? this.random.pick(pool) : this.style.input(this, type);
    this.used.add(value);
    return value;
  }

  anyType(suits: (type: Type) => boolean = () => true): Type | undefined {
    const types = this.style.types.filter(suits);
    return types.length > 0 ? this.random.pick(types) : undefined;
  }

  /** Writes one random operation. */
  compute(type = this.random.pick(this.style.types)): Value {
    for (let attempt = 0; attempt < 30; attempt++) {
      const value = this.random.weighted(this.style.operations)(this, type);
      if (value) return value;
    }
    return this.value(type);
  }

  /** The values that `write` makes go out of scope after it. */
  scoped<T>(write: (first: number) => T): T {
    const outer = this.values.slice();
    const result = write(outer.length);
    this.values = outer;
    return result;
  }

  finish(header: string): void {
    this.unit.parts.push(`define ${header} {`, 'entry:', ...this.allocas, ...this.parts, '}');
  }
}
