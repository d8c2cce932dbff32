/** Every instruction that is encoded, by LLVM's name for it. */

const INT_COMPARES = 'eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u';
const FLOAT_COMPARES = 'eq ne lt gt le ge';
const INT_ARITHMETIC = 'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr';
const FLOAT_ARITHMETIC = 'abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign';
const FLOAT_LANES = 'abs neg - sqrt add sub mul div min max pmin pmax';
const halves = (stem: string, from: string): string =>
  ['s', 'u'].flatMap((sign) => ['low', 'high'].map((half) => `${stem}_${half}_${from}_${sign}`)).join(' ');

/** Runs of opcodes, by the first. A word that ends in a dot is the prefix of those after it, and a dash is a gap. */
const plain: Readonly<Record<number, string>> = {
  0: 'unreachable nop block loop',
  11: 'end br br_if br_table return call call_indirect',
  26: 'drop select',
  32: 'local. get set tee global. get set',
  40: `i32. load i64. load f32. load f64. load i32. load8_s load8_u load16_s load16_u
    i64. load8_s load8_u load16_s load16_u load32_s load32_u i32. store i64. store f32. store f64. store
    i32. store8 store16 i64. store8 store16 store32 - - i32. const i64. const f32. const f64. const
    i32. eqz ${INT_COMPARES} i64. eqz ${INT_COMPARES} f32. ${FLOAT_COMPARES} f64. ${FLOAT_COMPARES}
    i32. ${INT_ARITHMETIC} i64. ${INT_ARITHMETIC} f32. ${FLOAT_ARITHMETIC} f64. ${FLOAT_ARITHMETIC}
    i32. wrap_i64 - - - - i64. extend_i32_s extend_i32_u - - - -
    f32. convert_i32_s convert_i32_u convert_i64_s convert_i64_u demote_f64
    f64. convert_i32_s convert_i32_u convert_i64_s convert_i64_u promote_f32
    i32. reinterpret_f32 i64. reinterpret_f64 f32. reinterpret_i32 f64. reinterpret_i64
    i32. extend8_s extend16_s i64. extend8_s extend16_s extend32_s`,
};

const SATURATING = 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u';
const numeric = { 0: `i32. ${SATURATING} i64. ${SATURATING} - - memory. copy fill` };

const simd = {
  0: `v128. load i16x8. load8x8_s load8x8_u i32x4. load16x4_s load16x4_u i64x2. load32x2_s load32x2_u
    v128. load8_splat load16_splat load32_splat load64_splat store const i8x16. shuffle swizzle splat
    i16x8. splat i32x4. splat i64x2. splat f32x4. splat f64x2. splat
    i8x16. extract_lane_s extract_lane_u replace_lane i16x8. extract_lane_s extract_lane_u replace_lane
    i32x4. extract_lane replace_lane i64x2. extract_lane replace_lane f32x4. extract_lane replace_lane
    f64x2. extract_lane replace_lane i8x16. ${INT_COMPARES} i16x8. ${INT_COMPARES} i32x4. ${INT_COMPARES}
    f32x4. ${FLOAT_COMPARES} f64x2. ${FLOAT_COMPARES} v128. not and andnot or xor bitselect any_true
    load8_lane load16_lane load32_lane load64_lane store8_lane store16_lane store32_lane store64_lane
    load32_zero load64_zero f32x4. demote_f64x2_zero f64x2. promote_low_f32x4`,
  96: `i8x16. abs neg popcnt all_true bitmask narrow_i16x8_s narrow_i16x8_u f32x4. ceil floor trunc nearest
    i8x16. shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u f64x2. ceil floor
    i8x16. min_s min_u max_s max_u f64x2. trunc i8x16. avgr_u i16x8. extadd_pairwise_i8x16_s extadd_pairwise_i8x16_u
    i32x4. extadd_pairwise_i16x8_s extadd_pairwise_i16x8_u`,
  128: `i16x8. abs neg q15mulr_sat_s all_true bitmask narrow_i32x4_s narrow_i32x4_u ${halves('extend', 'i8x16')}
    shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u f64x2. nearest
    i16x8. mul min_s min_u max_s max_u - avgr_u ${halves('extmul', 'i8x16')}`,
  160: `i32x4. abs neg - all_true bitmask - - ${halves('extend', 'i16x8')} shl shr_s shr_u add - - sub - - -
    mul min_s min_u max_s max_u dot_i16x8_s - ${halves('extmul', 'i16x8')}`,
  192: `i64x2. abs neg - all_true bitmask - - ${halves('extend', 'i32x4')} shl shr_s shr_u add - - sub - - -
    mul eq ne lt_s gt_s le_s ge_s ${halves('extmul', 'i32x4')}`,
  224: `f32x4. ${FLOAT_LANES} f64x2. ${FLOAT_LANES} i32x4. trunc_sat_f32x4_s trunc_sat_f32x4_u
    f32x4. convert_i32x4_s convert_i32x4_u i32x4. trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero
    f64x2. convert_low_i32x4_s convert_low_i32x4_u`,
};

function numbered(runs: Readonly<Record<number, string>>, ...lead: number[]): [string, number[]][] {
  return Object.entries(runs).flatMap(([first, text]) => {
    let prefix = '';
    const names = text.split(/\s+/).flatMap((word) => {
      if (word.endsWith('.')) prefix = word;
      return word.endsWith('.') ? [] : prefix + word;
    });
    return names.flatMap((name, index): [string, number[]][] =>
      name.endsWith('-') ? [] : [[name, [...lead, Number(first) + index]]],
    );
  });
}

/** An opcode, after its prefix byte if it has one. */
export const opcodes: ReadonlyMap<string, readonly number[]> = new Map([
  ...numbered(plain),
  ...numbered(numeric, 0xfc),
  ...numbered(simd, 0xfd),
]);
