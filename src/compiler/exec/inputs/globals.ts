/** A global variable as an input: its scalars in order, from the first. */
import type { Lane } from '../../ir/arithmetic';
import type { DataLayout } from '../../ir/data-layout';
import type { GlobalVariable } from '../../ir/module';
import { isScalar, type ScalarType, type Type } from '../../ir/types';
import { type Image, paintBits } from '../image';
import { Mark, PAGE_SIZE, type Region } from '../memory';
import type { World } from '../world';

export interface Field {
  readonly type: ScalarType;
  readonly offset: number;
}

/** No more can be edited as text. */
const MAX_FIELDS = 4096;

/** The scalars that start before the byte `end`. An array of no stated length goes on as far as that. */
export function fieldsOf(layout: DataLayout, whole: Type, end: number): Field[] {
  const fields: Field[] = [];
  const isFull = (offset: number) => offset >= end || fields.length >= MAX_FIELDS;
  const add = (type: Type, offset: number): void => {
    if (isFull(offset)) return;
    if (isScalar(type)) fields.push({ type, offset });
    else if (type.kind === 'struct') {
      const { offsets } = layout.structLayout(type);
      for (const [index, field] of type.fields.entries()) add(field, offset + offsets[index]);
    } else if (type.kind === 'array' || (type.kind === 'vector' && layout.scalarBits(type.element) % 8 === 0)) {
      const stride = type.kind === 'array' ? layout.allocSize(type.element) : layout.storeSize(type.element);
      const count = type.kind === 'vector' ? type.lanes : type.length || (type === whole ? MAX_FIELDS : 0);
      for (let index = 0; stride > 0 && index < count && !isFull(offset + index * stride); index++) {
        add(type.element, offset + index * stride);
      }
    }
  };
  add(whole, 0);
  return fields;
}

/** A constant is no input, since a pass may have copied its value into the code. */
export function writableVariable({ module }: Image, name: string): GlobalVariable | undefined {
  const global = name[0] === '@' ? module.globals.get(name.slice(1)) : undefined;
  return global?.kind === 'variable' && !global.isConstant ? global : undefined;
}

export function regionOf({ memory, image }: World, { name }: GlobalVariable): Region {
  return memory.regionBelow(Number(image.addressOf(name))) as Region;
}

/** Changes what the variable starts with. It does not count as a write. */
export function preset(world: World, variable: GlobalVariable, { type, offset }: Field, bits: Lane): void {
  const { layout } = world.image.module;
  const [region, size] = [regionOf(world, variable), layout.storeSize(type)];
  const end = Math.min(offset + size, region.spec.size);
  for (let start = offset - (offset % PAGE_SIZE); start < end; start += PAGE_SIZE) {
    paintBits(region.pageAt(start), offset - start, size, bits, layout.bigEndian, Mark.poison);
  }
}
