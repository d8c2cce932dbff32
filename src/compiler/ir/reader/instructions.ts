/** One instruction, from its opcode up to its metadata. The verifier checks what the syntax does not need checked. */
import { maskIndices } from '../expressions';
import type { Block } from '../function';
import { castOpcodes, floatBinaryOpcodes, intBinaryOpcodes, type Opcode } from '../opcodes';
import { memberType, voidType } from '../types';
import { Instruction, type Value } from '../values';
import { readCall } from './calls';
import { readCatchSwitch, readFuncletPad, readFuncletReturn, readLandingPad } from './exceptions';
import { readGepOperands, resultType } from './expressions';
import { readFlags, readPredicate } from './flags';
import type { Mark } from './lexer';
import { readAlloca, readAtomicUpdate, readCompareExchange, readFence, readLoadOrStore, readOperands } from './memory';
import type { Reader } from './reader';
import type { FunctionScope } from './scope';
import { readValueType } from './types';
import { readTypedConstant, readTypedValue, readValue } from './values';

type Syntax = (reader: Reader, scope: FunctionScope, at: Mark) => Instruction | undefined;

const syntaxes = new Map<string, Syntax>();

function flagged(
  opcodes: readonly Opcode[],
  read: (reader: Reader, opcode: Opcode, at: Mark, scope: FunctionScope) => Instruction,
): void {
  for (const opcode of opcodes) {
    syntaxes.set(opcode, (reader, scope, at) => {
      const flags = readFlags(reader, opcode);
      const instruction = read(reader, opcode, at, scope);
      instruction.flags = flags;
      return instruction;
    });
  }
}

flagged([...intBinaryOpcodes, ...floatBinaryOpcodes, 'icmp', 'fcmp'], (reader, opcode, at) => {
  const predicate = opcode === 'icmp' || opcode === 'fcmp' ? readPredicate(reader, opcode) : undefined;
  const left = readTypedValue(reader);
  reader.expect(',', 'and a second operand');
  const operands = [left, readValue(reader, left.type)];
  const instruction = new Instruction(opcode, resultType(reader, opcode, operands, at), operands);
  instruction.predicate = predicate;
  return instruction;
});

flagged([...castOpcodes, 'va_arg'], (reader, opcode) => {
  const operand = readTypedValue(reader);
  if (opcode === 'va_arg') reader.expect(',');
  else reader.expectWord('to');
  return new Instruction(opcode, readValueType(reader), [operand]);
});

for (const [count, opcodes] of [
  [1, ['fneg', 'freeze']],
  [2, ['extractelement']],
  [3, ['select', 'insertelement']],
] as const) {
  flagged(opcodes, (reader, opcode, at) => {
    const operands = readOperands(reader, count);
    return new Instruction(opcode, resultType(reader, opcode, operands, at), operands);
  });
}

flagged(['shufflevector'], (reader, opcode, at) => {
  const sources = readOperands(reader, 2);
  reader.expect(',', 'and the mask');
  const mask = readTypedConstant(reader);
  const shuffle = new Instruction(opcode, resultType(reader, opcode, sources.concat(mask), at), sources);
  shuffle.indices = maskIndices(mask) ?? reader.fail('The mask of a shuffle is a constant vector of i32.', at);
  return shuffle;
});

flagged(['extractvalue', 'insertvalue'], (reader, opcode, at) => {
  const operands = readOperands(reader, opcode === 'extractvalue' ? 1 : 2);
  const indices: number[] = [];
  while (reader.acceptOperandComma()) indices.push(reader.takeCount('an index'));
  if (indices.length === 0) reader.expected("',' and an index");
  const { type } = operands[0];
  const member = memberType(type, indices) ?? reader.fail(`${type.text} has no member ${indices.join(', ')}.`, at);
  const instruction = new Instruction(opcode, opcode === 'extractvalue' ? member : type, operands);
  instruction.indices = indices;
  return instruction;
});

flagged(['getelementptr'], (reader, opcode, at) => {
  const { type, elementType, operands } = readGepOperands(reader, at);
  const gep = new Instruction(opcode, type, operands);
  gep.elementType = elementType;
  return gep;
});

