/**
 * How vector rules emit a row. Fixed and scalable vectors share every rule: a fixed one is a group that is long enough
 * on the shortest machine, with its number of lanes as the count.
 */

import type { Node } from '../../../codegen/generic/node';
import type { MachineType } from '../../../codegen/machine-types';
import { mt, vectorType } from '../../../codegen/machine-types';
import type { Reg, RegisterClass } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import type { Input, Selector } from '../../../codegen/rules';
import { GROUP, MASK, ZERO } from '../registers';
import type { RiscvRow } from '../rows/catalogue';
import { ALL, COUNTED, encode, registersIn } from '../rows/settings';
import { extension } from '../rows/vector-arithmetic';
import type { Policy, SourceKind, VectorFamily } from '../rows/vector-family';
import { slideDown, slideUp, vcpop, vmand } from '../rows/vector-lanes';
import { constant64, extended, timesVscale } from './words';

export type Source = Node | Reg;

/** LMUL. A mask has that of a vector of bytes. */
export const groupOf = ({ lanes, laneBits, isScalable }: MachineType): number =>
  (lanes * Math.max(8, laneBits)) / (isScalable ? 64 : 128);

export const classOfVector = (type: MachineType): RegisterClass =>
  type.isPredicate ? MASK : GROUP[registersIn(groupOf(type))];

const allTypes = Object.values(mt).filter((type) => type.isVector);
const isHeld = (type: MachineType): boolean => type.bits <= 512 && (type.isScalable || type.bits >= 128);

export const dataTypes = allTypes.filter((type) => !type.isPredicate && isHeld(type));
export const intVectors = dataTypes.filter(({ isFloat }) => !isFloat);
export const floatVectors = dataTypes.filter(({ isFloat }) => isFloat);
export const maskTypes = allTypes.filter((type) => type.isPredicate && (type.isScalable || type.lanes > 1));
export const fixedOf = (types: readonly MachineType[]): MachineType[] => types.filter(({ isScalable }) => !isScalable);
export const scalableOf = (types: readonly MachineType[]): MachineType[] =>
  types.filter(({ isScalable }) => isScalable);

/** Which lanes an instruction computes, and what the others hold. By default it is all of them. */
export interface Extent {
  /** A register that counts them, or a number. */
  readonly length?: { readonly counter: Reg } | number;
  readonly mask?: Source;
  readonly old?: Source;
}

/** The operands `vl` and `t`. */
export function settingsFor(
  type: MachineType,
  length: Extent['length'] = type.isScalable ? ALL : type.lanes,
): [Reg, number] {
  const count = typeof length === 'number' ? length : COUNTED;
  return [
    typeof length === 'number' ? ZERO : length.counter,
    encode({ laneBits: Math.max(8, type.laneBits), group: groupOf(type), count }),
  ];
}

export const policyOf = ({ mask, old }: Extent): Policy =>
  mask !== undefined ? 'masked' : old !== undefined ? 'kept' : 'free';

/** What follows a row's own inputs. A masked row that has nothing to keep keeps anything. */
export function trailing(m: Selector, row: Row, type: MachineType, { length, mask, old }: Extent): Input[] {
  const kept = row.names.includes('old') ? [old ?? undefinedIn(m, row.defs[0].class)] : [];
  return [...kept, ...(mask === undefined ? [] : [mask]), ...settingsFor(type, length)];
}

function undefinedIn(m: Selector, { bytes }: RegisterClass): Reg {
  return m.undefined(vectorType(bytes, 8, false, true));
}

/** `type` has the lanes that the settings describe, which for a row that widens or narrows are the narrow ones. */
export function emitLanes(
  m: Selector,
  family: VectorFamily,
  kind: SourceKind,
  type: MachineType,
  inputs: readonly Input[],
  extent: Extent = {},
): Reg {
  const row = findRow(family, kind, type, policyOf(extent)) as RiscvRow;
  return m.emit(row, ...inputs, ...trailing(m, row, type, extent));
}

export function findRow(
  family: VectorFamily,
  kind: SourceKind,
  type: MachineType,
  policy: Policy = 'free',
): RiscvRow | undefined {
  const group = groupOf(type);
  return family.find(Math.max(1 / 2, group), kind, policy) ?? (group < 1 ? family.find(1, kind, policy) : undefined);
}

export interface LastSource {
  readonly kind: SourceKind;
  readonly input: Input;
}

export const scalarKindOf = ({ isFloat, laneBits }: MachineType): 'x' | 32 | 64 =>
  isFloat ? (laneBits as 32 | 64) : 'x';

export const isUniform = (node: Node): boolean => node.op === 'splat' || node.constant !== undefined;

/** A vector with one value in every lane goes as that value. `has` says which kinds the instruction takes. */
export function lastSourceFor(m: Selector, node: Node, has: (kind: SourceKind) => boolean, least = -16n): LastSource {
  const { type, constant } = node;
  const kind = scalarKindOf(type);
  if (constant !== undefined && !type.isFloat && constant >= least && constant < least + 32n && has('i'))
    return { kind: 'i', input: constant };
  if (!isUniform(node) || !has(kind)) return { kind: 'v', input: node };
  if (constant === undefined) return { kind, input: node.inputs[0] };
  return { kind, input: type.isFloat ? m.constant(type.lane, constant) : constant64(m, constant) };
}

