/** One record says all that is known of an intrinsic. Records come in families, which share most of their fields. */
import type { IeeeFormat, Lane } from '../arithmetic';
import type { Builder } from '../builder';
import type { Type } from '../types';
import type { Instruction, Value } from '../values';
import { parseSignature, type Signature } from './signature';

export interface CallEffects {
  readonly reads: boolean;
  readonly writes: boolean;
  /** It touches only the memory that its pointer arguments point into. */
  readonly onlyArguments: boolean;
  /** The only memory that it writes is `errno`. */
  readonly onlyErrno?: boolean;
  /** It always comes back: it neither unwinds, exits nor runs for ever. */
  readonly returns: boolean;
  /** It changes state that the program cannot address, so it must stay although it writes no memory. */
  readonly hiddenEffects: boolean;
  /** It is defined for all arguments, so it may run where the program would not have run it. */
  readonly speculatable: boolean;
}

export const pure: CallEffects = {
  reads: false,
  writes: false,
  onlyArguments: true,
  returns: true,
  hiddenEffects: false,
  speculatable: true,
};
export const hidden: CallEffects = { ...pure, hiddenEffects: true, speculatable: false };
export const readsArguments: CallEffects = { ...pure, reads: true, speculatable: false };
export const writesArguments: CallEffects = { ...pure, writes: true, speculatable: false };
export const readsAnywhere: CallEffects = { ...readsArguments, onlyArguments: false };
/** It may do whatever a function can that returns. */
export const opaque: CallEffects = { ...hidden, reads: true, writes: true, onlyArguments: false };

/**
 * Builds straight-line IR that does what `call` does on any target, and gives the result if there is one. The code
 * generator compiles it and the interpreter runs it. It may call other intrinsics, and throws `UnsupportedCall` to refuse.
 */
export type PortableForm = (b: Builder, call: Instruction) => Value | undefined;

/** A portable form that reads no more of its call than this, and so can serve as a step of another. */
export type ValueForm = (b: Builder, call: Pick<Instruction, 'type' | 'args'>) => Value;

/** Each argument and the result is a list of lanes, and a scalar is one. `type` is the result's. */
export type VectorFunction = (args: readonly (readonly Lane[])[], type: Type) => readonly Lane[];

export class UnsupportedCall extends Error {}

/** The one instruction that an intrinsic is on its own machine. A target without such a row takes the portable form. */
export interface NativeRow {
  /** As a triple starts. */
  readonly architecture: string;
  /** How the row's `asm` may start, given the bits in a lane of the result. Of those, the row whose operands fit is used. */
  readonly starts: (laneBits: number) => readonly string[];
  /** For each input of the row, the index of its argument, if they are not in order. */
  readonly order?: readonly number[];
  /** An argument that steers it. If that is constant, the portable form is used, which then is a plain shuffle. */
  readonly control?: number;
  /** The greatest value that it encodes for each of its last arguments. Any other takes the portable form. */
  readonly limits?: readonly number[];
}

/** Which arguments play which part in a call that takes a mask. A lane of the mask is on if its top bit is set. */
export type MaskRoles =
  | { readonly kind: 'query'; readonly mask: number }
  | { readonly kind: 'blend'; readonly mask: number; readonly ifOn: number; readonly ifOff: number }
  | MaskedAccessRoles;

export interface MaskedAccessRoles {
  /** A gather's or scatter's address is a vector of pointers. */
  readonly kind: 'load' | 'gather' | 'store' | 'scatter';
  readonly mask: number;
  readonly address: number;
  /** What is stored, or what a load gives in the lanes that are off. Without it those are zero. */
  readonly data?: number;
  /** The lanes that are on lie side by side in memory. */
  readonly isPacked?: boolean;
}

export interface IntrinsicFields {
  /** In the notation of `signature.ts`. */
  readonly signature: string;
  /** By default it is `pure`. */
  readonly effects?: CallEffects;

