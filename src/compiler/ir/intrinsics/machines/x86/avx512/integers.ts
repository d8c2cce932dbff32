/** Integer arithmetic, permutes, and arithmetic on masks. */
import type { Builder } from '../../../../builder';
import { constantLanes, intConstant, intOrSplat, uniformInt, vectorConstant, zero } from '../../../../constants';
import { range } from '../../../../lists';
import type { IntType, Type } from '../../../../types';
import { elementOf, intType, laneCount, vectorType } from '../../../../types';
import type { Value } from '../../../../values';
import { pick } from '../../../forms';
import type { PortableForm } from '../../../record';
import { expandNames } from '../../../record';
import { halfOf, immediateOf, joined, row } from '../family';
import { distance, shifting } from '../integers';
import { lookUpWords, permute } from '../permutes';
import type { LaneLetter, Listing } from './core';
import { bitsIn, filling, sizes } from './core';

/** Each does to both halves what AVX2's does. */
const doubled: Readonly<Record<string, string>> = {
  'pack{ss,us}dw': 'N T T: v16i32',
  'pack{ss,us}wb': 'N T T: v32i16',
  'pavg.b pshuf.b': 'T T T: v64i8',
  'pavg.w pmulh{,u}.w pmul.hr.sw': 'T T T: v32i16',
  'pmaddubs.w': 'W T T: v64i8',
  'pmaddw.d': 'W T T: v32i16',
  'psad.bw': 'v8i64 T T: v64i8',
  'vpermilvar.ps': 'T T I: v16f32',
  'vpermilvar.pd': 'T T I: v8f64',
};

function listDoubled(listing: Listing): void {
  const renamed: Readonly<Record<string, string>> = { 'pmaddubs.w': 'pmadd.ub.sw', 'pmaddw.d': 'pmadd.wd' };
  for (const [names, signature] of Object.entries(doubled)) {
    for (const name of expandNames(names)) {
      const isPermute = name.startsWith('vperm');
      const narrower = isPermute ? `x86.avx.${name}.256` : `x86.avx2.${renamed[name] ?? name}`;
      listing.add(`${name}.512`, signature, {
        movesBits: isPermute,
        native: row(name.replace(/^v|var/g, '')),
        portable(b, { type, args }) {
          const half = vectorType(elementOf(type), laneCount(type) / 2);
          const [low, high] = [0, 1].map((which) =>
            b.intrinsic(
              narrower,
              half,
              args.map((each) => halfOf(b, each, which)),
            ),
          );
          return joined(b, low, high);
        },
      });
    }
  }
}

function listShifts(listing: Listing): void {
  for (const lane of ['w', 'd', 'q'] as const) {
    for (const size of sizes) {
      const type = filling(size, lane);
      for (const [kind, count] of Object.entries({ '': filling(128, lane), i: 'i32', v: 'T' })) {
        for (const name of expandNames(`ps{ll,rl,ra}${kind}.${lane}`))
          listing.add(`${name}.${size}`, `T T ${count}: ${type}`, shifting(name));
      }
    }
  }
}

/** Shannon's expansion, one input at a time. */
function byTruthTable(b: Builder, table: number, inputs: readonly Value[], type: Type): Value {
  const entries = 2 ** inputs.length;
  if (table === 0 || table === 2 ** entries - 1) return intOrSplat(type, table === 0 ? 0 : -1);
  const [first, ...rest] = inputs;
  const [low, high] = [table % 2 ** (entries / 2), table >> (entries / 2)];
  const ifClear = byTruthTable(b, low, rest, type);
  return low === high ? ifClear : b.xor(ifClear, b.and(first, byTruthTable(b, low ^ high, rest, type)));
}

const conflicts: PortableForm = (b, { type, args: [value] }) => {
  const lanes = laneCount(type);
  return range(lanes - 1).reduce<Value>((found, earlier) => {
    const bits = range(lanes).map((lane) => intConstant(elementOf(type) as IntType, lane > earlier ? 2 ** earlier : 0));
    return b.or(
      found,
      b.select(
        b.icmp(
          'eq',
          value,
          pick(b, value, undefined, lanes, () => earlier),
        ),
        vectorConstant(bits),
        0,
      ),
    );
  }, zero(type));
};

