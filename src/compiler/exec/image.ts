/** A module laid out at addresses, which are the same in every run of it, so that pointers can be compared. */

import { isReadOnly } from '../analysis/read-only';
import { type Lane, regroupLanes, reversePieces } from '../ir/arithmetic';
import { hasAttribute } from '../ir/attributes';
import { type Constant, constantMember } from '../ir/constants';
import type { IrFunction } from '../ir/function';
import { range } from '../ir/lists';
import type { GlobalValue, GlobalVariable, Module } from '../ir/module';
import { elementOf, isScalar, type ScalarType, type Type } from '../ir/types';
import type { Instruction, Value } from '../ir/values';
import { type Datum, lanesOf, Shapes } from './data';
import { pureOperation } from './ir/operations';
import { Arena, Mark, PAGE_SIZE, type Page, type RegionSpec } from './memory';
import { unsupported } from './stop';

/** Makes up the scalar at an offset of a variable. */
export type Invent = (type: ScalarType, offset: number, variable: number) => bigint;

export type CodeTarget =
  | { readonly kind: 'function'; readonly name: string }
  | { readonly kind: 'block'; readonly function: string; readonly block: string };

/** An external variable may be larger than its declaration says, as with `[0 x T]`. */
const LEAST_EXTERNAL_SIZE = 4096;

/** Writes the part of a value that falls in the page. `at` counts from the page's start, and may be negative. */
export function paintBits(
  page: Page,
  at: number,
  size: number,
  lane: Lane,
  bigEndian: boolean,
  absent: number = Mark.uninitialised,
): void {
  let rest = bigEndian ? reversePieces(size * 8, lane ?? 0n, 8) : (lane ?? 0n);
  for (let byte = at; byte < Math.min(at + size, PAGE_SIZE); byte++, rest >>= 8n) {
    if (byte < 0) continue;
    page.bytes[byte] = Number(rest & 255n);
    page.marks[byte] = lane === undefined ? absent : Mark.defined;
  }
}

function scalarInside(whole: Type): ScalarType | undefined {
  let type = whole;
  while (type.kind === 'array' || type.kind === 'vector') type = type.element;
  return isScalar(type) ? type : undefined;
}

export class Image {
  readonly shapes: Shapes;
  readonly hasWideAddresses: boolean;
  private readonly code = new Arena(0x1_0000, 1);
  private readonly codeAddresses = new Map<string, number>();
  private readonly codeTargets = new Map<number, CodeTarget>();
  /** An alias may name the one before it twice, which would double the work at each link. */
  private readonly aliasAddresses = new Map<string, bigint>();
  private calledWithoutReturn: ReadonlySet<Value> | undefined = undefined;
  private readonly readOnly = new Map<GlobalVariable, boolean>();
  private readonly variables = new Map<GlobalVariable, { base: number; size: number }>();

  constructor(
    readonly module: Module,
    vscale: number,
    machineBits = 64,
  ) {
    this.hasWideAddresses = Math.min(module.layout.pointerBits(), machineBits) >= 48;
    this.shapes = new Shapes(module.layout, vscale);
    const data = new Arena(0x1000_0000, 4096);
    for (const global of module.globals.values()) {
      if (global.kind === 'function') this.codeAddress({ kind: 'function', name: global.name });
      if (global.kind !== 'variable') continue;
      const size = Math.max(module.layout.allocSize(global.valueType), global.initializer ? 0 : LEAST_EXTERNAL_SIZE);
      this.variables.set(global, { base: data.take(size, global.linkage.align ?? 1), size });
    }
  }

  codeAddress(target: CodeTarget): number {
    const key = target.kind === 'function' ? `@${target.name}` : `%${target.block}\0${target.function}`;
    let address = this.codeAddresses.get(key);
    if (address === undefined) {
      address = this.code.take(1, 1);
      this.codeAddresses.set(key, address);
      this.codeTargets.set(address, target);
    }
    return address;
  }

  codeAt(address: bigint): CodeTarget | undefined {
    return this.codeTargets.get(Number(address));
  }

  /** A name that the module lacks is a library function's. */
  addressOf(name: string): bigint {
    const global: GlobalValue | undefined = this.module.globals.get(name);
    if (global?.kind === 'alias') {
      const address = this.aliasAddresses.get(name) ?? this.evaluate(global.aliasee, false) ?? 0n;
      this.aliasAddresses.set(name, address);
      return address;
    }
    if (global?.kind === 'ifunc') throw unsupported(`uses the ifunc @${name}`);
    if (global?.kind === 'variable') return BigInt(this.variables.get(global)?.base ?? 0);
    return BigInt(this.codeAddress({ kind: 'function', name }));
  }

  functionNamed(name: string): IrFunction | undefined {
    const global = this.module.globals.get(name);
    return global?.kind === 'function' ? global : undefined;
  }

