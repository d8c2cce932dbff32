import type { Node } from '../generic/node';
import type { MachineBlock } from '../machine';
import type { AddressShape } from '../rules';

const fits32 = (value: bigint): boolean => BigInt.asIntN(32, value) === value;

/** A slot or symbol stands in for the base if the target can take it, and else its address does. */
function withBase(base: Node, index: Node | undefined, scale: number, offset: number): AddressShape[] {
  const plain = { base, index, scale, offset, symbol: undefined, slot: undefined };
  if (base.op !== 'slot' && base.op !== 'symbol') return [plain];
  return [{ base: undefined, index, scale, offset, symbol: base.symbol, slot: base.slot }, plain];
}

/** A sum made in another block stays as it is: it may have been hoisted out of this loop. */
function indexed(sum: Node, offset: number, block: MachineBlock | undefined): AddressShape[] {
  if (sum.op !== 'add' || sum.block !== block || sum.inputs[1].op === 'constant') return [];
  const isBaseLike = ({ op }: Node): boolean => op === 'slot' || op === 'symbol';
  const [left, right] = sum.inputs;
  const [base, index] = isBaseLike(right) || (left.op === 'shl' && right.op !== 'shl') ? [right, left] : [left, right];
  const shift = index.op === 'shl' ? index.inputs[1].constant : undefined;
  const unscaled = withBase(base, index, 1, offset);
  if (shift === undefined || shift < 1n || shift > 4n) return unscaled;
  return [...withBase(base, index.inputs[0], 1 << Number(shift), offset), ...unscaled];
}

export function addressShapes(pointer: Node, block: MachineBlock | undefined): AddressShape[] {
  const whole = withBase(pointer, undefined, 1, 0);
  const constant = pointer.op === 'add' ? pointer.inputs[1].constant : undefined;
  if (constant === undefined || !fits32(constant))
    return pointer.op === 'add' ? [...indexed(pointer, 0, block), ...whole] : whole;

  const [rest, displacement] = pointer.inputs;
  // In `*++p`, an offset from the old pointer would keep it alive beside the new.
  if (rest.op === 'phi' && rest.useCount === 1 && rest.inputs.includes(pointer)) return whole;
  const offset = Number(constant);
  // A target without a displacement form can still keep the constant in an index register, out of the loop.
  const constantIndex = { base: rest, index: displacement, scale: 1, offset: 0, symbol: undefined, slot: undefined };
  const shapes = [...indexed(rest, offset, block), ...withBase(rest, undefined, 1, offset)];
  shapes.push(constantIndex, whole[0]);
  return shapes;
}
