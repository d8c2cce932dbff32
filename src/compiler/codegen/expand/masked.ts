/** Masked memory operations for targets that lack them. A lane that is off must not be touched, so each gets a branch. */
import { alignmentAtOffset, argumentAlignment } from '../../analysis/dereferenceable';
import type { Builder } from '../../ir/builder';
import { constantLanes, isAllOnes } from '../../ir/constants';
import { elementOf, intType, laneCount, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { type Expansion, type Expansions, laneOf, openControlFlow, phiOf, range } from './expansion';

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

function maskedAccess(kind: 'load' | 'store', addressing: Addressing): Expansion {
  return (b, call) => {
    const pointerIndex = kind === 'load' ? 0 : 1;
    const [base, mask] = call.operands.slice(pointerIndex);
    const data = call.operands[kind === 'load' ? 2 : 0];
    const element: Type = elementOf(data.type);
    const size = b.fn.module.layout.allocSize(element);
    const align = argumentAlignment(call, pointerIndex);
    if (addressing !== 'scattered' && isAllOnes(mask)) {
      return kind === 'load' ? b.load(data.type, base, align) : b.store(data, base, align);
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

export const maskedIntrinsics: Expansions = {
  'masked.load': maskedAccess('load', 'contiguous'),
  'masked.store': maskedAccess('store', 'contiguous'),
  'masked.gather': maskedAccess('load', 'scattered'),
  'masked.scatter': maskedAccess('store', 'scattered'),
  'masked.expandload': maskedAccess('load', 'packed'),
  'masked.compressstore': maskedAccess('store', 'packed'),
};
