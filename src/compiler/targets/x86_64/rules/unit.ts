/** Vector rules are written once, for a unit: SSE, or AVX2 or AVX-512 at one size of register. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { repeatLane } from '../../../codegen/lanes';
import { type MachineType, mt, vectorOf } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, type Rule, rule, type Selector } from '../../../codegen/rules';
import { blendm } from '../rows/avx512/accesses';
import type { X86Row } from '../rows/family';
import { type ByWidth, bitsOf, type Encoding, isEvex, laneWidths, type VectorFamily } from '../rows/vector-family';
import type { FloatKind } from '../rows/vector-float';
import type { Logic, Twins } from '../rows/vector-integer';
import { pblendw } from '../rows/vector-shuffle';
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
  readonly isEvex: boolean;
  readonly isWide: boolean;
  readonly ints: readonly MachineType[];
  readonly floats: readonly MachineType[];
  readonly vectors: readonly MachineType[];
  /** Scalar floats live in the 128-bit registers. */
  readonly floatsAndScalars: readonly MachineType[];
  /** The unit of the same target with half the bits, or else this one; and that of 128 bits. */
  readonly half: Unit;
  readonly narrow: Unit;

  constructor(readonly encoding: Encoding) {
    this.bits = bitsOf(encoding);
    this.isAvx = encoding !== 'sse';
    this.isEvex = isEvex(encoding);
    this.isWide = this.bits > 128;
    this.ints = laneWidths.map((width) => this.int(width));
    this.floats = [this.float(32), this.float(64)];
    this.vectors = this.ints.concat(this.floats);
    this.floatsAndScalars = this.isWide ? this.floats : this.floats.concat(mt.f32, mt.f64);
    this.half = this.isWide ? new Unit(encoding.replace(/\d+/, String(this.bits / 2)) as Encoding) : this;
    this.narrow = this.isWide ? this.half.narrow : this;
  }

  /** This unit and the narrower ones, from the narrowest. */
  get withNarrower(): Unit[] {
    return this.isWide ? [...this.half.withNarrower, this] : [this];
  }

  /** What has no EVEX form keeps its VEX one. */
  find(family: VectorFamily | undefined): X86Row | undefined {
    return family?.find(this.encoding) ?? (this.isEvex ? family?.find(this.encoding.slice(1) as Encoding) : undefined);
  }

  row(family: VectorFamily): X86Row {
    return this.find(family) ?? family(this.encoding);
  }

  has(family: VectorFamily | undefined): family is VectorFamily {
    return this.find(family) !== undefined;
  }

  int(laneBits: number): MachineType {
    return vectorOf(this.bits, laneBits);
  }

  float(laneBits: number): MachineType {
    return vectorOf(this.bits, laneBits, true);
  }

  /** Folds a load where it can. Pass a register instead of a node that the rule reads more than once. */
  emit(m: Selector, family: VectorFamily, ...inputs: Input[]): Reg {
    return emitFolded(m, this.row(family), ...inputs);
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
      rule(
        op,
        this.int(Number(width)),
        (m, ...inputs) => this.emit(m, family, ...inputs),
        () => this.has(family),
      ),
    );
  }

  /** The unit for a type of this one's size or less. */
  holding(type: MachineType): Unit {
    return type.bits < this.bits && this.isWide ? this.half.holding(type) : this;
  }
}

export function twinFor(type: MachineType, twins: Twins): VectorFamily {
  return type.isFloat ? twins.float : twins.int;
}

/** With a mask to come, the lanes of a bitwise operation matter. */
export function logicFor(unit: Unit, type: MachineType, logic: Logic): VectorFamily {
  return twinFor(type, unit.isEvex && type.laneBits === 64 ? logic.byQuadwords : logic);
}

export const domainOf = (type: MachineType): 'int' | 'float' => (type.isFloat ? 'float' : 'int');

/** The member of a table by domain and width that suits `type`. */
export function memberFor<T>(
  type: MachineType,
  table: Readonly<Record<'int' | 'float', Readonly<Record<number, T>>>>,
): T {
  return table[domainOf(type)][type.laneBits];
}

/** `pblendw`. At 512 bits a mask register does its work. */
export function blendHalfwords(m: Selector, unit: Unit, a: Source, b: Source, pattern: number): Reg {
  if (unit.has(pblendw)) return unit.emit(m, pblendw, a, b, pattern);
  return unit.emit(m, blendm.int[16], a, b, m.constant(mt.v32i1, repeatLane(BigInt(pattern), 8, 4)));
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
