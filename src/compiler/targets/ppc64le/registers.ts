/** POWER's registers. VSX is one file of 64: `f0`-`f31` are the upper halves of its first 32, and `v0`-`v31` the rest. */
import { type Reg, type RegisterClass, registerRange } from '../../codegen/registers';

export const r = (number: number): Reg => number;
export const f = (number: number): Reg => 32 + number;
export const v = (number: number): Reg => 64 + number;

/** Never allocated. As a base it reads as zero, and frame code uses it as a scratch register. */
export const R0 = r(0);
export const STACK_POINTER = r(1);

export const isGeneral = (reg: Reg): boolean => reg < f(0);
export const isAltivec = (reg: Reg): boolean => reg >= v(0);

const downFrom = (last: Reg, count: number): Reg[] => registerRange(last - count + 1, count).reverse();

const volatileFloats = registerRange(f(0), 14);
const savedFloats = downFrom(f(31), 18);
const volatileVectors = [...registerRange(v(2), 18), v(0), v(1)];
const savedVectors = downFrom(v(31), 12);

export const GPR: RegisterClass = {
  name: 'gpr',
  file: 'general',
  members: [...registerRange(r(3), 10), ...downFrom(r(31), 18)],
  bytes: 8,
  spell: (reg) => `%r${reg}`,
};

export const VSX: RegisterClass = {
  name: 'vsx',
  file: 'vsx',
  members: [...volatileFloats, ...volatileVectors, ...savedFloats, ...savedVectors],
  bytes: 16,
  spell: (reg) => `%vs${reg - f(0)}`,
};

/** The half of the file that AltiVec instructions can name. */
export const VR: RegisterClass = {
  ...VSX,
  name: 'vr',
  members: [...volatileVectors, ...savedVectors],
  spell: (reg) => `%v${reg - v(0)}`,
};

/** A scalar in the upper half of any VSX register. The lower half is undefined. */
export const VSF: RegisterClass = { ...VSX, name: 'vsf', bytes: 8, offset: 8 };

/** Floats of both sizes are held in double format. */
export const FPR: RegisterClass = {
  ...VSF,
  name: 'fpr',
  members: [...volatileFloats, ...savedFloats],
  spell: (reg) => `%f${reg - f(0)}`,
};
