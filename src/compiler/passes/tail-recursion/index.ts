/**
 * Turns a function's last call of itself into a jump to its start. A sum or product of the result goes in a variable.
 *
 *   f(n) { return n ? n * f(n - 1) : 1; }   =>   f(n) { for (r = 1; n; n--) r *= n;  return r; }
 *
 * After LLVM's TailCallElim.
 */

import { dominatorsOf } from '../../analysis/dominators';
import { SCOPE_KINDS, setScopes } from '../../ir/alias-scopes';
import { Builder } from '../../ir/builder';
import { intOrSplat } from '../../ir/constants';
import { isSimpleAccess, isSpeculatable } from '../../ir/effects';
import type { Block, IrFunction } from '../../ir/function';
import { isInterposable } from '../../ir/module';
import type { IntBinaryOpcode } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { simplifyInstructions } from '../simplify';
import { removeUnreachableBlocks } from '../simplify-cfg';
import { jumpTarget } from '../simplify-cfg/sweep';
import { frameObstacleIn, returnAfter } from './position';

/** The operations that may be done in any order, with the value that each starts from. */
const identities: Readonly<Record<string, number>> = { add: 0, or: 0, xor: 0, mul: 1, and: -1 };
const MAX_INSTRUCTIONS_AFTER = 8;

interface TailCall {
  readonly call: Instruction;
  /** What combines its result with another value before that is returned. */
  readonly step: Instruction | undefined;
}

function callsItself({ opcode, call, callee, block: { parent: fn } }: Instruction): boolean {
  if (opcode !== 'call' || callee.kind !== 'function' || callee.name !== fn.name || isInterposable(callee))
    return false;
  return (
    call?.type === fn.signature && call.convention === fn.convention && call.tail !== 'notail' && !call.bundles?.length
  );
}

function tailCallIn(block: Block): TailCall | undefined {
  let call = block.terminator.previous;
  for (let seen = 0; call && seen < MAX_INSTRUCTIONS_AFTER && isSpeculatable(call); seen++) call = call.previous;
  const returned = call && callsItself(call) ? returnAfter(block) : undefined;
  if (!call || !returned) return undefined;
  const { value } = returned;
  if (!value || (value === call && call.hasOneUse)) return { call, step: undefined };
  const step = call.hasOneUse ? call.users()[0] : undefined;
  const accumulates =
    step === value && step.parent === block && step.hasOneUse && Object.hasOwn(identities, step.opcode);
  return accumulates ? { call, step } : undefined;
}

function makeLoop(fn: IrFunction, tailCalls: readonly TailCall[], opcode: IntBinaryOpcode | undefined): void {
  // A scope lasts for one call.
  for (const access of fn.filter(isSimpleAccess)) for (const kind of SCOPE_KINDS) setScopes(access, kind, []);
  const header = fn.entry;
  const entry = fn.addBlock(header.name, header);
  header.name = 'recurse';
  Builder.atEnd(entry, header.first?.origin).jump(header);
  const carry = (start: Value, name: string) => Builder.atEnd(header, tailCalls[0].call.origin).phi(start.type, name);
  const phis = fn.args.map((argument) => {
    const phi = carry(argument, argument.name && `${argument.name}.now`);
    argument.replaceAllUsesWith(phi);
    phi.addIncoming(argument, entry);
    return phi;
  });
  const identity = opcode && intOrSplat(fn.signature.result, identities[opcode]);
  const total = identity && carry(identity, 'accumulated');
  if (identity) total?.addIncoming(identity, entry);

  for (const { call, step } of tailCalls) {
    const { block } = call;
    for (const [index, phi] of phis.entries()) phi.addIncoming(call.args[index], block);
    for (const phi of jumpTarget(block)?.phis() ?? []) phi.removeIncoming(block);
    block.terminator.erase();
    Builder.atEnd(block, call.origin).jump(header);
    if (total) call.replaceAllUsesWith(total);
    total?.addIncoming(step ?? total, block);
    // In another order, the operation may overflow where it did not.
    if (step) step.flags = 0;
  }
  removeUnreachableBlocks(fn);
  for (const { call } of tailCalls) call.erase();
  for (const ret of total && opcode ? fn.findAll('ret') : []) {
    ret.setOperand(0, Builder.before(ret).binary(opcode as IntBinaryOpcode, total as Value, ret.operands[0]));
  }
  simplifyInstructions(fn.findAll('phi'));
}

export const tailRecursion: FunctionPass = {
  name: 'tail-recursion',
  description: 'Turns a function that ends by calling itself into a loop.',
  after: 'LLVM',
  counters: { callsRemoved: 'Recursive calls that became jumps.' },
  remarkCodes: {
    loop: 'The recursive call is now the back edge of a loop.',
    'needs-frame': 'Each call needs a stack frame of its own.',
  },
  run(fn, { count, remarks }) {
    const found = dominatorsOf(fn).order.flatMap((block) => tailCallIn(block) ?? []);
    if (found.length === 0) return;
    const obstacle = frameObstacleIn(fn);
    if (obstacle) {
      remarks.missed(found[0].call, 'needs-frame', `The function still calls itself, because ${obstacle}.`);
      return;
    }
    const opcode = found.find(({ step }) => step)?.step?.opcode as IntBinaryOpcode | undefined;
    const tailCalls = found.filter(({ step }) => !step || step.opcode === opcode);
    for (const { call } of tailCalls)
      remarks.applied(call, 'loop', 'This call is now a jump to the start of the function.');
    count('callsRemoved', tailCalls.length);
    makeLoop(fn, tailCalls, opcode);
  },
};
