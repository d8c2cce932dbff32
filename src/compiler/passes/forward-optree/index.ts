/**
 * Recomputes a value in the statement that uses it, so that no scalar ties the two statements together.
 *
 *   S1: t = b[i] * 2;           S1: t = b[i] * 2;
 *   S2: c[i] = t;         =>    S2: c[i] = b[i] * 2;
 *
 * A tree moves whole or not at all. Its definition dominates its use, so its operands have not changed in between;
 * only memory may have, and that is checked. After Polly's ForwardOpTree.
 */

import { Evolution } from '../../analysis/induction';
import { loopsOf } from '../../analysis/loops';
import { buildScop, detectScops, Region, Scop, type ScopOptions } from '../../analysis/scop';
import type { IrFunction } from '../../ir/function';
import { instructionsIn } from '../../ir/function';
import { labelOf } from '../../ir/printer';
import type { Instruction } from '../../ir/values';
import { loopLabel } from '../loops';
import type { FunctionPass, PassContext } from '../pass';
import { isVectorInstruction } from '../vectorize/analyse/instructions';
import { describeDecision, describeForwarding, describeModel } from './describe';
import { type Decision, decideAll, forwardAll } from './forwarding';
import type { ScopView } from './insight';
import { nodesOf } from './operand-tree';

export const forwardOptree: FunctionPass = {
  name: 'forward-optree',
  description: 'Recomputes operand trees where they are used, removing scalar dependences between statements.',
  after: 'Polly',
  options: {
    'known-content': { default: true, description: 'Read a value from an array element that is known to hold it.' },
    'hoist-invariant-loads': {
      default: false,
      description: 'Treat a load of something that the SCoP never writes as a parameter, usable in any statement.',
    },
    'normalize-phi': {
      default: false,
      description: 'Read a phi from an element that holds each of its incoming values.',
    },
    granularity: {
      default: 'block',
      choices: ['block', 'store'],
      description: 'Make one statement of each block, or end a statement after each store.',
    },
    'only-profitable': {
      default: true,
      description: 'Do not move a load into an inner loop, or under a condition inside a loop. Polly does both.',
    },
  },
  counters: {
    instructionsCopied: 'Speculatable instructions copied.',
    knownLoadsForwarded: 'Loads repeated in another statement.',
    reloads: 'Other values that are now read from an array element.',
    readOnlyAccessesCopied: 'Uses of a value from before the SCoP that moved with a tree.',
    operandTreesForwarded: 'Scalar reads removed.',
    statementsWithForwardedTrees: 'Statements that lost at least one scalar read.',
  },
  remarkCodes: {
    forwarded: 'A statement computes a value for itself.',
    reloaded: 'A statement reads a value from an array element that holds it.',
    'not-a-scop': 'A loop is in no SCoP, because something in it is not affine or has unknown effects.',
    'side-effects': 'The value comes from an instruction that may not run twice.',
    phi: 'The value is a phi.',
    'partial-tree': 'Some operand is a phi or has side effects. Moving the rest would leave a scalar dependence.',
    'exit-value-unknown': 'The tree needs the last value of a counter, and the trip count is unknown.',
    'reads-memory': 'The tree holds a load, and `known-content` is off.',
    'write-between': 'The element that held the value may be overwritten before the use.',
    'conditional-write': 'The element that held the value may be overwritten on some paths to the use.',
    unprofitable: 'The load would move into an inner loop, or under a condition.',
    'too-large': 'The tree, or the code between definition and use, is past the budget.',
  },
  run(fn, context) {
    const { options } = context;
    const scopOptions = {
      hoistsLoads: options['hoist-invariant-loads'] === true,
      splitsAtStores: options.granularity === 'store',
    };
    const detection = detectScops(new Evolution(fn), scopOptions);
    const vectorNests = loopsOf(fn).roots.filter(({ blocks }) => instructionsIn(blocks).some(isVectorInstruction));
    const isInVectorNest = ({ block }: Instruction) => vectorNests.some((nest) => nest.contains(block));
    const rejections = detection.rejections.map(({ at, reason }) => {
      const message = `The loop is in no SCoP, because ${reason}.`;
      // Nothing is lost in a nest that has its vectors.
      if (isInVectorNest(at)) context.remarks.note(at, 'not-a-scop', message);
      else context.remarks.missed(at, 'not-a-scop', message);
      return { message, origin: at.origin };
    });
    const plans = detection.scops.map((scop) => {
      const decisions = decideAll(scop, {
        knownContent: options['known-content'] === true,
        normalizePhi: options['normalize-phi'] === true,
        onlyProfitable: options['only-profitable'] === true,
      });
      report(scop, decisions, context);
      return { scop, decisions };
    });

    let copies: Map<Decision, Instruction[]> | undefined;
    // From the last to the first, since a SCoP's parameters may be phis that an earlier one replaces.
    const forward = () =>
      (copies ??= new Map(plans.toReversed().flatMap(({ scop, decisions }) => [...forwardAll(scop, decisions)])));
    context.explain('scops', () => {
      const scops = describeAround(fn, plans.filter(isDescribable).slice(0, MAX_DESCRIBED), scopOptions, forward);
      return { scops, rejections: rejections.slice(0, MAX_DESCRIBED), omitted: plans.length - scops.length };
    });
    forward();
  },
};

