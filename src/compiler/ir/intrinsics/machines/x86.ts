/** x86's intrinsics. Some are retired from LLVM, but still stand in what ispc and older compilers print. */
import { floatLike, roundedAverage } from '../forms';
import {
  hidden,
  type Intrinsic,
  type NativeRow,
  readsAnywhere,
  readsArguments,
  records,
  writesArguments,
} from '../record';
import { crossed, type Shapes } from './family';
import * as forms from './x86-forms';

const x86 = crossed.bind(undefined, 'x86');

/** The instruction in its SSE or its AVX encoding, whichever the target uses. */
const row = (mnemonic: string, more?: Partial<NativeRow>): NativeRow => ({
  architecture: 'x86_64',
  starts: () => [`${mnemonic} `, `v${mnemonic} `],
  ...more,
});

const wideFloats: Shapes = { 'avx.%.ps.256': 'v8f32', 'avx.%.pd.256': 'v4f64' };
const avxFloats: Shapes = { 'avx.%.ps': 'v4f32', 'avx.%.pd': 'v2f64', ...wideFloats };
const packedFloats: Shapes = { 'sse.%.ps': 'v4f32', 'sse2.%.pd': 'v2f64', ...wideFloats };
const allFloats: Shapes = { 'sse.%.{ps,ss}': 'v4f32', 'sse2.%.{pd,sd}': 'v2f64', ...wideFloats };
const bytes: Shapes = { 'sse2.%': 'v16i8', 'avx2.%': 'v32i8' };
const words: Shapes = { 'sse2.%': 'v8i16', 'avx2.%': 'v16i16' };
const doublewords: Shapes = { 'sse2.%': 'v4i32', 'avx2.%': 'v8i32' };
const quadwords: Shapes = { 'sse2.%': 'v2i64', 'avx2.%': 'v4i64' };
const avx2Integers: Shapes = {
  'avx2.%.d': 'v4i32',
  'avx2.%.q': 'v2i64',
  'avx2.%.d.256': 'v8i32',
  'avx2.%.q.256': 'v4i64',
};

const masks = (): Intrinsic[] => [
  ...x86('movmsk', { ...packedFloats, 'sse2.pmovmskb.128': 'v16i8', 'avx2.pmovmskb': 'v32i8' }, 'int T', () => ({
    mask: { kind: 'query', mask: 0 },
    movesBits: true,
    portable: forms.signBits,
  })),
  ...x86(
    'blendv',
    { 'sse41.%ps': 'v4f32', 'sse41.%pd': 'v2f64', ...wideFloats, 'sse41.p%b': 'v16i8', 'avx2.p%b': 'v32i8' },
    'T T T T',
    () => ({ mask: { kind: 'blend', ifOff: 0, ifOn: 1, mask: 2 }, movesBits: true, portable: forms.blend }),
  ),
  ...x86('maskload', { ...avxFloats, ...avx2Integers }, 'T ptr vector', () => ({
    effects: readsArguments,
    mask: { kind: 'load', address: 0, mask: 1 },
    movesBits: true,
    portable: forms.maskedLoad,
  })),
  ...x86('maskstore', { ...avxFloats, ...avx2Integers }, 'void ptr vector T', () => ({
    effects: writesArguments,
    mask: { kind: 'store', address: 0, mask: 1, data: 2 },
    movesBits: true,
    portable: forms.maskedStore,
  })),
  ...records('x86.avx2.gather.{d,q}.{ps,pd,d,q}{,.256} x86.avx512.{,mask.}gather3{siv,div}{2.d,4.d,4.s,8.s}{f,i}', {
    signature: 'T T ptr vector any int: vector',
    effects: readsAnywhere,
    movesBits: true,
    portable: forms.gather,
  }),
  ...x86('vtestz', avxFloats, 'i32 T T', () => ({ movesBits: true, portable: forms.noSignsInCommon })),
  ...x86('ptestz', { 'sse41.%': 'v2i64', 'avx.%.256': 'v4i64' }, 'i32 T T', () => ({ portable: forms.noBitsInCommon })),
];

const shiftOpcodes = { psll: 'shl', psrl: 'lshr', psra: 'ashr' } as const;
const shifting = (operation: string) => ({
  portable: forms.shift(shiftOpcodes[operation.slice(0, 4) as keyof typeof shiftOpcodes], operation[4] === 'v'),
});
const packing = (operation: string) => ({
  native: row(operation),
  portable: forms.pack(operation.startsWith('packss')),
});
const averaging = (operation: string) => ({ native: row(operation.replace('.', '')), portable: roundedAverage(false) });
const summingDistances = () => ({ native: row('psadbw'), portable: forms.sumOfDistances });

