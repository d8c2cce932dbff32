/** Questions about shuffle masks. Lanes of the second source follow those of the first, and -1 is any lane. */
import { range } from '../../ir/lists';

export type Mask = readonly number[];

export function maskOf(lanes: number, source: (lane: number) => number): number[] {
  return range(lanes).map(source);
}

/** Whether doing `pattern` gives every lane that `mask` asks for. */
export function matchesMask(mask: Mask, pattern: Mask): boolean {
  return mask.every((source, lane) => source < 0 || source === pattern[lane]);
}

export function isIdentityMask(mask: Mask): boolean {
  return mask.every((source, lane) => source < 0 || source === lane);
}

/** The lane that every lane takes, if there is one. */
export function splatLane(mask: Mask): number | undefined {
  const first = mask.find((source) => source >= 0);
  return mask.every((source) => source < 0 || source === first) ? first : undefined;
}

/** The mask for the sources exchanged. */
export function commuteMask(mask: Mask): number[] {
  return mask.map((source) => (source < 0 ? source : (source + mask.length) % (2 * mask.length)));
}

/** The same shuffle on lanes `factor` times narrower. */
export function narrowMask(mask: Mask, factor: number): number[] {
  return mask.flatMap((source) => maskOf(factor, (part) => (source < 0 ? -1 : source * factor + part)));
}

/** The same shuffle on lanes `factor` times wider, if it moves them whole. */
export function widenMask(mask: Mask, factor: number): number[] | undefined {
  const wide = new Array<number>(mask.length / factor).fill(-1);
  for (let lane = 0; lane < mask.length; lane++) {
    if (mask[lane] < 0) continue;
    const group = Math.floor(lane / factor);
    const source = Math.floor(mask[lane] / factor);
    if (mask[lane] % factor !== lane % factor || (wide[group] >= 0 && wide[group] !== source)) return undefined;
    wide[group] = source;
  }
  return wide;
}
