/** What a function does with each argument, as far as choosing inputs goes. */

import { accessedPointer, accessedType, underlyingObjects } from '../../analysis/aliasing';
import { loopsOf } from '../../analysis/loops';
import { findAttribute } from '../../ir/attributes';
import { cloneFunction } from '../../ir/clone';
import { isConstant } from '../../ir/constants';
import type { IrFunction } from '../../ir/function';
import { asMaskedCall } from '../../ir/masked';
import { cachedByModule } from '../../ir/module';
import { i8, i32, isScalar, type ScalarType, type Type } from '../../ir/types';
import type { Argument, Instruction, Value } from '../../ir/values';
import { mem2reg } from '../../passes/mem2reg';
import type { PassContext } from '../../passes/pass';

export type Role =
  /** It bounds a loop. */
  | { readonly kind: 'count' }
  /** It goes into an address, a shift amount or a lane number, so it must be small. */
  | { readonly kind: 'index' }
  | { readonly kind: 'data' }
  | { readonly kind: 'pointer'; readonly element: ScalarType }
  /** It is only compared with, so it is taken to end the array that the argument before it starts. */
  | { readonly kind: 'end' }
  | { readonly kind: 'callback' };

const MAX_CALL_DEPTH = 3;

const ignore = () => {};
/** `mem2reg` asks nothing of its context. */
const silence = { remarks: { applied: ignore, missed: ignore, note: ignore }, count: ignore } as unknown as PassContext;

function firstScalar(whole: Type): ScalarType {
  let type: Type | undefined = whole;
  while (type && !isScalar(type))
    type =
      type.kind === 'struct'
        ? type.fields[0]
        : type.kind === 'array' || type.kind === 'vector'
          ? type.element
          : undefined;
  return type && (type.kind === 'pointer' || type.bits % 8 === 0) ? type : i8;
}

/** The instructions that use the argument, or a number computed from it. */
function dependents(argument: Argument): Set<Instruction> {
  const found = new Set(argument.users());
  for (const user of found) {
    if (user.opcode !== 'load' && user.type.kind !== 'pointer') for (const next of user.users()) found.add(next);
  }
  return found;
}

function numberRole(argument: Argument, fn: IrFunction, passedOn: readonly Role[]): Role {
  const loops = loopsOf(fn);
  const users = [...dependents(argument)];
  const testsExit = ({ opcode, block, targets, operands: [condition] }: Instruction) =>
    opcode === 'br' &&
    targets.some((target) => loops.loopOf(block)?.contains(target) === false) &&
    !(
      condition.kind === 'instruction' &&
      condition.operands.some((operand) => operand.kind === 'instruction' && operand.opcode === 'load')
    );
  if (users.some(testsExit) || passedOn.some(({ kind }) => kind === 'count')) return { kind: 'count' };
  const isDerived = (value: Value | undefined) => value === argument || users.includes(value as Instruction);
  const indexes = ({ opcode, operands }: Instruction) =>
    opcode === 'getelementptr' ||
    opcode === 'alloca' ||
    opcode === 'switch' ||
    (/sh[lr]|element$/.test(opcode) && isDerived(operands.at(-1)));
  return { kind: users.some(indexes) || passedOn.some(({ kind }) => kind === 'index') ? 'index' : 'data' };
}

function pointerRole(
  argument: Argument,
  fn: IrFunction,
  accesses: readonly [Value, Type][],
  passedOn: readonly Role[],
): Role {
  const isCalled = argument.hasUser(({ call, callee }) => call !== undefined && callee === argument);
  if (isCalled) return { kind: 'callback' };
  const types = accesses.filter(([object]) => object === argument).map(([, type]) => firstScalar(type));
  const declared = (findAttribute(argument.attributes, 'byval') ?? findAttribute(argument.attributes, 'sret'))?.type;
  const element = types.find(({ kind }) => kind === 'pointer') ?? types[0] ?? (declared && firstScalar(declared));
  if (element) return { kind: 'pointer', element };
  const isMeasured = argument.hasUser(
    ({ opcode, operands }) => opcode === 'ptrtoint' || (opcode === 'icmp' && !operands.some(isConstant)),
  );
  const isEnd = isMeasured && fn.args[argument.index - 1]?.type === argument.type;
  return passedOn.find(({ kind }) => kind !== 'data') ?? (isEnd ? { kind: 'end' } : { kind: 'pointer', element: i32 });
}

function accessesOf(instruction: Instruction): [Value, Type][] {
  const masked = asMaskedCall(instruction);
  let access: [Value, Type] | undefined;
  if (instruction.opcode === 'load' || instruction.opcode === 'store')
    access = [accessedPointer(instruction), accessedType(instruction)];
  else if (masked && 'address' in masked)
    access = [instruction.operands[masked.address], 'value' in masked ? masked.value.type : instruction.type];
  return access ? (underlyingObjects(access[0]) ?? []).map((object) => [object, access[1]]) : [];
}

/** A copy whose variables are out of memory, so that its uses can be followed. */
export function inRegisters(original: IrFunction): IrFunction {
  const fn = cloneFunction(original);
  mem2reg.run(fn, silence);
  return fn;
}

/** The roles for two functions that get the same inputs. What either uses as a count is one. */
export function sharedRoles(first: IrFunction, second: IrFunction): Role[] {
  const others = rolesOf(second);
  return rolesOf(first).map((role, index) =>
    role.kind === 'data' || (role.kind === 'index' && others[index].kind === 'count') ? others[index] : role,
  );
}

const knownIn = cachedByModule(() => new WeakMap<IrFunction, readonly Role[]>());

export function rolesOf(original: IrFunction, depth = 0): readonly Role[] {
  const known = knownIn(original.module);
  const cached = known.get(original);
  if (cached) return cached;
  const fn = inRegisters(original);
  const instructions = fn.instructions();
  const accesses = instructions.flatMap(accessesOf);
  const calls = instructions.filter(({ call, callee }) => call && callee.kind === 'function' && !callee.isDeclaration);
  const roles = fn.args.map((argument): Role => {
    const passedOn = (depth < MAX_CALL_DEPTH ? calls : []).flatMap(({ args, callee }) =>
      args.flatMap((passed, index) =>
        underlyingObjects(passed)?.includes(argument) ? (rolesOf(callee as IrFunction, depth + 1)[index] ?? []) : [],
      ),
    );
    if (argument.type.kind === 'pointer') return pointerRole(argument, fn, accesses, passedOn);
    return argument.type.kind === 'int' && argument.type.bits > 1
      ? numberRole(argument, fn, passedOn)
      : { kind: 'data' };
  });
  known.set(original, roles);
  return roles;
}
