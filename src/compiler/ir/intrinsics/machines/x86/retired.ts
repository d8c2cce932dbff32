/** The intrinsics that LLVM has since replaced by plain IR. They still stand in what ispc and older compilers print. */
import type { Builder } from '../../../builder';
import { booleanConstant, zero } from '../../../constants';
import type { BinaryOpcode, CastOpcode } from '../../../opcodes';
import { elementBits, elementOf, floatTypes, i8, laneCount, vectorType, withElement } from '../../../types';
import type { Value } from '../../../values';
import { calling, laneOf, pick } from '../../forms';
import {
  type CallEffects,
  type Intrinsic,
  type PortableForm,
  pure,
  readsArguments,
  writesArguments,
} from '../../record';
import type { Shapes } from '../family';
import {
  avxFloats,
  immediateOf,
  isSet,
  lanesPerHalf,
  packedFloats,
  resized,
  scalarFloats,
  wideFloats,
  x86,
} from './family';
import { alternating, packedOrLowest } from './floats';
import { withCarry } from './scalars';

function group(
  operations: string,
  shapes: Shapes,
  signature: string,
  formOf: (operation: string, name: string) => PortableForm,
  effects: CallEffects = pure,
): Intrinsic[] {
  return x86(operations, shapes, signature, (operation, name) => ({
    isRetired: true,
    effects,
    portable: formOf(operation, name),
  }));
}

const laneBits: Readonly<Record<string, number>> = { b: 8, w: 16, d: 32, q: 64 };
const integersOf = (letter: string, bits: number): string => `v${bits / laneBits[letter]}i${laneBits[letter]}`;

/** The shapes for lanes of each of `letters`. In the names, for 128 and for 256 bits, `$` stands for the letter. */
function byLane(letters: string, narrow: string, wide?: string): Shapes {
  const sized = (names: string, bits: number) =>
    [...letters].map((letter) => [names.replace('$', letter), integersOf(letter, bits)]);
  return Object.fromEntries([...sized(narrow, 128), ...(wide ? sized(wide, 256) : [])]);
}

const extreme = (operation: string): PortableForm => calling(operation[4] + operation.slice(1, 4));

const compare =
  (operation: string): PortableForm =>
  (b, { type, args: [left, right] }) =>
    b.cast('sext', b.icmp(operation === 'pcmpeq' ? 'eq' : 'sgt', left, right), type);

/** The low halves of the 64-bit lanes, multiplied. */
const wideProduct =
  (signed: boolean): PortableForm =>
  (b, { type, args }) => {
    const [left, right] = args.map((value) => {
      const lanes = b.cast('bitcast', value, type);
      return signed ? b.binary('ashr', b.binary('shl', lanes, 32), 32) : b.and(lanes, 0xffffffff);
    });
    return b.mul(left, right);
  };

/** Of as many lanes as the result has. */
const converted =
  (opcode: CastOpcode): PortableForm =>
  (b, { type, args }) =>
    b.cast(opcode, resized(b, args[0], laneCount(type)), type);

const extensions = (): Intrinsic[] =>
  'bw bd bq wd wq dq'.split(' ').flatMap(([from, to]) => {
    const shapes = { [`sse41.%${from}${to}`]: integersOf(to, 128), [`avx2.%${from}${to}`]: integersOf(to, 256) };
    return group('pmov{s,z}x', shapes, `T ${integersOf(from, 128)}`, (operation) =>
      converted(operation === 'pmovsx' ? 'sext' : 'zext'),
    );
  });

