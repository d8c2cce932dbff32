/** The intrinsics that only move bits: between lanes, between types, and to and from memory. */
import { type Body, type Context, type Definition, family, shuffle, splat } from './definitions.ts';
import { asBytes, BYTES, EVERY, elementNamed, inC, type NeonType, suffixOf, typeCode } from './types.ts';

const BELOW_64 = EVERY.replace(/ \w64/g, '');
const OF_64 = 's64 u64 f64 p64';

const repeatLane: Body = ({ result }, a, b) => shuffle(a, a, result.lanes, () => b);

const lanes = (): Definition[] => [
  ...family(EVERY, 'T E', { 'vdup%_n vmov%_n': ({ own }, a) => `(<T>){${Array(own.lanes).fill(a).join(', ')}}` }),
  ...family(EVERY, 'T D lane', { 'vdup%_lane': repeatLane }),
  ...family(EVERY, 'T Q lane', { 'vdup%_laneq': repeatLane }),
  ...family(EVERY, 'E T lane', { 'vget%_lane': 'a[b]' }),
  ...family(EVERY.replace(' p64', ''), 'E D lane', { 'vdup#_lane': 'a[b]' }),
  ...family(EVERY.replace(' p64', ''), 'E Q lane', { 'vdup#_laneq': 'a[b]' }),
  ...family(EVERY, 'T E T lane', { 'vset%_lane': '(b[c] = a, b)' }),
  ...family(EVERY.replace(' f16', ''), 'T T lane D lane', { 'vcopy%_lane': '(a[b] = c[d], a)' }),
  ...family(EVERY.replace(' f16', ''), 'T T lane Q lane', { 'vcopy%_laneq': '(a[b] = c[d], a)' }),
  ...family(EVERY, 'Q D D', { vcombine: ({ result }, a, b) => shuffle(a, b, result.lanes, (lane) => lane) }),
  ...family(EVERY, 'D Q', {
    vget_low: ({ result }, a) => shuffle(a, a, result.lanes, (lane) => lane),
    vget_high: ({ result }, a) => shuffle(a, a, result.lanes, (lane) => lane + result.lanes),
  }),
];

function casts(): Definition[] {
  const vectors = family(EVERY, 'T', { 'vreinterpret%': '' });
  const wide = { stem: 'vreinterpretq', result: elementNamed('p128') };
  const all = [...vectors, wide] as readonly { stem: string; result: NeonType }[];
  const cast = (stem: string, suffix: string, result: NeonType, from: NeonType): Definition => ({
    stem,
    suffix,
    result,
    parameters: [from],
    body: ([a]) => `(${inC(result)})${a}`,
  });
  return [
    ...all.flatMap(({ stem, result }) =>
      stem.endsWith('q') ? [] : cast('vcreate', suffixOf(result), result, elementNamed('u64')),
    ),
    ...all.flatMap(({ stem, result }) =>
      all
        .filter((from) => from.stem === stem && from.result !== result)
        .map((from) => cast(`${stem}_${suffixOf(result)}`, suffixOf(from.result), result, from.result)),
    ),
  ];
}

/** For each lane of the first or second result, its source among `count` lanes of one argument and then the other's. */
const interleavings = {
  vzip: (lane: number, second: number, count: number) => ((lane + second * count) >> 1) + (lane % 2) * count,
  vuzp: (lane: number, second: number) => 2 * lane + second,
  vtrn: (lane: number, second: number, count: number) => lane + second + (lane % 2) * (count - 1),
};

function interleaved([name, sourceOf]: [string, (typeof interleavings)['vzip']]): Definition[] {
  const part =
    (second: number) =>
    ({ own }: Context, a: string, b: string) =>
      shuffle(a, b, own.lanes, (lane) => sourceOf(lane, second, own.lanes));
  return [
    ...family(BELOW_64, 'T T T', { [`${name}1%`]: part(0), [`${name}2%`]: part(1) }),
    ...family(OF_64, 'T T T', { [`${name}1q!`]: part(0), [`${name}2q!`]: part(1) }),
    ...family(BELOW_64, 'T2 T T', { [`${name}%`]: `(<T2>){{${name}1$(a, b), ${name}2$(a, b)}}` }),
  ];
}

const reversing =
  (group: number): Body =>
  ({ own }, a) =>
    shuffle(a, a, own.lanes, (lane) => lane ^ (group / own.bits - 1));

const permutes = (): Definition[] => [
  ...Object.entries(interleavings).flatMap(interleaved),
  ...family(EVERY, 'T T T lane', {
    'vext%': ({ own }, a, b, c) => shuffle(a, b, own.lanes, (lane) => `${c} + ${lane}`),
  }),
  ...family(BELOW_64, 'T T', { 'vrev64%': reversing(64) }),
  ...family(`${BYTES} s16 u16 p16`, 'T T', { 'vrev32%': reversing(32) }),
  ...family(BYTES, 'T T', { 'vrev16%': reversing(16) }),
  ...family(EVERY, 'T u T T', { 'vbsl%': '(<T>)((a & (<u>)b) | (~a & (<u>)c))' }),
];

