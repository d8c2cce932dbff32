/** The chain of instructions by which a header phi gathers values, in an operation whose order does not matter. */

import type { Evolution } from '../../../analysis/induction';
import { limitsOf } from '../../../analysis/induction/expression';
import { maxValue, minValue } from '../../../ir/arithmetic';
import type { Builder } from '../../../ir/builder';
import { floatConstant, intConstant, isZero } from '../../../ir/constants';
import { intrinsicName } from '../../../ir/intrinsics';
import { Flag } from '../../../ir/opcodes';
import type { FloatType, IntType, Type } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import type { Control } from '../analyse/control';
import type { CarriedValues } from './recipe';

/**
 * Each is the name of an `llvm.vector.reduce`, but for a value that some iterations set: `flag` to an invariant,
 * and `last index` to a rising counter.
 */
export type ReductionKind =
  | 'add'
  | 'mul'
  | 'and'
  | 'or'
  | 'xor'
  | 'smin'
  | 'smax'
  | 'umin'
  | 'umax'
  | 'fadd'
  | 'fmul'
  | 'fmin'
  | 'fmax'
  | 'flag'
  | 'last index';

const kinds: ReadonlyMap<string, ReductionKind> = new Map([
  ...(['add', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax', 'fadd', 'fmul'] as const).map(
    (kind) => [kind, kind] as const,
  ),
  ['sub', 'add'],
  ['fsub', 'fadd'],
  ['fmuladd', 'fadd'],
  ['minnum', 'fmin'],
  ['maxnum', 'fmax'],
]);

/** One step of a reduction that is a plain sequence of steps. It counts in the lanes where its block runs. */
export interface Step {
  readonly update: Instruction;
  /** What it gathers. For `llvm.fmuladd`, the first factor. */
  readonly term: Value;
  /** The condition of a select that keeps the step or skips it. */
  readonly guard?: { readonly condition: Value; readonly holds: boolean };
}

export interface Reduction {
  readonly phi: Instruction;
  readonly next: Instruction;
  readonly kind: ReductionKind;
  /** Every instruction that holds a running value. */
  readonly chain: ReadonlySet<Instruction>;
  /** The float operations that lack `reassoc`. */
  readonly strict: readonly Instruction[];
  readonly steps: readonly Step[] | undefined;
  /** For a `flag` or a `last index`. */
  readonly setTo: Value | undefined;
}

/** Gives the instruction that breaks the pattern, if it is no reduction. */
export function findReduction(phi: Instruction, values: CarriedValues): Reduction | Instruction {
  const { control } = values;
  const chain = new Set([phi]);
  for (const link of chain) {
    for (const user of link.users()) {
      if (user === phi || !control.has(user)) continue;
      if (user.type !== phi.type || control.isHeaderPhi(user)) return user;
      chain.add(user);
    }
  }
  return classifyChain(phi, chain, values);
}

/** The same for the given running values, whatever else uses them. */
export function classifyChain(
  phi: Instruction,
  chain: ReadonlySet<Instruction>,
  { control, evolution }: CarriedValues,
): Reduction | Instruction {
  const next = control.nextOf(phi);
  if (next.kind !== 'instruction' || !chain.has(next)) return phi;

  const isRunning = (value: Value): boolean => value.kind === 'instruction' && chain.has(value);
  let kind: ReductionKind | undefined;
  let setTo: Value | undefined;
  const strict: Instruction[] = [];
  for (const link of chain) {
    if (link === phi) continue;
    if (link.type !== phi.type || control.isHeaderPhi(link)) return link;
    let own: ReductionKind | undefined;
    if (link.opcode === 'phi' || link.opcode === 'select') {
      if (link.opcode === 'select' && isRunning(link.operands[0])) return link;
      const others = link.operands.slice(link.opcode === 'select' ? 1 : 0).filter((choice) => !isRunning(choice));
      if (others.length === 0) continue;
      setTo ??= others[0];
      if (phi.type.kind !== 'int' || others.some((other) => other !== setTo)) return link;
      if (evolution.invarianceIn(control.loop).isInvariant(setTo)) own = 'flag';
      else if (isRisingCounter(setTo, control, evolution)) own = 'last index';
    } else {
      const name = intrinsicName(link) ?? link.opcode;
      const running = link.operands.flatMap((operand, index) => (isRunning(operand) ? [index] : []));
      const onlyPlace = name === 'fmuladd' ? 2 : name.endsWith('sub') ? 0 : running[0];
      own = running.length === 1 && running[0] === onlyPlace ? kinds.get(name) : undefined;
      if ((own === 'fadd' || own === 'fmul') && !link.has(Flag.reassoc)) strict.push(link);
    }
    if (!own || (kind && kind !== own)) return link;
    kind = own;
  }
  if (!kind) return phi;
  return { phi, next, kind, chain, strict, setTo, steps: setTo ? undefined : stepsOf(phi, next, isRunning) };
}

/** Its latest value is then its greatest, and the least number of its type is free to mean "never set". */
function isRisingCounter(value: Value, { loop, header }: Control, evolution: Evolution): boolean {
  const counter = evolution.split(evolution.exact(value, true, header), loop);
  const { min } = limitsOf({ bits: evolution.bitsOf(value), signed: true });
  return (
    !!counter && (counter.step.constant ?? 0n) > 0n && evolution.boundsAt(header).isAtLeast(counter.start, min + 1n)
  );
}

function stepsOf(phi: Instruction, next: Instruction, isRunning: (value: Value) => boolean): Step[] | undefined {
  const isMerge = (value: Value): boolean => !!(asOpcode(value, 'phi') ?? asOpcode(value, 'select'));
  const before = (update: Value): Value | undefined =>
    update.kind === 'instruction' && !isMerge(update) ? update.operands.find(isRunning) : undefined;
  const steps: Step[] = [];
  for (let link = next; link !== phi; ) {
    let update = link;
    let guard: Step['guard'];
    if (isMerge(link)) {
      const choices = link.operands.slice(link.opcode === 'select' ? 1 : 0);
      const taken = choices.findIndex((choice) =>
        choices.every((other) => other === choice || other === before(choice)),
      );
      if (taken < 0 || !before(choices[taken])) return undefined;
      update = choices[taken] as Instruction;
      if (link.opcode === 'select') {
        if (update.block !== link.block || choices[0] === choices[1]) return undefined;
        guard = { condition: link.operands[0], holds: taken === 0 };
      } else {
        const runsWhenChosen = link.incoming[taken] === update.block && update.block.successors.length === 1;
        if (!runsWhenChosen || choices.lastIndexOf(update) !== taken) return undefined;
      }
    }
    let term = update.operands.find((operand) => !isRunning(operand)) as Value;
    // Adding zero is skipping the step.
    const choice = update.opcode === 'add' && !guard ? asOpcode(term, 'select')?.operands : undefined;
    if (choice && (isZero(choice[1]) || isZero(choice[2]))) {
      guard = { condition: choice[0], holds: isZero(choice[2]) };
      term = choice[guard.holds ? 1 : 2];
    }
    steps.push({ update, term, ...(guard && { guard }) });
    link = before(update) as Instruction;
  }
  return steps.reverse();
}

/** Whether gathering a value twice does no harm. */
export function isIdempotent(kind: ReductionKind): boolean {
  return !['add', 'xor', 'mul', 'fadd', 'fmul', 'last index'].includes(kind);
}

/** For any kind but `flag`, `fmin` and `fmax`. */
export function identityOf(kind: ReductionKind, type: Type): Value {
  const { bits } = type as IntType | FloatType;
  if (kind === 'fadd') return floatConstant(type as FloatType, 1n << BigInt(bits - 1));
  if (kind === 'fmul') return floatConstant(type as FloatType, bits === 32 ? 0x3f800000n : 0x3ff0000000000000n);
  if (kind === 'smax' || kind === 'last index') return intConstant(type as IntType, minValue(bits, true));
  if (kind === 'smin' || kind === 'umin' || kind === 'and')
    return intConstant(type as IntType, maxValue(bits, kind === 'smin'));
  return intConstant(type as IntType, kind === 'mul' ? 1 : 0);
}

/** Flags such as `nnan` hold of the scalar order only. */
export function flagsOf(kind: ReductionKind): number {
  return kind === 'fadd' || kind === 'fmul' ? Flag.reassoc : 0;
}

export function combine(builder: Builder, kind: ReductionKind, a: Value, b: Value): Value {
  if (kind === 'last index') return builder.intrinsic('smax', a.type, [a, b]);
  if (kind === 'fmin' || kind === 'fmax') return builder.intrinsic(`${kind.slice(1)}num`, a.type, [a, b]);
  if (kind === 'smin' || kind === 'smax' || kind === 'umin' || kind === 'umax')
    return builder.intrinsic(kind, a.type, [a, b]);
  return builder.binary(kind === 'flag' ? 'or' : kind, a, b, flagsOf(kind));
}
