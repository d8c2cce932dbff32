/** Loads and stores under a mask register, and the intrinsics that pack lanes or store them narrowed. */

import type { Node } from '../../../../codegen/generic/node';
import type { MachineType } from '../../../../codegen/machine-types';
import type { Reg } from '../../../../codegen/registers';
import type { Rule, RuleBody, Selector } from '../../../../codegen/rules';
import { rule } from '../../../../codegen/rules';
import { laneBitsOf } from '../../../matching';
import { compress, expand, gatherByMask, maskedLoad, maskedStore, scatterByMask } from '../../rows/avx512/accesses';
import { pmov } from '../../rows/avx512/lanes';
import type { X86Row } from '../../rows/family';
import type { Encoding } from '../../rows/vector-family';
import { pmovsx, pmovzx } from '../../rows/vector-shuffle';
import { named } from '../intrinsics';
import { addressOf, immediateInput, isZero } from '../operands';
import type { Source, Unit } from '../unit';
import { memberFor } from '../unit';

const SCALES = [1n, 2n, 4n, 8n];

/** The instruction clears its mask, so a constant one is made anew for it. */
const spentMask = (m: Selector, mask: Node): Source =>
  mask.op === 'constant' ? m.constant(mask.type, mask.bits) : mask;

interface Scattered {
  readonly values: MachineType;
  readonly base: Node;
  readonly indices: Node;
  readonly scale: number | bigint;
  readonly mask: Node;
}

function scatteredRow(table: typeof gatherByMask, { values, indices, mask }: Scattered): X86Row {
  const bits = mask.type.lanes * Math.max(values.laneBits, laneBitsOf(indices));
  return memberFor(values, table)[laneBitsOf(indices)](`evex${bits}` as Encoding);
}

function gather(m: Selector, access: Scattered, otherwise: Node): Reg {
  const { values, base, indices, scale, mask } = access;
  // The instruction waits for the old value, even if it keeps none of it.
  const old = mask.constant === -1n || otherwise.op === 'undefined' ? m.constant(values, 0n) : otherwise;
  return m.emit(scatteredRow(gatherByMask, access), old, base, indices, scale, spentMask(m, mask));
}

function scatter(m: Selector, access: Scattered, value: Source): Reg {
  const { base, indices, scale, mask } = access;
  return m.emit(scatteredRow(scatterByMask, access), value, base, indices, scale, spentMask(m, mask));
}

/** Words whose indices have 64 bits come in lanes of 64 bits too. */
function scatteredRules(unit: Unit): Rule[][] {
  const types = unit.vectors.filter(({ laneBits }) => laneBits >= 32);
  const isEncodable = ({ bytes, immediate }: Node): boolean => bytes >= 4 && SCALES.includes(BigInt(immediate));
  const inMemory = ({ keyType, bytes }: Node): MachineType =>
    8 * bytes < keyType.laneBits ? unit.half.int(32) : keyType;
  const lowerGather: RuleBody = (m, base, indices, mask, otherwise) => {
    const values = inMemory(m.node);
    const loaded = gather(m, { values, base, indices, mask, scale: m.node.immediate }, otherwise);
    return values === m.node.type ? loaded : unit.emit(m, (m.node.signed ? pmovsx : pmovzx)[32][64], loaded);
  };
  const lowerScatter: RuleBody = (m, value, base, indices, mask) => {
    const values = inMemory(m.node);
    const stored = values === value.type ? value : unit.emit(m, pmov[''][64][32].register, value);
    return scatter(m, { values, base, indices, mask, scale: m.node.immediate }, stored);
  };
  return [
    rule('gather', types, lowerGather, isEncodable),
    rule('scatter', types, lowerScatter, isEncodable),
    named('core.gather', types, (m, otherwise, base, indices, mask, scale) =>
      gather(m, { values: m.node.type, base, indices, mask, scale: immediateInput(m, scale, SCALES) }, otherwise),
    ),
  ];
}

function packing(unit: Unit, table: typeof compress): RuleBody {
  return (m, value, mask, old) =>
    isZero(old) || old.op === 'undefined'
      ? unit.emit(m, memberFor(value.type, table.zero), value, mask)
      : unit.emit(m, memberFor(value.type, table.merge), value, old, mask);
}

function voidRules(): Rule[][] {
  return [
    named('core.scatter', 'void', (m, value, base, indices, mask, scale) =>
      scatter(m, { values: value.type, base, indices, mask, scale: immediateInput(m, scale, SCALES) }, value),
    ),
    ...Object.entries(pmov).map(([kind, stores]) =>
      named(`core.pmov${kind}.store`, 'void', (m, value, pointer, mask, { constant }) =>
        m.emit(
          stores[laneBitsOf(value)][Number(constant)].store(`evex${value.type.bits}` as Encoding),
          value,
          addressOf(m, pointer),
          mask,
        ),
      ),
    ),
  ];
}

export function accessRules(unit: Unit): Rule[] {
  const wide = unit.vectors.filter(({ laneBits }) => laneBits >= 32);
  return [
    rule('masked.load', unit.vectors, (m, pointer, mask) =>
      unit.emit(m, memberFor(m.node.type, maskedLoad.zero), addressOf(m, pointer), mask),
    ),
    rule('masked.store', unit.vectors, (m, value, pointer, mask) =>
      unit.emit(m, memberFor(value.type, maskedStore), value, addressOf(m, pointer), mask),
    ),
    ...scatteredRules(unit),
    rule('intrinsic.experimental.vector.compress', wide, packing(unit, compress)),
    rule('intrinsic.lanewise.expand', wide, packing(unit, expand)),
    ...(unit.isWide ? [] : voidRules()),
  ].flat();
}
