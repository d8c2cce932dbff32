/** Constants, and the instructions whose result depends on their operands alone, as terms. */
import { flatten } from '../exec/data';
import { type Computation, pureOperation } from '../exec/ir/operations';
import type { ValuePromise } from '../exec/ir/value-promises';
import { isUndefinedIfBroken } from '../exec/ir/value-promises';
import { formatShapes, type LaneFunction, laneFunction, wrap } from '../ir/arithmetic';
import type { Constant } from '../ir/constants';
import { gepSteps } from '../ir/gep';
import { range } from '../ir/lists';
import { Flag, isDivision } from '../ir/opcodes';
import { elementOf, holdsScalable, type ScalarType, type Type } from '../ir/types';
import { formatOf } from './floats';
import {
  applyToLane,
  breaksFastMath,
  chooseLane,
  compareIntegers,
  defined,
  divisionTraps,
  encodingOf,
  fixedLane,
  integerBinary,
  type LaneOperation,
  poisonedIf,
  regroup,
  type SymbolicLane,
  type SymbolicValue,
} from './lanes';
import { fixedOffset, isInside } from './objects';
import { isMisaligned, type Path, type Side } from './side';
import {
  add,
  and,
  any,
  constant,
  differs,
  equal,
  extract,
  isZero,
  ite,
  less,
  make,
  no,
  not,
  or,
  plus,
  resize,
  signOf,
  type Term,
  Unprovable,
  yes,
} from './terms';

export const laneAt = (value: SymbolicValue, lane: number): SymbolicLane => value[value.length === 1 ? 0 : lane];

export function scalarsOf({ image }: Side, type: Type): ScalarType[] {
  if (holdsScalable(type)) throw new Unprovable('the length of a scalable vector is not known');
  return type.kind === 'void' ? [] : image.shapes.scalarTypes(type);
}

export const widthOf = ({ image }: Side, type: Type): number => image.module.layout.scalarBits(elementOf(type));

export function constantValue(side: Side, path: Path, value: Constant): SymbolicValue {
  const each = (part: Constant) => constantValue(side, path, part);
  const widths = () => scalarsOf(side, value.type).map((type) => widthOf(side, type));
  switch (value.kind) {
    case 'variable':
      return [{ ...defined(side.global(value).base), loans: [] }];
    case 'alias':
      return each(value.aliasee);
    case 'expression':
      return operate(side, path, value, value.operands.map(each));
    case 'vector':
    case 'aggregate':
      return value.elements.flatMap(each);
    case 'splat':
      return widths().flatMap(() => each(value.element));
    case 'undef':
      return widths().map((width) => defined(side.choose('undef', constant(width, 0))));
    case 'metadata':
    case 'asm':
      return [];
    default: {
      const lanes = flatten(side.image.evaluate(value, true));
      return widths().map((width, lane) => fixedLane(width, lanes[lane]));
    }
  }
}

/** An operation with no encoding is an unknown function, which is enough where both sides apply it to the same values. */
export function lanewise(
  side: Side,
  operation: Omit<LaneOperation, 'width'>,
  fold: LaneFunction | undefined,
  args: readonly SymbolicValue[],
): SymbolicValue {
  const { name, source, result } = operation;
  const full = { ...operation, width: widthOf(side, result) };
  const encoding =
    encodingOf(name) ?? ((terms) => [make('opaque', full.width, terms, { name: `${name} ${source.text}` })]);
  return range(Math.max(...args.map(({ length }) => length))).map((lane) =>
    applyToLane(
      full,
      encoding,
      fold,
      args.map((arg) => laneAt(arg, lane)),
    ),
  );
}

/** The interpreter moves the lanes' numbers, which says where each lane goes. */
function moveLanes(side: Side, operation: Computation, args: readonly SymbolicValue[]): SymbolicValue {
  const { shapes } = side.image;
  let next = 0n;
  const numbered = operation.operands.map(({ type }) => shapes.build(type, () => next++));
  const [lanes, types] = [args.flat(), scalarsOf(side, operation.type)];
  return flatten(pureOperation(operation, shapes)?.(numbered)).map((from, lane) =>
    from === undefined ? fixedLane(widthOf(side, types[lane]), undefined) : lanes[Number(from)],
  );
}

function address(side: Side, gep: Computation, args: readonly SymbolicValue[], lane: number): SymbolicLane {
  const start = laneAt(args[0], lane);
  const { width } = start.bits;
  const has = (flags: number) => (gep.flags & flags) !== 0;
  const flags = (has(Flag.nusw | Flag.inbounds) ? Flag.nsw : 0) | (gep.flags & Flag.nuw);
  const locations = has(Flag.inbounds) ? side.setting.objects.trace(start.bits) : undefined;
  if (has(Flag.inbounds) && !locations) side.setting.objects.locate(start.bits);
  const isInBounds = (moved: Term) =>
    any((locations ?? []).map((each) => and(each.when, isInside({ ...each, offset: add(each.offset, moved) }, 0))));
  const faults = args.map((arg) => laneAt(arg, lane).poison);
  let total = constant(width, 0);
  for (const { position, stride, isFixed } of gepSteps(gep, side.image.module.layout)) {
    const written = laneAt(args[position], lane).bits;
    const index = isFixed ? constant(width, 1) : resize(written, width, true);
    if (flags && written.width > width) faults.push(differs(resize(index, written.width, true), written));
    const [offset, ...scaling] = integerBinary('mul', index, constant(width, stride), flags);
    const [sum, ...adding] = integerBinary('add', total, offset, flags);
    total = sum;
    faults.push(...scaling, ...adding);
    const moved = add(start.bits, total);
    if (locations) faults.push(and(not(isZero(total)), not(and(isInBounds(constant(width, 0)), isInBounds(total)))));
    if (has(Flag.nuw)) faults.push(locations ? signOf(total) : less(moved, start.bits, false));
    else if (flags && !locations) faults.push(differs(less(moved, start.bits, false), signOf(total)));
  }
  return { bits: add(start.bits, total), poison: any(faults), loans: start.loans };
}

