/** Vector rules are written once, for a unit: SSE, or AVX2 at 128 or 256 bits. */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { type MachineType, mt, vectorOf } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, type Rule, rule, type Selector } from '../../../codegen/rules';
import { type ByWidth, bitsOf, type Encoding, laneWidths, type VectorFamily } from '../rows/vector-family';
import type { FloatKind } from '../rows/vector-float';
import type { Twins } from '../rows/vector-integer';
import { emitFolded } from './operands';

/** A value that is already selected, or not yet. */
export type Source = Node | Reg;

/** Immediates for `pblendw`. */
export const Blend = { oddHalfwords: 0xaa, oddWords: 0xcc, upperDoubleword: 0xf0 } as const;
/** Immediates for `pshufd`, `shufps` and `vpermq`. A 256-bit pack leaves its quarters in the order 0, 2, 1, 3. */
export const Order = { even: 0x88, odd: 0xf5, upperPair: 0xee, middleExchanged: 0xd8 } as const;

export class Unit {
  readonly bits: number;
  readonly isAvx: boolean;
  readonly isWide: boolean;
  readonly ints: readonly MachineType[];
  readonly floats: readonly MachineType[];
  readonly vectors: readonly MachineType[];
  /** Scalar floats live in the 128-bit registers. */
  readonly floatsAndScalars: readonly MachineType[];
  /** The 128-bit unit of the same target. */
  readonly narrow: Unit;

  constructor(readonly encoding: Encoding) {
    this.bits = bitsOf(encoding);
    this.isAvx = encoding !== 'sse';
    this.isWide = encoding === 'vex256';
    this.ints = laneWidths.map((width) => this.int(width));
    this.floats = [this.float(32), this.float(64)];
    this.vectors = this.ints.concat(this.floats);
    this.floatsAndScalars = this.isWide ? this.floats : this.floats.concat(mt.f32, mt.f64);
    this.narrow = this.isWide ? new Unit('vex128') : this;
  }

  int(laneBits: number): MachineType {
    return vectorOf(this.bits, laneBits);
  }

  float(laneBits: number): MachineType {
    return vectorOf(this.bits, laneBits, true);
  }

  /** Folds a load where it can. Pass a register instead of a node that the rule reads more than once. */
  emit(m: Selector, family: VectorFamily, ...inputs: Input[]): Reg {
    return emitFolded(m, family(this.encoding), ...inputs);
  }

  /** Selects a constant with `value` in every lane of this width. */
  splat(m: Selector, laneBits: number, value: bigint | number): Reg {
    return m.splat(this.int(laneBits), BigInt.asUintN(laneBits, BigInt(value)));
  }

  zero(m: Selector): Reg {
    return m.constant(this.int(32), 0n);
  }

  /** One instruction for each width of integer lane that `families` has. */
  direct(op: Operation, families: ByWidth): Rule[] {
    return Object.entries(families).flatMap(([width, family]) =>
      rule(op, this.int(Number(width)), (m, ...inputs) => this.emit(m, family, ...inputs)),
    );
  }

  /** The unit for a type of this one's size or less. */
  holding(type: MachineType): Unit {
    return type.bits === 256 ? this : this.narrow;
  }
}

export function twinFor(type: MachineType, twins: Twins): VectorFamily {
  return type.isFloat ? twins.float : twins.int;
}

export function scalarKindOf(type: MachineType): 'ss' | 'sd' {
  return type.laneBits === 32 ? 'ss' : 'sd';
}

export function kindOf(type: MachineType): FloatKind {
  if (!type.isVector) return scalarKindOf(type);
  return type.laneBits === 32 ? 'ps' : 'pd';
}

export function registerOf(m: Selector, source: Source): Reg {
  return typeof source === 'number' ? source : m.reg(source);
}
