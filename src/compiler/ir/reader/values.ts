/** Operands: local names, globals and constants. */
import { booleanConstant, type Constant, poison, splatConstant, undef, vectorConstant, zero } from '../constants';
import { defaultLinkage, type GlobalValue } from '../module';
import { spellName, unescapeBytes } from '../syntax';
import { type ArrayType, i1, i8, isScalar, type StructType, type Type, type VectorType } from '../types';
import type { Value } from '../values';
// biome-ignore lint/suspicious/noImportCycles: the grammar is recursive, since a constant may be an expression
import { atExpression, readExpression } from './expressions';
import type { Bookmark } from './lexer';
import { readFloat, readInteger } from './numbers';
import type { Reader } from './reader';
import { takenLabelName } from './scope';
import { readValueType, tokenType } from './types';

const constantWords = new Set([
  ...['true', 'false', 'null', 'none', 'undef', 'poison', 'zeroinitializer', 'splat', 'c', 'asm'],
  ...['blockaddress', 'dso_local_equivalent', 'no_cfi'],
]);

/** Whether the token is a word that starts a constant. */
export function atConstantWord(reader: Reader): boolean {
  return constantWords.has(reader.text) || atExpression(reader) || /^[us]0x/.test(reader.text);
}

export function readValue(reader: Reader, type: Type): Value {
  if (!reader.at('local') || !reader.scope) return readConstant(reader, type);
  const value = reader.scope.use(type);
  reader.next();
  return value;
}

export function readTypedValue(reader: Reader): Value {
  return readValue(reader, readValueType(reader));
}

export function readTypedConstant(reader: Reader): Constant {
  return readConstant(reader, readValueType(reader));
}

export function readConstant(reader: Reader, type: Type): Constant {
  if (reader.at('number') && type.kind === 'int') return readInteger(reader, type);
  if (reader.at('number') && type.kind === 'float') return readFloat(reader, type);
  const at = reader.mark();
  reader.enterNesting();
  const constant = readUncheckedConstant(reader, type) ?? failConstant(reader, type, at);
  reader.leaveNesting();
  if (constant.type !== type) reader.fail(`This has type ${constant.type.text}, but ${type.text} is expected.`, at);
  return constant;
}

function failConstant(reader: Reader, type: Type, at: Bookmark): never {
  if (reader.start !== at.start) reader.rewind(at);
  if (reader.at('local')) reader.fail(`Expected a constant, but %${reader.text} is a local value.`);
  reader.expected(`a value of type ${type.text}`);
}

function readUncheckedConstant(reader: Reader, type: Type): Constant | undefined {
  switch (reader.kind) {
    case 'global':
      return readGlobalReference(reader, type);
    case 'word':
      return atExpression(reader) ? readExpression(reader) : readWordConstant(reader, type);
    case '[':
      return type.kind === 'array' ? readAggregate(reader, type, ']') : undefined;
    case '{':
      return type.kind === 'struct' && !type.packed ? readAggregate(reader, type, '}') : undefined;
    case '<': {
      if (type.kind === 'vector' && !type.scalable) return vectorConstant(readElements(reader, type, '>'));
      reader.next();
      if (type.kind !== 'struct' || !type.packed || !reader.at('{')) return undefined;
      const packed = readAggregate(reader, type, '}');
      reader.expect('>');
      return packed;
    }
    default:
      return undefined;
  }
}

