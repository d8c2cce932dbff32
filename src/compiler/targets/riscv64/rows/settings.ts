/**
 * The vector unit's settings. An instruction does not say how wide its lanes are, how many registers make a vector, or how
 * many lanes it works on: `vsetvli` does. Every vector row has two operands that are not printed, `t` and `vl`, for what
 * it wants of those. So its meaning stands by itself, and `polish/settings.ts` can put in the `vsetvli`s last of all.
 */

import type { Operand } from '../../../codegen/machine';
import type { Cpu, OperandSpec, RowDefinition } from '../../../codegen/row';
import { def, immediate, use } from '../../../codegen/row';
import { GPR, VL, VTYPE } from '../registers';
import type { RiscvRow } from './catalogue';
import { single } from './catalogue';

export interface Settings {
  /** SEW. */
  readonly laneBits: number;
  /** LMUL, from 1/8 to 8. */
  readonly group: number;
  /** A number of lanes, or `ALL`, or `COUNTED` for as many as the operand `vl` says. */
  readonly count: number;
}

export const COUNTED = 0;
export const ALL = 255;

/** The low bits are those of `vtype`. */
export const encode = ({ laneBits, group, count }: Settings): number =>
  (Math.log2(group) & 7) | (Math.log2(laneBits / 8) << 3) | (count << 8);

export function decode(operand: Operand): Settings {
  const bits = Number(operand);
  return { laneBits: 8 << ((bits >> 3) & 3), group: 2 ** ((bits << 29) >> 29), count: bits >> 8 };
}

/** With this bit clear, lanes past the count and those that are off keep their old values. */
export const AGNOSTIC = 0xc0;

export const registersIn = (group: number): number => Math.max(1, group);
export const ratioOf = ({ laneBits, group }: Settings): number => laneBits / group;

export const spellGroup = (group: number): string => (group < 1 ? `mf${1 / group}` : `m${group}`);

export function spellType(operand: bigint): string {
  const { laneBits, group } = decode(operand);
  return `e${laneBits}, ${spellGroup(group)}, ${Number(operand) & AGNOSTIC ? 'ta, ma' : 'tu, mu'}`;
}

/** VLMAX. */
export const mostLanes = (settings: Settings, vscale: number): number => (64 * vscale) / ratioOf(settings);

/** How many lanes a row works on. */
export function lengthOf({ t, vl }: Readonly<Record<string, bigint>>, { vscale }: Pick<Cpu, 'vscale'>): number {
  const settings = decode(t);
  const wanted =
    settings.count === COUNTED ? Number(vl) : settings.count === ALL ? Number.POSITIVE_INFINITY : settings.count;
  return Math.min(wanted, mostLanes(settings, vscale));
}

/** For the page. `laneBits` gives an operand's width from SEW. */
export function arranged(
  laneBits: (operand: string, bits: number) => number = (_, bits) => bits,
): Pick<RowDefinition, 'arrangement' | 'sample'> {
  return {
    sample: { vl: 1n << 16n, k: -1n },
    arrangement(inputs, vscale) {
      const settings = decode(inputs.t);
      const length = lengthOf(inputs, { vscale });
      return {
        laneBits: (operand) => (operand === 'k' || operand === 'm' ? 1 : laneBits(operand, settings.laneBits)),
        lanes: mostLanes(settings, vscale),
        length,
        description: `Here vl is ${length}, and vtype is e${settings.laneBits}, ${spellGroup(settings.group)}.`,
      };
    },
  };
}

/** The operands `vl` and `t`, for a row whose lanes may have these widths. */
export function settingOperands(group: number, widths: readonly number[]): Record<string, OperandSpec> {
  const valid = widths.filter((laneBits) => laneBits <= 64 * group);
  const examples = valid.flatMap((laneBits, at) =>
    [at % 2 === 0 ? ALL : 2, COUNTED].map((count) => encode({ laneBits, group, count })),
  );
  return { vl: use(GPR), t: immediate(examples.reverse()) };
}

const anyType = immediate(
  [
    { laneBits: 32, group: 4 },
    { laneBits: 8, group: 1 / 4 },
  ].map((type) => encode({ ...type, count: 0 }) | AGNOSTIC),
  spellType,
);

function setting(
  asm: string,
  operands: RowDefinition['operands'],
  which: string,
  wanted: (inputs: Readonly<Record<string, bigint>>, cpu: Cpu) => number,
): RiscvRow {
  return single({
    asm,
    operands: { ...operands, t: anyType },
    doc: `Sets the width of a lane and the size of a register group, for the vector instructions that follow. They work on ${which}.`,
    lanes: 'scalar',
    run(inputs, cpu) {
      const length = BigInt(Math.min(wanted(inputs, cpu), mostLanes(decode(inputs.t), cpu.vscale)));
      cpu.write(VL, length);
      cpu.write(VTYPE, inputs.t);
      return length;
    },
  });
}

const asAsked = 'as many lanes as a register asks for, if the group has so many';

export const takeLength = setting(
  'vsetvli {d}, {n}, {t}',
  { d: def(GPR), n: use(GPR) },
  `${asAsked}, and the destination is told how many`,
  ({ n }) => Number(n),
);
export const setLength = setting('vsetvli zero, {n}, {t}', { n: use(GPR) }, asAsked, ({ n }) => Number(n));
export const setCount = setting('vsetivli zero, {n}, {t}', { n: immediate([1, 4, 31]) }, 'this many lanes', ({ n }) =>
  Number(n),
);
export const setAll = setting(
  'vsetvli t5, zero, {t}',
  {},
  'all the lanes of the group',
  () => Number.POSITIVE_INFINITY,
);
export const keepLength = setting('vsetvli zero, zero, {t}', {}, 'as many lanes as before', (_, cpu) =>
  Number(cpu.read(VL)),
);

export const registerBytes = single({
  asm: 'csrr {d}, vlenb',
  operands: { d: def(GPR) },
  doc: 'Gives the number of bytes in a vector register.',
  lanes: 'scalar',
  run: (_, cpu) => BigInt(8 * cpu.vscale),
});
