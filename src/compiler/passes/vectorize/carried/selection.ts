/**
 * Variables that one iteration sets for good: the last that meets a condition, or the one with an extreme key.
 *
 *   if (a[i] < least) { least = a[i]; where = i; }
 *
 * Each lane finds its own winner, and notes the trip. After the loop, ties go to the iteration that the scalar loop
 * would have chosen, which also settles the sign of a zero. What it assigned is then computed again, for it alone.
 */
import { accessedPointer } from '../../../analysis/aliasing';
import type { Builder } from '../../../ir/builder';
import { intConstant } from '../../../ir/constants';
import { intrinsicName } from '../../../ir/intrinsics';
import { Flag } from '../../../ir/opcodes';
import { mention } from '../../../ir/printer';
import { type IntType, i32, i64 } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { joinValues } from '../skeleton/surroundings';
import type { VectorBody } from '../widen/body';
import { type Aftermath, type Carried, nameAfter } from '../widen/frame';
import { buildLaneNumbers, foldLanes } from '../widen/lanes';
import type { Copy } from '../widen/values';
import { type Assignment, areSame, assignmentTo, type Condition, maskOfConditions } from './assignment';
import type { CarriedLanes, CarriedRecipe, CarriedValues, Matcher } from './recipe';

/** `phi` holds the most extreme `value` so far. */
interface Key {
  readonly phi: Instruction;
  readonly value: Value;
  readonly compare: Instruction;
  readonly isMaximum: boolean;
  /** Whether the first of equal values wins. */
  readonly isStrict: boolean;
  /** Whether a NaN wins, and so starts the search afresh. */
  readonly takesNan: boolean;
}

interface Payload {
  readonly phi: Instruction;
  readonly value: Value;
  /** Whether it is computed after the loop, and not in lanes. */
  readonly isDeferred: boolean;
}

interface Selection {
  readonly conditions: readonly Condition[];
  readonly key: Key | undefined;
  readonly payloads: readonly Payload[];
  /** The lanes in which iterations are numbered. Undefined if it does not matter which one won. */
  readonly position: IntType | undefined;
}

/** Iterations are numbered in 32-bit lanes, in which a negative number is none. */
const MOST_ITERATIONS = 2 ** 31 - 1;

function keyOf({ value, holds }: Condition, values: CarriedValues): Key | undefined {
  const compare = asOpcode(value, 'icmp') ?? asOpcode(value, 'fcmp');
  const order = /^([ous])([lg])([te])$/.exec(compare?.predicate ?? '');
  const side =
    compare?.operands.findIndex((operand) =>
      values.phis.some((phi) => phi === operand && values.cycleOf(phi).size > 0),
    ) ?? -1;
  if (!compare || !order || side < 0 || compare.operands[0].type.kind === 'pointer') return undefined;
  return {
    phi: compare.operands[side] as Instruction,
    value: compare.operands[1 - side],
    compare,
    isMaximum: ((order[2] === 'g') === (side === 1)) === holds,
    isStrict: (order[3] === 't') === holds,
    takesNan: compare.opcode === 'fcmp' && (order[1] === 'u') === holds && !compare.has(Flag.nnan),
  };
}

/** Such as `smin`, or `maxnum` for floats. */
function extremeName({ compare, isMaximum }: Key): string {
  const extreme = isMaximum ? 'max' : 'min';
  return compare.opcode === 'fcmp' ? `${extreme}num` : `${compare.predicate?.[0]}${extreme}`;
}

/** Whether the key takes the value that wins, under just these conditions. */
function isUpdated(key: Key, conditions: readonly Condition[], values: CarriedValues): boolean {
  const assignment = assignmentTo(key.phi, values);
  const value = assignment?.value ?? values.control.nextOf(key.phi);
  const guards = assignment?.conditions ?? [];
  if (value === key.value) return areSame(guards, conditions);
  // The compare may have become an intrinsic.
  if (value.kind !== 'instruction' || intrinsicName(value) !== extremeName(key)) return false;
  const isExact = key.compare.opcode === 'icmp' || (value.has(Flag.nnan) && value.has(Flag.nsz));
  const others = conditions.filter((condition) => condition.value !== key.compare);
  return isExact && value.args.includes(key.phi) && value.args.includes(key.value) && areSame(guards, others);
}