const integers = (): Intrinsic[] => [
  ...group('pm{in,ax}{s,u}', { 'avx2.%.b': 'v32i8', 'avx2.%.w': 'v16i16', 'avx2.%.d': 'v8i32' }, 'T T T', extreme),
  ...group('pm{in,ax}s', { 'sse41.%b': 'v16i8', 'sse2.%.w': 'v8i16', 'sse41.%d': 'v4i32' }, 'T T T', extreme),
  ...group('pm{in,ax}u', { 'sse2.%.b': 'v16i8', 'sse41.%w': 'v8i16', 'sse41.%d': 'v4i32' }, 'T T T', extreme),
  ...group('p{add,sub}{s,us}', byLane('bw', 'sse2.%.$', 'avx2.%.$'), 'T T T', (operation) =>
    calling(`${operation[4]}${operation.slice(1, 4)}.sat`),
  ),
  ...group(
    'pabs',
    byLane('bwd', 'ssse3.%.$.128', 'avx2.%.$'),
    'T T',
    () =>
      (b, { type, args }) =>
        b.intrinsic('abs', type, [args[0], booleanConstant(false)]),
  ),
  ...group('pcmp{eq,gt}', { ...byLane('bwd', 'sse2.%.$', 'avx2.%.$'), 'avx2.%.q': 'v4i64' }, 'T T T', compare),
  ...group('pmulu.dq', byLane('d', 'sse2.%', 'avx2.%'), 'W T T', () => wideProduct(false)),
  ...group('pmul', byLane('d', 'sse41.%dq', 'avx2.%.dq'), 'W T T', () => wideProduct(true)),
  ...extensions(),
];

const onLowestLanes =
  (opcode: BinaryOpcode): PortableForm =>
  (b, { args: [left, right] }) =>
    b.insertElement(left, b.binary(opcode, laneOf(b, left, 0), laneOf(b, right, 0)), 0);

const intoLowestLane =
  (opcode: CastOpcode): PortableForm =>
  (b, { type, args: [rest, value] }) =>
    b.insertElement(rest, b.cast(opcode, laneOf(b, value, 0), elementOf(type)), 0);

const fromHalves: PortableForm = (b, { type, args }) =>
  b.cast('fpext', b.cast('bitcast', resized(b, args[0], laneCount(type)), withElement(type, floatTypes.half)), type);

const fused = (operation: string, name: string): PortableForm =>
  packedOrLowest(name, (b, [x, y, z]) => {
    const addend = operation.endsWith('subadd')
      ? alternating(b, z, b.fneg(z))
      : operation.endsWith('sub')
        ? b.fneg(z)
        : z;
    return b.intrinsic('fma', x.type, [operation[2] === 'n' ? b.fneg(x) : x, y, addend]);
  });

const fmaFloats: Shapes = {
  'fma.%.ps': 'v4f32',
  'fma.%.pd': 'v2f64',
  'fma.%.ps.256': 'v8f32',
  'fma.%.pd.256': 'v4f64',
};

const floats = (): Intrinsic[] => [
  ...group('add sub mul div', scalarFloats, 'T T T', (operation) => onLowestLanes(`f${operation}` as BinaryOpcode)),
  ...group('sqrt', { ...packedFloats, ...scalarFloats }, 'T T', (_, name) =>
    packedOrLowest(name, (b, [value]) => b.intrinsic('sqrt', value.type, [value])),
  ),
  ...group('vf{,n}m{add,sub}', { ...fmaFloats, 'fma.%.ss': 'v4f32', 'fma.%.sd': 'v2f64' }, 'T T T T', fused),
  ...group('vfmsubadd', fmaFloats, 'T T T T', fused),
  ...group('cvtsi{,64}2', { 'sse.%ss': 'v4f32', 'sse2.%sd': 'v2f64' }, 'T T int', () => intoLowestLane('sitofp')),
  ...group('cvtss2sd', { 'sse2.%': 'v2f64' }, 'T T v4f32', () => intoLowestLane('fpext')),
  ...group('cvtdq2', { 'sse2.%ps': 'v4f32', 'avx.%.ps.256': 'v8f32' }, 'T I', () => converted('sitofp')),
  ...group('cvtdq2', { 'sse2.%pd': 'v2f64', 'avx.%.pd.256': 'v4f64' }, 'T v4i32', () => converted('sitofp')),
  ...group('cvt', { 'sse2.%ps2pd': 'v2f64', 'avx.%.ps2.pd.256': 'v4f64' }, 'T v4f32', () => converted('fpext')),
  ...group('vcvtph2ps', { '%.128': 'v4f32', '%.256': 'v8f32' }, 'T v8i16', () => fromHalves),
];

