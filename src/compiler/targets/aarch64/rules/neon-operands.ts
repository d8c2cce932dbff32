/** The parts of a register that NEON's instructions read for free, and the shape that its intrinsics' rules share. */
import { CompileError } from '../../../codegen/compile-error';
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { floatTypes, intTypes, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { OperandSpec, Row } from '../../../codegen/row';
import { type Input, type Rule, rule, type Selector, type Types } from '../../../codegen/rules';
import { splatLane } from '../../../codegen/select/shuffle-masks';
import { isBetween } from '../../arm/encodings';
import type { Size } from '../../arm/sizes';
import { sizeOf, V, widthOf } from '../registers';
import { fmovFromGeneral, fmovToGeneral } from '../rows/float';

export const withoutBitcast = (node: Node): Node =>
  node.op === 'bitcast' && node.type.isVector ? node.inputs[0] : node;

/** The vector whose upper half is the lower half of `node`. */
export function upperHalfIn(node: Node): Node | undefined {
  const { op, mask, inputs } = withoutBitcast(node);
  const half = mask.length / 2;
  const movesDown = mask.every((source, lane) => lane >= half || source < 0 || source === half + lane);
  return op === 'shuffle' && movesDown ? inputs[0] : undefined;
}

/** The register and lane that hold a scalar, or what a vector has in every lane. */
export function elementIn(node: Node): readonly [Node, number] | undefined {
  const [source] = node.inputs;
  const size = sizeOf(node.type);
  const isLane = ({ op, inputs }: Node): boolean => op === 'extract' && sizeOf(inputs[0].type) === size;
  if (isLane(node)) return [source, node.immediate];
  if (node.op === 'splat') {
    if (isLane(source)) return [source.inputs[0], source.immediate];
    return source.type.isFloat ? [source, 0] : undefined;
  }
  const lane = node.op === 'shuffle' ? splatLane(node.mask) : undefined;
  return lane === undefined ? undefined : [source, lane];
}

/** Only what lies in the lower 64 bits counts, where an intrinsic has no longer vector. */
export const extentOf = ({ bytes, type }: Node): number => 8 * bytes || type.bits;

export const neonOp = (name: string): Operation => `intrinsic.aarch64.neon.${name}`;

export const toGeneral = (m: Selector, size: Size, reg: Reg): Reg => m.emit(fmovToGeneral(size === 64 ? 64 : 32), reg);

const isVectorRegister = (spec: OperandSpec): boolean => 'class' in spec && spec.class.file === V.file;
const isInteger = ({ type }: Node): boolean => !type.isVector && !type.isFloat;

function inVectorRegister(m: Selector, integer: Node): Input {
  const [vector, lane] = elementIn(integer) ?? [];
  return vector && lane === 0 ? vector : m.emit(fmovFromGeneral(widthOf(integer.type)), integer);
}

/** An immediate's first and last examples are its bounds. */
function asOperand(m: Selector, row: Row, spec: OperandSpec, input: Input): Input {
  if (typeof input !== 'object' || !('op' in input)) return input;
  if (spec.role !== 'immediate') return isVectorRegister(spec) && isInteger(input) ? inVectorRegister(m, input) : input;
  const [least, most] = [Number(spec.examples[0]), Number(spec.examples.at(-1))];
  if (isBetween(input.constant, least, most)) return input.constant;
  throw new CompileError(m.node.origin, `${row.mnemonic} takes a constant from ${least} to ${most} here.`);
}

export const operandsFor = (m: Selector, row: Row, inputs: readonly Input[]): Input[] =>
  inputs.map((input, index) => asOperand(m, row, row.specs[row.defCount + index], input));

/** Emits a row that gives the node's value. Integer scalars cross to vector registers and back, where it wants them there. */
export function emitNeon(m: Selector, row: Row, ...inputs: Input[]): Reg {
  const result = m.emit(row, ...operandsFor(m, row, inputs));
  return isInteger(m.node) && isVectorRegister(row.specs[0]) ? toGeneral(m, sizeOf(m.node.type), result) : result;
}

export const registerTypes = [...vectors128, ...intTypes, ...floatTypes];

/** An intrinsic is legal where `rowFor` finds its instruction. By default that takes the arguments as they are. */
export function intrinsicRule(
  op: Operation,
  rowFor: (node: Node) => Row | undefined,
  emit: (m: Selector, row: Row, ...inputs: Node[]) => Reg | undefined = emitNeon,
  types: Types = registerTypes,
): Rule[] {
  return rule(
    op,
    types,
    (m, ...inputs) => emit(m, rowFor(m.node) as Row, ...inputs),
    (node) => rowFor(node) !== undefined,
  );
}
