/** Calls of the maths library that may be approximated, and so have an inline vector form. */
import type { Builder } from '../../../ir/builder';
import { isPure } from '../../../ir/effects';
import { intrinsicName } from '../../../ir/intrinsics';
import { Flag } from '../../../ir/opcodes';
import { elementBits } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { Floats } from './floats';
import { angleBits, cos, exp, exp2, log, log2, log10, pow, sin, tanh } from './functions';

export interface Approximation {
  readonly name: string;
  readonly build: (f: Floats, ...args: Value[]) => Value;
  /** The most by which it errs, in units of the last place. */
  readonly ulps: number;
  /** What the library takes for one call, roughly. */
  readonly cycles: number;
  readonly isPeriodic?: boolean;
}

const approximations: readonly Approximation[] = [
  { name: 'exp', build: exp, ulps: 2, cycles: 12 },
  { name: 'exp2', build: exp2, ulps: 2, cycles: 12 },
  { name: 'log', build: log, ulps: 2, cycles: 12 },
  { name: 'log2', build: log2, ulps: 3, cycles: 12 },
  { name: 'log10', build: log10, ulps: 3, cycles: 20 },
  { name: 'sin', build: sin, ulps: 4, cycles: 20, isPeriodic: true },
  { name: 'cos', build: cos, ulps: 4, cycles: 20, isPeriodic: true },
  { name: 'tanh', build: tanh, ulps: 4, cycles: 40 },
  { name: 'pow', build: pow, ulps: 2, cycles: 25 },
];

/** The function that a call computes, whether or not it may be approximated. */
export function mathsFunctionOf(call: Instruction): Approximation | undefined {
  const { opcode, type, callee } = call;
  if (opcode !== 'call' || (type.text !== 'float' && type.text !== 'double')) return undefined;
  if (callee.kind !== 'function' || !callee.isDeclaration || call.args.some((argument) => argument.type !== type))
    return undefined;
  const suffix = type.text === 'float' ? 'f' : '';
  const found = approximations.find(({ name }) => name === intrinsicName(call) || name + suffix === callee.name);
  return found?.build.length === call.args.length + 1 ? found : undefined;
}

/** A call that may set `errno` is not pure. */
export function approximationOf(call: Instruction): Approximation | undefined {
  return call.has(Flag.afn) && isPure(call) ? mathsFunctionOf(call) : undefined;
}

/** The largest argument that the vector form takes, if it has one. */
export function limitOf(call: Instruction): number | undefined {
  return approximationOf(call)?.isPeriodic ? 2 ** angleBits(elementBits(call.type)) : undefined;
}

export function buildApproximation({ build }: Approximation, builder: Builder, args: readonly Value[]): Value {
  return build(new Floats(builder, args[0].type), ...args);
}

export function describeApproximation({ name, ulps }: Approximation, call: Instruction): string {
  const growth = name === 'pow' && call.type.text === 'double' ? ', and 3 more for each unit of |y × log x|' : '';
  const limit = limitOf(call);
  const beyond = limit === undefined ? '' : ` From the first argument beyond ±${limit} on, the scalar loop takes over.`;
  return `${name} is computed inline, to within ${ulps} units in the last place${growth}.${beyond}`;
}
