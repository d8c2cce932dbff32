/** Vector instructions that fill, move or combine lanes, and those on masks. */

import { splitLanes } from '../../../codegen/lanes';
import { type Cpu, def, use } from '../../../codegen/row';
import { allOnes, countOnes, countTrailingZeros, interpret, wrap } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { greatest, least, withLane } from '../../semantics';
import { F32, F64, GPR, GROUP, groupSizes, MASK } from '../registers';
import { family, type RiscvDefinition, type RiscvRow, single } from './catalogue';
import { floatFormat, floatOperations, floatWidths } from './float';
import { operations } from './integer';
import { arranged, decode, lengthOf, settingOperands } from './settings';
import { laneWidths, maskOperand, type SourceKind, type VectorFamily, vector, written } from './vector-family';

const anyKind = ['v', 'x', 'i', 32, 64] as const;
const floatPrefix = (
  asm: string,
  kinds: readonly SourceKind[],
  define: (asm: string, kinds: readonly SourceKind[]) => VectorFamily,
) => ({
  int: define(
    `v${asm}`,
    kinds.filter((kind) => typeof kind === 'string'),
  ),
  float: define(
    `vf${asm}`,
    kinds.filter((kind) => typeof kind === 'number'),
  ),
});

export const vmv = floatPrefix('mv.v.% {d}, {b}', anyKind, (asm, kinds) =>
  vector({ asm, kinds, doc: 'Copies the source to every lane.', policies: ['free', 'kept'], lane: ({ b }) => b }),
);

export const vmerge = floatPrefix('merge.v%m {d}, {a}, {b}, v0', anyKind, (asm, kinds) =>
  vector({
    asm,
    kinds,
    sources: { a: 1 },
    readsMask: true,
    doc: 'Takes each lane from the second source where v0 is on, and else from the first.',
    lane: ({ a, b, isOn }) => (isOn ? b : a),
  }),
);

export const vid = vector({
  asm: 'vid.v {d}',
  doc: 'Gives each lane its own number.',
  lane: ({ index }) => BigInt(index),
});

const moving = { sources: { a: 1 }, crossesLanes: true, examples: [0, 1, 3, 31] } as const;

export const slideDown = vector({
  ...moving,
  asm: 'vslidedown.v% {d}, {a}, {b}',
  kinds: ['x', 'i'],
  doc: 'Moves lanes down by so many places.',
  lane: ({ at, index, b }) => at(index + Number(b)),
});

export const slideUp = vector({
  ...moving,
  asm: 'vslideup.v% {d}, {a}, {b}',
  kinds: ['x', 'i'],
  isApart: true,
  policies: ['kept'],
  doc: 'Moves lanes up by so many places, and keeps those below.',
  lane: ({ at, index, b }) => (index < b ? undefined : at(index - Number(b))),
});

export const slideIn = floatPrefix('slide1up.v% {d}, {a}, {b}', ['x', 32, 64], (asm, kinds) =>
  vector({
    sources: { a: 1 },
    asm,
    kinds,
    isApart: true,
    doc: 'Moves lanes up by one place, and puts a scalar in the first.',
    lane: ({ at, index, b }) => (index === 0 ? b : at(index - 1)),
  }),
);

export const slideOut = floatPrefix('slide1down.v% {d}, {a}, {b}', ['x', 32, 64], (asm, kinds) =>
  vector({
    ...moving,
    asm,
    kinds,
    policies: ['free'],
    doc: 'Moves lanes down by one place, and puts a scalar in the last that counts.',
    lane: ({ at, index, b, length }) => (index === length - 1 ? b : at(index + 1)),
  }),
);

export const vrgather = vector({
  ...moving,
  asm: 'vrgather.v% {d}, {a}, {b}',
  kinds: ['v', 'x', 'i'],
  isApart: true,
  doc: 'Picks lanes from anywhere in the first source, by the indices in the second.',
  lane: ({ at, b }) => at(Number(b)),
});

const wholeGroups: readonly number[] = groupSizes;
const totalBits = (span: number, { vscale }: Cpu): number => 64 * span * vscale;

