/** Hashes that stay small integers, as keys of maps. */

export function mixHash(hash: number, part: number): number {
  return (Math.imul(hash, 92821) + part) & 0x3fffffff;
}

export const HASH_MODULUS = 1_000_000_007;

/** The remainder by `HASH_MODULUS`. */
export function hashBigint(value: bigint): number {
  return Number(value % 1_000_000_007n);
}
