/** The physical registers, and what the ABI says of them. */
import { joinLanes, splitLanes } from '../../codegen/lanes';
import { mt } from '../../codegen/machine-types';
import { FIRST_VIRTUAL, type Reg, type RegisterClass } from '../../codegen/registers';
import type { Target } from '../../codegen/target';
import { allOnes, wrap } from '../../ir/arithmetic';

/** Stands in for bits that hold no particular value, so that code which relies on them goes wrong. */
export const NOISE = BigInt(`0x${'a5c3e1d7'.repeat(512)}`);

const allocatable = new WeakMap<Target, readonly Reg[]>();

export function allocatableRegisters(target: Target): readonly Reg[] {
  let registers = allocatable.get(target);
  if (!registers) {
    const classes = new Set(
      target.rows().flatMap(({ specs }) => specs.flatMap((spec) => ('class' in spec ? [spec.class] : []))),
    );
    registers = [...new Set([...classes].flatMap(({ members }) => members))].sort((a, b) => a - b);
    allocatable.set(target, registers);
  }
  return registers;
}

export class RegisterFile {
  readonly values = new Array<bigint>(FIRST_VIRTUAL).fill(0n);
  /** The class in which each register was last given a value, which says how to show it. */
  readonly writtenAs = new Array<RegisterClass | undefined>(FIRST_VIRTUAL).fill(undefined);

  constructor(
    readonly target: Target,
    private readonly vscale: number,
  ) {
    for (const reg of allocatableRegisters(target)) this.values[reg] = this.noiseFor(reg);
  }

  bytesOf({ bytes, scalable }: RegisterClass): number {
    return scalable ? bytes * this.vscale : bytes;
  }

  /** What a whole register holds once a value of this class is written to it. */
  placed(value: bigint, registers: RegisterClass): bigint {
    const bits = wrap(8 * this.bytesOf(registers), value);
    return registers.offset ? bits << BigInt(8 * registers.offset) : bits;
  }

  /** All the registers of a group, as one number. */
  read(first: Reg, registers: RegisterClass): bigint {
    const { span } = registers;
    return span
      ? joinLanes(this.values.slice(first, first + span), (8 * this.bytesOf(registers)) / span)
      : this.values[first];
  }

  write(first: Reg, registers: RegisterClass, value: bigint): void {
    const { span } = registers;
    if (span) this.values.splice(first, span, ...splitLanes(value, (8 * this.bytesOf(registers)) / span, span));
    else this.values[first] = value;
  }

  /** The bits that a callee must leave alone. A register that is kept in part keeps the part that holds a double. */
  preservedBits(reg: Reg, takesScalableVectors: boolean): bigint {
    const bytes = this.target.abi.preservedBytes(reg, takesScalableVectors);
    return Number.isFinite(bytes) ? allOnes(8 * bytes) << BigInt(8 * (this.target.classOf(mt.f64).offset ?? 0)) : -1n;
  }

  /** Takes what a callee must preserve from `saved`, and the rest from `others`. */
  merge(saved: readonly bigint[], others: (reg: Reg) => bigint, takesScalableVectors: boolean): void {
    for (const reg of allocatableRegisters(this.target)) {
      const kept = this.preservedBits(reg, takesScalableVectors);
      this.values[reg] = (saved[reg] & kept) | (others(reg) & ~kept);
    }
  }

  noiseFor(reg: Reg): bigint {
    return wrap(8 * this.bytesOf(this.target.classOfPhysical(reg)), NOISE ^ BigInt(reg));
  }
}

/** A value of this class, as semantics see it. */
export function viewed(whole: bigint, { offset }: RegisterClass): bigint {
  return offset ? whole >> BigInt(8 * offset) : whole;
}
