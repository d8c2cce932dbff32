/**
 * Blends by a mask register. Where it can, the instruction that computes one side takes the mask itself:
 *
 *   blend k, (add a, b), old   =>   vpaddd b, a, old {k}
 */

import type { Node } from '../../../../codegen/generic/node';
import type { MachineInstruction, Operand } from '../../../../codegen/machine';
import type { MachineType } from '../../../../codegen/machine-types';
import type { Reg } from '../../../../codegen/registers';
import { rowKey } from '../../../../codegen/row';
import type { Rule, RuleBody, Selector } from '../../../../codegen/rules';
import { pattern, rule } from '../../../../codegen/rules';
import { inverted } from '../../../matching';
import { blendm, maskedCopy, maskedLoad } from '../../rows/avx512/accesses';
import { maskToLanes } from '../../rows/avx512/masks';
import type { X86Row } from '../../rows/family';
import { rowOf, rowsAt } from '../../rows/family';
import { maskedForm } from '../../rows/masking';
import type { Encoding } from '../../rows/vector-family';
import { blendv } from '../../rows/vector-shuffle';
import { named } from '../intrinsics';
import { asMinMax, blendBySign, floatMask, hasIntegerCompare, integerMask, selectAsMinMax } from '../masks';
import { addressOf, emitFolded, isZero } from '../operands';
import type { Source, Unit } from '../unit';
import { memberFor } from '../unit';
import { signsAsked } from './compares';

let rowsByKey: Map<string, X86Row> | undefined;

/** The row that is like `row` but for a part of its mnemonic. */
function relative(row: X86Row, part: string, replacement: string): X86Row | undefined {
  rowsByKey ??= new Map(rowsAt('v4').map((each) => [rowKey(each), each]));
  return rowsByKey.get(rowKey(row).replace(part, replacement));
}

/** The ways to write an instruction that overwrites its first input, each with its inputs. */
function* spellings(row: X86Row, inputs: readonly Operand[]): Generator<[X86Row | undefined, readonly Operand[]]> {
  yield [row, inputs];
  const [a, c, b, ...rest] = inputs;
  if (row.mnemonic.includes('permt2')) yield [relative(row, 'permt2', 'permi2'), [c, a, b, ...rest]];
  const own = /132|213|231/.exec(row.mnemonic)?.[0];
  if (!own) return;
  const [x, y, z] = [...own].map((digit) => inputs[Number(digit) - 1]);
  for (const order of ['132', '213', '231']) {
    for (const roles of [
      [x, y, z],
      [y, x, z],
    ]) {
      const moved = ['1', '2', '3'].map((digit) => roles[order.indexOf(digit)]);
      if (typeof b !== 'object' || moved[2] === b) yield [relative(row, own, order), [...moved, ...rest]];
    }
  }
}

const withoutCasts = (node: Node): Node =>
  node.op === 'bitcast' && node.inputs[0].type.isVector ? node.inputs[0] : node;

/** The last instruction again, under the mask. Nothing is emitted if it has no such form. */
function remask(m: Selector, { row, operands }: MachineInstruction, mask: Source, off: Node): Reg | undefined {
  const inputs = operands.slice(1);
  const isCleared = isZero(off);
  if (isCleared || row.ties[0] < 0) {
    return m.emit(
      maskedForm(row, isCleared ? 'zero' : 'merge') as X86Row,
      ...inputs,
      ...(isCleared ? [] : [off]),
      mask,
    );
  }
  const kept = [off, withoutCasts(off)].map((node) => m.reg(node));
  for (const [other, moved] of spellings(row, inputs)) {
    if (other && kept.includes(moved[0] as Reg)) return m.emit(maskedForm(other, 'merge') as X86Row, ...moved, mask);
  }
  return undefined;
}

/** Masks the first `lanes` of `result`, if the instruction just emitted for it can take the mask. */
function foldMask(m: Selector, laneBits: number, lanes: number, mask: Source, result: Reg, off: Node): Reg | undefined {
  const last = m.retract(result);
  const masking = last && rowOf(last).masking;
  const folded =
    last && masking?.laneBits === laneBits && masking.lanes === lanes ? remask(m, last, mask, off) : undefined;
  if (last && folded === undefined) m.append(last);
  return folded;
}

const encodingOf = ({ bits }: MachineType): Encoding => `evex${bits}` as Encoding;

function blendRegisters(m: Selector, type: MachineType, mask: Source, on: Source, off: Node): Reg {
  if (isZero(off)) return m.emit(maskedForm(memberFor(type, maskedCopy)(encodingOf(type)), 'zero') as X86Row, on, mask);
  return emitFolded(m, memberFor(type, blendm)(encodingOf(type)), off, on, mask);
}

