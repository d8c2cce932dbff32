/** Landing pads; and Windows funclets, which passes keep but no backend compiles. */
import type { Block } from '../function';
import { voidType } from '../types';
import { Instruction, type Value } from '../values';
import type { Reader } from './reader';
import type { FunctionScope } from './scope';
import { readValueType, tokenType } from './types';
import { readTypedConstant, readTypedValue, readValue } from './values';

/** The keywords are `cleanup`, if it is there, and then one for each operand. */
export function readLandingPad(reader: Reader, scope: FunctionScope): Instruction {
  const pad = new Instruction('landingpad', readValueType(reader));
  // Before LLVM 3.7 each pad named the personality.
  if (reader.acceptWord('personality')) scope.fn.personality = readTypedConstant(reader);
  const keywords = reader.acceptWord('cleanup') ? ['cleanup'] : [];
  while (reader.atWord('catch') || reader.atWord('filter')) {
    keywords.push(reader.take('word', 'a clause'));
    pad.addOperand(readTypedConstant(reader));
  }
  pad.keywords = keywords;
  return pad;
}

/** The first operand is the parent pad. */
export function readFuncletPad(reader: Reader, opcode: 'catchpad' | 'cleanuppad'): Instruction {
  const parent = readPad(reader, 'within');
  reader.expect('[');
  return new Instruction(opcode, tokenType, [parent].concat(reader.list(']', () => readTypedValue(reader))));
}

/** The keyword `unwind` says that the last target is not a handler. */
export function readCatchSwitch(reader: Reader, scope: FunctionScope): Instruction {
  const parent = readPad(reader, 'within');
  reader.expect('[');
  const handlers = reader.list(']', () => scope.readLabel());
  const unwind = readUnwind(reader, scope);
  const catchSwitch = new Instruction('catchswitch', tokenType, [parent], handlers.concat(unwind));
  if (unwind.length > 0) catchSwitch.keywords = ['unwind'];
  return catchSwitch;
}

export function readFuncletReturn(
  reader: Reader,
  scope: FunctionScope,
  opcode: 'catchret' | 'cleanupret',
): Instruction {
  const pad = readPad(reader, 'from');
  if (opcode === 'cleanupret') return new Instruction(opcode, voidType, [pad], readUnwind(reader, scope));
  reader.expectWord('to');
  return new Instruction(opcode, voidType, [pad], [scope.readLabel()]);
}

function readPad(reader: Reader, keyword: string): Value {
  reader.expectWord(keyword);
  return readValue(reader, tokenType);
}

function readUnwind(reader: Reader, scope: FunctionScope): Block[] {
  reader.expectWord('unwind');
  if (!reader.acceptWord('to')) return [scope.readLabel()];
  reader.expectWord('caller');
  return [];
}
