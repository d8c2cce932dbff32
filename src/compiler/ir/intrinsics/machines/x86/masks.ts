/** What reads a mask in a register: blends, sign bits and tests. */
import type { Builder } from '../../../builder';
import { constantLanes, intConstant, vectorConstant } from '../../../constants';
import { elementBits, elementOf, i1, intType, laneCount } from '../../../types';
import type { Value } from '../../../values';
import { asBits } from '../../forms';
import type { Intrinsic, PortableForm } from '../../record';
import { avxFloats, packedFloats, wideFloats, x86 } from './family';

/** An x86 mask is the sign bit of each lane. */
export function signMask(b: Builder, mask: Value): Value {
  if (elementOf(mask.type) === i1) return mask;
  const lanes = constantLanes(mask);
  if (lanes) {
    const sign = BigInt(elementBits(mask.type) - 1);
    return vectorConstant(
      lanes.map((lane) => intConstant(i1, lane.kind === 'int' || lane.kind === 'float' ? lane.bits >> sign : 0)),
    );
  }
  // Most masks are comparisons, widened and perhaps relabelled as floats.
  let source = mask;
  while (source.kind === 'instruction' && (source.opcode === 'bitcast' || source.opcode === 'sext')) {
    if (laneCount(source.operands[0].type) !== laneCount(mask.type)) break;
    source = source.operands[0];
  }
  return elementOf(source.type) === i1 ? source : b.icmp('slt', asBits(b, source), 0);
}

const signBits = (b: Builder, mask: Value): Value =>
  b.cast('bitcast', signMask(b, mask), intType(laneCount(mask.type)));
const anyBits = (b: Builder, bits: Value): Value => b.intrinsic('vector.reduce.or', elementOf(bits.type), [bits]);

/** `z` asks whether the operands share no bit, `c` whether the first has all of the second's, and `nzc` for neither. */
function test(operation: string, summary: (b: Builder, bits: Value) => Value): PortableForm {
  return (b, { type, args }) => {
    const [left, right] = args.map((value) => asBits(b, value));
    const hasNone = (selector: Value): Value => b.icmp('eq', summary(b, b.and(selector, right)), 0);
    const answer = operation.endsWith('nzc')
      ? b.not(b.or(hasNone(left), hasNone(b.not(left))))
      : hasNone(operation.endsWith('z') ? left : b.not(left));
    return b.cast('zext', answer, type);
  };
}

export const masks = (): Intrinsic[] => [
  ...x86('movmsk', { ...packedFloats, 'sse2.pmovmskb.128': 'v16i8', 'avx2.pmovmskb': 'v32i8' }, 'int T', () => ({
    mask: { kind: 'query', mask: 0 },
    movesBits: true,
    portable: (b, { type, args }) => b.resize(signBits(b, args[0]), type, false),
  })),
  ...x86(
    'blendv',
    { 'sse41.%ps': 'v4f32', 'sse41.%pd': 'v2f64', ...wideFloats, 'sse41.p%b': 'v16i8', 'avx2.p%b': 'v32i8' },
    'T T T T',
    () => ({
      mask: { kind: 'blend', ifOff: 0, ifOn: 1, mask: 2 },
      movesBits: true,
      portable: (b, { args: [off, on, mask] }) => b.select(signMask(b, mask), on, off),
    }),
  ),
  ...x86('vtest{z,c,nzc}', avxFloats, 'i32 T T', (operation) => ({
    movesBits: true,
    portable: test(operation, signBits),
  })),
  // Before LLVM 3.2, SSE's took floats.
  ...x86('ptest{z,c,nzc}', { 'sse41.%': 'vector', 'avx.%.256': 'v4i64' }, 'i32 T T', (operation) => ({
    movesBits: true,
    portable: test(operation, anyBits),
  })),
];