export const vcompress = family([wholeGroups], (span) => ({
  asm: 'vcompress.vm {d}, {a}, {m}',
  operands: {
    d: def(GROUP[span], { tiedTo: 'old', early: true }),
    a: use(GROUP[span]),
    m: use(MASK),
    old: use(GROUP[span]),
    ...settingOperands(span, laneWidths),
  },
  doc: `Packs the lanes that are on into the lowest ones. The others keep their old value.`,
  lanes: 'sensitive',
  needs: 'all',
  ...arranged(),
  keepsLanes: true,
  run(inputs, cpu) {
    const { laneBits } = decode(inputs.t);
    const packed = activeLanes(inputs.a, laneBits, lengthOf(inputs, cpu), inputs.m);
    return written(inputs.old, laneBits, packed.length, -1n, (index) => packed[index], totalBits(span, cpu));
  },
}));

function activeLanes(vector: bigint, bits: number, length: number, mask = -1n): bigint[] {
  const on = splitLanes(mask, 1, length);
  return splitLanes(vector, bits, length).filter((_, index) => on[index]);
}

export const copyGroup = family([wholeGroups], (span) => ({
  asm: `vmv${span}r.v {d}, {a}`,
  operands: { d: def(span === 1 ? MASK : GROUP[span]), a: use(span === 1 ? MASK : GROUP[span]) },
  doc: `Copies ${span === 1 ? 'a whole register' : `${span} whole registers`}.`,
  lanes: 'independent',
  needs: 'any',
  run: ({ a }) => a,
}));

/** The scalar's class, by its kind. */
const scalarKinds = ['x', 32, 64] as const;
const scalarClasses = { x: GPR, 32: F32, 64: F64 };
const widthsOf = (kind: 'x' | number): number[] => (kind === 'x' ? laneWidths : [kind]);

export const firstLane = family([scalarKinds], (kind) => ({
  asm: `${kind === 'x' ? 'vmv.x.s' : 'vfmv.f.s'} {d}, {a}`,
  operands: { d: def(scalarClasses[kind]), a: use(MASK), ...settingOperands(1, widthsOf(kind)) },
  doc: 'Copies out the first lane.',
  lanes: 'sensitive',
  needs: 'width',
  ...arranged(),
  run: ({ a, t }) => wrap(64, BigInt.asIntN(decode(t).laneBits, a)),
}));

export const setFirstLane = family([scalarKinds], (kind) => ({
  asm: `${kind === 'x' ? 'vmv.s.x' : 'vfmv.s.f'} {d}, {b}`,
  operands: { d: def(MASK), b: use(scalarClasses[kind]), ...settingOperands(1, widthsOf(kind)) },
  doc: 'Puts a scalar in the first lane.',
  lanes: 'sensitive',
  needs: 'width',
  ...arranged(),
  run: ({ b, t }) => withLane(-1n, decode(t).laneBits, 0n, b),
}));

type Combine = (a: bigint, b: bigint, bits: number) => bigint;
const ordering =
  (isSigned: boolean, pick: typeof least): Combine =>
  (a, b, bits) =>
    pick(interpret(bits, wrap(bits, a), isSigned), interpret(bits, b, isSigned));
const onFloats =
  (name: keyof typeof floatOperations): Combine =>
  (a, b, bits) =>
    floatOperations[name][1](floatFormat(bits), a, b);

const reductions = {
  redsum: ['sum', operations.add[1]],
  redand: ['common bits', operations.and[1]],
  redor: ['merged bits', operations.or[1]],
  redxor: ['parity of each bit', operations.xor[1]],
  redmin: ['signed minimum', ordering(true, least)],
  redmax: ['signed maximum', ordering(true, greatest)],
  redminu: ['unsigned minimum', ordering(false, least)],
  redmaxu: ['unsigned maximum', ordering(false, greatest)],
  fredosum: ['sum, in order,', onFloats('fadd')],
  fredusum: ['sum, in any order,', onFloats('fadd')],
  fredmin: ['minimum', onFloats('fmin')],
  fredmax: ['maximum', onFloats('fmax')],
} as const satisfies Record<string, readonly [string, Combine]>;
export type Reduction = keyof typeof reductions;