const membersOf = (name: string, count: number): string[] =>
  count === 1 ? [name] : [...Array(count).keys()].map((member) => `${name}.val[${member}]`);

/** The older lookups have tables of 64-bit registers, which are joined in pairs. An odd one is joined with zeros. */
function tables(count: number): Definition[] {
  const joined = (table: string): string => {
    const halves = [...membersOf(table, count), 'vdup_n_@(0)'];
    const [first, second] = [0, 2].map((at) => `vcombine_@(${halves[at]}, ${halves[at + 1]})`);
    return count > 2 ? `${first}, ${second}` : first;
  };
  const registers = Math.ceil(count / 2);
  const wholes = 'Q '.repeat(count);
  const plural = count > 1 ? count : '';
  const lookUp = (table: string, indices: string) => `__vtbl${registers}_@(${joined(table)}, (uint8x8_t)${indices})`;
  return [
    ...family(BYTES, `T* ${wholes}u`, { [`__vtbl${count}%`]: `.tbl${count}` }),
    ...family(BYTES, `T* T ${wholes}u`, { [`__vtbx${count}%`]: `.tbx${count}` }),
    ...family(BYTES, `T Q${plural} u`, {
      [`vqtbl${count}%`]: `__vtbl${count}$(${membersOf('a', count).join(', ')}, b)`,
    }),
    ...family(BYTES, `T T Q${plural} u`, {
      [`vqtbx${count}%`]: `__vtbx${count}$(a, ${membersOf('b', count).join(', ')}, c)`,
    }),
    ...Object.entries({ 'u8 p8': 'u', s8: 's' }).flatMap(([suffixes, indices]) => [
      ...family(suffixes, `T T${plural} ${indices}`, { [`vtbl${count}`]: lookUp('a', 'b') }),
      ...family(suffixes, `T T T${plural} ${indices}`, {
        [`vtbx${count}`]:
          count % 2 === 0
            ? `__vtbx${registers}_@(a, ${joined('b')}, (uint8x8_t)c)`
            : `vbsl_@((uint8x8_t)((uint8x8_t)c < ${splat({ kind: 'u', bits: 8, lanes: 8 }, `${8 * count}`)}), ${lookUp('b', 'c')}, a)`,
      }),
    ]),
  ];
}

/** clang's builtin of the same name. A structure comes back through a pointer. */
const builtin =
  (count: number, vectors?: 'vectors', lane?: 'lane'): Body =>
  ({ own, name }, pointer, given, index) => {
    const bytes = vectors ? membersOf(given, count).map((member) => asBytes(own, member)) : [];
    const call = (...first: string[]) =>
      `__builtin_neon_${name}_v(${[...first, pointer, ...bytes, ...(lane ? [index] : []), typeCode(own)].join(', ')})`;
    if (name.startsWith('vst')) return call();
    return count === 1 ? `(<T>)${call()}` : `__extension__ ({ <T${count}> __loaded; ${call('&__loaded')}; __loaded; })`;
  };

/** In `vld1q_u8_x2`, the count comes after the type. */
const countLast = (definition: Definition): Definition => {
  const [, stem, count] = /(.*)_(x\d)/.exec(definition.stem) as string[];
  return { ...definition, stem, suffix: `${definition.suffix}_${count}` };
};

function accesses(count: number): Definition[] {
  const vectors = count === 1 ? 'T' : `T${count}`;
  const loading = (names: string) => family(EVERY, `${vectors} C`, { [names]: builtin(count) });
  const storing = (name: string) => family(EVERY, `void P ${vectors}`, { [name]: builtin(count, 'vectors') });
  return [
    ...loading(`vld${count}% vld${count}%_dup`),
    ...storing(`vst${count}%`),
    ...family(EVERY, `${vectors} C ${vectors} lane`, { [`vld${count}%_lane`]: builtin(count, 'vectors', 'lane') }),
    ...family(EVERY, `void P ${vectors} lane`, { [`vst${count}%_lane`]: builtin(count, 'vectors', 'lane') }),
    ...(count === 1 ? [] : [...loading(`vld1%_x${count}`), ...storing(`vst1%_x${count}`)].map(countLast)),
  ];
}

export const moves = (): Definition[] => [
  ...lanes(),
  ...casts(),
  ...permutes(),
  ...[1, 2, 3, 4].flatMap(tables),
  ...[1, 2, 3, 4].flatMap(accesses),
  ...family('p128', 'E C', { vldrq: '*a' }),
  ...family('p128', 'void P E', { vstrq: '*a = b' }),
  ...family('p128', 'E E E', { vaddq: 'a ^ b' }),
];
