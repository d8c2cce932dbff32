import { signedValue, uniformInt } from './constants';
import type { DataLayout } from './data-layout';
import { isScalable, type Type } from './types';
import { Instruction, type Value } from './values';

interface Gep {
  readonly operands: readonly Value[];
  readonly elementType?: Type | undefined;
}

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
export function gepOffset(gep: Gep, layout: DataLayout): GepOffset {
  if (!(gep instanceof Instruction)) return sumSteps(gep, layout);
  gep.knownOffset ??= sumSteps(gep, layout);
  return gep.knownOffset;
}

function sumSteps(gep: Gep, layout: DataLayout): GepOffset {
  let offset = 0n;
  const terms: GepTerm[] = [];
  for (const { position, stride, scalable, isFixed } of gepSteps(gep, layout)) {
    const index = gep.operands[position];
    const constant = uniformInt(index);
    if (isFixed) offset += stride;
    else if (constant && (!scalable || constant.bits === 0n)) offset += signedValue(constant) * stride;
    else if (stride !== 0n) terms.push({ index, stride, scalable });
  }
  return { offset, terms };
}

/** What one index adds: `stride` if it `isFixed`, and else the operand at `position` times that. */
export interface GepStep {
  readonly position: number;
  readonly stride: bigint;
  readonly scalable: boolean;
  readonly isFixed: boolean;
}

/** Index by index, since `inbounds` and its kind speak of each address on the way. */
export function gepSteps({ operands, elementType }: Gep, layout: DataLayout): GepStep[] {
  let type = elementType as Type;
  return operands.slice(1).map((index, at) => {
    const position = at + 1;
    if (at > 0 && type.kind === 'struct') {
      const field = Number(uniformInt(index)?.bits);
      const stride = BigInt(layout.structLayout(type).offsets[field]);
      type = type.fields[field];
      return { position, stride, scalable: false, isFixed: true };
    }
    if (at > 0 && (type.kind === 'array' || type.kind === 'vector')) type = type.element;
    return { position, stride: BigInt(layout.allocSize(type)), scalable: isScalable(type), isFixed: false };
  });
}
