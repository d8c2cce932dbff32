/** The `llvm.loop` hints on a loop's back edge. */

import { hasAttribute } from '../ir/attributes';
import { booleanConstant, intConstant } from '../ir/constants';
import { asInteger, asNode, attach, attachment, type Metadata, type MetadataNode } from '../ir/metadata/node';
import { isFromC } from '../ir/origin';
import { i32 } from '../ir/types';
import type { Instruction } from '../ir/values';
import type { Loop } from './loops';

/** By name, without `llvm.loop.`: `unroll.count` → 4. True is 1 and false 0; a hint without a value is 1. */
export type LoopHints = ReadonlyMap<string, number>;

export const LOOP_METADATA = 'llvm.loop';

/** Marks the copy of a loop that runs only when a test before it fails, such as one for its bounds checks. */
export const CHECKED_COPY = 'lanewise.checked';

/** The hints of a loop that later passes are to leave as it is, and say nothing of. */
export const settled = (loop: Loop): LoopHints => new Map([...hintsOf(loop), ['isvectorized', 1], [CHECKED_COPY, 1]]);

/** How many iterations of the loops around it an inner loop does side by side, after jamming or in lanes. */
export const ABREAST = 'lanewise.abreast';

export const abreastIn = (hints: LoopHints): number => hints.get(ABREAST) ?? 1;

/** The hints of a loop that now does `factor` times as many. */
export const withAbreast = (hints: LoopHints, factor: number): LoopHints =>
  new Map(hints).set(ABREAST, factor * abreastIn(hints));

const PREFIX = 'llvm.loop.';
/** The hints that LLVM writes with no value. */
const BARE_HINT = /^(mustprogress|disable_nonforced|(unroll|unroll_and_jam|licm_versioning)\.(.*disable|enable|full))$/;

/** A property that is not a number, such as the hints for a later loop, is no hint to us. */
function hintIn(property: Metadata): [name: string, value: number] | undefined {
  const [name, value, extra] = asNode(property)?.tag === '' ? (property as MetadataNode).operands : [];
  if (typeof name !== 'string' || !name.startsWith(PREFIX) || extra !== undefined) return undefined;
  const number = value === undefined ? 1n : asInteger(value)?.bits;
  return number === undefined ? undefined : [name.slice(PREFIX.length), Number(number)];
}

/** A loop's node starts with itself. Then come its first and last places in the source, and its properties. */
function propertiesOf(branch: Instruction): readonly Metadata[] {
  return attachment(branch, LOOP_METADATA)?.operands.slice(1) ?? [];
}

export function hintsOfBranch(branch: Instruction): LoopHints {
  return new Map(
    propertiesOf(branch)
      .map(hintIn)
      .filter((hint) => hint !== undefined),
  );
}

export function hintsOf({ latches }: Loop): LoopHints {
  if (latches.length === 1) return hintsOfBranch(latches[0].terminator);
  const all = latches.map((latch) => hintsOfBranch(latch.terminator));
  const hints = new Map(all.flatMap((each) => [...each]));
  // A promise about one back edge says nothing of the others.
  if (!all.every((each) => each.has('mustprogress'))) hints.delete('mustprogress');
  return hints;
}

/** Replaces the hints on a back edge, under a new identity. The loop keeps its places in the source. */
export function setHints(branch: Instruction, hints: LoopHints): void {
  const table = branch.block.parent.module.metadata;
  const old = propertiesOf(branch);
  const properties = [...hints].map(([name, value]) => {
    const same = old.find((property) => String(hintIn(property)) === String([name, value]));
    const operand = name.endsWith('.enable') ? booleanConstant(value !== 0) : intConstant(i32, value);
    return same ?? table.tuple(BARE_HINT.test(name) ? [PREFIX + name] : [PREFIX + name, operand]);
  });
  const operands = [...old.filter((operand) => asNode(operand)?.tag === 'DILocation'), ...properties];
  attach(branch, LOOP_METADATA, operands.length > 0 ? table.selfReferential(operands) : undefined);
}

/**
 * Whether an access depends on none such in another iteration. `#pragma omp simd` and `vectorize(assume_safety)` promise
 * that, by putting it in a group that the loop lists.
 */
export function isParallelIn({ latches }: Loop, access: Instruction): boolean {
  const own = attachment(access, 'llvm.access.group');
  const groups = own ? [own, ...own.operands] : [];
  return latches.every(({ terminator }) =>
    propertiesOf(terminator).some((property) => {
      const [name, ...listed] = asNode(property)?.operands ?? [];
      return name === `${PREFIX}parallel_accesses` && listed.some((group) => groups.includes(group));
    }),
  );
}

/** Whether the language promises that the loop ends, unless it does I/O or synchronises. */
export function mustProgress(loop: Loop): boolean {
  return hasAttribute(loop.header.parent.attributes, 'mustprogress') || hintsOf(loop).has('mustprogress');
}

/** Starts a sentence. C has no hints to show: it gets them from `#pragma clang loop` and from flags. */
export function describeHint({ latches }: Loop, name?: string): string {
  if (isFromC(latches[0].terminator.origin)) return 'A pragma or flag';
  return name ? `The llvm.loop.${name} hint` : 'An llvm.loop hint';
}
