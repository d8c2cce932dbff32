/** Replaces a call by a copy of the callee's body. */

import { findAttribute, hasAttribute } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { CloneMap, cloneBlocks } from '../../ir/clone';
import { booleanConstant, intConstant, isConstant, poison } from '../../ir/constants';
import { splitBlock } from '../../ir/edges';
import { isLifetimeMarker } from '../../ir/effects';
import { invokeToCall, mayUnwind } from '../../ir/exceptions';
import { type IrFunction, instructionsIn } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { voidType } from '../../ir/types';
import type { Argument, Instruction, Value } from '../../ir/values';
import { needsStack, summarise } from './policy';
import { Provenance } from './provenance';
import { giveScopes } from './scopes';
import { UnwindEdge } from './unwinding';

/** Says that the variable lives only during the call, so that the copies of other calls can share its slot. */
function markLifetime(alloca: Instruction, start: Builder, afterCall: Instruction): void {
  start.intrinsic('lifetime.start', voidType, [alloca]);
  Builder.before(afterCall, start.origin).intrinsic('lifetime.end', voidType, [alloca]);
}

/** A `byval` argument is the callee's own copy. */
function bindArgument(call: Instruction, parameter: Argument): Value {
  const value = call.operands[parameter.index];
  const type = findAttribute(parameter.attributes, 'byval')?.type;
  if (!type) return value;
  const { entry, module } = call.block.parent;
  const align = Math.max(findAttribute(parameter.attributes, 'align')?.number ?? 1, module.layout.alignOf(type));
  const copy = Builder.before(entry.first ?? call, call.origin).alloca(type, align);
  copy.name = parameter.name;
  const size = intConstant(module.layout.indexType(), module.layout.storeSize(type));
  markLifetime(copy, Builder.before(call), call.next as Instruction);
  Builder.before(call).intrinsic('memcpy', voidType, [copy, value, size, booleanConstant(false)]);
  return copy;
}

function adopt(copy: Instruction, provenance: Provenance): void {
  provenance.adopt(copy);
  // `tail` promises not to touch the frame, which now holds the caller's variables.
  if (copy.call?.tail === 'tail') {
    const { tail: _tail, ...site } = copy.call;
    copy.call = site;
  }
}

/**
 * `site` is a call or an invoke. Gives the calls and invokes in the copy. If the copy cannot throw, the invoke's landing
 * pad may be left unreachable.
 */
export function expandCall(site: Instruction, callee: IrFunction): Instruction[] {
  const unwindEdge = site.opcode === 'invoke' && mayUnwind(site) ? new UnwindEdge(site) : undefined;
  const call = site.opcode === 'invoke' ? invokeToCall(site) : site;
  const head = call.block;
  const fn = head.parent;
  if (summarise(callee).handlesExceptions) fn.personality = callee.personality;
  // The caller's promise that its loops end must not spread to the callee's.
  if (summarise(callee).hasLoop && !hasAttribute(callee.attributes, 'mustprogress')) {
    fn.attributes = fn.attributes.filter(({ name }) => name !== 'mustprogress');
  }
  const provenance = new Provenance(call, callee);
  const map = new CloneMap();
  for (const parameter of callee.args) map.values.set(parameter, bindArgument(call, parameter));
  // Outside the entry block, a variable would be allocated as the function runs.
  const later: Instruction[] = [];
  for (let next = head === fn.entry ? call.next : undefined; next; next = next.next)
    if (next.opcode === 'alloca' && next.operands.every(isConstant)) later.push(next);
  for (const alloca of later) alloca.moveBefore(call);
  const tail = splitBlock(call, `${callee.name}.exit`);
  cloneBlocks(callee.blocks(), fn, { map, suffix: '.i', anchor: tail });
  head.terminator.setTarget(0, map.block(callee.entry));

  const calls: Instruction[] = [];
  const returns: Instruction[] = [];
  const firstOfCaller = fn.entry.first as Instruction;
  const copies = instructionsIn([...map.blocks.values()]);
  for (const copy of copies) adopt(copy, provenance);
  giveScopes(callee, map, Builder.before(head.terminator, call.origin));
  for (const copy of copies) {
    if (copy.opcode === 'alloca') copy.moveBefore(firstOfCaller);
    else if (copy.opcode === 'ret') returns.push(copy);
    else if (intrinsicOf(copy)?.promise === 'per-call') copy.erase();
    else if (copy.call) calls.push(copy);
  }

  for (const alloca of callee.findAll('alloca')) {
    if (!needsStack(alloca) || alloca.hasUser(isLifetimeMarker)) continue;
    const copy = map.values.get(alloca) as Instruction;
    markLifetime(copy, Builder.before(head.terminator, call.origin), call.next as Instruction);
  }

  const phi = returns.length > 1 && call.isUsed ? Builder.before(call).phi(call.type) : undefined;
  const result = phi ?? returns[0]?.operands[0] ?? poison(call.type);
  for (const ret of returns) {
    const { block } = ret;
    phi?.addIncoming(ret.operands[0], block);
    ret.erase();
    Builder.atEnd(block, call.origin).jump(tail);
  }
  call.replaceWith(result);
  return unwindEdge ? unwindEdge.adopt([...map.blocks.values()], calls) : calls;
}
