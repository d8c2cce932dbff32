/** `va_arg`, where the list is one pointer that walks the arguments in memory. */

import type { Builder } from '../ir/builder';
import { intConstant } from '../ir/constants';
import { alignTo } from '../ir/data-layout';
import { i32, ptr, type Type } from '../ir/types';
import type { Value } from '../ir/values';

const WORD = 4;

/** For a machine with addresses of 32 bits. */
export const nextInList =
  (alignOf: (type: Type, builder: Builder) => number) =>
  (builder: Builder, list: Value, type: Type): Value => {
    const cursor = builder.load(ptr, list, WORD);
    const padding = builder.and(
      builder.sub(intConstant(i32, 0), builder.cast('ptrtoint', cursor, i32)),
      Math.max(WORD, alignOf(type, builder)) - 1,
    );
    const place = builder.offset(cursor, padding);
    builder.store(builder.offset(place, alignTo(builder.fn.module.layout.storeSize(type), WORD)), list, WORD);
    return place;
  };
