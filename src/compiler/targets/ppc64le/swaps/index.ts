/**
 * Removes the swaps that POWER8's vector loads and stores bring with them.
 *
 *   lxvd2x a;  xxswapd a;  lxvd2x b;  xxswapd b;  vadduwm c, a, b;  xxswapd c;  stxvd2x c
 *     =>   lxvd2x a;  lxvd2x b;  vadduwm c, a, b;  stxvd2x c
 *
 * Most instructions do not care which half a lane is in, and many others have a form that makes up for it.
 * Classic mode follows LLVM's PPCVSXSwapRemoval. Placement puts the swaps that remain on a minimum cut.
 */

import { instructionSpeller } from '../../../codegen/emit/listing';
import type { MachineFunction } from '../../../codegen/machine';
import { removeDeadInstructions } from '../../../codegen/optimise/dead-code';
import type { MachinePass, Target } from '../../../codegen/target';
import type { PassContext } from '../../../passes/pass';
import { Costs } from './costs';
import { countSwaps, type Decision, decide, verdictOf } from './decide';
import { Describer } from './describe';
import { applyEdits, type Edit } from './edit';
import { swapRemovalInfo } from './info';
import type { SwapCount, SwapMode, SwapWeb, SwapWebs } from './insight';
import { Model } from './model';
import { editFor, forcedEdit, type NewRegister } from './rewrite';
import { markSymmetricValues } from './symmetry';
import { gatherWebs } from './web';

/** More than this is no picture, and would be slow to send to one. */
const MAX_DESCRIBED_NODES = 5000;

interface Handled {
  readonly model: Model;
  readonly decision: Decision;
  readonly edit: Edit | undefined;
}

export function modelsOf(fn: MachineFunction): Model[] {
  const webs = gatherWebs(fn);
  if (webs.length === 0) return [];
  const costs = new Costs(fn);
  return webs.map((web) => {
    markSymmetricValues(web);
    return new Model(web, costs);
  });
}

function editOf(model: Model, { status, plan }: Decision, newRegister: NewRegister): Edit | undefined {
  return status === 'forced' ? forcedEdit(model.web) : plan && editFor(model, plan, newRegister);
}

function sum(counts: readonly SwapCount[]): SwapCount {
  return counts.reduce((a, b) => ({ total: a.total + b.total, inLoops: a.inLoops + b.inLoops }), {
    total: 0,
    inLoops: 0,
  });
}

function describe(fn: MachineFunction, target: Target, handled: readonly Handled[], mode: SwapMode): SwapWebs {
  const describer = new Describer(instructionSpeller(target));
  const otherMode = mode === 'classic' ? 'placement' : 'classic';
  const byMode = <T>(own: T, other: T): Record<SwapMode, T> =>
    mode === 'classic' ? { classic: own, placement: other } : { classic: other, placement: own };
  const others = handled.map(({ model }) => decide(model, fn, otherMode, false));
  // The mode that did not run names registers without making them, so that looking changes nothing.
  let unusedRegister = fn.registerLimit;
  let room = MAX_DESCRIBED_NODES;

  const webs = handled.flatMap(({ model, decision, edit }, index): SwapWeb[] => {
    if (model.web.members.length > room) return [];
    room -= model.web.members.length;
    const otherEdit = editOf(model, others[index], () => unusedRegister++);
    return [
      {
        number: index + 1,
        nodes: describer.nodesOf(model),
        edges: describer.edgesOf(model),
        before: countSwaps(model, model.web.swaps),
        outcomes: byMode(
          describer.outcomeOf(model, mode, decision, edit, true),
          describer.outcomeOf(model, otherMode, others[index], otherEdit, false),
        ),
      },
    ];
  });
  return {
    mode,
    webs,
    loops: describer.loops,
    before: sum(handled.map(({ model }) => countSwaps(model, model.web.swaps))),
    after: byMode(sum(handled.map(({ decision }) => decision.after)), sum(others.map(({ after }) => after))),
    omitted: handled.length - webs.length,
  };
}

function report({ model, decision, edit }: Handled, number: number, context: PassContext): void {
  const { remarks } = context;
  const {
    status,
    after,
    obstacles: [chief],
  } = decision;
  const [first] = model.web.swaps;
  const before = countSwaps(model, model.web.swaps);
  const verdict = verdictOf(decision, before);
  const message = `Web ${number}: ${verdict[0].toLowerCase()}${verdict.slice(1)}`;
  if (decision.isOverBudget)
    remarks.note(first, 'over-budget', `Web ${number} is too tangled to cut quickly, so classic mode handles it.`);
  if (status === 'forced') remarks.applied(chief.member, 'forced', message);
  else if (edit)
    remarks.applied(chief?.member ?? first, status === 'cleared' ? 'swaps-removed' : 'swaps-reduced', message);
  else {
    const canPlace = status === 'rejected' && context.options.mode === 'classic';
    const suggestion = canPlace
      ? ({ kind: 'option', option: 'swap-removal.mode', value: 'placement' } as const)
      : undefined;
    remarks.missed(chief?.member ?? first, chief?.code ?? 'program-swap', message, suggestion);
  }

  context.count('webs');
  context.count('websRejected', Number(status === 'rejected'));
  context.count('swapsBefore', before.total);
  context.count('swapsLeft', after.total);
  context.count('swapsLeftInLoops', after.inLoops);
  context.count('instructionsRewritten', [...(edit?.replacements.values() ?? [])].filter(({ why }) => why).length);
}

/** `target` only spells instructions. It is asked for late, since the pass is a part of it. */
export const swapRemoval = (target: () => Target): MachinePass => ({
  ...swapRemovalInfo,
  run(fn, context) {
    const mode = context.options.mode as SwapMode;
    const handled = modelsOf(fn).map((model): Handled => {
      const decision = decide(model, fn, mode, context.options.unsound === true);
      return { model, decision, edit: editOf(model, decision, (registers) => fn.newRegister(registers)) };
    });
    for (const [index, web] of handled.entries()) report(web, index + 1, context);
    context.explain('swapWebs', () => describe(fn, target(), handled, mode));

    const edits = handled.flatMap(({ edit }) => edit ?? []);
    if (edits.length === 0) return;
    applyEdits(fn, edits);
    removeDeadInstructions(fn);
  },
});
