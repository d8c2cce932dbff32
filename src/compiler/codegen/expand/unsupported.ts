/** What no backend compiles. Each refusal names the feature, at the first instruction that needs it. */

import { hasAttribute } from '../../ir/attributes';
import { asEmptyAssembly } from '../../ir/empty-assembly';
import type { IrFunction } from '../../ir/function';
import { readInlineAssembly } from '../../ir/inline-assembly';
import { intrinsicName } from '../../ir/intrinsics';
import type { Module } from '../../ir/module';
import { isFunclet } from '../../ir/opcodes';
import { functionOrigin } from '../../ir/origin';
import { nameOf } from '../../ir/printer';
import type { Type } from '../../ir/types';
import { f32, f64, isWideFloat, ptr, scalarOf } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Target } from '../target';

const TARGET_INTRINSIC =
  /^(x86|ppc|aarch64|arm|riscv|s390|mips|wasm|nvvm|amdgcn|r600|hexagon|loongarch|bpf|spv|dx|ve)\./;

/** Compiled as C. LLVM does so too, or has no such convention on the target; docs/targets.md has the exceptions. */
const LIKE_C = /^((fast|cold|x86_(64_sysv|stdcall|fastcall|thiscall)|arm_\w+)cc|spir_func|cc ?[089])$/;
/** These pass values as C does, and the callee keeps more registers. So they can be called, but not defined. */
const KEEPS_MORE = /^(preserve_(most|all)cc|cxx_fast_tlscc|aarch64_(sve_)?vector_pcs)$/;

type Finder = (type: Type) => Type | undefined;

/** Finds the first scalar or vector in a type that passes `test`, and remembers the answer for aggregates. */
function leafFinder(test: (leaf: Type) => boolean): Finder {
  const found = new WeakMap<Type, Type | undefined>();
  const find = (type: Type): Type | undefined => {
    if (type.kind === 'array') return find(type.element);
    if (type.kind !== 'struct') return test(type) ? type : undefined;
    if (!found.has(type)) found.set(type, type.fields.map(find).find(Boolean));
    return found.get(type);
  };
  return find;
}

const findScalable = leafFinder((leaf) => leaf.kind === 'vector' && leaf.scalable);
const findWideFloat = leafFinder((leaf) => isWideFloat(scalarOf(leaf)));
const unsupportedFinders = new Map<Target, Finder>();

function unsupportedFinder(target: Target): Finder {
  let find = unsupportedFinders.get(target);
  if (!find) {
    find = leafFinder((leaf) => {
      const scalar = leaf.kind === 'vector' ? leaf.element : leaf;
      if (scalar.kind === 'pointer') return target.specialAddressSpaces?.includes(scalar.addressSpace) === true;
      if (isWideFloat(scalar)) return leaf.kind === 'vector' && leaf.scalable;
      return scalar.kind === 'opaque' && scalar.text !== 'metadata';
    });
    unsupportedFinders.set(target, find);
  }
  return find;
}

function findAmong({ type, operands }: Instruction, find: Finder): Type | undefined {
  let leaf = find(type);
  for (let index = 0; !leaf && index < operands.length; index++) leaf = find(operands[index].type);
  return leaf;
}

function isEveryday(type: Type): boolean {
  const lane = type.kind === 'vector' && !type.scalable ? type.element : type;
  return lane.kind === 'int' || lane === ptr || lane.kind === 'void' || lane === f32 || lane === f64;
}

/** A quick test that nearly every instruction passes. */
function hasEverydayTypes({ type, elementType, operands }: Instruction): boolean {
  for (const operand of operands) if (!isEveryday(operand.type)) return false;
  return isEveryday(type) && (!elementType || isEveryday(elementType));
}

export function touchesScalable(instruction: Instruction): boolean {
  const { elementType } = instruction;
  return (findAmong(instruction, findScalable) ?? (elementType && findScalable(elementType))) !== undefined;
}

const scalableRefusal = (target: Target): string =>
  `Scalable vectors need SVE or RISC-V V, which ${target.title} does not have.`;

function typeRefusal(leaf: Type | undefined): string | undefined {
  return leaf && `The type ${(leaf.kind === 'vector' ? leaf.element : leaf).text} is not supported.`;
}

function conventionRefusal(convention: string | undefined, isCall: boolean): string | undefined {
  if (!convention || LIKE_C.test(convention) || (isCall && KEEPS_MORE.test(convention))) return undefined;
  return `The calling convention '${convention}' is not supported.`;
}

function definitionRefusal({ attributes, trailer, convention }: IrFunction): string | undefined {
  if (hasAttribute(attributes, 'naked')) return "A 'naked' function is not supported.";
  const data = trailer && /(?:^| )(prefix|prologue) /.exec(trailer)?.[1];
  return data ? `A function with '${data}' data is not supported.` : conventionRefusal(convention, false);
}

export function assemblyRefusal({ triple }: Module, { inlineAssembly, triples, title }: Target): string | undefined {
  if (!inlineAssembly) return `Inline assembly is not supported on ${title}.`;
  return triple && !triples.test(triple) ? `Inline assembly for ${triple} cannot be compiled for ${title}.` : undefined;
}

function refusalOf(instruction: Instruction, target: Target, findUnsupported: Finder): string | undefined {
  const { opcode } = instruction;
  if (instruction.call) {
    const statement = readInlineAssembly(instruction);
    if (statement && !asEmptyAssembly(instruction)) {
      if (statement.keywords.includes('unwind')) return 'Inline assembly that may throw is not supported.';
      const foreign = assemblyRefusal(instruction.block.parent.module, target);
      if (foreign) return foreign;
    } else if (opcode === 'callbr') return "A 'callbr' of anything but inline assembly is not supported.";
    const name = intrinsicName(instruction);
    if (name?.startsWith('eh.') && name !== 'eh.typeid.for')
      return `Exception handling (${nameOf(instruction.callee)}) is not supported.`;
    if (name === 'vscale' && !target.scalable) return scalableRefusal(target);
    const refusal = conventionRefusal(instruction.call.convention, true);
    if (refusal) return refusal;
  }
  if (isFunclet(opcode)) return `Exception handling with Windows' funclets ('${opcode}') is not supported.`;
  if (hasEverydayTypes(instruction)) return undefined;
  if (!target.scalable && touchesScalable(instruction)) return scalableRefusal(target);
  if (instruction.block.parent.module.layout.bigEndian && findAmong(instruction, findWideFloat))
    return 'A float wider than double is not supported in big-endian IR.';
  return typeRefusal(findAmong(instruction, findUnsupported));
}

export function refuseUnsupported(fn: IrFunction, target: Target): void {
  const ownRefusal = definitionRefusal(fn);
  if (ownRefusal) throw new CompileError(functionOrigin, ownRefusal);
  const findUnsupported = unsupportedFinder(target);
  for (const instruction of fn.instructions()) {
    const refusal = refusalOf(instruction, target, findUnsupported);
    if (refusal) throw new CompileError(instruction.origin, refusal);
  }
  for (const type of fn.signature.parameters.concat(fn.signature.result)) {
    const refusal =
      !target.scalable && findScalable(type) ? scalableRefusal(target) : typeRefusal(findUnsupported(type));
    if (refusal) throw new CompileError(functionOrigin, refusal);
  }
}

export function refuseIntrinsic(call: Instruction, name: string, target: Target): never {
  const callee = nameOf(call.callee);
  const message = TARGET_INTRINSIC.test(name)
    ? `${callee} is a target-specific intrinsic that is not supported on ${target.title}.`
    : `The intrinsic ${callee} is not supported.`;
  throw new CompileError(call.origin, message);
}
