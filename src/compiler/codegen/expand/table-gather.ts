/** A gather of every lane from a small global is a lookup in registers that hold the whole table. */
import { splitConstantOffset } from '../../analysis/dereferenceable';
import { isAllOnes } from '../../ir/constants';
import { gepOffset } from '../../ir/gep';
import { isInterposable } from '../../ir/module';
import { elementOf, vectorType } from '../../ir/types';
import { asOpcode, type Instruction } from '../../ir/values';
import { foldInstruction } from '../../passes/simplify/fold';
import { readConstant } from '../../passes/simplify/memory';
import { isPlainVector } from '../legalise/forms';
import type { Expansion } from './expansion';
import { MAX_TABLE_BYTES, permuteLanes } from './permute';

export function tableGather({ type, args: [pointers, mask], block }: Instruction): Expansion | undefined {
  const { layout } = block.parent.module;
  const gep = asOpcode(pointers, 'getelementptr');
  const element = elementOf(type);
  if (!gep || !isAllOnes(mask) || !isPlainVector(type) || element.kind === 'pointer' || layout.bigEndian)
    return undefined;
  const { base, offset: start } = splitConstantOffset(gep.operands[0], layout);
  // Only a definition that cannot be replaced tells the table's size.
  if (base.kind !== 'variable' || !base.initializer || base.threadLocal || isInterposable(base)) return undefined;
  const [size, bytes] = [layout.storeSize(element), layout.allocSize(base.valueType)];
  const { offset, terms } = gepOffset(gep, layout);
  const isIndexed = terms.length === 1 && terms[0].stride === BigInt(size) && isPlainVector(terms[0].index.type);
  if (!isIndexed || (start + offset) % BigInt(size) !== 0n || bytes < size || bytes > MAX_TABLE_BYTES) return undefined;

  const { initializer, isConstant } = base;
  return (b, _, target) => {
    const whole = vectorType(element, Math.floor(bytes / size));
    const table = (isConstant && readConstant(initializer, 0, whole, layout)) || b.load(whole, base, 1);
    b.folding(foldInstruction);
    return permuteLanes(b, table, b.add(terms[0].index, (start + offset) / BigInt(size)), target);
  };
}
