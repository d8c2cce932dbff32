/** Which calls to inline. */

import { callGraphOf } from '../../analysis/call-graph';
import { allocaSize } from '../../analysis/dereferenceable';
import { loopsOf } from '../../analysis/loops';
import { isCalledOnce } from '../../ir/address-taken';
import { type Attributes, findAttribute, hasAttribute } from '../../ir/attributes';
import { isConstant } from '../../ir/constants';
import { isSafepoint } from '../../ir/effects';
import { landingPadOf } from '../../ir/exceptions';
import { denormalModes } from '../../ir/float-environment';
import type { IrFunction } from '../../ir/function';
import { definesLabel } from '../../ir/inline-assembly';
import { intrinsicOf } from '../../ir/intrinsics';
import { MOVMSK_NAME } from '../../ir/masked';
import { cachedByModule, isInterposable } from '../../ir/module';
import { isExceptionHandling, isFunclet } from '../../ir/opcodes';
import { protectionLostIn } from '../../ir/protections';
import { returnsTwice } from '../../ir/returns-twice';
import { f32, f64, isAggregate, type Type } from '../../ir/types';
import { type Argument, asOpcode, type Instruction } from '../../ir/values';
import { wholeAccessType } from '../mem2reg/accesses';
import type { Suggestion } from '../pass';
import { sizeOf, sizeWithArguments } from './size';

export interface Refusal {
  readonly code:
    | 'too-large'
    | 'large-frame'
    | 'noinline'
    | 'recursive'
    | 'interposable'
    | 'unsupported'
    | 'loses-noalias'
    | 'over-budget';
  /** Completes "@f is not inlined: …". */
  readonly reason: string;
  readonly suggestion?: Suggestion;
}

export interface Site {
  readonly call: Instruction;
  /** The names of the caller and of the functions that this call was copied out of. */
  readonly within: readonly string[];
  /** The stack that those copies hold. Copies that do not nest share theirs. */
  readonly stackHeld: number;
  readonly isInLoop: boolean;
  /** Whether it is on a path that is bound to throw or abort. */
  readonly isDoomed: boolean;
}

export interface Summary {
  /** Estimated instructions after clean-up. */
  readonly size: number;
  /** Instructions as they stand. */
  readonly length: number;
  /** The bytes of stack that a copy would bring with it. */
  readonly stack: number;
  readonly hasLoop: boolean;
  /** Whether it is straight code that calls nothing. */
  readonly isStraight: boolean;
  readonly callsItself: boolean;
  /** Whether it has a landing pad, and so needs its personality. */
  readonly handlesExceptions: boolean;
  /** What it does that depends on having its own frame. */
  readonly obstacle: string | undefined;
}

export const MAX_THRESHOLD = 1000;
/** Multiples of the threshold. The only call of an internal function moves its code, and copies none. */
const ALLOWANCE = { onlyCall: 16, freesVariable: 5, hot: 2, usual: 1, cold: 0.25 };
/** A callee that is this many times too large as written is not simplified to find out. */
const MAX_SHRINKAGE = 4;
/**
 * The bytes that a frame may gain. Any function may be on the stack many times over, through calls that cannot be seen
 * here, so this is small; and smaller for one that plainly is.
 */
const MAX_STACK_GROWTH = 256;
const MAX_RECURSIVE_STACK_GROWTH = 32;

const MAX_SCOPES = 16;

