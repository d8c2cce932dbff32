/** Arithmetic on floats, and conversions. */
import { asScalars, type Body, byLane, byScalar, type Definition, family, high } from './definitions.ts';
import { FLOATS } from './types.ts';

const andScalars = (members: Readonly<Record<string, Body>>) => ({ ...members, ...asScalars(members) });

const roundings = { '': 'trunc', a: 'round', i: 'nearbyint', m: 'floor', n: 'roundeven', p: 'ceil', x: 'rint' };

function arithmetic(): Definition[] {
  const fused = { 'vfma%': '__builtin_elementwise_fma(b, c, a)', 'vfms%': '__builtin_elementwise_fma(-b, c, a)' };
  const vectors = family(FLOATS, 'T T T T', fused);
  const extended = family(FLOATS, 'T* T T', andScalars({ 'vmulx%': '.fmulx' }));
  // These scalars come only by lane.
  const scalars = [
    ...family(FLOATS, 'T T T T', asScalars(fused)),
    ...family(FLOATS, 'T T T', { 'vmul#': 'a * b' }),
  ].map((definition) => ({ ...definition, isInlined: true }));
  return [
    ...family(FLOATS, 'T T T', { 'vdiv%': 'a / b' }),
    ...family(FLOATS, 'T* T', { 'vabs%': 'llvm.fabs', 'vsqrt%': 'llvm.sqrt' }),
    ...Object.entries(roundings).flatMap(([letter, name]) =>
      family(FLOATS, 'T* T', { [`vrnd${letter}%`]: `llvm.${name}` }),
    ),
    ...family('f32', 'T* T', { 'vrndn#': 'llvm.roundeven' }),
    ...family(FLOATS, 'T* T T', { 'vminnm%': '.fminnm', 'vmaxnm%': '.fmaxnm', 'vabd#': 'llvm.aarch64.sisd.fabd' }),
    ...vectors,
    ...extended,
    ...byLane([...vectors, ...extended, ...scalars]),
    ...byScalar(vectors),
    ...family(FLOATS, 'T* T', {
      ...andScalars({ 'vrecpe%': '.frecpe', 'vrsqrte%': '.frsqrte' }),
      'vrecpx#': '.frecpx',
    }),
    ...family('u32', 'T* T', { 'vrecpe%': '.urecpe', 'vrsqrte%': '.ursqrte' }),
    ...family(FLOATS, 'T* T T', andScalars({ 'vrecps%': '.frecps', 'vrsqrts%': '.frsqrts' })),
    ...family(FLOATS, 'u* T* T', andScalars({ 'vcage%': '.facge', 'vcagt%': '.facgt' })),
    ...family(FLOATS, 'u T T', andScalars({ 'vcale%': mirrored('vcage'), 'vcalt%': mirrored('vcagt') })),
  ];
}

function mirrored(other: string): Body {
  return ({ name }) => `${other}${name.slice(other.length)}_@(b, a)`;
}

/** A vector of one double has no pairs. */
const acrossLanes = (): Definition[] =>
  ['add', 'min', 'max', 'minnm', 'maxnm'].flatMap((name) => [
    ...family('f32', 'T* T T', { [`vp${name}%`]: `.f${name}p` }),
    ...family('f64', 'T* T T', { [`vp${name}q!`]: `.f${name}p` }),
    ...family('f32', 'E* T*', { [`v${name}v% vp${name}s`]: `.f${name}v` }),
    ...family('f64', 'E* T*', { [`v${name}vq! vp${name}${name === 'add' ? '' : 'q'}d!`]: `.f${name}v` }),
  ]);

function conversions(): Definition[] {
  const convert = (slot: string): string => `__builtin_convertvector(a, <${slot}>)`;
  const resizes = [
    ...family('f16 f32', 'w T', { 'vcvt_=': convert('w') }),
    ...family(FLOATS, 'n T', { 'vcvt!_=': convert('n') }),
    ...family('f64', 'n* T*', { 'vcvtx!_=': '.fcvtxn' }),
  ];
  return [
    ...resizes,
    ...high(resizes),
    ...family('f64', 'n T', { 'vcvtx#_=': 'llvm.aarch64.sisd.fcvtxn' }),
    ...['s', 'u'].flatMap((sign) => [
      ...family(`${sign}32 ${sign}64`, 'f T', { 'vcvt%_=': convert('f'), 'vcvt#_=': '(<f>)a' }),
      ...family(`${sign}32 ${sign}64`, 'f* T* right', andScalars({ 'vcvt%_n_=': `.vcvtfx${sign}2fp` })),
      ...family(FLOATS, `${sign}* T* right`, andScalars({ 'vcvt%_n_=': `.vcvtfp2fx${sign}` })),
      ...['', 'a', 'm', 'n', 'p'].flatMap((letter) => {
        const intrinsic = `.fcvt${letter || 'z'}${sign}`;
        return [
          ...family(FLOATS, `${sign}* T*`, andScalars({ [`vcvt${letter}%_=`]: intrinsic })),
          ...family('f32', `${sign}w* T*`, { [`vcvt${letter}#_=`]: intrinsic }),
          ...family('f64', `${sign}n* T*`, { [`vcvt${letter}#_=`]: intrinsic }),
        ];
      }),
    ]),
  ];
}

export const floats = (): Definition[] => [...arithmetic(), ...acrossLanes(), ...conversions()];
