/** Lowers every instruction that touches a scalable vector. `forms.ts` says how they are held. */

import { intrinsicName } from '../../../ir/intrinsics';
import { isCast } from '../../../ir/opcodes';
import { elementBits, isAggregate, isScalable, type Type, type VectorType } from '../../../ir/types';
import type { Instruction } from '../../../ir/values';
import { CompileError } from '../../compile-error';
import { leavesOf } from '../forms';
import { resizeInt } from '../integers';
import type { Lowering, Parts } from '../lowering';
import { lowerCast, lowerCompare, lowerLanewise, lowerSelect, lowerThreeWayCompare } from './arithmetic';
import { holdsScalable, lanesPerPart, vscaleTimes } from './forms';
import { activeLaneMask, extractLane, lowerInsert, lowerShuffle, stepVector } from './lanes';
import {
  lowerGather,
  lowerGep,
  lowerLoad,
  lowerMaskedLoad,
  lowerMaskedStore,
  lowerScatter,
  lowerStore,
} from './memory';
import {
  isStoredInterleave,
  lowerBitcast,
  lowerDeinterleave,
  lowerInterleave,
  lowerReverse,
  lowerSignedSplice,
  lowerSplice,
  lowerSubvector,
  lowerWithSubvector,
  storeInterleaved,
} from './permutes';
import { lowerLastActive, lowerLeadingLanes, lowerPartialReduction, lowerReduction } from './reductions';

export { scalablePartTypes } from './forms';
export { scalableConstant } from './lanes';

const isTuple = (type: Type): boolean => isAggregate(type) && holdsScalable(type);

export function lowerScalable(instruction: Instruction, l: Lowering): Parts {
  const { operands, elementType } = instruction;
  const indexed = elementType && holdsScalable(elementType) ? [elementType] : [];
  const types = [instruction, ...operands]
    .flatMap(({ type }) => leavesOf(type))
    .concat(indexed.flatMap(leavesOf))
    .filter(isScalable);
  for (const type of types) lanesPerPart(type as VectorType, instruction.origin);
  const name = intrinsicName(instruction);
  const parts = name === undefined ? lowerOpcode(instruction, l) : lowerIntrinsic(instruction, name, l);
  if (parts) return parts;
  const what = name === undefined ? instruction.opcode : `the intrinsic llvm.${name}`;
  throw new CompileError(instruction.origin, `${what} is not supported on the scalable vector ${types[0].text}`);
}

/** Undefined for what is not supported. */
function lowerOpcode(instruction: Instruction, l: Lowering): Parts | undefined {
  const { opcode, operands } = instruction;
  switch (opcode) {
    case 'load':
      return lowerLoad(instruction, l);
    case 'store':
      return isStoredInterleave(operands[0])
        ? storeInterleaved(operands[0], operands[1], l)
        : lowerStore(instruction, l);
    case 'getelementptr':
      return isTuple(instruction.elementType as Type) ? undefined : lowerGep(instruction, l);
    case 'icmp':
    case 'fcmp':
      return lowerCompare(instruction, l);
    case 'select':
      return isTuple(instruction.type) ? undefined : lowerSelect(instruction, l);
    case 'bitcast':
      return lowerBitcast(instruction, l);
    case 'extractelement':
      return [extractLane(l, operands[0], operands[1])];
    case 'insertelement':
      return lowerInsert(instruction, l);
    case 'shufflevector':
      return lowerShuffle(instruction, l);
    default:
      return isCast(opcode) ? lowerCast(instruction, l) : lowerLanewise(instruction, opcode, l);
  }
}

function lowerIntrinsic(call: Instruction, name: string, l: Lowering): Parts | undefined {
  if (name.startsWith('vector.reduce.')) return lowerReduction(call, name.slice('vector.reduce.'.length), l);
  if (name.startsWith('vector.deinterleave')) return lowerDeinterleave(call, l);
  // The store that follows does the interleaving.
  if (name.startsWith('vector.interleave')) return isStoredInterleave(call) ? [] : lowerInterleave(call, l);
  switch (name) {
    case 'vscale':
      return resizeInt(l.g, [vscaleTimes(l.g, 1)], 64, elementBits(call.type), false);
    case 'scmp':
    case 'ucmp':
      return lowerThreeWayCompare(call, name === 'scmp', l);
    case 'stepvector':
      return stepVector(call, l);
    case 'get.active.lane.mask':
      return activeLaneMask(call, l);
    case 'masked.load':
      return lowerMaskedLoad(call, l);
    case 'masked.store':
      return lowerMaskedStore(call, l);
    case 'masked.gather':
      return lowerGather(call, l);
    case 'masked.scatter':
      return lowerScatter(call, l);
    case 'vector.partial.reduce.add':
      return lowerPartialReduction(call, l);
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
    default:
      return lowerLanewise(call, name, l);
  }
}