/** `result` in the lanes that are on, and `off` in the others. */
export function underMask(m: Selector, type: MachineType, mask: Source, result: Reg, off: Node): Reg {
  return foldMask(m, type.laneBits, type.lanes, mask, result, off) ?? blendRegisters(m, type, mask, result, off);
}

/** These cost nothing, have rules that cannot be run here, or would make a chain of blends be selected again and again. */
const STAYS_APART =
  /^(phi|register|constant|undefined|bitcast|half\.low|second|member|asm|barrier|blend|load|masked|gather)/;

/** Selects `node` here and now, if nothing else needs it. */
function selectHere(m: Selector, given: Node): Reg | undefined {
  const node = m.isSole(given, 'bitcast') ? withoutCasts(given) : given;
  const isMinMax = node.op === 'blend' && node.type.isFloat && asMinMax(node.inputs) !== undefined;
  const isFree = m.isSole(node, node.op) && !node.hasEffect && (isMinMax || !STAYS_APART.test(node.op));
  return isFree ? m.lower(node.op, node.type, node.inputs, node.fields) : undefined;
}

/** A compare that is only wanted as lanes is shorter in its VEX form. */
function maskAsLanes(m: Selector, unit: Unit, mask: Node): Reg {
  const { type } = m.node;
  const isDirect = unit.bits < 512 && m.isSole(mask, mask.op) && mask.inputs[0]?.type.asInt === type.asInt;
  if (isDirect && mask.op === 'fcmp') return floatMask(m, unit, mask);
  if (isDirect && mask.op === 'icmp' && hasIntegerCompare(mask)) return integerMask(m, unit, mask);
  return unit.emit(m, maskToLanes[type.laneBits], mask);
}

function blend(m: Selector, unit: Unit, mask: Node, on: Node, off: Node): Reg {
  const { type, epoch } = m.node;
  const opposite = inverted(mask);
  if (opposite && m.isSole(mask, 'xor') && !isZero(off)) return blend(m, unit, opposite, off, on);
  if (on.constant === -1n && isZero(off)) return maskAsLanes(m, unit, mask);
  if (m.isSole(on, 'masked.load') && on.epoch === epoch && !on.hasEffect && on.inputs[1] === mask)
    return unit.emit(m, memberFor(type, maskedLoad.merge), addressOf(m, on.inputs[0]), off, mask);
  const signed = m.isSole(mask, 'icmp') ? signsAsked(mask) : undefined;
  if (signed?.type === type.asInt && unit.has(blendv[type.laneBits]))
    return blendBySign(m, unit, type.laneBits, signed, on, off);
  const result = selectHere(m, on);
  return result === undefined ? blendRegisters(m, type, mask, on, off) : underMask(m, type, mask, result, off);
}

/** [whole, old, mask, lanes]: a blend of only the lowest lanes. */
const blendLowLanes: RuleBody = (m, whole, off, mask, { constant = 0n }) => {
  const { type } = m.node;
  const result = selectHere(m, whole) ?? m.reg(whole);
  const folded = foldMask(m, type.laneBits, Number(constant), mask, result, off);
  if (folded !== undefined) return folded;
  const widened = m.lower('or', mask.type, [mask, m.constant(mask.type, -1n << constant)]);
  return blendRegisters(m, type, widened, result, off);
};

/** clang writes a masked scalar intrinsic as a `select` between lowest lanes. */
const selectLowestLane: RuleBody = (m, vector, scalar) => {
  const { type, immediate } = m.node;
  if (immediate !== 0 || vector.op === 'undefined' || !m.isSole(scalar, 'select')) return undefined;
  const [condition, on, off] = scalar.inputs;
  const old = off.op === 'extract' && off.immediate === 0 ? off.inputs[0] : off;
  if (condition.op !== 'mask.first') return undefined;
  return foldMask(m, type.laneBits, 1, condition.inputs[0], m.lower('insert', type, [vector, on]), old);
};

export function blendRules(unit: Unit): Rule[] {
  return [
    pattern('blend', unit.floats, selectAsMinMax(unit)),
    rule('blend', unit.vectors, (m, mask, on, off) => blend(m, unit, mask, on, off)),
    unit.isWide ? [] : pattern('insert', unit.floats, selectLowestLane),
    unit.isWide ? [] : named('core.blend.low', unit.vectors, blendLowLanes),
  ].flat();
}