/** With no lanes it does nothing, so the result is in the register of the start. */
export const reduce = family([keysOf(reductions), wholeGroups, [false, true]], (name, span, isMasked) => ({
  asm: `v${name}.vs {d}, {a}, {d}${isMasked ? ', v0.t' : ''}`,
  operands: {
    d: def(GROUP[1], { tiedTo: 'start' }),
    a: use(GROUP[span]),
    start: use(GROUP[1]),
    ...(isMasked && maskOperand),
    ...settingOperands(span, name[0] === 'f' ? floatWidths : laneWidths),
  },
  doc: `Gives the first lane the ${reductions[name][0]} of itself and the lanes of the first source${isMasked ? ' that are on' : ''}.`,
  lanes: 'sensitive',
  needs: 'all',
  ...arranged(),
  lanewise: ['a', 'k'],
  run(inputs, cpu) {
    const { laneBits } = decode(inputs.t);
    const combine: Combine = reductions[name][1];
    const total = activeLanes(inputs.a, laneBits, lengthOf(inputs, cpu), inputs.k).reduce(
      (sum, lane) => combine(sum, lane, laneBits),
      wrap(laneBits, inputs.start),
    );
    return withLane(-1n, laneBits, 0n, total);
  },
}));

function onMasks(
  asm: string,
  doc: string,
  compute: (a: bigint, b: bigint, length: number) => bigint,
  more?: Partial<RiscvDefinition>,
  d = def(MASK),
): RiscvRow {
  const sources = ['a', 'b'].filter((name) => asm.includes(`{${name}}`));
  return single({
    asm,
    operands: { d, ...Object.fromEntries(sources.map((name) => [name, use(MASK)])), ...settingOperands(1, laneWidths) },
    doc,
    lanes: 'sensitive',
    needs: 'ratio',
    ...arranged(() => 1),
    lanewise: sources,
    run(inputs, cpu) {
      const length = lengthOf(inputs, cpu);
      const result = compute(wrap(length, inputs.a ?? 0n), inputs.b, length);
      return d.class === GPR ? wrap(64, result) : result | ~allOnes(length);
    },
    ...more,
  });
}

const logic = (name: string, what: string, compute: (a: bigint, b: bigint) => bigint): RiscvRow =>
  onMasks(`vm${name}.mm {d}, {a}, {b}`, `Keeps the lanes that are ${what}.`, compute);

export const vmand = logic('and', 'on in both masks', (a, b) => a & b);
export const vmandn = logic('andn', 'on in the first mask, and off in the second', (a, b) => a & ~b);
export const vmor = logic('or', 'on in either mask', (a, b) => a | b);
export const vmxor = logic('xor', 'on in just one mask', (a, b) => a ^ b);
export const vmnot = onMasks('vmnot.m {d}, {a}', 'Inverts a mask.', (a) => ~a);
export const vmset = onMasks('vmset.m {d}', 'Switches every lane on.', () => -1n);
export const vmclr = onMasks('vmclr.m {d}', 'Switches every lane off.', () => 0n);
export const vmsbf = onMasks(
  'vmsbf.m {d}, {a}',
  'Switches on the lanes before the first that is on.',
  (a) => ~a & (a - 1n),
  {},
  def(MASK, { early: true }),
);
export const vcpop = onMasks(
  'vcpop.m {d}, {a}',
  'Counts the lanes that are on.',
  (a) => BigInt(countOnes(a)),
  {},
  def(GPR),
);
export const vfirst = onMasks(
  'vfirst.m {d}, {a}',
  'Gives the number of the first lane that is on, or -1.',
  (a, _, length) => (a === 0n ? -1n : BigInt(countTrailingZeros(length, a))),
  {},
  def(GPR),
);

export const clearRegister = single({
  asm: 'vsetvli t5, zero, e8, m1, ta, ma\nvmv.v.i {d}, 0',
  operands: { d: def(MASK) },
  doc: 'Sets a whole register to zero.',
  lanes: 'independent',
  run: () => 0n,
});