/** Whether it depends only on the counter, and on memory that the loop leaves alone. */
function canDefer(value: Value, { control, evolution, phis }: CarriedValues): boolean {
  const { writes } = evolution.invarianceIn(control.loop);
  const slice = new Set([value]);
  for (const member of slice) {
    if (member.kind !== 'instruction' || !control.has(member)) continue;
    if (
      member.opcode === 'freeze' ||
      (member.opcode === 'phi' && (!control.isHeaderPhi(member) || phis.includes(member)))
    )
      return false;
    const overwrites = (write: Instruction): boolean =>
      write.opcode !== 'store' ||
      !evolution.aliasing.areDistinctObjects(accessedPointer(write), accessedPointer(member));
    if (member.opcode === 'load' && writes.some(overwrites)) return false;
    if (member.opcode !== 'phi') for (const operand of member.operands) slice.add(operand);
  }
  return true;
}

/** Equal floats differ only if they are zeros, and a zero cannot win strictly against a start that is one or better. */
function areTiesAlike(key: Key, { control }: CarriedValues): boolean {
  const next = control.nextOf(key.phi);
  if (key.compare.opcode === 'icmp' || (next.kind === 'instruction' && next.has(Flag.nsz))) return true;
  const first = control.firstOf(key.phi);
  if (!key.isStrict || key.takesNan) return false;
  if (key.isMaximum && intrinsicName(key.value) === 'fabs') return true;
  if (first?.kind !== 'float') return first?.kind === 'zero';
  const sign = 1n << BigInt(first.type.bits - 1);
  return (first.bits & ~sign) === 0n || ((first.bits & sign) === 0n) === key.isMaximum;
}

export const matchExtreme: Matcher = (phi, values) => matchSelection(phi, values, true);
export const matchLastValue: Matcher = (phi, values) => matchSelection(phi, values, false);

function matchSelection(phi: Instruction, values: CarriedValues, hasKey: boolean): CarriedRecipe | undefined {
  const { control } = values;
  const conditions = assignmentTo(phi, values)?.conditions;
  if (!conditions?.length) return undefined;
  const [key] = conditions.flatMap((condition) => {
    const candidate = keyOf(condition, values);
    return candidate && isUpdated(candidate, conditions, values) ? [candidate] : [];
  });
  if (hasKey !== (key !== undefined) || (key?.takesNan && conditions.length > 1)) return undefined;

  const assignments = new Map<Instruction, Assignment>();
  for (const other of values.phis) {
    const assignment = other === key?.phi ? undefined : assignmentTo(other, values);
    const isOwn = assignment && values.dependentsOf(other).size === assignment.merges.length + 1;
    if (assignment && isOwn && areSame(assignment.conditions, conditions)) assignments.set(other, assignment);
  }
  const phis = [...(key ? [key.phi] : []), ...assignments.keys()];
  if (!phis.includes(phi)) return undefined;

  // A lane's compare holds more often than the scalar loop's, so it may decide nothing else.
  const partial = new Set(phis.flatMap((member) => [...values.dependentsOf(member)]));
  const merges = [...assignments.values()].flatMap((assignment) => assignment.merges);
  const ends = (member: Instruction): boolean =>
    control.isHeaderPhi(member) ||
    member.opcode === 'store' ||
    (member.isTerminator && control.loop.canLeaveFrom(member.block));
  if ([...partial].some((member) => ends(member) && !phis.includes(member))) return undefined;
  const payloads = [...assignments].map(([member, { value }]) => ({
    phi: member,
    value,
    isDeferred: canDefer(value, values),
  }));
  const inputs = conditions
    .flatMap(({ value }) => (value === key?.compare ? [key.value] : [value]))
    .concat(payloads.flatMap(({ value, isDeferred }) => (isDeferred ? [] : [value])));
  if (inputs.some((input) => input.kind === 'instruction' && (partial.has(input) || merges.includes(input))))
    return undefined;

  const isWide = key && control.header.parent.module.layout.storeSize(key.phi.type) === 8;
  const position = key && payloads.length === 0 && areTiesAlike(key, values) ? undefined : isWide ? i64 : i32;
  const inLanes = phis.filter((member) => !payloads.some((payload) => payload.phi === member && payload.isDeferred));
  const extreme = key?.isMaximum ? 'maximum' : 'minimum';
  return {
    phis,
    name: !key
      ? 'last value'
      : payloads.length > 0
        ? `position of the ${key.isStrict ? 'first' : 'last'} ${extreme}`
        : extreme,
    explanation: key
      ? `Each lane finds its own ${extreme} for ${mention(key.phi)}, and a tie goes to the ${key.isStrict ? 'earlier' : 'later'} iteration, as in the scalar loop.${key.takesNan ? ' From the first NaN on, the scalar loop takes over.' : ''}`
      : `Each lane notes the last iteration that set ${mention(phi)}, and the latest of them all gives its value.`,
    inputs,
    partial,
    laneTypes: inLanes.map(({ type }) => type).concat(position ?? []),
    numbers: key?.takesNan ? [key.value] : [],
    ...(position === i32 && { mostIterations: MOST_ITERATIONS }),
    widen: (body) => new SelectionLanes({ conditions, key, payloads, position }, body),
  };
}

