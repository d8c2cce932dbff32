/**
 * Rewrites a function into the IR that the legaliser accepts (see `legalise/accepted.ts`), or refuses it.
 *
 * An expansion may leave instructions that need expanding in their turn: a `half` remainder becomes a `float` one,
 * and that a call. So each round looks again at what the last one added.
 */

import { Builder } from '../../ir/builder';
import type { Constant } from '../../ir/constants';
import { isZero } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import { expandConstants } from '../../ir/expressions';
import type { IrFunction } from '../../ir/function';
import { type Intrinsic, intrinsicName, intrinsicOf, machineOf, UnsupportedCall } from '../../ir/intrinsics';
import { keep } from '../../ir/lists';
import { isGlobal } from '../../ir/module';
import { isDivision } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import { foldInstruction } from '../../passes/simplify/fold';
import { removeUnreachableBlocks } from '../../passes/simplify-cfg/unreachable';
import { CompileError } from '../compile-error';
import { adaptForeignIr } from '../foreign';
import { refuseProtections } from '../harden/requests';
import { lowersIntrinsic } from '../legalise/accepted';
import type { Target } from '../target';
import { expandAssemblyGotos } from './assembly-goto';
import { atomicExpansion } from './atomics';
import { barrierExpansion, pinFloatIntrinsics } from './barriers';
import { errnoExpansion } from './errno';
import { expandExceptions } from './exceptions';
import type { Expansion } from './expansion';
import { halfExpansion } from './half';
import { expandIndirectBranches } from './indirect-branch';
import { mathCall } from './libm';
import { maskedExpansion } from './masked';
import { blockExpansion, copyVariadicList, readVariadicArgument } from './memory';
import { packedAccess } from './packed-access';
import { divisibilityTest, pairedRemainder } from './remainders';
import { segmentAccess } from './segments';
import { shareSlots } from './share-slots';
import { expandSwitch } from './switch';
import { tableGather } from './table-gather';
import { refuseIntrinsic, refuseUnsupported, touchesScalable } from './unsupported';
import { wideFloatExpansion } from './wide-floats';
import { wideIntegerExpansion } from './wide-integers';

/** Changes `fn` in place. Throws a `CompileError` for what the target does not support. */
export function expandForTarget(fn: IrFunction, target: Target): void {
  expandExceptions(fn, target);
  removeUnreachableBlocks(fn);
  refuseUnsupported(fn, target);
  adaptForeignIr(fn, target);
  refuseProtections(fn, target);
  gatherFixedAllocas(fn);
  shareSlots(fn);
  expandAssemblyGotos(fn);
  expandConstants(fn, needsInstructions);

  pinFloatIntrinsics(fn);
  expandInstructions(fn, target);

  expandIndirectBranches(fn);
  for (const block of fn.blocks()) if (block.terminator.opcode === 'switch') expandSwitch(block.terminator);
  removeUnreachableBlocks(fn);
}

export function expandInstructions(fn: IrFunction, target: Target): void {
  for (let seen = 0, changed = true; changed; ) {
    const fresh = fn.instructions();
    if (seen > 0) keep(fresh, ({ id }) => id > seen);
    seen = fresh.reduce((newest, { id }) => Math.max(newest, id), seen);
    changed = false;
    // Last first, so that splitting a long block many times moves each instruction only once.
    for (const instruction of fresh.reverse()) {
      const expansion = instruction.parent && expansionOf(instruction, target);
      if (!expansion) continue;
      expand(instruction, expansion, target);
      changed = true;
    }
  }
}

