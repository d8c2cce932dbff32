/** Turns `run` lines into IR that makes the calls and compares the results, so that anything that runs IR can judge. */
import type { Attributes } from '../../../src/compiler/ir/attributes';
import type { Module } from '../../../src/compiler/ir/module';
import { laneCount, structBodyText, type Type } from '../../../src/compiler/ir/types';
import type { Check } from './directives';

export interface Harness {
  /** Defines `i32 @run.all()`, which returns 0, or the number of the first run that fails, counted from 1. */
  readonly definition: string;
  /** Of what it names, for when it is a module of its own. */
  readonly declarations: string;
}

export const HARNESS_ENTRY = 'run.all';

/** Splits at the commas that are outside brackets. */
function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of text) {
    if ('(<[{'.includes(character)) depth++;
    if (')>]}'.includes(character)) depth--;
    if (character === ',' && depth === 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Spells named structs out, so that the harness needs no type definitions. */
function spell(type: Type): string {
  if (type.kind === 'array') return `[${type.length} x ${spell(type.element)}]`;
  if (type.kind !== 'struct') return type.text;
  return structBodyText(
    type.fields.map((field) => ({ ...field, text: spell(field) }) as Type),
    type.packed,
  );
}

function memberOf(type: Type, index: number): Type {
  if (type.kind === 'struct') return type.fields[index];
  if (type.kind === 'vector' || type.kind === 'array') return type.element;
  throw new Error(`${type.text} has no members`);
}

function floatText(type: Type, text: string): string {
  const value = Number(text.replace('inf', 'Infinity'));
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(type.text === 'float' ? Math.fround(value) : value);
  return `0x${bytes.toString('hex').toUpperCase()}`;
}

/** A constant as LLVM writes it after its type. */
function constant(type: Type, text: string): string {
  const typed = (item: string, index: number) =>
    `${spell(memberOf(type, index))} ${constant(memberOf(type, index), item)}`;
  if (text.startsWith('splat ')) return `splat (${typed(text.slice('splat '.length), 0)})`;
  if (/^[<[{]/.test(text)) return text[0] + splitList(text.slice(1, -1)).map(typed).join(', ') + text.at(-1);
  if (type.kind === 'int' && /^0x/.test(text)) return BigInt(text).toString();
  return type.kind === 'float' && /^-?(\d(?!x)|inf|nan)/.test(text) ? floatText(type, text) : text;
}

function abiAttributes(attributes: Attributes): string {
  return attributes
    .filter(({ name }) => ['signext', 'zeroext', 'byval', 'sret', 'align', 'alignstack'].includes(name))
    .map(({ name, text, type }) => (type ? ` ${name}(${spell(type)})` : ` ${text}`))
    .join('');
}

export function harnessFor(module: Module, runs: readonly Check[]): Harness {
  const body: string[] = [];
  const declarations = new Map<string, string>();
  const emit = (instruction: string) => {
    body.push(`  %v${body.length} = ${instruction}`);
    return `%v${body.length - 1}`;
  };

  const declare = (name: string) => {
    const global = module.globals.get(name);
    if (!global) throw new Error(`A run names @${name}, which the file does not have`);
    if (global.kind !== 'function') {
      declarations.set(name, `@${name} = external global i8`);
      return undefined;
    }
    const parameters = global.args.map((argument) => spell(argument.type) + abiAttributes(argument.attributes));
    const head = `${global.convention ?? ''}${abiAttributes(global.resultAttributes)} ${spell(global.signature.result)} @${name}`;
    declarations.set(name, `declare ${head}(${parameters.join(', ')})`);
    return { head, parameters, signature: global.signature };
  };

  /** Gives conditions that must all be true. */
  const compare = (value: string, type: Type, expected: string): string[] => {
    if (expected === '_') return [];
    if (type.kind === 'vector' || type.kind === 'struct' || type.kind === 'array') {
      const count = type.kind === 'struct' ? type.fields.length : type.kind === 'array' ? type.length : laneCount(type);
      const uniform = expected === 'zeroinitializer' ? expected : /^splat (.*)/.exec(expected)?.[1];
      const members = uniform ? new Array<string>(count).fill(uniform) : splitList(expected.slice(1, -1));
      if (members.length !== count) throw new Error(`${expected} is no ${type.text}`);
      return members.flatMap((member, index) => {
        const how =
          type.kind === 'vector'
            ? `extractelement ${type.text} ${value}, i32`
            : `extractvalue ${spell(type)} ${value},`;
        return compare(emit(`${how} ${index}`), memberOf(type, index), member);
      });
    }
    if (type.kind !== 'float') return [emit(`icmp eq ${type.text} ${value}, ${constant(type, expected)}`)];
    if (expected === 'nan') return [emit(`fcmp uno ${type.text} ${value}, ${value}`)];
    const bitsOf = (operand: string) => emit(`bitcast ${type.text} ${operand} to i${type.bits}`);
    return [emit(`icmp eq i${type.bits} ${bitsOf(value)}, ${bitsOf(constant(type, expected))}`)];
  };

  runs.forEach(({ text, line }, index) => {
    const [, name, list, expected] = /^@([\w.$]+)\((.*?)\)(?: *== *(.+))?$/.exec(text) ?? [];
    for (const [, mentioned] of text.matchAll(/@([\w.$]+)/g)) declare(mentioned);
    const callee = name && declare(name);
    const args = splitList(list ?? '');
    if (!callee || args.length !== callee.parameters.length) throw new Error(`Line ${line} is no call of a function`);
    const { head, parameters, signature } = callee;
    const call = `call ${head}(${args.map((argument, at) => `${parameters[at]} ${constant(signature.parameters[at], argument)}`).join(', ')})`;
    if (!expected) {
      body.push(`  ${call}`);
      return;
    }
    const right = compare(emit(call), signature.result, expected).reduce((a, b) => emit(`and i1 ${a}, ${b}`), 'true');
    body.push(`  br i1 ${right}, label %right${index}, label %wrong${index}`);
    body.push(`wrong${index}:`, `  ret i32 ${Math.min(index + 1, 255)}`, `right${index}:`);
  });

  return {
    definition: `define i32 @${HARNESS_ENTRY}() {\nentry:\n${body.join('\n')}\n  ret i32 0\n}\n`,
    declarations: [...declarations.values()].join('\n'),
  };
}
