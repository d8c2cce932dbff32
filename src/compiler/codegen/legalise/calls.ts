/** The caller's side of the ABI. */

import { isOnlyCalledHere } from '../../ir/address-taken';
import { type Attributes, hasAttribute } from '../../ir/attributes';
import type { IrFunction } from '../../ir/function';
import { type GlobalValue, isGlobal, isLocal } from '../../ir/module';
import { callsReturnsTwice, returnsTwice } from '../../ir/returns-twice';
import { holdsScalable, i32, ptr, type Type, voidType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { CompileError } from '../compile-error';
import { Node } from '../generic/node';
import type { GlobalSymbol, Handler, MachineBlock } from '../machine';
import { mt } from '../machine-types';
import type { Reg } from '../registers';
import type { AbiValue } from '../target';
import { keepsMoreThanC, ownSignature } from './entry';
import { handlerOf } from './exceptions';
import { isOnResultStack, popResult } from './float-stack';
import type { Parts } from './forms';
import type { Lowering } from './lowering';
import { type Access, accessAt, copyBytes, isShortCopy, loadInteger, loadValue, storePart, storeValue } from './memory';
import { arrival, incomingParts, outgoingParts, wordOf } from './passing';
import { checkPassing, checkResultInMemory } from './results';
import { conventionOf, type Parameter, signatureOf } from './signature';

interface Call {
  readonly callee: GlobalSymbol | Node;
  readonly args: readonly (Parameter & { readonly parts: Parts })[];
  readonly resultType: Type;
  readonly resultAttributes?: Attributes;
  readonly attributes?: Attributes;
  readonly isVariadic?: boolean;
  readonly convention?: string;
  /** The function that a direct call names. */
  readonly declared?: IrFunction;
  /** Nothing of this function is needed after it. */
  readonly isLast?: boolean;
  /** It is `musttail`, so it may take over this function's stack arguments and result pointer. */
  readonly isForced?: boolean;
  /** Of an invoke. */
  readonly exits?: { readonly normal: MachineBlock; readonly handler: Handler };
}

/** Gives undefined if it became a tail call, which ends the block. After an invoke, the builder is in its normal block. */
export function lowerCall(call: Instruction, l: Lowering): Parts | undefined {
  const { callee, call: site } = call;
  const named = site?.type.parameters.length ?? 0;
  const declared = callee.kind === 'function' && callee.signature === site?.type ? callee : undefined;
  const args = call.args.map((value, index) => ({
    type: value.type,
    attributes: withImpliedExtension(
      l,
      value.type,
      declared,
      (site?.argumentAttributes?.[index] ?? []).concat(declared?.args[index]?.attributes ?? []),
    ),
    unnamed: index >= named,
    parts: l.canonical(value),
  }));
  const resultAttributes = (site?.resultAttributes ?? []).concat(declared?.resultAttributes ?? []);
  const isDirect = isGlobal(callee) && callee.kind !== 'variable';
  const isForced = site?.tail === 'musttail';
  if (returnsTwice(call)) l.machine.callsReturnsTwice = true;
  const result = emitCall(l, {
    callee: isDirect ? calleeSymbol(callee, l) : l.node(callee),
    args,
    resultType: call.type,
    resultAttributes,
    attributes: (site?.attributes ?? []).concat(callee.kind === 'function' ? callee.attributes : []),
    isVariadic: site?.type.variadic,
    convention: declared?.convention ?? site?.convention,
    declared,
    // In a variadic function, `musttail` hands on the unnamed arguments, which are not kept.
    isLast:
      (isForced ? site.type === l.fn.signature && !site.type.variadic : site?.tail === 'tail' && !l.resultPointer) &&
      isInTailPosition(call, resultAttributes, l),
    isForced,
    exits: call.opcode === 'invoke' ? { normal: l.blocks[call.targets[0].id], handler: handlerOf(call, l) } : undefined,
  });
  if (result && isForced) {
    const where = l.fn.signature.variadic ? 'in a variadic function' : `on ${l.target.name}`;
    throw new CompileError(call.origin, `This 'musttail' call cannot become a jump ${where}.`);
  }
  return result;
}

/** Another machine's front end leaves an `int` unmarked, and this one's C library counts on its being extended. */
function withImpliedExtension(
  { fn, target }: Lowering,
  type: Type,
  callee: IrFunction | undefined,
  attributes: Attributes,
): Attributes {
  const { triple } = fn.module;
  if (type !== i32 || !callee?.isDeclaration || !triple || target.triples.test(triple)) return attributes;
  return hasAttribute(attributes, 'zeroext') ? attributes : attributes.concat({ name: 'signext', text: 'signext' });
}

function calleeSymbol(callee: GlobalValue, l: Lowering): GlobalSymbol {
  const { name, isNear, align } = l.symbolOf(callee);
  const isDefinedHere =
    callee.kind === 'function' && !callee.isDeclaration && (isLocal(callee) || callee.linkage.kind === 'external');
  return { kind: 'global', name, isFunction: true, isNear, align, isDefinedHere };
}

function isInTailPosition(call: Instruction, resultAttributes: Attributes, l: Lowering): boolean {
  const { fn, machine } = l;
  // Typed pointers put a cast between the two.
  const isCast = call.next?.opcode === 'bitcast' && call.next.operands[0] === call && call.next.type === call.type;
  const last = isCast ? (call.next as Instruction) : call;
  const { next } = last;
  if (next?.opcode !== 'ret' || (next.operands.length > 0 && next.operands[0] !== last)) return false;
  if (keepsMoreThanC(l)) return false;
  // The callee may `longjmp` back into this frame.
  machine.callsReturnsTwice ??= callsReturnsTwice(fn);
  if (machine.callsReturnsTwice) return false;
  // A function that takes or gives scalable vectors must keep more registers than its callee may.
  if (fn.args.some(({ type }) => holdsScalable(type)) || holdsScalable(fn.signature.result)) return false;
  return ['signext', 'zeroext'].every(
    (name) => !hasAttribute(fn.resultAttributes, name) || hasAttribute(resultAttributes, name),
  );
}

/** A function that returns nothing may drop a result, but not one that must be popped. */
function isSameResult(l: Lowering, registers: readonly Reg[] | undefined): boolean {
  if (l.fn.signature.result.kind === 'void') return !registers?.some((reg) => isOnResultStack(l, reg));
  return String(registers) === String(ownSignature(l).resultRegisters);
}

function callC(l: Lowering, name: string, resultType: Type, types: readonly Type[], args: readonly Parts[]): Parts {
  const callee: GlobalSymbol = { kind: 'global', name, isFunction: true, isNear: false, align: 1 };
  const passed = args.map((parts, index) => ({ type: types[index], attributes: undefined, parts }));
  return emitCall(l, { callee, args: passed, resultType }) ?? [];
}

export function callLibrary(l: Lowering, name: string, result: Type, parameters: Type, args: readonly Parts[]): Parts {
  return callC(l, name, result, new Array<Type>(args.length).fill(parameters), args);
}

function copyBlock(l: Lowering, to: Access, from: Access, bytes: number): void {
  if (isShortCopy(bytes)) copyBytes(l, to, from, bytes);
  else
    callC(l, 'memcpy', voidType, [ptr, ptr, ptr], [[to.pointer], [from.pointer], [l.g.constant(l.g.pointer, bytes)]]);
}

/** Gives the address of the copy. */
function copyToFrame(l: Lowering, { type, byval }: AbiValue, parts: Parts): Node {
  const align = Math.max(16, byval?.align ?? 0);
  const slot = l.machine.newSlot(byval?.bytes ?? l.layout.allocSize(type), align, holdsScalable(type));
  const home = { pointer: l.slotAddress(slot), align };
  if (byval) copyBlock(l, home, { pointer: parts[0], align: 1 }, byval.bytes);
  else storeValue(l, type, parts, home);
  return home.pointer;
}

function emitCall(l: Lowering, call: Call): Parts | undefined {
  const { g, machine } = l;
  const { resultType, resultAttributes, callee, isVariadic = false, declared } = call;
  const convention = conventionOf(call.convention);
  const prototype = { parameters: call.args, result: resultType, resultAttributes, isVariadic, convention };
  const signature = signatureOf(l.target, l.layout, prototype, g.origin);
  const { values, assignment, result, resultRegisters } = signature;
  const isPrivate = () => declared !== undefined && isOnlyCalledHere(declared);
  checkPassing(l, signature, call.convention, isPrivate);
  if (!resultRegisters) checkResultInMemory(l, resultType, isPrivate);
  const isDirect = !(callee instanceof Node);
  const symbol = isDirect ? callee : undefined;
  const isTail =
    call.isLast &&
    isSameResult(l, resultRegisters) &&
    (call.isForced
      ? assignment.stackBytes <= ownSignature(l).assignment.stackBytes
      : resultRegisters && assignment.stackBytes === 0) &&
    !values.some(({ byval }, index) => byval || assignment.placements[index].isIndirect) &&
    g.rules.has('tail.call', mt.void, [], { symbol });

  const resultSlot =
    resultRegisters || isTail
      ? undefined
      : machine.newSlot(l.layout.allocSize(resultType), Math.max(16, l.layout.alignOf(resultType)));
  const resultPointer = resultSlot ? l.slotAddress(resultSlot) : (l.resultPointer as Node);
  const args = resultRegisters
    ? call.args
    : [{ type: ptr, attributes: undefined, parts: [resultPointer] }, ...call.args];
  const outgoing = (offset: number, bytes: number, align: number): Access => {
    if (!isTail) machine.outgoingAlign = Math.max(machine.outgoingAlign, align);
    const known = offset % 4 === 0 ? 4 : 2;
    return {
      pointer: l.slotAddress({ area: isTail ? 'incoming' : 'outgoing', bytes, align: known, offset }),
      align: known,
    };
  };

  const wordBytes = g.word.bits / 8;
  // Copies come first, since a long one is itself a call.
  values.forEach(({ byval }, index) => {
    const { copy } = assignment.placements[index];
    const skipped = (copy?.registers.length ?? 0) * wordBytes;
    if (!byval || !copy || byval.bytes <= skipped) return;
    const bytes = byval.bytes - skipped;
    const to = outgoing(copy.offset + skipped, bytes, byval.align);
    const from = accessAt(l, { pointer: args[index].parts[0], align: 1 }, skipped);
    copyBlock(l, to, from, bytes);
  });

  const homes = values.map(
    (value, index) => assignment.placements[index].isIndirect && copyToFrame(l, value, args[index].parts),
  );
  const inputs: Node[] = [];
  const registers: Reg[] = [];
  values.forEach((value, index) => {
    const { locations, copy } = assignment.placements[index];
    const home = homes[index];
    const parts = home ? [home] : outgoingParts(l, value, args[index].attributes, args[index].parts);
    copy?.registers.forEach((reg, word) => {
      const from = accessAt(l, { pointer: parts[0], align: 1 }, wordBytes * word);
      inputs.push(loadInteger(l, g.word, from, Math.min(wordBytes, (value.byval?.bytes ?? 0) - wordBytes * word)));
      registers.push(reg);
    });
    for (const { part, reg, offset = 0, word, isUpperHalf, isHalfWord } of locations) {
      let node = word === undefined ? parts[part] : wordOf(l, parts[part], word);
      if (isUpperHalf) node = g.shift('shl', node, 32);
      const bytes = node.type.bits / 8;
      if (isHalfWord) storePart(l, g.bitcast(node, mt.i32), outgoing(offset, 2, 2), 2);
      else if (reg === undefined) storePart(l, node, outgoing(offset, bytes, bytes));
      else if (isUpperHalf && registers.includes(reg)) {
        const shared = registers.indexOf(reg);
        inputs[shared] = g.binary('or', node, inputs[shared]);
      } else {
        inputs.push(node);
        registers.push(reg);
      }
    }
  });

  const promises = l.target.abi.mayReturnUnextended ? undefined : resultAttributes;
  const arriving = ((!isTail && resultRegisters) || []).map((reg, part) => {
    const { type, fields } = arrival(l, result, promises, part);
    return new Node('register', type, [], g.origin, { ...fields, reg });
  });
  const results = arriving.filter(({ reg }) => !isOnResultStack(l, reg));
  const transfer = {
    arguments: registers,
    results,
    isVariadic,
    hasResultPointer: values[0]?.sret,
    callee: isDirect ? undefined : callee,
  };
  g.effect(isTail ? 'tail.call' : 'call', mt.void, isDirect ? inputs : inputs.concat(callee), {
    symbol,
    call: { ...transfer, attributes: call.attributes, handler: call.exits?.handler },
  });
  if (isTail) return undefined;
  if (call.exits) {
    g.effect('jump', mt.void, [], { targets: [call.exits.normal] });
    g.enter(call.exits.normal);
  }

  machine.outgoingBytes = Math.max(machine.outgoingBytes, assignment.stackBytes);
  for (const node of results) g.place(node);
  if (resultSlot) return loadValue(l, resultType, { pointer: l.slotAddress(resultSlot), align: 16 });
  const parts = arriving.map((node) => (isOnResultStack(l, node.reg) ? popResult(l, node.type) : node));
  return incomingParts(l, result, parts);
}
