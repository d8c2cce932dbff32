/** Masked memory operations for targets that lack them. A lane that is off must not be touched, so each is tested. */

import { alignmentAtOffset, argumentAlignment } from '../../analysis/dereferenceable';
import { allOnes } from '../../ir/arithmetic';
import type { Builder } from '../../ir/builder';
import { booleanConstant, constantLanes, intConstant, isAllOnes, zero } from '../../ir/constants';
import type { MaskedAccessRoles } from '../../ir/intrinsics';
import { laneOf } from '../../ir/intrinsics/forms';
import { range } from '../../ir/lists';
import { arrayType, elementOf, i64, intType, laneCount, type ScalarType, type Type, withElement } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import { type Expansion, openControlFlow, phiOf, temporary } from './expansion';

/** How the lanes lie in memory: side by side, anywhere, or side by side but only those that are on. */
type Addressing = 'contiguous' | 'scattered' | 'packed';

/** Runs `step` for each lane that is on, passing along the values that it changes. */
function forActiveLanes(
  b: Builder,
  call: Instruction,
  mask: Value,
  start: readonly Value[],
  step: (lane: number, values: readonly Value[]) => readonly Value[],
): readonly Value[] {
  const lanes = range(laneCount(mask.type));
  const known = constantLanes(mask);
  if (known) return lanes.filter((lane) => isAllOnes(known[lane])).reduce((values, lane) => step(lane, values), start);

  // Testing the bits of one integer is cheaper than extracting each lane.
  const frozen = b.freeze(mask);
  const bits = lanes.length <= 64 ? b.cast('bitcast', frozen, intType(lanes.length)) : undefined;
  const end = openControlFlow(b, call, 'masked');
  return lanes.reduce((values, lane) => {
    const test = b.block;
    const active = b.fn.addBlock(`masked.lane${lane}`, end);
    const next = lane === lanes.length - 1 ? end : b.fn.addBlock(`masked.next${lane}`, end);
    b.branch(bits ? b.icmp('ne', b.and(bits, 1n << BigInt(lane)), 0) : laneOf(b, frozen, lane), active, next);
    b.moveTo(active);
    const changed = step(lane, values);
    b.jump(next);
    b.moveTo(next);
    return values.map((value, index) =>
      phiOf(b, [
        [value, test],
        [changed[index], active],
      ]),
    );
  }, start);
}

/** Past this, a branch for each lane would carry every register of the vector through every branch. */
const MAX_UNROLLED_LANES = 64;

/** A vector's lanes as an array in the frame, where a loop can index them. */
class LaneArray {
  /** A lane's type, widened to fill its place: vectors pack odd widths, and arrays pad them. */
  private readonly cell: ScalarType;
  private readonly align: number;
  private readonly slot: Value;

  constructor(
    private readonly b: Builder,
    private readonly vector: Value,
  ) {
    const { layout } = b.fn.module;
    const element = elementOf(vector.type) as ScalarType;
    // The layout's pointers may not have the target's width.
    const bytes = element.kind === 'pointer' ? 8 : layout.allocSize(element);
    const cell: ScalarType = element.kind === 'float' ? element : intType(8 * bytes);
    this.cell = cell;
    this.align = layout.alignOf(cell);
    this.slot = temporary(b, arrayType(cell, laneCount(vector.type)));
    b.store(this.convert(vector, withElement(vector.type, cell)), this.slot, this.align);
  }

  get(lane: Value): Value {
    return this.convert(this.b.load(this.cell, this.addressOf(lane), this.align), elementOf(this.vector.type));
  }

  set(lane: Value, value: Value): void {
    this.b.store(this.convert(value, this.cell), this.addressOf(lane), this.align);
  }

  whole(): Value {
    const { type } = this.vector;
    return this.convert(this.b.load(withElement(type, this.cell), this.slot, this.align), type);
  }

  private addressOf(lane: Value): Value {
    return this.b.gep(this.cell, this.slot, [lane]);
  }

  private convert(value: Value, type: Type): Value {
    if (value.type === type) return value;
    if (elementOf(type).kind === 'pointer') return this.b.cast('inttoptr', value, type);
    return elementOf(value.type).kind === 'pointer'
      ? this.b.cast('ptrtoint', value, type)
      : this.b.resize(value, type, false);
  }
}

interface Access {
  readonly kind: 'load' | 'store';
  readonly addressing: Addressing;
  readonly base: Value;
  readonly mask: Value;
  readonly data: Value;
  readonly align: number;
}

