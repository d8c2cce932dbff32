/** What an instruction may do besides giving a value: touch memory, trap, or not come back. */

import { type Attributes, findAttribute, hasAttribute } from './attributes';
import { libraryFunctionOf } from './c-library';
import { constantLanes, signedValue, uniformInt } from './constants';
import type { IrFunction } from './function';
import { type CallEffects, intrinsicOf } from './intrinsics';
import { hidden } from './intrinsics/record';
import { Flag, isDivision, isExceptionPad } from './opcodes';
import type { Instruction, Value } from './values';

/** The access that `memory(…)`, or its older spellings, allows to each kind of memory. */
function allowedAccess(attributes: Attributes): { argument: string; inaccessible: string; other: string } {
  const has = (name: string) => hasAttribute(attributes, name);
  const memory = findAttribute(attributes, 'memory')?.text;
  if (memory !== undefined) {
    const other = /\(\s*(\w+)\s*[,)]/.exec(memory)?.[1] ?? 'none';
    const named = [...memory.matchAll(/(\w+):\s*(\w+)/g)];
    const accessTo = (place: string) => named.find((match) => match[1] === place)?.[2] ?? other;
    const unknownPlaces = named.filter((match) => !/^(argmem|inaccessiblemem|target_mem\d)$/.test(match[1]));
    return {
      argument: accessTo('argmem'),
      inaccessible: accessTo('inaccessiblemem') + accessTo('target_mem0') + accessTo('target_mem1'),
      other: other + unknownPlaces.map((match) => match[2]).join(),
    };
  }
  const access = has('readnone') ? 'none' : has('readonly') ? 'read' : has('writeonly') ? 'write' : 'readwrite';
  const both = has('inaccessiblemem_or_argmemonly');
  return {
    argument: has('inaccessiblememonly') ? 'none' : access,
    inaccessible: has('argmemonly') ? 'none' : access,
    other: both || has('argmemonly') || has('inaccessiblememonly') ? 'none' : access,
  };
}

function effectsOfAttributes(attributes: Attributes): CallEffects {
  const { argument, inaccessible, other } = allowedAccess(attributes);
  // Hidden state that is read counts as memory, so that two such calls are not taken for one.
  const reads = /read/.test(argument + other + inaccessible);
  const writes = /write/.test(argument + other);
  const hiddenEffects = /write/.test(inaccessible) || hasAttribute(attributes, 'convergent');
  const returns = hasAttribute(attributes, 'willreturn') && hasAttribute(attributes, 'nounwind');
  return {
    reads,
    writes,
    onlyArguments: !/read|write/.test(other + inaccessible),
    returns,
    hiddenEffects,
    speculatable: !reads && !writes && !hiddenEffects && returns && hasAttribute(attributes, 'speculatable'),
  };
}

const effectsByAttributes = new WeakMap<Attributes, CallEffects>();
const unknownEffects = effectsOfAttributes([]);

function cachedEffects(attributes: Attributes | undefined): CallEffects {
  if (!attributes || attributes.length === 0) return unknownEffects;
  const effects = effectsByAttributes.get(attributes) ?? effectsOfAttributes(attributes);
  effectsByAttributes.set(attributes, effects);
  return effects;
}

/** What the attributes of a function that is no intrinsic promise. */
export function declaredEffects(fn: IrFunction): CallEffects {
  return cachedEffects(fn.attributes);
}

export const SAFEPOINT_NAME = 'lanewise.safepoint';

export function isSafepoint(instruction: Instruction): boolean {
  if (instruction.opcode !== 'call') return false;
  const { callee } = instruction;
  return callee.kind === 'function' && callee.name === SAFEPOINT_NAME;
}

function isPromised({ call, callee }: Instruction, name: string): boolean {
  return hasAttribute(call?.attributes, name) || (callee.kind === 'function' && hasAttribute(callee.attributes, name));
}

/** For a `call`, `invoke` or `callbr`. */
export function callEffects(call: Instruction): CallEffects {
  const { callee } = call;
  const known = intrinsicOf(call)?.effects;
  // It may depend on the rounding mode, which any call can change.
  if (known?.speculatable && hasAttribute(call.call?.attributes, 'strictfp')) return hidden;
  if (known) return known.writes && isVolatile(call) ? { ...known, hiddenEffects: true } : known;
  if (isSafepoint(call)) return hidden;
  if (callee.kind === 'asm' || call.call?.bundles?.length) return unknownEffects;
  const site = cachedEffects(call.call?.attributes);
  const declared = cachedEffects(callee.kind === 'function' ? callee.attributes : undefined);
  const library = libraryFunctionOf(call)?.effects;
  // `-fno-math-errno` promises more than the standard does.
  if (library && (!library.writes || (site.writes && declared.writes))) return library;
  const copiesArgument = call.call?.argumentAttributes?.some((attributes) => hasAttribute(attributes, 'byval'));
  if (site === unknownEffects && !copiesArgument) return declared;
  return {
    reads: (site.reads && declared.reads) || copiesArgument === true,
    writes: site.writes && declared.writes,
    onlyArguments: site.onlyArguments || declared.onlyArguments,
    returns: isPromised(call, 'willreturn') && isPromised(call, 'nounwind'),
    hiddenEffects: site.hiddenEffects && declared.hiddenEffects,
    speculatable: declared.speculatable,
  };
}

