/** The one test before a nest: that arrays are apart, that rows are long enough, and that no index wraps around. */
import type { Atom, Expander } from '../../analysis/induction';
import { Expr } from '../../analysis/induction';
import { abs, type Bounds } from '../../analysis/induction/bounds';
import type { Assumed, Condition, Nest, NestAccess } from '../../analysis/nest';
import { declareScope, scopesOf, setScopes } from '../../ir/alias-scopes';
import type { Builder } from '../../ir/builder';
import { booleanConstant } from '../../ir/constants';
import { i64, intType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';

const MAX_SEPARATIONS = 24;
/** Sums of terms below this do not overflow, so the test computes with true integers. */
const TERM_BITS = 58;

const isAddress = (atom: Atom): boolean => atom.kind === 'value' && atom.value.type.kind === 'pointer';

export class RunTimeTests {
  /** Each store, with an access that is tested to be apart from it. */
  readonly separated: (readonly [NestAccess, NestAccess])[] = [];
  /** Whether something was assumed that is never so. */
  isHopeless = false;
  /** By all but their constants. */
  private readonly conditions = new Map<string, Condition>();
  /** The most bits that a factor may have. */
  private readonly widths = new Map<Atom, { readonly bits: number; readonly signed: boolean }>();
  private readonly bounds: Bounds;
  private separations = 0;

  constructor({ evolution, roots }: Nest) {
    this.bounds = evolution.boundsAt(roots[0].header);
  }

  get isEmpty(): boolean {
    return this.conditions.size === 0;
  }

  /** For a verdict. */
  describe(): string[] {
    return [
      ...(this.separations > 0 ? ['the arrays are apart'] : []),
      ...(this.conditions.size > this.separations
        ? ['each subscript stays in its row, and no index wraps around']
        : []),
    ];
  }

  assume(assumes: readonly Expr[]): void {
    for (const expr of assumes) {
      if (this.bounds.isAtLeast(expr, 0n)) continue;
      this.isHopeless ||= this.bounds.isAtMost(expr, -1n);
      this.add([expr]);
    }
  }

  /** False if there are too many such tests already. */
  separate(a: NestAccess, b: NestAccess, { value, assumes }: Assumed<Condition>): boolean {
    if (this.separations === MAX_SEPARATIONS) return false;
    this.assume(assumes);
    if (value.some((room) => this.bounds.isAtLeast(room, 0n) && !room.some(isAddress))) return true;
    this.separations += Number(this.add(value));
    this.separated.push(a.isWrite ? [a, b] : [b, a]);
    return true;
  }

  /** Conditions that differ only in constants become the strictest. True if it is a new one. */
  private add(given: Condition): boolean {
    const keyOf = (expr: Expr) => expr.minus(expr.offset).key;
    const condition = given.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    const key = condition.map(keyOf).join();
    const known = this.conditions.get(key);
    this.conditions.set(
      key,
      condition.map((expr, index) => (known && known[index].offset < expr.offset ? known[index] : expr)),
    );
    if (!known) for (const expr of condition) this.limitFactors(expr);
    return !known;
  }

  private limitFactors({ terms, offset }: Expr): void {
    this.isHopeless ||= abs(offset) >> BigInt(TERM_BITS) > 0n;
    for (const term of terms) {
      const { coefficient, factors } = term;
      if (factors.some(isAddress)) continue;
      if (this.bounds.fits(Expr.sum(0n, [term]), { bits: TERM_BITS, signed: true })) continue;
      const bits = Math.floor((TERM_BITS - abs(coefficient).toString(2).length) / factors.length);
      this.isHopeless ||= bits < 4;
      for (const atom of factors) {
        const signed = !this.bounds.isAtLeast(Expr.of(atom), 0n);
        this.widths.set(atom, { bits: Math.min(bits, this.widths.get(atom)?.bits ?? bits), signed });
      }
    }
  }

  /** An `i1`. Each part is frozen, since the bounds of a loop that does not run may be poison. */
  build(expander: Expander): Value {
    const { builder } = expander;
    const areSmall = [...this.widths].map(([atom, { bits, signed }]) => {
      const type = intType(Math.max(64, atom.kind === 'iteration' ? 0 : atom.format.bits));
      const limit = 1n << BigInt(bits);
      const value = expander.int(Expr.of(atom), type);
      return signed ? builder.icmp('ult', builder.add(value, limit), 2n * limit) : builder.icmp('ult', value, limit);
    });
    const hold = [...this.conditions.values()].map((condition) =>
      condition.map((expr) => builder.icmp('sge', expander.int(expr, i64), 0)).reduce((a, b) => builder.or(a, b)),
    );
    const parts = [...areSmall, ...hold].map((part) => builder.freeze(part));
    return parts.length > 0 ? parts.reduce((a, b) => builder.and(a, b)) : booleanConstant(true);
  }

  /** Tells later passes what the test has shown, by alias scopes that start at `builder`. */
  record(builder: Builder, copiesOf: (original: Instruction) => readonly Instruction[]): void {
    if (this.separated.length === 0) return;
    const table = builder.fn.module.metadata;
    const domain = table.selfReferential([]);
    for (const store of new Set(this.separated.map(([written]) => written))) {
      const pairs = this.separated.filter(([written]) => written === store);
      const scope = table.selfReferential([domain]);
      declareScope(scope, builder);
      for (const copy of copiesOf(store.instruction))
        setScopes(copy, 'alias.scope', [...scopesOf(copy, 'alias.scope'), scope]);
      for (const copy of pairs.flatMap(([, other]) => copiesOf(other.instruction)))
        setScopes(copy, 'noalias', [...scopesOf(copy, 'noalias'), scope]);
    }
  }
}
