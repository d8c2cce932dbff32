/** A function's own side of the ABI: taking its arguments, and returning. */

import { isOnlyCalledHere } from '../../ir/address-taken';
import { hasAttribute } from '../../ir/attributes';
import { intrinsicName } from '../../ir/intrinsics';
import { distinct } from '../../ir/lists';
import { labelOf } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import type { Node } from '../generic/node';
import { mt } from '../machine-types';
import type { Reg } from '../registers';
import type { AbiValue, Location, Placement, Signature } from '../target';
import { isOnResultStack, noteFloatHome, pushResult } from './float-stack';
import type { Parts } from './forms';
import type { Lowering } from './lowering';
import { accessAt, copyBytes, loadPart, loadValue, storePart, storeValue } from './memory';
import { arrival, fromWords, incomingParts, outgoingParts } from './passing';
import { checkPassing, checkResultInMemory } from './results';
import { conventionOf, prototypeOf, signatureOf } from './signature';

export function ownSignature({ fn, target, layout }: Lowering): Signature {
  return signatureOf(target, layout, prototypeOf(fn));
}

/** Our own callers count on no more registers than C keeps, whatever the convention. */
export function keepsMoreThanC({ fn, target }: Lowering): boolean {
  return target.abi.keptByCold !== undefined && conventionOf(fn.convention) === 'cold' && !isOnlyCalledHere(fn);
}

/** The further registers become values that live until each return, so the allocator saves just those that it needs. */
function readKeptRegisters(l: Lowering, { resultRegisters }: Signature): void {
  const { g, target } = l;
  for (const { reg, type } of target.abi.keptByCold ?? [])
    if (!resultRegisters?.includes(reg)) l.kept.set(reg, g.append('register', type, [], { reg }));
  if (g.rules.has('flags.save', g.word, [])) l.keptFlags = g.effect('flags.save', g.word, []);
}

/** By part, the locations that a callee reads: the first, or the first of each word. */
function sourcesOf({ locations }: Placement): Location[][] {
  if (locations.length === 1) return [[locations[0]]];
  const sources: Location[][] = [];
  for (const location of locations) {
    const { part, word } = location;
    const own = sources[part];
    if (!own) sources[part] = [location];
    else if (word !== undefined && own.every((other) => other.word !== undefined && other.word !== word))
      own.push(location);
  }
  return sources;
}

export function lowerEntry(l: Lowering, signature: Signature): void {
  const { g, fn } = l;
  const { values, assignment } = signature;
  checkPassing(l, signature, fn.convention, () => isOnlyCalledHere(fn));
  const hidden = values.length - fn.args.length;
  const attributesOf = (index: number) => fn.args[index - hidden]?.attributes;

  // Every register is read before anything can overwrite it.
  const registers = new Map<Reg, Node>();
  values.forEach((value, index) => {
    const placement = assignment.placements[index];
    for (const reg of placement.copy?.registers ?? []) registers.set(reg, g.append('register', g.word, [], { reg }));
    if (placement.copy) return;
    sourcesOf(placement).forEach((sources, part) => {
      const { type, fields } = placement.isIndirect
        ? { type: g.pointer, fields: {} }
        : arrival(l, value, attributesOf(index), part);
      for (const { reg, word } of sources) {
        if (reg !== undefined && !registers.has(reg))
          registers.set(reg, g.append('register', word === undefined ? type : g.word, [], { reg, ...fields }));
      }
    });
  });
  if (keepsMoreThanC(l)) readKeptRegisters(l, signature);
  l.machine.liveIn = distinct([...registers.keys(), ...l.kept.keys()]).slice();
  l.machine.mayUseRedZone = !hasAttribute(fn.attributes, 'noredzone');

  values.forEach((value, index) => {
    const placement = assignment.placements[index];
    const parts = placement.copy
      ? [receiveCopy(l, value, placement.copy, registers)]
      : receive(l, value, placement, registers);
    if (value.sret) [l.resultPointer] = parts;
    const argument = fn.args[index - hidden];
    if (!argument) return;
    l.define(argument, parts);
    for (const { reg } of placement.locations)
      if (reg !== undefined) l.machine.argumentNames.set(reg, labelOf(argument));
  });
  if (fn.signature.variadic && fn.instructions().some((call) => intrinsicName(call) === 'va_start'))
    l.variadic = assignment;
}

