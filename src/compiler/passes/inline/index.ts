/**
 * Replaces calls of small functions by their bodies, so that the loops around them can be optimised.
 *
 * The copy comes from the callee's lines and from the call's. `noinline` is ignored, since `-O0` puts it on everything.
 */

import { isSafepoint } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { MOVMSK_NAME } from '../../ir/masked';
import { mention } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { removeUnreachableBlocks } from '../simplify-cfg/unreachable';
import { expandCall } from './expand';
import { type Refusal, refuseInlining, summarise } from './policy';

/** The instructions, as written, that one function may gain. */
const MAX_GROWTH = 4000;
/**
 * The bytes that a frame may gain. Any function may be on the stack many times over, through calls that cannot be seen
 * here, so this is small; and smaller for one that plainly is.
 */
const MAX_STACK_GROWTH = 256;
const MAX_RECURSIVE_STACK_GROWTH = 32;
const MAX_DEPTH = 12;
const MAX_THRESHOLD = 1000;

interface Site {
  readonly call: Instruction;
  /** The names of the caller and of the functions that this call was copied out of. */
  readonly within: readonly string[];
  /** The stack that those copies hold. Copies that do not nest share theirs. */
  readonly stackHeld: number;
}

/** Calls that other passes know by name stay calls. */
function inlinableCallee(call: Instruction): IrFunction | undefined {
  const { callee } = call;
  if (callee.kind !== 'function' || callee.isDeclaration) return undefined;
  return callee.name === MOVMSK_NAME || isSafepoint(call) ? undefined : callee;
}

export const inline: FunctionPass = {
  name: 'inline',
  description: 'Replaces calls of small functions by their bodies.',
  options: {
    threshold: {
      default: 40,
      range: [0, MAX_THRESHOLD],
      description: 'The most instructions that a callee may have, not counting those that clean-up removes.',
    },
  },
  counters: { callsInlined: 'Calls replaced by the body of their callee.' },
  remarkCodes: {
    inlined: 'A call was replaced by the body of its callee.',
    'too-large': 'The callee is over the threshold.',
    'large-frame': 'The variables of the callee would make every frame of the caller much larger.',
    recursive: 'The callee calls itself, directly or through others.',
    interposable: 'The linker may replace the callee by another definition.',
    unsupported: 'The callee needs its own frame, has a protection that the caller lacks, or does not match the call.',
    'loses-noalias': 'The callee has loops that are better off with its `noalias` arguments.',
    'over-budget': 'The caller has grown as much as it may.',
  },
  run(fn, { remarks, options, count }) {
    // Last first, so that splitting a block at each of many calls moves few instructions.
    const sites = fn
      .filter(({ opcode }) => opcode === 'call' || opcode === 'invoke')
      .map((call): Site => ({ call, within: [fn.name], stackHeld: 0 }));
    const isRecursive = sites.some(({ call }) => call.callee.kind === 'function' && call.callee.name === fn.name);
    const stackLimit = isRecursive ? MAX_RECURSIVE_STACK_GROWTH : MAX_STACK_GROWTH;
    let growth = 0;
    for (let site = sites.pop(); site; site = sites.pop()) {
      const { call, within, stackHeld } = site;
      const callee = inlinableCallee(call);
      if (!callee) continue;
      const { size, length, stack } = summarise(callee);
      let refusal: Refusal | undefined = refuseInlining(
        call,
        callee,
        Number(options.threshold),
        stackLimit - stackHeld,
      );
      if (within.includes(callee.name)) refusal = { code: 'recursive', reason: 'the call comes from inside it' };
      else if (!refusal && within.length > MAX_DEPTH) {
        refusal = { code: 'over-budget', reason: `the call comes from ${MAX_DEPTH} levels of inlining` };
      } else if (!refusal && growth + length > MAX_GROWTH) {
        refusal = { code: 'over-budget', reason: `${mention(fn)} has already gained ${growth} instructions` };
      }
      if (refusal) {
        const fitsOption = refusal.code === 'too-large' && size <= MAX_THRESHOLD;
        const suggestion = fitsOption ? ({ kind: 'option', option: 'threshold', value: size } as const) : undefined;
        remarks.missed(call, refusal.code, `${mention(callee)} is not inlined: ${refusal.reason}.`, suggestion);
        continue;
      }
      // How a library is put together inside is not the user's concern.
      if (!callee.isLibrary || fn.isLibrary)
        remarks.applied(call, 'inlined', `${mention(callee)} is inlined. It has about ${size} instructions.`);
      count('callsInlined');
      growth += length;
      for (const inner of expandCall(call, callee))
        sites.push({ call: inner, within: [...within, callee.name], stackHeld: stackHeld + stack });
    }
    if (growth > 0 && fn.personality) removeUnreachableBlocks(fn);
  },
};
