/** Builds expressions as IR. The code has no flags, so it is poison only if one of its atoms is. */

import { exactLog2 } from '../../ir/arithmetic';
import { Builder } from '../../ir/builder';
import { intConstant, poison } from '../../ir/constants';
import { dropGuardedFacts } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { type IntType, i64, intType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Loop } from '../loops';
import { abs } from './bounds';
import type { Evolution } from './evolution';
import { type Atom, Expr, type IntFormat, limitsOf, type OperationAtom, type Term } from './expression';

export class Expander {
  private readonly built = new Map<string, Value>();
  private readonly copies = new Map<Value, Value>();

  /**
   * `scope` is a block that `evolution` knows. Whatever strictly dominates it must be available to `builder`, which
   * may move on only to places that its earlier ones dominate.
   */
  constructor(
    readonly evolution: Evolution,
    readonly builder: Builder,
    private readonly scope: Block,
  ) {}

  /** For what is invariant in `loop`. The builder is in its preheader, or in blocks added between there and the loop. */
  static before(loop: Loop, evolution: Evolution, builder: Builder): Expander {
    const expander = new Expander(evolution, builder, loop.header);
    const bound = evolution.knownTripCount(loop)?.bound;
    if (bound?.value.type.kind === 'int' && expander.isAvailable(bound.value)) {
      expander.built.set(keyOf(bound.expr, bound.value.type), bound.value);
    }
    return expander;
  }

  /** The low bits of `expr`, in any type. */
  int(whole: Expr, type: IntType): Value {
    const expr = whole.modulo(type.bits);
    if (expr.constant !== undefined) return intConstant(type, expr.constant);
    const key = keyOf(expr, type);
    const value = this.built.get(key) ?? this.sum(expr, type);
    this.built.set(key, value);
    return value;
  }

  /** The address `expr`, as an offset from `base`. See `Evolution.baseOf`. */
  pointer(expr: Expr, base: Value): Value {
    const type = intType(this.evolution.bitsOf(base));
    const offset = expr.minus(this.evolution.opaque(base, 'modular')).modulo(type.bits);
    const start = this.value(base);
    return offset.constant === 0n ? start : this.builder.offset(start, this.int(offset, type));
  }

  /** Whether `expr`, which fits 64 bits, also fits the narrower `format`. */
  fits(expr: Expr, format: IntFormat): Value {
    const { min, max } = limitsOf(format);
    return this.builder.icmp('ule', this.int(expr.minus(min), i64), max - min);
  }

  /** An invariant value, computed afresh if it is not yet available. */
  value(value: Value): Value {
    if (value.kind !== 'instruction' || this.isAvailable(value)) return value;
    let copy = this.copies.get(value);
    if (!copy) {
      const fresh = value.copy(value.operands.map((operand) => this.value(operand)));
      dropGuardedFacts(fresh);
      copy = this.builder.insert(fresh);
      this.copies.set(value, copy);
    }
    return copy;
  }

  private isAvailable(value: Value): boolean {
    if (value.kind !== 'instruction' || value.opcode === 'phi') return true;
    return this.strictlyDominates(value);
  }

  private strictlyDominates({ block }: Instruction): boolean {
    return block !== this.scope && this.evolution.dominators.dominates(block, this.scope);
  }

  private sum(expr: Expr, type: IntType): Value {
    const { builder } = this;
    if (expr.offset !== 0n) {
      const [first] = expr.terms;
      if (expr.terms.length === 1 && first.coefficient < 0n) {
        return builder.sub(intConstant(type, expr.offset), this.product(first, type));
      }
      return builder.add(this.int(expr.minus(expr.offset), type), expr.offset);
    }
    let sum: Value | undefined;
    for (const term of expr.terms.slice().sort((a, b) => Number(a.coefficient < 0n) - Number(b.coefficient < 0n))) {
      const product = this.product(term, type);
      if (term.coefficient < 0n) sum = builder.sub(sum ?? intConstant(type, 0), product);
      else sum = sum ? builder.add(sum, product) : product;
    }
    return sum as Value;
  }

