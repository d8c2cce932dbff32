/**
 * The operations of generic machine code, which targets write rules for.
 *
 * A rule is keyed by the result's type, or by the first input's where the comment says "by input". Each target needs
 * rules for those marked *required*, on every type that they apply to. Without a rule for any other, the legaliser
 * builds it from simpler ones: by halves if it is wider than 128 bits, and lane by lane as a last resort. Fixed and
 * scalable vectors share every operation that does not list lanes.
 *
 * A boolean is an `i32` that is 0 or 1. A mask is a predicate with as many lanes as the vector that it governs, or, as
 * `Target.masks` says, an integer vector of that one's shape whose lanes are 0 or -1. An address has `pointerBits`.
 * Where words have 32 bits no value is an `i64`, though vectors still have lanes of that width.
 * Lanes past the end of a short IR vector hold anything, so no vector operation may trap.
 */
import type { Saturation } from '../../analysis/idioms';
import { powerOfTwoBits } from '../lanes';

export type Operation =
  // Handled by the selector itself. `bitcast` between an integer and a float scalar is the exception: it is *required*.
  | 'undefined'
  | 'phi'
  | 'register'
  | 'trunc'
  | 'half.low'
  // The other result of its input, which is an operation that has two.
  | 'second'
  // An empty `asm`. It gives back its input, if it has one, and nothing is known of the result.
  | 'barrier'
  // Any other `asm`, which has a `row` of its own, and its output number `immediate`.
  | 'asm'
  | 'asm.output'
  | 'bitcast'

  // *Required* for every type. `bits` is the whole register's pattern.
  | 'constant'
  // *Required*: the address of `symbol`; of the thread's own `symbol`; of `slot`.
  | 'symbol'
  | 'symbol.thread'
  | 'slot'

  // *Required* for scalars and vectors.
  | 'add'
  | 'sub'
  | 'and'
  | 'or'
  | 'xor'
  | 'fadd'
  | 'fsub'
  | 'fmul'
  | 'fdiv'
  | 'sqrt'
  // *Required* for scalars. A shift's amount has the type of its value; past the width, the result is unspecified.
  | 'mul'
  | 'sdiv'
  | 'udiv'
  | 'shl'
  | 'lshr'
  | 'ashr'
  // The high half of the product. *Required* for a word.
  | 'mulh.s'
  | 'mulh.u'
  // The rounded product of signed fractions, whose point follows the sign bit. -1 times -1 wraps.
  | 'mul.fraction'
  // Signed division by 2 to the power of `immediate`.
  | 'sdiv.power'
  // Vector shifts by `immediate`, and by an `i32` input.
  | 'shl.immediate'
  | 'lshr.immediate'
  | 'ashr.immediate'
  | 'shl.uniform'
  | 'lshr.uniform'
  | 'ashr.uniform'
  // As LLVM's. Counts of zero give the width. `rotl` takes its amount modulo the width. `abd` is |a - b|.
  | 'srem'
  | 'urem'
  | 'abs'
  | 'smin'
  | 'smax'
  | 'umin'
  | 'umax'
  | 'ctpop'
  | 'ctlz'
  | 'cttz'
  | 'bswap'
  | 'rotl'
  // Expanded before legalising, where the type has no rule.
  | 'bitreverse'
  | 'sadd.sat'
  | 'uadd.sat'
  | 'ssub.sat'
  | 'usub.sat'
  | 'abd.s'
  | 'abd.u'
  | 'avg.floor.s'
  | 'avg.floor.u'
  | 'avg.ceil.s'
  | 'avg.ceil.u'
  | 'fneg'
  | 'fabs'
  | 'copysign'
  | 'fma'
  | 'minnum'
  | 'maxnum'
  | 'minimum'
  | 'maximum'
  | 'floor'
  | 'ceil'
  | 'ftrunc'
  | 'round'
  | 'roundeven'
  // To a whole number, by the current rounding mode.
  | 'rint'
  // On a register of two 64-bit lanes, as one number. With these, a `<1 x i128>` stays in a vector register.
  | 'add.quadword'
  | 'sub.quadword'
  // [sum, a, b]: adds |a - b| or a * b of narrow lanes into the wide lanes of `sum`, in any arrangement. Give `from`.
  | 'sad.s'
  | 'sad.u'
  | 'dot.s'
  | 'dot.u'
  // The same, where `a` is signed and `b` is not.
  | 'dot.mixed'

  // By input, with `predicate` (never `true` or `false`). *Required*: for scalars, every predicate; for vectors, `eq`
  // and `sgt`, and `oeq`, `ogt` and `oge`, or their mirror images. Say which others exist with `when`.
  | 'icmp'
  | 'fcmp'
  // [boolean, ifTrue, ifFalse]. *Required* for integer scalars. Rules fuse it with the compare that gives the boolean.
  | 'select'
  // [mask, ifOn, ifOff], of vectors or of predicates. *Required* for vectors that predicates govern.
  | 'blend'

  // *Required*: the low `immediate` bits (8, 16 or 32) of an `i32` or `i64`, extended to the result. A vector
  // may have them too, for the low bits of each lane.
  | 'sext'
  | 'zext'
  // *Required* between each integer and each float scalar, but the unsigned ones, and between `f32` and `f64`.
  // For vectors, the first four keep the width of the lanes; `fpext` takes the lanes from `immediate` on; and
  // `fptrunc` joins [low, high] in one register of the same size.
  | 'sitofp'
  | 'uitofp'
  | 'fptosi'
  | 'fptoui'
  | 'fpext'
  | 'fptrunc'
  // 32-bit integer lanes from `immediate` on, to doubles; and doubles [low, high] to 32-bit integer lanes.
  | 'sitofp.widen'
  | 'fptosi.narrow'
  // 64-bit integer lanes [low, high] to floats.
  | 'sitofp.narrow'
  | 'uitofp.narrow'
  // Between 32 and 64 bits, where each narrow value is the low half of a 64-bit lane. *Required* if floats are promoted.
  | `${'sitofp' | 'uitofp' | 'fptosi' | 'fptoui' | 'fpext' | 'fptrunc'}.inplace`
  // The input's lanes from `immediate` on, extended to fill the result. Say with `when` which input types (of any
  // size) and starting lanes exist. The legaliser composes the rest, with shuffles if need be.
  // *Required* of scalable vectors, and as `widen.u` of predicates: the lower and the upper half of the lanes.
  | 'widen.s'
  | 'widen.u'
  // [low, high]: their lanes, truncated to half the width, in one register of the same size.
  // `signed` promises that each already fits as a signed number, as a mask's do. Two predicates are just joined.
  // A group of scalable registers that shrinks is the only input, here and in the conversions that narrow.
  | 'narrow'
  // The same for fixed vectors, but a lane that does not fit saturates. The letters are the signs of source and result.
  | `narrow.sat.${Saturation['signs']}`

  // *Required*. `extract` (by input) and `insert` [vector, scalar] have the lane in `immediate`. A narrow lane is
  // extracted zero-extended to an `i32`. `shuffle` takes [a, b] of the result's type, and any `mask`; -1 is any lane.
  // With one source, `b` is `undefined` and the mask does not mention it.
  | 'splat'
  | 'extract'
  | 'insert'
  | 'shuffle'
  // [vector, offset] and [vector, scalar, offset]: the same, for the lane that starts some bytes in. Any offset is safe.
  | 'extract.at'
  | 'insert.at'
  // One scalar input for each lane, of which some may be `undefined`.
  | 'build'
  // *Required* where registers have several sizes: [low, high] joined, where `high` may be `undefined`; and the upper half.
  | 'concat'
  | 'half.high'
  // By input: all lanes combined into a scalar. Bits above a narrow lane's width are unspecified. Floats in any order.
  | `reduce.${(typeof reductions)[number]}`
  // By input: those of the lower half of the lanes.
  | `reduce.half.${(typeof reductions)[number]}`
  // By input: [vector, start], adding the lanes in order.
  | 'reduce.fadd.ordered'
  // By input, of a mask: one bit a lane, as an `i32` or for 64 lanes an `i64`; and whether any or all lanes are on, as a boolean.
  | 'mask.bits'
  | 'mask.any'
  | 'mask.all'
  // Of predicates. By input: whether lane 0 is on; and how many lanes are, as wide as an address.
  | 'mask.first'
  | 'mask.count'
  // The predicate with the bits of such an integer; and the one whose even lanes are on.
  | 'mask.from.bits'
  | 'mask.even'
  // [start, end]: the lanes for which `start + lane < end`, unsigned and without wrapping.
  | 'mask.while'
  // The lanes before the first that is on.
  | 'mask.before'

  // *Required* for scalable vectors, which have no `shuffle`, `build` or `insert`, and `extract` only lanes that every
  // machine has; so are the operations on predicates above, but for those on bits. `vscale` is times `immediate`.
  | 'vscale'
  // [start, step], both scalars: `start + lane * step`.
  | 'index'
  // [mask, vector]: the last lane that is on.
  | 'extract.last'
  | 'reverse'
  // [mask, a, b]: the lanes of `a` from the first to the last that is on, then those of `b`.
  | 'splice'
  // [a, b]: their lower or upper halves interleaved; and the even or odd lanes of both.
  | 'zip.low'
  | 'zip.high'
  | 'unzip.even'
  | 'unzip.odd'
  // Fixed vectors may have these too. [address]: loads `immediate` vectors whose lanes take turns in memory, filling
  // `bytes` of each. It has their type but no value: `member` gives each. And, by input, [vector, …, address].
  | 'load.members'
  | 'member'
  | 'store.members'

  // *Required*. `load` takes [address], and `store` (by input) takes [value, address]. An integer scalar may move fewer
  // `bytes` (1, 2 or 4) than its type has; the load then extends as `signed` says. Any `align` may occur.
  | 'load'
  | 'store'
  // The low `bytes` (4 or 8, or as `when` says) of a 128-bit vector. The load leaves the others unspecified.
  | 'load.low'
  | 'store.low'
  // [address, mask], with zero in the lanes that are off, or anything if `immediate` is 1; and, by input, [value, address, mask]. Each lane has `bytes`
  // in memory, and a load extends them as `signed` says. *Required* for scalable vectors, which have no plain `load`.
  | 'masked.load'
  | 'masked.store'
  // [base, indices, mask, passThrough]; and, by input, [value, base, indices, mask]. Each address is `base` plus a
  // signed index times `immediate`. Indices and mask have the shape of the values. `bytes` is as above, and a
  // gather that extends passes only zero through. In the last two, the indices are unsigned and have 32 bits.
  | 'gather'
  | 'scatter'
  | 'gather.u'
  | 'scatter.u'

  // *Required*, with `ordering` and `bytes`. Loads and old values are zero-extended. `atomic.store` is by input.
  // `atomic.cmpxchg` takes [address, expected, new], where `expected` is zero-extended, and gives the old value.
  | 'fence'
  | 'atomic.load'
  | 'atomic.store'
  | 'atomic.cmpxchg'
  // [address, value], giving the old value.
  | 'atomic.xchg'
  | 'atomic.add'
  // On two words at once: [address, expected low, expected high, new low, new high], and [address]. They give the
  // low word, and the high one as `second`. Without a rule for the exchange, such atomics call libatomic.
  | 'atomic.cmpxchg.pair'
  | 'atomic.load.pair'

  // *Required*. `stack.allocate` takes a multiple of 16 bytes, and gives memory aligned to 16.
  | 'stack.allocate'
  | 'stack.save'
  | 'stack.restore'
  // *Required*: fills the `va_list` at its input. `Selector.variadic` tells it what the named parameters took.
  | 'va.start'
  // For `Abi.resultStack`: moves a float of `bytes`, or a `signed` integer, from or to the memory at its input.
  | 'fstack.push'
  | 'fstack.pop'
  // Exchanges the top two.
  | 'fstack.swap'
  // These pop their operands, of which the first is on top. The compare gives a boolean, and the others push a result.
  | `fstack.${'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'sqrt' | 'fcmp'}`
  // For `Abi.keptByCold`: all the flags as an `i64`, and back.
  | 'flags.save'
  | 'flags.restore'

  // *Required*, keyed by `void`. `call` has `call`; the selector moves arguments and results, and the rule emits the
  // rest. `branch` takes [boolean] and `targets` [ifTrue, ifFalse], and emits the final jump too. `jump.table` takes
  // an index as wide as an address, in range for its `targets`. `jump.indirect` takes an address.
  | 'call'
  | 'return'
  | 'jump'
  | 'branch'
  | 'jump.table'
  | 'jump.indirect'
  | 'trap'
  // Like `call`, but its row has `control: 'exit'`, and the epilogue goes before it.
  | 'tail.call'

  // A target's own intrinsic, by the name in `intrinsicName`.
  | `intrinsic.${string}`;

