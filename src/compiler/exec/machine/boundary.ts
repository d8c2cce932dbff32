/** Both sides of a call between machine code and something that takes plain values, by the target's ABI record. */

import { type Prototype, signatureOf } from '../../codegen/legalise/signature';
import { type MachineType, mt, scalarType } from '../../codegen/machine-types';
import type { Reg } from '../../codegen/registers';
import type { AbiValue, Location, Placement, Signature } from '../../codegen/target';
import { floatConvert, formatShapes, type IeeeFormat, wrap } from '../../ir/arithmetic';
import { hasAttribute } from '../../ir/attributes';
import { holdsScalable, intType } from '../../ir/types';
import type { Datum } from '../data';
import { undefinedBehaviour } from '../stop';
import type { World } from '../world';
import { fromParts, toParts } from './parts';
import { type RegisterFile, viewed } from './registers';

export function takesScalableVectors({ parameters, result }: Prototype): boolean {
  return holdsScalable(result) || parameters.some(({ type }) => holdsScalable(type));
}

export class Boundary {
  readonly signature: Signature;
  /** Where the result goes, if not in registers. */
  private resultPointer = 0n;

  constructor(
    private readonly world: World,
    private readonly registers: RegisterFile,
    private readonly prototype: Prototype,
  ) {
    this.signature = signatureOf(registers.target, world.shapes.layout, prototype);
  }

  /** As the caller. `area` is the address of the argument area, and `resultPointer` of room for the result. */
  passArguments(args: readonly Datum[], area: number, resultPointer: bigint): void {
    const { values, assignment, resultRegisters } = this.signature;
    const { target } = this.registers;
    const hidden = resultRegisters ? 0 : 1;
    this.resultPointer = resultPointer;
    values.forEach((value, index) => {
      const datum = index < hidden ? resultPointer : args[index - hidden];
      const { locations, copy, isIndirect } = assignment.placements[index];
      if (isIndirect) {
        this.put(locations[0], mt.i64, this.copyOf(value, datum), area);
        return;
      }
      if (copy) this.passCopy(value, copy, Number(datum), area);
      const parts = toParts(
        target,
        this.world.shapes,
        value,
        this.prototype.parameters[index - hidden]?.attributes,
        datum,
      );
      for (const location of locations) this.put(location, value.parts[location.part], parts[location.part], area);
    });
  }

  /** As the caller, after the return. */
  takeResult(): Datum {
    const { result, resultRegisters } = this.signature;
    const { shapes, memory } = this.world;
    if (!resultRegisters) return shapes.load(memory, Number(this.resultPointer), result.type);
    const parts = resultRegisters.map((reg, part) => this.readRegister(reg, result.parts[part]));
    const datum = fromParts(this.registers.target, shapes, result, parts);
    this.checkExtension(datum);
    return datum;
  }

  /** As the callee. */
  takeArguments(area: number): Datum[] {
    const { values, assignment, resultRegisters } = this.signature;
    const args = values.map((value, index) => {
      const { locations, copy, isIndirect } = assignment.placements[index];
      if (copy) return this.takeCopy(value, copy, area);
      if (isIndirect) {
        const pointer = this.get(locations, mt.i64, area);
        return value.byval ? pointer : this.world.shapes.load(this.world.memory, Number(pointer), value.type);
      }
      const parts = value.parts.map((type, part) =>
        this.get(
          locations.filter((location) => location.part === part),
          type,
          area,
        ),
      );
      return fromParts(this.registers.target, this.world.shapes, value, parts);
    });
    if (!resultRegisters) this.resultPointer = args.shift() as bigint;
    else if (values[0]?.sret) this.resultPointer = args[0] as bigint;
    return args;
  }

  /** As the callee. */
  giveResult(datum: Datum): void {
    const { result, resultRegisters } = this.signature;
    const { target } = this.registers;
    const { shapes, memory } = this.world;
    if (!resultRegisters) shapes.store(memory, Number(this.resultPointer), result.type, datum);
    const { sretResult } = target.abi;
    if (this.resultPointer !== 0n && sretResult !== undefined) this.registers.values[sretResult] = this.resultPointer;
    if (!resultRegisters?.length) return;
    const parts = toParts(target, shapes, result, this.prototype.resultAttributes, datum);
    for (const [part, reg] of resultRegisters.entries()) this.writeRegister(reg, result.parts[part], parts[part]);
  }

  private checkExtension(datum: Datum): void {
    const { result, resultAttributes } = this.prototype;
    const { target, values } = this.registers;
    const { extendsTo } = target.abi;
    const promise = ['signext', 'zeroext'].find((name) => hasAttribute(resultAttributes, name));
    if (!promise || result.kind !== 'int' || result.bits >= extendsTo) return;
    const [expected] = toParts(target, this.world.shapes, this.signature.result, resultAttributes, datum);
    if (wrap(extendsTo, values[this.signature.resultRegisters?.[0] ?? 0] ^ expected) !== 0n) {
      throw undefinedBehaviour(`returns a ${promise} result that is not extended to ${extendsTo} bits`);
    }
  }

