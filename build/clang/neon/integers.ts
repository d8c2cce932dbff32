/** Integer arithmetic, and what floats share with it. */
import {
  asScalars,
  type Body,
  byLane,
  byScalar,
  type Definition,
  family,
  high,
  inOneLane,
  splat,
  type Template,
} from './definitions.ts';
import {
  asBytes,
  BYTES,
  FLOATS,
  INTEGERS,
  NARROW,
  POLYNOMIALS,
  SIGNED,
  suffixOf,
  typeCode,
  typeOfSlot,
  UNSIGNED,
  WIDE,
} from './types.ts';

const DOUBLEWORDS = 's64 u64';
const FRACTIONS = 's16 s32';

const andHigh = (bases: readonly Definition[]): Definition[] => [...bases, ...high(bases)];
const andFactors = (bases: readonly Definition[]): Definition[] => [...bases, ...byLane(bases), ...byScalar(bases)];

/** The vectors, and the scalars too. LLVM has those only in 32 and 64 bits. */
function andScalars(suffixes: string, signature: string, members: Readonly<Record<string, Body>>): Definition[] {
  const vectors = family(suffixes, signature, members);
  const isShort = (suffix: string): boolean => /[su](8|16)/.test(suffix);
  const wide = suffixes.split(' ').filter((suffix) => !isShort(suffix));
  return [
    ...vectors,
    ...inOneLane(vectors.filter(({ stem, suffix }) => isShort(suffix) && !/q(_n)?$/.test(stem))),
    ...family(wide.join(' '), signature, asScalars(members)),
  ];
}

function plain(): Definition[] {
  const products = family(`${NARROW} ${FLOATS}`, 'T T T', { 'vmul%': 'a * b' });
  const sums = (suffixes: string) => family(suffixes, 'T T T T', { 'vmla%': 'a + b * c', 'vmls%': 'a - b * c' });
  return [
    ...family(`${INTEGERS} ${FLOATS}`, 'T T T', { 'vadd%': 'a + b', 'vsub%': 'a - b' }),
    ...family(DOUBLEWORDS, 'T T T', { 'vadd#': '(<T>)((<u>)a + (<u>)b)', 'vsub#': '(<T>)((<u>)a - (<u>)b)' }),
    ...family(POLYNOMIALS, 'T T T', { 'vadd%': '(<T>)((<u>)a ^ (<u>)b)' }),
    ...family(`${SIGNED} ${FLOATS}`, 'T T', { 'vneg%': '-a' }),
    ...family('s64', 'T T', { 'vneg#': '(<T>)-(<u>)a' }),
    ...family(SIGNED, 'T* T', { 'vabs%': '.abs' }),
    ...family('s64', 'T* T', { 'vabs#': '.abs' }),
    ...andFactors(products),
    ...andFactors(sums(`${NARROW} f32`)),
    ...sums('f64'),
    ...family('p8', 'T* T T', { 'vmul%': '.pmul' }),
    ...family(`${NARROW} ${FLOATS}`, 'T* T T', { 'vabd%': '.±abd', 'vmin%': '.±min', 'vmax%': '.±max' }),
    ...family(NARROW, 'T T T T', { 'vaba%': 'a + vabd$(b, c)' }),
    ...family(NARROW, 'T* T T', { 'vhadd%': '.±hadd', 'vrhadd%': '.±rhadd', 'vhsub%': '.±hsub' }),
  ];
}

const bits = (): Definition[] => [
  ...family(INTEGERS, 'T T T', {
    'vand%': 'a & b',
    'vorr%': 'a | b',
    'veor%': 'a ^ b',
    'vbic%': 'a & ~b',
    'vorn%': 'a | ~b',
  }),
  ...family(`${NARROW} p8`, 'T T', { 'vmvn%': '(<T>)~(<u>)a' }),
  ...family(NARROW, 's* T', { 'vcls%': '.cls' }),
  ...family(NARROW, 'T T', {
    'vclz%': ({ own, name }) => `(<T>)__builtin_neon_${name}_v(${asBytes(own, 'a')}, ${typeCode(own)})`,
  }),
  ...family(BYTES, 'T* T', { 'vcnt%': 'llvm.ctpop', 'vrbit%': 'llvm.bitreverse' }),
];

