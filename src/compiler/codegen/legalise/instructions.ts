/** Sends each instruction but phis and terminators to its lowering. */

import { asEmptyAssembly } from '../../ir/empty-assembly';
import { intrinsicName, intrinsicOf } from '../../ir/intrinsics';
import { attachment } from '../../ir/metadata/node';
import { Flag } from '../../ir/opcodes';
import { isScalable, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { CompileError } from '../compile-error';
import { NONTEMPORAL } from '../generic/node';
import { mt } from '../machine-types';
import { lowerAlloca, lowerGep } from './addresses';
import { lowerAtomic } from './atomics';
import { bitcastParts } from './bitcast';
import { lowerOnFloatStack } from './float-stack';
import { leavesOf, membersOf, type Parts } from './forms';
import { lowerHalfRegisterCall } from './half-registers';
import { lowerAssembly } from './inline-assembly';
import { resizeInt } from './integers';
import { lowerLanewise } from './lanewise';
import type { Lowering } from './lowering';
import { lowerMasked } from './masked';
import { loadValue, storeValue, wantsSigned } from './memory';
import { lowerPartialSum } from './partial-sums';
import {
  isStoredInterleave,
  lowerDeinterleave,
  lowerInterleave,
  lowerReverse,
  lowerScalableBitcast,
  lowerSignedSplice,
  lowerSplice,
  lowerSubvector,
  lowerWithSubvector,
  storeInterleaved,
} from './permutes';
import { lowerActiveLaneMask, lowerLastActive, lowerLeadingLanes, lowerStepVector } from './positions';
import { isHeldWhole, joinQuadword, lowerQuadword, splitQuadword } from './quadwords';
import { lowerReduction } from './reductions';
import { needsScalarising } from './scalarising';
import { isInsideInsertChain, lowerExtract, lowerInsert, lowerShuffle } from './shuffles';
import { fromLoadedMember, sortLoad, storeSorted } from './structures';

/** Gives undefined for one whose value is made where it is used. */
export function lowerInstruction(instruction: Instruction, l: Lowering): Parts | undefined {
  try {
    return lowerByOpcode(instruction, l);
  } catch (error) {
    throw (error === needsScalarising && scalableRefusal(instruction)) || error;
  }
}

/** A scalable vector cannot go lane by lane. */
function scalableRefusal(instruction: Instruction): CompileError | undefined {
  const { operands, opcode, origin } = instruction;
  const vector = [instruction, ...operands].flatMap(({ type }) => leavesOf(type)).find(isScalable);
  const name = intrinsicName(instruction);
  const what = name === undefined ? opcode : `the intrinsic llvm.${name}`;
  return vector && new CompileError(origin, `${what} is not supported on the scalable vector ${vector.text}`);
}

function lowerByOpcode(instruction: Instruction, l: Lowering): Parts | undefined {
  if (instruction.atomic) return lowerAtomic(instruction, l);
  const whole = lowerQuadword(instruction, l) ?? lowerOnFloatStack(instruction, l);
  if (whole) return whole;
  const { opcode, operands, type, align } = instruction;
  const flags = (instruction.flags & Flag.volatile) | (attachment(instruction, 'nontemporal') ? NONTEMPORAL : 0);
  switch (opcode) {
    case 'alloca':
      return lowerAlloca(instruction, l);
    case 'freeze':
      return l.parts(operands[0]).map((part) => (part.op === 'undefined' ? l.g.constant(part.type, 0) : part));
    case 'extractvalue':
    case 'insertvalue':
      return lowerMember(instruction, l);
    case 'load': {
      const signed = isScalable(type) && wantsSigned(instruction);
      const parts = loadValue(l, type, { pointer: l.node(operands[0]), align, flags, signed });
      if (instruction.hasOneUse && type.kind === 'int') l.soleUseLoads.add(parts[0]);
      if (type.kind === 'vector') sortLoad(instruction, parts, l);
      return parts;
    }
    case 'store': {
      const [value, address] = operands;
      if (isStoredInterleave(value, l)) storeInterleaved(value, l.node(address), l);
      else if (!storeSorted(instruction, l))
        storeValue(l, value.type, l.parts(value), { pointer: l.node(address), align, flags });
      return [];
    }
    case 'getelementptr':
      return lowerGep(instruction, l);
    case 'bitcast':
      if (isScalable(type)) return lowerScalableBitcast(instruction, l);
      return bitcastParts(l, l.parts(operands[0]), operands[0].type, type);
    case 'shufflevector':
      return fromLoadedMember(operands[0], instruction.indices, l) ?? lowerShuffle(instruction, l);
    case 'extractelement':
      return lowerExtract(instruction, l);
    case 'insertelement':
      return isInsideInsertChain(instruction) ? undefined : lowerInsert(instruction, l);
    case 'call':
      if (instruction.callee.kind !== 'asm') return lowerIntrinsic(instruction, l);
      return asEmptyAssembly(instruction) ? lowerBarrier(instruction, l) : lowerAssembly(instruction, l);
    default:
      return lowerLanewise(instruction, l);
  }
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
    if (intrinsicOf(call)?.takesHalfRegisters) return lowerHalfRegisterCall(`intrinsic.${name}`, call, l);
    if (isHeldWhole(l.target, call.type)) {
      const registers = call.args.map((argument) =>
        argument.type === call.type ? joinQuadword(l, l.parts(argument)) : l.node(argument),
      );
      return splitQuadword(l, g.append(`intrinsic.${name}`, mt.v2i64, registers));
    }
    const [type = mt.void, second] = l.partTypes(call.type);
    const isPure = type !== mt.void && !second && intrinsicOf(call)?.effects.speculatable;
    const node = g[isPure ? 'append' : 'effect'](`intrinsic.${name}`, type, inputs());
    if (second) return [node, g.append('second', second, [node])];
    return type === mt.void ? [] : [node];
  }
  if (name.startsWith('vector.reduce.')) return lowerReduction(call, name.slice('vector.reduce.'.length), l);
  if (/^masked\.(load|store|gather|scatter)$/.test(name)) return lowerMasked(call, l);
  if (name.startsWith('vector.interleave')) return lowerInterleave(call, l);
  if (name.startsWith('vector.deinterleave')) return lowerDeinterleave(call, l);
  switch (name) {
    case 'vector.partial.reduce.add':
      return lowerPartialSum(call, l);
    case 'vscale':
      return resizeInt(g, [g.vscale(1)], g.pointer.bits, l.bitsOf(call.type), false);
    case 'stepvector':
      return lowerStepVector(call, l);
    case 'get.active.lane.mask':
      return lowerActiveLaneMask(call, l);
    case 'experimental.cttz.elts':
      return lowerLeadingLanes(call, l);
    case 'experimental.vector.extract.last.active':
      return lowerLastActive(call, l);
    case 'vector.reverse':
      return lowerReverse(call, l);
    case 'vector.splice':
      return lowerSignedSplice(call, l);
    case 'vector.splice.left':
    case 'vector.splice.right':
      return lowerSplice(call, name.endsWith('right'), l);
    case 'vector.extract':
      return lowerSubvector(call, l);
    case 'vector.insert':
      return lowerWithSubvector(call, l);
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
