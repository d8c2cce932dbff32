/** The integer registers by their numbers, then the float and the vector registers. */
import type { Reg, RegisterClass } from '../../codegen/registers';
import { registerRange } from '../../codegen/registers';
import { range } from '../../ir/lists';

const generalNames = `zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6`;
const floatNames = `ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11`;
export const registerNames = [
  ...`${generalNames} ${floatNames}`.split(' '),
  ...range(32).map((number) => `v${number}`),
  'vl',
  'vtype',
];

const named = (pattern: RegExp): Reg[] => registerNames.flatMap((name, reg) => (pattern.test(name) ? reg : []));

export const [ZERO, RA, SP, , TP, , T1, , FP, S1, A0, A1] = registerRange(0, 12);
/** Never allocated. Rows and frame code overwrite `t6`, and a `vsetvli` that is put in late `t5`. */
export const [T5, T6] = registerRange(30, 2);
export const F0: Reg = 32;
export const V0: Reg = 64;
/** The vector unit's settings, as the simulator shows them. */
export const [VL, VTYPE] = registerRange(96, 2);

export const generalArguments = named(/^a\d/);
export const floatArguments = named(/^fa\d/);
export const calleeSaved = named(/^f?s\d/);

const spell = (reg: Reg): string => registerNames[reg];

/** An `i32` has anything in its upper half, unless the instruction that made it says otherwise. */
export const GPR: RegisterClass = {
  name: 'gpr',
  file: 'general',
  members: [...generalArguments, ...named(/^t[0-4]/), ...named(/^s[1-9]/)],
  bytes: 8,
  spell,
};

/** Through `t0`, a jump would count as a return. */
export const CALLEE: RegisterClass = {
  ...GPR,
  name: 'gpr-no-t0',
  members: GPR.members.filter((reg) => spell(reg) !== 't0'),
};

const floatMembers = [...floatArguments, ...named(/^ft/), ...named(/^fs/)];
export const F32: RegisterClass = { name: 'f32', file: 'float', members: floatMembers, bytes: 4, spell };
export const F64: RegisterClass = { ...F32, name: 'f64', bytes: 8 };

export const groupSizes = [1, 2, 4, 8] as const;

function groupClass(span: number): RegisterClass {
  // Arguments arrive from `v8` on. Only a mask may be in `v0`, which no masked instruction may overwrite.
  const members = range(32)
    .map((number) => (number + 8) % 32)
    .filter((number) => number > 0 && number % span === 0);
  return {
    name: `m${span}`,
    file: 'vector',
    members: members.map((number) => V0 + number),
    bytes: 8 * span,
    scalable: true,
    span: span > 1 ? span : undefined,
    spell,
  };
}

/** By the registers in a group. */
export const GROUP: Readonly<Record<number, RegisterClass>> = Object.fromEntries(
  groupSizes.map((span) => [span, groupClass(span)]),
);

export const MASK: RegisterClass = { ...GROUP[1], name: 'mask', members: [...GROUP[1].members, V0] };
