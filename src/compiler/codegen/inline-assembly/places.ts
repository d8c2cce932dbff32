/** Decides where each operand of an `asm` statement goes: a constant if it may be one, else a register, else memory. */
import { findAttribute } from '../../ir/attributes';
import { isZero } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import { gepOffset } from '../../ir/gep';
import type { Constraint, InlineAssembly } from '../../ir/inline-assembly';
import { UnsupportedCall } from '../../ir/intrinsics';
import { isGlobal, threadModeOf } from '../../ir/module';
import { isAggregate, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { globalSymbolOf } from '../global-symbols';
import { bitsOf, isMask, isPacked, partTypes } from '../legalise/forms';
import type { MachineSymbol } from '../machine';
import { type MachineType, mt, scalarType } from '../machine-types';
import type { Reg } from '../registers';
import type { Target } from '../target';
import type { AssemblyLanguage } from './language';

export interface InRegister {
  readonly kind: 'register';
  readonly code: string;
  /** With one member, it is a fixed register. */
  readonly members: readonly Reg[];
  /** What the register holds, which may be just the value's bits. */
  readonly held: MachineType;
  /** For an input: the number of the output whose register it shares. */
  readonly tiedTo?: number;
  /** For an output that reads the flags. */
  readonly condition?: string;
}

export type Place =
  | InRegister
  | { readonly kind: 'memory' }
  | { readonly kind: 'label' }
  | { readonly kind: 'stack'; readonly depth: number }
  | { readonly kind: 'immediate'; readonly value: bigint; readonly code: string }
  | { readonly kind: 'symbol'; readonly symbol: MachineSymbol; readonly offset: bigint };

export interface AssemblyOperand {
  readonly constraint: Constraint;
  readonly argument: Value | undefined;
  /** Of the value, even if the argument only points at it. */
  readonly type: Type;
  readonly place: Place;
}

type Unplaced = Omit<AssemblyOperand, 'place'>;

export function placeOperands(call: Instruction, statement: InlineAssembly, target: Target): AssemblyOperand[] {
  const operands = typedOperands(call, statement);
  const count = operands.reduce((most, { constraint }) => Math.max(most, constraint.alternatives.length), 1);
  for (let alternative = 0; ; alternative++) {
    const placed = new Placer(call, operands, alternative, target).run();
    if (Array.isArray(placed)) return call.opcode === 'callbr' ? pinOutputs(placed, statement, target) : placed;
    if (alternative < count - 1) continue;
    const { constraint, type } = placed;
    throw new UnsupportedCall(
      `The inline assembly constraint '${constraint.text}' is not supported for this ${type.text} on ${target.title}.`,
    );
  }
}

function typedOperands(call: Instruction, { constraints }: InlineAssembly): Unplaced[] {
  const { type, args, targets } = call;
  const countOf = (test: (constraint: Constraint) => boolean) => constraints.filter(test).length;
  const resultCount = countOf(({ role, isIndirect }) => role === 'output' && !isIndirect);
  const results = resultCount > 1 && type.kind === 'struct' ? [...type.fields] : type.kind === 'void' ? [] : [type];
  if (
    results.length !== resultCount ||
    args.length !== countOf(({ argument }) => argument !== undefined) ||
    Math.max(0, targets.length - 1) !== countOf(({ role }) => role === 'label')
  ) {
    throw new UnsupportedCall("This inline assembly's constraints do not match its arguments, results and labels.");
  }
  return constraints.map((constraint) => {
    const index = constraint.argument;
    if (index === undefined)
      return { constraint, argument: undefined, type: (constraint.role === 'output' && results.shift()) || type };
    const pointee = findAttribute(call.call?.argumentAttributes?.[index], 'elementtype')?.type;
    return { constraint, argument: args[index], type: pointee ?? args[index].type };
  });
}

const own = <T>(table: Readonly<Record<string, T>>, code: string): T | undefined =>
  Object.hasOwn(table, code) ? table[code] : undefined;

class Placer {
  private readonly language: AssemblyLanguage;
  private readonly placed: AssemblyOperand[] = [];

  constructor(
    private readonly call: Instruction,
    private readonly operands: readonly Unplaced[],
    private readonly alternative: number,
    private readonly target: Target,
  ) {
    this.language = target.inlineAssembly as AssemblyLanguage;
  }

  /** Gives the first operand that has no place, if there is one. */
  run(): AssemblyOperand[] | Unplaced {
    for (const operand of this.operands) {
      const place = this.placeOf(operand);
      if (!place) return operand;
      this.placed.push({ ...operand, place });
    }
    return this.placed;
  }

  private codesOf({ constraint: { alternatives } }: Unplaced): readonly string[] {
    return alternatives[this.alternative] ?? alternatives[0];
  }

  private placeOf(operand: Unplaced): Place | undefined {
    const { role, isIndirect, argument } = operand.constraint;
    if (role === 'label') return { kind: 'label' };
    const codes = this.codesOf(operand);
    const mayBeMemory =
      argument !== undefined && codes.some((code) => code === 'X' || this.language.memory.includes(code));
    const isTied = this.operands.some((other) => this.codesOf(other).includes(String(this.placed.length)));
    if (isIndirect && mayBeMemory && !isTied) return { kind: 'memory' };
    // Old IR does not say what the pointer points at.
    if (isIndirect && !findAttribute(this.call.call?.argumentAttributes?.[argument as number], 'elementtype'))
      return undefined;

    const constant = role === 'input' && !isIndirect ? this.asConstant(operand.argument as Value, codes) : undefined;
    if (constant && (constant.kind === 'immediate' || codes.includes('X'))) return constant;
    // Position-independent code can seldom take an address as an immediate, so a register comes first.
    for (const code of codes) {
      const place = this.onStack(operand, code) ?? this.inRegister(operand, code);
      if (place) return place;
    }
    return mayBeMemory && !isTied ? { kind: 'memory' } : constant;
  }

  private asConstant(value: Value, codes: readonly string[]): Place | undefined {
    const { immediates, symbols } = this.language;
    const { module } = this.call.block.parent;
    const known = linkTimeValue(value, module.layout);
    if (!known) return undefined;
    const { base, offset } = known;
    if (base) {
      if (!codes.some((code) => 'isX'.includes(code) || symbols.includes(code))) return undefined;
      if (isGlobal(base)) return { kind: 'symbol', symbol: globalSymbolOf(base, module), offset };
      if (base.kind !== 'blockaddress') return undefined;
      return { kind: 'symbol', symbol: { kind: 'block', function: base.function, block: base.block }, offset };
    }
    const bits = bitsOf(this.target, value.type);
    const readings = [BigInt.asIntN(Math.max(bits, 2), offset), BigInt.asUintN(bits, offset)];
    for (const code of bits <= 64 ? codes : []) {
      const fitting = 'inX'.includes(code) ? readings[0] : readings.find((each) => own(immediates, code)?.(each));
      if (fitting !== undefined) return { kind: 'immediate', value: fitting, code };
    }
    return undefined;
  }

  private onStack({ constraint, type }: Unplaced, code: string): Place | undefined {
    if (!/^(float|double|x86_fp80)$/.test(type.text) || constraint.isIndirect || this.call.opcode === 'callbr')
      return undefined;
    const tied = /^\d/.test(code) ? this.placed.at(Number(code))?.place : undefined;
    if (tied) return tied.kind === 'stack' ? tied : undefined;
    const depth = this.language.stack?.findIndex(({ names }) => names.test(code)) ?? -1;
    return depth < 0 ? undefined : { kind: 'stack', depth };
  }

  private inRegister({ constraint, type }: Unplaced, code: string): InRegister | undefined {
    const { language, placed } = this;
    const holding = (members: readonly Reg[] | undefined, more?: Partial<InRegister>): InRegister | undefined => {
      const held = members && heldType(type, members[0], this.target);
      if (!held) return undefined;
      // Where registers overlap, only some of them can start a value of this size.
      const fitting = language.unitsNamed && this.target.classOf(held).members;
      const usable = fitting && members.length > 1 ? members.filter((reg) => fitting.includes(reg)) : members;
      return { kind: 'register', code, members: usable, held, ...more };
    };
    if (/^\d/.test(code)) {
      const tiedTo = Number(code);
      const output = placed.at(tiedTo);
      const isTaken = placed.some(({ place }) => place.kind === 'register' && place.tiedTo === tiedTo);
      if (constraint.role !== 'input' || output?.constraint.role !== 'output' || isTaken) return undefined;
      const { place } = output;
      return place.kind === 'register' && !place.condition
        ? holding(place.members, { tiedTo, code: place.code })
        : undefined;
    }
    // What follows the template is skipped when it jumps.
    const mayAppend = this.call.opcode !== 'callbr';
    const general = language.registers.r;
    const condition = /^\{@cc(\w+)\}$/.exec(code)?.[1];
    if (condition) {
      const isReadable = mayAppend && constraint.role === 'output' && language.readFlag?.(condition, general[0]);
      return isReadable && type.kind === 'int' && type.bits <= 64 ? holding(general, { condition }) : undefined;
    }
    if (code[0] !== '{') return holding(code === 'X' ? general : own(language.registers, code));
    const reg = language.registerNamed(code.slice(1, -1).toLowerCase());
    return reg === undefined || (language.scratch?.registers.includes(reg) && !mayAppend) ? undefined : holding([reg]);
  }
}

/** How a value sits in a register of the same file as `reg`, if it fits one. */
function heldType(type: Type, reg: Reg, target: Target): MachineType | undefined {
  if (isAggregate(type) || (isMask(type) && type.kind === 'vector' && !type.scalable)) return undefined;
  const { file } = target.classOfPhysical(reg);
  const suits = (part: MachineType) => target.classOf(part).file === file;
  const parts = partTypes(target, type);
  if (parts.length === 1 && suits(parts[0])) return parts[0];
  if (parts.length === 0 || (type.kind === 'vector' && (type.scalable || !isPacked(type)))) return undefined;
  const bits = bitsOf(target, type) * (type.kind === 'vector' ? type.lanes : 1);
  if (bits <= 64) return [scalarType(bits), scalarType(Math.max(bits, 32) > 32 ? 64 : 32, true)].find(suits);
  return bits === 128 && type.text !== 'ppc_fp128' && suits(mt.v2i64) ? mt.v2i64 : undefined;
}

/** A number, or an address plus a number. Constant expressions have become instructions by now. */
function linkTimeValue(value: Value, layout: DataLayout): { base?: Value; offset: bigint } | undefined {
  if (value.kind === 'int') return { offset: value.bits };
  if (value.type.kind === 'pointer' && isZero(value)) return { offset: 0n };
  if (value.kind === 'blockaddress' || (isGlobal(value) && !threadModeOf(value))) return { base: value, offset: 0n };
  if (value.kind !== 'instruction' || value.type.kind === 'vector') return undefined;
  const { opcode, type, operands } = value;
  if (opcode === 'inttoptr' || (opcode === 'ptrtoint' && type.text === 'i64'))
    return linkTimeValue(operands[0], layout);
  if (opcode !== 'getelementptr') return undefined;
  const { offset, terms } = gepOffset(value, layout);
  const start = terms.length === 0 ? linkTimeValue(operands[0], layout) : undefined;
  return start && { ...start, offset: start.offset + offset };
}

/** No code can follow a statement that jumps, so its outputs get fixed registers, and each successor reads those. */
function pinOutputs(operands: AssemblyOperand[], { clobbers }: InlineAssembly, target: Target): AssemblyOperand[] {
  const taken = new Set(clobbers.map((name) => target.inlineAssembly?.registerNamed(name)));
  for (const { place } of operands)
    if (place.kind === 'register' && place.members.length === 1) taken.add(place.members[0]);
  for (const [index, operand] of operands.entries()) {
    const { place, constraint } = operand;
    if (place.kind !== 'register' || place.members.length === 1) continue;
    let members = place.tiedTo === undefined ? place.members : (operands[place.tiedTo].place as InRegister).members;
    if (constraint.role === 'output') {
      const reg = members.find((each) => !taken.has(each));
      if (reg === undefined) throw new UnsupportedCall('This inline assembly needs more registers than there are.');
      taken.add(reg);
      members = [reg];
    }
    operands[index] = { ...operand, place: { ...place, members } };
  }
  return operands;
}
