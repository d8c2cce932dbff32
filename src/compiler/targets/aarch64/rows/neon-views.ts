/** The ways in which a NEON instruction sees a register, and the row that makes each lane from the matching ones. */
import { joinLanes, splitLanes } from '../../../codegen/lanes';
import { def, type ImmediateSpec, immediate, type RowDefinition, use } from '../../../codegen/row';
import { range } from '../../../ir/lists';
import type { LaneOperation } from '../../arm/lane-operations';
import type { Size } from '../../arm/sizes';
import { laneOf } from '../../semantics';
import { arrangement, LOW_V, laneLetter, scalar, V } from '../registers';

export interface View {
  readonly size: Size;
  /** With one, it is a scalar. */
  readonly lanes: number;
  /** Its lanes are the upper half of the register, or it is one lane that serves for all. */
  readonly part?: 'upper' | 'element';
}

/** How much of a register an instruction works on. It is a scalar where that is one lane. */
export const extents = [128, 64, 32] as const;

export const view = (size: Size, bits = 128): View => ({ size, lanes: bits / size });
export const halfView = (size: Size, upper: boolean): View => ({
  ...view(size, 64),
  part: upper ? 'upper' : undefined,
});
export const elementView = (size: Size): View => ({ size, lanes: 1, part: 'element' });

export const laneOperand = (size: Size) => immediate([0, 1, 128 / size - 1]);

const isScalar = ({ lanes, part }: View): boolean => lanes === 1 && !part;

function classFor(seen: View) {
  if (isScalar(seen)) return scalar(seen.size);
  return seen.part === 'element' && seen.size === 16 ? LOW_V : V;
}

function spell(name: string, seen: View): string {
  const { size, lanes, part } = seen;
  if (part === 'element') return `{${name}}.${laneLetter(size)}[{lane}]`;
  return isScalar(seen) ? `{${name}}` : `{${name}}.${arrangement(size, part ? 128 : lanes * size)}`;
}

/** The matching lanes, unsigned. `old` is the destination's. */
export interface Lanes {
  readonly a: bigint;
  readonly b: bigint;
  readonly old: bigint;
  readonly amount: bigint;
}

interface LaneRow {
  readonly mnemonic: string;
  /** Without its full stop. */
  readonly doc: string;
  readonly result: View;
  readonly inputs: readonly View[];
  readonly readsOld?: boolean;
  readonly amount?: ImmediateSpec;
  compute(lanes: Lanes): bigint;
}

/** Its operands are the old destination if that matters, the inputs, the lane of an element, and the amount. */
export function laneRow({ mnemonic, doc, result, inputs, readsOld, amount, compute }: LaneRow): RowDefinition {
  const names = ['a', 'b'];
  const keepsOld = readsOld || result.part === 'upper';
  const element = inputs.find(({ part }) => part === 'element');
  const views = [result, ...inputs];
  const isWhole = ({ size, lanes, part }: View): boolean => !part && size * lanes === 128;
  const texts = [spell('d', result), ...inputs.map((input, index) => spell(names[index], input))];
  return {
    asm: `${mnemonic} ${texts.join(', ')}${amount ? ', #{amount}' : ''}`,
    operands: {
      d: def(classFor(result), { tiedTo: keepsOld ? 'old' : undefined }),
      ...(keepsOld && { old: use(classFor(result)) }),
      ...Object.fromEntries(inputs.map((input, index) => [names[index], use(classFor(input))])),
      ...(element && { lane: laneOperand(element.size) }),
      ...(amount && { amount }),
    },
    doc: `${doc}.`,
    lanes: views.every(isScalar) ? 'scalar' : views.every(isWhole) ? 'independent' : 'sensitive',
    run(operands) {
      const { old = 0n, lane, amount = 0n } = operands;
      const read = (bits = 0n, { size, part }: View = result): bigint[] =>
        part === 'element'
          ? range(result.lanes).map(() => laneOf(bits, size, lane))
          : splitLanes(part ? bits >> 64n : bits, size, result.lanes);
      const [a, b] = names.map((name, index) => read(operands[name], inputs[index]));
      const lanes = read(old).map((before, at) => compute({ a: a[at], b: b[at], old: before, amount }));
      const joined = joinLanes(lanes, result.size);
      return result.part ? (joined << 64n) | BigInt.asUintN(64, old) : joined;
    },
  };
}

/** How a sentence about lanes of this view ends. */
export function where({ size, lanes }: View): string {
  if (lanes === 1) return '';
  return `, in each ${size}-bit lane${size * lanes === 64 ? ' of the lower half' : ''}`;
}

export function sameWidthRow(mnemonic: string, seen: View, arity: number, operation: LaneOperation): RowDefinition {
  return laneRow({
    mnemonic,
    doc: operation.doc + where(seen),
    result: seen,
    inputs: range(arity).map(() => seen),
    compute: ({ a, b }) => operation.compute(seen.size, a, b),
  });
}
