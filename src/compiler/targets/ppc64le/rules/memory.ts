/** Addresses, loads, stores and atomics. */

import type { Node } from '../../../codegen/generic/node';
import { type Address, address, type MachineSymbol } from '../../../codegen/machine';
import { floatTypes, intTypes, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { type AddressShape, type Input, pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { accessBytes, isFar, prefetchRule, threadAddressRule } from '../../matching';
import { atomics, compareExchangeQuadword, lq, lwsync, sync } from '../rows/control';
import { fitsSigned16, type PowerRow } from '../rows/define';
import { extsb } from '../rows/integer';
import * as rows from '../rows/memory';
import { xxswapd } from '../rows/permute';
import { threadAddress } from '../rows/thread';
import { tocRelative } from './constants';

const TOC_ALIGN = 8;

/** The linker can fill a displacement only with a multiple of the row's step, and counts it from the TOC pointer. */
function takesSymbol({ symbol, offset }: AddressShape, step: number): boolean {
  return symbol?.kind === 'global' && symbol.isNear && Math.min(symbol.align, TOC_ALIGN) >= step && offset % step === 0;
}

/** The form of `row` that folds the most of `pointer`, with its address. */
function access(m: Selector, row: PowerRow, pointer: Node): [Row, Address] {
  const { step, indexed = row } = row;
  for (const shape of m.addressShapes(pointer)) {
    const { symbol, slot, index, scale, offset } = shape;
    if (index) {
      if (!symbol && !slot && scale === 1 && offset === 0) return [indexed, m.address(shape)];
    } else if (symbol) {
      if (step && takesSymbol(shape, step)) return [row, tocRelative(m, symbol, offset)];
    } else if (slot || (step ? fitsSigned16(offset) && offset % step === 0 : offset === 0)) {
      // Frame layout makes any offset in a slot fit.
      return [row, m.address(shape)];
    }
  }
  throw new Error('A pointer alone is always an address');
}

export function loadWith(m: Selector, row: PowerRow, pointer: Node): Reg {
  const [form, place] = access(m, row, pointer);
  return m.emit(form, place);
}

export function storeWith(m: Selector, row: PowerRow, value: Input, pointer: Node): Reg {
  const [form, place] = access(m, row, pointer);
  return m.emit(form, value, place);
}

const zeroExtending: Readonly<Record<number, PowerRow>> = { 1: rows.lbz, 2: rows.lhz, 4: rows.lwz, 8: rows.ld };
const integerStores: Readonly<Record<number, PowerRow>> = { 1: rows.stb, 2: rows.sth, 4: rows.stw, 8: rows.std };

function loadInteger(m: Selector, pointer: Node): Reg {
  const { signed, type } = m.node;
  const bytes = accessBytes(m.node);
  if (signed && bytes === 1) return m.emit(extsb, loadWith(m, rows.lbz, pointer));
  if (signed && bytes === 2) return loadWith(m, rows.lha, pointer);
  return loadWith(m, signed && bytes === 4 && type === mt.i64 ? rows.lwa : zeroExtending[bytes], pointer);
}

const storeInteger = (m: Selector, value: Node, pointer: Node): Reg =>
  storeWith(m, integerStores[accessBytes(m.node)], value, pointer);

/** Whether `node` is a load of all its type's bytes that may be done here instead. */
export const isFoldableLoad = (m: Selector, node: Node): boolean =>
  m.canFoldLoad(node) && node.op === 'load' && accessBytes(node) * 8 === node.type.bits;

/** POWER8's unaligned accesses keep big-endian order of the halves, and a swap corrects it. */
const power8Vectors = (): Rule[][] => [
  rule('load', vectors128, (m, pointer) =>
    m.emit(xxswapd, loadWith(m, m.node.align >= 16 ? rows.alignedLxvd2x : rows.lxvd2x, pointer)),
  ),
  rule('store', vectors128, (m, value, pointer) =>
    storeWith(m, m.node.align >= 16 ? rows.alignedStxvd2x : rows.stxvd2x, m.emit(xxswapd, value), pointer),
  ),
  rule(
    'load.low',
    vectors128,
    (m, pointer) => m.emit(xxswapd, loadWith(m, rows.lxsiwzx, pointer)),
    ({ bytes }) => bytes === 4,
  ),
];

const power9Vectors = (): Rule[][] => [
  rule('load', vectors128, (m, pointer) => loadWith(m, rows.lxv, pointer)),
  rule('store', vectors128, (m, value, pointer) => storeWith(m, rows.stxv, value, pointer)),
  rule(
    'load.low',
    vectors128,
    (m, pointer) => loadWith(m, rows.lxvwsx, pointer),
    ({ bytes }) => bytes === 4,
  ),
];

/** The mapping of C11 orderings to barriers from the ELFv2 ABI, with `lwsync` after an acquiring access. */
function ordered(m: Selector, writes: boolean, reads: boolean, emit: () => Reg): Reg {
  const { ordering } = m.node;
  if (ordering === 'seq_cst') m.emit(sync);
  else if (writes && (ordering === 'release' || ordering === 'acq_rel')) m.emit(lwsync);
  const result = emit();
  if (reads && (ordering === 'acquire' || ordering === 'acq_rel' || ordering === 'seq_cst')) m.emit(lwsync);
  return result;
}

const updating =
  (kind: keyof (typeof atomics)[number]) =>
  (m: Selector, pointer: Node, ...values: Node[]): Reg =>
    ordered(m, true, true, () =>
      m.emit(atomics[accessBytes(m.node)][kind], address({ base: m.reg(pointer) }), ...values),
    );

function symbolOf({ symbol }: Node): MachineSymbol {
  if (!symbol) throw new Error('The node names no symbol');
  return symbol;
}

export const memoryRules = (isPower9: boolean): Rule[] =>
  [
    rule('symbol', 'i64', (m) => {
      const symbol = symbolOf(m.node);
      return isFar(symbol) ? m.emit(rows.gotAddress, symbol) : m.emit(rows.addressOf, tocRelative(m, symbol));
    }),
    threadAddressRule((model) => threadAddress[model]),
    rule('slot', 'i64', (m) => m.emit(rows.addressOf, address({ slot: m.node.slot }))),
    pattern('add', 'i64', (m, { op, slot }, { constant }) =>
      op === 'slot' && constant !== undefined && fitsSigned16(constant)
        ? m.emit(rows.addressOf, address({ slot, offset: Number(constant) }))
        : undefined,
    ),

    pattern('bswap', intTypes, (m, a) =>
      isFoldableLoad(m, a) ? loadWith(m, a.type === mt.i32 ? rows.lwbrx : rows.ldbrx, a.inputs[0]) : undefined,
    ),
    pattern('store', intTypes, (m, value, pointer) =>
      m.isSole(value, 'bswap') && accessBytes(m.node) * 8 === value.type.bits
        ? storeWith(m, value.type === mt.i32 ? rows.stwbrx : rows.stdbrx, value.inputs[0], pointer)
        : undefined,
    ),
    pattern('sext', intTypes, (m, a) => {
      const { immediate } = m.node;
      if (immediate === 8 || !m.canFoldLoad(a) || accessBytes(a) * 8 !== immediate) return undefined;
      return loadWith(m, immediate === 16 ? rows.lha : rows.lwa, a.inputs[0]);
    }),
    rule('load', intTypes, loadInteger),
    rule('store', intTypes, storeInteger),
    rule('load', floatTypes, (m, pointer) => loadWith(m, m.node.type === mt.f32 ? rows.lfs : rows.lfd, pointer)),
    rule('store', floatTypes, (m, value, pointer) =>
      storeWith(m, value.type === mt.f32 ? rows.stfs : rows.stfd, value, pointer),
    ),

    ...(isPower9 ? power9Vectors() : power8Vectors()),
    rule(
      'load.low',
      vectors128,
      (m, pointer) => loadWith(m, rows.lxvdsx, pointer),
      ({ bytes }) => bytes === 8,
    ),
    rule(
      'store.low',
      vectors128,
      (m, value, pointer) =>
        storeWith(m, m.node.bytes === 4 ? rows.stxsiwx : rows.stxsdx, m.emit(xxswapd, value), pointer),
      ({ bytes }) => bytes === 4 || bytes === 8,
    ),

    prefetchRule((m, pointer, isWrite) => m.emit(isWrite ? rows.dcbtst : rows.dcbt, address({ base: m.reg(pointer) }))),
    rule('fence', 'void', (m) => m.emit(m.node.ordering === 'seq_cst' ? sync : lwsync)),
    rule('atomic.load', intTypes, (m, pointer) =>
      ordered(m, false, true, () => loadWith(m, zeroExtending[accessBytes(m.node)], pointer)),
    ),
    rule('atomic.store', intTypes, (m, value, pointer) =>
      ordered(m, true, false, () => storeInteger(m, value, pointer)),
    ),
    rule('atomic.xchg', intTypes, updating('exchange')),
    rule('atomic.add', intTypes, updating('add')),
    rule('atomic.cmpxchg', intTypes, updating('compareExchange')),
    rule('atomic.load.pair', 'i64', (m, pointer) => ordered(m, false, true, () => m.pair(m.emitAll(lq, pointer)))),
    rule('atomic.cmpxchg.pair', 'i64', (m, ...inputs) =>
      ordered(m, true, true, () => m.pair(m.emitAll(compareExchangeQuadword, ...inputs))),
    ),
  ].flat();
