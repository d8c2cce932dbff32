/** Constants: from an immediate where one encodes, through a general register if that is short, else from memory. */
import { address, type ConstantSymbol } from '../../../codegen/machine';
import { floatTypes, intTypes, type MachineType, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, rule, type Selector } from '../../../codegen/rules';
import { isFloatImmediate, planMove, repeatedLanes, spellVectorImmediate } from '../../arm/encodings';
import type { Size, Width } from '../../arm/sizes';
import { floatZero, fmovFromGeneral, fmovImmediate } from '../rows/float';
import { moving } from '../rows/integer';
import { access, adrp, loadOf } from '../rows/memory';
import { vectorFloatImmediate, vectorImmediate } from '../rows/neon-arithmetic';
import { dupGeneral } from '../rows/neon-permute';
import { width } from './matching';

export function emitInteger(m: Selector, value: bigint, size: Size): Reg {
  return m.emit(...moving(BigInt.asUintN(size, value), size === 64 ? 64 : 32));
}

/** At most as long as a load from the constant pool, and one instruction more to cross over. */
const isShort = (value: bigint, size: Size): boolean => size < 64 || planMove(value, 64).patches.length <= 1;

function emitPooled(m: Selector, type: MachineType, bits: bigint): Reg {
  const shape = type;
  const bytes = shape.bits / 8;
  const symbol: ConstantSymbol = { kind: 'constant', bits, bytes, laneBits: shape.laneBits, isFloat: shape.isFloat };
  return m.emit(access(loadOf('vector', bytes), 'lsl'), address({ base: m.emit(adrp, symbol), symbol }));
}

function emitFloat(m: Selector, bits: bigint, size: Width): Reg {
  if (bits === 0n) return m.emit(floatZero);
  if (isFloatImmediate(bits, size)) return m.emit(fmovImmediate(size), bits);
  if (isShort(bits, size)) return m.emit(fmovFromGeneral(size), emitInteger(m, bits, size));
  return emitPooled(m, m.node.type, bits);
}

function emitVector(m: Selector, bits: bigint): Reg {
  const repeats = repeatedLanes(bits);
  // Cores recognise the 64-bit forms of all zeros and all ones.
  if (BigInt.asIntN(128, bits) === 0n || BigInt.asIntN(128, bits) === -1n) repeats.reverse();
  for (const { size, lane } of repeats) {
    if (spellVectorImmediate(lane, size)) return m.emit(vectorImmediate(false, size), lane);
    const inverse = BigInt.asUintN(size, ~lane);
    if (spellVectorImmediate(inverse, size)) return m.emit(vectorImmediate(true, size), inverse);
    if ((size === 32 || size === 64) && isFloatImmediate(lane, size)) return m.emit(vectorFloatImmediate(size), lane);
  }
  const [narrowest] = repeats;
  if (!narrowest || !isShort(narrowest.lane, narrowest.size)) return emitPooled(m, m.node.type, bits);
  return m.emit(dupGeneral(narrowest.size), emitInteger(m, narrowest.lane, narrowest.size));
}

export const constantRules = (): Rule[] => [
  ...rule('constant', intTypes, (m) => emitInteger(m, m.node.bits, width(m))),
  ...rule('constant', floatTypes, (m) => emitFloat(m, m.node.bits, width(m))),
  ...rule('constant', vectors128, (m) => emitVector(m, m.node.bits)),
];
