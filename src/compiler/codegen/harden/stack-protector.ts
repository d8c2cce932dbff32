/**
 * Puts a secret between a function's buffers and its return address, and checks it before control leaves:
 *
 *   slot = guard;  …;  if (slot != guard) __stack_chk_fail();  ret
 *
 * It runs after allocation, so the secret is never spilled, and is read afresh for the check.
 */
import { hasAttribute } from '../../ir/attributes';
import type { Module } from '../../ir/module';
import { functionOrigin } from '../../ir/origin';
import type { Instruction } from '../../ir/values';
import { CompileError } from '../compile-error';
import { relinkPredecessors } from '../control-flow';
import { leavesFunction } from '../finish/frame';
import { inPlaceOf, setCode } from '../finish/splice';
import { address, type GlobalSymbol, type MachineBlock, type MachineFunction } from '../machine';
import type { Reg } from '../registers';
import type { Target } from '../target';
import type { GuardPlace } from './hooks';
import { Risk } from './overflow-risk';
import { generalClassOf, registersRead } from './registers';

const external = (name: string, isFunction: boolean): GlobalSymbol => ({
  kind: 'global',
  name,
  isFunction,
  isNear: false,
  align: 1,
});

export function protectStack(
  fn: MachineFunction,
  risks: ReadonlyMap<Instruction, number>,
  module: Module,
  target: Target,
): void {
  const { frame, hardening } = target;
  const general = generalClassOf(target);
  for (const slot of fn.slots) slot.risk = slot.alloca && risks.get(slot.alloca);
  // Scalable slots lie above the others, so the guard is among them if one is at risk.
  const isScalable = fn.slots.some(({ scalable, risk }) => scalable && risk);
  const slot = isScalable ? fn.newSlot(16, 16, true) : fn.newSlot(general.bytes, general.bytes);
  slot.risk = Risk.guard;

  const place = guardPlace(module, target);
  const loadGuard = (to: Reg) => {
    const load = hardening.loadGuard(to, place, place.symbol ?? external('__stack_chk_guard', false));
    if (!load)
      throw new CompileError(
        functionOrigin,
        `The module's "stack-protector-guard" flags name a place that is not supported on ${target.name}.`,
      );
    load.comment = 'stack guard';
    return load;
  };
  const reserved = frame.reserved(fn);
  const freeRegisters = (live: readonly Reg[]) =>
    general.members.filter((reg) => !live.includes(reg) && !reserved.includes(reg));

  const [first] = freeRegisters(fn.liveIn);
  fn.entry.instructions.unshift(loadGuard(first), ...frame.spill(first, general, address({ slot })));
  if (!fn.blocks.some(endsFrame)) return;

  const smashed = fn.newBlock('stack.smashed');
  smashed.instructions = [hardening.call(external('__stack_chk_fail', true))];
  fn.blocks = fn.blocks.flatMap((block) => {
    if (!endsFrame(block)) return block;
    const exit = block.instructions[block.instructions.length - 1];
    const [guard, copy] = freeRegisters(registersRead(exit));
    const check = [
      loadGuard(guard),
      ...frame.reload(copy, general, address({ slot })),
      ...hardening.branchIfDifferent(guard, copy, smashed, fn),
    ];
    return setCode(
      block,
      [...block.instructions.slice(0, -1), ...inPlaceOf(exit, check), fn.newBlock(''), exit],
      target,
    );
  });
  fn.blocks.push(smashed);
  relinkPredecessors(fn);
}

/** A call that throws and never returns ends the frame too: the unwinder trusts the return address. */
function endsFrame({ instructions, successors }: MachineBlock): boolean {
  const last = instructions.at(-1);
  if (!last || successors.length > 0) return false;
  const throws = hasAttribute(last.callAttributes, 'noreturn') && !hasAttribute(last.callAttributes, 'nounwind');
  return throws || leavesFunction(last);
}

function guardPlace(module: Module, target: Target): GuardPlace {
  const flag = (suffix: string) => module.moduleFlag(`stack-protector-guard${suffix}`);
  const text = (suffix: string) => flag(suffix)?.toString() || undefined;
  const [kind, name, offset] = [text(''), text('-symbol'), flag('-offset')];
  // Another machine's registers and offsets mean nothing here.
  if (kind !== 'global' && module.triple && !target.triples.test(module.triple)) return {};
  return {
    kind,
    register: text('-reg'),
    // The flag has 32 bits, with a sign.
    offset: typeof offset === 'number' ? offset | 0 : undefined,
    symbol: name === undefined ? undefined : external(name, false),
  };
}