  /** The term without its sign. */
  private product({ coefficient, factors }: Term, type: IntType): Value {
    const product = factors.map((atom) => this.atom(atom, type)).reduce((a, b) => this.builder.mul(a, b));
    const shift = exactLog2(abs(coefficient));
    if (shift === undefined) return this.builder.mul(product, abs(coefficient));
    return shift === 0 ? product : this.builder.binary('shl', product, shift);
  }

  private atom(atom: Atom, type: IntType): Value {
    const key = keyOf(Expr.of(atom), type);
    let value = this.built.get(key);
    if (value) return value;
    if (atom.kind === 'iteration') value = this.counter(atom.loop, type);
    else if (atom.kind !== 'value') value = this.operation(atom, type);
    else if (atom.value.type.kind === 'pointer') value = this.builder.cast('ptrtoint', this.value(atom.value), type);
    else value = this.resize(this.value(atom.value), type, true);
    this.built.set(key, value);
    return value;
  }

  private operation(atom: OperationAtom, type: IntType): Value {
    const { builder } = this;
    const { kind, operands, format } = atom;
    const own = intType(format.bits);
    if (kind === 'wrap') {
      if (format.signed || format.bits % 8 === 0) return this.resize(this.int(operands[0], own), type, format.signed);
      return builder.and(this.int(operands[0], type), (1n << BigInt(format.bits)) - 1n);
    }
    if (own !== type) return this.resize(this.atom(atom, own), type, format.signed);
    const [a, b] = operands.map((operand) => this.int(operand, own));
    if (kind !== 'div') return builder.intrinsic(`${format.signed ? 's' : 'u'}${kind}`, own, [a, b]);
    const shift = format.signed ? undefined : exactLog2(operands[1].offset);
    return shift === undefined
      ? builder.binary(format.signed ? 'sdiv' : 'udiv', a, b)
      : builder.binary('lshr', a, shift);
  }

  /** Reuses an extension that the program already has. */
  protected resize(value: Value, type: IntType, signed: boolean): Value {
    if (value.type === type) return value;
    const opcode = signed ? 'sext' : 'zext';
    let use = value.kind === 'instruction' || value.kind === 'argument' ? value.firstUse : undefined;
    for (let tries = 0; use && tries < MAX_USES_SEARCHED; tries++, use = use.next) {
      const { user } = use;
      if (user.opcode !== opcode || user.type !== type || user.flags !== 0 || !this.strictlyDominates(user)) continue;
      if (!this.evolution.hasLeftLoop(user, this.scope)) return user;
    }
    return this.builder.resize(value, type, signed);
  }

  /** The iteration number of a loop around the builder, from the loop's own counter where that is possible. */
  protected counter(loop: Loop, type: IntType): Value {
    const own = this.evolution.knownTripCount(loop)?.counter;
    if (own && (own.type.bits >= type.bits || own.staysInRange)) {
      const start = this.int(own.start, own.type);
      const [from, to] = own.step > 0n ? [start, own.phi] : [own.phi, start];
      const distance = from.kind === 'int' && from.bits === 0n ? to : this.builder.sub(to, from);
      return this.resize(distance, type, false);
    }
    const { addedCounters } = this.evolution;
    const key = `${loop.header.id} ${type.bits}`;
    const counter = addedCounters.get(key) ?? addCounter(loop, type, this.evolution);
    addedCounters.set(key, counter);
    return counter;
  }
}

const MAX_USES_SEARCHED = 16;

function keyOf(expr: Expr, type: IntType): string {
  return `${type.bits} ${expr.key}`;
}

function addCounter(loop: Loop, type: IntType, { dominators }: Evolution): Instruction {
  const { header } = loop;
  const builder = Builder.before(header.insertionPoint as Instruction);
  const counter = builder.phi(type, 'iteration');
  const next = builder.named('iteration.next', builder.add(counter, 1));
  for (const from of header.predecessors) {
    // A block that is newer than the analysis is in the loop if the older blocks that lead to it are.
    const seen = new Set([from]);
    let known: Block | undefined;
    for (const block of seen) {
      if (dominators.isReachable(block)) known ??= block;
      else if (!known) for (const predecessor of block.predecessors) seen.add(predecessor);
    }
    counter.addIncoming(known ? (loop.contains(known) ? next : intConstant(type, 0)) : poison(type), from);
  }
  return counter;
}