function readWordConstant(reader: Reader, type: Type): Constant | undefined {
  const word = reader.text;
  if (type.kind === 'int' && /^[us]0x/.test(word)) return readInteger(reader, type);
  if (!constantWords.has(word)) return undefined;
  reader.next();
  switch (word) {
    case 'true':
    case 'false':
      return type === i1 ? booleanConstant(word === 'true') : undefined;
    case 'null':
      return type.kind === 'pointer' ? zero(type) : undefined;
    case 'none':
      return type === tokenType ? zero(type) : undefined;
    case 'undef':
      return undef(type);
    case 'poison':
      return poison(type);
    case 'zeroinitializer':
      return zero(type);
    case 'splat':
      return type.kind === 'vector' ? readSplat(reader, type) : undefined;
    case 'c':
      return type.kind === 'array' && type.element === i8 ? readBytes(reader, type) : undefined;
    case 'blockaddress':
      return type.kind === 'pointer' ? readBlockAddress(reader, type) : undefined;
    case 'dso_local_equivalent':
    case 'no_cfi':
      return readConstant(reader, type);
    default:
      return undefined;
  }
}

function readSplat(reader: Reader, type: VectorType): Constant {
  reader.expect('(');
  const element = readElement(reader, type.element);
  reader.expect(')');
  return splatConstant(type, element);
}

function readBytes(reader: Reader, type: ArrayType): Constant {
  const at = reader.mark();
  const bytes = unescapeBytes(reader.take('string', 'a string'));
  if (bytes.length !== type.length)
    reader.fail(`This string has ${bytes.length} bytes, but its type is ${type.text}.`, at);
  return { kind: 'bytes', type, bytes };
}

function readBlockAddress(reader: Reader, type: Type): Constant {
  reader.expect('(');
  const name = reader.take('global', 'a function');
  reader.expect(',');
  const at = reader.mark();
  const label = reader.take('local', 'a label');
  reader.expect(')');
  reader.takenLabels.set(name, (reader.takenLabels.get(name) ?? new Map()).set(label, at));
  return { kind: 'blockaddress', type, function: name, block: takenLabelName(label) };
}

function readElement(reader: Reader, expected: Type): Constant {
  const { start, end, line, lineStart } = reader;
  const type = readValueType(reader);
  if (type !== expected) {
    reader.fail(`Expected an element of type ${expected.text}, but found ${type.text}.`, {
      start,
      end,
      line,
      lineStart,
    });
  }
  return readConstant(reader, type);
}

function readElements(reader: Reader, type: ArrayType | StructType | VectorType, close: ']' | '}' | '>'): Constant[] {
  const at = reader.mark();
  reader.next();
  const elements = reader.list(close, (index) => {
    const expected = type.kind === 'struct' ? type.fields[index] : type.element;
    return expected ? readElement(reader, expected) : readTypedConstant(reader);
  });
  const count = type.kind === 'struct' ? type.fields.length : type.kind === 'array' ? type.length : type.lanes;
  if (elements.length !== count)
    reader.fail(`${type.text} has ${count} elements, but this has ${elements.length}.`, at);
  return elements;
}

function readAggregate(reader: Reader, type: ArrayType | StructType, close: ']' | '}'): Constant {
  const elements = readElements(reader, type, close);
  return elements.length === 0 ? zero(type) : { kind: 'aggregate', type, elements };
}

function readGlobalReference(reader: Reader, type: Type): Constant | undefined {
  if (type.kind !== 'pointer') return undefined;
  const name = reader.text;
  let global: Constant | undefined = reader.module.globals.get(name);
  if (!global && reader.isFirstRound) {
    reader.metForwardReference = true;
    global = poison(type);
  }
  global ??= assumeVariable(reader, name, type, reader.pointee);
  reader.next();
  return global;
}

function assumeVariable(reader: Reader, name: string, type: Type, pointee: Type | undefined): GlobalValue {
  const spelled = `@${spellName(name)}`;
  reader.assume(spelled, `${spelled} is not declared, so it is assumed to be defined elsewhere.`, reader, 'warning');
  const variable: GlobalValue = {
    kind: 'variable',
    type,
    name,
    valueType: pointee && isScalar(pointee) ? pointee : i8,
    initializer: undefined,
    isConstant: false,
    threadLocal: undefined,
    linkage: defaultLinkage,
    metadata: [],
    line: reader.line,
  };
  reader.module.globals.set(name, variable);
  return variable;
}
