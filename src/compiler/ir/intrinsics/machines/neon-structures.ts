/** NEON's loads and stores of two to four registers. In memory their lanes take turns, or for `ld1` and `st1` follow on. */
import type { Builder } from '../../builder';
import { poison } from '../../constants';
import { range } from '../../lists';
import { elementBits, laneCount, type VectorType, vectorType } from '../../types';
import type { Instruction, Value } from '../../values';
import { aggregateOf, constantArgument, pick } from '../forms';
import { family, type Intrinsic, type PortableForm, readsArguments, UnsupportedCall, writesArguments } from '../record';

const pointerOf = ({ args }: Instruction): Value => args[args.length - 1];

/** The type of each vector that a load gives. */
function loadedType({ type, args }: Instruction, count: number): VectorType {
  const fields = type.kind === 'struct' ? type.fields : [];
  const [first] = fields;
  const agree = [...fields, ...args.slice(0, -2).map((vector) => vector.type)].every((each) => each === first);
  if (fields.length === count && first.kind === 'vector' && agree) return first;
  throw new UnsupportedCall(`It must give ${count} vectors of one type.`);
}

type Access = (count: number) => PortableForm;

const memberAddress = (b: Builder, call: Instruction, member: number, bits: number): Value =>
  b.offset(pointerOf(call), (member * bits) / 8);

const loading =
  (member: (b: Builder, call: Instruction, type: VectorType, index: number) => Value): Access =>
  (count) =>
  (b, call) => {
    const type = loadedType(call, count);
    const members = range(count).map((index) => member(b, call, type, index));
    return aggregateOf(b, call.type, members);
  };

const loadElement = (b: Builder, call: Instruction, type: VectorType, index: number): Value =>
  b.load(type.element, memberAddress(b, call, index, elementBits(type)), 1);

const laneArgument = (call: Instruction): number =>
  constantArgument(call, call.args.length - 2, 0, laneCount(call.args[0].type) - 1);

const loadInRow = loading((b, call, type, index) =>
  b.load(type, memberAddress(b, call, index, type.lanes * elementBits(type)), 1),
);
const loadAndSplat = loading((b, call, type, index) => b.splat(loadElement(b, call, type, index), type.lanes));
const loadLane = loading((b, call, type, index) =>
  b.insertElement(call.args[index], loadElement(b, call, type, index), laneArgument(call)),
);

const loadInTurns: Access = (count) => (b, call) => {
  const { element, lanes } = loadedType(call, count);
  const whole = b.load(vectorType(element, count * lanes), pointerOf(call), 1);
  const members = range(count).map((member) => pick(b, whole, undefined, lanes, (lane) => lane * count + member));
  return aggregateOf(b, call.type, members);
};

const storing =
  (part: (b: Builder, call: Instruction, vector: Value) => Value): Access =>
  (count) =>
  (b, call) => {
    for (const [member, vector] of call.args.slice(0, count).entries()) {
      const value = part(b, call, vector);
      b.store(value, memberAddress(b, call, member, laneCount(value.type) * elementBits(value.type)), 1);
    }
    return undefined;
  };

const storeInRow = storing((_b, _call, vector) => vector);
const storeLane = storing((b, call, vector) => b.extractElement(vector, laneArgument(call)));

const storeInTurns: Access = (count) => (b, call) => {
  const members = call.args.slice(0, count);
  const lanes = laneCount(members[0].type);
  const joined = (first: number): Value =>
    pick(b, members[first], members[first + 1] ?? poison(members[0].type), 2 * lanes, (lane) => lane);
  const [low, high] = count === 2 ? members : [joined(0), joined(2)];
  const whole = pick(b, low, high, count * lanes, (lane) => (lane % count) * lanes + Math.floor(lane / count));
  b.store(whole, pointerOf(call), 1);
  return undefined;
};

export const neonStructures = (): Intrinsic[] =>
  [2, 3, 4].flatMap((count) => {
    const vectors = `T*${' T'.repeat(count - 1)}`;
    const shared = { movesBits: true, takesHalfRegisters: true };
    return [
      ...family(
        { ...shared, signature: 'struct ptr*', effects: readsArguments },
        {
          [`aarch64.neon.ld1x${count}`]: { portable: loadInRow(count) },
          [`aarch64.neon.ld${count}`]: { portable: loadInTurns(count) },
          [`aarch64.neon.ld${count}r`]: { portable: loadAndSplat(count) },
          [`aarch64.neon.ld${count}lane`]: {
            signature: `struct ${vectors} i64 ptr*: vector`,
            portable: loadLane(count),
          },
        },
      ),
      ...family(
        { ...shared, signature: `void ${vectors} ptr*: vector`, effects: writesArguments },
        {
          [`aarch64.neon.st1x${count}`]: { portable: storeInRow(count) },
          [`aarch64.neon.st${count}`]: { portable: storeInTurns(count) },
          [`aarch64.neon.st${count}lane`]: {
            signature: `void ${vectors} i64 ptr*: vector`,
            portable: storeLane(count),
          },
        },
      ),
    ];
  });
