/** The general, vector and predicate registers. `v0` is the low 128 bits of `z0`. */

import type { MachineType } from '../../codegen/machine-types';
import { type Reg, type RegisterClass, registerRange } from '../../codegen/registers';
import type { Size, Width } from '../arm/sizes';

export const x = (number: number): Reg => number;
export const v = (number: number): Reg => 32 + number;
export const p = (number: number): Reg => 64 + number;

/** Never allocated, so that frame code can build an address wherever it needs one. */
export const SCRATCH = x(16);
/** Points at the locals, in a function whose stack pointer moves. */
export const BASE_POINTER = x(19);
export const FRAME_POINTER = x(29);
export const LINK_REGISTER = x(30);
export const STACK_POINTER = x(31);

export const isGeneral = (reg: Reg): boolean => reg < v(0);
export const isPredicate = (reg: Reg): boolean => reg >= p(0);

const temporaries = [...registerRange(x(8), 8), x(17), x(18)];
const generals = [...temporaries, ...registerRange(x(0), 8), ...registerRange(x(19), 10)];
const vectors = [...registerRange(v(0), 8), ...registerRange(v(16), 16), ...registerRange(v(8), 8)];

function generalClass(letter: string, bytes: number): RegisterClass {
  const spell = (reg: Reg): string => (reg === STACK_POINTER ? 'sp' : `${letter}${reg}`);
  return { name: letter, file: 'general', members: generals, bytes, spell };
}

function vectorClass(letter: string, bytes: number, scalable = false): RegisterClass {
  return { name: letter, file: 'vector', members: vectors, bytes, scalable, spell: (reg) => `${letter}${reg - v(0)}` };
}

export const W = generalClass('w', 4);
export const X = generalClass('x', 8);

// A write to `b0` or `h0` clears the rest of the register, and rules rely on that up to 32 bits.
export const B = vectorClass('b', 4);
export const H = vectorClass('h', 4);
export const S = vectorClass('s', 4);
export const D = vectorClass('d', 8);
export const Q = vectorClass('q', 16);
export const V = vectorClass('v', 16);
/** An instruction that takes one 16-bit lane can name only these. */
export const LOW_V: RegisterClass = { ...V, members: vectors.filter((reg) => reg < v(16)) };
export const Z = vectorClass('z', 16, true);

export const P: RegisterClass = {
  name: 'p',
  file: 'predicate',
  members: registerRange(p(0), 16),
  bytes: 2,
  scalable: true,
  spell: (reg) => `p${reg - p(0)}`,
};
/** Only eight predicates can govern arithmetic, loads and stores. */
export const GOVERNING: RegisterClass = { ...P, name: 'governing', members: registerRange(p(0), 8) };

/** The size of a type's lanes. For a predicate, that of the lanes that it governs. */
export function sizeOf(type: MachineType): Size {
  const { isScalable, lanes, laneBits } = type;
  return (isScalable ? 128 / lanes : laneBits) as Size;
}

export const widthOf = (type: MachineType): Width => sizeOf(type) as Width;

/** The general register that holds a scalar or a lane of this size. */
export const general = (size: Size): RegisterClass => (size === 64 ? X : W);
export const zeroRegister = (size: Size): string => (size === 64 ? 'xzr' : 'wzr');

const scalarClasses = { 8: B, 16: H, 32: S, 64: D };

/** The low lane of a vector register. */
export const scalar = (size: Size): RegisterClass => scalarClasses[size];
export const laneLetter = (size: Size): string => scalar(size).name;
/** `4s`, or `2s` for half a register. */
export const arrangement = (size: Size, bits = 128): string => `${bits / size}${laneLetter(size)}`;

export function classOf(type: MachineType): RegisterClass {
  const { isScalable, isVector, isFloat, laneBits } = type;
  if (isScalable) return laneBits === 1 ? P : Z;
  if (isVector) return V;
  return isFloat ? scalar(sizeOf(type)) : general(sizeOf(type));
}