function saturating(): Definition[] {
  const highProducts = andScalars(FRACTIONS, 'T* T T', { 'vqdmulh%': '.sqdmulh', 'vqrdmulh%': '.sqrdmulh' });
  return [
    ...andScalars(INTEGERS, 'T* T T', { 'vqadd%': '.±qadd', 'vqsub%': '.±qsub' }),
    ...andScalars(SIGNED, 'T* T u', { 'vuqadd%': '.suqadd' }),
    ...andScalars(UNSIGNED, 'T* T s', { 'vsqadd%': '.usqadd' }),
    ...andScalars(SIGNED, 'T* T', { 'vqabs%': '.sqabs', 'vqneg%': '.sqneg' }),
    ...highProducts,
    ...byLane(highProducts),
    ...byScalar(highProducts.filter(({ result }) => result?.lanes)),
  ];
}

/** C leaves a shift by the whole width undefined. */
const shiftedRight =
  (value: string, amount: string): Template =>
  ({ own }) =>
    own.kind === 's'
      ? `${value} >> (<E>)(${amount} - (${amount} == ${own.bits}))`
      : `(${amount} == ${own.bits} ? ${splat(own, '0')} : ${value} >> (<E>)(${amount} % ${own.bits}))`;

/** The shift by a register, of `value` by a constant. */
const byRegister =
  (name: string, value: string, amount: string): Template =>
  ({ own }) =>
    `${name}${own.lanes ? '$' : `${own.bits === 32 ? 's' : 'd'}_@`}(${value}, ${splat(typeOfSlot('s', own), amount)})`;

const added =
  (term: Template): Template =>
  (context) =>
    `(<T>)((<u>)a + (<u>)(${term(context)}))`;

/** The vectors, and the scalars of 64 bits. */
const andDoublewords = (signature: string, members: Readonly<Record<string, Body>>): Definition[] => [
  ...family(INTEGERS, signature, members),
  ...family(DOUBLEWORDS, signature, asScalars(members)),
];

function shifts(): Definition[] {
  const vectorInserts = [
    ...family(`${INTEGERS} ${POLYNOMIALS}`, 'T* T T left', { 'vsli%_n': '.vsli' }),
    ...family(`${INTEGERS} ${POLYNOMIALS}`, 'T* T T right', { 'vsri%_n': '.vsri' }),
  ];
  return [
    ...andDoublewords('T* T s', { 'vshl%': '.±shl', 'vrshl%': '.±rshl' }),
    ...andScalars(INTEGERS, 'T* T s', { 'vqshl%': '.±qshl', 'vqrshl%': '.±qrshl' }),
    ...andDoublewords('T T left', { 'vshl%_n': '(<T>)((<u>)a << (<uE>)b)' }),
    ...andDoublewords('T T right', { 'vshr%_n': shiftedRight('a', 'b'), 'vrshr%_n': byRegister('vrshl', 'a', '-b') }),
    ...andDoublewords('T T T right', {
      'vsra%_n': added(shiftedRight('b', 'c')),
      'vrsra%_n': added(byRegister('vrshl', 'b', '-c')),
    }),
    ...andScalars(INTEGERS, 'T T left', { 'vqshl%_n': byRegister('vqshl', 'a', 'b') }),
    ...family(SIGNED, 'u T left', {
      'vqshlu%_n': ({ own, name }) =>
        `(<u>)__builtin_neon_${name}_v(${asBytes(own, 'a')}, b, ${typeCode(typeOfSlot('u', own))})`,
    }),
    // In clang, unlike in Arm's text, these scalars give a signed type.
    ...family(SIGNED, 'T T left', { 'vqshlu#_n': ({ name }) => `__builtin_neon_${name}_@(a, b)` }),
    ...vectorInserts,
    ...inOneLane(vectorInserts.filter(({ stem, suffix }) => DOUBLEWORDS.includes(suffix) && !stem.includes('q'))),
  ];
}

