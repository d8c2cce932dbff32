/**
 * Writes what the program says of its rare paths onto its branches, where the code generator finds it.
 *
 *   br (icmp ne (llvm.expect(%x, 0)), 0), %a, %b   =>   br (icmp ne %x, 0), %a, %b, !prof !{1, 2000}
 *
 * A path that is bound to call a `cold` function is rare too. After LLVM's LowerExpectIntrinsic and BranchProbabilityInfo.
 */

import { dominatorsOf } from '../../analysis/dominators';
import { loopsOf } from '../../analysis/loops';
import { hasAttribute } from '../../ir/attributes';
import { LIKELY, setWeights, UNLIKELY, weightsOf } from '../../ir/branch-weights';
import { type Constant, isConstant } from '../../ir/constants';
import { targetFor } from '../../ir/edges';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { mention } from '../../ir/printer';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { FunctionPass, PassContext } from '../pass';
import { foldConstants } from '../simplify/fold-constants';

/** Front ends put a few casts and a compare between the hint and its branch. */
const MAX_STEPS = 4;

const isChoice = ({ opcode, targets }: Instruction): boolean =>
  (opcode === 'br' || opcode === 'switch') && targets.length > 1;

/** The branches that `value` decides, each with the block that it goes to when that is `expected`. */
function decidedBy(value: Instruction, expected: Constant, steps: number): [Instruction, Block][] {
  return value.users().flatMap((user): [Instruction, Block][] => {
    const target = isChoice(user) && targetFor(user, expected);
    if (target) return [[user, target]];
    const operands = user.operands.map((operand: Value) => (operand === value ? expected : operand));
    if (steps === 0 || user.opcode === 'phi' || user.isTerminator || !operands.every(isConstant)) return [];
    const result = foldConstants(user, operands, user.block.parent.module.layout);
    return result && isConstant(result) ? decidedBy(user, result, steps - 1) : [];
  });
}

function probabilityOf({ args }: Instruction): number | undefined {
  const stated = args.at(2);
  return stated?.kind === 'float' ? new Float64Array(BigUint64Array.of(stated.bits).buffer)[0] : undefined;
}

function followHint(hint: Instruction, { remarks, count }: PassContext): void {
  const [value, expected] = hint.operands;
  const probability = probabilityOf(hint) ?? LIKELY / (LIKELY + UNLIKELY);
  if (!(probability >= 0 && probability <= 1)) return;
  for (const [branch, likely] of expected.kind === 'int' ? decidedBy(hint, expected, MAX_STEPS) : []) {
    const { targets } = branch;
    const shareOf = (target: Block) => (target === likely ? probability : 1 - probability);
    setWeights(
      branch,
      targets.map((target) => Math.max(1, Math.round(shareOf(target) * (LIKELY + UNLIKELY)))),
    );
    count('branchesWeighted');
    remarks.applied(branch, 'expected', 'A hint says how often each way of this branch is taken.');
  }
  hint.replaceWith(value);
}

function isColdCall({ call, callee }: Instruction): boolean {
  if (!call) return false;
  return (
    hasAttribute(call.attributes, 'cold') || (callee.kind === 'function' && hasAttribute(callee.attributes, 'cold'))
  );
}

function avoidColdCalls(fn: IrFunction, { remarks, count }: PassContext): void {
  /** For a block, the cold call that it is bound to make. */
  const bound = new Map(fn.filter(isColdCall).map((call) => [call.block, call]));
  if (bound.size === 0) return;
  for (const block of dominatorsOf(fn).order.toReversed()) {
    const { terminator } = block;
    const targets = terminator.opcode === 'invoke' ? terminator.targets.slice(0, 1) : terminator.targets;
    const call = targets.map((target) => bound.get(target)).find(Boolean);
    if (!call) continue;
    if (targets.every((target) => bound.has(target))) bound.set(block, call);
    else if (isChoice(terminator) && !weightsOf(terminator)) {
      setWeights(
        terminator,
        targets.map((target) => (bound.has(target) ? UNLIKELY : LIKELY)),
      );
      count('branchesWeighted');
      const callee = call.callee.kind === 'function' ? mention(call.callee) : 'a function';
      remarks.applied(terminator, 'cold-call', `One way leads to a cold call of ${callee}, so it is taken to be rare.`);
    }
  }
}

/** `if (end == capacity) grow();`, as a vector's `push_back` has it. */
function avoidGrowing(fn: IrFunction, { remarks, count }: PassContext): void {
  const callsIn = (block: Block) => block.instructions().some((each) => each.call && intrinsicName(each) === undefined);
  for (const branch of fn.findAll('br')) {
    const { predicate, operands = [] } = (isChoice(branch) && asOpcode(branch.operands[0], 'icmp')) || {};
    const comparesFields = operands.every((operand) => operand.type.kind === 'pointer' && asOpcode(operand, 'load'));
    if ((predicate !== 'eq' && predicate !== 'ne') || !comparesFields || weightsOf(branch)) continue;
    const [equal, unequal] = predicate === 'eq' ? branch.targets : branch.targets.toReversed();
    const loops = loopsOf(fn);
    const isArm = equal.predecessors.length === 1 && loops.loopOf(equal) === loops.loopOf(branch.block);
    if (!isArm || !callsIn(equal) || callsIn(unequal) || unequal.predecessors.length > 1) continue;
    setWeights(
      branch,
      branch.targets.map((target) => (target === equal ? UNLIKELY : LIKELY)),
    );
    count('branchesWeighted');
    remarks.applied(branch, 'full-buffer', 'The call is made only when two pointers meet, which is taken to be rare.');
  }
}

export const branchWeights: FunctionPass = {
  name: 'branch-weights',
  description:
    'Marks the rare ways of branches, from `llvm.expect` and cold calls, for layout and register allocation.',
  after: 'LLVM',
  counters: { branchesWeighted: 'Branches and switches that gained `!prof` weights.' },
  remarkCodes: {
    expected: 'A branch took its weights from `llvm.expect`.',
    'cold-call': 'A way that is bound to call a `cold` function is marked as rare.',
    'full-buffer': 'A call that is made only when two pointers from memory are equal is marked as rare.',
  },
  run(fn, context) {
    if (fn.blockCount === 1) return;
    for (const hint of fn.filter((each) => intrinsicName(each)?.startsWith('expect') === true))
      followHint(hint, context);
    avoidColdCalls(fn, context);
    avoidGrowing(fn, context);
  },
};