class SelectionLanes implements CarriedLanes {
  /** For each copy of the body. */
  private readonly kept = new Map<Instruction, Carried[]>();
  private readonly positions: Carried[] = [];
  /** The first iteration of this trip, in every lane. */
  private readonly trip: Carried | undefined;

  constructor(
    private readonly selection: Selection,
    private readonly body: VectorBody,
  ) {
    const { frame } = body;
    const { position } = selection;
    this.trip = position && frame.carry(body.broadcast(frame.outside.resize(frame.first, position, false)), 'trip');
  }

  update(copy: Copy): void {
    const { builder, body } = copy;
    const { conditions, key, payloads, position } = this.selection;
    const best = key && this.keep(key.phi);
    if (key && best) copy.define(key.phi, best.value);
    const wins = maskOfConditions(conditions, copy);
    if (key && best) {
      const value = copy.vector(key.value);
      const isPlain = conditions.length === 1 && key.compare.opcode === 'icmp';
      best.close(isPlain ? this.better(builder, key, value, best.value) : builder.select(wins, value, best.value));
    }
    if (!position || !this.trip) return;

    // The iteration that wins is loaded from, so it must be a real one even if the condition is poison.
    const mask = builder.freeze(wins);
    const last = body.frame.carry(body.broadcast(none(position)), 'chosen');
    last.close(builder.select(mask, this.trip.value, last.value));
    this.positions.push(last);
    for (const { phi, value, isDeferred } of payloads) {
      const kept = isDeferred ? undefined : this.keep(phi);
      kept?.close(builder.select(mask, copy.vector(value), kept.value));
    }
    if (copy.isLast) this.trip.close(builder.add(this.trip.value, body.chunk));
  }

