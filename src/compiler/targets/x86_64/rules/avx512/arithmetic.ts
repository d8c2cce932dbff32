import type { Node } from '../../../../codegen/generic/node';
import type { Operation } from '../../../../codegen/generic/operations';
import type { MachineType } from '../../../../codegen/machine-types';
import { floatTypes, intTypes } from '../../../../codegen/machine-types';
import type { Reg } from '../../../../codegen/registers';
import type { Rule, RuleBody, Selector } from '../../../../codegen/rules';
import { pattern, rule } from '../../../../codegen/rules';
import { wrap } from '../../../../ir/arithmetic';
import { range } from '../../../../ir/lists';
import { inverted, laneBitsOf } from '../../../matching';
import { plzcnt, pternlog, ternary } from '../../rows/avx512/integer';
import { cvtts2usi, cvtusi2s, toFloats, toIntegers } from '../../rows/conversions';
import type { VectorFamily } from '../../rows/vector-family';
import { prol, pror } from '../../rows/vector-integer';
import { zeros } from '../../rows/vector-moves';
import { narrowing } from '../conversions';
import { foldableLoad, isZero, sizeOf } from '../operands';
import type { Unit } from '../unit';
import { scalarKindOf } from '../unit';

/** The arithmetic that AVX-512 has an instruction for, and AVX2 must build. */

const MAX_LEAVES = 3;
/** The truth tables of `vpternlog`'s three inputs. */
const LEAF_TABLES = [0xf0, 0xcc, 0xaa];
const logicOperations: Partial<Record<Operation, (a: number, b: number) => number>> = {
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

/** The truth table of a tree of bitwise operations, down to `depth`, and how many it has. It adds to `leaves`. */
function truthTable(m: Selector, given: Node, leaves: Node[], depth: number): { table: number; count: number } {
  if (given.constant === -1n) return { table: 0xff, count: 0 };
  const node = m.isSole(given, 'bitcast') && given.inputs[0].type.isVector ? given.inputs[0] : given;
  const compute = depth > 0 && (node === m.node || m.isSole(node, node.op)) && logicOperations[node.op];
  if (!compute) {
    if (!leaves.includes(node)) leaves.push(node);
    return { table: LEAF_TABLES[leaves.indexOf(node)] ?? 0, count: 0 };
  }
  const [a, b] = node.inputs.map((input) => truthTable(m, input, leaves, depth - 1));
  return { table: compute(a.table, b.table), count: a.count + b.count + 1 };
}

function asTernary(unit: Unit): RuleBody {
  return (m, a, b) => {
    for (const depth of [4, 3, 2]) {
      const leaves: Node[] = [];
      const { table, count } = truthTable(m, m.node, leaves, depth);
      const isAndNot = m.node.op === 'and' && count === 2 && (inverted(a) ?? inverted(b)) !== undefined;
      if (leaves.length > MAX_LEAVES || leaves.length === 0) continue;
      if (isAndNot || (count < 2 && b.constant !== -1n)) return undefined;
      return emitTernary(m, unit, table, leaves);
    }
    return undefined;
  };
}

/** It overwrites its first input, which had better be one that dies here, and only its last can be in memory. */
function emitTernary(m: Selector, unit: Unit, table: number, leaves: readonly Node[]): Reg {
  const rank = (leaf: Node): number => {
    if (foldableLoad(m, leaf, unit.bits / 8)) return 2;
    return leaf.useCount === 1 && leaf.block === m.node.block && leaf.op !== 'constant' ? 0 : 1;
  };
  const ordered = leaves.toSorted((a, b) => rank(a) - rank(b));
  const [a, c, b] = range(MAX_LEAVES).map((leaf) => BigInt(LEAF_TABLES[ordered.indexOf(leaves[leaf])] ?? 0));
  const inputs = range(MAX_LEAVES).map((at) =>
    leaves.length === MAX_LEAVES ? ordered[at] : m.reg(ordered[at] ?? ordered[0]),
  );
  return unit.emit(
    m,
    pternlog[laneBitsOf(m.node) === 64 ? 64 : 32],
    ...inputs,
    wrap(8, ternary(BigInt(table), a, c, b)),
  );
}

function rotate(unit: Unit): RuleBody {
  return (m, a, count) => {
    const bits = laneBitsOf(a);
    if (count.constant !== undefined)
      return unit.emit(m, prol.immediate[bits], a, wrap(Math.log2(bits), count.constant));
    const isNegated = count.op === 'sub' && isZero(count.inputs[0]);
    return isNegated
      ? unit.emit(m, pror.variable[bits], a, count.inputs[1])
      : unit.emit(m, prol.variable[bits], a, count);
  };
}

export function arithmeticRules(unit: Unit): Rule[] {
  const wide = unit.ints.slice(2);
  const converting = (op: Operation, type: MachineType, family: VectorFamily) =>
    rule(op, type, (m, a) => unit.emit(m, family, a));
  return [
    ...(['and', 'or', 'xor'] as const).map((op) => pattern(op, unit.ints, asTernary(unit))),
    rule('rotl', wide, rotate(unit)),
    unit.direct('ctlz', plzcnt),
    converting('uitofp', unit.float(32), toFloats.ps.udq),
    converting('sitofp', unit.float(64), toFloats.pd.qq),
    converting('uitofp', unit.float(64), toFloats.pd.uqq),
    converting('fptoui', unit.int(32), toIntegers.cvtt.ps.udq),
    converting('fptosi', unit.int(64), toIntegers.cvtt.pd.qq),
    converting('fptoui', unit.int(64), toIntegers.cvtt.pd.uqq),
    rule('sitofp.narrow', unit.float(32), narrowing(unit, toFloats.ps.qq)),
    rule('uitofp.narrow', unit.float(32), narrowing(unit, toFloats.ps.uqq)),
  ].flat();
}

export function scalarRules(unit: Unit): Rule[] {
  return [
    rule('uitofp', floatTypes, (m, a) =>
      unit.emit(m, cvtusi2s[scalarKindOf(m.node.type)][sizeOf(a.type)], unit.emit(m, zeros.float), a),
    ),
    rule('fptoui', intTypes, (m, a) => unit.emit(m, cvtts2usi[scalarKindOf(a.type)][sizeOf(m.node.type)], a)),
  ].flat();
}
