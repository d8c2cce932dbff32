/** NEON's intrinsics. Nearly all are overloaded, on vectors of 64 and 128 bits and some on scalars, and named for their instruction. */
import { elementOf } from '../../types';
import { calling, roundedAverage } from '../forms';
import {
  expandNames,
  type Intrinsic,
  type IntrinsicFields,
  type NativeRow,
  type PortableForm,
  records,
} from '../record';
import * as floats from './neon-float-forms';
import * as ints from './neon-forms';
import { neonStructures } from './neon-structures';

/** By names, the portable form of each. A function is given the name, and whether that starts with `s`. */
type Forms = Readonly<Record<string, (name: string, signed: boolean) => PortableForm>>;

function neon(signature: string, forms: Forms, fields?: Partial<IntrinsicFields>): Intrinsic[] {
  return Object.entries(forms).flatMap(([names, formOf]) =>
    expandNames(names).flatMap((name) =>
      records(`aarch64.${name.startsWith('sisd.') ? '' : 'neon.'}${name}`, {
        signature,
        portable: formOf(name, name[0] === 's'),
        takesHalfRegisters: true,
        ...fields,
      }),
    ),
  );
}

const nativeRow = (mnemonic: string, control?: number): NativeRow => ({
  architecture: 'aarch64',
  starts: () => [`${mnemonic} `],
  control,
});

/** Those that are one instruction of their own name on a whole register. The target's rules serve the others too. */
const instructions = (signature: string, forms: Forms): Intrinsic[] =>
  neon(signature, forms).map((record) => ({ ...record, native: nativeRow(record.name.replace('aarch64.neon.', '')) }));

/** Older IR has `addp` on floats too. */
const add: ints.Combine = (b, left, right) =>
  b.binary(elementOf(left.type).kind === 'float' ? 'fadd' : 'add', left, right);

const integers = (): Intrinsic[] => [
  ...instructions('T* T T: ints', {
    '{s,u}{min,max}': calling,
    '{s,u}q{add,sub}': (name) => calling(`${name.replace('q', '')}.sat`),
    'suqadd usqadd': (_, signed) => ints.mixedSum(!signed),
    '{s,u}hadd': (_, signed) => ints.halvedSum(signed),
    '{s,u}rhadd': (_, signed) => roundedAverage(signed),
    '{s,u}hsub': (_, signed) => ints.halvedDifference(signed),
    '{s,u}abd': (_, signed) => ints.distance(signed),
    '{s,u}{,q}{,r}shl': ints.shiftEitherWay,
    'sq{,r}dmulh': (name) => ints.doubledHighProduct(name.includes('r')),
  }),
  ...neon('T* T T: ints', { sqshlu: () => ints.shiftToUnsigned }),
  ...instructions('T* T T: bytes', { pmul: () => ints.polynomialProduct }),
  ...instructions('T* T: ints', {
    abs: () => ints.wrappingAbs,
    sqabs: () => ints.saturatedAbs,
    sqneg: () => ints.saturatedNegation,
    cls: () => ints.countSignBits,
  }),
  ...neon('T* T: ints', { 'urecpe ursqrte': (name) => floats.fixedPointEstimate(name === 'ursqrte') }),
  ...neon('T* T vector* i32: vector', {
    'sq{,r}dmulh.lane{,q}': (name) => ints.doubledHighProduct(name.includes('r')),
  }),
  ...neon('T* T T i32: ints', { 'vsli vsri': (name) => ints.shiftAndInsert(name === 'vsli' ? 'shl' : 'lshr') }),
];

const resizing = (): Intrinsic[] => [
  ...neon('L* T T: bytes', { pmull: () => ints.polynomialProduct }),
  ...neon('L* T T: ints', {
    '{s,u}mull': (_, signed) => ints.longProduct(signed),
    sqdmull: () => ints.doubledLongProduct,
  }),
  ...neon('i64 i32 i32', { 'sqdmulls.scalar': () => ints.doubledLongProduct }),
  ...neon('T* L: ints', { '{s,u}qxtn sqxtun': ints.narrow }),
  ...neon('T* L*: ints', { 'scalar.{sqxtn,uqxtn,sqxtun}': (name) => ints.narrow(name.replace('scalar.', '')) }),
  ...neon('T* L i32: ints', { 'rshrn {s,u}q{,r}shrn sq{,r}shrun': ints.shiftAndNarrow }),
  ...neon('T* L L: ints', { 'r{add,sub}hn': (name) => ints.roundedHighHalf(name === 'raddhn' ? 'add' : 'sub') }),
];

