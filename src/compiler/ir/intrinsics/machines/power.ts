/** POWER's intrinsics, which `<altivec.h>` is made of. Each takes its instruction's own operands. */
import type { Builder } from '../../builder';
import { intConstant } from '../../constants';
import { i64 } from '../../types';
import type { Value } from '../../values';
import { calling, maskPointer, reverse, roundedAverage } from '../forms';
import {
  family,
  type Intrinsic,
  type IntrinsicFields,
  type PortableForm,
  readsArguments,
  writesArguments,
} from '../record';
import { crossed, type Shapes } from './family';

/** AltiVec ignores the low four bits of an address. */
const truncated = (b: Builder, pointer: Value): Value => maskPointer(b, pointer, intConstant(i64, -16));

/** The `.be` forms keep the big-endian order of lanes. The target has rules for those and for `lvx` and `stvx`. */
const accesses = (): Intrinsic[] => [
  ...family(
    { signature: 'vector ptr', effects: readsArguments, movesBits: true },
    {
      'ppc.vsx.lxv{d2,w4}x': { portable: (b, { type, operands }) => b.load(type, operands[0], 1) },
      'ppc.vsx.lxv{d2,w4}x.be': { portable: (b, { type, operands }) => reverse(b, b.load(type, operands[0], 1)) },
      'ppc.altivec.lvx{,l}': { portable: (b, { type, operands }) => b.load(type, truncated(b, operands[0]), 16) },
    },
  ),
  ...family(
    { signature: 'void vector ptr', effects: writesArguments, movesBits: true },
    {
      'ppc.vsx.stxv{d2,w4}x': { portable: (b, { operands }) => b.store(operands[0], operands[1], 1) },
      'ppc.vsx.stxv{d2,w4}x.be': { portable: (b, { operands }) => b.store(reverse(b, operands[0]), operands[1], 1) },
      'ppc.altivec.stvx{,l}': { portable: (b, { operands }) => b.store(operands[0], truncated(b, operands[1]), 16) },
    },
  ),
];

/** A name ends in its instruction's mnemonic. */
function instructions(
  unit: string,
  operations: string,
  shapes: Shapes,
  signature: string,
  formOf?: (operation: string) => PortableForm,
): Intrinsic[] {
  const fieldsOf = (operation: string, mnemonic: string): Partial<IntrinsicFields> => ({
    native: { architecture: 'ppc64le', starts: () => [`${mnemonic} `] },
    portable: formOf?.(operation),
  });
  return crossed(`ppc.${unit}`, operations, shapes, signature, fieldsOf);
}

const altivec = instructions.bind(undefined, 'altivec');
const vsx = instructions.bind(undefined, 'vsx');

const narrowLanes: Shapes = { 'v%b': 'v16i8', 'v%h': 'v8i16', 'v%w': 'v4i32' };
const allLanes: Shapes = { ...narrowLanes, 'v%d': 'v2i64' };
const saturatingLanes: Shapes = { 'v%bs': 'v16i8', 'v%hs': 'v8i16', 'v%ws': 'v4i32' };
const floatLanes: Shapes = { 'xv%sp': 'v4f32', 'xv%dp': 'v2f64' };
const anyVector: Shapes = { '%': 'vector' };

/** `maxs` is LLVM's `smax`. */
const signFirst = (operation: string): string => operation.slice(-1) + operation.slice(0, -1);

export const powerIntrinsics = (): Intrinsic[] => [
  ...accesses(),
  ...altivec('{min,max}{s,u}', allLanes, 'T T T', (operation) => calling(signFirst(operation))),
  ...altivec('{add,sub}{s,u}', saturatingLanes, 'T T T', (operation) => calling(`${signFirst(operation)}.sat`)),
  ...altivec('avg{s,u}', narrowLanes, 'T T T', (operation) => roundedAverage(operation === 'avgs')),
  ...altivec('absdu rl sl sr sra', narrowLanes, 'T T T'),
  ...altivec('cmpequ cmpgt{s,u}', allLanes, 'T T T'),
  ...altivec('mul{e,o}{s,u}', narrowLanes, 'W T T'),
  ...altivec('upk{l,h}s', narrowLanes, 'W T'),
  ...altivec('vbpermq vsum4{ubs,shs}', anyVector, 'ints T ints'),
  ...altivec('vperm vmladduhm vmsum{ubm,uhm,shm}', anyVector, 'ints T T ints'),
  ...vsx('min max', floatLanes, 'T T T'),
  ...vsx('cmp{eq,gt,ge}', floatLanes, 'I T T'),
  ...vsx('xvcv{spdp,dpsp,sxwdp,dpsxws}', anyVector, 'vector T'),
];
