/** Splats, single lanes and shuffles. */

import type { Node } from '../../../codegen/generic/node';
import { joinLanes } from '../../../codegen/lanes';
import { floatVectors128, mt, narrowVectors, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf, range } from '../../../ir/lists';
import type { Width } from '../rows/float';
import {
  duplicate,
  duplicateLane,
  extract,
  lookUp,
  movePiece,
  readLane,
  reversalMask,
  reverse,
  weave,
  weaveMask,
  weaves,
  writeLane,
} from '../rows/lanes';
import { bitwise, halves } from '../rows/neon';
import { sizeOf } from './vector';

const sizes = [32, 16, 8] as const;

const placeOf = (bits: number, lane: number): [half: 0 | 1, lane: number] => [
  lane * bits < 64 ? 0 : 1,
  lane % (64 / bits),
];

const inBytes = (mask: readonly number[]): number[] =>
  mask.flatMap((source) =>
    range(16 / mask.length).map((byte) => (source < 0 ? -1 : (source * 16) / mask.length + byte)),
  );

interface Shuffle {
  readonly bytes: readonly number[];
  emit(m: Selector, a: Reg, b: Reg): Reg;
}

/** Every shuffle that is one instruction. */
function listShuffles(): Shuffle[] {
  const shuffle = (mask: readonly number[], emit: Shuffle['emit']): Shuffle => ({ bytes: inBytes(mask), emit });
  const replacing = (bits: Width): Shuffle[] => {
    const lanes = range(128 / bits);
    return lanes.flatMap((to) =>
      lanes.map((from) =>
        shuffle(lanes.with(to, lanes.length + from), (m, a, b) => m.emit(movePiece(bits, to, from), a, b)),
      ),
    );
  };
  return [
    shuffle(range(16), (_, a) => a),
    ...range(15).map((step) =>
      shuffle(
        range(16).map((byte) => byte + step + 1),
        (m, a, b) => m.emit(extract, a, b, step + 1),
      ),
    ),
    ...sizes.flatMap((bits) => [
      ...range(128 / bits).map((source, _, lanes) => {
        const [half, lane] = placeOf(bits, source);
        return shuffle(
          lanes.map(() => source),
          (m, a) => m.emit(duplicateLane(bits, half), a, lane),
        );
      }),
      ...([16, 32, 64] as const)
        .filter((group) => group > bits)
        .map((group) => shuffle(reversalMask(group, bits), (m, a) => m.emit(reverse(group, bits), a))),
    ]),
    ...replacing(64),
    ...sizes.flatMap((bits) =>
      keysOf(weaves).flatMap((name) =>
        halves.map((result) =>
          shuffle(
            weaveMask(name, bits, result),
            (m, a, b) => m.emitAll(weave(name, bits), a, a === b ? m.emit(bitwise('vmov'), a) : b)[result],
          ),
        ),
      ),
    ),
    ...replacing(32),
    ...sizes.map((bits) =>
      shuffle(range(128 / bits).reverse(), (m, a) => {
        const turned = m.emit(reverse(64, bits), a);
        return m.emit(extract, turned, turned, 8);
      }),
    ),
  ];
}

function byTable(m: Selector, name: 'vtbl' | 'vtbx', old: Reg, table: Node | Reg, indices: Node | Reg): Reg {
  return halves.reduce<Reg>((sofar, half) => m.emit(lookUp(name, half), sofar, table, indices), old);
}

function shuffling(): RuleBody {
  const shuffles = listShuffles();
  return (m, a, b) => {
    const wanted = inBytes(m.node.mask);
    const isOneSource = wanted.every((byte) => byte < 16);
    const matches = (bytes: readonly number[], place: (byte: number) => number): boolean =>
      wanted.every((byte, index) => byte < 0 || byte === place(bytes[index]));
    for (const { bytes, emit } of shuffles) {
      if (isOneSource && matches(bytes, (byte) => byte % 16)) return emit(m, m.reg(a), m.reg(a));
      if (isOneSource) continue;
      if (matches(bytes, (byte) => byte)) return emit(m, m.reg(a), m.reg(b));
      if (matches(bytes, (byte) => byte ^ 16)) return emit(m, m.reg(b), m.reg(a));
    }
    const indices = (first: number): Reg =>
      m.constant(
        mt.v16i8,
        joinLanes(
          wanted.map((byte) => BigInt(byte - first)),
          8,
        ),
      );
    const fromFirst = byTable(m, 'vtbl', m.undefined(mt.v16i8), a, indices(0));
    return isOneSource ? fromFirst : byTable(m, 'vtbx', fromFirst, b, indices(16));
  };
}

const splatFloat: RuleBody = (m, a) => {
  const first = m.emit(movePiece(a.type.bits as Width, 0, undefined), m.undefined(m.node.type), a);
  return a.type === mt.f32 ? m.emit(duplicateLane(32, 0), first, 0) : m.emit(movePiece(64, 1, undefined), first, a);
};

export function laneRules(): Rule[] {
  const lookUpIn: RuleBody = (m, table, indices) => byTable(m, 'vtbl', m.undefined(mt.v16i8), table, indices);
  return [
    rule('splat', narrowVectors, (m, a) => m.emit(duplicate(sizeOf(m.node.type)), a)),
    rule('splat', floatVectors128, splatFloat),
    rule('extract', narrowVectors, (m, a) => {
      const [half, lane] = placeOf(a.type.laneBits, m.node.immediate);
      return m.emit(readLane(sizeOf(a.type), half), a, lane);
    }),
    rule('insert', narrowVectors, (m, vector, scalar) => {
      const [half, lane] = placeOf(vector.type.laneBits, m.node.immediate);
      return m.emit(writeLane(sizeOf(vector.type), half), vector, scalar, lane);
    }),
    rule('extract', floatVectors128, (m, a) =>
      m.emit(movePiece(a.type.laneBits as Width, undefined, m.node.immediate), a),
    ),
    rule('insert', floatVectors128, (m, vector, scalar) =>
      m.emit(movePiece(scalar.type.bits as Width, m.node.immediate, undefined), vector, scalar),
    ),
    rule('shuffle', vectors128, shuffling()),
    rule('intrinsic.lanewise.lookup1', 'v16i8', lookUpIn),
    rule('intrinsic.lanewise.lookup1.inbounds', 'v16i8', lookUpIn),
  ].flat();
}
