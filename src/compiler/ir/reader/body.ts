/** A function's blocks. */

import { expandConstants } from '../expressions';
import type { Block, IrFunction } from '../function';
import { defaultLinkage } from '../module';
import { functionOrigin } from '../origin';
import { mapRecordValues } from '../values';
import { isRetiredExpression } from './expressions';
import { readInstruction } from './instructions';
import type { Mark } from './lexer';
import { readDebugRecord, readInstructionMetadata } from './metadata';
import type { Reader } from './reader';
import { FunctionScope } from './scope';
import { upgradeLifetimeMarkers } from './upgrade';

export interface ParameterName {
  readonly name: string | undefined;
  readonly at: Mark;
}

/** Reads from `{` to `}`. */
export function readBody(reader: Reader, fn: IrFunction, parameters: readonly ParameterName[]): void {
  const scope = new FunctionScope(reader, fn);
  reader.scope = scope;
  fn.unresolvedLocations = [];
  parameters.forEach(({ name, at }, index) => {
    scope.define(fn.args[index], name, at);
  });
  reader.expect('{');
  do readBlock(reader, scope);
  while (!reader.at('}'));
  scope.checkAllDefined();

  if (scope.hasRetiredExpressions) expandConstants(fn, isRetiredExpression);
  if (reader.hasOldLifetimeMarkers) upgradeLifetimeMarkers(fn);
  if (scope.hasRecords) resolveRecords(scope);
}

function readBlock(reader: Reader, scope: FunctionScope): void {
  checkStillInside(reader, scope.fn);
  const at = reader.mark();
  const block = scope.defineBlock(reader.at('label') ? reader.take('label', 'a label') : undefined, at);
  while (!block.last?.isTerminator) {
    if (reader.at('}') || reader.at('label')) {
      reader.fail(`The block %${block.name} must end with a terminator, such as 'br' or 'ret', before this.`);
    }
    checkStillInside(reader, scope.fn);
    if (reader.at('hash')) {
      const record = readDebugRecord(reader);
      if (record) scope.records.push(record);
    } else readStatement(reader, scope, block);
  }
  while (reader.acceptWord('uselistorder')) {
    while (!reader.at('{') && reader.continuesLine) reader.next();
    reader.takeBrackets();
  }
}

function checkStillInside(reader: Reader, fn: IrFunction): void {
  const isOutside = reader.line > fn.endLine || reader.at('end');
  if (isOutside) reader.expected(`'}' to close @${fn.name}`);
}

function readStatement(reader: Reader, scope: FunctionScope, block: Block): void {
  const at = reader.mark();
  let name: string | undefined;
  if (reader.at('local')) {
    name = reader.take('local', 'a name');
    reader.expect('=', 'after the name of a result');
  }
  const instruction = readInstruction(reader, scope, at);
  if (!instruction) return;
  if (reader.at(',')) readInstructionMetadata(reader, instruction, scope.fn, at);
  instruction.origin = { lines: [at.line - scope.fn.line], column: at.start - at.lineStart + 1 };
  if (scope.records.length > 0) {
    instruction.debugRecords = scope.records;
    scope.records = [];
    scope.hasRecords = true;
  }
  block.insert(instruction);
  if (instruction.type.kind !== 'void') scope.define(instruction, name, at);
  else if (name !== undefined) reader.fail(`This '${instruction.opcode}' has no result to name %${name}.`, at);
}

function resolveRecords({ fn, resolved }: FunctionScope): void {
  for (const instruction of fn.instructions()) {
    if (instruction.debugRecords.length === 0) continue;
    instruction.debugRecords = instruction.debugRecords.map((record) =>
      mapRecordValues(record, (value) => resolved.get(value) ?? value),
    );
  }
}

/** Leaves a declaration in place of a function with an error, so that its callers still compile. */
export function dropBody(fn: IrFunction): void {
  for (const block of fn.blocks()) fn.unlinkBlock(block);
  fn.blockIdLimit = 0;
  for (const argument of fn.args) Object.assign(argument, { firstUse: undefined, name: '', origin: functionOrigin });
  fn.linkage = defaultLinkage;
  fn.unresolvedLocations = undefined;
  fn.trailer = '';
  fn.personality = undefined;
  fn.metadata = [];
}
