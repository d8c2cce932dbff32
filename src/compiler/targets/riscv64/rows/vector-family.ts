import type { Family } from '../../../codegen/catalogue';
import { joinLanes, splitLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { def, immediate, use } from '../../../codegen/row';
import { wrap } from '../../../ir/arithmetic';
import { laneOf } from '../../semantics';
import { F32, F64, GPR, GROUP, MASK, V0 } from '../registers';
import type { RiscvDefinition, RiscvRow } from './catalogue';
import { family } from './catalogue';
import { arranged, decode, lengthOf, mostLanes, registersIn, settingOperands } from './settings';
/**
 * One definition gives a vector instruction's rows for each size of group, each kind of second source, and each way to
 * treat the lanes that it does not compute:
 *
 *   vadd.vv v8, v12, v16        vadd.vx v8, v12, a0        vadd.vi v8, v12, 1, v0.t
 */

/** The lanes past the count hold anything; or they keep the value of `old`; or so do those that are off in `v0`. */
export const policies = ['free', 'kept', 'masked'] as const;
export type Policy = (typeof policies)[number];

/** The last source is a vector, an integer, an immediate, or a float or double. */
export type SourceKind = 'v' | 'x' | 'i' | 32 | 64;

export const laneWidths = [8, 16, 32, 64];
/** A fraction of a register has the rows of a whole one, unless it is widened. */
export const groups = [1 / 2, 1, 2, 4, 8];

/** The lanes of an operand, as a multiple of SEW; or a mask. */
export type Width = number | 'mask';

export const classOfWidth = (width: Width, group: number): RegisterClass | undefined =>
  width === 'mask' ? MASK : GROUP[registersIn(group * width)];

export interface VectorDefinition {
  /** With `%` for the letter of the kind. */
  readonly asm: string;
  readonly doc: string;
  readonly d?: Width;
  /** The vector sources but the last, by name. */
  readonly sources?: Readonly<Record<string, Width>>;
  /** The kinds of the source `b`, if it has one. */
  readonly kinds?: readonly SourceKind[];
  readonly widths?: readonly number[];
  readonly examples?: readonly number[];
  /** It overwrites its source `c`. */
  readonly accumulates?: boolean;
  /** A lane of the result comes from other lanes than its own. */
  readonly crossesLanes?: boolean;
  /** It may share no register with its sources. Nor may any whose lanes are of different widths. */
  readonly isApart?: boolean;
  /** It reads `v0` as data, so it has no masked form. */
  readonly readsMask?: boolean;
  readonly policies?: readonly Policy[];
  /** Gives one lane, or undefined to leave it. */
  lane(context: LaneContext): bigint | undefined;
}

export interface LaneContext {
  readonly bits: number;
  readonly index: number;
  readonly length: number;
  /** The sources, in this lane. */
  readonly a: bigint;
  readonly b: bigint;
  readonly c: bigint;
  readonly isOn: boolean;
  /** Any lane of `a`. */
  at(index: number): bigint;
}

export const policyDocs: Readonly<Record<Policy, string>> = {
  free: '',
  kept: ' The lanes past the count keep their old value.',
  masked: ' The lanes that are off in v0, or past the count, keep their old value.',
};

export const maskOperand = { k: use(MASK, { fixed: V0 }) };

/** The register after an instruction has given lanes of `bits` to those of the first `length` that are on. */
export function written(
  old: bigint,
  bits: number,
  length: number,
  mask: bigint,
  lane: (index: number) => bigint | undefined,
  total: number,
): bigint {
  const lanes = splitLanes(old, bits, total / bits);
  const on = splitLanes(mask, 1, length);
  return joinLanes(
    lanes.map((kept, index) => (on[index] ? (lane(index) ?? kept) : kept)),
    bits,
  );
}

function define(
  definition: VectorDefinition,
  group: number,
  kind: SourceKind,
  policy: Policy,
): RiscvDefinition | undefined {
  const {
    d = 1,
    sources = {},
    kinds,
    accumulates,
    crossesLanes,
    isApart,
    readsMask,
    examples = [0, 1, -16, 15],
  } = definition;
  const shapes = [d, ...Object.values(sources)];
  const isWidened = shapes.some((width) => width !== 'mask' && width > 1);
  const registers = classOfWidth(d, group);
  const isMissing = shapes.some((width) => !classOfWidth(width, group)) || (group < 1 && !isWidened);
  const allowed = definition.policies ?? (d === 'mask' ? ['free'] : readsMask ? ['free', 'kept'] : policies);
  if (!registers || isMissing || !(kinds ?? ['v']).includes(kind) || !allowed.includes(policy)) return undefined;

  const scalar = { x: use(GPR), i: immediate(examples), 32: use(F32), 64: use(F64) };
  const old = accumulates ? 'c' : policy === 'free' ? undefined : 'old';
  const early =
    isApart || (d === 'mask' ? group > 1 : shapes.some((width) => width !== d) || (kinds !== undefined && d !== 1));
  const widths = typeof kind === 'number' ? [kind] : (definition.widths ?? laneWidths);
  const vectorNames = [...Object.keys(sources), ...(kinds && kind === 'v' ? ['b'] : [])];
  const asm = definition.asm.replace('%', typeof kind === 'number' ? 'f' : kind);
  return {
    asm: policy === 'masked' ? asm.replace(/\{d\}.*/, '$&, v0.t') : asm,
    operands: {
      d: def(registers, { tiedTo: old, early }),
      ...Object.fromEntries(
        Object.entries(sources).map(([name, width]) => [name, use(classOfWidth(width, group) as RegisterClass)]),
      ),
      ...(kinds && { b: kind === 'v' ? use(GROUP[registersIn(group)]) : scalar[kind] }),
      ...(old === 'old' && { old: use(registers) }),
      ...((readsMask || policy === 'masked') && maskOperand),
      ...settingOperands(group, widths),
    },
    doc: definition.doc + (accumulates && policy === 'kept' ? '' : policyDocs[policy]),
    lanes: 'sensitive',
    needs: 'all',
    ...arranged((name, bits) => {
      const width = name === 'd' || name === 'old' ? d : (sources[name] ?? 1);
      return width === 'mask' ? 1 : bits * width;
    }),

    keepsLanes: policy !== 'free',
    lanewise: crossesLanes ? undefined : [...vectorNames.filter((name) => policy === 'free' || name !== old), 'k'],
    run(inputs, cpu) {
      const settings = decode(inputs.t);
      const bits = settings.laneBits;
      const bitsOf = (width: Width = 1): number => (width === 'mask' ? 1 : bits * width);
      const laneIn = (name: string, index: number): bigint =>
        laneOf(inputs[name] ?? 0n, bitsOf(sources[name]), BigInt(index));
      const most = mostLanes(settings, cpu.vscale);
      const lane = (index: number) =>
        definition.lane({
          bits,
          index,
          length: lengthOf(inputs, cpu),
          a: laneIn('a', index),
          b: kind === 'v' ? laneIn('b', index) : crossesLanes ? inputs.b : wrap(bits, inputs.b),
          c: laneIn('c', index),
          isOn: laneOf(inputs.k ?? 0n, 1, BigInt(index)) === 1n,
          at: (other) => (other < most ? laneIn('a', other) : 0n),
        });
      const before = old && policy !== 'free' ? inputs[old] : -1n;
      return written(
        before,
        bitsOf(d),
        lengthOf(inputs, cpu),
        policy === 'masked' ? inputs.k : -1n,
        lane,
        8 * registers.bytes * cpu.vscale,
      );
    },
  };
}

/** By the size of a group at SEW, the kind of the last source, and the policy. */
export type VectorFamily = Family<[number, SourceKind, Policy], RiscvRow>;

export function vector(definition: VectorDefinition): VectorFamily {
  const rows: VectorFamily = family([groups, ['v', 'x', 'i', 32, 64], policies], (group, kind, policy) => {
    const row = define(definition, group, kind, policy);
    return row && { ...row, withPolicy: (other) => rows.find(group, kind, other) };
  });
  return rows;
}