  /** Whether the function, or some call of it, is marked `noreturn`. */
  neverReturns(fn: IrFunction): boolean {
    const endsRun = ({ call }: Instruction) => hasAttribute(call?.attributes, 'noreturn');
    this.calledWithoutReturn ??= new Set(
      this.module.definitions().flatMap((caller) =>
        caller
          .instructions()
          .filter(endsRun)
          .map(({ callee }) => callee),
      ),
    );
    return hasAttribute(fn.attributes, 'noreturn') || this.calledWithoutReturn.has(fn);
  }

  /** If `isStrict`, undef is poison; else it is zero. */
  evaluate<D extends Datum = Lane>(constant: Constant, isStrict: boolean): D {
    return this.datumOf(constant, isStrict) as D;
  }

  private datumOf(constant: Constant, isStrict: boolean): Datum {
    const { shapes } = this;
    switch (constant.kind) {
      case 'int':
      case 'float':
        return constant.bits;
      case 'zero':
      case 'undef':
      case 'poison': {
        const lane = constant.kind === 'zero' || (constant.kind === 'undef' && !isStrict) ? 0n : undefined;
        return shapes.build(constant.type, () => lane);
      }
      case 'splat':
        return new Array<Datum>(shapes.laneCount(constant.type)).fill(this.datumOf(constant.element, isStrict));
      case 'vector':
      case 'aggregate':
        return constant.elements.map((element) => this.datumOf(element, isStrict));
      case 'bytes':
        return range(constant.bytes.length).map((index) => BigInt(constant.bytes[index]));
      case 'expression': {
        const compute = pureOperation(constant, shapes);
        if (!compute) throw unsupported(`uses a constant ${constant.opcode}`);
        return compute(constant.operands.map((operand) => this.datumOf(operand, isStrict)));
      }
      case 'blockaddress':
        return BigInt(this.codeAddress({ ...constant, kind: 'block' }));
      case 'asm':
      case 'metadata':
        return 0n;
      default:
        return this.addressOf(constant.name);
    }
  }

  isReadOnly(variable: GlobalVariable): boolean {
    const answer = this.readOnly.get(variable) ?? isReadOnly(variable, this.module);
    this.readOnly.set(variable, answer);
    return answer;
  }

  /** With `invent`, the numbers in variables that are external or may have been written are made up. */
  regions(invent: Invent | undefined, inventsWritable: boolean): RegionSpec[] {
    return [...this.variables].map(([variable, { base, size }], index) => {
      const { name, initializer, isConstant, valueType } = variable;
      const fill = (page: Page, start: number) => {
        const isInvented = !initializer || (inventsWritable && !isConstant && !this.isReadOnly(variable));
        if (!initializer && !invent) throw unsupported(`uses @${name}, which the module does not define`);
        const own =
          isInvented && invent ? (type: ScalarType, at: number) => invent(type, at + start, index) : undefined;
        this.paint(page, -start, valueType, initializer, own);
      };
      return { name: `@${name}`, base, size, isConstant, isVisible: true, fill, laneType: scalarInside(valueType) };
    });
  }

  private paint(
    page: Page,
    at: number,
    type: Type,
    constant: Constant | undefined,
    invent: ((type: ScalarType, at: number) => bigint) | undefined,
  ): void {
    const { layout } = this.module;
    if (at >= PAGE_SIZE || at + layout.storeSize(type) <= 0 || (constant?.kind === 'zero' && !invent)) return;
    const paintMember = (member: Type, index: number, offset: number) =>
      this.paint(page, at + offset, member, constant && constantMember(constant, index), invent);
    if (type.kind === 'array') {
      const stride = layout.allocSize(type.element);
      const end = Math.min(type.length, Math.ceil((PAGE_SIZE - at) / stride));
      for (let index = Math.max(0, Math.floor(-at / stride)); index < end; index++)
        paintMember(type.element, index, index * stride);
    } else if (type.kind === 'struct') {
      const { offsets } = layout.structLayout(type);
      for (const [index, field] of type.fields.entries()) paintMember(field, index, offsets[index]);
    } else if (layout.storeSize(type) > 0) {
      const element = elementOf(type);
      const width = layout.scalarBits(element);
      const size = Math.ceil(width / 8);
      let lanes = constant ? lanesOf(this.datumOf(constant, true)) : [];
      if (invent && element.kind !== 'pointer')
        lanes = range(this.shapes.laneCount(type)).map((lane) => invent(element, at + lane * size));
      if (width % 8 !== 0 && lanes.length > 1) {
        const [packed] = regroupLanes(lanes, width, width * lanes.length, layout.bigEndian);
        paintBits(page, at, layout.storeSize(type), packed, layout.bigEndian);
      } else
        for (const [lane, bits] of lanes.entries()) paintBits(page, at + lane * size, size, bits, layout.bigEndian);
    }
  }
}