  resume(after: Aftermath): Value[] {
    const { builder } = after;
    const { key, payloads, position } = this.selection;
    const finalsOf = (phi: Instruction): Value[] => this.kept.get(phi)?.map((kept) => kept.final()) ?? [];
    const better = (a: Value, b: Value): Value => this.better(builder, key as Key, a, b);
    const best = key && foldLanes(builder, finalsOf(key.phi).reduce(better), better);
    if (!position) return [best as Value];

    const { lanes } = this.body.shape;
    const bests = best && builder.splat(best, lanes);
    const keys = key ? finalsOf(key.phi) : [];
    const numbers = buildLaneNumbers(builder, this.body.shape, position);
    const pick = key?.isStrict ? 'umin' : 'smax';
    const candidates = this.positions.map((trips, copy) => {
      const iterations = builder.add(trips.final(), builder.add(numbers, copy * lanes));
      if (!bests) return iterations;
      const ties =
        key?.compare.opcode === 'fcmp' ? builder.fcmp('oeq', keys[copy], bests) : builder.icmp('eq', keys[copy], bests);
      return builder.select(builder.freeze(ties), iterations, builder.splat(none(position), lanes));
    });
    const all = candidates.reduce((a, b) => builder.intrinsic(pick, a.type, [a, b]));
    const winner = builder.named(
      'winner',
      builder.resize(builder.intrinsic(`vector.reduce.${pick}`, position, [all]), i64, true),
    );

    const inLanes = (phi: Instruction): Value => this.laneOf(finalsOf(phi), winner, builder);
    const results = new Map(payloads.filter(({ isDeferred }) => !isDeferred).map(({ phi }) => [phi, inLanes(phi)]));
    const first = key ? [key.compare.opcode === 'icmp' ? (best as Value) : inLanes(key.phi)] : [];
    const deferred = this.recompute(
      payloads.filter(({ isDeferred }) => isDeferred),
      winner,
      after,
    );
    return first.concat(payloads.map(({ phi }) => results.get(phi) ?? (deferred.get(phi) as Value)));
  }

  private keep(phi: Instruction): Carried {
    const { frame } = this.body;
    const start = this.body.once(phi, () => this.body.broadcast(frame.initial(phi)));
    const carried = frame.carry(start, nameAfter(phi, 'vec'));
    this.kept.set(phi, [...(this.kept.get(phi) ?? []), carried]);
    return carried;
  }

  /** Either of two that are equal. */
  private better(builder: Builder, key: Key, a: Value, b: Value): Value {
    if (key.compare.opcode === 'icmp') return builder.intrinsic(extremeName(key), a.type, [a, b]);
    return builder.select(builder.fcmp(key.isMaximum ? 'ogt' : 'olt', a, b), a, b);
  }

  /** If no iteration won, every lane still has the initial value. */
  private laneOf(vectors: readonly Value[], iteration: Value, builder: Builder): Value {
    const { frame, shape, chunk } = this.body;
    const place = builder.binary('urem', builder.sub(iteration, frame.first), chunk);
    const vector = vectors.reduce((earlier, later, copy) =>
      builder.select(builder.icmp('uge', place, copy * shape.lanes), later, earlier),
    );
    return builder.extractElement(vector, builder.and(place, shape.lanes - 1));
  }

  private recompute(payloads: readonly Payload[], winner: Value, after: Aftermath): Map<Instruction, Value> {
    if (payloads.length === 0) return new Map();
    const { builder } = after;
    const { body } = this;
    const [before, found, join] = [
      builder.block,
      after.addBlock('winner.found').block,
      after.addBlock('winner.done').block,
    ];
    builder.branch(builder.icmp('sge', winner, 0), found, join);
    builder.moveTo(found);
    const leaf = (value: Value): Value | undefined => {
      if (body.isInvariant(value)) return body.frame.invariant(value);
      return body.facts.control.isHeaderPhi(value) ? after.inductionAt(value as Instruction, winner) : undefined;
    };
    const fresh = payloads.map(({ value }) => rebuild(value, leaf, (copy) => builder.insert(copy)));
    builder.jump(join);
    builder.moveTo(join);
    return new Map(
      payloads.map(({ phi }, index) => {
        const ways = [
          { block: before, value: body.frame.initial(phi) },
          { block: found, value: fresh[index] },
        ];
        return [phi, joinValues(builder, nameAfter(phi, 'won'), ways)];
      }),
    );
  }
}

const none = (position: IntType): Value => intConstant(position, 1n << BigInt(position.bits - 1));

/** A scalar copy of what `value` is computed from, down to the values for which `leaf` has an answer. */
function rebuild(
  value: Value,
  leaf: (value: Value) => Value | undefined,
  insert: (copy: Instruction) => Value,
  built = new Map<Value, Value>(),
): Value {
  const known = built.get(value) ?? leaf(value);
  if (known || value.kind !== 'instruction') return known ?? value;
  const copy = value.copy(value.operands.map((operand) => rebuild(operand, leaf, insert, built)));
  copy.metadata = [];
  built.set(value, insert(copy));
  return built.get(value) as Value;
}
