/**
 * Calls of `arm_sve.h`'s intrinsics, each for one type of lane. They may use the predicates `p`, `q` and `r`, the vectors
 * `a`, `b` and `c`, unsigned ones `u` and small indices `i` of their shape, a lane `x`, the counters `m` and `n`, and
 * the memory at `from` and `to`. `@` is the type's suffix, `#` its width, and `~` the letter for that.
 */
import { expandNames } from '../../src/compiler/ir/intrinsics/record';
import { SLOT } from './compare';

export type Call = readonly [type: string, expression: string];

const [SIGNED, UNSIGNED, FLOATS] = ['s8 s16 s32 s64', 'u8 u16 u32 u64', 'f32 f64'];
const INTEGERS = 's8 u8 s16 u32 s64 u64';
const NUMBERS = `s8 u16 s32 u64 ${FLOATS}`;
const WORDS = `s32 u64 ${FLOATS}`;

const each = (types: string, names: string, args: string, around = '%'): Call[] =>
  types
    .split(' ')
    .flatMap((type) => expandNames(names).map((name): Call => [type, around.replace('%', `sv${name}(${args})`)]));

/** With `_x`, only the active lanes have a value. */
const predicated = (types: string, names: string, args: string, old = ''): Call[] => [
  ...each(types, names.replace(/\S+/g, '$&_m'), `${old}p, ${args}`),
  ...each(types, names.replace(/\S+/g, '$&_z'), `p, ${args}`),
  ...each(types, names.replace(/\S+/g, '$&_x'), `p, ${args}`, 'active(p, %)'),
];

const conversions = (from: string, names: string): Call[] => each(from, names.replace(/\S+/g, 'cvt_$&_z'), 'p, a');

