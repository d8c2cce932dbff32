/** Seeded choices, for tests and the fuzzer. */
import { uniformBigInt } from 'pure-rand/distribution/uniformBigInt';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export class Random {
  private readonly generator;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // Neighbouring seeds start out alike.
    this.generator.jump();
  }

  /** From `low` to `high`, both included. */
  int(low: number, high: number): number {
    return uniformInt(this.generator, low, high);
  }

  bits(width: number): bigint {
    return uniformBigInt(this.generator, 0n, (1n << BigInt(width)) - 1n);
  }

  chance(probability: number): boolean {
    return this.int(0, 9999) < probability * 10_000;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.int(0, choices.length - 1)];
  }

  /** Each choice is a weight and a value. */
  weighted<T>(choices: readonly (readonly [number, T])[]): T {
    let rest = this.int(
      1,
      choices.reduce((sum, [weight]) => sum + weight, 0),
    );
    for (const [weight, value] of choices) {
      rest -= weight;
      if (rest <= 0) return value;
    }
    throw new RangeError('There is nothing to choose from');
  }

  shuffled<T>(items: readonly T[]): T[] {
    const rest = items.slice();
    return items.map(() => rest.splice(this.int(0, rest.length - 1), 1)[0]);
  }

  /** The bits of an integer at or beside a limit of its own width or a narrower one, or of a small one. */
  extremeInt(width: number): bigint {
    const power = 1n << BigInt(this.pick([width, width - 1, width - 1, width >> 1, Math.max((width >> 1) - 1, 0), 0]));
    const value = this.chance(0.25) ? BigInt(this.int(-2, width + 1)) : power + BigInt(this.int(-1, 1));
    return BigInt.asUintN(width, this.chance(0.2) ? -value : value);
  }

  /** A finite number on which rounding, truncating or converting may go wrong. */
  awkwardNumber(): number {
    const limit = 2 ** this.pick([7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64]);
    const magnitude = this.pick([0, 1, 0.5, 1.5, 2.5, 0.49999997, limit, limit - 1, limit - 0.5, 1e-40, 3e38, 1 / 3]);
    return this.chance(0.4) ? -magnitude : magnitude;
  }
}
