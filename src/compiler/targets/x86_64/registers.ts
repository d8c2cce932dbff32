/** The sixteen general registers, numbered as they are encoded, and then the sixteen vector registers. */
import { type Reg, type RegisterClass, registerRange } from '../../codegen/registers';

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15] = registerRange(0, 16);
export const XMM0: Reg = 16;

/** The top of the x87 stack, and the next. They are never allocated. */
export const [ST0, ST1] = registerRange(32, 2);

export const vectorRegisters = registerRange(XMM0, 16);
export const calleeSaved = [RBX, R14, R15, R12, R13, RBP];

/** The size of an integer operand in bytes. */
export type Size = 1 | 2 | 4 | 8;

const stems = ['ax', 'cx', 'dx', 'bx', 'sp', 'bp', 'si', 'di'];
const numberedSuffixes = { 1: 'b', 2: 'w', 4: 'd', 8: '' };

function generalName(reg: Reg, size: Size): string {
  if (reg >= R8) return `r${reg}${numberedSuffixes[size]}`;
  const stem = stems[reg];
  return { 1: `${stem.replace('x', '')}l`, 2: stem, 4: `e${stem}`, 8: `r${stem}` }[size];
}

function generalClass(size: Size): RegisterClass {
  const names = registerRange(0, 16).map((reg) => `%${generalName(reg, size)}`);
  return {
    name: `r${size * 8}`,
    file: 'general',
    members: [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, ...calleeSaved],
    bytes: size,
    spell: (reg) => names[reg],
  };
}

export const GPR: Readonly<Record<Size, RegisterClass>> = {
  1: generalClass(1),
  2: generalClass(2),
  4: generalClass(4),
  8: generalClass(8),
};

/** All 64 bits, written through the 32-bit name, which clears the upper half. */
export const ZERO_EXTENDED: RegisterClass = { ...GPR[8], spell: GPR[4].spell };

function vectorClass(name: string, bytes: number, prefix: string): RegisterClass {
  return { name, file: 'vector', members: vectorRegisters, bytes, spell: (reg) => `%${prefix}${reg - XMM0}` };
}

export const F32 = vectorClass('f32', 4, 'xmm');
export const F64 = vectorClass('f64', 8, 'xmm');
export const XMM = vectorClass('xmm', 16, 'xmm');
export const YMM = vectorClass('ymm', 32, 'ymm');
/** All 256 bits, written through the 128-bit name: a VEX instruction clears the upper half. */
export const YMM_AS_XMM = vectorClass('ymm', 32, 'xmm');