export const calls: Call[] = [
  ...predicated(NUMBERS, 'add sub subr mul min max abd', 'a, b'),
  ...predicated(NUMBERS, 'mla mls mad msb', 'a, b, c'),
  ...predicated(INTEGERS, 'and orr eor bic mulh', 'a, b'),
  ...predicated('s16 f32', 'add mul', 'a, 3'),
  ...predicated(`${WORDS} s64 u32`, 'div divr', 'a, b'),
  ...predicated('s8 s64', 'lsl asr', 'a, u'),
  ...predicated('u16 u32', 'lsl lsr', 'a, u'),
  ...each('u16 u64', 'lsl_x lsr_m', 'svptrue_b#(), a, 5'),
  ...predicated(SIGNED, 'asrd', 'a, 8'),
  ...predicated(`s8 s64 ${FLOATS}`, 'neg abs', 'a', 'c, '),
  ...predicated('u8 s32', 'not cnot rbit', 'a', 'c, '),
  ...predicated('s16 s64', 'clz cls cnt', 'a', 'u, '),
  ...predicated('s64 u64', 'rev{b,h,w} ext{b,h,w}', 'a', 'c, '),
  ...each(INTEGERS, 'qadd qsub', 'a, b'),
  ...each('s32', 'dot', 'a, svreinterpret_s8(b), svreinterpret_s8(c)'),
  ...each('u64', 'dot_lane', 'a, svreinterpret_u16(b), svreinterpret_u16(c), 1'),
  ...predicated(FLOATS, 'minnm maxnm mulx', 'a, quiet(b)').map(
    ([type, text]): Call => [type, text.replace(' a,', ' quiet(a),')],
  ),
  ...predicated(FLOATS, 'nmla nmls nmad nmsb', 'a, b, c'),
  ...predicated(FLOATS, 'sqrt recpx rint{a,i,m,n,p,x,z}', 'a', 'c, '),
  ...each(FLOATS, 'recpe rsqrte', 'a'),
  ...each(FLOATS, 'recps rsqrts', 'a, b'),
  ...each(FLOATS, 'mla_lane mls_lane', 'a, b, c, 1'),
  ...each(FLOATS, 'mul_lane', 'a, b, 1'),
  ...conversions('s32 u32 s64 u64', 'f32 f64'),
  ...conversions('f32', 's32 u32 s64 u64 f64'),
  ...conversions('f64', 's32 u32 s64 u64 f32'),

  ...each(NUMBERS, 'cmp{eq,ne,lt,le,gt,ge}', 'p, a, b'),
  ...each('s8 f32', 'cmp{eq,lt}', 'p, a, 0'),
  ...each(FLOATS, 'cmpuo ac{lt,ge}', 'p, a, b'),
  ...each('u8', '{and,orr,eor,bic,orn,nand,nor}_z sel brk{a,b}_m', 'p, q, r'),
  ...each('u8', 'not_z mov_z brk{a,b}_z pfirst ptest_{any,first,last}', 'p, q'),
  ...each('u8', 'unpklo unpkhi', 'p'),
  ...each(UNSIGNED, 'cntp_b# pnext_b# {zip,uzp,trn}{1,2}_b#', 'p, q'),
  ...each(UNSIGNED, 'rev_b#', 'p'),
  ...each(UNSIGNED, 'ptrue_b# cnt~', ''),
  ...['POW2', 'VL3', 'VL16', 'MUL3'].flatMap((pattern) => each('u8 u64', 'ptrue_pat_b# cnt~_pat', `SV_${pattern}`)),
  ...['int32_t', 'uint32_t', 'int64_t', 'uint64_t'].flatMap((type) =>
    each('u8 u32', 'while{lt,le}_b#', `(${type})m, (${type})n`),
  ),
  ...each('u16', 'ptest_{any,first,last}', 'svptrue_b16(), svwhilelt_b16(m, n)'),
  ...each('s32', 'ptest_{any,first,last}', 'svcmpgt(p, a, b), svcmpgt(p, a, b)'),
  ...each('s32', 'ptest_{any,first,last}', 'svptrue_b32(), svcmpgt(p, a, b)'),

  ...each(`${INTEGERS} ${FLOATS}`, 'addv minv maxv', 'p, a'),
  ...each('s8 u64', 'andv orv eorv', 'p, a'),
  ...each(FLOATS, 'minnmv maxnmv', 'p, quiet(a)'),
  ...each(FLOATS, 'adda', 'p, x, a'),

  ...each(NUMBERS, 'dup_@', 'x'),
  ...each(NUMBERS, 'dup_@_m', 'a, p, x'),
  ...each('s8 u64', 'index_@', 'x, 3'),
  ...each(NUMBERS, 'sel splice clast{a,b}', 'p, a, b'),
  ...each(NUMBERS, 'clast{a,b}', 'p, x, a'),
  ...each(NUMBERS, 'last{a,b}', 'p, a'),
  ...each(NUMBERS, '{zip,uzp,trn}{1,2}', 'a, b'),
  ...each(NUMBERS, 'rev', 'a'),
  ...each(NUMBERS, 'tbl', 'a, i'),
  ...each(NUMBERS, 'ext', 'a, b, 3'),
  ...each(NUMBERS, 'insr', 'a, x'),
  ...each(NUMBERS, 'dup_lane dupq_lane', 'a, 1'),
  ...each('s32 f32', 'dupq_@', 'x, 1, 2, x'),
  ...each(WORDS, 'compact', 'p, a'),
  ...each('s16', 'unpk{lo,hi}', 'svreinterpret_s8(a)'),
  ...each('u64', 'unpk{lo,hi}', 'svreinterpret_u32(a)'),

  ...each(NUMBERS, 'ld1 ldnt1 ld1rq', 'p, from'),
  ...each(NUMBERS, 'ld1_vnum', 'p, from, 1'),
  ...each('s32 u64', 'ld1sb_@', 'p, (const int8_t *)from'),
  ...each('s32 u64', 'ld1uh_@', 'p, (const uint16_t *)from'),
  ...each(NUMBERS, 'st1 stnt1', 'p, to, a', '(%, 0)'),
  ...each('s32 s64', 'st1b', 'p, (int8_t *)to, a', '(%, 0)'),
  ...[2, 3, 4].flatMap((count) => [
    ...each('u8 f64', `ld${count}`, 'p, from', `svget${count}(%, 1)`),
    ...each('s16 f32', `st${count}`, `p, to, svcreate${count}(${['a', 'b', 'c', 'a'].slice(0, count)})`, '(%, 0)'),
  ]),
  ...each(WORDS, 'ld1_gather_{index,offset}', 'p, from, i'),
  ...each('s32', 'ld1sh_gather_index_s32', 'p, (const int16_t *)from, svreinterpret_s32(i)'),
  ...each('u64', 'ld1_gather_u64', 'p, svadd_x(p, i, (uint64_t)from)'),
  ...each(WORDS, 'st1_scatter_index', 'p, to, i, a', '(%, 0)'),
  ...each('u32', 'prfw', 'p, from, SV_PLDL1KEEP', '(%, 0)'),
];

