/**
 * Folds selects, blends, masked accesses and mask queries whose masks are known.
 *
 *   select <4 x i1> <true, true, poison, true>, %a, %b   =>   %a
 *   trunc (sext <4 x i1> %m) to <4 x i1>                 =>   %m
 *   call @__movmsk(<4 x i32> <1, -2, 3, -4>)             =>   10
 *
 * A lane is on if its top bit is set, and a poison lane may take either side. After ispc's InstructionSimplify.
 */

import { argumentAlignment } from '../../analysis/dereferenceable';
import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { booleanConstant, intOrSplat, isZero, vectorConstant } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { asMaskedCall, type MaskedCall } from '../../ir/masked';
import { mention } from '../../ir/printer';
import { isScalable } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { FunctionPass, PassContext } from '../pass';
import { extensionOf, isBoolean } from '../simplify/match';
import { KnownMasks, type LaneState } from './known-masks';

const isMask = ({ type }: Value) => type.kind === 'vector' && isBoolean(type);

/** Selects and `bitcast <N x i1>` are a blend and a query in plain IR. */
function asMaskedOperation(instruction: Instruction): MaskedCall | undefined {
  const { opcode, operands, type } = instruction;
  const [mask, ifOn, ifOff] = operands;
  if (opcode === 'select' && isMask(mask)) return { kind: 'blend', mask, ifOn, ifOff };
  if (opcode === 'bitcast' && isMask(mask) && type.kind === 'int') return { kind: 'query', mask };
  return asMaskedCall(instruction);
}

function replace(instruction: Instruction, value: Value | undefined): void {
  const operands = instruction.operands.slice();
  if (value) instruction.replaceWith(value);
  else instruction.erase();
  for (const operand of operands) eraseDeadTree(operand);
}

/** A mask that was widened, and is now narrowed by `trunc` or by a compare with zero. */
function undoWidening(instruction: Instruction, { remarks, count }: PassContext): void {
  const { opcode, operands, predicate } = instruction;
  const extension = opcode === 'trunc' || opcode === 'icmp' ? extensionOf(operands[0]) : undefined;
  if (!extension || !isMask(instruction)) return;
  const { source, signed } = extension;
  if (opcode === 'icmp' && !(isZero(operands[1]) && (predicate === 'ne' || (predicate === 'slt' && signed)))) return;
  if (isMask(source)) {
    remarks.applied(
      instruction,
      'widened-mask',
      `Widening the mask ${mention(source)} and narrowing it again gives it back.`,
    );
    count('masksUnwrapped');
    replace(instruction, source);
  } else if (opcode === 'trunc') {
    const message = `${mention(source)} is a ${source.type.text}, not a mask: the trunc keeps the low bit of each lane.`;
    remarks.missed(instruction, 'not-a-mask', message);
  }
}

function foldQuery(query: Instruction, lanes: readonly LaneState[], { remarks, count }: PassContext): void {
  const ordered = query.opcode === 'bitcast' && query.block.parent.module.layout.bigEndian ? lanes.toReversed() : lanes;
  const bits = ordered.reduceRight((sum, state) => sum * 2n + (state === 'on' ? 1n : 0n), 0n);
  remarks.applied(query, 'constant-query', `The mask is constant, and the top bits of its lanes make ${bits}.`);
  count('queriesFolded');
  replace(query, intOrSplat(query.type, bits));
}

/** What the operation comes to when every lane is on, or every lane is off. A store that is off comes to nothing. */
function unmasked(instruction: Instruction, operation: MaskedCall, isOn: boolean): Value | undefined {
  if (!isOn) return 'ifOff' in operation ? operation.ifOff : undefined;
  if (!('address' in operation)) return 'ifOn' in operation ? operation.ifOn : undefined;
  const b = Builder.before(instruction);
  const pointer = instruction.operands[operation.address];
  const align = argumentAlignment(instruction, operation.address);
  return 'value' in operation ? b.store(operation.value, pointer, align) : b.load(instruction.type, pointer, align);
}