export function expansionOf(instruction: Instruction, target: Target): Expansion | undefined {
  const name = intrinsicName(instruction);
  const record = intrinsicOf(instruction);
  if (record?.isHint) return name === 'prefetch' && fetchesData(instruction, target) ? undefined : record.portable;
  if (instruction.call && instruction.callee.kind === 'asm') return barrierExpansion(instruction);
  const isMachines = record !== undefined && machineOf(record) !== undefined;
  if (record?.hasLength)
    return segmentAccess(instruction, target) ?? (lowersIntrinsic(instruction, target) ? undefined : record.portable);
  if (name?.startsWith('vector.deinterleave')) {
    const segments = segmentAccess(instruction, target);
    if (segments) return segments;
  }
  if (target.scalable && !isMachines && (name === 'vscale' || touchesScalable(instruction))) return undefined;
  if (instruction.atomic) return atomicExpansion(instruction, target);
  const forType =
    wideFloatExpansion(instruction, name, target) ??
    halfExpansion(instruction, name) ??
    wideIntegerExpansion(instruction) ??
    (isDivision(instruction.opcode) ? pairedRemainder(instruction) : undefined);
  if (forType) return forType;
  if (instruction.opcode === 'icmp') return divisibilityTest(instruction);
  if (instruction.opcode === 'frem') return mathCall('fmod');
  if (instruction.opcode === 'va_arg') return readVariadicArgument;
  if (name === undefined) return errnoExpansion(instruction);
  const permuted = permutingExpansion(instruction);
  if (permuted || lowersIntrinsic(instruction, target)) return permuted;
  return (record && intrinsicExpansion(record)) ?? refuseIntrinsic(instruction, name, target);
}

/** A prefetch of code leaves nothing, and so does any on a target without the instruction. */
function fetchesData(prefetch: Instruction, target: Target): boolean {
  const [, ...choices] = prefetch.args;
  return (
    choices.length === 3 &&
    choices.every(({ kind }) => kind === 'int') &&
    !isZero(choices[2]) &&
    lowersIntrinsic(prefetch, target)
  );
}

/** For the accesses that are permutes at heart. These add no control flow. */
export function permutingExpansion(instruction: Instruction): Expansion | undefined {
  const roles = intrinsicOf(instruction)?.mask;
  if (roles?.kind === 'gather') return tableGather(instruction);
  return roles && 'address' in roles && roles.isPacked ? packedAccess(instruction, roles) : undefined;
}

function intrinsicExpansion(record: Intrinsic): Expansion | undefined {
  const { name, portable, block, mask, library } = record;
  // A machine's portable form often computes with its immediates, and what it then builds depends on the result.
  if (portable) return machineOf(record) ? (b, call) => portable(b.folding(foldInstruction), call) : portable;
  if (block) return blockExpansion(record);
  if (mask && 'address' in mask) return maskedExpansion(mask);
  if (library) return mathCall(library);
  return name === 'va_copy' ? copyVariadicList : undefined;
}

function expand(instruction: Instruction, expansion: Expansion, target: Target): void {
  try {
    replace(instruction, expansion(Builder.before(instruction), instruction, target));
  } catch (error) {
    throw error instanceof UnsupportedCall ? new CompileError(instruction.origin, error.message) : error;
  }
}

function replace(instruction: Instruction, value: Value | undefined): void {
  const operands = instruction.operands.slice();
  if (value) instruction.replaceWith(value);
  else instruction.erase();
  if (value?.kind === 'instruction' && value.opcode === 'insertvalue') forwardFields(value);
  for (const operand of operands) eraseDeadTree(operand);
}

/** Hands each field of a freshly built pair straight to those who extract it. */
function forwardFields(pair: Instruction): void {
  for (const user of pair.users()) {
    if (user.opcode !== 'extractvalue' || user.indices.length !== 1) continue;
    let source: Value = pair;
    while (source.kind === 'instruction' && source.opcode === 'insertvalue' && source.indices.length === 1) {
      if (source.indices[0] === user.indices[0]) {
        user.replaceWith(source.operands[1]);
        break;
      }
      source = source.operands[0];
    }
  }
  eraseDeadTree(pair);
}

/** An expression; or a vector or aggregate with an address in it, which no constant pool could hold as plain bits. */
export function needsInstructions(constant: Constant): boolean {
  const isAddress = (element: Constant): boolean => isGlobal(element) || element.kind === 'blockaddress';
  if (constant.kind === 'splat') return isAddress(constant.element);
  if (constant.kind === 'vector' || constant.kind === 'aggregate') return constant.elements.some(isAddress);
  return constant.kind === 'expression';
}

/** Only an `alloca` in the entry block gets a fixed slot, and expansions split blocks. */
function gatherFixedAllocas(fn: IrFunction): void {
  let anchor: Instruction | undefined;
  for (const instruction of fn.entry.instructions()) {
    const isFixed = instruction.opcode === 'alloca' && instruction.operands.every(({ kind }) => kind === 'int');
    if (!isFixed) anchor ??= instruction;
    else if (anchor) instruction.moveBefore(anchor);
  }
}
