/** Values as they run, and how they lie in memory. */

import { type Lane, regroupLanes, wrap } from '../ir/arithmetic';
import type { DataLayout } from '../ir/data-layout';
import { range } from '../ir/lists';
import { pieceCount } from '../ir/piece-count';
import { holdsScalable, isAggregate, isScalar, type ScalarType, type Type, type VectorType } from '../ir/types';
import type { Memory } from './memory';
import { Halt } from './stop';

/** A scalar's bits, a vector's lanes or an aggregate's members. `undefined` is poison. Never changed once made. */
export type Datum = Lane | readonly Datum[];

export type Lanes = readonly Lane[];

const MAX_PIECES = 1 << 20;

/** A vector's lanes, or a scalar as one lane. */
export function lanesOf(datum: Datum): Lanes {
  return typeof datum === 'object' ? (datum as Lanes) : [datum];
}

export function flatten(datum: Datum): Lane[] {
  return typeof datum === 'object' ? datum.flatMap(flatten) : [datum];
}

/** Sizes and shapes of types, at one `vscale`. */
export class Shapes {
  constructor(
    readonly layout: DataLayout,
    readonly vscale: number,
  ) {}

  laneCount(type: Type): number {
    return type.kind === 'vector' ? type.lanes * (type.scalable ? this.vscale : 1) : 1;
  }

  storeSize(type: Type): number {
    if (type.kind !== 'vector') return this.layout.storeSize(type);
    return Math.ceil((this.layout.scalarBits(type.element) * this.laneCount(type)) / 8);
  }

  allocSize(type: Type): number {
    return this.layout.allocSize(type) * (holdsScalable(type) ? this.vscale : 1);
  }

  /** An aggregate's members, each with its offset. */
  private members(type: Type): { type: Type; offset: number }[] {
    const count = pieceCount(type);
    if (count > MAX_PIECES) throw new Halt('limit', `holds ${count.toLocaleString('en')} pieces as one value`);
    if (type.kind === 'struct') {
      const { offsets } = this.layout.structLayout(type);
      const scale = holdsScalable(type) ? this.vscale : 1;
      return type.fields.map((field, index) => ({ type: field, offset: offsets[index] * scale }));
    }
    if (type.kind !== 'array') return [];
    const stride = this.allocSize(type.element);
    return range(type.length).map((index) => ({ type: type.element, offset: index * stride }));
  }

  /** A value of `type`, with its scalars made in order. */
  build(type: Type, scalar: (type: ScalarType) => Lane): Datum {
    if (isScalar(type)) return scalar(type);
    if (type.kind === 'vector') return range(this.laneCount(type)).map(() => scalar(type.element));
    return this.members(type).map((member) => this.build(member.type, scalar));
  }

  /** The types of what `flatten` gives. */
  scalarTypes(type: Type): ScalarType[] {
    const types: ScalarType[] = [];
    this.build(type, (scalar) => BigInt(types.push(scalar)));
    return types;
  }

  load(memory: Memory, address: number, type: Type): Datum {
    if (isAggregate(type))
      return this.members(type).map((member) => this.load(memory, address + member.offset, member.type));
    const size = this.storeSize(type);
    if (isScalar(type)) {
      const bits = memory.load(address, size);
      return bits && wrap(this.layout.scalarBits(type), bits);
    }
    const count = this.laneCount(type);
    const width = this.layout.scalarBits((type as VectorType).element);
    const region = memory.access('read', address, size);
    const offset = address - region.spec.base;
    if (width % 8 === 0) return range(count).map((lane) => region.laneAt(offset + (lane * width) / 8, width / 8));
    const packed = region.laneAt(offset, size);
    return regroupLanes([packed && wrap(count * width, packed)], count * width, width, memory.bigEndian);
  }

  store(memory: Memory, address: number, type: Type, datum: Datum): void {
    if (isScalar(type)) {
      memory.store(address, this.storeSize(type), datum as Lane, type.kind === 'float');
    } else if (type.kind === 'vector') {
      const lanes = datum as Lanes;
      const width = this.layout.scalarBits(type.element);
      const size = this.storeSize(type);
      memory.access('write', address, size);
      if (width % 8 !== 0)
        memory.store(address, size, regroupLanes(lanes, width, lanes.length * width, memory.bigEndian)[0]);
      else
        for (const [lane, bits] of lanes.entries())
          this.store(memory, address + (lane * width) / 8, type.element, bits);
    } else {
      for (const [index, member] of this.members(type).entries()) {
        this.store(memory, address + member.offset, member.type, (datum as readonly Datum[])[index]);
      }
    }
  }
}
