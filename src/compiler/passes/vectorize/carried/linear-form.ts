/** An integer's next value as a linear function of header phis, in arithmetic that wraps. */
import { Expr } from '../../../analysis/induction';
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import type { IntType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { VectorBody } from '../widen/body';
import { buildVector } from '../widen/lanes';
import type { CarriedValues } from './recipe';

export interface LinearForm {
  /** An invariant for each of the phis that were asked about. */
  readonly multipliers: readonly Expr[];
  /** It depends on none of them. */
  readonly rest: Expr;
}

export function linearForm(
  phi: Instruction,
  variables: readonly Instruction[],
  values: CarriedValues,
): LinearForm | undefined {
  const { control, evolution } = values;
  if (phi.type.kind !== 'int' || phi.type.bits < 8 || variables.some(({ type }) => type !== phi.type)) return undefined;
  const cycle = values.cycleOf(phi);
  if (cycle.size === 0 || values.phis.some((other) => other !== phi && cycle.has(other))) return undefined;
  const dependents = new Set(variables.flatMap((variable) => [...values.dependentsOf(variable)]));
  const next = evolution.of(control.nextOf(phi), control.header);
  const withOnly = (kept?: Instruction, value = 0n): Expr =>
    next.substitute((atom) =>
      atom.kind === 'value' && variables.includes(atom.value as Instruction)
        ? Expr.of(atom.value === kept ? value : 0n)
        : undefined,
    );
  const rest = withOnly();
  const multipliers = variables.map((variable) => withOnly(variable, 1n).minus(rest));
  const whole = multipliers.reduce(
    (sum, multiplier, index) => sum.plus(multiplier.times(evolution.opaque(variables[index], 'modular'))),
    rest,
  );
  const isLinear =
    whole.equals(next) &&
    !rest.some((atom) => atom.kind === 'value' && dependents.has(atom.value as Instruction)) &&
    multipliers.every((multiplier) => !multiplier.some((atom) => evolution.varies(atom, control.loop)));
  return isLinear ? { multipliers, rest } : undefined;
}

/** The powers of a multiplier, computed before the loop. */
export class Powers {
  private readonly known = new Map<number, Value>();
  private readonly builder: Builder;

  constructor(
    multiplier: Expr,
    type: IntType,
    private readonly body: VectorBody,
  ) {
    this.builder = body.frame.outside;
    // The first iteration does not depend on it.
    this.known.set(0, intConstant(type, 1)).set(1, this.builder.freeze(body.frame.expand(multiplier, type)));
  }

  of(exponent: number): Value {
    const half = exponent >> 1;
    const power = this.known.get(exponent) ?? this.builder.mul(this.of(half), this.of(exponent - half));
    this.known.set(exponent, power);
    return power;
  }

  splat(exponent: number): Value {
    return this.body.broadcast(this.of(exponent));
  }

  vector(exponents: readonly number[]): Value {
    return buildVector(
      this.builder,
      exponents.map((exponent) => this.of(exponent)),
    );
  }
}
