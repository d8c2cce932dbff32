/** The loads and stores of a loop nest, with their addresses and domains as polynomials in its iteration numbers. */
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { accessedLocation } from '../aliasing';
import { type Atom, type Evolution, Expr } from '../induction';
import { isOperation, limitsOf } from '../induction/expression';
import type { Loop } from '../loops';

/** An expression that is right only if each of `assumes` is not negative. Those are invariant in the nest. */
export interface Assumed<T = Expr> {
  readonly value: T;
  readonly assumes: readonly Expr[];
}

/** Where something runs. */
export interface Place {
  readonly block: Block;
  /** Those of the nest that are around it, outermost first. */
  readonly loops: readonly Loop[];
}

export interface NestAccess extends Place {
  readonly instruction: Instruction;
  /** In program order. */
  readonly position: number;
  readonly isWrite: boolean;
  /** In bytes. */
  readonly size: number;
  readonly pointer: Value;
  readonly base: Value;
  readonly address: Assumed;
}

/** The least and the greatest value, both invariant in the nest. */
export interface Extremes {
  readonly low: Expr;
  readonly high: Expr;
}

export class Nest {
  readonly accesses: readonly NestAccess[];
  private readonly limits = new Map<Loop, Assumed | undefined>();

  /** `roots` is one loop, or neighbours that would be fused. `blocks` are theirs, in program order. */
  constructor(
    readonly roots: readonly Loop[],
    blocks: readonly Block[],
    readonly evolution: Evolution,
  ) {
    for (const block of blocks) evolution.tripCount(evolution.loops.loopOf(block) as Loop);
    this.accesses = blocks
      .flatMap((block) => block.instructions())
      .filter(({ opcode }) => opcode === 'load' || opcode === 'store')
      .map((instruction, position) => {
        const { pointer, size = 0 } = accessedLocation(instruction);
        const place = this.placeOf(instruction.block);
        const address = this.unwrap(evolution.of(pointer, place.block), place);
        const base = evolution.baseOf(pointer, place.block);
        return {
          ...place,
          instruction,
          position,
          isWrite: instruction.opcode === 'store',
          size,
          pointer,
          base,
          address,
        };
      });
  }

  placeOf(block: Block): Place {
    const loops: Loop[] = [];
    const depth = this.roots[0].depth;
    for (let loop = this.evolution.loops.loopOf(block); loop && loop.depth >= depth; loop = loop.parent)
      loops.unshift(loop);
    return { block, loops };
  }

  varies = (atom: Atom): boolean => this.roots.some((root) => this.evolution.varies(atom, root));

  /** What the iteration number of a loop, in the nest or around it, never exceeds. */
  limitOf(loop: Loop): Assumed | undefined {
    if (!this.limits.has(loop)) {
      const [limit] = this.evolution.tripCount(loop).limits;
      const { block, loops } = this.placeOf(loop.header);
      this.limits.set(loop, limit && this.unwrap(limit, { block, loops: loops.slice(0, -1) }));
    }
    return this.limits.get(loop);
  }

  /** Bounds on `expr` over all the iterations of `place`, from the innermost loop out, so that triangles are exact. */
  extremes(expr: Expr, place: Place): Assumed<Extremes> | undefined {
    const assumes: Expr[] = [];
    const low = this.greatest(expr.times(-1n), place, assumes)?.times(-1n);
    const high = low && this.greatest(expr, place, assumes);
    return low && high && { value: { low, high }, assumes };
  }

  private greatest(expr: Expr, { block, loops }: Place, assumes: Expr[]): Expr | undefined {
    const bounds = this.evolution.boundsAt(block);
    let rest = expr;
    for (const loop of loops.toReversed()) {
      const { start, step } = this.evolution.split(rest, loop) ?? {};
      if (!start || !step) return undefined;
      rest = start;
      if (bounds.isAtMost(step, 0n)) continue;
      if (!bounds.isAtLeast(step, 0n)) {
        // A size of unknown sign is taken to be positive.
        if (step.some(this.varies)) return undefined;
        const rises = step.terms[step.terms.length - 1].coefficient > 0n;
        assumes.push(rises ? step : step.times(-1n));
        if (!rises) continue;
      }
      const limit = this.limitOf(loop);
      if (!limit) return undefined;
      assumes.push(...limit.assumes);
      rest = start.plus(step.times(limit.value));
    }
    return rest.some(this.varies) ? undefined : rest;
  }

  /** Takes an index of 32 bits not to wrap around, and settles the minima and maxima that the place decides. */
  private unwrap(expr: Expr, place: Place): Assumed {
    const bounds = this.evolution.boundsAt(place.block);
    const assumes: Expr[] = [];
    const plain = (atom: Atom): Expr | undefined => {
      if (!isOperation(atom) || atom.kind === 'div') return undefined;
      const { kind, format } = atom;
      const known = assumes.length;
      const operands = atom.operands.map((operand) => operand.substitute(plain));
      const [a, b] = operands;
      const fits = operands.every((operand) => bounds.fits(operand, format));
      if (fits && kind === 'wrap') return a;
      if (fits && bounds.isAtLeast(a.minus(b), 0n)) return kind === 'max' ? a : b;
      if (fits && bounds.isAtLeast(b.minus(a), 0n)) return kind === 'max' ? b : a;
      const range = kind === 'wrap' && format.bits >= 32 && this.varies(atom) && this.extremes(a, place);
      const { min, max } = limitsOf(format);
      // No test in 64 bits can reach the ends of a wider index, so a part of its range must do.
      const [least, most] = format.bits > 32 ? [min >> 8n, max >> 8n] : [min, max];
      if (!range || bounds.isAtMost(range.value.low, least - 1n)) {
        assumes.length = known;
        return undefined;
      }
      assumes.push(...range.assumes, range.value.low.minus(least), Expr.of(most).minus(range.value.high));
      return a;
    };
    return { value: expr.substitute(plain), assumes };
  }
}
