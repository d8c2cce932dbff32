/**
 * Structs that the text uses and never defines, as when one function is cut out of a module. Such a struct gets a
 * stand-in with as many bytes as it is known to have. Whatever needs its true size or its fields is an error.
 */
import { findAttribute } from '../attributes';
import { uniformInt } from '../constants';
import type { IrFunction } from '../function';
import { gepOffset } from '../gep';
import { intrinsicOf } from '../intrinsics';
import { arrayType, f32, f64, i8, type StructType, type Type } from '../types';
import type { Argument, Instruction } from '../values';
import type { Mark } from './lexer';
import { diagnosticAt, type Reader } from './reader';

/** Every ABI has at least this many registers for floats, and fills them whatever else is passed. */
const FLOAT_REGISTERS = 8;

/** Notes a use that needs the struct to have a body. */
export function requireBody(reader: Reader, struct: StructType, at: Mark): void {
  if (struct.name === undefined || reader.module.structs.has(struct.name)) return;
  if (reader.isFirstRound) {
    if (!reader.undefinedStructs.has(struct)) reader.undefinedStructs.set(struct, at);
    return;
  }
  Object.assign(struct, { fields: [], opaque: false });
  reader.missingStructs.set(struct, struct);
  reader.module.structs.set(struct.name, struct);
  reader.assume(struct.text, `${struct.text} is not defined, so only code that needs none of its layout is read.`, at);
}

function missingIn(reader: Reader, type: Type): StructType | undefined {
  const { missingStructs } = reader;
  if (type.kind === 'array') return missingIn(reader, type.element);
  if (type.kind !== 'struct' || missingStructs.size === 0) return undefined;
  if (!missingStructs.has(type))
    missingStructs.set(type, type.fields.map((field) => missingIn(reader, field)).find(Boolean));
  return missingStructs.get(type);
}

const describe = ({ text }: Type): string =>
  `${text} is not defined, so its layout is unknown. Paste its '${text} = type' line too.`;

/** Fails if the size of `type` depends on a missing struct. */
export function requireLayout(reader: Reader, type: Type, at: Mark): void {
  const missing = missingIn(reader, type);
  if (missing) reader.fail(describe(missing), at);
}

/** A variable of unknown size cannot be defined, so it is left as a declaration. */
export function refuseUnsizedVariables(reader: Reader): void {
  for (const global of reader.module.globals.values()) {
    if (global.kind !== 'variable' || !global.initializer) continue;
    const missing = missingIn(reader, global.valueType);
    if (!missing) continue;
    const at = { start: 0, end: global.name.length + 1, line: global.line, lineStart: 0 };
    reader.diagnostics.push(diagnosticAt(at, 'error', describe(missing)));
    global.initializer = undefined;
    global.linkage = { kind: 'external' };
  }
}

/** How far past `pointer` the function reads or writes, or Infinity if that is not plain to see. */
function bytesReached(pointer: Argument | Instruction, fn: IrFunction, depth = 0): number {
  const { layout } = fn.module;
  const reach = (user: Instruction): number => {
    if (user.opcode === 'load') return layout.storeSize(user.type);
    if (user.opcode === 'store' && user.operands[0] !== pointer) return layout.storeSize(user.operands[0].type);
    if (intrinsicOf(user)?.block) return Number(uniformInt(user.operands[2])?.bits ?? Infinity);
    if (user.opcode !== 'getelementptr' || depth > 8) return Infinity;
    const { offset, terms } = gepOffset(user, layout);
    return terms.length > 0 ? Infinity : Number(offset) + bytesReached(user, fn, depth + 1);
  };
  return pointer.users().reduce((most, user) => Math.max(most, reach(user)), 0);
}

/**
 * Checks the parameters and result of a definition whose body has been read. The size of a `byval` struct does not
 * matter if it moves no later parameter, and the bytes that are used of it are known.
 */
export function requireSizedSignature(reader: Reader, fn: IrFunction, at: Mark): void {
  if (reader.missingStructs.size === 0) return;
  const { result, parameters, variadic } = fn.signature;
  for (const type of parameters.concat(result)) requireLayout(reader, type, at);
  const isFloat = (type: Type): boolean => type === f32 || type === f64;
  const isSimple = (type: Type): boolean => isFloat(type) || type.kind === 'int' || type.kind === 'pointer';
  const floatsFit = parameters.every(isSimple) && parameters.filter(isFloat).length <= FLOAT_REGISTERS;
  for (const parameter of fn.args) {
    const copied = findAttribute(parameter.attributes, 'byval')?.type;
    const missing = copied && missingIn(reader, copied);
    if (!missing) continue;
    const movesNothing = !variadic && parameters.slice(parameter.index + 1).every((type) => isFloat(type) && floatsFit);
    const bytes = bytesReached(parameter, fn);
    if (missing !== copied || !movesNothing || bytes === Infinity || !findAttribute(parameter.attributes, 'align'))
      reader.fail(describe(missing), at);
    const [known] = missing.fields;
    missing.fields = [arrayType(i8, Math.max(bytes, known?.kind === 'array' ? known.length : 0))];
  }
}
