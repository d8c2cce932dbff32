/**
 * Works out what a function reads, writes and captures, and whether it unwinds or returns, and says so at its calls.
 *
 *   call i32 @length(ptr %s)   =>   call i32 @length(ptr captures(none) %s) nounwind memory(argmem: read)
 *
 * It reads the function as written, in one walk, so that an edit need not simplify the whole program again.
 * After LLVM's FunctionAttrs.
 */

import { accessedPointer, isConstantVariable, isNotCapturedBy, underlyingObjects } from '../../analysis/aliasing';
import { callGraphOf } from '../../analysis/call-graph';
import { loopsOf } from '../../analysis/loops';
import { type Attribute, type Attributes, hasAttribute } from '../../ir/attributes';
import { callEffects, isSimpleAccess, mayReadMemory, mayWriteMemory } from '../../ir/effects';
import { mayUnwind } from '../../ir/exceptions';
import type { IrFunction } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import { cachedByModule, isInterposable } from '../../ir/module';
import { Flag, isFunclet } from '../../ir/opcodes';
import { type Argument, asOpcode, type CallSite, type Instruction, type Use, type Value } from '../../ir/values';
import { wholeAccessType } from '../mem2reg/accesses';
import { definedCallee } from './policy';

/** What a call may do. */
interface Behaviour {
  reads: boolean;
  writes: boolean;
  onlyArguments: boolean;
  /** It does what no `memory` attribute that we give would allow. */
  isOpaque: boolean;
  unwinds: boolean;
  returns: boolean;
}

/** What a callee keeps of a pointer. Comparing it gives away its address, but no right to the memory. */
type Capture = 'none' | 'address' | 'all';

interface Inference extends Behaviour {
  readonly captures: readonly Capture[];
}

const MAX_SLOTS_FOLLOWED = 32;
const inferencesIn = cachedByModule(() => new Map<IrFunction, Inference>());

/** The linker may pick another copy of an inline function, which was optimised less and does more. */
function isExact(fn: IrFunction): boolean {
  return !isInterposable(fn) && !/odr|available/.test(fn.linkage.kind) && !hasAttribute(fn.attributes, 'naked');
}

function exactCallee(call: Instruction): IrFunction | undefined {
  const callee = definedCallee(call);
  const matches = callee && call.call?.type === callee.signature && !call.call.bundles?.length;
  return matches && isExact(callee) ? callee : undefined;
}

class Inferrer {
  private readonly slots = new Map<Instruction, boolean>();

  constructor(private readonly fn: IrFunction) {}

  infer(): Inference {
    const { roots, irreducibleEdges } = loopsOf(this.fn);
    const all: Inference = {
      reads: false,
      writes: false,
      onlyArguments: true,
      isOpaque: false,
      unwinds: false,
      returns: roots.length === 0 && irreducibleEdges.length === 0,
      captures: this.fn.args.map((argument) => (argument.type.kind === 'pointer' ? this.captureOf(argument) : 'all')),
    };
    for (const instruction of this.fn.instructions()) {
      const { opcode } = instruction;
      if (isSimpleAccess(instruction))
        this.touch(all, accessedPointer(instruction), opcode === 'load', opcode !== 'load');
      else if (instruction.call) this.addCall(all, instruction);
      else if (opcode === 'resume' || isFunclet(opcode)) all.unwinds = all.isOpaque = true;
      else if (mayReadMemory(instruction) || mayWriteMemory(instruction)) {
        all.isOpaque = true;
        all.returns &&= !instruction.has(Flag.volatile);
      }
    }
    return all;
  }

  private addCall(all: Behaviour, call: Instruction): void {
    if (intrinsicOf(call)?.promise) return;
    const declared = callEffects(call);
    const inferred = this.inferenceFor(call);
    const known = inferred?.isOpaque ? undefined : inferred;
    all.unwinds ||= mayUnwind(call) && (inferred?.unwinds ?? true);
    all.returns &&= declared.returns || (inferred?.returns ?? false);
    all.isOpaque ||= declared.hiddenEffects && !known;
    const copiesArgument = call.call?.argumentAttributes?.some((each) => hasAttribute(each, 'byval')) ?? false;
    const reads = declared.reads && (copiesArgument || (known?.reads ?? true));
    const writes = declared.writes && (known?.writes ?? true);
    if (!reads && !writes) return;
    if (!declared.onlyArguments && !known?.onlyArguments) this.touch(all, undefined, reads, writes);
    else {
      for (const argument of call.args) {
        if (argument.type.kind === 'pointer') this.touch(all, argument, reads, writes);
        else if (argument.type.text.includes('ptr')) this.touch(all, undefined, reads, writes);
      }
    }
  }

  /** Nothing is known of a call that closes a cycle. */
  private inferenceFor(call: Instruction): Inference | undefined {
    const callee = exactCallee(call);
    return callee && callGraphOf(callee.module).isBelow(callee, this.fn)
      ? inferencesIn(callee.module).get(callee)
      : undefined;
  }

  private touch(all: Behaviour, pointer: Value | undefined, reads: boolean, writes: boolean): void {
    for (const object of (pointer && this.objectsOf(pointer)) ?? [undefined]) {
      if (object && (asOpcode(object, 'alloca') || (!writes && isConstantVariable(object)))) continue;
      all.reads ||= reads;
      all.writes ||= writes;
      all.onlyArguments &&= object?.kind === 'argument';
    }
  }

