/**
 * Whether two pointers can reach the same bytes.
 *
 * They are told apart by the objects that they point into (`noalias` arguments, globals, allocas), or by a constant
 * offset from one address. Where those say nothing, two accesses may still be told apart by alias scopes or by types.
 */

import { hasAttribute } from '../ir/attributes';
import { libraryFunctionOf } from '../ir/c-library';
import { signedValue, uniformInt } from '../ir/constants';
import type { DataLayout } from '../ir/data-layout';
import { callEffects, isSimpleAccess, mayReadMemory, mayWriteMemory } from '../ir/effects';
import type { IrFunction } from '../ir/function';
import { gepOffset } from '../ir/gep';
import { intrinsicOf } from '../ir/intrinsics';
import { attachment } from '../ir/metadata/node';
import { isInterposable } from '../ir/module';
import { Flag } from '../ir/opcodes';
import { callsReturnsTwice } from '../ir/returns-twice';
import { elementBits, isScalable, type Type } from '../ir/types';
import { type Argument, asOpcode, type Instruction, type Use, type Value } from '../ir/values';
import { isKnownNonNegative } from './known-bits';
import type { Loop } from './loops';
import { ScopeAliasing } from './scope-aliasing';
import { areTypesApart } from './type-aliasing';

export interface MemoryLocation {
  readonly pointer: Value;
  /** In bytes. Without one, any part of the object, before the pointer or after it. */
  readonly size: number | undefined;
  /** The load or store whose scopes and type may be used. The answer then holds only if that access runs. */
  readonly access?: Instruction;
}

/** `must` means the same address and the same size. */
export type AliasResult = 'no' | 'may' | 'must';

/** `base + offset + Σ index × stride`. */
interface Address {
  readonly epoch: number;
  readonly base: Value;
  readonly offset: bigint;
  readonly strides: ReadonlyMap<Value, bigint>;
}

/** Each is worked out when it is first asked for. */
interface PointerFacts {
  address: Address | undefined;
  /** Null if there are too many. */
  objects: readonly Value[] | null | undefined;
  escapes: boolean | undefined;
}

const MAX_GEP_CHAIN = 16;
const MAX_OBJECT_SEARCH = 64;

export function accessedPointer(access: Instruction): Value {
  return access.operands[access.opcode === 'store' ? 1 : 0];
}

export function accessedType(access: Instruction): Type {
  return access.opcode === 'store' ? access.operands[0].type : access.type;
}

/** The bytes that a `load` or `store` touches. */
export function accessedLocation(access: Instruction): MemoryLocation {
  const type = accessedType(access);
  const size = isScalable(type) ? undefined : access.block.parent.module.layout.storeSize(type);
  return { pointer: accessedPointer(access), size, access };
}

/** The objects that `pointer` may point into, or undefined if there are too many to list. */
export function underlyingObjects(pointer: Value): readonly Value[] | undefined {
  let base = pointer;
  for (
    let depth = 0;
    depth < MAX_GEP_CHAIN && base.kind === 'instruction' && base.opcode === 'getelementptr';
    depth++
  ) {
    base = base.operands[0];
  }
  if (!sourcesOf(base)) return [base];

  const objects: Value[] = [];
  const seen = new Set<Value>([pointer]);
  for (const value of seen) {
    if (seen.size > MAX_OBJECT_SEARCH) return undefined;
    const sources = sourcesOf(value);
    if (!sources) objects.push(value);
    else for (const source of sources) seen.add(source);
  }
  return objects;
}

/** The pointers that `value` merely offsets or chooses between. */
function sourcesOf(value: Value): readonly Value[] | undefined {
  if (value.kind !== 'instruction' && value.kind !== 'expression') return undefined;
  switch (value.opcode) {
    case 'getelementptr':
    case 'bitcast':
    case 'addrspacecast':
      return [value.operands[0]];
    case 'select':
      return value.operands.slice(1);
    case 'phi':
      return value.operands;
    default:
      return undefined;
  }
}

/** Answers are remembered, and stay right while the function is only rewritten into an equivalent one. */
export class Aliasing {
  /** The latest two accesses that only their types kept apart. Clear it before a question, to learn what the answer rests on. */
  apartByType: readonly [Instruction, Instruction] | undefined;
  private readonly layout: DataLayout;
  private readonly pointers = new Map<Value, PointerFacts>();
  private readonly scopes: ScopeAliasing;
  private epoch = 0;
  private returnsTwice: boolean | undefined;