flagged(['phi'], (reader, opcode, _at, scope) => {
  const phi = new Instruction(opcode, readValueType(reader));
  // The text has an entry for each edge, and a phi here has one for each predecessor.
  const entries = new Map<Block, { value: Value; text: string }>();
  if (!reader.at('[') && !reader.continuesLine) return phi;
  do {
    reader.expect('[', 'before an incoming value');
    const at = reader.mark();
    const value = readValue(reader, phi.type);
    const text = reader.textSince(at.start);
    reader.expect(',');
    const from = scope.readBlock();
    reader.expect(']');
    const earlier = entries.get(from);
    if (!earlier) {
      entries.set(from, { value, text });
      phi.addIncoming(value, from);
    } else if (earlier.value !== value && earlier.text !== text) {
      reader.fail(`This phi has two different values from %${from.name}.`, at);
    }
  } while (reader.acceptOperandComma());
  return phi;
});

function readBranch(reader: Reader, scope: FunctionScope): Instruction {
  if (reader.atWord('label')) return new Instruction('br', voidType, [], [scope.readLabel()]);
  if (reader.at('local')) reader.expected("'label' or 'i1'");
  const condition = readTypedValue(reader);
  reader.expect(',');
  const ifTrue = scope.readLabel();
  reader.expect(',', 'and a second label');
  return new Instruction('br', voidType, [condition], [ifTrue, scope.readLabel()]);
}

function readSwitch(reader: Reader, scope: FunctionScope): Instruction {
  const operands = [readTypedValue(reader)];
  reader.expect(',');
  const targets = [scope.readLabel()];
  reader.expect('[', 'before the cases');
  while (!reader.accept(']')) {
    operands.push(readTypedConstant(reader));
    reader.expect(',');
    targets.push(scope.readLabel());
  }
  return new Instruction('switch', voidType, operands, targets);
}

function readIndirectBranch(reader: Reader, scope: FunctionScope): Instruction {
  const address = readTypedValue(reader);
  reader.expect(',');
  reader.expect('[');
  const targets = reader.list(']', () => scope.readLabel());
  return new Instruction('indirectbr', voidType, [address], targets);
}

function readReturn(reader: Reader): Instruction {
  // `void (i32)* @f` is a value, though it starts alike.
  const isVoid = reader.atWord('void') && reader.nextCharacter() !== '(' && reader.accept('word');
  return new Instruction('ret', voidType, isVoid ? [] : [readTypedValue(reader)]);
}

const otherSyntaxes: Partial<Record<Opcode, Syntax>> = {
  br: readBranch,
  switch: readSwitch,
  indirectbr: readIndirectBranch,
  ret: readReturn,
  unreachable: () => new Instruction('unreachable', voidType),
  alloca: readAlloca,
  load: (reader) => readLoadOrStore(reader, 'load'),
  store: (reader) => readLoadOrStore(reader, 'store'),
  fence: readFence,
  cmpxchg: readCompareExchange,
  atomicrmw: readAtomicUpdate,
  call: (reader, scope) => readCall(reader, scope, 'call'),
  invoke: (reader, scope) => readCall(reader, scope, 'invoke'),
  callbr: (reader, scope) => readCall(reader, scope, 'callbr'),
  resume: (reader) => new Instruction('resume', voidType, [readTypedValue(reader)]),
  landingpad: readLandingPad,
  catchswitch: readCatchSwitch,
  catchpad: (reader) => readFuncletPad(reader, 'catchpad'),
  cleanuppad: (reader) => readFuncletPad(reader, 'cleanuppad'),
  catchret: (reader, scope) => readFuncletReturn(reader, scope, 'catchret'),
  cleanupret: (reader, scope) => readFuncletReturn(reader, scope, 'cleanupret'),
};
for (const [opcode, syntax] of Object.entries(otherSyntaxes)) syntaxes.set(opcode, syntax);

for (const tail of ['tail', 'musttail', 'notail'] as const) {
  syntaxes.set(tail, (reader, scope) => {
    reader.expectWord('call');
    return readCall(reader, scope, 'call', tail);
  });
}

/** Undefined for a call that leaves no instruction. */
export function readInstruction(reader: Reader, scope: FunctionScope, at: Mark): Instruction | undefined {
  const syntax = reader.at('word') ? syntaxes.get(reader.text) : undefined;
  if (!syntax)
    return reader.start === at.start ? reader.unexpected('an instruction') : reader.expected('an instruction');
  reader.next();
  return syntax(reader, scope, at);
}