const acrossLanes = (): Intrinsic[] => [
  ...neon('T* T T: vector', {
    '{,f}addp': () => ints.pairwise(add),
    '{s,u}{min,max}p': (name) => ints.pairwise(ints.withIntrinsic(name.slice(0, -1))),
    'f{min,max}{,nm}p': (name) => ints.pairwise(ints.withIntrinsic(floats.extremum(name))),
  }),
  ...neon('E* T*: vector', {
    faddv: () => ints.acrossPairs(add),
    'f{min,max}{,nm}v': (name) => ints.acrossPairs(ints.withIntrinsic(floats.extremum(name))),
  }),
  ...neon('W* T*: vector', { '{s,u}addlp': (_, signed) => ints.longPairSums(signed) }),
  ...neon('int* T*: vector', { '{s,u}addlv': (_, signed) => ints.longSum(signed) }),
  ...neon('int* T*: vector', {
    '{s,u}addv': (_, signed) => ints.reduction('add', signed),
    '{s,u}{min,max}v': (name, signed) => ints.reduction(name.slice(0, -1), signed),
  }),
  // These came after Armv8.0, so they compile through their portable forms everywhere.
  ...neon('T* T vector* vector: vector', {
    '{s,u,us}dot': (name) => ints.dotProduct(name[0] === 's', name !== 'udot'),
  }),
];

/** By the letter in `fcvtas` and its relatives. */
const roundings: Readonly<Record<string, string>> = { a: 'round', m: 'floor', n: 'roundeven', p: 'ceil' };

const floating = (): Intrinsic[] => [
  ...instructions('T* T T: floats', {
    'f{min,max}{,nm}': (name) => calling(floats.extremum(name)),
    fabd: () => floats.distance,
    fmulx: () => floats.extendedProduct,
    frecps: () => floats.reciprocalStep,
    frsqrts: () => floats.rootStep,
  }),
  ...instructions('T* T: floats', {
    frecpe: () => floats.reciprocalEstimate,
    frsqrte: () => floats.rootEstimate,
  }),
  ...neon('T* T: floats', { frecpx: () => floats.reciprocalExponent }),
  ...neon('T* T T: floats', { 'sisd.fabd': () => floats.distance }),
  ...instructions('I* T* T: floats', {
    'facg{e,t}': (name) => floats.compareMagnitudes(name === 'facge' ? 'oge' : 'ogt'),
  }),
  ...neon('ints* T*: floats', {
    'fcvt{a,m,n,p,z}{s,u}': (name) => floats.toIntegers(roundings[name[4]], name[5] === 's'),
  }),
  ...neon('I* T* i32: floats', { 'vcvtfp2fx{s,u}': (name) => floats.toFixedPoint(name.endsWith('s')) }),
  ...neon('T* I* i32: floats', { 'vcvtfx{s,u}2fp': (name) => floats.fromFixedPoint(name.includes('s')) }),
  ...neon('v2f32* v2f64*', { fcvtxn: () => floats.narrowToOdd }),
  ...neon('f32 f64', { 'sisd.fcvtxn': () => floats.narrowToOdd }),
  ...neon('v4i16 v4f32', { vcvtfp2hf: () => floats.toHalves }),
  ...neon('v4f32 v4i16', { vcvthf2fp: () => floats.fromHalves }),
];

const tables = (): Intrinsic[] =>
  [1, 2, 3, 4].flatMap((count) => {
    const table = 'v16i8 '.repeat(count);
    return [
      ...neon(`T* ${table}T: bytes`, { [`tbl${count}`]: () => ints.lookUp }, { native: nativeRow('tbl', count) }),
      ...neon(
        `T* T ${table}T: bytes`,
        { [`tbx${count}`]: () => ints.lookUpOrKeep },
        { native: nativeRow('tbx', count + 1) },
      ),
    ];
  });

const retired = (): Intrinsic[] => [
  ...neon('T* T: floats', { frintn: () => calling('roundeven') }, { isRetired: true }),
  ...neon('T* T: ints', { rbit: () => calling('bitreverse') }, { isRetired: true }),
];

export const neonIntrinsics = (): Intrinsic[] =>
  [integers, resizing, acrossLanes, floating, tables, retired, neonStructures].flatMap((list) => list());