  constructor(private readonly fn: IrFunction) {
    this.layout = fn.module.layout;
    this.scopes = new ScopeAliasing(fn);
  }

  /** For when an instruction has lost a flag, on which a distance may rest. */
  forgetAddresses(): void {
    this.epoch++;
  }

  /**
   * Compares the pointers as they are at one moment. Across the iterations of a loop, one must be invariant.
   * `within` says that both accesses belong to one run of that loop, which lets more scopes count.
   */
  alias(a: MemoryLocation, b: MemoryLocation, within?: Loop): AliasResult {
    return this.aliasByAddress(a, b) ?? (this.arePromisedApart(a.access, b.access, within) ? 'no' : 'may');
  }

  /** Whether the scopes or the types of two accesses say that they never overlap. */
  arePromisedApart(a: Instruction | undefined, b: Instruction | undefined, within?: Loop): boolean {
    if (!a?.metadata.length || !b?.metadata.length) return false;
    if (this.fn.usesAliasScopes && this.scopes.areApart(a, b, within)) return true;
    if (!this.fn.hasStrictAliasing || !areTypesApart(a, b)) return false;
    this.apartByType = [a, b];
    return true;
  }

  /** An overlap that can be seen counts for more than any promise. */
  private aliasByAddress(a: MemoryLocation, b: MemoryLocation): AliasResult | undefined {
    if (a.size !== undefined && b.size !== undefined) {
      const distance = this.distance(a.pointer, b.pointer);
      if (distance === 0n && a.size === b.size) return 'must';
      if (distance !== undefined) return distance >= a.size || -distance >= b.size ? 'no' : 'may';
    }
    const isApart = this.areDistinctObjects(a.pointer, b.pointer) || this.liesBefore(a, b) || this.liesBefore(b, a);
    return isApart ? 'no' : undefined;
  }

  /** Whether `field` is at a constant place in a variable, and `other` can only be further on in it, or elsewhere. */
  private liesBefore(field: MemoryLocation, other: MemoryLocation): boolean {
    if (field.size === undefined || other.size === undefined) return false;
    const { base, offset, strides } = this.addressOf(field.pointer);
    if (strides.size > 0 || !asOpcode(base, 'alloca')) return false;
    // Each pointer must be at least so many bytes into the variable.
    const wanted = new Map([[other.pointer, offset + BigInt(field.size)]]);
    for (const [pointer, least] of wanted) {
      if (wanted.size > MAX_OBJECT_SEARCH) return false;
      const sources = sourcesOf(pointer);
      const step = sources && this.leastStep(pointer);
      if (!sources && (pointer === base ? least > 0n : !this.differ(base, pointer))) return false;
      if (sources && step === undefined) return false;
      for (const source of sources ?? []) {
        const needed = least - (step as bigint);
        if (needed > (wanted.get(source) ?? needed)) return false;
        if (!wanted.has(source)) wanted.set(source, needed);
      }
    }
    return true;
  }

  /** The least that a value adds to the pointers that it is made from, if it cannot subtract. */
  private leastStep(pointer: Value): bigint | undefined {
    const gep = asOpcode(pointer, 'getelementptr');
    if (!gep) return asOpcode(pointer, 'phi') || asOpcode(pointer, 'select') ? 0n : undefined;
    const { offset, terms } = gepOffset(gep, this.layout);
    const goesUp = gep.has(Flag.nuw) || terms.every(({ index }) => isKnownNonNegative(index));
    return gep.has(Flag.inbounds) && goesUp && offset >= 0n ? offset : undefined;
  }

  /** The bytes from `from` up to `to`, if that is a constant. */
  distance(from: Value, to: Value): bigint | undefined {
    if (from === to) return 0n;
    const low = this.addressOf(from);
    const high = this.addressOf(to);
    if (low.base !== high.base || low.strides.size !== high.strides.size) return undefined;
    for (const [index, stride] of low.strides) if (high.strides.get(index) !== stride) return undefined;
    return BigInt.asIntN(this.indexBits(from), high.offset - low.offset);
  }

