/** The types of `arm_neon.h`, and a notation for them that is relative to the one in an intrinsic's name. */

export interface NeonType {
  /** As a name's suffix starts: `s`, `u`, `f` or `p`. */
  readonly kind: string;
  readonly bits: number;
  /** 0 for a scalar. */
  readonly lanes: number;
  /** How many vectors a structure has, or 0. */
  readonly members?: number;
  readonly pointer?: 'const' | 'mutable';
}

const kindWords: Readonly<Record<string, string>> = { s: 'int', u: 'uint', f: 'float', p: 'poly' };

export const suffixOf = ({ kind, bits }: NeonType): string => kind + bits;
export const isQuad = ({ bits, lanes }: NeonType): boolean => bits * lanes === 128;

/** `q_u8`, as it ends the name of an intrinsic on this type. */
export const ending = (type: NeonType, between = ''): string =>
  `${isQuad(type) ? 'q' : ''}${between}_${suffixOf(type)}`;

export function inC({ kind, bits, lanes, members, pointer }: NeonType): string {
  const name = `${kindWords[kind]}${bits}${lanes ? `x${lanes}` : ''}${members ? `x${members}` : ''}_t`;
  return pointer ? `${pointer === 'const' ? 'const ' : ''}${name} *` : name;
}

/** As the name of one of LLVM's intrinsics spells it. */
export const inLlvm = ({ kind, bits, lanes }: NeonType): string =>
  `${lanes ? `v${lanes}` : ''}${kind === 'f' ? 'f' : 'i'}${bits}`;

/** How clang's builtins are told a vector's type. */
export function typeCode(type: NeonType): number {
  const suffix = suffixOf(type).replace('u', 's');
  const element = ['s8', 's16', 's32', 's64', 'p8', 'p16', 'p64', 'p128', 'f16', 'f32', 'f64'].indexOf(suffix);
  return element + (type.kind === 'u' ? 16 : 0) + (isQuad(type) ? 32 : 0);
}

/** They take it as bytes. */
export const asBytes = (type: NeonType, value: string): string => `(int8x${isQuad(type) ? 16 : 8}_t)${value}`;

export const elementNamed = (suffix: string): NeonType => ({
  kind: suffix[0],
  bits: Number(suffix.slice(1)),
  lanes: 0,
});

export const filling = (element: NeonType, bits: number): NeonType => ({ ...element, lanes: bits / element.bits });

/**
 * A slot is letters that each change `own`, the type that the name says, and last perhaps a number of members.
 *
 *   T  no change     E  its element     D, Q  a vector of 64 or 128 bits     P, C  a pointer, and one to const
 *   w, n  lanes twice or half as wide     s, u, f  signed, unsigned or float lanes
 */
export const typeOfSlot = (slot: string, own: NeonType): NeonType => [...slot].reduce(changed, own);

function changed(type: NeonType, letter: string): NeonType {
  if ('suf'.includes(letter)) return { ...type, kind: letter };
  if (letter === 'w' || letter === 'n') return { ...type, bits: type.bits * (letter === 'w' ? 2 : 1 / 2) };
  if (letter === 'D' || letter === 'Q') return filling(type, letter === 'D' ? 64 : 128);
  if (letter === 'P' || letter === 'C') return { ...type, lanes: 0, pointer: letter === 'C' ? 'const' : 'mutable' };
  if (letter === 'E') return { ...type, lanes: 0 };
  return letter === 'T' ? type : { ...type, members: Number(letter) };
}

export const SIGNED = 's8 s16 s32 s64';
export const UNSIGNED = 'u8 u16 u32 u64';
export const INTEGERS = `${SIGNED} ${UNSIGNED}`;
/** Those that have a double, and those that have a half. */
export const NARROW = 's8 s16 s32 u8 u16 u32';
export const WIDE = 's16 s32 s64 u16 u32 u64';
export const FLOATS = 'f32 f64';
export const POLYNOMIALS = 'p8 p16 p64';
export const BYTES = 's8 u8 p8';
export const EVERY = `${INTEGERS} f16 ${FLOATS} ${POLYNOMIALS}`;

export function typeDefinitions(): string[] {
  const scalars = { float16_t: '__fp16', float32_t: 'float', float64_t: 'double', poly128_t: '__uint128_t' };
  const vectors = EVERY.split(' ').flatMap((suffix) => [64, 128].map((bits) => filling(elementNamed(suffix), bits)));
  return [
    ...Object.entries(scalars).map(([name, type]) => `typedef ${type} ${name};`),
    ...[8, 16, 64].map((bits) => `typedef uint${bits}_t poly${bits}_t;`),
    ...vectors.flatMap((vector) => {
      const attribute = `neon_${vector.kind === 'p' ? 'poly' : ''}vector_type(${vector.lanes})`;
      const structures = [2, 3, 4].map((members) => {
        const name = inC({ ...vector, members });
        return `typedef struct ${name} { ${inC(vector)} val[${members}]; } ${name};`;
      });
      return [`typedef __attribute__((${attribute})) ${inC({ ...vector, lanes: 0 })} ${inC(vector)};`, ...structures];
    }),
  ];
}
