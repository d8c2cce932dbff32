/** Which calls to inline. The callee is as the user wrote it, so its size is estimated as if it had been cleaned up. */

import { accessedPointer } from '../../analysis/aliasing';
import { allocaSize } from '../../analysis/dereferenceable';
import { loopsOf } from '../../analysis/loops';
import { findAttribute, hasAttribute } from '../../ir/attributes';
import { isConstant } from '../../ir/constants';
import { isLifetimeMarker, isSimpleAccess } from '../../ir/effects';
import { landingPadOf } from '../../ir/exceptions';
import { denormalModes } from '../../ir/float-environment';
import type { IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { isInterposable } from '../../ir/module';
import { isExceptionHandling, isFunclet } from '../../ir/opcodes';
import { protectionLostIn } from '../../ir/protections';
import { returnsTwice } from '../../ir/returns-twice';
import { f32, f64, isAggregate, type Type } from '../../ir/types';
import { asOpcode, type Instruction } from '../../ir/values';
import { wholeAccessType } from '../mem2reg/accesses';

export interface Refusal {
  readonly code:
    | 'too-large'
    | 'large-frame'
    | 'recursive'
    | 'interposable'
    | 'unsupported'
    | 'loses-noalias'
    | 'over-budget';
  /** Completes "@f is not inlined: …". */
  readonly reason: string;
}

export interface Summary {
  /** Estimated instructions after clean-up. */
  readonly size: number;
  /** Instructions as written. */
  readonly length: number;
  /** The bytes of stack that a copy would bring with it. */
  readonly stack: number;
  readonly hasLoop: boolean;
  readonly callsItself: boolean;
  /** Whether it has a landing pad, and so needs its personality. */
  readonly handlesExceptions: boolean;
  /** What it does that depends on having its own frame. */
  readonly obstacle: string | undefined;
}

const CALL_SIZE = 4;
const frameIntrinsics =
  /^(va_start|frameaddress|returnaddress|addressofreturnaddress|sponentry|localescape|stacksave|eh\.(?!typeid))/;

function sizeOf(instruction: Instruction): number {
  const { opcode, operands } = instruction;
  if (isSimpleAccess(instruction)) return asOpcode(accessedPointer(instruction), 'alloca') ? 0 : 1;
  if (opcode === 'alloca' || opcode === 'phi' || opcode === 'bitcast' || opcode === 'ret') return 0;
  if (opcode === 'br' || opcode === 'switch') return operands.length;
  if (opcode === 'getelementptr') return operands.slice(1).every(isConstant) ? 0 : 1;
  if (!instruction.call) return 1;
  return isLifetimeMarker(instruction) ? 0 : intrinsicName(instruction) ? 1 : CALL_SIZE;
}

function obstacleIn(instruction: Instruction, fn: IrFunction): string | undefined {
  const { opcode, call, operands } = instruction;
  if (isFunclet(opcode)) return 'it handles exceptions with funclets';
  if (opcode === 'callbr' || instruction.block.addressTaken) return 'it takes the address of a label';
  if (opcode === 'alloca' && (instruction.block !== fn.entry || !operands.every(isConstant))) {
    return 'it allocates stack as it runs';
  }
  if (!call) return undefined;
  if (call.tail === 'musttail') return 'it makes a musttail call';
  if (frameIntrinsics.test(intrinsicName(instruction) ?? '')) return 'it looks at its own frame';
  return returnsTwice(instruction) ? 'it calls a function that returns twice' : undefined;
}

/** False for a plain variable, which `mem2reg` moves to a register. */
export function needsStack(alloca: Instruction): boolean {
  const type = wholeAccessType(alloca, alloca.block.parent.module.layout);
  return !type || isAggregate(type);
}

function stackOf(fn: IrFunction): number {
  const { layout } = fn.module;
  const variables = fn
    .findAll('alloca')
    .filter(needsStack)
    .map((alloca) => allocaSize(alloca, layout) ?? 0);
  const copies = fn.args
    .flatMap(({ attributes }) => findAttribute(attributes, 'byval')?.type ?? [])
    .map((type) => layout.allocSize(type));
  return [...variables, ...copies].reduce((sum, bytes) => sum + bytes, 0);
}

const summaries = new WeakMap<IrFunction, Summary>();

export function summarise(fn: IrFunction): Summary {
  let summary = summaries.get(fn);
  if (!summary) {
    const instructions = fn.instructions();
    const marker = ['naked', 'strictfp', 'presplitcoroutine'].find((name) => hasAttribute(fn.attributes, name));
    summary = {
      size: instructions.reduce((sum, instruction) => sum + sizeOf(instruction), 0),
      length: instructions.length,
      stack: stackOf(fn),
      hasLoop: loopsOf(fn).roots.length > 0,
      callsItself: instructions.some(({ call, callee }) => call && callee === fn),
      handlesExceptions: instructions.some(({ opcode }) => isExceptionHandling(opcode)),
      obstacle: marker ? `it is marked ${marker}` : instructions.map((each) => obstacleIn(each, fn)).find(Boolean),
    };
    summaries.set(fn, summary);
  }
  return summary;
}

function mismatch(call: Instruction, callee: IrFunction): string | undefined {
  const site = call.call;
  if (site?.type !== callee.signature) return 'the call gives it other types than it takes';
  if (site.tail === 'musttail' || site.bundles?.length) return 'the call is musttail or has operand bundles';
  if (/\bgc\b/.test(callee.trailer)) return 'it names a garbage collector';
  if (call.opcode === 'invoke' && !landingPadOf(call.targets[1])) return 'the call unwinds to a funclet';
  const { personality = callee.personality } = call.block.parent;
  if (summarise(callee).handlesExceptions && personality !== callee.personality)
    return 'its personality is not that of the caller';
  const readsNull = ({ attributes }: IrFunction) => hasAttribute(attributes, 'null_pointer_is_valid');
  if (readsNull(callee) && !readsNull(call.block.parent)) return 'it may use address 0, and the caller may not';
  const suits = (type: Type) => {
    const [own, callers] = [callee, call.block.parent].map((fn) => denormalModes(fn, type));
    return (['input', 'output'] as const).every((side) => own[side] === 'dynamic' || own[side] === callers[side]);
  };
  if (!suits(f32) || !suits(f64)) return 'its denormal-fp-math is not that of the caller';
  const lost = protectionLostIn(call.block.parent, callee);
  if (lost) return `it is protected by ${lost}, and the caller is not`;
  const features = (fn: IrFunction) =>
    findAttribute(fn.attributes, '"target-features"')?.text.match(/\+[\w.-]+/g) ?? [];
  const available = new Set(features(call.block.parent));
  const missing = available.size > 0 && features(callee).find((feature) => !available.has(feature));
  return missing ? `it needs the target feature ${missing}, which the caller lacks` : undefined;
}

/** `stackRoom` is how many more bytes the caller's frame may take at this call. */
export function refuseInlining(
  call: Instruction,
  callee: IrFunction,
  threshold: number,
  stackRoom: number,
): Refusal | undefined {
  const { size, stack, hasLoop, callsItself, obstacle } = summarise(callee);
  if (callsItself) return { code: 'recursive', reason: 'it calls itself' };
  if (isInterposable(callee)) {
    return {
      code: 'interposable',
      reason: callee.linkage.isPreemptible
        ? 'it is not dso_local and the module asks for SemanticInterposition, so the loader may pick another body'
        : `its linkage is ${callee.linkage.kind}, so the linker may pick another body`,
    };
  }
  const reason = obstacle ?? mismatch(call, callee);
  if (reason) return { code: 'unsupported', reason };
  if (hasAttribute(callee.attributes, 'alwaysinline')) return undefined;
  if (stack > Math.max(0, stackRoom)) {
    return { code: 'large-frame', reason: `its ${stack} bytes of stack would be taken for as long as the caller runs` };
  }
  if (size > threshold) {
    return { code: 'too-large', reason: `it has about ${size} instructions, and the threshold is ${threshold}` };
  }
  if (hasLoop && callee.args.some(({ attributes }) => hasAttribute(attributes, 'noalias'))) {
    return { code: 'loses-noalias', reason: 'its loops would lose what its noalias arguments promise' };
  }
  return undefined;
}
