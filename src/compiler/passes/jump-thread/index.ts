/**
 * Gives the edges that already decide a block's branch a copy of the block, without the branch.
 *
 *   p = i < n ? &a[i] : NULL;  if (p) use(p);   =>   if (i < n) use(&a[i]);
 *
 * That is how an inlined iterator's `next` becomes a loop's test. No edge is threaded through or to a loop's header,
 * so loops keep their one entry. After LLVM's JumpThreading.
 */
import { Builder } from '../../ir/builder';
import { CloneMap } from '../../ir/clone';
import { isLifetimeMarker, isPure, isSimpleAccess } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { appended } from '../../ir/lists';
import type { Instruction, Value } from '../../ir/values';
import { blockOfUse, derivedName, SsaUpdater } from '../loops';
import type { FunctionPass, PassContext } from '../pass';
import { simplifyInstructions } from '../simplify';
import { removeUnreachableBlocks, simplifyControlFlow } from '../simplify-cfg';
import { Sweep } from '../simplify-cfg/sweep';
import { foreseeTarget } from './foresee';

export const THREADING_THRESHOLD = 6;
const MAX_ROUNDS = 4;
/** Of predecessors, and of a predecessor's targets: moving one edge costs as much as they are many. */
const MAX_FAN = 64;
/** How many blocks the search for new phis may visit, for each block of the function. */
const STEPS_PER_BLOCK = 256;

const isBranch = ({ opcode, targets }: Instruction) =>
  (opcode === 'br' || opcode === 'switch') && targets.length <= MAX_FAN;
const isHint = (instruction: Instruction) => isLifetimeMarker(instruction) || intrinsicName(instruction) === 'assume';

/** How many instructions a copy of the block would add. */
function copyCost(block: Block, limit: number): number {
  const { terminator } = block;
  let cost = 0;
  for (let at = block.first; at && at !== terminator && cost <= limit; at = at.next) {
    if (at.type.kind === 'opaque') return Infinity;
    if (at.opcode === 'phi' || isHint(at) || (at.firstUse?.user === terminator && at.hasOneUse && isPure(at))) continue;
    cost += isSimpleAccess(at) || (isPure(at) && (!at.call || intrinsicName(at))) ? 1 : Infinity;
  }
  return cost;
}

class Threader {
  readonly touched: Value[] = [];

  constructor(
    private readonly context: PassContext,
    /** What is left of the budget. */
    public steps: number,
  ) {}

  visit(block: Block, sweep: Sweep): void {
    const { terminator, predecessors } = block;
    if (!isBranch(terminator) || terminator.operands.length === 0 || sweep.isLoopHeader(block)) return;
    if (predecessors.length < 2 || predecessors.length > MAX_FAN || block.addressTaken) return;
    const limit = Number(this.context.options.threshold);
    if (copyCost(block, limit) > limit) return;
    // Two copies of a store would each need a mask, in a loop that might be vectorised.
    const keepsStore = sweep.inInnermostLoop(block) && block.instructions().some(({ opcode }) => opcode === 'store');
    if (keepsStore && block.successors.every((next) => sweep.inSameLoop(block, next))) return;

    const sourcesByTarget = new Map<Block, Block[]>();
    for (const from of predecessors) {
      const target = isBranch(from.terminator) ? foreseeTarget(block, from) : undefined;
      if (!target || target === block || sweep.isLoopHeader(target)) continue;
      sourcesByTarget.set(target, appended(sourcesByTarget.get(target), from));
    }
    for (const [target, sources] of sourcesByTarget) {
      const paths = sources.length === 1 ? 'One path' : `${sources.length} paths`;
      const message = `${paths} to this branch can go only one way, and now ${sources.length === 1 ? 'skips' : 'skip'} it.`;
      this.context.remarks.applied(terminator, 'threaded', message);
      this.context.count('edgesThreaded', sources.length);
      this.thread(block, sources, target);
    }
  }

  private thread(block: Block, sources: readonly Block[], target: Block): void {
    const copy = block.parent.addBlock(derivedName(block, 'threaded'), block);
    const map = new CloneMap();
    const originals = block.instructions().slice(0, -1);
    for (const original of originals) {
      const twin =
        original.opcode === 'phi'
          ? original.copy(
              sources.map((from) => original.incomingFrom(from)),
              original.type,
              sources,
            )
          : original.copy(original.operands.map((operand) => map.value(operand)));
      map.values.set(original, copy.insert(twin));
      this.touched.push(original, twin);
    }
    Builder.atEnd(copy, block.terminator.origin).jump(target);
    for (const phi of target.phis()) phi.addIncoming(map.value(phi.incomingFrom(block)), copy);
    for (const from of sources) {
      for (const phi of block.phis()) phi.removeIncoming(from);
      from.terminator.replaceTarget(block, copy);
    }
    for (const original of originals) {
      const uses = original.uses().filter((use) => blockOfUse(use) !== block);
      if (uses.length === 0) continue;
      const updater = new SsaUpdater(original, (at) => {
        this.steps--;
        return at === block ? original : at === copy ? map.value(original) : undefined;
      });
      for (const use of uses) {
        use.user.setOperand(use.index, updater.atEnd(blockOfUse(use)));
        this.touched.push(use.user);
      }
      updater.finish();
    }
  }
}

export const jumpThread: FunctionPass = {
  name: 'jump-thread',
  description: 'Copies a small block for the paths that already decide its branch, so that they skip the test.',
  after: 'LLVM',
  options: {
    threshold: {
      default: THREADING_THRESHOLD,
      range: [0, 100],
      description: 'The most instructions to copy for one branch.',
    },
  },
  counters: { edgesThreaded: 'Edges that now skip a branch.' },
  remarkCodes: {
    threaded: 'Some paths to a branch decide it, and go straight to its target.',
    budget: 'The function has so many such branches that the rest are left.',
  },
  run(fn, context) {
    const threader = new Threader(context, STEPS_PER_BLOCK * fn.blockCount);
    for (let round = 0; round < MAX_ROUNDS && threader.steps > 0; round++) {
      const sweep = new Sweep(fn);
      const { revision } = fn;
      for (const block of sweep.order) {
        threader.visit(block, sweep);
        if (threader.steps > 0) continue;
        context.remarks.missed(block.terminator, 'budget', 'Threading stops here, to keep compiling quick.');
        break;
      }
      if (fn.revision === revision) return;
      removeUnreachableBlocks(fn);
      simplifyInstructions([...fn.findAll('phi'), ...threader.touched.splice(0)]);
      simplifyControlFlow(fn, () => {});
    }
  },
};