/** `source` gives each lane of the result. Those of the second argument, or else zeros, follow those of the first. */
function shuffling(source: (lane: number, control: number, lanes: number) => number): () => PortableForm {
  return () =>
    (b, { type, args }) => {
      const [control, lanes] = [immediateOf(args), laneCount(args[0].type)];
      const second = args.length > 2 ? resized(b, args[1], lanes) : zero(args[0].type);
      return pick(b, args[0], second, laneCount(type), (lane) => source(lane, control, lanes));
    };
}

const byTwoBits = (lane: number, control: number): number => (lane & ~3) + ((control >> (2 * (lane & 3))) & 3);

const blending = shuffling((lane, control, lanes) => lane + (isSet(control, lane % 8) ? lanes : 0));
const extracting = shuffling((lane, control, lanes) => lane + ((control & 1) * lanes) / 2);
const inserting = shuffling((lane, control, lanes) =>
  lane >= lanes / 2 === isSet(control, 0) ? lanes + (lane % (lanes / 2)) : lane,
);

/** Each digit of the immediate picks one of four halves, or with its top bit, zero. */
const permuteHalves: PortableForm = (b, { type, args }) => {
  const [lanes, half] = [laneCount(type), lanesPerHalf(type)];
  const digit = (lane: number): number => immediateOf(args) >> (lane < half ? 0 : 4);
  const picked = pick(b, args[0], args[1], lanes, (lane) => (digit(lane) & 3) * half + (lane % half));
  return pick(b, picked, zero(type), lanes, (lane) => (isSet(digit(lane), 3) ? lanes + lane : lane));
};

/** The count is in bits, or for `.bs` in bytes. */
function shiftBytes(operation: string): PortableForm {
  return (b, { type, args: [value, count] }) => {
    const lanes = (laneCount(type) * elementBits(type)) / 8;
    const amount = immediateOf([value, count]) >> (operation.endsWith('.bs') ? 0 : 3);
    const bytes = b.cast('bitcast', value, vectorType(i8, lanes));
    const shifted = pick(b, bytes, zero(bytes.type), lanes, (lane) => {
      const source = lane + (operation.startsWith('psrl') ? amount : -amount);
      return source >> 4 === lane >> 4 ? source : lanes + lane;
    });
    return b.cast('bitcast', shifted, type);
  };
}

const repeated = (b: Builder, vector: Value, lanes: number, period = 1): Value =>
  pick(b, vector, undefined, lanes, (lane) => lane % period);

const broadcast: PortableForm = (b, { type, args }) => repeated(b, args[0], laneCount(type));

const wideLanes: Shapes = { ...wideFloats, 'avx.%.si.256': 'v8i32' };
const halvesOf = (type: string): string => type.replace(/\d+/, (lanes) => String(Number(lanes) / 2));

