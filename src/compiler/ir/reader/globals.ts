/** Global variables and aliases. */
import { poison } from '../constants';
import { containsConstant } from '../expressions';
import type { GlobalAlias, GlobalValue, GlobalVariable } from '../module';
import { i8, pointerType, ptr } from '../types';
import { readFunctionAttributes } from './attributes';
import { atExpression, isRetiredExpression, readExpression } from './expressions';
import type { Mark } from './lexer';
import { type LinkageDraft, readLinkage, readPlacement, readUnnamedAddress } from './linkage';
import { readAttachments } from './metadata';
import type { Reader } from './reader';
import { readAddressSpace, readType, readValueType } from './types';
import { readConstant } from './values';

/** `@name = …` */
export function readGlobal(reader: Reader): void {
  const at = reader.mark();
  const name = reader.take('global', 'a name');
  reader.expect('=', "after a global's name");
  const isDeclaration = reader.atWord('external') || reader.atWord('extern_weak');
  const linkage = readLinkage(reader);
  let threadLocal: string | undefined;
  if (reader.acceptWord('thread_local')) threadLocal = `thread_local${reader.at('(') ? reader.takeBrackets() : ''}`;
  readUnnamedAddress(reader, linkage);
  const type = pointerType(readAddressSpace(reader));
  if (reader.acceptWord('externally_initialized')) linkage.isExternallyInitialized = true;

  const word = reader.acceptOneOf(['global', 'constant', 'alias', 'ifunc'] as const);
  if (!word) reader.expected("'global', 'constant' or 'alias'");
  if (word === 'alias' || word === 'ifunc') {
    readAlias(reader, { kind: word, type, name, valueType: i8, aliasee: poison(type), linkage, line: at.line }, at);
    return;
  }
  const variable: GlobalVariable = {
    kind: 'variable',
    type,
    name,
    valueType: readValueType(reader),
    initializer: undefined,
    isConstant: word === 'constant' && !linkage.isExternallyInitialized,
    threadLocal,
    linkage,
    metadata: [],
    line: at.line,
  };
  addGlobal(reader, variable, at);
  if (!isDeclaration) reader.readWithForwardReferences(() => readInitializer(reader, variable));
  readProperties(reader, variable, linkage);
}

function addGlobal(reader: Reader, global: GlobalValue, at: Mark): void {
  const existing = reader.module.globals.get(global.name);
  if (!existing) reader.module.globals.set(global.name, global);
  else if (!reader.repeatsDefinitions) reader.fail(`@${global.name} is already defined, on line ${existing.line}.`, at);
}

function readInitializer(reader: Reader, variable: GlobalVariable): void {
  const at = reader.mark();
  if (reader.at('global') && reader.nextCharacter() === '=') reader.expected('an initial value');
  const initializer = readConstant(reader, variable.valueType);
  if (containsConstant(initializer, isRetiredExpression)) {
    reader.fail('This initial value uses an operation that LLVM no longer allows in a constant.', at);
  }
  variable.initializer = initializer;
}

function readProperties(reader: Reader, variable: GlobalVariable, linkage: LinkageDraft): void {
  while (reader.acceptOperandComma()) {
    if (readPlacement(reader, linkage, variable.name)) continue;
    // Hints for sanitisers and code models.
    reader.take('word', "a property, such as 'align'");
    reader.accept('string');
  }
  if (reader.at(',')) {
    reader.defer(reader.mark(), () => {
      variable.metadata = readAttachments(reader, ',');
    });
    readAttachments(reader, ',');
  }
  if (reader.continuesLine && (reader.at('hash') || reader.at('string'))) readFunctionAttributes(reader);
}

function readAlias(reader: Reader, alias: GlobalAlias, at: Mark): void {
  addGlobal(reader, alias, at);
  reader.aliases.push({ alias, at });
  reader.readWithForwardReferences(() => {
    const written = readType(reader);
    // Before LLVM 3.8 only the pointer's type was written.
    const isOld = !reader.accept(',');
    alias.valueType = isOld ? (reader.pointee ?? i8) : written;
    const isBare = reader.at('word') && atExpression(reader);
    alias.aliasee = isBare ? readExpression(reader) : readConstant(reader, isOld ? ptr : readValueType(reader));
  });
  while (reader.acceptOperandComma())
    if (!readPlacement(reader, { ...alias.linkage }, alias.name)) reader.expected("'partition'");
}
