/** A function's own side of the ABI: taking its arguments, and returning. */
import { hasAttribute } from '../../ir/attributes';
import { intrinsicName } from '../../ir/intrinsics';
import { nameOf } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import type { Node } from '../generic/node';
import { mt } from '../machine-types';
import type { Reg } from '../registers';
import type { AbiValue, Location, Placement } from '../target';
import type { Lowering, Parts } from './lowering';
import { accessAt, loadPart, storePart, storeValue } from './memory';
import { arrival, fromWords, incomingParts, outgoingParts } from './passing';
import { type Signature, signatureOf } from './signature';

export function ownSignature({ fn, target, layout }: Lowering): Signature {
  return signatureOf(target, layout, fn.args, fn.signature.result, fn.signature.variadic);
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
  const hidden = values.length - fn.args.length;
  const attributesOf = (index: number) => fn.args[index - hidden]?.attributes;

  // Every register is read before anything can overwrite it.
  const registers = new Map<Reg, Node>();
  values.forEach((value, index) => {
    const placement = assignment.placements[index];
    for (const reg of placement.copy?.registers ?? []) registers.set(reg, g.append('register', mt.i64, [], { reg }));
    if (placement.copy) return;
    sourcesOf(placement).forEach((sources, part) => {
      const { type, fields } = arrival(l, value, attributesOf(index), part);
      for (const { reg, word } of sources) {
        if (reg !== undefined && !registers.has(reg))
          registers.set(reg, g.append('register', word === undefined ? type : mt.i64, [], { reg, ...fields }));
      }
    });
  });
  l.machine.liveIn = [...registers.keys()];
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
      if (reg !== undefined) l.machine.argumentNames.set(reg, nameOf(argument));
  });
  if (fn.signature.variadic && fn.instructions().some((call) => intrinsicName(call) === 'va_start'))
    l.variadic = assignment;
}

function receive(l: Lowering, value: AbiValue, placement: Placement, registers: ReadonlyMap<Reg, Node>): Parts {
  const arrived = sourcesOf(placement).map((sources, part) => {
    const partType = value.parts[part];
    const inWords = sources[0].word !== undefined;
    const type = inWords ? mt.i64 : partType;
    const pieces = sources.map(({ reg, offset = 0, isUpperHalf }) => {
      const held = reg === undefined ? undefined : registers.get(reg);
      if (held) return isUpperHalf ? l.g.shift('lshr', held, 32) : held;
      const slot = { area: 'incoming', bytes: type.bits / 8, align: 4, offset } as const;
      return loadPart(l, type, { pointer: l.slotAddress(slot), align: 4 });
    });
    return inWords ? fromWords(l, pieces, partType) : pieces[0];
  });
  return incomingParts(l, value, arrived);
}

/** The words of a `byval` argument that came in registers join the rest in memory. */
function receiveCopy(
  l: Lowering,
  { byval }: AbiValue,
  copy: NonNullable<Placement['copy']>,
  registers: ReadonlyMap<Reg, Node>,
): Node {
  const { bytes = 0, align = 8 } = byval ?? {};
  const inRegisters = copy.registers.length * 8;
  // If it all came in registers, the caller need not have made room for it.
  const slot =
    inRegisters >= bytes
      ? l.machine.newSlot(Math.max(8, inRegisters), Math.max(align, 8))
      : ({ area: 'incoming', bytes, align, offset: copy.offset } as const);
  const home = { pointer: l.slotAddress(slot), align: 8 };
  copy.registers.forEach((reg, word) => {
    storePart(l, registers.get(reg) as Node, accessAt(l, home, 8 * word));
  });
  return home.pointer;
}

export function lowerReturn(ret: Instruction, l: Lowering, { result, resultRegisters }: Signature): void {
  const [value] = ret.operands;
  const { sretResult } = l.target.abi;
  let inputs: Parts = [];
  let registers = resultRegisters ?? [];
  if (value && resultRegisters) inputs = outgoingParts(l, result, l.fn.resultAttributes, l.canonical(value));
  else if (l.resultPointer) {
    if (value) storeValue(l, value.type, l.canonical(value), { pointer: l.resultPointer, align: 1 });
    if (sretResult !== undefined) {
      inputs = [l.resultPointer];
      registers = [sretResult];
    }
  }
  l.g.effect('return', mt.void, inputs, { call: { arguments: registers, results: [] } });
}