/** A row of `family` whose last source is `b`, in the cheapest kind. */
export function emitBinary(
  m: Selector,
  family: VectorFamily,
  type: MachineType,
  inputs: readonly Input[],
  b: Node,
  extent?: Extent,
  least?: bigint,
): Reg {
  const { kind, input } = lastSourceFor(m, b, (each) => findRow(family, each, type) !== undefined, least);
  return emitLanes(m, family, kind, type, [...inputs, input], extent);
}

/** The member of a pair for integers and floats that takes this kind. */
export const forKind = (pair: Readonly<Record<'int' | 'float', VectorFamily>>, kind: SourceKind): VectorFamily =>
  typeof kind === 'number' ? pair.float : pair.int;

/** A small number is an immediate. */
export const amount = (m: Selector, count: number): LastSource =>
  count < 32 ? { kind: 'i', input: count } : { kind: 'x', input: constant64(m, count) };

/** So many lanes, which for a scalable vector is times `vscale`. */
export const laneOffset = (m: Selector, type: MachineType, lanes: number): LastSource =>
  type.isScalable ? { kind: 'x', input: timesVscale(m, lanes) } : amount(m, lanes);

export const registerOf = (m: Selector, source: Source): Reg => (typeof source === 'number' ? source : m.reg(source));

/** The same lanes, in a group that is as long as `type` needs. */
export function grown(m: Selector, source: Source, type: MachineType): Reg {
  const reg = registerOf(m, source);
  return m.fn.classOf(reg).bytes >= classOfVector(type).bytes ? reg : m.copy(m.newRegister(type), reg);
}

/** The result of `vsetvli`, if `node` is that for so many lanes. Such a count never exceeds them. */
export function vectorLength(node: Node, { lanes, isScalable }: MachineType): Node | undefined {
  const { op, inputs, immediate } = node;
  if (op === 'trunc' || ((op === 'zext' || op === 'sext') && immediate === 32))
    return vectorLength(inputs[0], vectorType(lanes, 1, false, isScalable));
  // A load that stops at a fault lowers the count that it was given.
  if (op === 'second' && inputs[0].op.endsWith('load.ff'))
    return inputs[0].type.lanes === lanes && isScalable ? node : undefined;
  const isLength =
    op.endsWith('vector.length') && isScalable && inputs[1].constant === BigInt(lanes) && inputs[2].constant === 1n;
  return isLength ? node : undefined;
}

/** A mask as a count of leading lanes, which costs nothing, and what is left of it. */
export function extentOf(m: Selector, mask: Node): Extent {
  const { op, inputs, type, constant } = mask;
  if (constant === -1n) return {};
  const length = op === 'mask.while' && inputs[0].constant === 0n ? vectorLength(inputs[1], type) : undefined;
  if (length) return { length: { counter: m.reg(length) } };
  for (const [side, other] of op === 'and' ? [inputs, inputs.toReversed()] : []) {
    const own = side.op === 'mask.while' || side.op === 'and' ? extentOf(m, side) : {};
    if (own.length === undefined) continue;
    const rest = own.mask === undefined ? other : m.emit(vmand, own.mask, other, ...settingsFor(type, own.length));
    return { length: own.length, mask: rest };
  }
  return { mask };
}

/** With the mask and the count that a `vp` intrinsic takes. */
export const countedExtent = (m: Selector, mask: Node, count: Node): Extent => ({
  length: { counter: extended(m, vectorLength(count, mask.type) ?? count) },
  mask: mask.constant === -1n ? undefined : mask,
});

/** The lanes of `source` that `type` has, extended to its width. */
export function extendLanes(m: Selector, source: Source, from: number, type: MachineType, isSigned: boolean): Source {
  return from === type.laneBits
    ? source
    : emitLanes(m, extension[type.laneBits / from][+isSigned], 'v', type, [source]);
}

/** `source` from lane `first` on. */
export function lanesFrom(m: Selector, source: Source, type: MachineType, first: number, count = type.lanes): Source {
  if (first === 0) return source;
  const { kind, input } = laneOffset(m, type, first);
  return emitLanes(m, slideDown, kind, type, [source, input], { length: type.isScalable ? ALL : count });
}

export function joined(m: Selector, type: MachineType, low: Source, high: Source | undefined): Reg {
  if (high === undefined) return grown(m, low, type);
  const { kind, input } = laneOffset(m, type, type.lanes / 2);
  return emitLanes(m, slideUp, kind, type, [grown(m, high, type), input], { old: grown(m, low, type) });
}

export function countLanes(m: Selector, given: Node, row = vcpop): Reg {
  const { length, mask } = extentOf(m, given);
  return m.emit(row, mask ?? m.constant(given.type, -1n), ...settingsFor(given.type, length));
}
