/** Scalar float instructions as they really are: they write the lowest lane of a vector, and keep the others. */
import { def, use } from '../../../codegen/row';
import { laneOf, withLane } from '../../semantics';
import { XMM } from '../registers';
import { cvtsd2ss, cvtsi2s, cvtss2sd } from './conversions';
import { family, wordSizes } from './family';
import { type Encoding, only128, type VectorFamily } from './vector-family';
import * as rows from './vector-float';

const twins = new Map<VectorFamily, VectorFamily>();

function addTwin(scalar: VectorFamily, encodings: readonly Encoding[] = only128): void {
  const twin = family(encodings, (encoding) => {
    const { asm, level, operands, doc, memoryBytes, defs, run } = scalar(encoding);
    const bits = 8 * defs[0].class.bytes;
    return {
      asm,
      level,
      operands: { ...operands, d: def(XMM, { tiedTo: defs[0].tiedTo }), a: use(XMM) },
      doc: `${doc} Only the lowest lane changes.`,
      lanes: 'sensitive',
      memoryBytes,
      run: (inputs, cpu) => withLane(inputs.a, bits, 0n, laneOf(run(inputs, cpu) as bigint, bits, 0n)),
    };
  });
  twins.set(scalar, twin);
}

for (const kind of rows.scalarKinds) {
  const plain = [rows.fadd, rows.fsub, rows.fmul, rows.fdiv, rows.fmin, rows.fmax, rows.fsqrt, rows.fround];
  for (const families of plain) addTwin(families[kind]);
  for (const [predicate, families] of Object.entries(rows.vexFcmp))
    addTwin(families[kind], predicate in rows.fcmp ? only128 : ['vex128']);
  for (const name of rows.fusedNames) addTwin(rows.fma[name]['213'][kind], ['vex128']);
  for (const size of wordSizes) addTwin(cvtsi2s[kind][size]);
}
for (const scalar of [cvtss2sd, cvtsd2ss, rows.estimates.rcp.ss, rows.estimates.rsqrt.ss]) addTwin(scalar);

/** The instruction of `scalar`, with its operand `a` and its result as whole vectors. */
export const inLowestLane = (scalar: VectorFamily): VectorFamily => twins.get(scalar) as VectorFamily;