function receive(l: Lowering, value: AbiValue, placement: Placement, registers: ReadonlyMap<Reg, Node>): Parts {
  const arrived = sourcesOf(placement).map((sources, part) => {
    const partType = placement.isIndirect ? l.g.pointer : value.parts[part];
    const inWords = sources[0].word !== undefined;
    const type = inWords ? l.g.word : partType;
    const pieces = sources.map(({ reg, offset = 0, isUpperHalf, isHalfWord }) => {
      const held = reg === undefined ? undefined : registers.get(reg);
      if (held) return isUpperHalf ? l.g.shift('lshr', held, 32) : held;
      const pointer = l.slotAddress({ area: 'incoming', bytes: type.bits / 8, align: isHalfWord ? 2 : 4, offset });
      return isHalfWord ? loadPart(l, mt.i32, { pointer, align: 2 }, 2) : loadPart(l, type, { pointer, align: 4 });
    });
    return inWords ? fromWords(l, pieces, partType) : pieces[0];
  });
  if (placement.isIndirect) return value.byval ? arrived : loadValue(l, value.type, { pointer: arrived[0], align: 1 });
  const parts = incomingParts(l, value, arrived);
  const offset = placement.locations.at(0)?.offset;
  if (offset !== undefined) noteFloatHome(l, value.type, parts, { area: 'incoming', bytes: 16, align: 4, offset });
  return parts;
}

/** The words of a `byval` argument that came in registers join the rest in memory. */
function receiveCopy(
  l: Lowering,
  { byval }: AbiValue,
  copy: NonNullable<Placement['copy']>,
  registers: ReadonlyMap<Reg, Node>,
): Node {
  const { bytes = 0, align = 8 } = byval ?? {};
  const wordBytes = l.g.word.bits / 8;
  const inRegisters = copy.registers.length * wordBytes;
  // If it all came in registers, the caller need not have made room for it.
  const slot =
    inRegisters >= bytes
      ? l.machine.newSlot(Math.max(8, inRegisters), Math.max(align, 8))
      : ({ area: 'incoming', bytes, align: 8, offset: copy.offset } as const);
  const home = { pointer: l.slotAddress(slot), align: 8 };
  copy.registers.forEach((reg, word) => {
    storePart(l, registers.get(reg) as Node, accessAt(l, home, wordBytes * word));
  });
  if (slot.area === 'local' || (l.target.abi.argumentAreaOffset + copy.offset) % align === 0) return home.pointer;
  // The ABI gave it less alignment than the code may count on.
  const aligned = { pointer: l.slotAddress(l.machine.newSlot(bytes, align)), align };
  copyBytes(l, aligned, home, bytes);
  return aligned.pointer;
}

export function lowerReturn(ret: Instruction, l: Lowering, { values, result, resultRegisters }: Signature): void {
  const [value] = ret.operands;
  const { sretResult } = l.target.abi;
  let inputs: Parts = [];
  let registers = resultRegisters ?? [];
  if (value && resultRegisters) inputs = outgoingParts(l, result, l.fn.resultAttributes, l.canonical(value));
  else if (l.resultPointer) {
    if (value && !resultRegisters) {
      checkResultInMemory(l, value.type, () => isOnlyCalledHere(l.fn));
      storeValue(l, value.type, l.canonical(value), { pointer: l.resultPointer, align: 1 });
    }
    if (sretResult !== undefined) {
      inputs = [l.resultPointer];
      registers = [sretResult];
    }
  }
  const passed = new Map(l.kept);
  for (const [part, reg] of registers.entries()) if (!isOnResultStack(l, reg)) passed.set(reg, inputs[part]);
  for (let part = registers.length - 1; part >= 0; part--)
    if (isOnResultStack(l, registers[part])) pushResult(l, inputs[part]);
  if (l.keptFlags) l.g.effect('flags.restore', mt.void, [l.keptFlags]);
  l.g.effect('return', mt.void, [...passed.values()], {
    call: { arguments: [...passed.keys()], results: [], hasResultPointer: values[0]?.sret },
  });
}
