/** What passes and the code generator know of `invoke` and `landingpad`, and the edits that keep them well formed. */
import { hasAttribute } from './attributes';
import { Builder } from './builder';
import type { Constant } from './constants';
import { splitBlock } from './edges';
import type { Block } from './function';
import { asOpcode, type CallSite, Instruction } from './values';

export interface Clause {
  readonly kind: 'catch' | 'filter';
  /** The type that is caught, where null is any; or the array of those that may pass. */
  readonly operand: Constant;
}

export function landingPadOf(block: Block): Instruction | undefined {
  let first = block.first;
  while (first?.opcode === 'phi') first = first.next;
  return first && asOpcode(first, 'landingpad');
}

/** Whether the pad is entered even by an exception that matches none of its clauses. */
export const isCleanup = (pad: Instruction): boolean => pad.keywords[0] === 'cleanup';

export function clausesOf({ keywords, operands }: Instruction): Clause[] {
  const first = keywords.length - operands.length;
  return operands.map((operand, index) => ({ kind: keywords[first + index], operand }) as Clause);
}

/** Makes `pad` take whatever `outer` takes, after what it takes already. */
export function addClauses(pad: Instruction, outer: Instruction): void {
  for (const { kind, operand } of clausesOf(outer)) {
    if (pad.operands.includes(operand)) continue;
    pad.addOperand(operand);
    pad.keywords = [...pad.keywords, kind];
  }
  if (isCleanup(outer) && !isCleanup(pad)) pad.keywords = ['cleanup', ...pad.keywords];
}

/** For a `call` or `invoke`: whether an exception may come out of it. */
export function mayUnwind({ call, callee }: Instruction): boolean {
  if (hasAttribute(call?.attributes, 'nounwind')) return false;
  if (callee.kind === 'asm') return /^[^"]*\bunwind\b/.test(callee.text);
  return callee.kind !== 'function' || (callee.intrinsic === undefined && !hasAttribute(callee.attributes, 'nounwind'));
}

/** Puts the same call, under another opcode, in the place of `old`. */
function replaceCall(old: Instruction, opcode: 'call' | 'invoke', targets: Block[]): Instruction {
  const { tail: _tail, ...site } = old.call as CallSite;
  const made = new Instruction(opcode, old.type, old.operands.slice(), targets);
  made.call = site;
  made.name = old.name;
  made.debugRecords = old.debugRecords;
  made.metadata = old.metadata.filter(({ kind }) => kind !== 'prof');
  Builder.before(old).insert(made);
  old.replaceAllUsesWith(made);
  return made;
}

/** Drops the edge to the landing pad. Gives the call, which a jump follows. */
export function invokeToCall(invoke: Instruction): Instruction {
  const { block, origin } = invoke;
  const [normal, pad] = invoke.targets;
  const call = replaceCall(invoke, 'call', []);
  for (const phi of pad.phis()) phi.removeIncoming(block);
  invoke.erase();
  Builder.atEnd(block, origin).jump(normal);
  return call;
}

/** What follows the call moves to a new block. The phis of `pad` are the caller's to mend. */
export function callToInvoke(call: Instruction, pad: Block): Instruction {
  const { block } = call;
  const normal = splitBlock(call.next as Instruction, call.name && `${call.name}.returned`);
  block.terminator.erase();
  const invoke = replaceCall(call, 'invoke', [normal, pad]);
  call.erase();
  return invoke;
}

/**
 * Moves all that follows the landingpad to a new block, which a plain branch may enter. There, each of the old block's
 * values has a phi: `twins` gives them by the original.
 */
export function splitAfterPad(pad: Instruction): { body: Block; twins: Map<Instruction, Instruction> } {
  const { block } = pad;
  const body = splitBlock(pad.next as Instruction, block.name && `${block.name}.body`);
  const twins = new Map<Instruction, Instruction>();
  for (const value of [...block.phis(), pad]) {
    const twin = Builder.atEnd(body, value.origin).phi(value.type, value.name);
    value.replaceAllUsesWith(twin);
    twin.addIncoming(value, block);
    twins.set(value, twin);
  }
  return { body, twins };
}
