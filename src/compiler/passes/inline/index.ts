/**
 * Replaces calls of small functions by their bodies, so that the loops around them can be optimised.
 *
 * It works bottom-up: what it measures and copies is a callee that has had its own calls inlined, and been simplified.
 * The copy comes from the callee's lines and from the call's. After LLVM's inliner.
 */

import { callGraphOf } from '../../analysis/call-graph';
import { dominatorsOf } from '../../analysis/dominators';
import { loopsOf } from '../../analysis/loops';
import type { Block, IrFunction } from '../../ir/function';
import { isLibraryCode } from '../../ir/library-code';
import { mention } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import type { FunctionPass, PassContext, Suggestion } from '../pass';
import { removeUnreachableBlocks } from '../simplify-cfg/unreachable';
import { annotateCall } from './effects';
import { expandCall } from './expand';
import { definedCallee, isForced, MAX_THRESHOLD, Policy, type Refusal, type Site, summarise } from './policy';

/** The instructions that one function may gain. The second limit ends a tree of `alwaysinline` that doubles at each level. */
const MAX_GROWTH = 4000;
const MAX_FORCED_GROWTH = 200_000;

/** All the calls of one callee that met the same fate share a remark. */
interface Outcome {
  readonly call: Instruction;
  readonly code: string;
  readonly sentence: (where: string) => string;
  readonly suggestion?: Suggestion;
  calls: number;
}

/** The blocks from which every path that throws nothing ends in `unreachable`. A function that always does has none. */
function doomedBlocks(fn: IrFunction): ReadonlySet<Block> {
  const doomed = new Set<Block>();
  for (const block of dominatorsOf(fn).order.toReversed()) {
    const { opcode, targets } = block.terminator;
    const onward = opcode === 'invoke' ? targets.slice(0, 1) : targets;
    if (onward.length > 0 ? onward.every((next) => doomed.has(next)) : opcode === 'unreachable') doomed.add(block);
  }
  return doomed.has(fn.entry) ? new Set() : doomed;
}

class Inliner {
  private readonly policy: Policy;
  private readonly outcomes = new Map<string, Outcome>();
  private growth = 0;

  constructor(
    private readonly fn: IrFunction,
    private readonly context: PassContext,
  ) {
    this.policy = new Policy(fn, Number(context.options.threshold), context.options['ignore-noinline'] === true);
  }

  run(calls: readonly Instruction[]): void {
    const loops = loopsOf(this.fn);
    const doomed = doomedBlocks(this.fn);
    const sites = calls.map((call): Site => {
      return {
        call,
        within: [this.fn.name],
        stackHeld: 0,
        isInLoop: loops.loopOf(call.block) !== undefined,
        isDoomed: doomed.has(call.block),
      };
    });
    // Last first, so that splitting a block at each of many calls moves few instructions.
    for (let site = sites.pop(); site; site = sites.pop()) for (const inner of this.visit(site)) sites.push(inner);
    if (this.growth > 0 && this.fn.personality) removeUnreachableBlocks(this.fn);

    const { remarks } = this.context;
    for (const { call, code, sentence, suggestion, calls } of [...this.outcomes.values()].reverse()) {
      const message = sentence(calls === 1 ? '' : ` here and at ${calls - 1} more ${calls === 2 ? 'call' : 'calls'}`);
      if (code === 'inlined') remarks.applied(call, code, message);
      else remarks.missed(call, code, message, suggestion);
    }
  }

  /** Gives the calls that the copy brings. A constant argument may make one of them direct, or its callee small. */
  private visit(site: Site): Site[] {
    const { call, within, stackHeld, isInLoop, isDoomed } = site;
    const callee = definedCallee(call);
    if (!callee) return [];
    const early = this.policy.refuseAsWritten(site, callee);
    const body = early ? callee : this.bodyOf(callee);
    const refusal = early ?? this.policy.refuse(site, body) ?? this.refuseGrowth(call, body);
    const { size, length, stack } = summarise(body);
    if (refusal) {
      const { code, reason, suggestion } = refusal;
      const sentence = (where: string) => `${mention(callee)} is not inlined${where}: ${reason}.`;
      this.record(site, callee, { call, code, sentence, suggestion, calls: 1 });
      return [];
    }
    const sentence = (where: string) => `${mention(callee)} is inlined${where}. It has about ${size} instructions.`;
    this.record(site, callee, { call, code: 'inlined', sentence, calls: 1 });
    this.context.count('callsInlined');
    this.growth += length;
    const inner = { within: [...within, callee.name], stackHeld: stackHeld + stack, isInLoop, isDoomed };
    return expandCall(call, body).map((copy) => ({ call: copy, ...inner }));
  }

