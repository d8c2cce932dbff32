import { signedValue, uniformInt } from './constants';
import type { DataLayout } from './data-layout';
import { isScalable, type Type } from './types';
import type { Value } from './values';

export interface GepTerm {
  /** Sign-extended or truncated to the pointer's width before it is scaled. */
  readonly index: Value;
  readonly stride: bigint;
  /** Whether the stride is also multiplied by `vscale`. */
  readonly scalable: boolean;
}

/** The bytes that a `getelementptr` adds to its pointer: `offset`, plus each term's index times its stride. */
export interface GepOffset {
  readonly offset: bigint;
  readonly terms: readonly GepTerm[];
}

/** Works on an instruction or a constant expression. */
export function gepOffset(
  gep: { readonly operands: readonly Value[]; readonly elementType?: Type | undefined },
  layout: DataLayout,
): GepOffset {
  let type = gep.elementType as Type;
  let offset = 0n;
  const terms: GepTerm[] = [];
  for (let position = 1; position < gep.operands.length; position++) {
    const index = gep.operands[position];
    const constant = uniformInt(index);
    if (position > 1 && type.kind === 'struct') {
      const field = Number(constant?.bits);
      offset += BigInt(layout.structLayout(type).offsets[field]);
      type = type.fields[field];
      continue;
    }
    if (position > 1 && (type.kind === 'array' || type.kind === 'vector')) type = type.element;
    const stride = BigInt(layout.allocSize(type));
    const scalable = isScalable(type);
    if (constant && (!scalable || constant.bits === 0n)) offset += signedValue(constant) * stride;
    else if (stride !== 0n) {
      terms.push({ index, stride, scalable });
    }
  }
  return { offset, terms };
}
