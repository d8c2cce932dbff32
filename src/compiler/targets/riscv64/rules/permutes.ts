/** Getting values into and out of lanes, moving them between lanes, and reductions. */

import type { Node } from '../../../codegen/generic/node';
import { identityOf, type Operation } from '../../../codegen/generic/operations';
import { joinLanes } from '../../../codegen/lanes';
import { address } from '../../../codegen/machine';
import { type MachineType, mt, vectorOf, vectorType } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { type Mask, maskOf, matchesMask } from '../../../codegen/select/shuffle-masks';
import { keysOf } from '../../../ir/lists';
import { laneBitsOf } from '../../matching';
import { registersIn } from '../rows/settings';
import { integer, narrowingShift, widening } from '../rows/vector-arithmetic';
import type { VectorFamily } from '../rows/vector-family';
import {
  firstLane,
  type Reduction,
  reduce,
  setFirstLane,
  slideDown,
  slideIn,
  slideOut,
  slideUp,
  vcompress,
  vid,
  vmv,
  vrgather,
} from '../rows/vector-lanes';
import { loadPooledLanes } from '../rows/vector-memory';
import {
  amount,
  countLanes,
  dataTypes,
  type Extent,
  emitLanes,
  extentOf,
  fixedOf,
  floatVectors,
  forKind,
  groupOf,
  intVectors,
  joined,
  type LastSource,
  lanesFrom,
  type Source,
  scalableOf,
  scalarKindOf,
  settingsFor,
  trailing,
} from './lanes';
import { leadingCount, merge } from './masks';
import { constant64, lowBits, plus } from './words';

const lowerConstant: RuleBody = (m) => {
  const { type, bits, constant } = m.node;
  const { laneBits, isFloat } = type;
  if (constant !== undefined) {
    const isSmall = constant >= -16n && constant < 16n;
    return emitLanes(m, vmv.int, isSmall ? 'i' : 'x', type, [isSmall ? constant : constant64(m, constant)]);
  }
  const from = address({ symbol: { kind: 'constant', bits, bytes: type.bits / 8, laneBits, isFloat } });
  return m.emit(loadPooledLanes(laneBits, groupOf(type)), from, ...settingsFor(type));
};

const oneRegister = ({ laneBits }: MachineType): [Reg, number] => settingsFor(vectorOf(128, laneBits), 1);

/** Narrow lanes come extended with their sign. */
const firstOf = (m: Selector, vector: Source, type: MachineType): Reg =>
  m.emit(firstLane(scalarKindOf(type)), vector, ...oneRegister(type));

function laneAt(m: Selector, vector: Source, type: MachineType, { kind, input }: LastSource): Reg {
  const lane = firstOf(
    m,
    kind === 'i' && input === 0 ? vector : emitLanes(m, slideDown, kind, type, [vector, input], { length: 1 }),
    type,
  );
  return type.laneBits < 32 ? lowBits(m, lane, type.laneBits) : lane;
}

const splatOf = (m: Selector, scalar: Node, extent?: Extent): Reg => {
  const kind = scalarKindOf(m.node.type);
  return emitLanes(m, forKind(vmv, kind), kind, m.node.type, [scalar], extent);
};

const insert: RuleBody = (m, vector, scalar) => {
  const { type, immediate } = m.node;
  if (vector.op === 'undefined') return splatOf(m, scalar);
  if (immediate === 0) return splatOf(m, scalar, { length: 1, old: vector });
  const { kind, input } = amount(m, immediate);
  const length = immediate + 1;
  return emitLanes(m, slideUp, kind, type, [splatOf(m, scalar, { length }), input], { length, old: vector });
};

/** Each lane is shifted in at the top of those that are defined. */
const build: RuleBody = (m) => {
  const { type, inputs } = m.node;
  const kind = scalarKindOf(type);
  const lanes = inputs.slice(0, inputs.findLastIndex(({ op }) => op !== 'undefined') + 1);
  return lanes.reduce(
    (built, lane) => emitLanes(m, forKind(slideOut, kind), kind, type, [built, lane], { length: lanes.length }),
    m.undefined(type),
  );
};

