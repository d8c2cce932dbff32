/** Conversions with masks and rounding modes, and those of unsigned and 64-bit integers. */
import type { Builder } from '../../../../builder';
import type { CastOpcode } from '../../../../opcodes';
import type { Type } from '../../../../types';
import { elementBits, elementOf, floatTypes, laneCount, withElement } from '../../../../types';
import type { Value } from '../../../../values';
import { laneOf } from '../../../forms';
import type { PortableForm } from '../../../record';
import { UnsupportedCall } from '../../../record';
import { toHalves, wholeToIntegers } from '../conversions';
import { resized } from '../family';
import { roundings } from '../floats';
import { precisions } from './arithmetic';
import type { Core, CoreForm, LaneLetter, Listing } from './core';
import { bitsFor, bitsIn, controlAt, filling, holding, masked, sizes } from './core';

const integerLanes = { dq: 'd', udq: 'd', qq: 'q', uqq: 'q' } as const;

/** Converts as many lanes as the shorter of the two has. The result's others are zero. */
const byLane =
  (convert: (b: Builder, value: Value, type: Type, mode: number) => Value): CoreForm =>
  (b, type, [value], mode) => {
    if (type.kind !== 'vector') return convert(b, value, type, mode);
    const source = resized(b, value, Math.min(laneCount(type), laneCount(value.type)));
    return resized(b, convert(b, source, withElement(source.type, type.element), mode), type.lanes);
  };

const casting = (opcode: CastOpcode): CoreForm => byLane((b, value, type) => b.cast(opcode, value, type));

const rounding = (stem: string, signed: boolean): CoreForm =>
  byLane((b, value, type, mode) =>
    wholeToIntegers(
      b,
      stem === 'cvtt' ? value : b.intrinsic(mode === 0 ? 'rint' : roundings[mode], value.type, [value]),
      type,
      signed,
    ),
  );

function addMasked(listing: Listing, name: string, core: Core, from: LaneLetter, to: LaneLetter, size: number): void {
  const lanes = size / Math.max(bitsIn(from), bitsIn(to));
  listing.add(
    `mask.${name}`,
    `T ${holding(lanes, from)} T ${bitsFor(lanes)}${controlAt(size)}: ${holding(lanes, to)}`,
    (b, { type, args }) => masked(b, core(b, type, [args[0]], args[3]), args[1], args[2], lanes),
  );
}

function listPacked(listing: Listing): void {
  const fromIntegers = new Map<string, Core>();
  for (const [kind] of precisions) {
    for (const [ints, lane] of Object.entries(integerLanes)) {
      const signed = ints[0] !== 'u';
      for (const stem of ['cvt', 'cvtt']) {
        const name = `${stem}${kind}2${ints}`;
        const core = listing.core(name, rounding(stem, signed), { takesModes: true });
        for (const size of sizes) addMasked(listing, `${name}.${size}`, core, kind, lane, size);
      }
      const core = listing.core(`cvt${ints}2${kind}`, casting(signed ? 'sitofp' : 'uitofp'));
      fromIntegers.set(`${signed} ${bitsIn(lane)} ${bitsIn(kind)}`, core);
      if (kind === 'ps' && lane === 'q') addMasked(listing, `cvt${ints}2ps.128`, core, lane, kind, 128);
    }
  }
  for (const sign of 'su') {
    listing.add(`${sign}itofp.round`, 'vector* vector* i32', (b, { type, args: [value, control] }) => {
      const core = fromIntegers.get(`${sign === 's'} ${elementBits(value.type)} ${elementBits(type)}`);
      if (!core) throw new UnsupportedCall('It converts lanes of 32 or 64 bits.');
      return core(b, type, [value], control);
    });
  }
  const toFloats = listing.core('cvtpd2ps', casting('fptrunc'));
  addMasked(listing, 'cvtpd2ps', toFloats, 'pd', 'ps', 128);
  addMasked(listing, 'cvtpd2ps.512', toFloats, 'pd', 'ps', 512);
  addMasked(listing, 'cvtps2pd.512', listing.core('cvtps2pd', casting('fpext')), 'ps', 'pd', 512);
}

function listHalves(listing: Listing): void {
  const widen = byLane((b, value, type) =>
    b.cast('fpext', b.cast('bitcast', value, withElement(type, floatTypes.half)), type),
  );
  addMasked(listing, 'vcvtph2ps.512', listing.core('cvtph2ps', widen), 'w', 'ps', 512);
  const narrow = listing.core('cvtps2ph', (b, type, args) => toHalves(b, { type, args }));
  for (const size of sizes) {
    const lanes = size / 32;
    listing.add(
      `mask.vcvtps2ph.${size}`,
      `T ${filling(size, 'ps')} i32 T ${bitsFor(lanes)}: ${holding(lanes, 'w')}`,
      (b, { type, args }) => masked(b, narrow(b, type, args.slice(0, 2)), args[2], args[3], lanes),
    );
  }
}

const intoLowestLane =
  (opcode: CastOpcode): CoreForm =>
  (b, type, [rest, value]) =>
    b.insertElement(rest, b.cast(opcode, laneOf(b, value, 0), elementOf(type)), 0);

function listScalars(listing: Listing): void {
  for (const [packed, kind] of precisions) {
    const type = filling(128, packed);
    for (const sign of ['', 'u']) {
      const [nearest, truncated] = ['cvt', 'cvtt'].map((stem) =>
        listing.core(`${stem}${kind}2${sign}si`, rounding(stem, !sign), { takesModes: true }),
      );
      const fromLowest =
        (core: Core): PortableForm =>
        (b, { type, args }) =>
          core(b, type, [laneOf(b, args[0], 0)], args[1]);
      for (const bits of [32, 64]) {
        listing.add(`vcvt${kind}2${sign}si${bits}`, `i${bits} ${type} i32`, fromLowest(nearest));
        listing.add(`cvtt${kind}2${sign}si${bits === 64 ? bits : ''}`, `i${bits} ${type} i32`, fromLowest(truncated));
        const core = listing.core(
          `cvt${sign}si2${kind}${bits === 64 ? 'q' : 'l'}`,
          intoLowestLane(sign ? 'uitofp' : 'sitofp'),
        );
        const name = sign ? `cvtusi${bits === 64 ? bits : ''}2${kind}` : `cvtsi2${kind}${bits}`;
        listing.add(name, `T T i${bits} i32: ${type}`, (b, { type, args }) => core(b, type, args.slice(0, 2), args[2]));
      }
    }
    const [other, otherKind] = precisions[kind === 'ss' ? 1 : 0];
    const core = listing.core(`cvt${otherKind}2${kind}`, intoLowestLane(kind === 'ss' ? 'fptrunc' : 'fpext'));
    listing.add(
      `mask.cvt${otherKind}2${kind}.round`,
      `T T ${filling(128, other)} T i8 i32: ${type}`,
      (b, { type, args }) => masked(b, core(b, type, args.slice(0, 2), args[4]), args[2], args[3], 1),
    );
  }
}

export function listConversions(listing: Listing): void {
  for (const list of [listPacked, listHalves, listScalars]) list(listing);
}
