/** A candidate for a SCoP, and what is affine or synthesizable with respect to it. */

import { isSimpleAccess, mayWriteMemory } from '../../ir/effects';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { accessedLocation } from '../aliasing';
import type { Evolution, Expr } from '../induction';
import { comparisonsOf } from '../induction/conditions';
import { isOperation, someAtom } from '../induction/expression';
import type { Loop } from '../loops';

/** Each invariant load is compared with each write. */
const MAX_WRITES = 256;

export class Region {
  private readonly members: ReadonlySet<Block>;
  private readonly hoisted = new Map<Instruction, boolean>();
  private writes: readonly Instruction[] | undefined;

  constructor(
    /** In reverse post-order. */
    readonly blocks: readonly Block[],
    /** The loop that it is, unless it is the whole function but for the entry block. */
    readonly loop: Loop | undefined,
    readonly evolution: Evolution,
    private readonly hoistsLoads: boolean,
  ) {
    this.members = new Set(blocks);
  }

  contains(block: Block): boolean {
    return this.members.has(block);
  }

  defines(value: Value): value is Instruction {
    return value.kind === 'instruction' && this.members.has(value.block);
  }

  /** A load whose address and content stay the same throughout, so that it counts as made before the region. */
  isHoisted(value: Value): boolean {
    if (!this.hoistsLoads || !this.defines(value) || value.opcode !== 'load' || !isSimpleAccess(value)) return false;
    let answer = this.hoisted.get(value);
    if (answer === undefined) {
      const { evolution } = this;
      const location = accessedLocation(value);
      this.writes ??= this.blocks.flatMap((block) => block.instructions().filter(mayWriteMemory));
      const address = evolution.of(location.pointer, value.block);
      answer =
        this.writes.length <= MAX_WRITES &&
        !address.some((atom) => atom.kind === 'iteration' && this.contains(atom.loop.header)) &&
        this.isClosed(address) &&
        !this.writes.some((write) => evolution.aliasing.mayWrite(write, location));
      this.hoisted.set(value, answer);
    }
    return answer;
  }

  /** `value` in terms of parameters and the iteration numbers of the loops around `at`, if it can be put so. */
  synthesize(value: Value, at: Block): Expr | undefined {
    if (value.type.kind !== 'int' && value.type.kind !== 'pointer') return undefined;
    const { evolution } = this;
    if (!this.defines(value)) return evolution.of(value, at);
    let expr: Expr | undefined = evolution.of(value, value.block);
    for (let loop = evolution.loops.loopOf(value.block); expr && loop && !loop.contains(at); loop = loop.parent) {
      const ended = loop;
      if (!expr.some((atom) => atom.kind === 'iteration' && atom.loop === ended)) continue;
      const { backEdges } = evolution.tripCount(loop);
      expr = backEdges && evolution.atIteration(expr, loop, backEdges);
    }
    return expr && this.isClosed(expr) ? expr : undefined;
  }

  /** Linear in the iteration numbers. A parameter may scale one, as in `a[i*n + j]`. */
  isAffine(value: Value, at: Block): boolean {
    const expr = this.synthesize(value, at);
    return expr !== undefined && this.isLinear(expr);
  }

  /** Whether the block always goes the same way, or branches on comparisons of affine values. */
  hasAffineBranch(block: Block): boolean {
    const { opcode, operands } = block.terminator;
    if (opcode !== 'br') return block.successors.length <= 1;
    if (operands.length === 0 || !this.defines(operands[0])) return true;
    return [true, false].some((truth) => {
      const { comparisons, isWhole } = comparisonsOf(operands[0], truth);
      return (
        isWhole && comparisons.every(({ left, right }) => this.isAffine(left, block) && this.isAffine(right, block))
      );
    });
  }

  private isClosed(expr: Expr): boolean {
    return !expr.some((atom) => atom.kind === 'value' && this.defines(atom.value) && !this.isHoisted(atom.value));
  }

  private isLinear(expr: Expr): boolean {
    return expr.terms.every(({ factors }) => {
      const moving = factors.filter((factor) =>
        someAtom(factor, (atom) => atom.kind === 'iteration' && this.contains(atom.loop.header)),
      );
      const [atom] = moving;
      return moving.length < 2 && (!atom || !isOperation(atom) || atom.operands.every((part) => this.isLinear(part)));
    });
  }
}