const maskConstant = (m: Selector, mask: Mask, isOn: (source: number) => boolean): Reg =>
  m.constant(
    vectorType(mask.length, 1),
    joinLanes(
      mask.map((source) => BigInt(isOn(source))),
      1,
    ),
  );

/** One source, whose lanes go to those of `extent`. */
function permute(m: Selector, source: Node, mask: Mask, extent: Extent): Source {
  const { type } = m.node;
  const first = mask.findIndex((lane) => lane >= 0);
  const distance = mask[first] - first;
  const isSlide = matchesMask(
    mask,
    maskOf(mask.length, (lane) => lane + distance),
  );
  const emit = (family: VectorFamily, { kind, input }: LastSource, within = extent): Reg =>
    emitLanes(m, family, kind, type, [source, input], within);
  if (isSlide && distance === 0)
    return extent.mask === undefined
      ? source
      : merge(m, type, extent.old as Source, { kind: 'v', input: source }, extent);
  if (isSlide && distance > 0) return emit(slideDown, amount(m, distance));
  if (isSlide && extent.mask === undefined) return emit(slideUp, amount(m, -distance), { old: m.undefined(type) });
  if (mask.every((lane) => lane < 0 || lane === mask[first])) return emit(vrgather, amount(m, mask[first]));
  const indices = joinLanes(
    mask.map((lane) => BigInt(Math.max(lane, 0))),
    type.laneBits,
  );
  return emit(vrgather, { kind: 'v', input: m.constant(type.asInt, indices) });
}

/** The even or odd lanes are the low or high halves of lanes twice as wide. */
const alternateLanes: RuleBody = (m, a, b) => {
  const { type, mask } = m.node;
  const parity = [0, 1].find((each) =>
    matchesMask(
      mask,
      maskOf(mask.length, (lane) => 2 * lane + each),
    ),
  );
  if (parity === undefined || type.laneBits === 64) return undefined;
  const { kind, input } = amount(m, parity * type.laneBits);
  const halve = (source: Node, lanes: MachineType): Reg =>
    emitLanes(m, narrowingShift.srl, kind, lanes, [source, input]);
  if (a.op === 'half.low' && b.op === 'half.high' && a.inputs[0] === b.inputs[0]) return halve(a.inputs[0], type);
  return joined(m, type, halve(a, type.half), b.op === 'undefined' ? undefined : halve(b, type.half));
};

/** Lanes taken in turn from two sources are the wide lanes `a + (b << width)`, which is `a + b + b * (2 ** width - 1)`. */
const interleave: RuleBody = (m, a, b) => {
  const { type, mask } = m.node;
  const { lanes, laneBits } = type;
  const start = [0, lanes / 2].find((first) =>
    matchesMask(
      mask,
      maskOf(lanes, (lane) => first + (lane >> 1) + (lane % 2) * lanes),
    ),
  );
  if (start === undefined || laneBits === 64 || b.op === 'undefined') return undefined;
  const half = type.withLanes(lanes / 2, laneBits, false);
  const [x, y] = [a, b].map((source) => lanesFrom(m, source, type, start, lanes / 2));
  return emitLanes(m, widening.macc[0], 'x', half, [
    emitLanes(m, widening.add[0], 'v', half, [x, y]),
    y,
    constant64(m, -1),
  ]);
};

const shuffle: RuleBody = (m, a, b) => {
  const { type, mask } = m.node;
  const { length } = mask;
  const low = permute(
    m,
    a,
    mask.map((lane) => (lane < length ? lane : -1)),
    {},
  );
  const start = mask.findIndex((lane) => lane >= length);
  if (start < 0) return low;
  if (
    matchesMask(
      mask.slice(start),
      maskOf(length - start, (lane) => length + lane),
    )
  ) {
    const { kind, input } = amount(m, start);
    return emitLanes(m, slideUp, kind, type, [b, input], { old: low });
  }
  return permute(
    m,
    b,
    mask.map((lane) => Math.max(lane - length, -1)),
    { old: low, mask: maskConstant(m, mask, (lane) => lane >= length) },
  );
};