const doubleBlockDistances: PortableForm = (b, { type, args }) => {
  const lanes = laneCount(type);
  const picked = (byte: number): number =>
    (byte & ~15) + 4 * ((immediateOf(args) >> (2 * ((byte >> 2) & 3))) & 3) + (byte & 3);
  const term = (at: number): Value => {
    const left = pick(b, args[0], undefined, lanes, (lane) => 2 * (lane & ~1) + at);
    const right = pick(b, args[1], undefined, lanes, (lane) => picked(2 * (lane & ~3) + (lane & 3) + at));
    return b.cast('zext', distance(b, [left, right]), type);
  };
  return range(4)
    .map(term)
    .reduce((sum, next) => b.add(sum, next));
};

const fromTwoTables: PortableForm = (b, { type, args: [low, indices, high] }) => {
  const lanes = laneCount(type);
  const known = constantLanes(indices)?.map((index) => Number((uniformInt(index)?.bits ?? 0n) % BigInt(2 * lanes)));
  if (known) return b.shuffle(low, high, known);
  return b.select(b.icmp('eq', b.and(indices, lanes), 0), lookUpWords(b, low, indices), lookUpWords(b, high, indices));
};

function listPermutes(listing: Listing): void {
  const shortNames = { w: 'hi', d: 'si', q: 'di', ps: 'sf', pd: 'df' } as const;
  for (const [lane, short] of Object.entries(shortNames) as [LaneLetter, string][]) {
    for (const size of sizes) {
      const [type, lanes] = [filling(size, lane), size / bitsIn(lane)];
      if (size > 128 || lane === 'w')
        listing.add(`permvar.${short}.${size}`, `T T I: ${type}`, {
          movesBits: true,
          native: row(`perm${lane}`, { order: [1, 0], control: 1 }),
          portable: permute((index) => index % lanes, lookUpWords, lanes),
        });
      listing.add(`vpermi2var.${lane === 'w' ? short : lane}.${size}`, `T T I T: ${type}`, {
        movesBits: true,
        native: row(`permt2${lane}`),
        portable: fromTwoTables,
      });
    }
  }
  for (const [name, own] of Object.entries({ compress: 'experimental.vector.compress', expand: 'lanewise.expand' })) {
    listing.add(`mask.${name}`, 'T* T T M: vector', {
      movesBits: true,
      portable: (b, { type, args: [value, old, mask] }) => b.intrinsic(own, type, [value, mask, old]),
    });
  }
}

function listMasks(listing: Listing): void {
  for (const lane of ['b', 'w', 'd', 'q'] as const) {
    const [mask, integer] = [`v${bitsIn(lane)}i1`, intType(bitsIn(lane))];
    const asIntegers = (b: Builder, args: readonly Value[]) => args.map((each) => b.cast('bitcast', each, integer));
    listing.add(`kadd.${lane}`, `T T T: ${mask}`, (b, { type, args }) => {
      const [left, right] = asIntegers(b, args);
      return b.cast('bitcast', b.add(left, right), type);
    });
    for (const flag of ['c', 'z']) {
      listing.add(`ktest${flag}.${lane}`, `i32 T T: ${mask}`, (b, { type, args }) => {
        const [left, right] = asIntegers(b, args);
        return b.cast('zext', b.icmp('eq', b.and(flag === 'c' ? b.not(left) : left, right), 0), type);
      });
    }
  }
}

export function listIntegers(listing: Listing): void {
  for (const list of [listDoubled, listShifts, listPermutes, listMasks]) list(listing);
  for (const size of sizes) {
    listing.add(`dbpsadbw.${size}`, `W T T i32: ${filling(size, 'b')}`, {
      native: row('dbpsadbw'),
      portable: doubleBlockDistances,
    });
    for (const lane of ['d', 'q'] as const) {
      listing.add(`conflict.${lane}.${size}`, `T T: ${filling(size, lane)}`, {
        native: row(`pconflict${lane}`),
        portable: conflicts,
      });
      listing.add(`pternlog.${lane}.${size}`, `T T T T i32: ${filling(size, lane)}`, {
        native: row(`pternlog${lane}`),
        portable: (b, { type, args }) => byTruthTable(b, immediateOf(args), args.slice(0, 3), type),
      });
    }
  }
}