  /** Whether the pointers never point into the same object, whenever each is computed. */
  areDistinctObjects(a: Value, b: Value): boolean {
    const left = this.objectsOf(a);
    const right = this.objectsOf(b);
    if (!left || !right) return false;
    for (const one of left) for (const other of right) if (!this.differ(one, other)) return false;
    return true;
  }

  mayWrite(instruction: Instruction, location: MemoryLocation, within?: Loop): boolean {
    if (!mayWriteMemory(instruction) || this.objectsOf(location.pointer)?.every(isConstantVariable)) return false;
    return this.mayTouch(instruction, location, 'writes', within);
  }

  mayRead(instruction: Instruction, location: MemoryLocation, within?: Loop): boolean {
    return mayReadMemory(instruction) && this.mayTouch(instruction, location, 'reads', within);
  }

  /** Whether only this function can reach the memory: an alloca or `noalias` argument whose address never escapes. */
  isPrivate(pointer: Value): boolean {
    return this.objectsOf(pointer)?.every((object) => this.isPrivateObject(object)) === true;
  }

  objectsOf(pointer: Value): readonly Value[] | undefined {
    const facts = this.factsOf(pointer);
    if (facts.objects === undefined) facts.objects = underlyingObjects(pointer) ?? null;
    return facts.objects ?? undefined;
  }

  private factsOf(pointer: Value): PointerFacts {
    let facts = this.pointers.get(pointer);
    if (!facts) {
      facts = { address: undefined, objects: undefined, escapes: undefined };
      this.pointers.set(pointer, facts);
    }
    return facts;
  }

  private mayTouch(
    instruction: Instruction,
    location: MemoryLocation,
    how: 'reads' | 'writes',
    within?: Loop,
  ): boolean {
    if (isSimpleAccess(instruction)) return this.alias(accessedLocation(instruction), location, within) !== 'no';
    const isCall = instruction.call !== undefined;
    const effects = isCall ? callEffects(instruction) : undefined;
    if (effects?.onlyErrno) return this.mayBeErrno(location);
    if (!effects?.onlyArguments && !this.isPrivate(location.pointer)) return true;
    const touched = (isCall && blockOperationLocations(instruction, how)) || pointedAtBy(instruction);
    return touched.some((other) => this.alias(other, location) !== 'no');
  }

  /** It is an `int` that the C library owns. */
  private mayBeErrno({ pointer, access }: MemoryLocation): boolean {
    if (this.objectsOf(pointer)?.every((object) => object.kind === 'instruction' && isFunctionLocal(object)))
      return false;
    if (!access) return true;
    const type = accessedType(access);
    const isOtherType = type.kind === 'float' && this.fn.hasStrictAliasing && attachment(access, 'tbaa') !== undefined;
    return !isOtherType && (isScalable(type) || this.layout.storeSize(type) <= 4);
  }

  private differ(a: Value, b: Value): boolean {
    if (a === b) return false;
    if (isIdentified(a) && isIdentified(b)) return true;
    return this.excludes(a, b) || this.excludes(b, a);
  }

  private excludes(own: Value, other: Value): boolean {
    return isFunctionLocal(own) && (other.kind !== 'instruction' || this.isPrivateObject(own));
  }

  private isPrivateObject(object: Value): boolean {
    if (!isFunctionLocal(object)) return false;
    // After `setjmp`, any call may jump back into this function, which then reads and writes its own memory.
    this.returnsTwice ??= callsReturnsTwice(this.fn);
    if (this.returnsTwice) return false;
    const facts = this.factsOf(object);
    facts.escapes ??= escapes(object as Instruction | Argument);
    return !facts.escapes;
  }

  private indexBits({ type }: Value): number {
    return this.layout.indexType(type.kind === 'pointer' ? type.addressSpace : 0).bits;
  }

