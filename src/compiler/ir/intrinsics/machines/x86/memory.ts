/** Masked accesses, gathers, fences and the like. */
import type { Builder } from '../../../builder';
import { zero } from '../../../constants';
import { i1, intType, laneCount, vectorType, voidType } from '../../../types';
import type { Value } from '../../../values';
import { Instruction } from '../../../values';
import {
  expandNames,
  hidden,
  type Intrinsic,
  opaque,
  type PortableForm,
  readsAnywhere,
  readsArguments,
  records,
  UnsupportedCall,
  writesArguments,
} from '../../record';
import type { Shapes } from '../family';
import { avxFloats, immediateOf, resized, x86 } from './family';
import { signMask } from './masks';

const maskable: Shapes = {
  ...avxFloats,
  'avx2.%.d': 'v4i32',
  'avx2.%.q': 'v2i64',
  'avx2.%.d.256': 'v8i32',
  'avx2.%.q.256': 'v4i64',
};

/** The scale is the last of `args`. */
export function scaledPointers(b: Builder, base: Value, indices: Value, args: readonly Value[]): Value {
  const scale = immediateOf(args);
  if (![1, 2, 4, 8].includes(scale)) throw new UnsupportedCall('The scale of a gather must be 1, 2, 4 or 8.');
  return b.gep(intType(8 * scale), base, [indices]);
}

/** With fewer indices than lanes, the upper lanes of the result are zero. */
export const gather: PortableForm = (b, { type, args }) => {
  const [fallback, base, indices, mask] = args;
  const lanes = Math.min(laneCount(type), laneCount(indices.type));
  const pointers = scaledPointers(b, base, resized(b, indices, lanes), args);
  const flags = mask.type.kind === 'int' ? b.cast('bitcast', mask, vectorType(i1, mask.type.bits)) : signMask(b, mask);
  const kept = resized(b, fallback, lanes);
  const loaded = b.intrinsic('masked.gather', kept.type, [pointers, resized(b, flags, lanes), kept]);
  return resized(b, loaded, laneCount(type));
};

const gathering = { effects: readsAnywhere, movesBits: true, portable: gather };
const gatheredLanes: Readonly<Record<string, string>> = { d: 'i32', q: 'i64', ps: 'f32', pd: 'f64' };

/** `d.pd.256` has indices of 32 bits, and gives doubles. The wider of the two fills the register. */
function avx2Gather(suffix: string): Intrinsic[] {
  const [index, value, size = 128] = suffix.split('.').map((word) => gatheredLanes[word] ?? word);
  const bitsOf = (lane: string): number => Number(lane.slice(1));
  const lanes = Number(size) / Math.max(bitsOf(index), bitsOf(value));
  const vectorOf = (lane: string): string => `v${Math.max(lanes, 128 / bitsOf(lane))}${lane}`;
  return records(`x86.avx2.gather.${suffix}`, {
    ...gathering,
    signature: `T T ptr ${vectorOf(index)} T int: ${vectorOf(value)}`,
  });
}

const fence: PortableForm = (b) => {
  const instruction = new Instruction('fence', voidType);
  instruction.atomic = { ordering: 'seq_cst' };
  b.insert(instruction);
  return undefined;
};

export const memory = (): Intrinsic[] => [
  ...x86('maskload', maskable, 'T ptr vector', () => ({
    effects: readsArguments,
    mask: { kind: 'load', address: 0, mask: 1 },
    movesBits: true,
    portable: (b, { type, args: [pointer, mask] }) =>
      b.intrinsic('masked.load', type, [pointer, signMask(b, mask), zero(type)]),
  })),
  ...x86('maskstore', maskable, 'void ptr vector T', () => ({
    effects: writesArguments,
    mask: { kind: 'store', address: 0, mask: 1, data: 2 },
    movesBits: true,
    portable: (b, { args: [pointer, mask, value] }) =>
      b.intrinsic('masked.store', voidType, [value, pointer, signMask(b, mask)]),
  })),
  ...records('x86.sse2.maskmov.dqu', {
    signature: 'void T T ptr: v16i8',
    effects: writesArguments,
    mask: { kind: 'store', address: 2, mask: 1, data: 0 },
    portable: (b, { args: [value, mask, pointer] }) =>
      b.intrinsic('masked.store', voidType, [value, pointer, signMask(b, mask)]),
  }),
  ...x86('ldu.dq', { 'sse3.%': 'v16i8', 'avx.%.256': 'v32i8' }, 'T ptr', () => ({
    effects: readsArguments,
    portable: (b, { type, args }) => b.load(type, args[0], 1),
  })),
  ...expandNames('{d,q}.{ps,pd,d,q}{,.256}').flatMap(avx2Gather),
  ...records('x86.sse.sfence x86.sse2.{l,m}fence', { signature: 'void', effects: opaque, portable: fence }),
  // The code generator puts its own `vzeroupper` wherever one is needed.
  ...records('x86.sse2.pause x86.avx.vzero{upper,all}', {
    signature: 'void',
    effects: hidden,
    portable: () => undefined,
  }),
];
