/**
 * What a permute becomes when some of its operands are swapped. Nothing is listed by hand: the wanted movement of bytes
 * is worked out, and looked up among the machine's own permutes.
 */

import { type Mask, maskOf } from '../../../codegen/select/shuffle-masks';
import { range } from '../../../ir/lists';
import { listNativePermutes, type NativePermute, xxswapd } from '../rows/permute';
import { type Member, movesOf, type Use } from './web';

/** Sets of a permute's operands, as bits. */
export const FIRST = 1;
export const SECOND = 2;
export const RESULT = 4;

/** A permute without reference to a program: a mask in bytes over one or two sources. */
export interface Movement {
  readonly mask: Mask;
  /** For each source, whether its halves are equal. */
  readonly symmetric: readonly boolean[];
}

export interface Form {
  readonly native: NativePermute;
  /** Which source each of its inputs is. */
  readonly inputs: readonly number[];
}

/** The distinct vectors that a permute takes bytes from. */
export function sourcesOf({ inputs: [first, second] }: Member): Use[] {
  return second && second.source !== first.source ? [first, second] : [first];
}

export function movementOf(permute: Member): Movement {
  const symmetric = sourcesOf(permute).map(({ source }) => source.root.isSymmetric);
  const mask = (movesOf(permute) ?? []).map((byte) => byte % (16 * symmetric.length));
  return { mask, symmetric };
}

const isSameByte = ({ symmetric }: Movement, a: number, b: number): boolean =>
  a === b || (symmetric[a >> 4] && (a ^ b) === 8);

export function hasEqualHalves(movement: Movement): boolean {
  return movement.mask.every((byte, index) => isSameByte(movement, byte, movement.mask[index ^ 8]));
}

/** The mask that does the same when the operands in `swapped` have their halves exchanged. */
export function swappedMask({ mask }: Movement, swapped: number): number[] {
  return maskOf(16, (index) => {
    const byte = mask[swapped & RESULT ? index ^ 8 : index];
    return swapped & (byte < 16 ? FIRST : SECOND) ? byte ^ 8 : byte;
  });
}

let natives: readonly NativePermute[] | undefined;

const arrangements = [
  [0, 1],
  [1, 0],
  [0, 0],
  [1, 1],
];

function findForm(movement: Movement, swapped: number): Form | undefined {
  natives ??= listNativePermutes().filter(({ row }) => !row.power9 && row !== xxswapd);
  const wanted = swappedMask(movement, swapped);
  // That would be a swap by another name.
  if (wanted.every((byte, index) => byte === (wanted[0] & 16) + (index ^ 8))) return undefined;
  for (const native of natives) {
    for (const inputs of arrangements) {
      if (
        native.mask.every((byte, index) => isSameByte(movement, wanted[index], 16 * inputs[byte >> 4] + (byte & 15)))
      ) {
        return { native, inputs: inputs.slice(0, native.sources).map((source) => source % movement.symmetric.length) };
      }
    }
  }
  return undefined;
}

export interface Freedom {
  /** By the set of swapped operands: one instruction that does it, other than `vperm`. */
  readonly forms: readonly (Form | undefined)[];
  /** Disjoint sets of operands. Each may be swapped as a whole at no cost, whatever happens to the others. */
  readonly free: readonly number[];
  /** The remaining operands, which only `vperm` can swap. */
  readonly rest: number;
}

function findFreedom(movement: Movement): Freedom {
  const forms = range(8).map((swapped) => findForm(movement, swapped));
  const free: number[] = [];
  let reachable = [0];
  let rest = FIRST | RESULT | (movement.symmetric.length > 1 ? SECOND : 0);
  for (const set of [FIRST, SECOND, RESULT, FIRST | SECOND, FIRST | RESULT, SECOND | RESULT, FIRST | SECOND | RESULT]) {
    if ((set & rest) !== set || !reachable.every((swapped) => forms[swapped | set])) continue;
    free.push(set);
    reachable = reachable.concat(reachable.map((swapped) => swapped | set));
    rest &= ~set;
  }
  return { forms, free, rest };
}

const MAX_REMEMBERED = 5000;
const freedoms = new Map<string, Freedom>();

export function freedomOf(movement: Movement): Freedom {
  if (freedoms.size > MAX_REMEMBERED) freedoms.clear();
  const key = String.fromCharCode(...movement.mask, ...movement.symmetric.map(Number));
  if (!freedoms.has(key)) freedoms.set(key, findFreedom(movement));
  return freedoms.get(key) as Freedom;
}