  private addressOf(pointer: Value): Address {
    const facts = this.factsOf(pointer);
    if (facts.address?.epoch === this.epoch) return facts.address;
    let base = pointer;
    let offset = 0n;
    const strides = new Map<Value, bigint>();
    for (let depth = 0; depth < MAX_GEP_CHAIN; depth++) {
      if ((base.kind !== 'instruction' && base.kind !== 'expression') || base.opcode !== 'getelementptr') break;
      const gep = gepOffset(base, this.layout);
      if (base.type.kind !== 'pointer' || gep.terms.some((term) => term.scalable)) break;
      offset += gep.offset;
      for (const term of gep.terms) {
        const [index, addend] = splitIndex(term.index, this.indexBits(pointer));
        offset += addend * term.stride;
        strides.set(index, (strides.get(index) ?? 0n) + term.stride);
      }
      base = base.operands[0];
    }
    facts.address = { base, offset, strides, epoch: this.epoch };
    return facts.address;
  }
}

/** `[x, c]` such that the index, sign-extended to `bits`, is `x` sign-extended plus `c`. */
function splitIndex(whole: Value, bits: number): [Value, bigint] {
  const index = asOpcode(whole, 'sext')?.operands[0] ?? whole;
  if (index.kind !== 'instruction') return [index, 0n];
  const isExactSum =
    (index.opcode === 'add' && (index.has(Flag.nsw) || elementBits(index.type) >= bits)) ||
    (index.opcode === 'or' && index.has(Flag.disjoint));
  const addend = isExactSum ? uniformInt(index.operands[1]) : undefined;
  return addend ? [index.operands[0], signedValue(addend)] : [index, 0n];
}

function pointedAtBy({ operands }: Instruction): MemoryLocation[] {
  return operands
    .filter(
      ({ kind, type }) => kind !== 'function' && (type.kind === 'vector' ? type.element : type).kind === 'pointer',
    )
    .map((pointer) => ({ pointer, size: undefined }));
}

/** What a `memset`, `memcpy` or `memmove` reads or writes. */
function blockOperationLocations(call: Instruction, how: 'reads' | 'writes'): MemoryLocation[] | undefined {
  if (!intrinsicOf(call)?.block) return undefined;
  const length = uniformInt(call.operands[2]);
  return [{ pointer: call.operands[how === 'writes' ? 0 : 1], size: length && Number(length.bits) }];
}

export function isConstantVariable(object: Value): boolean {
  return object.kind === 'variable' && object.isConstant && !isInterposable(object);
}

/** An object that no argument, global or constant can point into. */
function isFunctionLocal(object: Value): boolean {
  if (object.kind === 'argument') {
    return hasAttribute(object.attributes, 'noalias') || hasAttribute(object.attributes, 'byval');
  }
  if (object.kind !== 'instruction') return false;
  if (!object.call) return object.opcode === 'alloca';
  const { callee, call } = object;
  return (
    hasAttribute(call.resultAttributes, 'noalias') ||
    (callee.kind === 'function' && hasAttribute(callee.resultAttributes, 'noalias'))
  );
}

function isIdentified(object: Value): boolean {
  return object.kind === 'variable' || object.kind === 'function' || isFunctionLocal(object);
}

/** Whether a pointer into the object could turn up other than through `sourcesOf`. */
function escapes(object: Instruction | Argument): boolean {
  const derived = new Set([object]);
  for (const pointer of derived) {
    for (let use = pointer.firstUse; use; use = use.next) {
      if (sourcesOf(use.user) && use.user.type.kind === 'pointer') derived.add(use.user);
      else if (captures(use)) return true;
    }
  }
  return false;
}

function captures({ user, index }: Use): boolean {
  switch (user.opcode) {
    case 'load':
    case 'icmp':
      return false;
    case 'store':
      return index === 0;
    case 'call':
    case 'invoke':
      return !isNotCapturedBy(user, index);
    default:
      return true;
  }
}

/** Whether the call keeps no pointer that could reach the memory of this argument. It may still compare the address. */
export function isNotCapturedBy(call: Instruction, index: number): boolean {
  const { block, lifetime, mask } = intrinsicOf(call) ?? {};
  if (block || lifetime || mask?.kind === 'load' || mask?.kind === 'store') return true;
  if (libraryFunctionOf(call)?.returnsArgument === false) return true;
  const { callee } = call;
  const declared = callee.kind === 'function' ? callee.args[index]?.attributes : undefined;
  const attributes = [...(call.call?.argumentAttributes?.[index] ?? []), ...(declared ?? [])];
  if (hasAttribute(attributes, 'returned')) return false;
  return attributes.some(({ text }) => /^(nocapture|captures\((none|address|address_is_null)\))$/.test(text));
}
