/** A variable that some iterations set and the others keep, whether that is written with selects or with branches. */
import { isAllOnes, isZero } from '../../../ir/constants';
import type { Block } from '../../../ir/function';
import { elementBits } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import { bothMasks } from '../widen/masks';
import type { Copy } from '../widen/values';
import type { CarriedValues } from './recipe';

export interface Condition {
  /** An `i1`, or a wider 0 or 1. */
  readonly value: Value;
  readonly holds: boolean;
}

export interface Assignment {
  /** All must be met. Each may be poison unless those before it are. */
  readonly conditions: readonly Condition[];
  readonly value: Value;
  /** The selects and phis that choose between it and the old value. */
  readonly merges: readonly Instruction[];
}

const MAX_NESTING = 4;

export function conjuncts(value: Value, holds: boolean, depth = 0): Condition[] {
  if (value.kind !== 'instruction' || depth === MAX_NESTING) return [{ value, holds }];
  const { opcode, operands } = value;
  if (opcode === 'xor' && isAllOnes(operands[1])) return conjuncts(operands[0], !holds, depth + 1);
  let parts: readonly Value[] = opcode === (holds ? 'and' : 'or') ? operands : [];
  if (opcode === 'select' && holds && isZero(operands[2])) parts = [operands[0], operands[1]];
  if (opcode === 'select' && !holds && isAllOnes(operands[1])) parts = [operands[0], operands[2]];
  return parts.length > 0 ? parts.flatMap((part) => conjuncts(part, holds, depth + 1)) : [{ value, holds }];
}

/** The conditions under which control goes from `top` to `to` by way of `from`, if there is only one such path. */
export function conditionsOnPath(top: Block, from: Block, to: Block, values: CarriedValues): Condition[] | undefined {
  const { control } = values;
  const { opcode, operands, targets } = from.terminator;
  if (control.forks(from) && opcode !== 'br') return undefined;
  const own = control.forks(from) ? conjuncts(operands[0], targets[0] === to) : [];
  if (control.leaderOf(from) === control.leaderOf(top)) return own;
  const [above, other] = control.leaderOf(from).predecessors;
  return other ? undefined : conditionsOnPath(top, above, control.leaderOf(from), values)?.concat(own);
}

export function assignmentTo(phi: Instruction, values: CarriedValues): Assignment | undefined {
  const { control, evolution } = values;
  const conditions: Condition[] = [];
  const merges: Instruction[] = [];
  for (let value = control.nextOf(phi); ; ) {
    const merge = asOpcode(value, 'select') ?? (control.isHeaderPhi(value) ? undefined : asOpcode(value, 'phi'));
    const choices = merge && control.has(merge) ? merge.operands.slice(merge.opcode === 'select' ? 1 : 0) : [];
    const [fresh, other] = choices.filter((choice) => choice !== phi);
    if (!merge || !fresh || other || !choices.includes(phi))
      return merges.length > 0 ? { conditions, value, merges } : undefined;
    const taken = choices.indexOf(fresh);
    const top = evolution.dominators.immediateDominator(merge.block) as Block;
    const own =
      merge.opcode === 'select'
        ? conjuncts(merge.operands[0], taken === 0)
        : conditionsOnPath(top, merge.incoming[taken], merge.block, values);
    if (!own) return undefined;
    conditions.push(...own);
    merges.push(merge);
    value = fresh;
  }
}

export function areSame(a: readonly Condition[], b: readonly Condition[]): boolean {
  const within = (some: readonly Condition[], all: readonly Condition[]): boolean =>
    some.every((one) => all.some(({ value, holds }) => value === one.value && holds === one.holds));
  return within(a, b) && within(b, a);
}

/** The lanes that meet them all. There is at least one condition. */
export function maskOfConditions(conditions: readonly Condition[], copy: Copy): Value {
  const { builder } = copy;
  return conditions
    .map(({ value, holds }) => (holds ? maskOfBit(value, copy) : builder.not(maskOfBit(value, copy))))
    .reduce((a, b) => bothMasks(builder, a, b) as Value);
}

/** The lanes in which a value of 0 or 1 is 1. */
export function maskOfBit(bit: Value, copy: Copy): Value {
  const { builder } = copy;
  const source = asOpcode(bit, 'zext')?.operands[0];
  if (source) return maskOfBit(source, copy);
  const bits = elementBits(bit.type);
  if (bits === 1) return copy.vector(bit);
  const [shifted, amount] = asOpcode(bit, 'lshr')?.operands ?? [];
  const isSign = amount?.kind === 'int' && Number(amount.bits) === bits - 1;
  return isSign ? builder.icmp('slt', copy.vector(shifted), 0) : builder.icmp('ne', copy.vector(bit), 0);
}
