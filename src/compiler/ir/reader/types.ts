import { limits } from '../limits';
import { spellName } from '../syntax';
import {
  arrayType,
  floatTypes,
  functionType,
  i64,
  intType,
  isAggregate,
  isScalar,
  namedStructType,
  opaqueType,
  pointerType,
  ptr,
  type StructType,
  structType,
  type Type,
  vectorType,
  voidType,
} from '../types';
import { requireBody, requireLayout } from './missing-types';
import type { Reader } from './reader';

export const metadataType = opaqueType('metadata');
export const tokenType = opaqueType('token');

const plainTypes: readonly Type[] = [
  ...[voidType, ptr, metadataType, tokenType, opaqueType('label'), opaqueType('x86_amx')],
  ...Object.values(floatTypes),
  ...[1, 8, 16, 32, 64, 128].map(intType),
];
const typeWords = new Map(plainTypes.map((type) => [type.text, type])).set('x86_mmx', vectorType(i64, 1));

const INTEGER_TYPE = /^i\d+$/;

export function atType(reader: Reader): boolean {
  const { kind, text } = reader;
  if (kind === 'word') return typeWords.has(text) || INTEGER_TYPE.test(text) || text === 'target';
  return kind === '<' || kind === '[' || kind === '{' || kind === 'local';
}

/** Any type. A typed pointer becomes `ptr`, and leaves what it pointed to in `reader.pointee`. */
export function readType(reader: Reader): Type {
  const namedAt = reader.at('local') ? reader.mark() : undefined;
  const base = readBaseType(reader);
  let type = base;
  let pointee = type.kind === 'vector' ? reader.pointee : undefined;
  for (;;) {
    if (reader.at('*') || reader.atWord('addrspace')) {
      pointee = type;
      type = pointerType(readAddressSpace(reader));
      reader.expect('*');
    } else if (reader.at('(')) {
      type = readFunctionType(reader, type);
      pointee = undefined;
    } else break;
  }
  if (namedAt && type === base && type.kind === 'struct') requireBody(reader, type, namedAt);
  reader.pointee = pointee;
  return type;
}

/** A type that a value can have. */
export function readValueType(reader: Reader): Type {
  const { start, line, lineStart } = reader;
  const type = readType(reader);
  if (type.kind === 'void' || type.kind === 'function') {
    const at = { start, end: reader.previousEnd, line, lineStart };
    reader.fail(`Expected the type of a value, but found '${type.text}'.`, at);
  }
  if (reader.scope && isAggregate(type))
    requireLayout(reader, type, { start, end: reader.previousEnd, line, lineStart });
  return type;
}

/** `addrspace(N)`, or 0 if that is not there. */
export function readAddressSpace(reader: Reader): number {
  if (!reader.acceptWord('addrspace')) return 0;
  reader.expect('(');
  const space = reader.takeCount('the number of an address space');
  reader.expect(')');
  return space;
}

function readBaseType(reader: Reader): Type {
  if (reader.at('word')) return readWordType(reader);
  if (reader.at('local')) return namedType(reader, reader.take('local', 'a type'));
  reader.enterNesting();
  let type: Type;
  if (reader.accept('[')) type = readArrayType(reader);
  else if (reader.accept('{')) type = structType(reader.list('}', () => readValueType(reader)));
  else if (reader.accept('<')) type = reader.accept('{') ? readPackedType(reader) : readVectorType(reader);
  else reader.expected('a type');
  reader.leaveNesting();
  return type;
}

function readWordType(reader: Reader): Type {
  const { text } = reader;
  let type = typeWords.get(text);
  if (!type && INTEGER_TYPE.test(text)) {
    const bits = Number(text.slice(1));
    if (bits === 0) reader.fail('An integer needs at least one bit.');
    if (bits > limits.integerBits) reader.fail(`${text} is wider than the limit of ${limits.integerBits} bits.`);
    type = intType(bits);
  }
  if (!type && text === 'target' && reader.nextCharacter() === '(') {
    reader.next();
    return opaqueType(`target${reader.takeBrackets()}`);
  }
  if (!type) reader.expected('a type');
  reader.next();
  return type === ptr && reader.atWord('addrspace') ? pointerType(readAddressSpace(reader)) : type;
}

