/** `define` and `declare`. */
import { type Attributes, hasAttribute } from '../attributes';
import { IrFunction } from '../function';
import { printTypedConstant } from '../printer/constants';
import { type FunctionType, functionType, type Type } from '../types';
import {
  readConvention,
  readFunctionAttributes,
  readParameterAttributes,
  readResultAttributes,
  withImpliedAttributes,
} from './attributes';
import { dropBody, type ParameterName, readBody } from './body';
import type { Mark } from './lexer';
import { type LinkageDraft, readLinkage, readPlacement, readUnnamedAddress } from './linkage';
import { readAttachments } from './metadata';
import { requireSizedSignature } from './missing-types';
import { nameRepeatedFunction } from './pasted';
import type { Reader } from './reader';
import { readAddressSpace, readType, readValueType } from './types';
import { isIntrinsicName, upgradeDeclaration, withoutDropped } from './upgrade';
import { readTypedConstant } from './values';

interface Parameter extends ParameterName {
  readonly type: Type;
  readonly attributes: Attributes;
}

export function readFunction(reader: Reader): void {
  const { line } = reader;
  const isDefinition = reader.take('word', "'define'") === 'define';
  readAttachments(reader);
  const linkage = readLinkage(reader);
  const convention = readConvention(reader);
  const resultAttributes = readResultAttributes(reader);
  const result = readType(reader);
  const at = reader.mark();
  const name = reader.take('global', "the function's name, such as @main");
  let { parameters, signature } = readParameters(reader, result);

  let fn: IrFunction;
  if (isIntrinsicName(name)) {
    if (isDefinition) reader.fail("Names that start with 'llvm.' belong to intrinsics, which have no body.", at);
    const upgrade = upgradeDeclaration(reader.module, name, signature);
    if (name.startsWith('llvm.dbg.')) reader.module.globals.delete(name);
    reader.intrinsics.set(name, upgrade);
    parameters = withoutDropped(parameters, upgrade.dropped);
    fn = upgrade.callee;
  } else fn = reader.edited ?? addFunction(reader, name, signature, isDefinition, at);

  if (isDefinition) reader.module.parameterPlaces.set(fn.name, parameters);
  Object.assign(fn, { linkage, convention, resultAttributes, line, endLine: line });
  fn.args.forEach((argument, index) => {
    argument.attributes = parameters[index]?.attributes ?? argument.attributes;
  });

  // What follows the parameters may name groups, globals and nodes that come later, so it is read twice.
  const trailer = reader.mark();
  readTrailer(reader, fn, linkage);
  if (isDefinition) skipBody(reader, fn);
  reader.defer(trailer, () => {
    readTrailer(reader, fn, linkage);
    if (!isDefinition) {
      fn.attributes = withImpliedAttributes(name, fn.attributes);
      return;
    }
    noteIgnoredAttributes(reader, fn, at);
    const read = (): void => {
      readBody(reader, fn, parameters);
      requireSizedSignature(reader, fn, at);
    };
    if (!reader.attempt(read, fn.name)) dropBody(fn);
    reader.scope = undefined;
  });
}

function readParameters(reader: Reader, result: Type): { parameters: Parameter[]; signature: FunctionType } {
  const parameters: Parameter[] = [];
  let variadic = false;
  reader.expect('(', 'before the parameters');
  reader.list(')', () => {
    if (variadic) reader.fail("'...' must be the last parameter.");
    variadic = reader.acceptWord('...');
    if (variadic) return;
    const type = readValueType(reader);
    const attributes = readParameterAttributes(reader);
    const at = reader.mark();
    parameters.push({ type, attributes, at, name: reader.at('local') ? reader.take('local', 'a name') : undefined });
  });
  const types = parameters.map(({ type }) => type);
  return { parameters, signature: functionType(result, types, variadic) };
}

/** A declaration beside the definition is harmless, and common where pieces of modules are pasted together. */
function addFunction(reader: Reader, name: string, type: FunctionType, isDefinition: boolean, at: Mark): IrFunction {
  const { module } = reader;
  const existing = module.globals.get(name);
  const isCompatible = existing?.kind === 'function' && existing.signature === type;
  const isClash = existing && (!isCompatible || (isDefinition && reader.definedFunctions.has(name)));
  if (isClash && !reader.repeatsDefinitions) reader.fail(`@${name} is already defined, on line ${existing.line}.`, at);
  const fn = new IrFunction(isClash && isDefinition ? nameRepeatedFunction(reader, name, at) : name, type, module);
  if (isDefinition) reader.definedFunctions.add(fn.name);
  if (isDefinition || !existing) module.globals.set(fn.name, fn);
  return fn;
}

function readTrailer(reader: Reader, fn: IrFunction, linkage: LinkageDraft): void {
  readUnnamedAddress(reader, linkage);
  readAddressSpace(reader);
  fn.attributes = readFunctionAttributes(reader);
  const parts: string[] = [];
  for (;;) {
    if (readPlacement(reader, linkage, fn.name)) continue;
    if (reader.acceptWord('personality')) {
      fn.personality = readTypedConstant(reader);
      continue;
    }
    const word = reader.acceptOneOf(['gc', 'prefix', 'prologue']);
    if (!word) break;
    const operand =
      word === 'gc' ? `"${reader.take('string', 'a name')}"` : printTypedConstant(readTypedConstant(reader));
    parts.push(`${word} ${operand}`);
  }
  fn.trailer = parts.join(' ');
  fn.metadata = readAttachments(reader).filter(
    ({ kind, node }) => kind !== 'dbg' || (node.tag === 'DISubprogram' && node.isDistinct),
  );
}

function skipBody(reader: Reader, fn: IrFunction): void {
  if (!reader.at('{')) reader.expected("'{' to open the function's body");
  const isClosed = reader.skipBrackets();
  fn.endLine = isClosed || reader.at('end') ? reader.previousLine : reader.line - 1;
}

function noteIgnoredAttributes(reader: Reader, { attributes }: IrFunction, at: Mark): void {
  if (!hasAttribute(attributes, 'optnone')) return;
  reader.assume(
    'optnone',
    "'optnone' is ignored, as is the 'noinline' beside it, so that output of -O0 can be optimised.",
    at,
  );
}
