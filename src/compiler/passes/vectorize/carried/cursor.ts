/**
 * A position that only some iterations advance, and that only says where they load or store.
 *
 *   if (a[i] > 0) d[count++] = a[i];
 *
 * It stays a scalar, and moves on by the number of such lanes. Their elements are neighbours in memory.
 */
import { accessedLocation } from '../../../analysis/aliasing';
import type { Expr } from '../../../analysis/induction';
import { unsignedRange } from '../../../analysis/known-bits';
import { isSpeculatable } from '../../../ir/effects';
import { Flag } from '../../../ir/opcodes';
import { mention } from '../../../ir/printer';
import { type IntType, i32, i64 } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import { buildMaskBits } from '../widen/masks';
import type { Copy } from '../widen/values';
import { areSame, assignmentTo, type Condition, conditionsOnPath, maskOfConditions } from './assignment';
import type { CarriedRecipe, CarriedValues } from './recipe';

export interface CursorAddress {
  /** In the first iteration, as an offset from `base`. */
  readonly start: Expr;
  readonly base: Value;
  /** What it would be if the cursor were zero. */
  readonly atZero: Expr;
  /** How an integer cursor is extended. */
  readonly signed: boolean;
}

export interface Cursor {
  readonly phi: Instruction;
  /** Under which it advances. */
  readonly conditions: readonly Condition[];
  readonly accesses: ReadonlyMap<Instruction, CursorAddress>;
  /** Whether every iteration stores, so that what the last one left is not overwritten. */
  readonly storesAlways: boolean;
}

interface Advance {
  readonly conditions: readonly Condition[];
  readonly update: Instruction;
  /** In bytes, for a pointer. */
  readonly step: bigint;
}

function advanceOf(phi: Instruction, values: CarriedValues): Advance | undefined {
  const { control, evolution } = values;
  const assignment = assignmentTo(phi, values);
  const update = assignment?.value ?? control.nextOf(phi);
  if (update.kind !== 'instruction' || !update.operands.includes(phi)) return undefined;
  const moved = evolution.of(update, control.header).minus(evolution.opaque(phi, 'modular'));
  if (assignment)
    return moved.constant ? { conditions: assignment.conditions, update, step: moved.constant } : undefined;
  // `count += condition`
  const flag = update.operands.find((operand) => operand !== phi);
  const isSum = update.operands.length === 2 && (update.opcode === 'add' || update.opcode === 'getelementptr');
  if (
    !isSum ||
    flag?.kind !== 'instruction' ||
    flag.type.kind !== 'int' ||
    flag.type.bits === 1 ||
    unsignedRange(flag).max > 1n
  )
    return undefined;
  const step = update.elementType ? BigInt(evolution.layout.allocSize(update.elementType)) : 1n;
  return { conditions: [{ value: flag, holds: true }], update, step };
}

/** Undefined unless the access moves by one element whenever the cursor does. */
function addressOf(
  access: Instruction,
  phi: Instruction,
  { update, step }: Advance,
  values: CarriedValues,
): CursorAddress | undefined {
  const { control, evolution } = values;
  const { header, loop } = control;
  const { pointer, size = 0 } = accessedLocation(access);
  const first = control.firstOf(phi);
  const isIndex = phi.type.kind === 'int';
  if (!first || step !== BigInt(isIndex ? 1 : size)) return undefined;
  const { max } = evolution.tripCount(loop);
  const bits = evolution.bitsOf(phi);
  const staysSmall = first.kind === 'int' && max !== undefined && first.bits + max < 1n << BigInt(bits - 1);
  for (const signed of isIndex ? [true, false] : [false]) {
    const neverWraps = bits === evolution.bitsOf(pointer) || staysSmall || update.has(signed ? Flag.nsw : Flag.nuw);
    const scale = BigInt(isIndex ? size : 1);
    const atZero = evolution
      .of(pointer, header)
      .minus(evolution.opaque(phi, signed ? 'signed' : 'unsigned').times(scale));
    if (!neverWraps || atZero.some((atom) => evolution.varies(atom, loop))) continue;
    const start = atZero.plus(
      (isIndex ? evolution.exact(first, signed, header) : evolution.of(first, header)).times(scale),
    );
    return { start, base: evolution.baseOf(isIndex ? pointer : first, header), atZero, signed };
  }
  return undefined;
}

export function maskOfCursor(cursor: Cursor, copy: Copy): Value {
  return copy.body.once(`${cursor.phi.id} advances ${copy.index}`, () => maskOfConditions(cursor.conditions, copy));
}

export function matchCursor(phi: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  const { control } = values;
  const advance = phi.type.kind === 'float' ? undefined : advanceOf(phi, values);
  if (!advance?.conditions.length) return undefined;
  const { conditions, step } = advance;
  const cycle = values.cycleOf(phi);
  if (conditions.some(({ value }) => cycle.has(value as Instruction))) return undefined;

  const partial = new Set(cycle);
  const accesses = new Map<Instruction, CursorAddress>();
  let storesAlways = false;
  for (const link of partial) {
    for (const user of link.users().filter((user) => control.has(user) && !cycle.has(user))) {
      if (user.opcode !== 'load' && user.opcode !== 'store') {
        if (user.opcode === 'phi' || !isSpeculatable(user)) return undefined;
        partial.add(user);
        continue;
      }
      const leader = control.leaderOf(user.block);
      const [from, other] = leader.predecessors;
      const isAlways = leader === control.header;
      const own = isAlways || other ? undefined : conditionsOnPath(control.header, from, leader, values);
      // Without a branch, what is not kept is overwritten by the next iteration.
      const isOverwritten = isAlways && user.opcode === 'store' && control.loop.exitingBlocks().length === 1;
      const address = addressOf(user, phi, advance, values);
      if (!address || !(isOverwritten || (own && areSame(own, conditions)))) return undefined;
      if (user.opcode === 'store' && user.operands[0] === link) return undefined;
      storesAlways ||= isOverwritten;
      accesses.set(user, address);
    }
  }
  if (accesses.size === 0) return undefined;

  const cursor = { phi, conditions, accesses, storesAlways };
  const stores = [...accesses.keys()].some(({ opcode }) => opcode === 'store');
  return {
    phis: [phi],
    name: stores ? 'compress' : 'expand',
    explanation: `The lanes that advance ${mention(phi)} are ${stores ? 'packed together and stored' : 'loaded as neighbours and spread out'} at once.`,
    inputs: conditions.map(({ value }) => value),
    partial,
    laneTypes: [],
    cursor,
    widen({ frame }) {
      const carried = frame.carry(frame.initial(phi), phi.name);
      let position = carried.value;
      return {
        vector: () => position,
        update(copy) {
          const { builder } = copy;
          const bits = buildMaskBits(builder, maskOfCursor(cursor, copy));
          const word = (bits.type as IntType).bits < 32 ? builder.cast('zext', bits, i32) : bits;
          const count = builder.intrinsic('ctpop', word.type, [word]);
          const moved = builder.mul(builder.resize(count, phi.type.kind === 'int' ? phi.type : i64, false), step);
          position = phi.type.kind === 'int' ? builder.add(position, moved) : builder.offset(position, moved);
          if (copy.isLast) carried.close(position);
        },
        resume: () => [carried.final()],
      };
    },
  };
}
