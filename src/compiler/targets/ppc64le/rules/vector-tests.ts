/** Whether a compare holds in all lanes or in any, which its form with a dot leaves in the condition register. */
import { CompileError } from '../../../codegen/compile-error';
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { mt } from '../../../codegen/machine-types';
import type { Selector } from '../../../codegen/rules';
import { inverted } from '../../matching';
import { recording, vcmpeq, vcmpgts, vcmpgtu, vcmpne } from '../rows/compares';
import { Bit } from '../rows/conditions';
import type { PowerRow } from '../rows/define';
import { floatComparisons } from '../rows/float';
import { decimalRows } from '../rows/quadwords';
import type { RowsByType } from '../rows/vector';

/** Holds when `bit` of the condition register equals `isSet`, once `test` has run. */
export interface Condition {
  readonly bit: number;
  readonly isSet: boolean;
  /** Goes last, right before the reader. */
  test(): void;
}

const comparesByPredicate: Readonly<Record<string, RowsByType | undefined>> = {
  eq: vcmpeq,
  ne: vcmpne,
  sgt: vcmpgts,
  ugt: vcmpgtu,
  ...floatComparisons,
};

/** The compare that makes a mask is done again with a dot. Any other mask is compared with zero. */
function maskCondition(m: Selector, mask: Node, isAll: boolean, isSet = true): Condition {
  const opposite = m.isSole(mask, 'xor') && inverted(mask);
  if (opposite) return maskCondition(m, opposite, !isAll, !isSet);
  const [a, b] = mask.inputs;
  if (m.isSole(mask, 'icmp') || m.isSole(mask, 'fcmp')) {
    const compare = comparesByPredicate[mask.predicate]?.[a.type.name] as PowerRow;
    const test = () => m.emit(recording[compare.mnemonic], a, b);
    return { bit: isAll ? Bit.allLanes : Bit.noLane, isSet: isAll === isSet, test };
  }
  const zero = m.constant(mt.v16i8, 0n);
  const test = () => m.emit(recording.vcmpequb, mask, zero);
  return { bit: isAll ? Bit.noLane : Bit.allLanes, isSet: isAll === isSet, test };
}

/** The intrinsics that give one bit of field 6, with their rows. */
const predicates = new Map<Operation, PowerRow>([
  ...Object.entries(recording).map(([name, row]): [Operation, PowerRow] => [
    `intrinsic.ppc.${name.startsWith('xv') ? 'vsx' : 'altivec'}.${name}.p`,
    row,
  ]),
  ...Object.entries(decimalRows).map(([name, row]): [Operation, PowerRow] => [`intrinsic.ppc.${name}.p`, row]),
]);

export const vectorTests = (isPower9: boolean): Operation[] =>
  [...predicates].filter(([, row]) => isPower9 || !row.power9).map(([op]) => op);

/** By half of such an intrinsic's first argument. An odd one asks for the opposite. */
const askedBits = [Bit.noLane, Bit.allLanes, Bit.vectorGreater, Bit.vectorOverflow];

function predicateCondition(m: Selector, { op, origin, inputs: [question, a, b] }: Node): Condition | undefined {
  const row = predicates.get(op);
  if (!row) return undefined;
  if (question.constant === undefined) throw new CompileError(origin, 'This intrinsic takes a constant here.');
  const isDecimal = 'n' in row.operands;
  const which = Number(question.constant & (isDecimal ? 7n : 3n));
  const test = () => m.emit(row, a, b, ...(isDecimal ? [0] : []));
  return { bit: askedBits[which >> 1], isSet: which % 2 === 0, test };
}

/** For a boolean that tests vectors, or that compares such a test with zero. */
export function vectorCondition(m: Selector, node: Node): Condition | undefined {
  const { op, predicate, inputs } = node;
  if (op === 'mask.any' || op === 'mask.all') return maskCondition(m, inputs[0], op === 'mask.all');
  if (op !== 'icmp') return predicateCondition(m, node);
  const isTruth = (predicate === 'ne' || predicate === 'eq') && inputs[1].constant === 0n;
  const inner = isTruth && m.isSole(inputs[0], inputs[0].op) ? predicateCondition(m, inputs[0]) : undefined;
  return inner && { ...inner, isSet: inner.isSet === (predicate === 'ne') };
}