const index: RuleBody = (m, start, step) => {
  const { type } = m.node;
  const numbers = emitLanes(m, vid, 'v', type, []);
  const scaled = step.constant === 1n ? numbers : emitLanes(m, integer.mul, 'x', type, [numbers, step]);
  return start.constant === 0n ? scaled : emitLanes(m, integer.add, 'x', type, [scaled, start]);
};

export function compressed(m: Selector, vector: Node, mask: Node, old: Source = m.undefined(vector.type)): Reg {
  return m.emit(vcompress(registersIn(groupOf(vector.type))), vector, mask, old, ...settingsFor(vector.type));
}

const lastActive: RuleBody = (m, mask, vector) => {
  const isLeading = mask.op === 'mask.while';
  const count = isLeading ? leadingCount(m, mask) : countLanes(m, mask);
  return laneAt(m, isLeading ? vector : compressed(m, vector, mask), vector.type, {
    kind: 'x',
    input: plus(m, count, -1),
  });
};

const splice: RuleBody = (m, mask, a, b) => {
  const { type } = m.node;
  const [first] = mask.inputs;
  const isLastLane =
    mask.op === 'reverse' &&
    first.op === 'mask.while' &&
    first.inputs[0].constant === 0n &&
    first.inputs[1].constant === 1n;
  const kind = scalarKindOf(type);
  if (isLastLane && a.op === 'splat') return emitLanes(m, forKind(slideIn, kind), kind, type, [b, a.inputs[0]]);
  return emitLanes(m, slideUp, 'x', type, [b, countLanes(m, mask)], { old: compressed(m, a, mask) });
};

const reductionNames = {
  add: 'redsum',
  and: 'redand',
  or: 'redor',
  xor: 'redxor',
  smin: 'redmin',
  smax: 'redmax',
  umin: 'redminu',
  umax: 'redmaxu',
  fadd: 'fredusum',
  minnum: 'fredmin',
  maxnum: 'fredmax',
} as const;

/** Lanes that were blended with the identity are left out instead. */
function reduceFrom(m: Selector, op: Operation, name: Reduction, given: Node, start: LastSource): Reg {
  const { type, inputs } = given;
  const isBlended =
    m.isSole(given, 'blend') && inputs[2].constant === BigInt.asIntN(type.laneBits, identityOf(op, type.laneBits));
  const { length, mask } = isBlended ? extentOf(m, inputs[0]) : ({} as Extent);
  const first = m.emit(setFirstLane(start.kind as 'x'), start.input, ...oneRegister(type));
  const row = reduce(name, registersIn(groupOf(type)), mask !== undefined);
  return firstOf(
    m,
    m.emit(row, isBlended ? inputs[1] : given, first, ...trailing(m, row, type, { length, mask })),
    type,
  );
}

export function permuteRules(): Rule[] {
  return [
    rule('constant', dataTypes, lowerConstant),
    rule('splat', dataTypes, (m, scalar) => splatOf(m, scalar)),
    rule('extract', dataTypes, (m, vector) => laneAt(m, vector, vector.type, amount(m, m.node.immediate))),
    rule('insert', fixedOf(dataTypes), insert),
    rule('build', fixedOf(dataTypes), build),
    pattern('shuffle', fixedOf(dataTypes), alternateLanes),
    pattern('shuffle', fixedOf(dataTypes), interleave),
    rule('shuffle', fixedOf(dataTypes), shuffle),
    rule('index', scalableOf(intVectors), index),
    rule('extract.last', [mt.i32, mt.i64, mt.f32, mt.f64], lastActive),
    rule('splice', scalableOf(dataTypes), splice),
    rule('intrinsic.experimental.vector.compress', dataTypes, (m, vector, mask, old) =>
      compressed(m, vector, mask, old),
    ),
    ...keysOf(reductionNames).map((op) =>
      rule(`reduce.${op}`, reductionNames[op][0] === 'f' ? floatVectors : intVectors, (m, a) =>
        reduceFrom(m, op, reductionNames[op], a, { kind: 'x', input: constant64(m, identityOf(op, laneBitsOf(a))) }),
      ),
    ),
    rule('reduce.fadd.ordered', floatVectors, (m, a, start) =>
      reduceFrom(m, 'fadd', 'fredosum', a, { kind: scalarKindOf(a.type), input: start }),
    ),
  ].flat();
}
