/**
 * Inline assembly with an empty template, the barrier of benchmarks and of Rust's `black_box`. It runs no
 * instruction, so all that it does is to hand inputs to the outputs that share their registers.
 */

import { findAttribute } from './attributes';
import type { Builder } from './builder';
import { poison, zero } from './constants';
import { readInlineAssembly } from './inline-assembly';
import { functionType, i64, ptr, type Type, voidType } from './types';
import { Instruction, type Value } from './values';

interface Output {
  readonly type: Type;
  /** The index of the argument that it takes its value from. Without one it may hold anything. */
  readonly source: number | undefined;
  /** The index of the argument that points at its place. Without one it is a result of the call. */
  readonly pointer: number | undefined;
}

export interface EmptyAssembly {
  readonly outputs: readonly Output[];
  /** The indices of the arguments that must be computed, and go to no output. */
  readonly kept: readonly number[];
}

const BLANK = /^(\s|\/\*[^*]*\*\/)*$/;

/** Undefined unless `call` is of an empty `asm` whose outputs are all that they seem. */
export function asEmptyAssembly(call: Instruction): EmptyAssembly | undefined {
  const { args, type } = call;
  const statement = call.opcode === 'call' ? readInlineAssembly(call) : undefined;
  if (!statement || !BLANK.test(statement.template)) return undefined;

  const { constraints } = statement;
  const count = constraints.filter(({ argument }) => argument !== undefined).length;
  const inputs = constraints.filter(({ role }) => role === 'input');
  const wanted = constraints.filter(({ role }) => role === 'output');
  const resultCount = wanted.filter(({ argument }) => argument === undefined).length;
  const results = resultCount > 1 && type.kind === 'struct' ? [...type.fields] : type.kind === 'void' ? [] : [type];
  if (count !== args.length || results.length !== resultCount) return undefined;

  const outputs: Output[] = [];
  for (const [index, { text, argument: pointer }] of wanted.entries()) {
    const register = /\{.*\}/.exec(text)?.[0];
    const source = inputs.find(
      (input) => input.text === register || input.text.split('|').includes(String(index)),
    )?.argument;
    // It would read the flags, or a register such as the stack pointer.
    if (register && source === undefined) return undefined;
    const pointee =
      pointer === undefined ? undefined : findAttribute(call.call?.argumentAttributes?.[pointer], 'elementtype')?.type;
    const outputType = pointer === undefined ? results.shift() : (pointee ?? args[source ?? pointer].type);
    if (!outputType || (source !== undefined && !isConvertible(args[source].type, outputType))) return undefined;
    if (pointer === undefined || source !== undefined) outputs.push({ type: outputType, source, pointer });
  }
  const isKept = (index: number) => !outputs.some(({ source }) => source === index);
  return { outputs, kept: args.map((_, index) => index).filter(isKept) };
}

const isWord = (type: Type): boolean => type.kind === 'int' || type.kind === 'pointer';
const bitsIn = (type: Type): number | undefined => {
  if (type.kind === 'vector') return type.scalable ? undefined : type.lanes * (bitsIn(type.element) ?? Number.NaN);
  return type.kind === 'int' || type.kind === 'float' ? type.bits : undefined;
};

/** Whether one register can be seen as both types. */
function isConvertible(from: Type, to: Type): boolean {
  return from === to || (isWord(from) && isWord(to)) || (bitsIn(from) !== undefined && bitsIn(from) === bitsIn(to));
}

function convert(b: Builder, value: Value, type: Type): Value {
  if (value.type === type || !isWord(value.type) || !isWord(type)) return b.cast('bitcast', value, type);
  const number = value.type.kind === 'pointer' ? b.cast('ptrtoint', value, i64) : value;
  return type.kind === 'pointer' ? b.cast('inttoptr', number, type) : b.resize(number, type, false);
}

/** Builds what the statement does, and gives its result. `carry` stands for a value's passage through a register. */
export function buildEmptyAssembly(
  b: Builder,
  { args, type }: Instruction,
  { outputs }: EmptyAssembly,
  carry: (value: Value) => Value,
): Value | undefined {
  const results: Value[] = [];
  for (const output of outputs) {
    const value =
      output.source === undefined ? carry(zero(output.type)) : convert(b, carry(args[output.source]), output.type);
    if (output.pointer === undefined) results.push(value);
    else b.store(value, args[output.pointer], 1);
  }
  if (results.length <= 1) return results[0];
  return results.reduce<Value>((all, value, index) => b.insertValue(all, value, [index]), poison(type));
}

/** With a value, it gives the same back, and no later stage may assume so. Without one, it orders memory. */
export function barrier(b: Builder, value?: Value): Value {
  const type = value ? functionType(value.type, [value.type]) : functionType(voidType, []);
  const callee: Value = { kind: 'asm', type: ptr, text: `asm sideeffect "", "${value ? '=r,0' : '~{memory}'}"` };
  const call = new Instruction('call', type.result, value ? [value, callee] : [callee]);
  call.call = { type };
  return b.insert(call);
}
