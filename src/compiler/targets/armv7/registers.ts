/**
 * The core registers, and then the float and vector bank in units of 32 bits. An S register is one unit, a D register
 * two and a Q register four, so they overlap as groups do. The units of `d16` and up have no S names.
 */
import { type Reg, type RegisterClass, registerRange } from '../../codegen/registers';

export const [R0, R1, R2, R3, R4, , R6] = registerRange(0, 7);
/** Never allocated. Rows and frame code overwrite `r12`. */
export const [FP, IP, SP, LR] = registerRange(11, 4);
export const S0: Reg = 16;

export const generalArguments = registerRange(R0, 4);
export const floatArguments = registerRange(S0, 16);
const savedFloats = registerRange(S0 + 16, 16);
export const calleeSaved = [...registerRange(R4, 8), ...savedFloats];

export const GPR: RegisterClass = {
  name: 'gpr',
  file: 'general',
  members: registerRange(R0, 11),
  bytes: 4,
  spell: (reg) => ['sp', 'lr', 'pc'][reg - SP] ?? `r${reg}`,
};

const units = [...registerRange(S0 + 32, 32), ...floatArguments, ...savedFloats];
const hasSingles = (reg: Reg): boolean => reg < S0 + 32;
const double = (reg: Reg): string => `d${(reg - S0) >> 1}`;
const single = (reg: Reg): string => (hasSingles(reg) ? `s${reg - S0}` : `${double(reg)}[${reg & 1}]`);

function bank(name: string, span: number, spell: RegisterClass['spell'], needsSingles = false): RegisterClass {
  const members = units.filter((reg) => reg % span === 0 && (!needsSingles || hasSingles(reg)));
  return { name, file: 'vector', members, bytes: 4 * span, span: span > 1 ? span : undefined, spell };
}

export const S = bank('s', 1, single, true);
export const D = bank('d', 2, double);
export const Q = bank('q', 4, (reg) => `q${(reg - S0) >> 2}`);

/** These hold a whole Q register, and name a piece of it: both halves as a list, one half, or one quarter. */
export const LIST = bank('q-list', 4, (reg) => `{${double(reg)}, ${double(reg + 2)}}`);
export const HALF = [0, 1].map((half) => bank(`q-d${half}`, 4, (reg) => double(reg + 2 * half)));
export const QUARTER = [0, 1, 2, 3].map((lane) => bank(`q-s${lane}`, 4, (reg) => single(reg + lane), true));

export const floatClass = (bits: number): RegisterClass => (bits === 32 ? S : D);
export const piecesOf = (bits: number): readonly RegisterClass[] => (bits === 32 ? QUARTER : HALF);
