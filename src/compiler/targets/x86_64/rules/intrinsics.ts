/** The intrinsics that take more than a row whose registers fit. The others name their rows in their records. */
import type { Node } from '../../../codegen/generic/node';
import type { MachineType, TypeName } from '../../../codegen/machine-types';
import { type Rule, type RuleBody, rule, type Types } from '../../../codegen/rules';
import { expandNames } from '../../../ir/intrinsics/record';
import type { Size } from '../registers';
import { crc32 } from '../rows/bit-fields';
import { setcc } from '../rows/control';
import { cvtph2ps, cvtps2ph, cvts2si, cvtts2si } from '../rows/conversions';
import { sizes, wordSizes } from '../rows/family';
import { adc, add, sbb, setCarry, sub } from '../rows/integer';
import { inLowestLane } from '../rows/lowest-lane';
import { mfence, movzx } from '../rows/moves';
import { lddqu, lfence, maskmovdqu, pause, sfence } from '../rows/streaming';
import { laneLetters } from '../rows/vector-family';
import { CURRENT_MODE, estimates, fmaddsub, scalarKinds } from '../rows/vector-float';
import { psll, psra, psrl } from '../rows/vector-integer';
import { gatherAll, gatherMasked } from '../rows/vector-moves';
import { toVectorRegister } from '../rows/vector-shuffle';
import { pcmpstr } from '../rows/vector-tests';
import { emitFused } from './float';
import { signSource } from './masks';
import { addressOf, emitFolded, emitNative, immediateInput } from './operands';
import { kindOf, type Unit } from './unit';

export const named = (name: string, types: Types, lower: RuleBody): Rule[] =>
  rule(`intrinsic.x86.${name}`, types, lower);
const integerOf = (size: Size): TypeName => (size === 8 ? 'i64' : 'i32');

function scalarRules(): Rule[][] {
  const withCarry = (size: Size, isSum: boolean): RuleBody => {
    return (m, carry, a, b) => {
      const [left, right] = [m.reg(a), m.reg(b)];
      const hasCarry = carry.constant !== 0n;
      if (hasCarry) m.emit(setCarry, carry);
      const forms = hasCarry ? (isSum ? adc : sbb) : isSum ? add : sub;
      const result = m.emit(forms.register(size), left, right);
      return m.pair([m.emit(movzx(1), m.emit(setcc('b'))), result]);
    };
  };
  return [
    ...sizes.map((size) =>
      named(`sse42.crc32.${size === 8 ? 64 : 32}.${8 * size}`, integerOf(size), (m, sum, data) =>
        emitFolded(m, crc32(size), sum, data),
      ),
    ),
    ...wordSizes.flatMap((size) => [
      named(`addcarry.${8 * size}`, 'i32', withCarry(size, true)),
      named(`subborrow.${8 * size}`, 'i32', withCarry(size, false)),
    ]),
    ...Object.entries({ 'sse.sfence': sfence, 'sse2.lfence': lfence, 'sse2.mfence': mfence, 'sse2.pause': pause }).map(
      ([name, row]) => named(name, 'void', (m) => m.emit(row)),
    ),
  ];
}

/** Those that come only in 128 bits. */
function narrowRules(unit: Unit): Rule[][] {
  const toIntegers = Object.entries({ cvt: cvts2si, cvtt: cvtts2si }).flatMap(([stem, families]) =>
    scalarKinds.flatMap((kind) =>
      wordSizes.map((size) =>
        named(`${kind === 'ss' ? 'sse' : 'sse2'}.${stem}${kind}2si${size === 8 ? 64 : ''}`, integerOf(size), (m, a) =>
          unit.emit(m, families[kind][size], a),
        ),
      ),
    ),
  );
  const strings = Object.entries(pcmpstr).flatMap(([ending, families]) =>
    Object.entries(families).map(([answer, family]) =>
      named(`sse42.pcmp${ending}str${answer}128`, answer === 'i' ? 'i32' : 'v16i8', (m, ...inputs) =>
        emitNative(m, unit.row(family), inputs),
      ),
    ),
  );
  return [
    ...toIntegers,
    ...strings,
    ...Object.entries(estimates).map(([stem, { ss }]) =>
      named(`sse.${stem}.ss`, 'v4f32', (m, a) => unit.emit(m, inLowestLane(ss), m.reg(a), m.reg(a))),
    ),
    named('sse2.maskmov.dqu', 'void', (m, value, mask, to) => unit.emit(m, maskmovdqu, value, mask, to)),
  ];
}