const permutes = (): Intrinsic[] => [
  ...group(
    'blend',
    {
      'sse41.%ps': 'v4f32',
      'sse41.%pd': 'v2f64',
      ...wideFloats,
      ...byLane('w', 'sse41.p%w', 'avx2.p%w'),
      ...byLane('d', 'avx2.p%d.128', 'avx2.p%d.256'),
    },
    'T T T int',
    blending,
  ),
  ...group('vpermil', avxFloats, 'T T int', (_, name) =>
    shuffling(name.includes('.ps') ? byTwoBits : (lane, control) => (lane & ~1) + ((control >> lane) & 1))(),
  ),
  ...group('pshuf.d', { 'sse2.%': 'v4i32' }, 'T T int', shuffling(byTwoBits)),
  ...group('pshuf{l,h}.w', { 'sse2.%': 'v8i16' }, 'T T int', (operation) =>
    shuffling((lane, control) => (lane < 4 === (operation === 'pshufl.w') ? byTwoBits(lane, control) : lane))(),
  ),
  ...group('ps{ll,rl}.dq{,.bs}', byLane('q', 'sse2.%', 'avx2.%'), 'T T i32', shiftBytes),
  ...group('vperm2f128', { ...wideLanes, 'avx2.vperm2i128': 'v4i64' }, 'T T T int', () => permuteHalves),
  ...Object.entries({ ...wideLanes, 'avx2.%': 'v4i64' }).flatMap(([names, type]) => {
    const unit = type === 'v4i64' ? 'i128' : 'f128';
    return [
      ...group(`vextract${unit}`, { [names]: type }, `${halvesOf(type)} T int`, extracting),
      ...group(`vinsert${unit}`, { [names]: type }, `T T ${halvesOf(type)} int`, inserting),
    ];
  }),
  ...[...'bwdq'].flatMap((letter) =>
    group('pbroadcast', byLane(letter, 'avx2.%$.128', 'avx2.%$.256'), `T ${integersOf(letter, 128)}`, () => broadcast),
  ),
  ...group('vbroadcast.ss.ps', { 'avx2.%': 'v4f32', 'avx2.%.256': 'v8f32' }, 'T v4f32', () => broadcast),
  ...group('vbroadcast.sd.pd', { 'avx2.%.256': 'v4f64' }, 'T v2f64', () => broadcast),
];

/** Loads one lane, or 128 bits, and repeats it. */
function loadRepeated(operation: string): PortableForm {
  return (b, { type, args }) => {
    if (operation === 'vbroadcast') return b.splat(b.load(elementOf(type), args[0], 1), laneCount(type));
    const half = b.load(vectorType(elementOf(type), lanesPerHalf(type)), args[0], 1);
    return repeated(b, half, laneCount(type), lanesPerHalf(type));
  };
}

const load: PortableForm = (b, { type, args }) => b.load(type, args[0], (laneCount(type) * elementBits(type)) / 8);
const store: PortableForm = (b, { args: [pointer, value] }) => b.store(value, pointer, 1);
const storeLow: PortableForm = (b, { args: [pointer, value] }) => b.store(resized(b, value, 2), pointer, 1);

const carryAndStore =
  (operation: string): PortableForm =>
  (b, { args }) => {
    const [carry, result] = withCarry(b, operation, args);
    b.store(result, args[3], 1);
    return carry;
  };

const accesses = (): Intrinsic[] => [
  ...group(
    'storeu',
    { ...packedFloats, 'sse2.%.dq': 'v16i8', 'avx.%.dq.256': 'v32i8' },
    'void ptr T',
    () => store,
    writesArguments,
  ),
  ...group('movnt', { ...wideFloats, 'avx.%.dq.256': 'ints' }, 'void ptr T', () => store, writesArguments),
  ...group('storel.dq', { 'sse2.%': 'v4i32' }, 'void ptr T', () => storeLow, writesArguments),
  ...group('movntdqa', byLane('q', 'sse41.%', 'avx2.%'), 'T ptr', () => load, readsArguments),
  ...group(
    'vbroadcast',
    { 'avx.%.ss': 'v4f32', 'avx.%.ss.256': 'v8f32', 'avx.%.sd.256': 'v4f64' },
    'T ptr',
    loadRepeated,
    readsArguments,
  ),
  ...group('vbroadcastf128', { ...wideFloats, 'avx2.vbroadcasti128': 'v4i64' }, 'T ptr', loadRepeated, readsArguments),
  ...group(
    'addcarry{,x} subborrow',
    { '%.u32': 'i32', '%.u64': 'i64' },
    'i8 i8 T T ptr',
    carryAndStore,
    writesArguments,
  ),
];

export const retired = (): Intrinsic[] => [...integers(), ...floats(), ...permutes(), ...accesses()];