function widening(): Definition[] {
  const saturated =
    (name: string, product: string): Template =>
    ({ result }) =>
      `${name}${result.lanes ? 'q' : 'd'}_${suffixOf(result)}(a, ${product}_@(b, c))`;
  const products = [
    ...family(NARROW, 'w* T T', { vmull: '.±mull' }),
    ...family(NARROW, 'w w T T', { vmlal: 'a + vmull_@(b, c)', vmlsl: 'a - vmull_@(b, c)' }),
    ...family(FRACTIONS, 'w* T T', { vqdmull: '.sqdmull' }),
    ...family(FRACTIONS, 'w w T T', { vqdmlal: saturated('vqadd', 'vqdmull'), vqdmlsl: saturated('vqsub', 'vqdmull') }),
  ];
  const scalars = [
    ...inOneLane(products.filter(({ stem, suffix }) => stem.startsWith('vq') && suffix === 's16')),
    ...family('s32', 'w T T', { 'vqdmull#': '.sqdmulls.scalar' }),
    ...family('s32', 'w w T T', {
      'vqdmlal#': saturated('vqadd', 'vqdmulls'),
      'vqdmlsl#': saturated('vqsub', 'vqdmulls'),
    }),
  ];
  return [
    ...andHigh([
      ...family(NARROW, 'w T', { vmovl: '__builtin_convertvector(a, <w>)' }),
      ...family(NARROW, 'w T long', { vshll_n: 'vmovl_@(a) << (<wE>)b' }),
      ...family(NARROW, 'w T T', {
        vaddl: 'vmovl_@(a) + vmovl_@(b)',
        vsubl: 'vmovl_@(a) - vmovl_@(b)',
        vabdl: '(<w>)__builtin_convertvector((<u>)vabd_@(a, b), <uw>)',
      }),
      ...family(NARROW, 'w w T', { vaddw: 'a + vmovl_@(b)', vsubw: 'a - vmovl_@(b)' }),
      ...family(NARROW, 'w w T T', { vabal: 'a + vabdl_@(b, c)' }),
      ...family('p8', 'w* T T', { vmull: '.pmull' }),
    ]),
    ...andFactors(andHigh(products)),
    ...scalars,
    ...byLane(scalars),
  ];
}

function narrowing(): Definition[] {
  const topHalf =
    (operator: string): Body =>
    ({ own }) =>
      `vmovn_@((a ${operator} b) >> ${own.bits / 2})`;
  const saturatingOnes = (suffixes: (all: string) => string, mark: string, scalar: string) => [
    ...family(suffixes(WIDE), `n* T${scalar && '*'}`, { [`vqmovn${mark}`]: `.${scalar}±qxtn` }),
    ...family(suffixes('s16 s32 s64'), `un* T${scalar && '*'}`, { [`vqmovun${mark}`]: `.${scalar}sqxtun` }),
    ...family(suffixes(WIDE), 'n* T short', { [`vqshrn${mark}_n`]: '.±qshrn', [`vqrshrn${mark}_n`]: '.±qrshrn' }),
    ...family(suffixes('s16 s32 s64'), 'un* T short', {
      [`vqshrun${mark}_n`]: '.sqshrun',
      [`vqrshrun${mark}_n`]: '.sqrshrun',
    }),
  ];
  const vectors = saturatingOnes((all) => all, '!', '');
  return [
    ...andHigh([
      ...family(WIDE, 'n T', { 'vmovn!': '__builtin_convertvector(a, <n>)' }),
      ...family(WIDE, 'n T short', { 'vshrn!_n': 'vmovn_@(a >> (<E>)b)' }),
      ...family(WIDE, 'n* T short', { 'vrshrn!_n': '.rshrn' }),
      ...family(WIDE, 'n T T', { 'vaddhn!': topHalf('+'), 'vsubhn!': topHalf('-') }),
      ...family(WIDE, 'n* T T', { 'vraddhn!': '.raddhn', 'vrsubhn!': '.rsubhn' }),
      ...vectors,
    ]),
    ...inOneLane(vectors.filter(({ suffix }) => !suffix.endsWith('64'))),
    ...saturatingOnes((all) => all.replace(/\w(16|32) /g, ''), '#', 'scalar.'),
  ];
}