  /** A callee that is still waiting for this function, in a cycle, is there only as written. */
  private bodyOf(callee: IrFunction): IrFunction {
    const { callees } = this.context;
    const graph = callGraphOf(this.fn.module);
    if (!graph.isBelow(callee, this.fn)) return callee;
    // Asking from the bottom keeps a long chain of calls from becoming as deep a recursion.
    const isWaiting = (each: IrFunction) => !callees.isSimplified(each) && this.policy.isWorthSimplifying(each);
    for (const each of graph.bottomUp(callee, isWaiting)) callees.simplified(each);
    return callees.simplified(callee);
  }

  private refuseGrowth(call: Instruction, body: IrFunction): Refusal | undefined {
    if (this.growth + summarise(body).length <= (isForced(call, body) ? MAX_FORCED_GROWTH : MAX_GROWTH))
      return undefined;
    return { code: 'over-budget', reason: `${mention(this.fn)} has already gained ${this.growth} instructions` };
  }

  private record({ within }: Site, callee: IrFunction, outcome: Outcome): void {
    const isInlined = outcome.code === 'inlined';
    // How a library is put together inside is not the user's concern.
    if (isLibraryCode(callee) && !isLibraryCode(this.fn) && (isInlined || within.length > 1)) return;
    const key = `${outcome.code} ${callee.name}`;
    const calls = 1 + (this.outcomes.get(key)?.calls ?? 0);
    this.outcomes.delete(key);
    this.outcomes.set(key, { ...outcome, calls });
  }
}

const isCall = ({ opcode }: Instruction): boolean => opcode === 'call' || opcode === 'invoke';

export const inline: FunctionPass = {
  name: 'inline',
  description: 'Replaces calls of small functions by their simplified bodies, and marks what the other calls may do.',
  after: 'LLVM',
  options: {
    threshold: {
      default: 40,
      range: [0, MAX_THRESHOLD],
      description:
        'The most instructions that a simplified callee may have. A call in a loop, or the only call of an internal function, is allowed more.',
    },
    'ignore-noinline': { default: false, description: 'Inlines functions that are marked `noinline` too.' },
    'infer-effects': {
      default: true,
      description: 'Marks each remaining call with what its callee reads, writes and captures, and whether it unwinds.',
    },
    'drop-unused': {
      default: true,
      description: 'Leaves internal and `linkonce` functions that nothing uses out of the output of a whole module.',
    },
  },
  counters: {
    callsInlined: 'Calls replaced by the body of their callee.',
    callsMarked: 'Calls that gained attributes from the body of their callee.',
  },
  remarkCodes: {
    inlined: 'A call was replaced by the body of its callee.',
    'too-large': 'The callee is over the threshold.',
    'large-frame': 'The variables of the callee would make every frame of the caller much larger.',
    noinline: 'The callee or the call is marked `noinline`.',
    recursive: 'The callee calls itself, directly or through others.',
    interposable: 'The linker may replace the callee by another definition.',
    unsupported: 'The callee needs its own frame, has a protection that the caller lacks, or does not match the call.',
    'loses-noalias': 'The callee has loops, and more `noalias` arguments than can be kept as alias scopes.',
    'over-budget': 'The caller has grown as much as it may.',
  },
  run(fn, context) {
    const calls = fn.filter((each) => isCall(each) && definedCallee(each) !== undefined);
    if (calls.length === 0) return;
    new Inliner(fn, context).run(calls);
    if (context.options['infer-effects']) context.count('callsMarked', fn.filter(isCall).filter(annotateCall).length);
  },
};
