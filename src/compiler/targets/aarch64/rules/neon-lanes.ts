/** Splats, single lanes and shuffles of NEON vectors. */

import type { Node } from '../../../codegen/generic/node';
import { joinLanes } from '../../../codegen/lanes';
import { intTypes, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { isIdentityMask, type Mask, maskOf, narrowMask } from '../../../codegen/select/shuffle-masks';
import { emitShufflePlan, type Permute, ShuffleSearch } from '../../../codegen/select/shuffle-search';
import { keysOf, range } from '../../../ir/lists';
import { type NarrowSize, narrowSizes, type Size, sizes } from '../../arm/sizes';
import { accessBytes } from '../../matching';
import { sizeOf, widthOf } from '../registers';
import { fmovFromGeneral, fmovToGeneral } from '../rows/float';
import {
  dupGeneral,
  dupLane,
  ext,
  extractFloat,
  halfInterleavings,
  insertGeneral,
  insertLane,
  interleave,
  interleaveHalves,
  interleavings,
  loadAndSplat,
  loadLane,
  onLowerHalves,
  reversalMask,
  reverseWithin,
  smov,
  umov,
} from '../rows/neon-permute';
import { laneSize, width } from './matching';
import { loadAndClear, loadLowLane, registerAddress } from './memory';
import { lookUp } from './neon-lists';

/** Those that overwrite an input come last, since they may cost a copy. */
function permutes(): Permute[] {
  const widestFirst = sizes.toReversed();
  const splats = widestFirst.flatMap((size) =>
    range(128 / size).map(
      (lane): Permute => ({ mask: maskOf(128 / size, () => lane), emit: (m, x) => m.emit(dupLane(size), x, lane) }),
    ),
  );
  const reversals = widestFirst.flatMap((group) =>
    narrowSizes
      .filter((size) => size < group)
      .map(
        (size): Permute => ({ mask: reversalMask(group, size), emit: (m, x) => m.emit(reverseWithin(group, size), x) }),
      ),
  );
  const mixes = widestFirst.flatMap((size) =>
    keysOf(interleavings).map(
      (name): Permute => ({
        mask: interleavings[name].mask(128 / size),
        emit: (m, x, y) => m.emit(interleave(name, size), x, y),
      }),
    ),
  );
  const windows = range(16)
    .slice(1)
    .map(
      (start): Permute => ({
        mask: maskOf(16, (byte) => byte + start),
        emit: (m, x, y) => m.emit(ext(128), x, y, start),
      }),
    );
  const halfMixes = ([16, 8] as const).flatMap((size) =>
    halfInterleavings.map(
      (name): Permute => ({
        mask: onLowerHalves(interleavings[name].mask(64 / size)),
        emit: (m, x, y) => m.emit(interleaveHalves(name, size), x, y),
      }),
    ),
  );
  const halfWindows = range(7).map(
    (skipped): Permute => ({
      mask: onLowerHalves(maskOf(8, (byte) => byte + skipped + 1)),
      emit: (m, x, y) => m.emit(ext(64), x, y, skipped + 1),
    }),
  );
  const insertions = widestFirst.flatMap((size) => {
    const lanes = range(128 / size);
    return lanes.flatMap((to) =>
      lanes.map(
        (from): Permute => ({
          mask: lanes.with(to, lanes.length + from),
          emit: (m, x, y) => m.emit(insertLane(size), x, to, y, from),
        }),
      ),
    );
  });
  return [...splats, ...reversals, ...mixes, ...windows, ...halfMixes, ...halfWindows, ...insertions];
}

const search = new ShuffleSearch(permutes);

function shuffleBytes(m: Selector, mask: Mask, a: Node, b: Node): Reg {
  const bytes = narrowMask(mask, 16 / mask.length);
  const indices = (from: Mask): Reg => m.constant(mt.v16i8, joinLanes(from.map(BigInt), 8));
  const [ofA, ofB] = [0, 16].map((first) =>
    bytes.map((byte) => (byte >= first && byte < first + 16 ? byte - first : -1)),
  );
  // An index past the table gives zero, so a source of zeros need not be in it.
  if (b.op === 'undefined' || b.constant === 0n) return lookUp(m, [a], indices(ofA));
  if (isIdentityMask(ofA)) return lookUp(m, [b], indices(ofB), a);
  if (isIdentityMask(ofB)) return lookUp(m, [a], indices(ofA), b);
  // Sources that end here can be made in the two registers of a table. Others would have to be copied there.
  if (m.isSole(a, a.op) && m.isSole(b, b.op)) return lookUp(m, [a, b], indices(bytes));
  return lookUp(m, [b], indices(ofB), lookUp(m, [a], indices(ofA)));
}

const shuffle: RuleBody = (m, a, b) => {
  const { mask } = m.node;
  const lanes = mask.length;
  // Where all of `b`'s lanes are equal, its lower half may stand in for the upper.
  const isUniform = b.op === 'splat' || b.constant !== undefined;
  const masks = isUniform ? [mask.map((lane) => (lane < lanes ? lane : lanes + (lane % (lanes / 2)))), mask] : [mask];
  const [plan] = masks
    .flatMap((each) => search.find(each, (count) => (count <= 4 ? 3 : 2)) ?? [])
    .sort((x, y) => x.cost - y.cost);
  return plan ? emitShufflePlan(m, plan, (source) => m.reg(source === 0 ? a : b)) : shuffleBytes(m, mask, a, b);
};

/** A short load, with zeros after it. */
const padLoad: RuleBody = (m, a, b) => {
  if (a.op !== 'load.low' || a.bytes < 4 || b.constant !== 0n || !m.canFoldLoad(a)) return undefined;
  const { mask } = m.node;
  const loaded = (8 * a.bytes) / laneSize(m);
  const pads = mask.every((source, lane) => source < 0 || (lane < loaded ? source === lane : source >= mask.length));
  return pads && Number.isInteger(loaded) ? loadAndClear(m, a) : undefined;
};

/** The vector register and lane where a scalar of `size` bits already is. */
function laneHolding(value: Node, size: Size): readonly [Node, number] | undefined {
  if (value.op === 'extract' && sizeOf(value.inputs[0].type) === size) return [value.inputs[0], value.immediate];
  const held = value.op === 'bitcast' && value.inputs[0].type.isFloat ? value.inputs[0] : value;
  return held.type.isFloat ? [held, 0] : undefined;
}

const isLaneLoad = (m: Selector, value: Node): boolean =>
  value.op === 'load' && 8 * accessBytes(value) === laneSize(m) && m.canFoldLoad(value);

const splat: RuleBody = (m, value) => {
  const size = laneSize(m);
  if (isLaneLoad(m, value)) return m.emit(loadAndSplat(size), registerAddress(m, value.inputs[0]));
  const held = laneHolding(value, size);
  return held ? m.emit(dupLane(size), ...held) : m.emit(dupGeneral(size), value);
};

const insert: RuleBody = (m, vector, value) => {
  const size = laneSize(m);
  const lane = m.node.immediate;
  const startsVector = lane === 0 && vector.op === 'undefined';
  if (isLaneLoad(m, value)) {
    const [pointer] = value.inputs;
    return startsVector
      ? loadLowLane(m, pointer, size / 8)
      : m.emit(loadLane(size), vector, lane, registerAddress(m, pointer));
  }
  const held = laneHolding(value, size);
  if (held) return startsVector && held[1] === 0 ? held[0] : m.emit(insertLane(size), vector, lane, ...held);
  return startsVector
    ? m.emit(fmovFromGeneral(widthOf(value.type)), value)
    : m.emit(insertGeneral(size), vector, lane, value);
};

export function extractLane(m: Selector, vector: Node | Reg, size: Size, lane: number): Reg | Node {
  if (m.node.type.isFloat) return lane === 0 ? vector : m.emit(extractFloat(width(m)), vector, lane);
  return lane === 0 && size >= 32 ? m.emit(fmovToGeneral(width(m)), vector) : m.emit(umov(size), vector, lane);
}

const extractSigned: RuleBody = (m, value) => {
  const size = m.node.immediate as NarrowSize;
  if (!m.isSole(value, 'extract') || sizeOf(value.inputs[0].type) !== size || size === width(m)) return undefined;
  return m.emit(smov(size, width(m)), value.inputs[0], value.immediate);
};

export const neonLaneRules = (): Rule[] => [
  ...rule('splat', vectors128, splat),
  ...rule('insert', vectors128, insert),
  ...rule('extract', vectors128, (m, vector) => extractLane(m, vector, sizeOf(vector.type), m.node.immediate)),
  ...pattern('sext', intTypes, extractSigned),
  ...pattern('shuffle', vectors128, padLoad),
  ...rule('shuffle', vectors128, shuffle),
];