interface ForwardingPlan {
  readonly scop: Scop;
  readonly decisions: readonly Decision[];
}

function report(scop: Scop, decisions: readonly Decision[], { remarks, count }: PassContext): void {
  const changed = new Set<number>();
  for (const decision of decisions) {
    const { value, target, outcome } = decision;
    const message = describeDecision(decision, scop);
    if (outcome.action === 'refuse') {
      const isPartial = outcome.at !== value && (outcome.code === 'phi' || outcome.code === 'side-effects');
      remarks.missed(outcome.at, isPartial ? 'partial-tree' : outcome.code, message, outcome.suggestion);
      continue;
    }
    remarks.applied(value, outcome.action === 'copy' ? 'forwarded' : 'reloaded', message);
    changed.add(target.index);
    count('operandTreesForwarded');
    for (const node of nodesOf(outcome)) {
      if (node.action === 'copy') count('instructionsCopied');
      else if (node.action === 'load') count('knownLoadsForwarded');
      else if (node.action === 'reload') count('reloads');
      else if (node.action === 'leaf' && node.use === 'read-only') count('readOnlyAccessesCopied');
    }
  }
  count('statementsWithForwardedTrees', changed.size);
}

const MAX_DESCRIBED = 32;
const MAX_DESCRIBED_INSTRUCTIONS = 1000;

function isDescribable({ scop }: ForwardingPlan): boolean {
  return (
    scop.statements.reduce((size, { instructions }) => size + instructions.length, 0) <= MAX_DESCRIBED_INSTRUCTIONS
  );
}

/** Describes the SCoPs, has them forwarded, and describes them again. */
function describeAround(
  fn: IrFunction,
  plans: readonly ForwardingPlan[],
  options: ScopOptions,
  forward: () => Map<Decision, Instruction[]>,
): ScopView[] {
  const views = plans.map(({ scop, decisions }) => {
    const { loop, blocks } = scop.region;
    const trees = decisions.map(({ outcome }) =>
      outcome.action === 'refuse'
        ? []
        : [...nodesOf(outcome)].flatMap((node) => (node.action === 'leaf' ? [] : node.value)),
    );
    return {
      name: loop ? loopLabel(loop).replace(/^(?=%)/, 'Loop ') : `All of ${labelOf(fn)}`,
      origin: (blocks[0].first as Instruction).origin,
      before: describeModel(scop, decisions, trees),
      forwardings: decisions.map((decision) => describeForwarding(decision, scop)),
    };
  });
  const copies = forward();
  const evolution = new Evolution(fn);
  return plans.map(({ scop: { region }, decisions }, index) => {
    const after = buildScop(new Region(region.blocks, region.loop, evolution, options.hoistsLoads), options);
    const trees = decisions.map((decision) => copies.get(decision) ?? []);
    return {
      ...views[index],
      after: after instanceof Scop ? describeModel(after, decisions, trees) : views[index].before,
    };
  });
}
