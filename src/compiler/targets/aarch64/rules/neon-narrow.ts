/** Narrowing lanes into one half of a register, from plain IR and from intrinsics alike. */

import type { Node } from '../../../codegen/generic/node';
import { narrowVectors, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { maskOf, matchesMask } from '../../../codegen/select/shuffle-masks';
import { expandNames } from '../../../ir/intrinsics/record';
import { halved, type NarrowSize } from '../../arm/sizes';
import { sizeOf } from '../registers';
import { interleave } from '../rows/neon-permute';
import { type NarrowingName, narrowLanes } from '../rows/neon-resize';
import { laneSize } from './matching';
import { emitNeon, extentOf, intrinsicRule, neonOp, withoutBitcast } from './neon-operands';

/** An instruction, and its inputs. */
type Narrowing = readonly [NarrowingName, Node, ...Input[]];

/** By operation: the instruction, and the one that also shifts right in the way that it reads the lanes. */
const operations = {
  narrow: ['xtn', 'shrn'],
  'narrow.sat.ss': ['sqxtn', 'sqshrn'],
  'narrow.sat.su': ['sqxtun', 'sqshrun'],
  'narrow.sat.uu': ['uqxtn', 'uqshrn'],
  fptrunc: ['fcvtn', undefined],
} as const;
type Narrower = keyof typeof operations;

const intrinsics: Readonly<Record<string, NarrowingName>> = {
  ...Object.fromEntries(
    expandNames('{s,u}qxtn sqxtun rshrn {s,u}q{,r}shrn sq{,r}shrun r{add,sub}hn fcvtxn').map((name) => [
      neonOp(name),
      name as NarrowingName,
    ]),
  ),
  [neonOp('scalar.sqxtn')]: 'sqxtn',
  [neonOp('scalar.uqxtn')]: 'uqxtn',
  [neonOp('scalar.sqxtun')]: 'sqxtun',
  [neonOp('vcvtfp2hf')]: 'fcvtn',
  'intrinsic.aarch64.sisd.fcvtxn': 'fcvtxn',
  'intrinsic.lanewise.half.narrow': 'fcvtn',
};

/** A truncation sees none of what a sum carries out of its lane, so it may take the sum in. */
function truncatedShift(m: Selector, shifted: Node, amount: number): Narrowing {
  const [a, b] = shifted.inputs;
  const isSum = m.isSole(shifted, 'add');
  if (isSum && b.constant === 1n << BigInt(amount - 1)) return ['rshrn', a, amount];
  const keepsTopHalf = amount === halved(sizeOf(shifted.type)) && (isSum || m.isSole(shifted, 'sub'));
  return keepsTopHalf ? [isSum ? 'addhn' : 'subhn', a, b] : ['shrn', shifted, amount];
}

/** How `op` narrows `wide` in one instruction, folding the shift that made it. */
function narrowingOf(m: Selector, op: Narrower, wide: Node): Narrowing {
  const [plain, shifting] = operations[op];
  const { immediate: amount, inputs } = wide;
  const isShift =
    (op !== 'narrow.sat.uu' && m.isSole(wide, 'ashr.immediate')) ||
    (!op.startsWith('narrow.sat.s') && m.isSole(wide, 'lshr.immediate'));
  if (!shifting || !isShift || amount === 0 || amount > halved(sizeOf(wide.type))) return [plain, wide];
  return op === 'narrow' ? truncatedShift(m, inputs[0], amount) : [shifting, inputs[0], amount];
}

const narrowBoth: RuleBody = (m, low, high) => {
  const size = laneSize(m) as NarrowSize;
  const [[lowName, ...lowInputs], [highName, ...highInputs]] = [low, high].map((wide) =>
    narrowingOf(m, m.node.op as Narrower, wide),
  );
  if (high.op === 'undefined') return m.emit(narrowLanes(lowName, 'lower', size), ...lowInputs);
  if (lowName === 'xtn' && highName === 'xtn') return m.emit(interleave('uzp1', size), low, high);
  if (lowName === 'shrn' && highName === 'shrn' && lowInputs[1] === size && highInputs[1] === size)
    return m.emit(interleave('uzp2', size), lowInputs[0], highInputs[0]);
  const lower = m.emit(narrowLanes(lowName, 'lower', size), ...lowInputs);
  return m.emit(narrowLanes(highName, 'upper', size), lower, ...highInputs);
};

/** Narrows `given`'s lanes straight into the upper half of `low`, if it is the narrowing of one register. */
function narrowAbove(m: Selector, low: Node, given: Node): Reg | undefined {
  const node = withoutBitcast(given);
  if (!m.isSole(given, given.op) || !m.isSole(node, node.op)) return undefined;
  const [wide, other] = node.inputs;
  const isPlain = node.op in operations && other?.op === 'undefined';
  if (!isPlain && !(node.op in intrinsics)) return undefined;
  const [name, ...inputs] = isPlain ? narrowingOf(m, node.op as Narrower, wide) : [intrinsics[node.op], ...node.inputs];
  return emitNeon(m, narrowLanes(name, 'upper', sizeOf(node.type) as NarrowSize), low, ...inputs);
}

const joinHalves: RuleBody = (m, a, b) => {
  const { mask } = m.node;
  const half = mask.length / 2;
  const joined = maskOf(mask.length, (lane) => (lane < half ? lane : lane + half));
  return matchesMask(mask, joined) ? narrowAbove(m, a, b) : undefined;
};

function intrinsicRow(name: NarrowingName, node: Node) {
  const { isVector } = node.type;
  const isHalf = extentOf(node) === 64 || name === 'fcvtn';
  return isVector && !isHalf ? undefined : narrowLanes.find(name, isVector ? 'lower' : 'scalar', sizeOf(node.type));
}

export const neonNarrowRules = (): Rule[] => [
  ...pattern('shuffle', vectors128, joinHalves),
  ...(['narrow', 'narrow.sat.ss', 'narrow.sat.su', 'narrow.sat.uu'] as const).flatMap((op) =>
    rule(op, narrowVectors, narrowBoth),
  ),
  ...rule('fptrunc', 'v4f32', narrowBoth),
  ...Object.entries(intrinsics).flatMap(([op, name]) =>
    intrinsicRule(op as Node['op'], (node) => intrinsicRow(name, node)),
  ),
];
