/**
 * Rewrites instructions, one at a time, into simpler or canonical ones until no rule applies.
 *
 *   trunc (select (icmp sgt %sum, 255), 255, %sum)   =>   llvm.uadd.sat(%a, %b)
 *
 * No rule adds or removes a block or an edge. After LLVM's InstCombine.
 */

import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { isTriviallyDead } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { instructionsIn } from '../../ir/function';
import { mergeOrigins } from '../../ir/origin';
import { type Instruction, newMark, type Value } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { castRules } from './cast';
import { compareRules } from './compare';
import { floatRules } from './float';
import { foldInstruction } from './fold';
import { integerRules } from './integer';
import { libraryRules } from './library';
import { openMachineIntrinsic } from './machine-intrinsics';
import { type Rule, ruleKey } from './match';
import { memoryRules } from './memory';
import { minMaxRules } from './min-max';
import { packedRules } from './packed';
import { pointerRules } from './pointer';
import { selectRules } from './select';
import { vectorRules } from './vector';

export { foldInstruction };

const rulesByKey = new Map<string, readonly Rule[]>();
for (const set of [
  integerRules,
  compareRules,
  minMaxRules,
  castRules,
  selectRules,
  floatRules,
  vectorRules,
  memoryRules,
  packedRules,
  pointerRules,
]) {
  for (const [key, rules] of Object.entries(set)) rulesByKey.set(key, (rulesByKey.get(key) ?? []).concat(rules));
}

const otherCallRules: readonly Rule[] = [openMachineIntrinsic, ...libraryRules];

/** Only unreachable code, where an instruction may use itself, keeps the rules going this long. */
const MAX_REWRITES_OF_ONE_SOURCE = 64;

/** No rule looks further below an operand. */
const ABSORBED_DEPTH = 2;

class Simplifier {
  rewritten = 0;
  erased = 0;
  private readonly stack: Instruction[] = [];
  private readonly pending = newMark();
  private readonly visited = newMark();
  private budget = 0;
  private builder: Builder | undefined = undefined;
  /** Those that the visited instruction came with. */
  private readonly operands: Value[] = [];
  private operandCount = 0;
  private firstNewId = Number.POSITIVE_INFINITY;

  /** Whatever a rule builds is folded at once, and visited next. */
  private readonly built: Instruction[] = [];

  run(instructions: readonly Value[]): this {
    for (let index = instructions.length - 1; index >= 0; index--) this.push(instructions[index]);
    for (let next = this.stack.pop(); next && this.rewritten <= this.budget; next = this.stack.pop()) {
      next.mark = this.visited;
      if (next.parent) this.visit(next, next.parent.parent);
    }
    return this;
  }

  private fold(instruction: Instruction, fn: IrFunction): Value | undefined {
    const folded = foldInstruction(instruction, fn);
    if (!folded) this.built.push(instruction);
    this.firstNewId = Math.min(this.firstNewId, instruction.id);
    return folded;
  }

  private push(value: Value): void {
    if (value.kind !== 'instruction' || value.mark === this.pending) return;
    if (value.id < this.firstNewId && value.mark !== this.visited) this.budget += MAX_REWRITES_OF_ONE_SOURCE;
    value.mark = this.pending;
    this.stack.push(value);
  }

  /** Losing a use may leave an operand dead, or let its one remaining user absorb it. */
  private releaseOperands(): void {
    for (let index = 0; index < this.operandCount; index++) {
      const operand = this.operands[index];
      if (operand.kind !== 'instruction') continue;
      if (!operand.firstUse) this.pushNow(operand);
      else if (operand.hasOneUse) this.push(operand.firstUse.user);
    }
  }

  /** What a rule has made also comes from the operands that it has left unused, and from those that only they use. */
  private inherit(heir: Instruction): void {
    const absorb = (value: Instruction, depth: number): void => {
      if (value.opcode === 'load' || value.opcode === 'phi') return;
      heir.origin = mergeOrigins(heir.origin, value.origin);
      for (const operand of depth > 0 ? value.operands : []) {
        if (operand.kind === 'instruction' && operand.hasOneUse) absorb(operand, depth - 1);
      }
    };
    for (let index = 0; index < this.operandCount; index++) {
      const operand = this.operands[index];
      if (operand.kind === 'instruction' && !operand.firstUse) absorb(operand, ABSORBED_DEPTH);
    }
  }

  private pushNow(instruction: Instruction): void {
    if (instruction.mark === this.pending) instruction.mark = this.visited;
    this.push(instruction);
  }

  private visit(instruction: Instruction, fn: IrFunction): void {
    this.operandCount = 0;
    for (const operand of instruction.operands) this.operands[this.operandCount++] = operand;
    if (isTriviallyDead(instruction)) {
      instruction.erase();
      this.releaseOperands();
      this.erased++;
      return;
    }
    const rules = rulesByKey.get(ruleKey(instruction)) ?? (instruction.call && otherCallRules);
    let result = foldInstruction(instruction, fn);
    if (result === instruction) return;
    if (!result && rules) {
      this.builder =
        this.builder?.moveBefore(instruction) ??
        Builder.before(instruction).folding((made, own) => this.fold(made, own));
      for (let index = 0; !result && index < rules.length; index++) result = rules[index](instruction, this.builder);
    }
    if (!result) return;

    this.rewritten++;
    // A rule may have changed only a flag or a predicate.
    fn.revision++;
    for (let use = instruction.firstUse; use; use = use.next) this.push(use.user);
    if (result === instruction) this.push(instruction);
    else instruction.replaceWith(result);
    if (result.kind === 'instruction' && (result === instruction || result.id > instruction.id)) this.inherit(result);
    for (let made = this.built.pop(); made; made = this.built.pop()) this.push(made);
    this.releaseOperands();
  }
}

/**
 * Simplifies these instructions, and those that a change affects, and erases any of them that is dead.
 * That includes phis with one incoming value. Gives the number of changes.
 */
export function simplifyInstructions(worklist: readonly Value[]): number {
  const { rewritten, erased } = new Simplifier().run(worklist);
  return rewritten + erased;
}

/** Simplifies every reachable instruction, definitions before their uses. */
export function simplifyFunction(fn: IrFunction): { rewritten: number; erased: number } {
  return new Simplifier().run(instructionsIn(dominatorsOf(fn).order));
}

export const simplify: FunctionPass = {
  name: 'simplify',
  description: 'Folds constants, applies identities, narrows arithmetic and finds min, max, abs and saturation.',
  after: 'LLVM',
  counters: {
    instructionsRewritten: 'Instructions replaced by simpler ones.',
    instructionsErased: 'Instructions erased because nothing used them.',
  },
  run(fn, { count }) {
    const { rewritten, erased } = simplifyFunction(fn);
    count('instructionsRewritten', rewritten);
    count('instructionsErased', erased);
  },
};
