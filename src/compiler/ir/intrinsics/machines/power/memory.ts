/** Loads and stores. The target has rules for those that are not plain accesses, since they fold an address. */
import type { Builder } from '../../../builder';
import { intConstant, intOrSplat, zero } from '../../../constants';
import { elementBits, elementOf, i8, i64, type Type, voidType } from '../../../types';
import type { Value } from '../../../values';
import { maskPointer, reverse } from '../../forms';
import { family, type Intrinsic, type PortableForm, readsArguments, records, writesArguments } from '../../record';
import { constantBytes, lanesOfWidth, viewAs } from './family';

/** AltiVec rounds an address down to the size of the access. */
const truncated = (b: Builder, pointer: Value, bytes = 16): Value => maskPointer(b, pointer, intConstant(i64, -bytes));

const placeInQuadword = (b: Builder, pointer: Value): Value => b.and(b.cast('ptrtoint', pointer, i64), 15);

/** The element at an address goes with the lane that it would have in an aligned vector. */
function elementAt(b: Builder, pointer: Value, vector: Type) {
  const bytes = elementBits(vector) / 8;
  const lane = b.binary('lshr', placeInQuadword(b, pointer), Math.log2(bytes));
  return { address: truncated(b, pointer, bytes), bytes, lane };
}

/** The other lanes are undefined. */
const loadElement: PortableForm = (b, { type, args: [pointer] }) => {
  const { address, bytes, lane } = elementAt(b, pointer, type);
  return b.insertElement(zero(type), b.load(elementOf(type), address, bytes), lane);
};

const storeElement: PortableForm = (b, { args: [vector, pointer] }) => {
  const { address, bytes, lane } = elementAt(b, pointer, vector.type);
  return b.store(b.extractElement(vector, lane), address, bytes);
};

/** The length is the top byte of a doubleword. */
function firstBytes(b: Builder, length: Value): Value {
  const count = b.intrinsic('umin', i64, [b.binary('lshr', length, 56), intOrSplat(i64, 16)]);
  const lanes = constantBytes((lane) => lane);
  return b.icmp('slt', lanes, b.splat(b.cast('trunc', count, i8), 16));
}

const loadLength =
  (isReversed: boolean): PortableForm =>
  (b, { type, args: [pointer, length] }) => {
    const bytes = lanesOfWidth(8);
    const loaded = b.intrinsic('masked.load', bytes, [pointer, firstBytes(b, length), zero(bytes)]);
    return b.cast('bitcast', isReversed ? reverse(b, loaded) : loaded, type);
  };

const storeLength =
  (isReversed: boolean): PortableForm =>
  (b, { args: [vector, pointer, length] }) => {
    const bytes = viewAs(b, vector, 8);
    return b.intrinsic('masked.store', voidType, [
      isReversed ? reverse(b, bytes) : bytes,
      pointer,
      firstBytes(b, length),
    ]);
  };

/** The control with which `vperm` shifts by as many bytes as an address is past a multiple of 16. */
const shiftControl =
  (opcode: 'add' | 'sub', last: number): PortableForm =>
  (b, { args: [pointer] }) =>
    b.binary(
      opcode,
      constantBytes((lane) => last - lane),
      b.splat(b.cast('trunc', placeInQuadword(b, pointer), i8), 16),
    );

/** The `.be` forms keep the big-endian order of lanes. */
export const accesses = (): Intrinsic[] => [
  ...family(
    { signature: 'vector ptr', effects: readsArguments, movesBits: true },
    {
      'ppc.vsx.lxv{d2,w4}x': { portable: (b, { type, operands }) => b.load(type, operands[0], 1) },
      'ppc.vsx.lxv{d2,w4}x.be': { portable: (b, { type, operands }) => reverse(b, b.load(type, operands[0], 1)) },
      'ppc.altivec.lvx{,l}': { portable: (b, { type, operands }) => b.load(type, truncated(b, operands[0]), 16) },
      'ppc.altivec.lvebx': { signature: 'v16i8 ptr', portable: loadElement },
      'ppc.altivec.lvehx': { signature: 'v8i16 ptr', portable: loadElement },
      'ppc.altivec.lvewx': { signature: 'v4i32 ptr', portable: loadElement },
      'ppc.vsx.lxvl': { signature: 'v4i32 ptr i64', portable: loadLength(false) },
      'ppc.vsx.lxvll': { signature: 'v4i32 ptr i64', portable: loadLength(true) },
    },
  ),
  ...family(
    { signature: 'void vector ptr', effects: writesArguments, movesBits: true },
    {
      'ppc.vsx.stxv{d2,w4}x': { portable: (b, { operands }) => b.store(operands[0], operands[1], 1) },
      'ppc.vsx.stxv{d2,w4}x.be': { portable: (b, { operands }) => b.store(reverse(b, operands[0]), operands[1], 1) },
      'ppc.altivec.stvx{,l}': { portable: (b, { operands }) => b.store(operands[0], truncated(b, operands[1]), 16) },
      'ppc.altivec.stvebx': { signature: 'void v16i8 ptr', portable: storeElement },
      'ppc.altivec.stvehx': { signature: 'void v8i16 ptr', portable: storeElement },
      'ppc.altivec.stvewx': { signature: 'void v4i32 ptr', portable: storeElement },
      'ppc.vsx.stxvl': { signature: 'void v4i32 ptr i64', portable: storeLength(false) },
      'ppc.vsx.stxvll': { signature: 'void v4i32 ptr i64', portable: storeLength(true) },
    },
  ),
  ...family(
    { signature: 'v16i8 ptr' },
    {
      'ppc.altivec.lvsl': { portable: shiftControl('add', 15) },
      'ppc.altivec.lvsr': { portable: shiftControl('sub', 31) },
    },
  ),
  // Hints for data streams, which POWER8 and POWER9 ignore.
  ...records('ppc.altivec.ds{s,sall,t,tt,tst,tstt}', {
    signature: 'void ...',
    isHint: true,
    portable: () => undefined,
  }),
];
