/** `call`, `invoke` and `callbr`. */

import { type Attributes, noAttributes } from '../attributes';
import { type Block, IrFunction } from '../function';
import { mangledIntrinsicName } from '../intrinsics';
import { spellName } from '../syntax';
import { type FunctionType, functionType, pointerType, type Type } from '../types';
import { type CallSite, Instruction, type OperandBundle, type Value } from '../values';
import {
  readConvention,
  readFunctionAttributes,
  readParameterAttributes,
  readResultAttributes,
  withImpliedAttributes,
} from './attributes';
import { readFlags } from './flags';
import type { Mark } from './lexer';
import { debugRecord, metadataConstant, readAttachments, readMetadataOperand } from './metadata';
import { requireLayout } from './missing-types';
import type { Reader } from './reader';
import type { FunctionScope } from './scope';
import { metadataType, readAddressSpace, readType, readValueType } from './types';
import { isIntrinsicName, lacksTypeSuffix, upgradeArguments, upgradeDeclaration } from './upgrade';
import { readTypedValue, readValue } from './values';

/** Undefined for a call that becomes a debug record, or that goes with its missing metadata. */
export function readCall(
  reader: Reader,
  scope: FunctionScope,
  opcode: 'call' | 'invoke' | 'callbr',
  tail?: CallSite['tail'],
): Instruction | undefined {
  const flags = readFlags(reader, opcode);
  const convention = readConvention(reader);
  const resultAttributes = readResultAttributes(reader);
  const addressSpace = readAddressSpace(reader);
  const written = readCalleeType(reader);

  const at = reader.mark();
  const name = reader.at('global') ? reader.take('global', 'a function') : undefined;
  if (name?.startsWith('llvm.dbg.')) return readDebugCall(reader, scope, name);
  const unnamed = name === undefined ? readUnnamedCallee(reader, pointerType(addressSpace)) : undefined;

  const args: Value[] = [];
  const argumentAttributes: Attributes[] = [];
  const isComplete = readArguments(reader, args, argumentAttributes);
  const attributes = readFunctionAttributes(reader);
  const bundled: Value[] = [];
  const bundles = reader.at('[') ? readBundles(reader, bundled) : undefined;
  const targets = opcode === 'call' ? undefined : readTargets(reader, scope, opcode);
  if (!isComplete) {
    readAttachments(reader, ',');
    return undefined;
  }

  let type = withImpliedEllipsis(reader, name, callType(reader, written, args, at));
  requireLayout(reader, type.result, at);
  let callee = unnamed as Value;
  if (name !== undefined && isIntrinsicName(name)) {
    // Without a declaration or a type suffix, one name may serve for several types.
    const isBare = !reader.intrinsics.has(name) && lacksTypeSuffix(name);
    const key = isBare ? mangledIntrinsicName(name.slice('llvm.'.length), type) : name;
    const upgrade = reader.intrinsics.get(key) ?? upgradeDeclaration(reader.module, key, type);
    reader.intrinsics.set(key, upgrade);
    if (upgrade.oldSignature !== type) {
      reader.fail(`@${name} is declared as '${upgrade.oldSignature.text}', but called as '${type.text}'.`, at);
    }
    upgradeArguments(upgrade, args, argumentAttributes);
    reader.hasOldLifetimeMarkers ||= upgrade.dropped?.aligns.length === 0;
    // An assumed variable shows here that it is thread-local.
    if (name.startsWith('llvm.threadlocal.') && args[0]?.kind === 'variable') args[0].threadLocal ??= 'thread_local';
    callee = upgrade.callee;
    type = upgrade.callee.signature;
  } else if (name !== undefined)
    callee = reader.module.globals.get(name) ?? assumeFunction(reader, name, type, convention, at);

  const call = new Instruction(opcode, type.result, args.concat(bundled, callee), targets);
  call.flags = flags;
  call.call = { type, tail, convention, attributes, resultAttributes, argumentAttributes, bundles };
  return call;
}

/** The result type or the whole signature, which before LLVM 3.7 was written as a pointer to it. */
function readCalleeType(reader: Reader): Type {
  const type = readType(reader);
  const { pointee } = reader;
  return pointee?.kind === 'function' && pointee.variadic ? pointee : type;
}