const reductions = [
  'add',
  'and',
  'or',
  'xor',
  'smin',
  'smax',
  'umin',
  'umax',
  'fadd',
  'minnum',
  'maxnum',
  'minimum',
  'maximum',
] as const;

const keyedByInput: ReadonlySet<Operation> = new Set<Operation>([
  'icmp',
  'fcmp',
  'extract',
  'store',
  'store.low',
  'store.members',
  'masked.store',
  'scatter',
  'atomic.store',
  'scatter.u',
  ...reductions.flatMap((op) => [`reduce.${op}`, `reduce.half.${op}`] as const),
  'reduce.fadd.ordered',
  'mask.bits',
  'mask.any',
  'mask.all',
  'mask.first',
  'mask.count',
]);

export function isKeyedByInput(op: Operation): boolean {
  return keyedByInput.has(op);
}

/** The lane that `op` leaves any other unchanged by, as a signed number. For `minnum` and `maxnum` it is a NaN. */
export function identityOf(op: Operation, bits: number): bigint {
  const lowest = -1n << BigInt(bits - 1);
  const infinity = (): bigint => powerOfTwoBits(bits, bits === 32 ? 128 : 1024);
  if (op === 'smax' || op === 'fadd') return lowest;
  if (op === 'smin') return ~lowest;
  if (op === 'minimum') return infinity();
  if (op === 'maximum') return lowest | infinity();
  if (op === 'fmul') return powerOfTwoBits(bits, 0);
  if (op === 'mul') return 1n;
  return op === 'and' || op === 'umin' || op === 'minnum' || op === 'maxnum' ? -1n : 0n;
}