  /** If the register holds a float in a wider format than its own: those two formats, and the register's type. */
  private widening(reg: Reg, type: MachineType): { own: IeeeFormat; held: IeeeFormat; as: MachineType } | undefined {
    const { abi, singlesAsDoubles } = this.registers.target;
    const own = type === mt.f32 ? 'float' : 'double';
    if (type.isFloat && abi.resultStack?.includes(reg)) return { own, held: 'x86_fp80', as: mt.v2i64 };
    return type === mt.f32 && singlesAsDoubles ? { own, held: 'double', as: type } : undefined;
  }

  /** An integer fills its whole register, with noise where it is not extended. */
  private get word(): MachineType {
    return scalarType(this.registers.target.wordBits);
  }

  private writeRegister(reg: Reg, type: MachineType, bits: bigint): void {
    const wider = this.widening(reg, type);
    const value = wider ? floatConvert(wider.own, wider.held, wrap(type.bits, bits)) : bits;
    const { registers } = this;
    const held = registers.target.classOf(type === mt.i32 ? mt.i64 : (wider?.as ?? type));
    registers.write(reg, held, registers.placed(value, held));
    registers.writtenAs[reg] = registers.target.classOf(type);
  }

  private readRegister(reg: Reg, type: MachineType): bigint {
    const held = this.registers.target.classOf(type);
    const bits = viewed(this.registers.read(reg, held), held);
    const wider = this.widening(reg, type);
    return wider ? floatConvert(wider.held, wider.own, wrap(formatShapes[wider.held].width, bits)) : bits;
  }

  private put(
    { reg, offset = 0, word, isUpperHalf, isHalfWord }: Location,
    partType: MachineType,
    part: bigint,
    area: number,
  ): void {
    const type = word === undefined ? partType : this.word;
    const bits = part >> BigInt(this.word.bits * (word ?? 0));
    if (reg !== undefined)
      this.writeRegister(reg, type, isUpperHalf ? (bits << 32n) | wrap(32, this.readRegister(reg, type)) : bits);
    else {
      const width = isHalfWord ? 16 : type === mt.i32 ? this.registers.target.abi.extendsTo : type.bits;
      this.world.memory.store(area + offset, width / 8, wrap(width, bits));
    }
  }

  private get(locations: readonly Location[], partType: MachineType, area: number): bigint {
    const sources =
      locations[0].word === undefined ? [locations[0]] : locations.filter(({ word }) => word !== undefined);
    return sources.reduce((bits, { reg, offset = 0, word, isUpperHalf }) => {
      const type = word === undefined ? partType : this.word;
      const piece =
        reg === undefined ? (this.world.memory.load(area + offset, type.bits / 8) ?? 0n) : this.readRegister(reg, type);
      return bits | ((isUpperHalf ? piece >> 32n : piece) << BigInt(this.word.bits * (word ?? 0)));
    }, 0n);
  }

  /** Gives its address. */
  private copyOf({ type, byval }: AbiValue, datum: Datum): bigint {
    const { memory, stack, shapes } = this.world;
    const bytes = byval?.bytes ?? shapes.storeSize(type);
    const { base } = this.world.allocate(stack, 'an argument', bytes, Math.max(16, byval?.align ?? 0)).spec;
    if (byval) memory.copy(base, Number(datum), bytes);
    else shapes.store(memory, base, type, datum);
    return BigInt(base);
  }

  private passCopy({ byval }: AbiValue, copy: NonNullable<Placement['copy']>, from: number, area: number): void {
    const { memory } = this.world;
    const bytes = byval?.bytes ?? 0;
    const inRegisters = Math.min(bytes, 8 * copy.registers.length);
    const region = memory.access('read', from, bytes);
    const size = this.word.bits / 8;
    for (const [word, reg] of copy.registers.entries()) {
      const start = size * word;
      this.writeRegister(reg, this.word, region.bitsAt(from - region.spec.base + start, Math.min(size, bytes - start)));
    }
    memory.copy(area + copy.offset + inRegisters, from + inRegisters, bytes - inRegisters);
  }

  private takeCopy({ byval }: AbiValue, copy: NonNullable<Placement['copy']>, area: number): bigint {
    const { memory, stack, shapes } = this.world;
    const inRegisters = 8 * copy.registers.length;
    const bytes = Math.max(byval?.bytes ?? 0, inRegisters);
    const { base } = this.world.allocate(stack, 'a byval argument', bytes, 16).spec;
    for (const [word, reg] of copy.registers.entries())
      shapes.store(
        memory,
        base + (this.word.bits / 8) * word,
        intType(this.word.bits),
        this.readRegister(reg, this.word),
      );
    memory.copy(base + inRegisters, area + copy.offset + inRegisters, bytes - inRegisters);
    return BigInt(base);
  }
}