  /** A variable that holds a pointer and is only loaded and stored, as unoptimised code has for each parameter. */
  private slotAt(pointer: Value): Instruction | undefined {
    const alloca = asOpcode(pointer, 'alloca');
    if (alloca && !this.slots.has(alloca))
      this.slots.set(alloca, wholeAccessType(alloca, this.fn.module.layout)?.kind === 'pointer');
    return alloca && this.slots.get(alloca) ? alloca : undefined;
  }

  private objectsOf(start: Value): Value[] | undefined {
    const objects: Value[] = [];
    const pointers = new Set([start]);
    for (const pointer of pointers) {
      const own = underlyingObjects(pointer);
      if (!own || pointers.size > MAX_SLOTS_FOLLOWED) return undefined;
      for (const object of own) {
        const load = asOpcode(object, 'load');
        const slot = load && this.slotAt(load.operands[0]);
        if (!slot) objects.push(object);
        else for (const user of slot.users()) if (user.opcode === 'store') pointers.add(user.operands[0]);
      }
    }
    return objects;
  }

  private captureOf(argument: Argument): Capture {
    let capture: Capture = 'none';
    const derived = new Set<Argument | Instruction>([argument]);
    for (const pointer of derived) {
      for (const use of pointer.uses()) {
        const { user, index } = use;
        const slot = user.opcode === 'store' && index === 0 ? this.slotAt(user.operands[1]) : undefined;
        if (slot) for (const load of slot.users().filter(({ opcode }) => opcode === 'load')) derived.add(load);
        else if (/^(getelementptr|phi|select)$/.test(user.opcode) && user.type.kind === 'pointer') derived.add(user);
        else {
          const own = this.captureBy(use);
          if (own === 'all') return own;
          if (own === 'address') capture = own;
        }
      }
    }
    return capture;
  }

  private captureBy({ user, index }: Use): Capture {
    if (user.opcode === 'icmp') return 'address';
    if (isSimpleAccess(user)) return index === user.operands.length - 1 ? 'none' : 'all';
    if (!user.call || index >= user.args.length) return 'all';
    if (intrinsicOf(user) && callEffects(user).hiddenEffects) return 'all';
    const inferred = this.inferenceFor(user)?.captures[index] ?? 'all';
    if (inferred !== 'all' || !isNotCapturedBy(user, index)) return inferred;
    return intrinsicOf(user) ? 'none' : 'address';
  }
}

function inferenceOf(callee: IrFunction): Inference {
  const inferences = inferencesIn(callee.module);
  for (const fn of callGraphOf(callee.module).bottomUp(callee, (each) => !inferences.has(each) && isExact(each)))
    inferences.set(fn, new Inferrer(fn).infer());
  return inferences.get(callee) as Inference;
}

const attribute = (name: string, operand?: string): Attribute => ({
  name,
  text: operand ? `${name}(${operand})` : name,
});

function memoryAttribute({ reads, writes, onlyArguments, isOpaque }: Behaviour): Attribute | undefined {
  const access = `${reads ? 'read' : ''}${writes ? 'write' : ''}`;
  if (isOpaque || (writes && !onlyArguments)) return undefined;
  return attribute('memory', access === '' ? 'none' : onlyArguments ? `argmem: ${access}` : access);
}

const SAYS_MEMORY = /^(memory|readnone|readonly|writeonly|\w*memonly)$/;
const SAYS_CAPTURES = /^(captures|nocapture|returned|byval|inalloca|preallocated|swifterror)$/;
const says = (pattern: RegExp, ...lists: (Attributes | undefined)[]) =>
  lists.some((list) => list?.some(({ name }) => pattern.test(name)));

/** Adds to a call what its callee's body shows and nothing says yet. Gives whether there was anything. */
export function annotateCall(call: Instruction): boolean {
  const callee = exactCallee(call);
  if (!callee) return false;
  const site = call.call as CallSite;
  const inference = inferenceOf(callee);
  const isUnsaid = (pattern: RegExp) => !says(pattern, site.attributes, callee.attributes);
  const memory = isUnsaid(SAYS_MEMORY) && isUnsaid(/^convergent$/) ? memoryAttribute(inference) : undefined;
  const added = [
    ...(!inference.unwinds && isUnsaid(/^nounwind$/) ? [attribute('nounwind')] : []),
    ...(inference.returns && isUnsaid(/^(willreturn|noreturn)$/) ? [attribute('willreturn')] : []),
    ...(memory ? [memory] : []),
  ];
  let isChanged = added.length > 0;
  const argumentAttributes = call.args.map((_, index) => {
    const own = site.argumentAttributes?.[index] ?? [];
    const capture = inference.captures[index] ?? 'all';
    if (capture === 'all' || says(SAYS_CAPTURES, own, callee.args[index].attributes)) return own;
    isChanged = true;
    return [...own, attribute('captures', capture)];
  });
  if (!isChanged) return false;
  call.call = { ...site, attributes: [...(site.attributes ?? []), ...added], argumentAttributes };
  call.block.parent.revision++;
  return true;
}
