/** The simulator fills the bits that hold no value with noise, so that wrong code shows. A reader is spared them. */
import { NOISE } from '../../compiler/exec/machine/registers';
import { intType } from '../../compiler/ir/types';
import { bitsOf, join } from './register-views';
import type { Held } from './watcher';

/** A register's own number is mixed into the lowest byte. */
const isNoiseWord = (word: bigint) => BigInt.asUintN(32, word ^ NOISE) >> 8n === 0n;

/** Marks the lanes of noise, and cuts a scalar down to the bits that lie below some. */
export function withoutNoise(held: Held): Held {
  const { type, lanes, addresses } = held;
  const bits = bitsOf(type);
  const whole = join({ stride: bits }, lanes);
  if (addresses || bits * lanes.length < 32 || (lanes.length > 1 && bits === 1)) return held;
  if (lanes.length === 1 && !isNoiseWord(whole)) {
    const width = [8, 16, 32].find(
      (each) => bits - each >= 24 && whole >> BigInt(each) === BigInt.asUintN(bits - each, NOISE),
    );
    if (width) return { ...held, type: intType(width), lanes: [BigInt.asUintN(width, whole)] };
  }
  const isNoise = (lane: number) => isNoiseWord(whole >> BigInt(32 * Math.floor((lane * bits) / 32)));
  return { ...held, noise: lanes.map((_, lane) => isNoise(lane)) };
}
