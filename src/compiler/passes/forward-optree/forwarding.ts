/** Plans the forwarding of every scalar that the statements of a SCoP read, and carries the plan out. */
import { Expander } from '../../analysis/induction';
import { type OperandRef, type Scop, type Statement, startOf } from '../../analysis/scop';
import { Builder } from '../../ir/builder';
import type { IntType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { foldInstruction } from '../simplify';
import { type ForwardingOptions, nodesOf, type Refusal, type TreeNode, TreePlanner } from './operand-tree';

/** One scalar that one statement reads, and what becomes of it. */
export interface Decision {
  readonly value: Instruction;
  readonly target: Statement;
  /** Empty where `value` is a phi of `target` itself. */
  readonly uses: readonly OperandRef[];
  readonly outcome: TreeNode | Refusal;
}

export function decideAll(scop: Scop, options: ForwardingOptions): Decision[] {
  const planner = new TreePlanner(scop, options);
  const decisions: Decision[] = [];
  // A phi that is read from memory no longer reads its operands.
  const reloaded = new Set<Instruction>();
  for (const target of options.normalizePhi ? scop.statements : []) {
    for (const phi of scop.phiReads(target)) {
      const outcome = planner.planPhi(phi, target);
      if (!outcome) continue;
      decisions.push({ value: phi, target, uses: [], outcome });
      reloaded.add(phi);
    }
  }
  for (const target of scop.statements) {
    for (const [value, all] of scop.scalarReads(target)) {
      const uses = all.filter(({ user }) => !reloaded.has(user));
      if (!scop.region.defines(value) || uses.length === 0) continue;
      decisions.push({ value, target, uses, outcome: planner.plan(value, target) });
    }
  }
  return decisions;
}

/** The originals stay, for `dce`. Gives the new instructions that stand for each decision's tree. */
export function forwardAll(scop: Scop, decisions: readonly Decision[]): Map<Decision, Instruction[]> {
  const expanders = new Map<Statement, Expander>();
  const made = new Map<Decision, Instruction[]>();
  const phis: [phi: Instruction, load: Value][] = [];
  for (const decision of decisions) {
    const { value, target, uses, outcome } = decision;
    if (outcome.action === 'refuse') continue;
    const start = startOf(target);
    const expander =
      expanders.get(target) ??
      new Expander(scop.region.evolution, Builder.before(start).folding(foldInstruction), target.block);
    expanders.set(target, expander);

    const built = new Map<TreeNode, Value>();
    for (const node of nodesOf(outcome)) built.set(node, build(node, built, expander));
    const replacement = built.get(outcome) as Value;
    for (const { user, index } of uses) user.setOperand(index, replacement);
    if (uses.length === 0) phis.push([value, replacement]);
    const copies = [...built].filter(([{ action }]) => action !== 'leaf' && action !== 'rebuild');
    made.set(
      decision,
      copies.map(([, copy]) => copy as Instruction),
    );
  }
  for (const [phi, load] of phis) {
    if (load.kind === 'instruction') load.name = phi.name;
    phi.replaceWith(load);
  }
  return made;
}

function build(node: TreeNode, built: ReadonlyMap<TreeNode, Value>, expander: Expander): Value {
  if (node.action === 'leaf') return node.value;
  const { builder } = expander;
  const { value } = node;
  const name = value.name && `${value.name}.fwd`;
  builder.origin = value.origin;
  if (node.action === 'rebuild') {
    const { expr, base } = node;
    return value.type.kind === 'pointer' ? expander.pointer(expr, base) : expander.int(expr, value.type as IntType);
  }
  if (node.action === 'copy') {
    const copy = value.copy(node.operands.map((operand) => built.get(operand) as Value));
    copy.name = name;
    return builder.insert(copy);
  }
  const { address, element } = node;
  const pointer = 'pointer' in address ? address.pointer : expander.pointer(address.expr, element.base);
  return builder.named(name, builder.load(value.type, pointer, element.align));
}
