/** Views of a register's bits as lanes, for rows' semantics and for constants. Lane 0 is the least significant. */

export function splitLanes(value: bigint, laneBits: number, lanes: number): bigint[] {
  const result = new Array<bigint>(lanes);
  const width = BigInt(laneBits);
  let rest = value;
  for (let lane = 0; lane < lanes; lane++) {
    result[lane] = BigInt.asUintN(laneBits, rest);
    rest >>= width;
  }
  return result;
}

export function signedLanes(value: bigint, laneBits: number, lanes: number): bigint[] {
  return splitLanes(value, laneBits, lanes).map((lane) => BigInt.asIntN(laneBits, lane));
}

/** Wraps each lane to `laneBits`. */
export function joinLanes(lanes: readonly bigint[], laneBits: number): bigint {
  const width = BigInt(laneBits);
  return lanes.reduceRight((joined, lane) => (joined << width) | BigInt.asUintN(laneBits, lane), 0n);
}

export function repeatLane(lane: bigint, laneBits: number, lanes: number): bigint {
  const width = BigInt(laneBits);
  const total = laneBits * lanes;
  let repeated = BigInt.asUintN(laneBits, lane);
  for (let done = width; done < total; done *= 2n) repeated |= repeated << done;
  return BigInt.asUintN(total, repeated);
}

/** The value that every lane has, if they agree. */
export function uniformLane(value: bigint, laneBits: number, lanes: number): bigint | undefined {
  const first = BigInt.asUintN(laneBits, value);
  return repeatLane(first, laneBits, lanes) === value ? first : undefined;
}

export interface LaneView {
  readonly bits: number;
  readonly signed: boolean;
}

/** Applies `compute` to the lanes at each position of `inputs`, which are `totalBits` wide. */
export function mapLanes(
  { bits, signed }: LaneView,
  totalBits: number,
  inputs: readonly bigint[],
  compute: (...lanes: bigint[]) => bigint,
): bigint {
  const split = inputs.map((input) => (signed ? signedLanes : splitLanes)(input, bits, totalBits / bits));
  return joinLanes(
    split[0].map((_, lane) => compute(...split.map((lanes) => lanes[lane]))),
    bits,
  );
}

export function saturate({ bits, signed }: LaneView, value: bigint): bigint {
  const high = (1n << BigInt(signed ? bits - 1 : bits)) - 1n;
  const low = signed ? -high - 1n : 0n;
  return value > high ? high : value < low ? low : value;
}

/** The pattern of a `float` or `double` that is 2 to the power of `exponent`. */
export function powerOfTwoBits(laneBits: number, exponent: number): bigint {
  return laneBits === 32 ? BigInt(127 + exponent) << 23n : BigInt(1023 + exponent) << 52n;
}