function accessInLoop(b: Builder, call: Instruction, { kind, addressing, base, mask, data, align }: Access) {
  const element = elementOf(data.type);
  const laneAlign =
    addressing === 'scattered' ? align : alignmentAtOffset(align, b.fn.module.layout.allocSize(element));
  const [isOn, values] = [b.freeze(mask), data].map((vector) => new LaneArray(b, vector));
  const pointers = addressing === 'scattered' ? new LaneArray(b, base) : undefined;

  const end = openControlFlow(b, call, 'masked');
  const [test, active, next] = ['test', 'lane', 'next'].map((name) => b.fn.addBlock(`masked.${name}`, end));
  const start = [intConstant(i64, 0n), b.block] as const;
  b.jump(test);
  b.moveTo(test);
  const lane = phiOf(b, [start]);
  const place = addressing === 'packed' ? phiOf(b, [start]) : lane;
  const isActive = isOn.get(lane);
  b.branch(isActive, active, next);

  b.moveTo(active);
  const address = pointers?.get(lane) ?? b.gep(element, base, [place]);
  if (kind === 'store') b.store(values.get(lane), address, laneAlign);
  else values.set(lane, b.load(element, address, laneAlign));
  b.jump(next);

  b.moveTo(next);
  if (place !== lane) place.addIncoming(b.add(place, b.cast('zext', isActive, i64)), next);
  const following = b.add(lane, 1);
  lane.addIncoming(following, next);
  b.branch(b.icmp('eq', following, laneCount(mask.type)), end, test);
  return values;
}

/** From here on, a loop over the lanes that are on is shorter than a branch for each lane, and is mispredicted less. */
const MIN_LOOPED_LANES = 8;

function storeActiveLanes(b: Builder, call: Instruction, { base, mask, data, align }: Access): void {
  const element = elementOf(data.type);
  const all = b.cast('bitcast', b.freeze(mask), intType(laneCount(mask.type)));
  const bits = b.resize(all, i64, false);
  const end = openControlFlow(b, call, 'masked');
  const [whole, test, some, active] = ['all', 'test', 'some', 'lane'].map((name) =>
    b.fn.addBlock(`masked.${name}`, end),
  );
  b.branch(b.icmp('eq', bits, allOnes(laneCount(mask.type))), whole, test);
  b.moveTo(whole);
  b.store(data, base, align);
  b.jump(end);
  b.moveTo(test);
  b.branch(b.icmp('eq', bits, 0), end, some);
  b.moveTo(some);
  const values = new LaneArray(b, data);
  b.jump(active);

  b.moveTo(active);
  const left = phiOf(b, [[bits, some]]);
  const lane = b.intrinsic('cttz', i64, [left, booleanConstant(true)]);
  const laneAlign = alignmentAtOffset(align, b.fn.module.layout.allocSize(element));
  b.store(values.get(lane), b.gep(element, base, [lane]), laneAlign);
  const rest = b.and(left, b.add(left, -1));
  left.addIncoming(rest, active);
  b.branch(b.icmp('eq', rest, 0), end, active);
}

export function maskedExpansion(roles: MaskedAccessRoles): Expansion {
  const kind: Access['kind'] = roles.kind === 'load' || roles.kind === 'gather' ? 'load' : 'store';
  const addressing: Addressing = roles.isPacked ? 'packed' : roles.kind === kind ? 'contiguous' : 'scattered';
  return (b, call) => {
    const [base, mask] = [call.operands[roles.address], call.operands[roles.mask]];
    const data = roles.data === undefined ? zero(call.type) : call.operands[roles.data];
    const element: Type = elementOf(data.type);
    const size = b.fn.module.layout.allocSize(element);
    const align = argumentAlignment(call, roles.address);
    if (addressing !== 'scattered' && element.kind === 'int' && element.bits !== 8 * size) {
      const reason = 'a vector packs its lanes, and LLVM addresses them as a padded array';
      throw new CompileError(call.origin, `A masked ${kind} of ${element.text} lanes is not supported: ${reason}.`);
    }
    if (addressing !== 'scattered' && isAllOnes(mask)) {
      return kind === 'load' ? b.load(data.type, base, align) : b.store(data, base, align);
    }

    const access = { kind, addressing, base, mask, data, align };
    if (laneCount(mask.type) > MAX_UNROLLED_LANES) {
      const values = accessInLoop(b, call, access);
      b.moveBefore(call);
      return kind === 'load' ? values.whole() : undefined;
    }

    const isLooped = laneCount(mask.type) >= MIN_LOOPED_LANES && !constantLanes(mask);
    if (isLooped && kind === 'store' && addressing === 'contiguous') {
      storeActiveLanes(b, call, access);
      return undefined;
    }

    const isPacked = addressing === 'packed';
    const start = (kind === 'load' ? [data] : []).concat(isPacked ? [base] : []);
    const results = forActiveLanes(b, call, mask, start, (lane, values) => {
      const offset = addressing === 'scattered' ? 0 : lane * size;
      const address = isPacked ? values[values.length - 1] : b.offset(laneOf(b, base, lane), offset);
      const laneAlign = alignmentAtOffset(align, isPacked ? size : offset);
      const changed: Value[] = [];
      if (kind === 'store') b.store(laneOf(b, data, lane), address, laneAlign);
      else changed.push(b.insertElement(values[0], b.load(element, address, laneAlign), lane));
      return isPacked ? changed.concat(b.offset(address, size)) : changed;
    });
    return kind === 'load' ? results[0] : undefined;
  };
}
