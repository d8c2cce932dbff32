/** The sixteen general registers, numbered as they are encoded, then the vector registers, the x87's and the masks. */
import { type Reg, type RegisterClass, registerRange } from '../../codegen/registers';

export const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15] = registerRange(0, 16);
export const XMM0: Reg = 16;

/** The top of the x87 stack, and the next. They are never allocated. */
export const [ST0, ST1] = registerRange(48, 2);

export const vectorRegisters = registerRange(XMM0, 16);
/** Only an EVEX encoding reaches the upper sixteen. */
export const evexRegisters = registerRange(XMM0, 32);
export const K0: Reg = 56;
export const maskRegisters = registerRange(K0, 8);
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

function vectorClass(name: string, bytes: number, prefix: string, members = vectorRegisters): RegisterClass {
  return { name, file: 'vector', members, bytes, spell: (reg) => `%${prefix}${reg - XMM0}` };
}

export const F32 = vectorClass('f32', 4, 'xmm');
export const F64 = vectorClass('f64', 8, 'xmm');
export const XMM = vectorClass('xmm', 16, 'xmm');
export const YMM = vectorClass('ymm', 32, 'ymm');
/** All 256 bits, written through the 128-bit name: a VEX instruction clears the upper half. */
export const YMM_AS_XMM = vectorClass('ymm', 32, 'xmm');

export const EVEX_XMM = vectorClass('xmm32', 16, 'xmm', evexRegisters);
export const EVEX_YMM = vectorClass('ymm32', 32, 'ymm', evexRegisters);
export const ZMM = vectorClass('zmm', 64, 'zmm', evexRegisters);
export const ZMM_AS_XMM = vectorClass('zmm', 64, 'xmm', evexRegisters);
export const ZMM_AS_YMM = vectorClass('zmm', 64, 'ymm', evexRegisters);

/** A bit for each lane. The bits past a vector's last lane hold anything. */
export const MASK: RegisterClass = {
  name: 'k',
  file: 'mask',
  members: [...maskRegisters.slice(1), K0],
  bytes: 8,
  spell: (reg) => `%k${reg - K0}`,
};

/** As the mask of an instruction, the encoding of `%k0` means that there is none. */
export const WRITE_MASK: RegisterClass = { ...MASK, name: 'k1-7', members: maskRegisters.slice(1) };
