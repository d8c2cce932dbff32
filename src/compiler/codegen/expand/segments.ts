/**
 * An access whose lanes are the fields of records, on a target that has one instruction for it at any length:
 *
 *   vector.deinterleave3(vp.load(p, true, 3 * n))   =>   lanewise.segments.load(p, n, 3)
 */
import { Builder } from '../../ir/builder';
import { intConstant, isAllOnes, uniformInt } from '../../ir/constants';
import { intrinsicName } from '../../ir/intrinsics';
import { aggregateOf } from '../../ir/intrinsics/forms';
import { mangle } from '../../ir/intrinsics/signature';
import type { StructType, Type } from '../../ir/types';
import { i32, isScalable, voidType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { asOpcode } from '../../ir/values';
import { isMask, partTypes } from '../legalise/forms';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import type { Expansion } from './expansion';

/** `n`, if `access` takes the fields of `n` records of `count`, and the target can hold them all. */
function recordCount(access: Instruction, field: Type, count: number, target: Target): Value | undefined {
  const [mask, length] = access.args.slice(-2);
  const parts = isScalable(field) && !isMask(field) ? partTypes(target, field) : [];
  const fits =
    parts.length === 1 &&
    parts[0].name === mangle(field) &&
    rulesOf(target).knows('intrinsic.lanewise.segments.load', parts[0]);
  const product = asOpcode(length, 'mul') ?? asOpcode(length, 'shl');
  const factor = Number(product && uniformInt(product.operands[1])?.bits);
  const isWhole = (product?.opcode === 'shl' ? 2 ** factor : factor) === count;
  const hasRoom = fits && count * Math.max(parts[0].bits, target.vscaleBits ?? 0) <= (target.scalable?.maxBits ?? 0);
  return hasRoom && isWhole && isAllOnes(mask) ? product?.operands[0] : undefined;
}

function loading(deinterleave: Instruction, target: Target): Expansion | undefined {
  const [load] = deinterleave.args as Instruction[];
  const { fields } = deinterleave.type as StructType;
  const isFused = intrinsicName(load) === 'vp.load' && load.hasOneUse;
  const records = isFused ? recordCount(load, fields[0], fields.length, target) : undefined;
  if (!records) return undefined;
  return (b) => {
    const there = Builder.before(load);
    const all = there.intrinsic('lanewise.segments.load', fields[0], [
      load.args[0],
      records,
      intConstant(i32, fields.length),
    ]);
    const members = fields.map((type, index) =>
      there.intrinsic('lanewise.segments.field', type, [all, intConstant(i32, index)]),
    );
    return aggregateOf(b, deinterleave.type, members);
  };
}

function storing(store: Instruction, target: Target): Expansion | undefined {
  const [value, pointer] = store.args;
  if (!intrinsicName(value)?.startsWith('vector.interleave')) return undefined;
  const fields = (value as Instruction).args;
  const records = recordCount(store, fields[0].type, fields.length, target);
  return (
    records &&
    ((b) => void b.intrinsic(`lanewise.segments.store${fields.length}`, voidType, [pointer, records, ...fields]))
  );
}

export function segmentAccess(call: Instruction, target: Target): Expansion | undefined {
  const name = intrinsicName(call);
  if (name === 'vp.store') return storing(call, target);
  return name?.startsWith('vector.deinterleave') ? loading(call, target) : undefined;
}
