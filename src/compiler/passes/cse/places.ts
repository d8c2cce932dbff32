/** Gives one name to the addresses that are the same constant offset from one pointer, however they are spelled. */
import { splitConstantOffset } from '../../analysis/dereferenceable';
import type { DataLayout } from '../../ir/data-layout';
import type { Value } from '../../ir/values';

export interface Place {
  readonly base: Value;
  readonly offset: bigint;
}

export class Places {
  private readonly byPointer = new Map<Value, Place>();
  private readonly byBase = new Map<Value, Map<bigint, Place>>();

  constructor(private readonly layout: DataLayout) {}

  /** Undefined if no pointer to there has been seen. */
  after({ base, offset }: Place, bytes: number): Place | undefined {
    return this.byBase.get(base)?.get(offset + BigInt(bytes));
  }

  of(pointer: Value): Place {
    const known = this.byPointer.get(pointer);
    if (known) return known;
    const split = splitConstantOffset(pointer, this.layout);
    const siblings = this.byBase.get(split.base) ?? new Map<bigint, Place>();
    const place = siblings.get(split.offset) ?? split;
    this.byBase.set(split.base, siblings.set(split.offset, place));
    this.byPointer.set(pointer, place);
    return place;
  }
}
