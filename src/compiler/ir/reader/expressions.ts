/** Constant expressions, and the parts of their syntax that instructions share. */
import { type Constant, type ConstantExpression, isUndefined, isZero, splatConstant, uniformInt } from '../constants';
import { castOpcodes, floatBinaryOpcodes, intBinaryOpcodes, isCast, type Opcode } from '../opcodes';
import { elementOf, i1, type Type, vectorType, withElement } from '../types';
import type { Value } from '../values';
import { readFlags, readPredicate } from './flags';
import type { Mark } from './lexer';
import { requireBody, requireLayout } from './missing-types';
import type { Reader } from './reader';
import { readType, readValueType } from './types';
// biome-ignore lint/suspicious/noImportCycles: the grammar is recursive, since an expression has constants
import { readTypedConstant, readValue } from './values';

const operandCounts = new Map<string, number>([
  ...castOpcodes.map((opcode): [string, number] => [opcode, 1]),
  ...[...intBinaryOpcodes, ...floatBinaryOpcodes].map((opcode): [string, number] => [opcode, 2]),
  ...Object.entries({ getelementptr: 0, fneg: 1, icmp: 2, fcmp: 2, extractelement: 2 }),
  ...Object.entries({ select: 3, insertelement: 3, shufflevector: 3 }),
]);

const stillConstant = new Set<Opcode>([
  ...(['add', 'sub', 'xor', 'getelementptr'] as const),
  ...(['trunc', 'ptrtoint', 'ptrtoaddr', 'inttoptr', 'bitcast', 'addrspacecast'] as const),
]);

/** Whether LLVM 22 has this only as an instruction. */
export function isRetiredExpression(constant: Constant): boolean {
  return constant.kind === 'expression' && !stillConstant.has(constant.opcode);
}

/** On a new line, an opcode more likely starts an instruction after one that lacks its last operand. */
export function atExpression(reader: Reader): boolean {
  return operandCounts.has(reader.text) && (reader.continuesLine || reader.nextCharacter() === '(');
}

export function readExpression(reader: Reader): Constant {
  const at = reader.mark();
  const opcode = reader.take('word', 'an operation') as Opcode;
  const flags = readFlags(reader, opcode);
  const predicate = opcode === 'icmp' || opcode === 'fcmp' ? readPredicate(reader, opcode) : undefined;
  if (reader.acceptWord('inrange')) reader.takeBrackets();
  reader.expect('(', `after '${opcode}' in a constant`);

  let expression: ConstantExpression;
  if (opcode === 'getelementptr') {
    const { type, elementType, operands } = readGepOperands(reader, at);
    reader.expect(')');
    if (operands.some((operand) => operand.kind === 'instruction' || operand.kind === 'argument')) {
      reader.fail('A constant expression cannot use a local value.', at);
    }
    expression = { kind: 'expression', type, opcode, flags, elementType, operands: operands as Constant[] };
  } else if (isCast(opcode)) {
    const operand = readTypedConstant(reader);
    reader.expectWord('to');
    const type = readValueType(reader);
    reader.expect(')');
    if (opcode === 'bitcast' && operand.type === type) return operand;
    expression = { kind: 'expression', type, opcode, flags: 0, operands: [operand] };
  } else {
    const operands = reader.list(')', () => readTypedConstant(reader));
    const count = operandCounts.get(opcode);
    if (operands.length !== count) reader.fail(`'${opcode}' takes ${count} operands, not ${operands.length}.`, at);
    expression = {
      kind: 'expression',
      type: resultType(reader, opcode, operands, at),
      opcode,
      flags,
      predicate,
      operands,
    };
  }

  const constant = asSplat(expression) ?? expression;
  if (isRetiredExpression(constant) && reader.scope) reader.scope.hasRetiredExpressions = true;
  return constant;
}

/** Before `splat`, a scalable splat was a shuffle of an insertion. */
function asSplat({ opcode, type, operands: [source, other, mask] }: ConstantExpression): Constant | undefined {
  if (opcode !== 'shufflevector' || !isZero(mask) || !isUndefined(other)) return undefined;
  if (source.kind !== 'expression' || source.opcode !== 'insertelement' || !isZero(source.operands[2]))
    return undefined;
  return splatConstant(type, source.operands[1]);
}

/** The result type of an operation whose operands imply it. */
export function resultType(reader: Reader, opcode: Opcode, operands: readonly Value[], at: Mark): Type {
  const { type } = operands[0];
  if (opcode === 'icmp' || opcode === 'fcmp') return withElement(type, i1);
  if (opcode === 'select') return operands[1].type;
  if (opcode !== 'extractelement' && opcode !== 'insertelement' && opcode !== 'shufflevector') return type;
  if (type.kind !== 'vector') reader.fail(`'${opcode}' needs a vector, not ${type.text}.`, at);
  if (opcode !== 'shufflevector') return opcode === 'extractelement' ? type.element : type;
  const mask = operands[2].type;
  if (mask.kind !== 'vector' || mask.element.text !== 'i32' || mask.scalable !== type.scalable) {
    reader.fail(`The mask of a shuffle is a constant vector of i32, not ${mask.text}.`, at);
  }
  return vectorType(type.element, mask.lanes, mask.scalable);
}

/** `T, ptr %p` or, before LLVM 3.7, `T* %p`. */
export function readTypeAndPointer(reader: Reader): [type: Type, pointer: Value] {
  const at = reader.mark();
  const first = readType(reader);
  const { pointee } = reader;
  if (reader.accept(',')) return [first, readValue(reader, readValueType(reader))];
  if (!pointee) reader.expected("',' and then the pointer");
  if (pointee.kind === 'struct') requireBody(reader, pointee, at);
  return [pointee, readValue(reader, first)];
}

export function readGepOperands(reader: Reader, at: Mark): { type: Type; elementType: Type; operands: Value[] } {
  const [elementType, pointer] = readTypeAndPointer(reader);
  const operands = [pointer];
  let shape = pointer.type;
  if ((shape.kind === 'vector' ? shape.element : shape).kind !== 'pointer') {
    reader.fail(`'getelementptr' starts from a pointer, not from ${shape.text}.`, at);
  }
  while (reader.acceptOperandComma()) {
    reader.acceptWord('inrange');
    const index = readValue(reader, readValueType(reader));
    if (index.type.kind === 'vector') shape = index.type;
    operands.push(index);
  }
  if (reader.isFirstRound && reader.undefinedStructs.size > 0) reader.metForwardReference = true;
  else checkGepPath(reader, elementType, operands, at);
  return { type: withElement(shape, elementOf(pointer.type)), elementType, operands };
}

function checkGepPath(reader: Reader, elementType: Type, operands: readonly Value[], at: Mark): void {
  if (!reader.isFirstRound) requireLayout(reader, elementType, at);
  let type = elementType;
  for (let position = 1; position < operands.length; position++) {
    const index = operands[position];
    if ((index.type.kind === 'vector' ? index.type.element : index.type).kind !== 'int') {
      reader.fail(`An index is an integer, not ${index.type.text}.`, at);
    }
    if (position === 1) continue;
    if (type.kind === 'array' || type.kind === 'vector') type = type.element;
    else if (type.kind === 'struct') {
      const field = uniformInt(index);
      if (field?.type.bits !== 32) reader.fail(`An index into ${type.text} must be a constant i32.`, at);
      type = type.fields[Number(field.bits)] ?? reader.fail(`${type.text} has no field ${field.bits}.`, at);
    } else reader.fail(`There are too many indices: ${type.text} has no members.`, at);
  }
}
