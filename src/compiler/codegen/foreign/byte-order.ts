/**
 * Big-endian IR on a little-endian target. Memory holds each scalar in the target's order, which no code can tell as
 * long as every byte is read at the width at which it was written. A `bitcast` between lanes of two widths is adapted.
 */
import { Aliasing } from '../../analysis/aliasing';
import { splitConstantOffset } from '../../analysis/dereferenceable';
import { Builder } from '../../ir/builder';
import { isUndefined, isZero } from '../../ir/constants';
import type { DataLayout } from '../../ir/data-layout';
import { containsConstant } from '../../ir/expressions';
import type { IrFunction } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import { range } from '../../ir/lists';
import { type GlobalVariable, isGlobal } from '../../ir/module';
import { isScalable, isScalar, laneCount, type ScalarType, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import { scalarsIn, typedAccess } from './accesses';

/** Library functions that look at memory byte by byte, and those that only move bytes. */
const SEES_BYTES = /^(mem(cmp|chr)|bcmp|str\w+|f?(puts|gets|read|write)|\w*(printf|scanf)|send|recv)$/;
const COPIES = /^(llvm\.)?mem(cpy|move)\b/;

/** Past this many pairs of touches, all are taken to overlap. */
const MAX_PAIRS = 1_000_000;

/** Some memory is seen as scalars of `bits`. Without a pointer, it may be any memory. */
interface Touch {
  readonly at: Instruction;
  readonly bits: number;
  readonly pointer?: Value;
  readonly size?: number;
  readonly isLoad?: boolean;
}

function refuse(at: Instruction, reason: string): never {
  throw new CompileError(at.origin, `The data layout is big-endian and the target is not, and ${reason}.`);
}

function widthsIn(type: Type, layout: DataLayout): number[] {
  return [...scalarsIn(type)].map((scalar) => Math.max(8, layout.scalarBits(scalar as ScalarType)));
}

/** Zeros are the same in both orders. */
function initialWidths({ initializer, valueType }: GlobalVariable, layout: DataLayout): number[] {
  return initializer && (isZero(initializer) || isUndefined(initializer)) ? [] : widthsIn(valueType, layout);
}

/** The scalar that starts at `offset`, if one does. */
function scalarAt(type: Type, offset: number, layout: DataLayout): Type | undefined {
  if (type.kind === 'array' || type.kind === 'vector')
    return scalarAt(type.element, offset % layout.allocSize(type.element), layout);
  if (type.kind !== 'struct') return offset === 0 ? type : undefined;
  const { offsets } = layout.structLayout(type);
  const field = offsets.findLastIndex((start) => start <= offset);
  return field < 0 ? undefined : scalarAt(type.fields[field], offset - offsets[field], layout);
}

function globalsIn(instruction: Instruction): Value[] {
  const found: Value[] = [];
  for (const operand of instruction.operands)
    containsConstant(operand, (part) => isGlobal(part) && found.push(part) < 0);
  return found;
}

/** The widths at which memory is seen by all the code and data that `root` leads to. */
function widthsReached(root: Value, layout: DataLayout): { widths: Set<number>; copies: boolean } {
  const widths = new Set<number>();
  let copies = false;
  const reached = new Set([root]);
  const follow = (part: Value): boolean => isGlobal(part) && !reached.add(part);
  for (const global of reached) {
    if (global.kind === 'alias') containsConstant(global.aliasee, follow);
    if (global.kind === 'variable') {
      for (const bits of initialWidths(global, layout)) widths.add(bits);
      if (global.initializer) containsConstant(global.initializer, follow);
    }
    if (global.kind !== 'function') continue;
    copies ||= COPIES.test(global.name);
    if (global.isDeclaration && SEES_BYTES.test(global.name)) widths.add(8);
    for (const instruction of global.instructions()) {
      const access = typedAccess(instruction);
      for (const bits of access ? widthsIn(access.type, layout) : []) widths.add(bits);
      for (const named of globalsIn(instruction)) reached.add(named);
    }
  }
  return { widths, copies };
}

class Touches {
  readonly all: Touch[] = [];
  /** A block copy takes bytes from one object to another, so that no two objects are sure to be unrelated. */
  copies = false;
  private readonly layout: DataLayout;
  private readonly reachedFrom = new Map<Value, ReturnType<typeof widthsReached>>();

  constructor(private readonly fn: IrFunction) {
    this.layout = fn.module.layout;
    for (const instruction of fn.instructions()) {
      const access = typedAccess(instruction);
      if (access) this.addAccess(instruction, access.pointer, access.type);
      if (instruction.opcode !== 'getelementptr' || !this.isOnlyAccessed(instruction))
        for (const global of globalsIn(instruction))
          if (global !== access?.pointer) this.addGlobal(instruction, global);
    }
  }

  private addAccess(at: Instruction, pointer: Value, type: Type): void {
    const { layout } = this;
    if (
      [...scalarsIn(type)].some(
        (scalar) => scalar.kind === 'int' && scalar.bits % 8 !== 0 && (scalar.bits > 8 || type.kind === 'vector'),
      )
    )
      refuse(at, `${type.text} lies in memory in another order`);
    const widths = widthsIn(type, layout);
    // An optimiser makes such an access out of narrower ones.
    if (at.align > 0 && 8 * at.align < Math.min(32, ...widths))
      refuse(at, 'this misaligned access may join several bytes');
    const size = at.opcode === 'call' || isScalable(type) ? undefined : layout.storeSize(type);
    const scalar = pointer.type.kind === 'pointer' ? pointer : undefined;
    for (const bits of widths) this.all.push({ at, bits, pointer: scalar, size, isLoad: at.opcode === 'load' });

    const { base, offset } = splitConstantOffset(pointer, layout);
    if (base.kind === 'alias') this.addGlobal(at, base);
    if (base.kind !== 'variable') return;
    const held = isScalar(type) && scalarAt(base.valueType, Number(offset), layout);
    const initial = initialWidths(base, layout);
    if (held && isScalar(held) && widthsIn(held, layout)[0] === widths[0]) this.addPointees(at, base);
    else if (initial.length > 0) this.addGlobal(at, base);
    else for (const bits of widthsIn(base.valueType, layout)) this.all.push({ at, bits, pointer: base });
  }

  /** Whether it is a constant offset that only loads and stores use. */
  private isOnlyAccessed(gep: Instruction): boolean {
    const { base } = splitConstantOffset(gep, this.layout);
    return base !== gep && !gep.hasUser((user) => typedAccess(user)?.pointer !== gep);
  }

  private addPointees(at: Instruction, { initializer }: GlobalVariable): void {
    if (!initializer) return;
    containsConstant(initializer, (part) => {
      if (isGlobal(part)) this.addReached(at, part);
      return false;
    });
  }

  private addGlobal(at: Instruction, global: Value): void {
    if (global.kind === 'variable') {
      for (const bits of initialWidths(global, this.layout)) this.all.push({ at, bits, pointer: global });
      this.addPointees(at, global);
    } else if (global.kind === 'function' && global.isDeclaration && SEES_BYTES.test(global.name)) {
      for (const pointer of at.args) if (pointer.type.kind === 'pointer') this.all.push({ at, bits: 8, pointer });
    } else if (
      global.kind !== 'function' ||
      global.name !== this.fn.name ||
      at.args.some(({ type }) => type.kind === 'pointer')
    ) {
      this.addReached(at, global);
    }
  }

  private addReached(at: Instruction, global: Value): void {
    if (this.reachedFrom.has(global)) return;
    const reached = widthsReached(global, this.layout);
    this.reachedFrom.set(global, reached);
    this.copies ||= reached.copies;
    for (const bits of reached.widths) this.all.push({ at, bits });
  }
}

function refuseMixedWidths(fn: IrFunction): void {
  const { all, copies } = new Touches(fn);
  const aliasing = new Aliasing(fn);
  const mayMeet = (a: Touch, b: Touch): boolean => {
    if (copies || all.length ** 2 > MAX_PAIRS) return true;
    if (!a.pointer || !b.pointer) {
      const known = a.pointer ?? b.pointer;
      return !known || !aliasing.isPrivate(known);
    }
    // The members of one aggregate lie side by side.
    if (a.at === b.at && a.pointer === b.pointer && (a.size === undefined) === (b.size === undefined)) return false;
    const [left, right] = [aliasing.objectsOf(a.pointer), aliasing.objectsOf(b.pointer)];
    // Whoever passes one object for two pointers is refused, or writes it in the target's order.
    if (a.isLoad && b.isLoad && left && right && ![...left, ...right].some(({ kind }) => kind === 'instruction'))
      if (!left.some((object) => right.includes(object))) return false;
    return aliasing.alias({ pointer: a.pointer, size: a.size }, { pointer: b.pointer, size: b.size }) !== 'no';
  };
  if (all.every(({ bits }) => bits === all[0].bits)) return;
  all.forEach((later, index) => {
    const earlier = all.find(
      (touch, position) => position < index && touch.bits !== later.bits && mayMeet(touch, later),
    );
    if (earlier)
      refuse(later.at, `this may see the same memory as values of ${earlier.bits} bits and of ${later.bits}`);
  });
}

/** Lane 0 is at the top of a big-endian vector, so the same cast with the lanes reversed is the little-endian one. */
function adaptBitcast(cast: Instruction): void {
  const [source] = cast.operands;
  if (laneCount(source.type) === laneCount(cast.type)) return;
  if (isScalable(cast.type)) refuse(cast, 'this regroups the lanes of a scalable vector');
  const b = Builder.before(cast);
  const reversed = (value: Value): Value =>
    laneCount(value.type) > 1 ? b.shuffle(value, undefined, range(laneCount(value.type)).reverse()) : value;
  cast.replaceWith(reversed(b.cast('bitcast', reversed(source), cast.type)));
}

export function adaptByteOrder(fn: IrFunction): void {
  for (const call of fn.filter((instruction) => /^(ppc|x86)\./.test(intrinsicName(instruction) ?? '')))
    refuse(call, 'this intrinsic numbers lanes in the order of its own machine');
  refuseMixedWidths(fn);
  for (const cast of fn.findAll('bitcast')) adaptBitcast(cast);
}