/** A volatile access, or a volatile `memcpy`, `memmove` or `memset`. */
export function isVolatile(instruction: Instruction): boolean {
  if (instruction.opcode !== 'call') return instruction.has(Flag.volatile);
  if (!intrinsicOf(instruction)?.block) return false;
  return uniformInt(instruction.operands[instruction.operands.length - 2])?.bits !== 0n;
}

/** A load or store that is neither volatile nor atomic. */
export function isSimpleAccess(instruction: Instruction): boolean {
  const { opcode } = instruction;
  return (opcode === 'load' || opcode === 'store') && !instruction.atomic && !instruction.has(Flag.volatile);
}

export function isLifetimeMarker(instruction: Instruction): boolean {
  return intrinsicOf(instruction)?.lifetime !== undefined;
}

/** A volatile or atomic access counts as both a read and a write, which keeps others from crossing it. */
function mayAccessMemory(instruction: Instruction, access: 'reads' | 'writes'): boolean {
  switch (instruction.opcode) {
    case 'load':
      return access === 'reads' || !isSimpleAccess(instruction);
    case 'store':
      return access === 'writes' || !isSimpleAccess(instruction);
    case 'call':
    case 'invoke':
    case 'callbr':
      return callEffects(instruction)[access];
    case 'fence':
    case 'cmpxchg':
    case 'atomicrmw':
    case 'va_arg':
    case 'catchpad':
    case 'catchret':
      return true;
    default:
      return false;
  }
}

export function mayReadMemory(instruction: Instruction): boolean {
  return mayAccessMemory(instruction, 'reads');
}

export function mayWriteMemory(instruction: Instruction): boolean {
  return mayAccessMemory(instruction, 'writes');
}

/** Whether control may fail to reach the next instruction, undefined behaviour aside. */
export function mayNotReturn(instruction: Instruction): boolean {
  return instruction.call ? !callEffects(instruction).returns : instruction.has(Flag.volatile);
}

/** Whether it must run even if nothing uses its value. True of terminators and exception pads. */
export function hasSideEffects(instruction: Instruction): boolean {
  if (instruction.opcode === 'call') {
    const { writes, returns, hiddenEffects } = callEffects(instruction);
    return writes || !returns || hiddenEffects || instruction.call?.tail === 'musttail';
  }
  return mayWriteMemory(instruction) || instruction.isTerminator || isExceptionPad(instruction.opcode);
}

/** Whether its value depends on its operands alone, and it does nothing else. It may still trap, as a division does. */
export function isPure(instruction: Instruction): boolean {
  const { opcode } = instruction;
  return opcode !== 'phi' && opcode !== 'alloca' && !hasSideEffects(instruction) && !mayReadMemory(instruction);
}

/**
 * Whether it may run on paths where it did not: it is pure and cannot trap, though it may give poison.
 * For a load it is false: ask `isDereferenceable`. After moving one, call `dropGuardedFacts`.
 */
export function isSpeculatable(instruction: Instruction): boolean {
  const { opcode, operands } = instruction;
  if (opcode === 'call') return callEffects(instruction).speculatable;
  if (!isDivision(opcode)) return isPure(instruction);
  for (const lane of constantLanes(operands[1]) ?? [operands[1]]) {
    const divisor = uniformInt(lane);
    if (!divisor || divisor.bits === 0n || (opcode[0] === 's' && signedValue(divisor) === -1n)) return false;
  }
  return true;
}

/** Drops the metadata and attributes that may have held only under the conditions that guarded the instruction. */
export function dropGuardedFacts(instruction: Instruction): void {
  const { metadata, call } = instruction;
  if (metadata.length > 0) instruction.metadata = [];
  if (!call) return;
  instruction.call = {
    ...call,
    resultAttributes: call.resultAttributes && withoutGuardedFacts(call.resultAttributes),
    argumentAttributes: call.argumentAttributes?.map(withoutGuardedFacts),
  };
}

/** Breaking one of these is undefined behaviour. The others give poison, or belong to the ABI. */
const GUARDED_FACTS = ['noundef', 'dereferenceable', 'dereferenceable_or_null'];

function withoutGuardedFacts(attributes: Attributes): Attributes {
  return attributes.filter(({ name }) => !GUARDED_FACTS.includes(name));
}

export function isTriviallyDead(instruction: Instruction): boolean {
  return !instruction.isUsed && !hasSideEffects(instruction);
}

/**
 * Erases `value` if it is a trivially dead instruction, and then whatever that leaves trivially dead.
 * `onErase` sees each one while it is still whole. Gives the number erased.
 */
export function eraseDeadTree(value: Value, onErase?: (instruction: Instruction) => void): number {
  if (value.kind !== 'instruction' || value.isUsed) return 0;
  let erased = 0;
  const pending: Value[] = [value];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind !== 'instruction' || !next.parent || !isTriviallyDead(next)) continue;
    onErase?.(next);
    for (const operand of next.operands) pending.push(operand);
    next.erase();
    erased++;
  }
  return erased;
}
