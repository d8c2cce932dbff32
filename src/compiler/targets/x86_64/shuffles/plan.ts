/** A shuffle's plan is a small graph of instructions. Masks here count bytes: those of `y` follow those of `x`. */
import { joinLanes } from '../../../codegen/lanes';
import { vectorOf } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Input, Selector } from '../../../codegen/rules';
import { type Mask, maskOf } from '../../../codegen/select/shuffle-masks';
import { processors } from '../processors';
import type { VectorFamily } from '../rows/vector-family';
import type { Source, Unit } from '../rules/unit';

export type ShuffleTree =
  | { readonly kind: 'source'; readonly index: 0 | 1; readonly isZero: boolean }
  | { readonly kind: 'constant'; readonly lanes: readonly number[]; readonly laneBits: number }
  | Step;

interface Step {
  readonly kind: 'step';
  readonly unit: Unit;
  readonly family: VectorFamily;
  /** A number is an immediate. */
  readonly inputs: readonly (ShuffleTree | number)[];
}

/** What plans are made for: the width of the vectors, and whether to prefer the float forms of instructions. */
export interface Setting {
  readonly unit: Unit;
  readonly isFloat: boolean;
}

/** A loop loads its constants once, but they take registers. */
const CONSTANT_COST = 0.6;
export const HALF = 16;

export function step(unit: Unit, family: VectorFamily, ...inputs: (ShuffleTree | number)[]): ShuffleTree {
  return { kind: 'step', unit, family, inputs };
}

export function constant(lanes: readonly number[], laneBits = 8): ShuffleTree {
  return { kind: 'constant', lanes, laneBits };
}

export function isZeroSource(plan: ShuffleTree): boolean {
  return plan.kind === 'source' && plan.isZero;
}

function costOf(plan: ShuffleTree | number, counted = new Set<ShuffleTree>()): number {
  if (typeof plan === 'number' || plan.kind === 'source' || counted.has(plan)) return 0;
  counted.add(plan);
  if (plan.kind === 'constant') return CONSTANT_COST;
  const own = processors[0].costOf(plan.unit.row(plan.family));
  return plan.inputs.reduce<number>((sum, input) => sum + costOf(input, counted), own);
}

/** The first of the cheapest. There must be one. */
export function cheapest(candidates: readonly (ShuffleTree | undefined)[]): ShuffleTree {
  return candidates.filter((plan) => plan !== undefined).reduce((a, b) => (costOf(b) < costOf(a) ? b : a));
}

export function emitPlan(m: Selector, root: ShuffleTree, sources: readonly Source[]): Source {
  const emitted = new Map<ShuffleTree, Reg>();
  const emit = (plan: ShuffleTree): Source => {
    if (plan.kind === 'source') return sources[plan.index];
    const reg = emitted.get(plan) ?? emitAnew(plan);
    emitted.set(plan, reg);
    return reg;
  };
  const emitAnew = (plan: Exclude<ShuffleTree, { kind: 'source' }>): Reg => {
    if (plan.kind === 'constant') {
      const type = vectorOf(plan.lanes.length * plan.laneBits, plan.laneBits);
      return m.constant(type, joinLanes(plan.lanes.map(BigInt), plan.laneBits));
    }
    const inputs = plan.inputs.map((input): Input => (typeof input === 'number' ? input : emit(input)));
    return plan.unit.emit(m, plan.family, ...inputs);
  };
  return emit(root);
}

/** How many instructions read a source. A load is folded only if there is just one. */
export function countReads(plan: ShuffleTree | number, index: number, seen = new Set<ShuffleTree>()): number {
  if (typeof plan === 'number' || plan.kind === 'constant') return 0;
  if (plan.kind === 'source') return plan.index === index ? 1 : 0;
  if (seen.has(plan)) return 0;
  seen.add(plan);
  return plan.inputs.reduce<number>((sum, input) => sum + countReads(input, index, seen), 0);
}

/** Which 128-bit half a byte is in: 0 and 1 are `x`'s, and for 256 bits, 2 and 3 are `y`'s. */
export const halfOf = (byte: number): number => Math.floor(byte / HALF);

export function staysInHalves(mask: Mask): boolean {
  return mask.every((source, byte) => source < 0 || halfOf(source % mask.length) === halfOf(byte));
}

/** The 128-bit shuffle that `mask` does in each of its halves, if there is one. */
export function repeatedHalf(mask: Mask): Mask | undefined {
  if (mask.length === HALF) return mask;
  if (!staysInHalves(mask)) return undefined;
  const half = maskOf(HALF, () => -1);
  for (const [byte, source] of mask.entries()) {
    if (source < 0) continue;
    const local = (source % HALF) + (source < mask.length ? 0 : HALF);
    if (half[byte % HALF] >= 0 && half[byte % HALF] !== local) return undefined;
    half[byte % HALF] = local;
  }
  return half;
}

/** The mask of `size` bytes that does `half` in each 128 bits. */
export function inEveryHalf(half: Mask, size: number): Mask {
  return maskOf(size, (byte) => {
    const local = half[byte % HALF];
    return local < 0 ? -1 : (local % HALF) + halfOf(byte) * HALF + (local < HALF ? 0 : size);
  });
}

/** The distinct groups of `bytes` that a mask reads, in ascending order. */
export function groupsRead(mask: Mask, bytes: number): number[] {
  const groups = mask.filter((source) => source >= 0).map((source) => Math.floor(source / bytes));
  return [...new Set(groups)].sort((a, b) => a - b);
}

/** What is left to do after a shuffle that gives `done`, if that keeps every byte that `mask` wants. */
export function remainder(mask: Mask, done: Mask): Mask | undefined {
  const rest = mask.map((source, byte) => {
    if (source < 0) return -1;
    const nearby = done[byte] === source ? byte : done.indexOf(source, halfOf(byte) * HALF);
    return nearby >= 0 ? nearby : done.indexOf(source);
  });
  return rest.every((source, byte) => source >= 0 || mask[byte] < 0) ? rest : undefined;
}
