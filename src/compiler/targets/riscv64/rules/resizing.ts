/** Making lanes wider or narrower, and taking groups apart and together. */

import type { Node } from '../../../codegen/generic/node';
import type { MachineType } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { laneBitsOf } from '../../matching';
import { clip, lanesToFloats, lanesToIntegers, narrowingShift, resizeFloats } from '../rows/vector-arithmetic';
import type { VectorFamily } from '../rows/vector-family';
import {
  amount,
  dataTypes,
  emitLanes,
  extendLanes,
  floatVectors,
  intVectors,
  joined,
  lanesFrom,
  type Source,
} from './lanes';

const wanted = (m: Selector, a: Node): Source => lanesFrom(m, a, a.type, m.node.immediate, m.node.type.lanes);
const halvedLanes = (type: MachineType): MachineType => type.withLanes(type.lanes, type.laneBits / 2);

/** `convert` halves the width of one vector's lanes. */
function narrowing(convert: (m: Selector, source: Node, type: MachineType) => Reg): RuleBody {
  return (m, low, high) => {
    const { type } = m.node;
    const isWhole = low.op === 'half.low' && high?.op === 'half.high' && low.inputs[0] === high.inputs[0];
    if (isWhole || !high) return convert(m, isWhole ? low.inputs[0] : low, type);
    const [first, second] = [low, high].map((half) =>
      half.op === 'undefined' ? undefined : convert(m, half, halvedLanes(half.type)),
    );
    return joined(m, type, first ?? m.undefined(type), second);
  };
}

const by = (family: VectorFamily): RuleBody =>
  narrowing((m, source, type) => emitLanes(m, family, 'v', type, [source]));

/** A shift to the right comes with it. */
function truncate(m: Selector, source: Node, type: MachineType): Reg {
  const isShifted = m.isSole(source, 'lshr.immediate') || m.isSole(source, 'ashr.immediate');
  const { kind, input } = amount(m, isShifted ? source.immediate : 0);
  return emitLanes(m, narrowingShift[source.op === 'ashr.immediate' ? 'sra' : 'srl'], kind, type, [
    isShifted ? source.inputs[0] : source,
    input,
  ]);
}

export function resizingRules(): Rule[] {
  const ofWidth = (types: readonly MachineType[], bits: number) => types.filter(({ laneBits }) => laneBits === bits);
  const [floats, doubles] = [ofWidth(floatVectors, 32), ofWidth(floatVectors, 64)];
  const narrow = intVectors.filter(({ laneBits }) => laneBits < 64);
  const widening =
    (family: VectorFamily): RuleBody =>
    (m, a) =>
      emitLanes(m, family, 'v', halvedLanes(m.node.type), [wanted(m, a)]);
  return [
    ...[false, true].map((isSigned) =>
      rule(isSigned ? 'widen.s' : 'widen.u', intVectors, (m, a) =>
        extendLanes(m, wanted(m, a), laneBitsOf(a), m.node.type, isSigned),
      ),
    ),
    rule('fpext', doubles, widening(resizeFloats.w)),
    rule('sitofp.widen', doubles, widening(lanesToFloats[1].w)),

    rule('narrow', narrow, narrowing(truncate)),
    ...keysOf(clip).map((signs) => rule(`narrow.sat.${signs}`, narrow, by(clip[signs]))),
    rule('fptrunc', floats, by(resizeFloats.n)),
    rule('sitofp.narrow', floats, by(lanesToFloats[1].n)),
    rule('uitofp.narrow', floats, by(lanesToFloats[0].n)),
    rule('fptosi.narrow', ofWidth(intVectors, 32), by(lanesToIntegers[1].n)),
    rule('concat', dataTypes, (m, low, high) =>
      joined(m, m.node.type, low, high.op === 'undefined' ? undefined : high),
    ),
    rule('half.high', dataTypes, (m, a) => lanesFrom(m, a, a.type, m.node.type.lanes, m.node.type.lanes)),
  ].flat();
}