function obstacleIn(instruction: Instruction, fn: IrFunction): string | undefined {
  const { opcode, call, operands } = instruction;
  if (isFunclet(opcode)) return 'it handles exceptions with funclets';
  if (instruction.block.addressTaken) return 'it takes the address of a label';
  if (opcode === 'alloca' && (instruction.block !== fn.entry || !operands.every(isConstant))) {
    return 'it allocates stack as it runs';
  }
  if (!call) return undefined;
  if (definesLabel(instruction)) return 'its inline assembly defines a label';
  if (call.tail === 'musttail') return 'it makes a musttail call';
  if (intrinsicOf(instruction)?.needsOwnFrame) return 'it looks at its own frame';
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

/** By name, since `fn` may be a copy. */
const callsItselfDirectly = (fn: IrFunction): boolean =>
  fn.instructions().some(({ call, callee }) => call && callee.kind === 'function' && callee.name === fn.name);

const summariesIn = cachedByModule(() => new WeakMap<IrFunction, Summary>());

export function summarise(fn: IrFunction): Summary {
  const summaries = summariesIn(fn.module);
  let summary = summaries.get(fn);
  if (!summary) {
    const instructions = fn.instructions();
    const marker = ['naked', 'strictfp', 'presplitcoroutine'].find((name) => hasAttribute(fn.attributes, name));
    summary = {
      size: instructions.reduce((sum, instruction) => sum + sizeOf(instruction), 0),
      length: instructions.length,
      stack: stackOf(fn),
      hasLoop: loopsOf(fn).roots.length + loopsOf(fn).irreducibleEdges.length > 0,
      isStraight: fn.blockCount === 1 && instructions.every((each) => !each.call || intrinsicOf(each)),
      callsItself: callsItselfDirectly(fn),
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
  return cachedAttributeMismatch(call.block.parent, callee);
}

function attributeMismatch(caller: IrFunction, callee: IrFunction): string | undefined {
  const readsNull = ({ attributes }: IrFunction) => hasAttribute(attributes, 'null_pointer_is_valid');
  if (readsNull(callee) && !readsNull(caller)) return 'it may use address 0, and the caller may not';
  const suits = (type: Type) => {
    const [own, callers] = [callee, caller].map((fn) => denormalModes(fn, type));
    return (['input', 'output'] as const).every((side) => own[side] === 'dynamic' || own[side] === callers[side]);
  };
  if (!suits(f32) || !suits(f64)) return 'its denormal-fp-math is not that of the caller';
  const lost = protectionLostIn(caller, callee);
  if (lost) return `it is protected by ${lost}, and the caller is not`;
  const features = (fn: IrFunction) =>
    findAttribute(fn.attributes, '"target-features"')?.text.match(/\+[\w.-]+/g) ?? [];
  const available = new Set(features(caller));
  const missing = available.size > 0 && features(callee).find((feature) => !available.has(feature));
  return missing ? `it needs the target feature ${missing}, which the caller lacks` : undefined;
}

/** By the attributes of the caller and of the callee, of which a module has only a few sets. */
const attributeMismatches = new WeakMap<Attributes, WeakMap<Attributes, string | undefined>>();

function cachedAttributeMismatch(caller: IrFunction, callee: IrFunction): string | undefined {
  const known = attributeMismatches.get(caller.attributes) ?? new WeakMap();
  if (!known.has(callee.attributes))
    attributeMismatches.set(caller.attributes, known.set(callee.attributes, attributeMismatch(caller, callee)));
  return known.get(callee.attributes);
}

/** Calls that other passes know by name stay calls. */
export function definedCallee(call: Instruction): IrFunction | undefined {
  const { callee } = call;
  if (callee.kind !== 'function' || callee.isDeclaration) return undefined;
  return callee.name === MOVMSK_NAME || isSafepoint(call) ? undefined : callee;
}

const isNoalias = ({ attributes }: Argument): boolean => hasAttribute(attributes, 'noalias');

/** Those whose promise a copy keeps. Each access lists them all, so there are none if there would be too many. */
export function noaliasParameters({ args }: IrFunction): Argument[] {
  const parameters = args.filter(isNoalias);
  return parameters.length <= MAX_SCOPES ? parameters : [];
}

const isMarked = (call: Instruction, callee: IrFunction, name: string): boolean =>
  hasAttribute(call.call?.attributes, name) || hasAttribute(callee.attributes, name);

export const isForced = (call: Instruction, callee: IrFunction): boolean => isMarked(call, callee, 'alwaysinline');

/** With `-disable-O0-optnone`, all that shows `clang -O0` is frame pointers and a `noinline` on every function. */
export const isAllNoinline = cachedByModule((module) => {
  const isDecided = ({ attributes }: IrFunction) => attributes.some(({ name }) => /^(no|always)inline$/.test(name));
  return module.moduleFlag('frame-pointer') !== undefined && module.definitions().every(isDecided);
});

export class Policy {
  private readonly stackLimit: number;

  constructor(
    private readonly caller: IrFunction,
    private readonly threshold: number,
    private readonly ignoresNoinline: boolean,
  ) {
    this.stackLimit = callsItselfDirectly(caller) ? MAX_RECURSIVE_STACK_GROWTH : MAX_STACK_GROWTH;
  }

  /** Whether some call might inline it. */
  isWorthSimplifying(callee: IrFunction): boolean {
    return !isInterposable(callee) && !this.forbidsInlining(callee) && !this.isFarTooLarge(callee);
  }

  /** What is plain without simplifying the callee. */
  refuseAsWritten({ call, within }: Site, callee: IrFunction): Refusal | undefined {
    if (summarise(callee).callsItself) return { code: 'recursive', reason: 'it calls itself' };
    if (isInterposable(callee)) {
      return {
        code: 'interposable',
        reason: callee.linkage.isPreemptible
          ? 'it is not dso_local and the module asks for SemanticInterposition, so the loader may pick another body'
          : `its linkage is ${callee.linkage.kind}, so the linker may pick another body`,
      };
    }
    const asksHere = (name: string) => hasAttribute(call.call?.attributes, name);
    const isForbiddenHere = asksHere('noinline') && !this.ignoresNoinline;
    if (isForbiddenHere || (this.forbidsInlining(callee) && !asksHere('alwaysinline'))) {
      const suggestion = { kind: 'option', option: 'ignore-noinline', value: true } as const;
      return { code: 'noinline', reason: `${isForbiddenHere ? 'the call' : 'it'} is marked noinline`, suggestion };
    }
    if (within.includes(callee.name)) return { code: 'recursive', reason: 'the call comes from inside it' };
    if (isForced(call, callee)) return undefined;
    const graph = callGraphOf(callee.module);
    // Each copy of a function in a cycle brings the call of the next.
    if (!graph.isBelow(callee, this.caller) || (within.length > 1 && graph.isInCycle(callee)))
      return { code: 'recursive', reason: 'it is in a cycle of calls' };
    return this.isFarTooLarge(callee) ? this.tooLarge(summarise(callee).size, ALLOWANCE.usual) : undefined;
  }

  /** `body` is what would be copied. */
  refuse(site: Site, body: IrFunction): Refusal | undefined {
    const { call, stackHeld } = site;
    const { size, stack, hasLoop, callsItself, obstacle } = summarise(body);
    const reason = obstacle ?? mismatch(call, body);
    if (reason) return { code: 'unsupported', reason };
    if (isForced(call, body)) return undefined;
    if (callsItself) return { code: 'recursive', reason: 'it calls itself, through others' };
    if (stack > Math.max(0, this.stackLimit - stackHeld)) {
      const reason = `its ${stack} bytes of stack would be taken for as long as the caller runs`;
      return { code: 'large-frame', reason };
    }
    const allowance = this.allowanceAt(site, body);
    const limit = allowance * this.threshold;
    const folded = size > limit && call.args.some(isConstant) ? sizeWithArguments(body, call.args) : size;
    if (folded > limit) return this.tooLarge(folded, allowance);
    if (hasLoop && noaliasParameters(body).length === 0 && body.args.some(isNoalias)) {
      return {
        code: 'loses-noalias',
        reason: `its loops would lose what its noalias arguments promise, since it has over ${MAX_SCOPES}`,
      };
    }
    return undefined;
  }

  /** A call that came with a copy has been weighed in its own function, and the copy's size counted it as a call. */
  private allowanceAt({ call, within, isInLoop, isDoomed }: Site, callee: IrFunction): number {
    if (isMarked(call, callee, 'cold')) return ALLOWANCE.cold;
    if (within.length === 1 && isCalledOnce(callee)) return ALLOWANCE.onlyCall;
    if (isDoomed || call.next?.opcode === 'unreachable') return ALLOWANCE.cold;
    // A variable whose address goes nowhere else can then live in registers, and most of the callee's loads go.
    if (summarise(callee).isStraight && call.args.some((arg) => asOpcode(arg, 'alloca')))
      return ALLOWANCE.freesVariable;
    const isHot = (isInLoop && within.length === 1) || hasAttribute(callee.attributes, 'inlinehint');
    return isHot ? ALLOWANCE.hot : ALLOWANCE.usual;
  }

  /** `-O0` puts `noinline` on everything, and then it says nothing of the author's wishes. */
  private forbidsInlining({ attributes, module }: IrFunction): boolean {
    if (this.ignoresNoinline || !hasAttribute(attributes, 'noinline')) return false;
    return !hasAttribute(attributes, 'optnone') && !isAllNoinline(module);
  }

  private isFarTooLarge(callee: IrFunction): boolean {
    if (hasAttribute(callee.attributes, 'alwaysinline')) return false;
    const allowance = isCalledOnce(callee) ? ALLOWANCE.onlyCall : ALLOWANCE.hot;
    return summarise(callee).size > MAX_SHRINKAGE * allowance * Math.max(this.threshold, 1);
  }

  private tooLarge(size: number, allowance: number): Refusal {
    const value = Math.ceil(size / allowance);
    const limit = allowance === ALLOWANCE.usual ? 'the threshold is' : 'the threshold at this call is';
    return {
      code: 'too-large',
      reason: `it has about ${size} instructions, and ${limit} ${Math.floor(allowance * this.threshold)}`,
      suggestion: value <= MAX_THRESHOLD ? { kind: 'option', option: 'threshold', value } : undefined,
    };
  }
}
