/** Contiguous, interleaved and scattered accesses of scalable vectors. */
import type { Node } from '../../../codegen/generic/node';
import { type Address, address } from '../../../codegen/machine';
import { scalableVectors } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { type Input, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import type { Size } from '../../arm/sizes';
import { sizeOf, widthOf } from '../registers';
import type { AddressForm } from '../rows/memory';
import {
  contiguousLoad,
  contiguousStore,
  type GatherMode,
  gather,
  scatter,
  structureAccess,
  wholeAccess,
} from '../rows/sve-memory';
import { laneSize } from './matching';
import { registerAddress } from './memory';
import { emitStructure, nameMember } from './register-lists';
import { vscaleMultiple } from './sve-length';
import { allActive } from './sve-predicates';

const formOf = (row: Row): AddressForm => row.specs.at(-1) as AddressForm;

/** `pointer` as a base plus some vector lengths. */
function offsetAddress(m: Selector, row: Row, pointer: Node): Address | undefined {
  const multiple = pointer.op === 'add' ? vscaleMultiple(pointer.inputs[1]) : undefined;
  const [base, offset] = multiple === undefined ? [pointer, 0] : [pointer.inputs[0], multiple];
  if (base.slot?.scalable) return address({ slot: base.slot, offset });
  return offset !== 0 && formOf(row).fits(offset) ? address({ base: m.reg(base), offset }) : undefined;
}

function indexedAddress(m: Selector, row: Row, pointer: Node): Address | undefined {
  const { scales } = formOf(row);
  const shape = m
    .addressShapes(pointer)
    .find(({ base, index, scale, offset }) => base && index && offset === 0 && scales.includes(scale));
  return shape && m.address(shape);
}

export const addressFor = (m: Selector, row: Row, pointer: Node): Address =>
  offsetAddress(m, row, pointer) ?? indexedAddress(m, row, pointer) ?? registerAddress(m, pointer);

/** The size of a lane in memory. */
const storedSize = (m: Selector): Size => (8 * m.node.bytes) as Size;

/** `ldr` and `str` need no predicate, but take no index. */
function emitContiguous(m: Selector, row: Row, pointer: Node, mask: Node, ...values: Node[]): Reg {
  const whole = wholeAccess(values.length === 0, false);
  if (mask.constant !== -1n || storedSize(m) !== sizeOf(m.node.keyType)) {
    return m.emit(row, ...values, mask, addressFor(m, row, pointer));
  }
  const offset = offsetAddress(m, whole, pointer);
  const indexed = offset ? undefined : indexedAddress(m, row, pointer);
  return indexed
    ? m.emit(row, ...values, mask, indexed)
    : m.emit(whole, ...values, offset ?? registerAddress(m, pointer));
}

/** Its lanes are indices of their own width, unless they are 32 bits that were extended to 64. */
function scatteredOperands(
  m: Selector,
  base: Node,
  indices: Node,
  isUnsigned: boolean,
): readonly [GatherMode, boolean, ...Input[]] {
  const isScaled = m.node.immediate > 1;
  if (sizeOf(indices.type) === 32) return [isUnsigned ? 'uxtw' : 'sxtw', isScaled, base, indices];
  const [inner, mask] = indices.inputs;
  if (indices.op === 'sext' && indices.immediate === 32) return ['sxtw', isScaled, base, inner];
  if (indices.op === 'and' && mask.constant === 0xffffffffn) return ['uxtw', isScaled, base, inner];
  return base.constant === 0n && !isScaled ? ['absolute', false, indices] : ['lsl', isScaled, base, indices];
}

const gatherLanes: RuleBody = (m, base, indices, mask, passThrough) => {
  const [mode, isScaled, ...operands] = scatteredOperands(m, base, indices, m.node.op !== 'gather');
  const loaded = m.emit(gather(storedSize(m), widthOf(m.node.type), m.node.signed, mode, isScaled), mask, ...operands);
  const isCleared = passThrough.op === 'undefined' || passThrough.constant === 0n;
  return isCleared ? loaded : m.lower('blend', m.node.type, [mask, loaded, passThrough]);
};

const scatterLanes: RuleBody = (m, value, base, indices, mask) => {
  const [mode, isScaled, ...operands] = scatteredOperands(m, base, indices, m.node.op !== 'scatter');
  return m.emit(scatter(storedSize(m), widthOf(value.type), mode, isScaled), value, mask, ...operands);
};

const loadMembers: RuleBody = (m, pointer) => {
  const row = structureAccess(true, m.node.immediate as 2 | 3 | 4, laneSize(m));
  return emitStructure(m, row, allActive(m), addressFor(m, row, pointer));
};

const storeMembers: RuleBody = (m, ...inputs) => {
  const members = inputs.slice(0, -1);
  const row = structureAccess(false, members.length as 2 | 3 | 4, sizeOf(members[0].type));
  return emitStructure(m, row, ...members, allActive(m), addressFor(m, row, inputs[members.length]));
};

const wordVectors = scalableVectors.filter((type) => sizeOf(type) >= 32);
const hasScale = ({ immediate, bytes }: Node): boolean => immediate === 1 || immediate === bytes;

export const sveMemoryRules = (): Rule[] => [
  ...rule('masked.load', scalableVectors, (m, pointer, mask) =>
    emitContiguous(m, contiguousLoad(storedSize(m), laneSize(m), m.node.signed), pointer, mask),
  ),
  ...rule('masked.store', scalableVectors, (m, value, pointer, mask) =>
    emitContiguous(m, contiguousStore(storedSize(m), sizeOf(value.type)), pointer, mask, value),
  ),
  ...rule('load', 'nxv16i1', (m, pointer) =>
    m.emit(wholeAccess(true, true), addressFor(m, wholeAccess(true, true), pointer)),
  ),
  ...rule('store', 'nxv16i1', (m, value, pointer) =>
    m.emit(wholeAccess(false, true), value, addressFor(m, wholeAccess(false, true), pointer)),
  ),

  ...(['gather', 'gather.u'] as const).flatMap((op) => rule(op, wordVectors, gatherLanes, hasScale)),
  ...(['scatter', 'scatter.u'] as const).flatMap((op) => rule(op, wordVectors, scatterLanes, hasScale)),

  ...rule('load.members', scalableVectors, loadMembers),
  ...rule('member', scalableVectors, nameMember),
  ...rule('store.members', scalableVectors, storeMembers),
];