function readPackedType(reader: Reader): Type {
  const fields = reader.list('}', () => readValueType(reader));
  reader.expect('>');
  return structType(fields, true);
}

function readArrayType(reader: Reader): Type {
  if (Number(reader.text) > Number.MAX_SAFE_INTEGER) reader.fail('This array is longer than the limit of 2^53.');
  const length = reader.takeCount('the length of the array');
  reader.expectWord('x');
  const element = readValueType(reader);
  reader.expect(']', 'to close the array type');
  return arrayType(element, length);
}

function readVectorType(reader: Reader): Type {
  const scalable = reader.acceptWord('vscale');
  if (scalable) reader.expectWord('x');
  const at = reader.mark();
  const lanes = reader.takeCount('the number of lanes');
  if (lanes === 0) reader.fail('A vector needs at least one lane.', at);
  if (lanes > limits.lanes) reader.fail(`This vector has more than the limit of ${limits.lanes} lanes.`, at);
  reader.expectWord('x');
  const element = readType(reader);
  if (!isScalar(element)) reader.fail(`A vector holds integers, floats or pointers, not ${element.text}.`, at);
  reader.expect('>', 'to close the vector type');
  return vectorType(element, lanes, scalable);
}

function readFunctionType(reader: Reader, result: Type): Type {
  if (result.kind === 'function') reader.fail('A function cannot return a function.');
  reader.enterNesting();
  reader.expect('(');
  const parameters: Type[] = [];
  let variadic = false;
  reader.list(')', () => {
    if (reader.acceptWord('...')) variadic = true;
    else parameters.push(readValueType(reader));
  });
  reader.leaveNesting();
  return functionType(result, parameters, variadic);
}

function namedType(reader: Reader, name: string): Type {
  let type = reader.namedTypes.get(name);
  if (!type) {
    type = namedStructType(name, `%${spellName(name)}`);
    reader.namedTypes.set(name, type);
  }
  return type;
}

/** `%name = type …` */
export function readTypeDefinition(reader: Reader): void {
  const at = reader.mark();
  const name = reader.take('local', 'a name');
  reader.expect('=');
  if (!reader.acceptWord('type')) {
    reader.fail("This instruction is outside any function. Put it inside 'define void @name() { … }'.", at);
  }
  const body = reader.acceptWord('opaque') ? undefined : readType(reader);
  if (reader.module.structs.has(name)) {
    if (!reader.repeatsDefinitions) reader.fail(`The type %${name} is already defined.`, at);
    return;
  }
  const struct = namedType(reader, name);
  if (struct.kind !== 'struct' || (body && body.kind !== 'struct')) {
    // Such a name stands for its whole text, so a chain of them could nest or grow without bound.
    if (body && body.text.length > 4 * limits.nesting) {
      reader.fail(`%${name} is nested deeper than the limit of ${limits.nesting} levels allows.`, at);
    }
    reader.namedTypes.set(name, body ?? struct);
    return;
  }
  if (body) Object.assign(struct, { fields: body.fields, packed: body.packed, opaque: false });
  reader.undefinedStructs.delete(struct);
  reader.structDefinitions.set(struct, at);
  reader.module.structs.set(name, struct);
}

/** Empties each struct that holds itself or nests too deeply, so that no later walk of a type can overflow. */
export function findUnboundedStructs(structs: Iterable<StructType>): StructType[] {
  const heights = new Map<Type, number>();
  const heightOf = (type: Type, depth: number): number => {
    if (depth > limits.nesting) return Number.POSITIVE_INFINITY;
    if (type.kind === 'array') return 1 + heightOf(type.element, depth + 1);
    if (type.kind !== 'struct') return 0;
    let height = heights.get(type);
    if (height === undefined) {
      heights.set(type, Number.POSITIVE_INFINITY);
      height = 1 + type.fields.reduce((highest, field) => Math.max(highest, heightOf(field, depth + 1)), 0);
      heights.set(type, height);
    }
    return height;
  };
  const unbounded = [...structs].filter((struct) => heightOf(struct, 0) > limits.nesting);
  for (const struct of unbounded) Object.assign(struct, { fields: [], opaque: true });
  return unbounded;
}