const acrossLanes = (): Definition[] => [
  ...family(NARROW, 'T* T T', { 'vpadd%': '.addp', 'vpmin%': '.±minp', 'vpmax%': '.±maxp' }),
  ...family(DOUBLEWORDS, 'T* T T', { 'vpaddq!': '.addp' }),
  ...family(NARROW, 'E T*', {
    'vaddv%': 'llvm.vector.reduce.add',
    'vminv%': 'llvm.vector.reduce.±min',
    'vmaxv%': 'llvm.vector.reduce.±max',
  }),
  ...family(DOUBLEWORDS, 'E T*', { 'vaddvq! vpaddd!': 'llvm.vector.reduce.add' }),
  ...family(NARROW, 'wD* T*', { vpaddl: '.±addlp' }),
  ...family(NARROW, 'wQ* T*', { 'vpaddlq!': '.±addlp' }),
  ...family(NARROW, 'wD wD T', { vpadal: 'a + vpaddl$(b)' }),
  ...family(NARROW, 'wQ wQ T', { 'vpadalq!': 'a + vpaddl$(b)' }),
  ...family('s16 s32 u16 u32', 'wE* T*', { 'vaddlv%': '.±addlv' }),
  ...family('s8 u8', 'wwE* T*', { '__vaddlv%': '.±addlv' }),
  ...family('s8 u8', 'wE T', { 'vaddlv%': '(<wE>)__vaddlv$(a)' }),
];

const relations = { vceq: '==', vcge: '>=', vcgt: '>', vcle: '<=', vclt: '<' };

/** A comparison of vectors gives all ones where it holds, and one of scalars only 1. */
const compares = (): Definition[] => [
  ...Object.entries(relations).flatMap(([name, operator]) => {
    const isEquality = name === 'vceq';
    const vectors = `${INTEGERS} ${FLOATS}${isEquality ? ' p8 p64' : ''}`;
    const scalars = `${DOUBLEWORDS} ${FLOATS}`;
    const withZero = (suffixes: string): string => (isEquality ? suffixes : suffixes.replace(/ u\d+/g, ''));
    return [
      ...family(vectors, 'u T T', { [`${name}%`]: `(<u>)(a ${operator} b)` }),
      ...family(withZero(vectors), 'u T', { [`${name}z%`]: ({ own }) => `${name}$(a, ${splat(own, '0')})` }),
      ...family(scalars, 'u T T', { [`${name}#`]: `-(<u>)(a ${operator} b)` }),
      ...family(withZero(scalars), 'u T', { [`${name}z#`]: `-(<u>)(a ${operator} 0)` }),
    ];
  }),
  ...family(`${INTEGERS} ${POLYNOMIALS}`, 'u T T', { 'vtst%': '(<u>)(((<u>)a & (<u>)b) != 0)' }),
  ...family(DOUBLEWORDS, 'u T T', { 'vtst#': '-(<u>)((a & b) != 0)' }),
];

export const integers = (): Definition[] =>
  [plain, bits, saturating, shifts, widening, narrowing, acrossLanes, compares].flatMap((list) => list());
