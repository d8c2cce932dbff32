/** Sends each instruction but phis and terminators to its lowering. */

import { gepOffset } from '../../ir/gep';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { isScalable, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { mt } from '../machine-types';
import { lowerAlloca, lowerGep } from './addresses';
import { lowerAtomic } from './atomics';
import { bitcastParts } from './bitcast';
import { membersOf } from './forms';
import { lowerLanewise } from './lanewise';
import type { Lowering, Parts } from './lowering';
import { lowerMasked } from './masked';
import { loadValue, storeValue } from './memory';
import { lowerPartialReduction, lowerReduction } from './reductions';
import { lowerScalable } from './scalable';
import { isInsideInsertChain, lowerExtract, lowerInsert, lowerShuffle } from './shuffles';

/** Gives undefined for one whose value is made where it is used. */
export function lowerInstruction(instruction: Instruction, l: Lowering): Parts | undefined {
  const { opcode, operands, type, align } = instruction;
  if (opcode === 'alloca') return lowerAlloca(instruction, l);
  if (opcode === 'freeze')
    return l.parts(operands[0]).map((part) => (part.op === 'undefined' ? l.g.constant(part.type, 0) : part));
  if (opcode === 'extractvalue' || opcode === 'insertvalue') return lowerMember(instruction, l);
  if (opcode === 'call' && instruction.callee.kind === 'asm') return lowerBarrier(instruction, l);
  if (l.target.scalable && touchesScalable(instruction, l)) return lowerScalable(instruction, l);
  if (instruction.atomic) return lowerAtomic(instruction, l);

  const flags = instruction.flags & Flag.volatile;
  switch (opcode) {
    case 'load': {
      const parts = loadValue(l, type, { pointer: l.node(operands[0]), align, flags });
      if (instruction.hasOneUse && type.kind === 'int') l.soleUseLoads.add(parts[0]);
      return parts;
    }
    case 'store':
      storeValue(l, operands[0].type, l.parts(operands[0]), { pointer: l.node(operands[1]), align, flags });
      return [];
    case 'getelementptr':
      return lowerGep(instruction, l);
    case 'bitcast':
      return bitcastParts(l, l.parts(operands[0]), operands[0].type, type);
    case 'shufflevector':
      return lowerShuffle(instruction, l);
    case 'extractelement':
      return lowerExtract(instruction, l);
    case 'insertelement':
      return isInsideInsertChain(instruction) ? undefined : lowerInsert(instruction, l);
    case 'call':
      return lowerIntrinsic(instruction, l);
    default:
      return lowerLanewise(instruction, l);
  }
}

function touchesScalable(instruction: Instruction, l: Lowering): boolean {
  if (isScalable(instruction.type) || instruction.operands.some(({ type }) => isScalable(type))) return true;
  if (instruction.opcode === 'getelementptr')
    return gepOffset(instruction, l.layout).terms.some((term) => term.scalable);
  return intrinsicName(instruction) === 'vscale';
}

function lowerBarrier({ args: [value] }: Instruction, l: Lowering): Parts {
  if (value) return l.canonical(value).map((part) => l.g.effect('barrier', part.type, [part]));
  l.g.effect('barrier', mt.void, []);
  return [];
}

function lowerMember(instruction: Instruction, l: Lowering): Parts {
  const [aggregate, inserted] = instruction.operands;
  let type: Type = aggregate.type;
  let first = 0;
  for (const index of instruction.indices) {
    if (type.kind === 'array') {
      type = type.element;
      first += index * l.partTypes(type).length;
    } else {
      const members = membersOf(type);
      for (const before of members.slice(0, index)) first += l.partTypes(before).length;
      type = members[index];
    }
  }
  const parts = l.parts(aggregate);
  const end = first + l.partTypes(type).length;
  return inserted ? parts.slice(0, first).concat(l.canonical(inserted), parts.slice(end)) : parts.slice(first, end);
}

function lowerIntrinsic(call: Instruction, l: Lowering): Parts {
  const { g } = l;
  const name = intrinsicName(call) ?? '';
  const inputs = () => call.args.flatMap((argument) => l.canonical(argument));
  if (g.rules.knows(`intrinsic.${name}`)) {
    const [type = mt.void] = l.partTypes(call.type);
    const node = g.effect(`intrinsic.${name}`, type, inputs());
    return type === mt.void ? [] : [node];
  }
  if (name.startsWith('vector.reduce.')) return lowerReduction(call, name.slice('vector.reduce.'.length), l);
  if (name.startsWith('masked.')) return lowerMasked(call, name, l);
  switch (name) {
    case 'vector.partial.reduce.add':
      return lowerPartialReduction(call, l);
    case 'stacksave':
      return [g.effect('stack.save', g.pointer, [])];
    case 'stackrestore':
      l.machine.hasDynamicAllocas = true;
      g.effect('stack.restore', mt.void, inputs());
      return [];
    case 'va_start':
      g.effect('va.start', mt.void, inputs());
      return [];
    default:
      return lowerLanewise(call, l);
  }
}
