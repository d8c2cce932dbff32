/** Teaches Monaco LLVM IR: colours, navigation, renaming, completion, folding and the outline. */

import { intrinsicDocs, opcodeDocs } from '../../../listing/ir-reference';
import { mangledNameAt } from '../../../listing/mangled-names';
import { tokenize } from '../../../listing/tokens';
import { ignoreCancelled } from '../../client/worker-queue';
import { demangleAll } from '../../state/names';
import { type editor, languages, type Position, Range } from './monaco';
import {
  functionAround,
  metadataRuns,
  nameAt,
  namesOnLine,
  type Occurrence,
  type OutlineItem,
  occurrencesOf,
  outlineOf,
} from './symbols';

export const LANGUAGE = 'llvm';

const stateless: languages.IState = { clone: () => stateless, equals: () => true };

languages.register({ id: LANGUAGE });
languages.setTokensProvider(LANGUAGE, {
  getInitialState: () => stateless,
  tokenize: (line) => ({
    tokens: tokenize(line, 'ir').map(({ kind, start }) => ({ startIndex: start, scopes: kind })),
    endState: stateless,
  }),
});
languages.setLanguageConfiguration(LANGUAGE, {
  comments: { lineComment: ';' },
  brackets: [
    ['(', ')'],
    ['[', ']'],
    ['{', '}'],
  ],
  wordPattern: /[%@!#]?[-\w$.]+|[%@]/,
});

const rangeOf = ({ line, column, endColumn }: Occurrence) => new Range(line, column, line, endColumn);

function occurrencesAt(model: editor.ITextModel, { lineNumber, column }: Position): Occurrence[] {
  const lines = model.getLinesContent();
  const found = nameAt(lines, lineNumber, column);
  return found ? occurrencesOf(lines, found.name, lineNumber) : [];
}

const locate = (model: editor.ITextModel, found: Occurrence[]) =>
  found.map((each) => ({ uri: model.uri, range: rangeOf(each) }));

languages.registerDefinitionProvider(LANGUAGE, {
  provideDefinition: (model, position) =>
    locate(
      model,
      occurrencesAt(model, position).filter(({ isDefinition }) => isDefinition),
    ),
});
languages.registerReferenceProvider(LANGUAGE, {
  provideReferences: (model, position) => locate(model, occurrencesAt(model, position)),
});
languages.registerDocumentHighlightProvider(LANGUAGE, {
  provideDocumentHighlights: (model, position) =>
    occurrencesAt(model, position).map((each) => ({ range: rangeOf(each) })),
});

languages.registerRenameProvider(LANGUAGE, {
  resolveRenameLocation(model, position) {
    const found = nameAt(model.getLinesContent(), position.lineNumber, position.column);
    if (found && /^[%@]/.test(found.name)) return { range: rangeOf(found), text: found.name.slice(1) };
    return {
      range: Range.fromPositions(position),
      text: '',
      rejectReason: 'Only a value, block or type can be renamed.',
    };
  },
  provideRenameEdits(model, position, wanted) {
    const found = occurrencesAt(model, position);
    const bare = wanted.trim().replace(/^[%@]/, '');
    const text = /^(?:[-a-zA-Z$._][-\w$.]*|"[^"]+")$/.test(bare) ? bare : `"${bare.replace(/["\\]/g, escapeByte)}"`;
    const name = found[0].name[0] + text;
    if (occurrencesOf(model.getLinesContent(), name, position.lineNumber).length > 0) {
      return { edits: [], rejectReason: `${name} is taken.` };
    }
    const versionId = model.getVersionId();
    return {
      edits: found.map((each) => ({ resource: model.uri, versionId, textEdit: { range: rangeOf(each), text } })),
    };
  },
});

function escapeByte(character: string): string {
  return `\\${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

const types = 'i1 i8 i16 i32 i64 i128 half float double ptr void label'.split(' ');
const keywords = `define declare align noalias readonly nsw nuw exact disjoint inbounds reassoc fast splat poison
  zeroinitializer null true false global constant vscale eq ne ugt uge ult ule sgt sge slt sle oeq ogt oge olt ole
  one une`.split(/\s+/);

languages.registerCompletionItemProvider(LANGUAGE, {
  triggerCharacters: ['%', '@'],
  provideCompletionItems(model, position) {
    const { word, startColumn } = model.getWordUntilPosition(position);
    const range = new Range(position.lineNumber, startColumn, position.lineNumber, position.column);
    const { Variable, Function: Callable, Operator, Struct, Keyword } = languages.CompletionItemKind;
    const item = (label: string, kind: languages.CompletionItemKind, detail?: string) => ({
      label,
      kind,
      detail,
      insertText: label,
      range,
    });
    const lines = model.getLinesContent();

    if (word.startsWith('@')) {
      const globals = outlineOf(lines).filter(({ name }) => name.startsWith('@'));
      const intrinsics = Object.entries(intrinsicDocs).map(([name, doc]) => item(`@llvm.${name}`, Callable, doc));
      return { suggestions: globals.map(({ name, kind }) => item(name, Callable, kind)).concat(intrinsics) };
    }
    if (word.startsWith('%')) {
      const [first, last] = functionAround(lines, position.lineNumber) ?? [1, 0];
      const locals = lines.slice(first - 1, last).flatMap((_, offset) => namesOnLine(lines, first + offset));
      const defined = locals.filter(({ name, isDefinition }) => isDefinition && name.startsWith('%'));
      return {
        suggestions: defined.map(({ name, line }) => item(name, Variable, lines[line - 1].trim().slice(0, 80))),
      };
    }
    return {
      suggestions: [
        ...Object.entries(opcodeDocs).map(([opcode, doc]) => item(opcode, Operator, doc)),
        ...types.map((type) => item(type, Struct)),
        ...keywords.map((keyword) => item(keyword, Keyword)),
      ],
    };
  },
});

languages.registerFoldingRangeProvider(LANGUAGE, {
  provideFoldingRanges(model) {
    const lines = model.getLinesContent();
    const code = outlineOf(lines).flatMap((item) => [{ ...item, endLine: item.endLine - 1 }].concat(item.blocks));
    // The regions are what the editor folds when a program arrives.
    const { Region } = languages.FoldingRangeKind;
    return [
      ...code.map(({ line, endLine }) => ({ start: line, end: endLine })),
      ...metadataRuns(lines).map(({ line, endLine }) => ({ start: line, end: endLine, kind: Region })),
    ].filter(({ start, end }) => end > start);
  },
});

languages.registerDocumentSymbolProvider(LANGUAGE, {
  provideDocumentSymbols(model) {
    const { Function: Callable, Interface, Variable, Struct, Key } = languages.SymbolKind;
    const kinds = { function: Callable, declaration: Interface, global: Variable, type: Struct, block: Key };
    const symbolOf = ({ name, kind, line, endLine, blocks }: OutlineItem): languages.DocumentSymbol => ({
      name,
      detail: kind,
      kind: kinds[kind],
      tags: [],
      range: new Range(line, 1, endLine, model.getLineMaxColumn(endLine)),
      selectionRange: new Range(line, 1, line, 1),
      children: blocks.map(symbolOf),
    });
    return outlineOf(model.getLinesContent()).map(symbolOf);
  },
});

// The text is the user's, so a mangled name stays in it, and tells its meaning on hover.
languages.registerHoverProvider(LANGUAGE, {
  async provideHover(model, { lineNumber, column }) {
    const symbol = mangledNameAt(model.getLineContent(lineNumber), column - 1);
    const name = symbol && (await demangleAll([symbol]).then(([first]) => first, ignoreCancelled));
    return name && name !== symbol
      ? { contents: [{ value: `\`\`\`text\n${name.replaceAll('`', "'")}\n\`\`\`` }] }
      : undefined;
  },
});
