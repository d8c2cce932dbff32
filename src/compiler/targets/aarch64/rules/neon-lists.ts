/** Table lookups, and loads and stores of structures: the NEON instructions that name a list of registers. */
import type { Node } from '../../../codegen/generic/node';
import { vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { sizeOf } from '../registers';
import { type Layout, structure, tableLookup } from '../rows/neon-lists';
import { registerAddress } from './memory';
import { extentOf, neonOp, operandsFor } from './neon-operands';
import { emitStructure, emitWithList, nameMember, wishForPassedMembers } from './register-lists';

const counts = [1, 2, 3, 4] as const;

/** With `old`, an index past the tables keeps its byte. */
export function lookUp(m: Selector, tables: readonly Node[], indices: Input, old?: Input, bits = 128): Reg {
  const row = tableLookup(old !== undefined, counts[tables.length - 1], bits === 64 ? 64 : 128);
  return emitWithList(m, row, ...(old === undefined ? [] : [old]), ...tables, indices)[0];
}

const lookUpOrZero: RuleBody = (m, ...inputs) =>
  lookUp(m, inputs.slice(0, -1), inputs[inputs.length - 1], undefined, extentOf(m.node));
const lookUpOrKeep: RuleBody = (m, old, ...inputs) =>
  lookUp(m, inputs.slice(0, -1), inputs[inputs.length - 1], old, extentOf(m.node));

/** The address is the last input. Registers of one lane cannot take turns, and need not. */
function access(given: Layout, loads: boolean): RuleBody {
  return (m, ...inputs) => {
    const { node } = m;
    const values = inputs.slice(0, -1);
    const size = sizeOf(loads ? node.type : values[0].type);
    const bits = given === 'lane' || node.bytes === 16 ? 128 : 64;
    const count = loads ? node.immediate : values.filter(({ type }) => type.isVector).length;
    const layout = given === 'turns' && size === bits ? 'row' : given;
    const row = structure(loads, layout, count as 2 | 3 | 4, size, bits, false);
    return emitStructure(m, row, ...operandsFor(m, row, values), registerAddress(m, inputs[values.length]));
  };
}

function structureRules(count: number): Rule[] {
  const layouts = {
    [`1x${count}`]: 'row',
    [count]: 'turns',
    [`${count}lane`]: 'lane',
    [`${count}r`]: 'splat',
  } as const;
  return Object.entries(layouts).flatMap(([name, layout]) => [
    ...rule(neonOp(`ld${name}`), vectors128, access(layout, true), ({ immediate }) => immediate === count),
    ...(layout === 'splat' ? [] : rule(neonOp(`st${name}`), 'void', access(layout, false))),
  ]);
}

export const neonListRules = (): Rule[] => [
  ...(['return', 'call', 'tail.call'] as const).flatMap((op) => pattern(op, 'void', wishForPassedMembers)),
  ...counts.flatMap((count) => [
    ...rule(neonOp(`tbl${count}`), 'v16i8', lookUpOrZero),
    ...rule(neonOp(`tbx${count}`), 'v16i8', lookUpOrKeep),
  ]),
  // What other machines' permutes become.
  ...['1', '2', '1.inbounds', '2.inbounds'].flatMap((kind) =>
    rule(`intrinsic.lanewise.lookup${kind}`, 'v16i8', lookUpOrZero),
  ),
  ...[2, 3, 4].flatMap(structureRules),
  ...rule('load.members', vectors128, access('turns', true)),
  ...rule('store.members', vectors128, access('turns', false)),
  ...rule('member', vectors128, nameMember),
];
