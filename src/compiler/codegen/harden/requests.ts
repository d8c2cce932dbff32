/** Reads what a function asks of its frame, and says which protections a target refuses or has no use for. */
import { attributeValue, findAttribute } from '../../ir/attributes';
import type { Diagnostic } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import type { Module } from '../../ir/module';
import { functionOrigin } from '../../ir/origin';
import {
  describeProtection,
  isOn,
  type Protection,
  protectionsOf,
  stackProtectorOf,
  targetFeatures,
} from '../../ir/protections';
import { CompileError } from '../compile-error';
import type { FrameRequests, MachineFunction } from '../machine';
import type { TargetInfo } from '../target';

const STACK_ALIGN = 16;
const PAGE_BYTES = 4096;
/** Every target can step this far in one instruction. Probing more often than asked is safe. */
const MAX_PROBE_INTERVAL = 16384;
const framePointers = ['none', 'reserved', 'non-leaf', 'non-leaf-no-reserve', 'all'] as const;

export function refuseProtections(source: IrFunction, { triple }: TargetInfo): void {
  const refused = protectionsOf(source).find(({ isSupported, machines }) => !isSupported && machines.test(triple));
  if (!refused) return;
  const message = `Lanewise cannot harden or instrument code as ${describeProtection(refused)} asks. Remove it to compile without.`;
  throw new CompileError(functionOrigin, message);
}

/** Says what the module asks for that belongs to another machine. */
export function foreignProtectionNotes(module: Module, { triple, name }: TargetInfo): Diagnostic[] {
  const askers = new Map<Protection, IrFunction>();
  // Most functions share their attributes with others, and the first of each kind speaks for all.
  const kinds = new Map(
    module
      .definitions()
      .toReversed()
      .map((fn) => [fn.attributes, fn]),
  );
  for (const fn of kinds.values()) {
    for (const protection of protectionsOf(fn)) if (!protection.machines.test(triple)) askers.set(protection, fn);
  }
  if (askers.size === 0) return [];
  const line = Math.min(...[...askers.values()].map((fn) => fn.line));
  const message = `${name} has no counterpart of these protections, so its code is without them: ${[...askers.keys()].map(describeProtection).join(', ')}`;
  return [{ severity: 'note', line, column: 1, message }];
}

/** Must come before selection, which rounds dynamic allocas to `outgoingAlign`. */
export function readFrameRequests(source: IrFunction, fn: MachineFunction): void {
  const { attributes, module } = source;
  const own = findAttribute(attributes, 'alignstack');
  const assumed = Number(module.moduleFlag('override-stack-alignment')) || STACK_ALIGN;
  fn.outgoingAlign = Math.max(fn.outgoingAlign, own?.number ?? 0, assumed);
  fn.requests = {
    framePointer: framePointerOf(source),
    distrustsAlignment: own !== undefined || assumed < STACK_ALIGN || isOn(attributeValue(attributes, 'stackrealign')),
    probeInterval: probeIntervalOf(source),
    features: targetFeatures(source),
  };
}

function framePointerOf(source: IrFunction): FrameRequests['framePointer'] {
  const value = (key: string) => attributeValue(source.attributes, key);
  // Until version 10, LLVM had two attributes for it.
  if (isOn(value('no-frame-pointer-elim'))) return 'all';
  if (isOn(value('no-frame-pointer-elim-non-leaf'))) return 'non-leaf';
  const wanted = framePointers.find((kind) => kind === value('frame-pointer')) ?? 'none';
  // A stack protector adds its call after allocation, when it is too late to reserve a register.
  return wanted === 'non-leaf-no-reserve' && stackProtectorOf(source) ? 'non-leaf' : wanted;
}

/** `"probe-stack"` may name a function that does the probing. Inline probes do the same. */
function probeIntervalOf({ attributes, module }: IrFunction): number | undefined {
  if (!isOn(attributeValue(attributes, 'probe-stack') ?? module.moduleFlag('probe-stack'))) return undefined;
  const asked = Number(attributeValue(attributes, 'stack-probe-size') ?? module.moduleFlag('stack-probe-size'));
  return 2 ** Math.floor(Math.log2(Math.min(Math.max(asked || PAGE_BYTES, STACK_ALIGN), MAX_PROBE_INTERVAL)));
}