function foldOperation(
  instruction: Instruction,
  operation: MaskedCall,
  lanes: readonly LaneState[],
  context: PassContext,
): void {
  const { remarks, count } = context;
  const { kind } = operation;
  const noun = instruction.opcode === 'select' ? 'select' : kind === 'blend' ? kind : `masked ${kind}`;
  const isOn = lanes.includes('on');
  // An access may not touch a lane that is only possibly on.
  const isMixed = isOn && (lanes.includes('off') || (kind !== 'blend' && lanes.includes('either')));
  if (isMixed && kind === 'blend' && instruction.opcode === 'call') {
    remarks.applied(
      instruction,
      'constant-blend',
      'The mask is constant, so the blend is a select that any target has.',
    );
    count('selectsFolded');
    const mask = vectorConstant(lanes.map((state) => booleanConstant(state === 'on')));
    replace(instruction, Builder.before(instruction).select(mask, operation.ifOn, operation.ifOff));
  } else if (isMixed) {
    const off = lanes.findIndex((state) => state === 'off' || (!lanes.includes('off') && state === 'either'));
    const message = `The ${noun} stays: lane ${lanes.indexOf('on')} of its mask is on, and lane ${off} is not.`;
    remarks.missed(instruction, 'mixed-mask', message);
  } else if (isOn && (kind === 'gather' || kind === 'scatter')) {
    remarks.missed(instruction, 'no-unmasked-form', `Every lane is on, but a ${kind} has no form without a mask.`);
  } else {
    remarks.applied(instruction, 'uniform-mask', `Every lane of the ${noun}'s mask is ${isOn ? 'on' : 'off'}.`);
    count(kind === 'blend' ? 'selectsFolded' : 'accessesFolded');
    replace(instruction, unmasked(instruction, operation, isOn));
  }
}

export const maskSimplify: FunctionPass = {
  name: 'mask-simplify',
  description: 'Folds selects, blends, masked accesses and mask queries whose masks are known.',
  after: 'ISPC',
  counters: {
    selectsFolded: 'Selects and blends with a constant mask.',
    accessesFolded: 'Masked loads and stores that became plain ones, or went.',
    queriesFolded: 'Calls of `movmsk`, and bitcasts of a mask, that became a number.',
    masksUnwrapped: 'Masks that were widened only to be narrowed again.',
  },
  remarkCodes: {
    'uniform-mask': 'Every lane of the mask is on, or every lane is off, so the mask is not needed.',
    'constant-blend': 'An x86 blend with a constant mask became a select.',
    'constant-query': 'The top bits of a constant mask were gathered at compile time.',
    'widened-mask': 'A mask was extended and then narrowed again.',
    'mixed-mask': 'The mask is constant, but has lanes of both kinds.',
    'not-a-mask': 'A vector was extended and truncated to `i1` lanes, but did not start as a mask.',
    'unknown-mask': 'A call of `movmsk` asks about a mask that is known only at run time.',
    'no-unmasked-form': 'A gather or scatter needs its mask even when every lane is on.',
  },
  run(fn, context) {
    if (fn.filter(({ operands }) => operands.some(({ type }) => type.kind === 'vector')).length === 0) return;
    const instructions = instructionsIn(dominatorsOf(fn).order);
    const known = new KnownMasks(fn);
    for (const instruction of instructions) {
      if (!instruction.parent) continue;
      const operation = asMaskedOperation(instruction);
      const lanes = operation && known.lanesOf(operation.mask);
      if (!operation) undoWidening(instruction, context);
      else if (operation.kind !== 'query') {
        if (lanes) foldOperation(instruction, operation, lanes, context);
      } else if (lanes && !isScalable(operation.mask.type)) foldQuery(instruction, lanes, context);
      else if (instruction.opcode === 'call') {
        const message = `The query stays, because the mask ${mention(operation.mask)} is known only at run time.`;
        context.remarks.missed(instruction, 'unknown-mask', message);
      }
      if (instruction.parent) known.evaluate(instruction);
    }
  },
};
