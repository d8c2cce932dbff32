/** Scalar float instructions as they really are: they write the lowest lane of a vector, and keep the others. */

import type { RegisterClass } from '../../../codegen/registers';
import { laneOf, withLane } from '../../semantics';
import { XMM } from '../registers';
import { cvtsd2ss, cvtsi2s, cvtss2sd, cvtusi2s } from './conversions';
import { wordSizes } from './family';
import type { EvexTraits, VectorDefinition, VectorFamily } from './vector-family';
import { vector } from './vector-family';
import * as rows from './vector-float';

/** Only this form has EVEX rows, so that a mask or a rounding mode applies to the lowest lane. */
export function lowestLaneForm(scalar: VectorDefinition, evex?: EvexTraits, kept: 'a' | 'c' = 'a'): VectorFamily {
  const { d, b, doc, compute } = scalar;
  const bits = 8 * (d as RegisterClass).bytes;
  return vector({
    ...scalar,
    d: XMM,
    a: XMM,
    ...(evex && typeof b === 'object' && b.file === 'vector' && { b: XMM, memoryBytes: () => b.bytes }),
    ...(evex && scalar.c && { c: XMM }),
    evex: evex && { lane: bits, lanes: () => 1, ...evex },
    doc: `${doc} Only the lowest lane changes.`,
    lanes: 'sensitive',
    commutes: undefined,
    compute: (inputs, total, cpu) => withLane(inputs[kept], bits, 0n, laneOf(compute(inputs, total, cpu), bits, 0n)),
  });
}

const twins = new Map<VectorFamily, VectorFamily>();

function addTwin(scalar: VectorFamily, evex?: EvexTraits): void {
  twins.set(scalar, lowestLaneForm(rows.scalarDefinitions.get(scalar) as VectorDefinition, evex));
}

const [rounding, exceptions] = [{ control: 'rounding' }, { control: 'exceptions' }] as const;

for (const kind of rows.scalarKinds) {
  for (const families of [rows.fadd, rows.fsub, rows.fmul, rows.fdiv, rows.fsqrt]) addTwin(families[kind], rounding);
  for (const families of [rows.fmin, rows.fmax]) addTwin(families[kind], exceptions);
  for (const families of [rows.fround, ...Object.values(rows.vexFcmp)]) addTwin(families[kind]);
  for (const name of rows.fusedNames)
    for (const order of ['213', '231'] as const) addTwin(rows.fma[name][order][kind], rounding);
  for (const size of wordSizes) {
    // Every 32-bit integer is a double.
    const control = kind === 'sd' && size === 4 ? undefined : 'rounding';
    for (const families of [cvtsi2s, cvtusi2s]) addTwin(families[kind][size], { control, lane: undefined });
  }
}
addTwin(cvtss2sd, exceptions);
addTwin(cvtsd2ss, rounding);
for (const { ss } of Object.values(rows.estimates)) addTwin(ss);

/** The instruction of `scalar`, with its operand `a` and its result as whole vectors. */
export const inLowestLane = (scalar: VectorFamily): VectorFamily => twins.get(scalar) as VectorFamily;
