/** The caller's side of the ABI. */
import { type Attributes, hasAttribute } from '../../ir/attributes';
import { isGlobal } from '../../ir/module';
import { f32, f64, i64, isScalable, ptr, type Type, voidType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { Node } from '../generic/node';
import type { GlobalSymbol } from '../machine';
import { shapeOf } from '../machine-types';
import type { Reg } from '../registers';
import { POINTER } from './forms';
import type { Lowering, Parts } from './lowering';
import { type Access, accessAt, copyBytes, isShortCopy, loadInteger, loadValue, storePart } from './memory';
import { arrival, incomingParts, outgoingParts, wordOf } from './passing';
import { type Parameter, signatureOf } from './signature';

interface Call {
  readonly callee: GlobalSymbol | Node;
  readonly args: readonly (Parameter & { readonly parts: Parts })[];
  readonly resultType: Type;
  readonly resultAttributes?: Attributes;
  readonly isVariadic?: boolean;
  /** Nothing of this function is needed after it. */
  readonly isLast?: boolean;
}

/** Gives undefined if it became a tail call, which ends the block. */
export function lowerCall(call: Instruction, l: Lowering): Parts | undefined {
  const { callee, call: site } = call;
  const named = site?.type.parameters.length ?? 0;
  const declared = callee.kind === 'function' && callee.signature === site?.type ? callee : undefined;
  const args = call.args.map((value, index) => ({
    type: value.type,
    attributes: (site?.argumentAttributes?.[index] ?? []).concat(declared?.args[index]?.attributes ?? []),
    unnamed: index >= named,
    parts: l.canonical(value),
  }));
  const resultAttributes = (site?.resultAttributes ?? []).concat(declared?.resultAttributes ?? []);
  const isDirect = isGlobal(callee) && callee.kind !== 'variable';
  return emitCall(l, {
    callee: isDirect ? { ...l.symbolOf(callee), isFunction: true } : l.node(callee),
    args,
    resultType: call.type,
    resultAttributes,
    isVariadic: site?.type.variadic,
    isLast: isInTailPosition(call, resultAttributes, l),
  });
}

function isInTailPosition(call: Instruction, resultAttributes: Attributes, { fn, resultPointer }: Lowering): boolean {
  const { next } = call;
  if ((call.call?.tail !== 'tail' && call.call?.tail !== 'musttail') || next?.opcode !== 'ret') return false;
  if (resultPointer || (next.operands.length > 0 && next.operands[0] !== call)) return false;
  // A function that takes or gives scalable vectors must keep more registers than its callee may.
  if (fn.args.some(({ type }) => isScalable(type)) || isScalable(fn.signature.result)) return false;
  return ['signext', 'zeroext'].every(
    (name) => !hasAttribute(fn.resultAttributes, name) || hasAttribute(resultAttributes, name),
  );
}

function callC(l: Lowering, name: string, resultType: Type, types: readonly Type[], args: readonly Node[]): Parts {
  const callee: GlobalSymbol = { kind: 'global', name, isFunction: true, isNear: false, align: 1 };
  const passed = args.map((node, index) => ({ type: types[index], attributes: undefined, parts: [node] }));
  return emitCall(l, { callee, args: passed, resultType }) ?? [];
}

export function callLibrary(l: Lowering, name: string, args: readonly Node[]): Node {
  const type = args[0].type === 'f32' ? f32 : f64;
  return callC(
    l,
    name,
    type,
    args.map(() => type),
    args,
  )[0];
}

function emitCall(l: Lowering, call: Call): Parts | undefined {
  const { g, machine } = l;
  const { resultType, resultAttributes, callee, isVariadic = false } = call;
  const { values, assignment, result, resultRegisters } = signatureOf(
    l.target,
    l.layout,
    call.args,
    resultType,
    isVariadic,
    l.g.origin,
  );
  const resultSlot = resultRegisters ? undefined : machine.newSlot(l.layout.allocSize(resultType), 16);
  const args = resultSlot
    ? [{ type: ptr, attributes: undefined, parts: [l.slotAddress(resultSlot)] }, ...call.args]
    : call.args;
  const outgoing = (offset: number, bytes: number): Access => ({
    pointer: l.slotAddress({ area: 'outgoing', bytes, align: 4, offset }),
    align: 4,
  });

  // Copies come first, since a long one is itself a call.
  values.forEach(({ byval }, index) => {
    const { copy } = assignment.placements[index];
    const skipped = (copy?.registers.length ?? 0) * 8;
    if (!byval || !copy || byval.bytes <= skipped) return;
    const bytes = byval.bytes - skipped;
    const to = outgoing(copy.offset + skipped, bytes);
    const from = accessAt(l, { pointer: args[index].parts[0], align: 1 }, skipped);
    if (isShortCopy(bytes)) copyBytes(l, to, from, bytes);
    else callC(l, 'memcpy', voidType, [ptr, ptr, i64], [to.pointer, from.pointer, g.constant(POINTER, bytes)]);
  });

  const inputs: Node[] = [];
  const registers: Reg[] = [];
  values.forEach((value, index) => {
    const { locations, copy } = assignment.placements[index];
    const parts = outgoingParts(l, value, args[index].attributes, args[index].parts);
    copy?.registers.forEach((reg, word) => {
      const from = accessAt(l, { pointer: parts[0], align: 1 }, 8 * word);
      inputs.push(loadInteger(l, 'i64', from, Math.min(8, (value.byval?.bytes ?? 0) - 8 * word)));
      registers.push(reg);
    });
    for (const { part, reg, offset = 0, word, isUpperHalf } of locations) {
      let node = word === undefined ? parts[part] : wordOf(l, parts[part], word);
      if (isUpperHalf) node = g.shift('shl', node, 32);
      if (reg === undefined) storePart(l, node, outgoing(offset, shapeOf[node.type].bits / 8));
      else if (isUpperHalf && registers.includes(reg)) {
        const shared = registers.indexOf(reg);
        inputs[shared] = g.binary('or', node, inputs[shared]);
      } else {
        inputs.push(node);
        registers.push(reg);
      }
    }
  });

  const isDirect = !(callee instanceof Node);
  const symbol = isDirect ? callee : undefined;
  if (call.isLast && isDirect && resultRegisters && assignment.stackBytes === 0 && !values.some(({ byval }) => byval)) {
    const fields = { symbol, call: { arguments: registers, results: [], isVariadic } };
    if (g.rules.has('tail.call', 'void', [], fields)) {
      g.effect('tail.call', 'void', inputs, fields);
      return undefined;
    }
  }

  machine.outgoingBytes = Math.max(machine.outgoingBytes, assignment.stackBytes);
  const results = (resultRegisters ?? []).map((reg, part) => {
    const { type, fields } = arrival(l, result, resultAttributes, part);
    return new Node('register', type, [], g.origin, { ...fields, reg });
  });
  const transfer = { arguments: registers, results, isVariadic, callee: isDirect ? undefined : callee };
  g.effect('call', 'void', isDirect ? inputs : inputs.concat(callee), { symbol, call: transfer });
  for (const node of results) g.place(node);
  if (resultSlot) return loadValue(l, resultType, { pointer: l.slotAddress(resultSlot), align: 16 });
  return incomingParts(l, result, results);
}