/** Two places in one object are in the order of their offsets, which lets a loop over pointers end. */
function comparePlaces(side: Side, predicate: string, a: SymbolicLane, b: SymbolicLane): SymbolicLane | undefined {
  const [x, y] = [a, b].map(({ bits }) => side.setting.objects.trace(bits)?.find(({ when }) => when === yes));
  const isNear = (offset: Term) =>
    Math.abs(Number(fixedOffset(offset))) < 2 ** 20 && !(Number(fixedOffset(offset)) < -4096);
  if (!x || x.object !== y?.object || !isNear(x.offset) || !isNear(y.offset)) return undefined;
  return { bits: compareIntegers(predicate.replace('u', 's'), x.offset, y.offset), poison: or(a.poison, b.poison) };
}

export function operate(side: Side, path: Path, operation: Computation, args: readonly SymbolicValue[]): SymbolicValue {
  const { opcode, type, flags, operands, predicate } = operation;
  const [first, second, third] = args;
  const isLane = (index: SymbolicLane, lane: number) =>
    lane >= 2 ** index.bits.width ? no : equal(index.bits, constant(index.bits.width, lane));
  const isNoLane = (index: SymbolicLane) => or(index.poison, not(any(first.map((_, lane) => isLane(index, lane)))));
  const types = scalarsOf(side, type);
  switch (opcode) {
    case 'getelementptr':
      return types.map((_, lane) => address(side, operation, args, lane));
    case 'select':
      return second.map((ifSo, lane) => {
        const { bits, poison } = laneAt(first, lane);
        const chosen = chooseLane(bits, ifSo, third[lane]);
        return poisonedIf(chosen, poison, breaksFastMath(flags, types[lane], chosen.bits));
      });
    case 'freeze':
      return first.map((lane) =>
        lane.poison === no ? lane : defined(ite(lane.poison, side.choose('freeze', lane.bits), lane.bits)),
      );
    case 'bitcast':
      return regroup(first, widthOf(side, type));
    case 'extractelement':
      return [
        poisonedIf(
          first.reduce((rest, each, lane) => chooseLane(isLane(second[0], lane), each, rest)),
          isNoLane(second[0]),
        ),
      ];
    case 'insertelement': {
      const isOutside = isNoLane(third[0]);
      return first.map((old, lane) => poisonedIf(chooseLane(isLane(third[0], lane), second[0], old), isOutside));
    }
    case 'shufflevector':
    case 'extractvalue':
    case 'insertvalue':
      return moveLanes(side, operation, args);
    default: {
      const fold = laneFunction(operation, side.image.module.layout);
      if (!fold) throw new Unprovable(`the prover does not know \`${opcode}\` on ${operands[0]?.type.text}`);
      if (isDivision(opcode))
        side.undefinedIf(path, any(first.map((a, lane) => divisionTraps(opcode, a, second[lane]))));
      const source = elementOf(operands[0].type);
      const ordered =
        opcode === 'icmp' &&
        operands[0].type.kind === 'pointer' &&
        comparePlaces(side, predicate as string, first[0], second[0]);
      return ordered
        ? [ordered]
        : lanewise(side, { name: opcode, flags, predicate, source, result: types[0] }, fold, args);
    }
  }
}

/** In the order of the bits of `llvm.is.fpclass`. */
function classesOf(type: ScalarType, bits: Term): Term[] {
  const { infinity, quietBit } = formatShapes[formatOf(type)];
  const size = extract(bits, 0, bits.width - 1);
  const starts = [0n, 1n, 2n * quietBit, infinity, infinity + 1n, infinity + quietBit];
  const isFrom = starts.map((start) => not(less(size, constant(size.width, start), false)));
  const ranks = isFrom.map((from, rank) => and(from, not(isFrom[rank + 1] ?? no)));
  const signed = (sign: Term) => ranks.slice(0, 4).map((rank) => and(sign, rank));
  return [ranks[4], ranks[5], ...signed(signOf(bits)).reverse(), ...signed(not(signOf(bits)))];
}

export function breaks(side: Side, promise: ValuePromise, type: ScalarType, bits: Term): Term {
  switch (promise.kind) {
    case 'nonnull':
      return isZero(bits);
    case 'align':
      return isMisaligned(bits, promise.bytes);
    case 'range':
      return not(
        any(
          promise.ranges.map(([low, high]) =>
            less(plus(bits, -low), constant(bits.width, wrap(bits.width, high - low)), false),
          ),
        ),
      );
    case 'nofpclass':
      return any(classesOf(type, bits).filter((_, bit) => promise.classes & (1 << bit)));
    case 'dereferenceable': {
      const isThere = any(
        side.setting.objects.locate(bits).map((each) => and(each.when, isInside(each, promise.bytes))),
      );
      return and(not(isThere), promise.orNull ? not(isZero(bits)) : yes);
    }
    default:
      return no;
  }
}

/** The value, with poison in each lane that breaks a promise. */
export function hold(
  side: Side,
  path: Path,
  promises: readonly ValuePromise[],
  type: Type,
  value: SymbolicValue,
): SymbolicValue {
  if (promises.length === 0) return value;
  const types = scalarsOf(side, type);
  return value.map((start, index) =>
    promises.reduce((lane, promise) => {
      const held = poisonedIf(lane, breaks(side, promise, types[index], lane.bits));
      if (!isUndefinedIfBroken(promise)) return held;
      side.undefinedIf(path, held.poison);
      return { ...held, poison: no };
    }, start),
  );
}