/** A count in a general register goes to a vector one. */
function shiftRules(unit: Unit): Rule[][] {
  const names = (stem: string): string[] => [
    `avx512.${stem}.${unit.bits}`,
    ...(unit.bits < 512 ? [`${unit.isWide ? 'avx2' : 'sse2'}.${stem}`] : []),
  ];
  return Object.entries({ psll, psrl, psra }).flatMap(([stem, { uniform }]) =>
    Object.entries(uniform)
      .filter(([, family]) => unit.has(family))
      .flatMap(([bits, family]) =>
        names(`${stem}i.${laneLetters[+bits]}`).map((name) =>
          named(name, unit.int(+bits), (m, a, count) =>
            unit.emit(m, family, a, unit.narrow.emit(m, toVectorRegister[32], count)),
          ),
        ),
      ),
  );
}

function gatherRule(unit: Unit, suffix: string): Rule[] {
  const indexBits = suffix[0] === 'd' ? 32 : 64;
  const lower: RuleBody = (m, otherwise, base, indices, mask, scale) => {
    const { isFloat, laneBits } = m.node.type;
    const formIn = (table: typeof gatherAll) => table[isFloat ? 'float' : 'int'][laneBits][indexBits];
    const step = immediateInput(m, scale, [1n, 2n, 4n, 8n]);
    return mask.constant !== undefined && mask.constant < 0n
      ? unit.emit(m, formIn(gatherAll), base, indices, step)
      : unit.emit(m, formIn(gatherMasked), base, indices, step, signSource(mask), otherwise);
  };
  const types: MachineType[] = unit.vectors.concat(unit.narrow.vectors);
  return named(`avx2.gather.${suffix}${unit.isWide ? '.256' : ''}`, types, lower);
}

function avxRules(unit: Unit): Rule[][] {
  const alternating: RuleBody = (m, x, y, z: Node) =>
    z.op === 'fneg'
      ? emitFused(m, unit, fmaddsub.fmsubadd, x, y, z.inputs[0])
      : emitFused(m, unit, fmaddsub.fmaddsub, x, y, z);
  return [
    ...expandNames('{d,q}.{ps,pd,d,q}').map((suffix) => gatherRule(unit, suffix)),
    ...unit.floats.map((type) => named(`fma.vfmaddsub.${kindOf(type)}${unit.isWide ? '.256' : ''}`, type, alternating)),
    rule('intrinsic.lanewise.half.widen', unit.float(32), (m, a) => unit.emit(m, cvtph2ps, a)),
    rule(
      'intrinsic.lanewise.half.narrow',
      'v8i16',
      (m, a) => unit.emit(m, cvtps2ph, a, CURRENT_MODE),
      ({ inputs }) => inputs[0].type === unit.float(32),
    ),
  ];
}

export function intrinsicRules(unit: Unit): Rule[] {
  if (unit.bits === 512) return shiftRules(unit).flat();
  return [
    named(unit.isWide ? 'avx.ldu.dq.256' : 'sse3.ldu.dq', unit.int(8), (m, pointer) =>
      unit.emit(m, lddqu, addressOf(m, pointer)),
    ),
    ...shiftRules(unit),
    ...(unit.isAvx ? avxRules(unit) : []),
    ...(unit.isWide ? [] : [...narrowRules(unit), ...scalarRules()]),
  ].flat();
}