const kinds = { s: 'int', u: 'uint', f: 'float' };

/** Which NaN comes out depends on the order of the operands, so none is kept. */
const PRELUDE = `#include <arm_sve.h>
#define INLINE static inline __attribute__((always_inline))
#define ALL svptrue_b8()
typedef char Vector __attribute__((vector_size(16)));
template <class T> INLINE T active(svbool_t p, T v) { return svsel(p, v, svsub_z(svpfalse(), v, v)); }
template <class T> INLINE T quiet(T v) { return svmul_x(ALL, v, svadd_x(ALL, v, 1)); }
template <class T> INLINE T plain(T v) { return v; }
template <> svfloat32_t plain(svfloat32_t v) { return svdup_f32_m(v, svcmpuo(ALL, v, v), 7); }
template <> svfloat64_t plain(svfloat64_t v) { return svdup_f64_m(v, svcmpuo(ALL, v, v), 7); }
template <> float plain(float v) { return v == v ? v : 7; }
template <> double plain(double v) { return v == v ? v : 7; }
template <class T> INLINE void keep(char *out, T v) { *(T *)out = v; }
INLINE void keep(char *out, svbool_t v) { svst1(ALL, (uint8_t *)out, svdup_u8_z(v, 1)); }
INLINE svbool_t predicateAt(const char *in) { return svcmpgt(ALL, svld1(ALL, (const int8_t *)in), 0); }
`;

/** `callN` makes one call, and `fN` feeds it from a test's memory. */
function functionsFor([type, call]: Call, index: number): string {
  const bits = type.slice(1);
  const [lane, vector, unsigned] = [`${kinds[type[0]]}${bits}_t`, `sv${kinds[type[0]]}${bits}_t`, `svuint${bits}_t`];
  const expression = call
    .replaceAll('@', type)
    .replaceAll('#', bits)
    .replace('~', { 8: 'b', 16: 'h', 32: 'w', 64: 'd' }[bits]);
  const [a, b, c] = [0, 1, 2].map((slot) => `*(${vector} *)(in + ${slot * SLOT})`);
  const [p, q, r] = [0, 64, 128].map((offset) => `predicateAt(in + ${3 * SLOT + offset})`);
  return `extern "C" __attribute__((noinline)) auto call${index}(svbool_t p, svbool_t q, svbool_t r, ${vector} a, ${vector} b,
    ${vector} c, ${lane} x, int64_t m, int64_t n, const ${lane} *from, ${lane} *to) {
  ${unsigned} u = svreinterpret_u${bits}(b), i = svand_x(ALL, u, 15);
  return plain(${expression});
}
extern "C" void f${index}(Vector, Vector, const char *in, char *out) {
  const int64_t *words = (const int64_t *)in;
  keep(out, call${index}(${p}, ${q}, ${r}, ${a}, ${b}, ${c}, *(${lane} *)(in + 64), words[0], words[1], (${lane} *)in, (${lane} *)(out + 256)));
}`;
}

export const sourceFor = (some: readonly Call[]): string => PRELUDE + some.map(functionsFor).join('\n');