const integers = (): Intrinsic[] => [
  ...x86('pavg.b', bytes, 'T T T', averaging),
  ...x86('pavg.w', words, 'T T T', averaging),
  ...x86('psad.bw', { 'sse2.%': 'v16i8' }, 'v2i64 T T', summingDistances),
  ...x86('psad.bw', { 'avx2.%': 'v32i8' }, 'v4i64 T T', summingDistances),
  ...x86('pmadd.wd', words, 'W T T', () => ({ native: row('pmaddwd'), portable: forms.sumOfProducts })),
  ...x86('pmulh{,u}.w', words, 'T T T', (operation) => ({
    native: row(operation.replace('.', '')),
    portable: forms.highProduct(operation === 'pmulh.w'),
  })),
  ...x86('pack{ss,us}wb', { 'sse2.%.128': 'v8i16', 'avx2.%': 'v16i16' }, 'N T T', packing),
  ...x86('packssdw', { 'sse2.%.128': 'v4i32', 'avx2.%': 'v8i32' }, 'N T T', packing),
  ...x86('packusdw', { 'sse41.%': 'v4i32', 'avx2.%': 'v8i32' }, 'N T T', packing),
  ...x86(
    'ph{add,sub}',
    { 'ssse3.%.w.128': 'v8i16', 'ssse3.%.d.128': 'v4i32', 'avx2.%.w': 'v16i16', 'avx2.%.d': 'v8i32' },
    'T T T',
    (operation) => ({
      portable: forms.horizontal(operation === 'phadd' ? 'add' : 'sub'),
    }),
  ),
  ...x86('ps{ll,rl,ra}{,i}.w', words, 'T T ints', shifting),
  ...x86('ps{ll,rl,ra}{,i}.d', doublewords, 'T T ints', shifting),
  ...x86('ps{ll,rl}{,i}.q', quadwords, 'T T ints', shifting),
  ...x86('ps{ll,rl}v', avx2Integers, 'T T T', shifting),
  ...x86('psrav', { 'avx2.%.d': 'v4i32', 'avx2.%.d.256': 'v8i32' }, 'T T T', shifting),
];

const permutes = (): Intrinsic[] => [
  ...x86('pshuf.b', { 'ssse3.%.128': 'v16i8', 'avx2.%': 'v32i8' }, 'T T T', () => ({
    native: row('pshufb', { control: 1 }),
    portable: forms.shuffleBytes,
  })),
  ...x86('perm', { 'avx2.%d': 'v8i32', 'avx2.%ps': 'v8f32' }, 'T T I', (_, name) => ({
    movesBits: true,
    native: row(name.slice('avx2.'.length), { order: [1, 0], control: 1 }),
    portable: forms.lookUp(8),
  })),
  ...x86('vpermilvar', { 'avx.%.ps': 'v4f32', 'avx.%.ps.256': 'v8f32' }, 'T T I', () => ({
    movesBits: true,
    portable: forms.lookUp(4),
  })),
];

const rounding = (_: string, name: string) => ({ portable: forms.packedOrLowest(name, forms.round) });

const floats = (): Intrinsic[] => [
  ...x86('h{add,sub}', { 'sse3.%.ps': 'v4f32', 'sse3.%.pd': 'v2f64', ...wideFloats }, 'T T T', (operation) => ({
    portable: forms.horizontal(operation === 'hadd' ? 'fadd' : 'fsub'),
  })),
  ...x86('min max', allFloats, 'T T T', (operation, name) => ({
    portable: forms.packedOrLowest(name, (b, [left, right]) =>
      b.select(b.fcmp(operation === 'min' ? 'olt' : 'ogt', left, right), left, right),
    ),
  })),
  ...x86('sqrt', allFloats, 'T T', (_, name) => ({
    portable: forms.packedOrLowest(name, (b, [value]) => b.intrinsic('sqrt', value.type, [value])),
  })),
  // The exact value is within the error that these estimates are allowed.
  ...x86('rcp rsqrt', { 'sse.%.{ps,ss}': 'v4f32', 'avx.%.ps.256': 'v8f32' }, 'T T', (operation, name) => ({
    isLoose: true,
    portable: forms.packedOrLowest(name, (b, [value]) => {
      const divisor = operation === 'rcp' ? value : b.intrinsic('sqrt', value.type, [value]);
      return b.binary('fdiv', floatLike(value.type, 1), divisor);
    }),
  })),
  ...x86('round', { 'sse41.%.ps': 'v4f32', 'sse41.%.pd': 'v2f64', ...wideFloats }, 'T T i32', rounding),
  ...x86('round', { 'sse41.%.ss': 'v4f32', 'sse41.%.sd': 'v2f64' }, 'T T T i32', rounding),
  ...x86('cvt cvtt', { 'sse2.%ps2dq': 'v4f32', 'avx.%.ps2dq.256': 'v8f32' }, 'I T', (operation) => ({
    portable: forms.convertToIntegers(operation === 'cvtt'),
  })),
];

export const x86Intrinsics = (): Intrinsic[] => [
  ...masks(),
  ...integers(),
  ...permutes(),
  ...floats(),
  // The code generator puts its own wherever one is needed.
  ...records('x86.avx.vzeroupper', { signature: 'void', effects: hidden, portable: () => undefined }),
];
