/**
 * Uses what earlier branches and assumptions have shown, and finds constants that go round a loop.
 *
 *   if (i < n) { if (i >= n) fail(); a[i] = 0; }   =>   if (i < n) a[i] = 0;
 *
 * After LLVM's SCCP and CorrelatedValuePropagation.
 */
import { dominatorsOf } from '../../analysis/dominators';
import { Facts } from '../../analysis/facts';
import { loopsOf } from '../../analysis/loops';
import { Builder } from '../../ir/builder';
import { booleanConstant } from '../../ir/constants';
import type { Block, IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import type { IntPredicate } from '../../ir/opcodes';
import { mention } from '../../ir/printer';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { FunctionPass, PassContext } from '../pass';
import { simplifyInstructions } from '../simplify';
import { simplifyControlFlow } from '../simplify-cfg';
import { chooseOnEdge, chosenAt } from './choices';
import { findConstants, MAX_PHI_WIDTH } from './constants';

/** A decided compare may simplify the condition of a branch, which then shows more. */
const MAX_ROUNDS = 4;

/** When each gives its first operand. */
const choosers: Readonly<Record<string, IntPredicate>> = { smin: 'sle', smax: 'sge', umin: 'ule', umax: 'uge' };

class Propagation {
  /** What a change may have made simpler or dead. */
  readonly touched: Value[] = [];
  private facts = new Facts();

  constructor(private readonly context: PassContext) {}

  replaceConstants(fn: IrFunction): void {
    for (const [instruction, constant] of findConstants(fn)) {
      if (instruction.opcode === 'phi') {
        const message = `${mention(instruction)} has the same value on every path that can run.`;
        this.context.remarks.applied(instruction, 'constant', message);
      }
      this.context.count('constantsFound');
      this.replace(instruction, constant);
    }
  }

  walk(fn: IrFunction): void {
    const tree = dominatorsOf(fn);
    const facts = new Facts(tree);
    this.facts = facts;
    /** By block id. */
    const knownAtExit = new Array<number>(fn.blockIdLimit).fill(0);
    for (const block of tree.preOrder()) {
      const parent = tree.immediateDominator(block);
      if (parent) {
        facts.forgetSince(knownAtExit[parent.id]);
        const isOnlyWayIn = block.predecessors.every((from) => from === parent || tree.dominates(block, from));
        if (isOnlyWayIn) facts.learnEdge(parent, block);
      }
      this.visit(block);
      knownAtExit[block.id] = facts.size;
    }
  }

  private visit(block: Block): void {
    for (const instruction of block.instructions()) {
      if (instruction.opcode === 'phi') continue;
      if (this.facts.size > 0) {
        for (let index = 0; index < instruction.operands.length; index++) this.narrowOperand(instruction, index);
        const simpler = this.simpler(instruction);
        if (simpler) this.replace(instruction, simpler);
      }
      if (instruction.parent) this.facts.learnAssumption(instruction);
    }
    if (block.terminator.targets.length > MAX_PHI_WIDTH) return;
    // A constant would gain a phi nothing, and cost a move.
    for (const successor of block.successors) {
      if (successor.first?.opcode !== 'phi' || successor.predecessors.length > MAX_PHI_WIDTH) continue;
      for (const [phi, old] of chooseOnEdge(block, successor, this.facts)) {
        this.context.count('usesReplaced');
        this.touched.push(old, phi.incomingFrom(block), phi);
      }
    }
  }

  private narrowOperand(user: Instruction, index: number): void {
    const operand = user.operands[index];
    if (operand.kind !== 'instruction' && operand.kind !== 'argument') return;
    const value = this.knownValue(operand, user) ?? chosenAt(operand, user, this.facts);
    if (!value) return;
    this.context.count('usesReplaced');
    this.touched.push(user.operands[index], value, user);
    user.setOperand(index, value);
  }

  /** A compare from another block may be decided here, though it was not there. */
  private knownValue(value: Value, user: Instruction): Value | undefined {
    const compare = asOpcode(value, 'icmp');
    return (
      this.facts.constantOf(value) ??
      (compare && compare.parent !== user.parent ? this.answer(compare, user) : undefined)
    );
  }

  private answer(compare: Instruction, at: Instruction): Value | undefined {
    const answer = this.facts.decideIfInformed(
      compare.predicate as IntPredicate,
      compare.operands[0],
      compare.operands[1],
    );
    if (answer === undefined) return undefined;
    this.context.count('comparesDecided');
    this.context.remarks.applied(at, 'decided', `The tests before it show that ${mention(compare)} is ${answer} here.`);
    return booleanConstant(answer);
  }

  private simpler(instruction: Instruction): Value | undefined {
    const { opcode, operands, type } = instruction;
    if (type.kind !== 'int') return undefined;
    const [x, y] = operands;
    if (opcode === 'icmp') return this.answer(instruction, instruction);
    let simpler: Value | undefined;
    if (opcode === 'sdiv' || opcode === 'srem') {
      if (!operands.every((operand) => this.facts.rangesOf(operand).signed.min >= 0n)) return undefined;
      simpler = Builder.before(instruction).binary(opcode === 'sdiv' ? 'udiv' : 'urem', x, y, instruction.flags);
    } else if (opcode === 'call' && Object.hasOwn(choosers, intrinsicName(instruction) ?? '')) {
      const predicate = choosers[intrinsicName(instruction) as string];
      simpler = this.facts.decideIfInformed(predicate, x, y)
        ? x
        : this.facts.decideIfInformed(predicate, y, x)
          ? y
          : undefined;
    }
    if (simpler) this.context.count('operationsNarrowed');
    return simpler;
  }

  private replace(instruction: Instruction, value: Value): void {
    for (const each of [value, ...instruction.operands, ...instruction.users()]) this.touched.push(each);
    instruction.replaceWith(value);
  }
}

export const propagate: FunctionPass = {
  name: 'propagate',
  description: 'Propagates constants and ranges, and decides the tests that earlier ones imply.',
  after: 'LLVM',
  counters: {
    constantsFound: 'Values that are constant on every path that can run.',
    comparesDecided: 'Compares that earlier branches or assumptions decide.',
    usesReplaced: 'Operands whose value a branch has revealed.',
    operationsNarrowed: 'Signed divisions made unsigned, and minimums and maximums with a known winner.',
  },
  remarkCodes: {
    constant: 'A variable never changes on the paths that can run.',
    decided: 'A compare, such as a bounds check, has a known answer.',
  },
  run(fn, context) {
    const propagation = new Propagation(context);
    // Without a cycle, folding finds the same constants.
    const { roots, irreducibleEdges } = loopsOf(fn);
    if (roots.length + irreducibleEdges.length > 0) propagation.replaceConstants(fn);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      propagation.walk(fn);
      if (propagation.touched.length === 0) return;
      simplifyInstructions(propagation.touched.splice(0));
      if (fn.blocks().some(isDecided)) simplifyControlFlow(fn, () => {});
    }
  },
};

const isDecided = ({ terminator }: Block) => terminator.targets.length > 1 && terminator.operands[0]?.kind === 'int';