  // What it computes, for the folder and the interpreter. Without any of these, the interpreter runs the portable form.
  /** One lane of the result, from lanes of integers. A scalar argument serves every lane. */
  readonly onIntegers?: (width: number, a: bigint, b: bigint, c: bigint, resultWidth: number) => Lane;
  readonly onFloats?: (format: IeeeFormat, a: bigint, b: bigint, c: bigint, resultWidth: number) => Lane;
  /** The whole result, where lanes move by a rule that depends on `vscale`. Only the interpreter reads it. */
  readonly onVectors?: VectorFunction;
  /** The opcode or intrinsic with which it joins all lanes, after its start value if it has one. */
  readonly reduces?: string;
  /** It gives the result of this operation, and whether that breaks the promise of this flag. */
  readonly overflow?: { readonly opcode: 'add' | 'sub' | 'mul'; readonly flag: number };
  readonly mask?: MaskRoles;
  /** It takes (to, from or byte, size, isVolatile). */
  readonly block?: 'copy' | 'move' | 'fill';
  /** It marks where the contents of the `alloca` that it names begin, or cease, to matter. */
  readonly lifetime?: 'start' | 'end';

  // How it compiles. The first that applies wins: `isHint`, `isLegal`, `native`, `portable`, `block`, `mask`, `library`.
  /** It only informs the optimiser, so its portable form serves for every type. */
  readonly isHint?: boolean;
  /** The legaliser takes it as it is, on every target. */
  readonly isLegal?: boolean;
  readonly native?: NativeRow;
  /** Its target's rules also take vectors of 64 bits, and may give several vectors. The node's `bytes` is the size of the call's first vector. */
  readonly takesHalfRegisters?: boolean;
  readonly portable?: PortableForm;
  /** The function of the C library that does it. Of libm's, this is the one for `double`. */
  readonly library?: string;

  /** A call on scalars may become the same call on vectors. */
  readonly vectorises?: boolean;
  /** It states a fact about one run of its function. `always` holds in any caller; `per-call` does not survive a copy. */
  readonly promise?: 'always' | 'per-call';
  /** It takes about as long as an addition, so it is worth running where its result may not be needed. */
  readonly isCheap?: boolean;
  /** What it does depends on the frame that it runs in, so its function cannot be inlined. */
  readonly needsOwnFrame?: boolean;
  /** It computes nothing with the floats that it handles, so no NaN changes and no mode matters. */
  readonly movesBits?: boolean;
  /** Though it computes with floats, `half` and `bfloat` are not to be widened for it. */
  readonly takesHalf?: boolean;
  /** LLVM now reads it as plain IR, so `simplify` replaces it by its portable form. */
  readonly isRetired?: boolean;
  /** It takes or gives a count of leading lanes. Its portable form serves scalable vectors too. */
  readonly hasLength?: boolean;
  /** More than one result is right. */
  readonly isLoose?: boolean;
}

export interface Intrinsic extends Omit<IntrinsicFields, 'signature'> {
  /** Without `llvm.` and the types. */
  readonly name: string;
  readonly signature: Signature;
  readonly effects: CallEffects;
}

/** `{s,u}min abs` is `smin`, `umin` and `abs`. */
export function expandNames(names: string): string[] {
  return names
    .trim()
    .split(/\s+/)
    .flatMap((name) => {
      const [, before, choices, after] = /^(.*?)\{(.*?)\}(.*)$/.exec(name) ?? [];
      return choices === undefined
        ? [name]
        : choices.split(',').flatMap((choice) => expandNames(before + choice + after));
    });
}

/** Records that are alike but for their names. */
export function records(names: string, fields: IntrinsicFields): Intrinsic[] {
  const signature = parseSignature(fields.signature);
  return expandNames(names).map((name) => ({ effects: pure, ...fields, name, signature }));
}

/** Records that have `shared` in common. Each key of `members` holds names, and its value what is their own. */
export function family(
  shared: IntrinsicFields,
  members: Readonly<Record<string, Partial<IntrinsicFields>>>,
): Intrinsic[] {
  return Object.entries(members).flatMap(([names, own]) => records(names, { ...shared, ...own }));
}