function readUnnamedCallee(reader: Reader, type: Type): Value {
  const { start } = reader;
  if (!reader.acceptWord('asm')) {
    if (!reader.at('local') && !reader.at('word')) reader.expected('the function to call');
    return readValue(reader, type);
  }
  while (reader.at('word')) reader.next();
  reader.take('string', 'the assembly text');
  reader.expect(',');
  reader.take('string', 'the constraints');
  return { kind: 'asm', type, text: reader.textSince(start) };
}

/** Gives false if a metadata argument is missing. */
function readArguments(reader: Reader, args: Value[], attributes: Attributes[]): boolean {
  let isComplete = true;
  reader.expect('(', 'before the arguments');
  reader.list(')', () => {
    if (reader.acceptWord('...')) return;
    const type = readValueType(reader);
    const isMetadata = type === metadataType;
    attributes.push(isMetadata ? noAttributes : readParameterAttributes(reader));
    const value = isMetadata ? metadataConstant(reader, type, readMetadataOperand(reader)) : readValue(reader, type);
    if (value) args.push(value);
    else isComplete = false;
  });
  return isComplete;
}

function readBundles(reader: Reader, operands: Value[]): OperandBundle[] {
  reader.expect('[');
  return reader.list(']', () => {
    const tag = reader.take('string', 'the tag of an operand bundle');
    reader.expect('(');
    return { tag, count: reader.list(')', () => operands.push(readTypedValue(reader))).length };
  });
}

function readTargets(reader: Reader, scope: FunctionScope, opcode: 'invoke' | 'callbr'): Block[] {
  reader.expectWord('to');
  const normal = [scope.readLabel()];
  if (opcode === 'invoke') {
    reader.expectWord('unwind');
    return normal.concat(scope.readLabel());
  }
  reader.expect('[');
  return normal.concat(reader.list(']', () => scope.readLabel()));
}

function callType(reader: Reader, written: Type, args: readonly Value[], at: Mark): FunctionType {
  const types = args.map((argument) => argument.type);
  if (written.kind !== 'function') return functionType(written, types);
  const { parameters, variadic } = written;
  const countFits = variadic ? types.length >= parameters.length : types.length === parameters.length;
  if (!countFits || parameters.some((parameter, index) => parameter !== types[index])) {
    reader.fail(`The arguments (${types.map((type) => type.text).join(', ')}) do not fit '${written.text}'.`, at);
  }
  return written;
}

/** The C library's formatted input and output, with how many named parameters each has. */
const FORMATTING = new Map(
  Object.entries({ printf: 1, scanf: 1, fprintf: 2, fscanf: 2, sprintf: 2, sscanf: 2, dprintf: 2, snprintf: 3 }),
);

/** A call that leaves out the `...` of such a function would pass its arguments in the wrong places. */
function withImpliedEllipsis(reader: Reader, name: string | undefined, type: FunctionType): FunctionType {
  const named = FORMATTING.get(name ?? '');
  if (named === undefined || type.variadic || type.parameters.length < named) return type;
  const declared = reader.module.globals.get(name as string);
  const implied = functionType(type.result, type.parameters.slice(0, named), true);
  return !declared || (declared.kind === 'function' && declared.signature === implied) ? implied : type;
}

function assumeFunction(
  reader: Reader,
  name: string,
  type: FunctionType,
  convention: string | undefined,
  at: Mark,
): IrFunction {
  const spelled = `@${spellName(name)}`;
  reader.assume(
    spelled,
    `${spelled} is not declared, so it is assumed to be an external '${type.text}'.`,
    at,
    'warning',
  );
  const fn = new IrFunction(name, type, reader.module);
  fn.convention = convention;
  fn.attributes = withImpliedAttributes(name, noAttributes);
  reader.module.globals.set(name, fn);
  return fn;
}

/** `llvm.dbg.value` and its kind become records, which take the call's location as their last operand. */
function readDebugCall(reader: Reader, scope: FunctionScope, name: string): undefined {
  reader.expect('(');
  const operands = reader.list(')', () => {
    const isMetadata = reader.acceptWord('metadata');
    const operand = readMetadataOperand(reader);
    // Before LLVM 6 there was also an offset.
    return isMetadata ? [operand] : [];
  });
  readFunctionAttributes(reader);
  const location = readAttachments(reader, ',').find(({ kind }) => kind === 'dbg');
  const kind = `dbg_${name.slice('llvm.dbg.'.length)}`;
  const record = debugRecord(reader, kind, operands.flat(), location?.node);
  if (record) scope.records.push(record);
  return undefined;
}
