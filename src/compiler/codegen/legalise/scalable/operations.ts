/**
 * The generic operations on scalable vectors.
 *
 * The ordinary lane-wise ones keep their names, and work on all lanes. A mask is a predicate, whose bits between lanes
 * hold anything. These differ from their fixed forms:
 *
 *   widen.s, widen.u      the lower half of the lanes, or with any other `immediate` the upper
 *   sext                  of the low `immediate` bits of each lane
 *   conversions           between lanes of 32 and 64 bits, the narrow value is the low half of a 64-bit lane
 *   masked.*, gather,     each lane has `bytes` in memory, and a load extends as `signed` says. A gather has no
 *   scatter               pass-through: it clears the lanes that are off
 *   extract               only of a lane that every machine has
 */
export const Scalable = {
  /** An `i64`: `vscale` times `immediate`. */
  vscale: 'scalable.vscale',
  /** [start, step], both scalars. */
  index: 'scalable.index',
  /** [start, end]: the lanes for which `start + lane < end`, unsigned and without wrapping. */
  while: 'scalable.while',
  /** Every lane on, and the bits between them off. */
  all: 'scalable.all',
  /** The lanes before the first that is on. */
  before: 'scalable.before',
  /** Whether lane 0 is on, as a boolean. */
  first: 'scalable.first',
  /** How many lanes are on, as an `i64`. */
  count: 'scalable.count',
  /** [mask, vector]: the last lane that is on. */
  last: 'scalable.last',
  reverse: 'scalable.reverse',
  /** [mask, a, b]: the lanes of `a` from the first to the last that is on, then those of `b`. */
  splice: 'scalable.splice',
  /** [a, b]: their lower or upper halves interleaved; and the even or odd lanes of both. */
  zipLow: 'scalable.zip.low',
  zipHigh: 'scalable.zip.high',
  even: 'scalable.even',
  odd: 'scalable.odd',
  /** Signed division by 2 to the power of `immediate`. */
  divideByPower: 'scalable.sdiv.power',
  minimum: 'scalable.minimum',
  maximum: 'scalable.maximum',
  /** `gather` and `scatter` with unsigned 32-bit indices. */
  gatherUnsigned: 'scalable.gather.u',
  scatterUnsigned: 'scalable.scatter.u',
  /** [address]: loads `immediate` vectors whose lanes of `bytes` take turns in memory. `member` gives each. */
  loadMembers: 'scalable.load.members',
  member: 'scalable.member',
  /** [address, vector, …]. */
  storeMembers: 'scalable.store.members',
  /** [mask, vector]: the lanes that are on, combined as `llvm.vector.reduce.NAME` does. */
  reduce: (name: string) => `scalable.reduce.${name}` as const,
} as const;
