/** Suggestions as edits of C and C++. Each looks at the text around a place, and gives up unless it is sure. */
import { fileNameOf } from '../ir/debug-info/locations';
import { characterColumn } from '../ir/debug-info/written-lines';
import type { IrFunction } from '../ir/function';
import { attachment } from '../ir/metadata/node';
import type { Origin, SourceLocation, Variable } from '../ir/origin';
import type { Fix, TextInsertion, WrittenSource } from './results';

/** Comments, strings, character constants and lines for the preprocessor. */
const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?\*\/|R"(\w*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<![\da-fA-F])'(?:\\.|[^'\\\n])*'|^[ \t]*#(?:.*\\\n)*.*/gm;
const NARROW_TYPE =
  /(?<=(?:^|[(;{}])\s*(?:(?:const|register)\s+)?)(?:(?:unsigned|signed|char|short|int|uint|(?:std::)?u?int(?:8|16|32)_t)\s+)+$/;
/** clang takes the first only together with the second. */
const REORDERING_FLAGS = '-fassociative-math -fno-signed-zeros';

const editors = new WeakMap<readonly string[], CEditor>();

export function editorOf(written: WrittenSource, lines: readonly string[]): CEditor {
  const editor = editors.get(lines) ?? new CEditor(written, lines);
  editors.set(lines, editor);
  return editor;
}

class CEditor {
  /** The lines, with blanks for what is not code. */
  private readonly code: readonly string[];

  constructor(
    private readonly written: WrittenSource,
    private readonly lines: readonly string[],
  ) {
    this.code = lines
      .join('\n')
      .replace(NOT_CODE, (text) => text.replace(/[^\n]/g, ' '))
      .split('\n');
  }

  restrict(fn: IrFunction, indices: readonly number[]): Fix | undefined {
    const { language, flags } = this.written;
    const word =
      language === 'c' && !/-ansi\b|-std=(\w+(89|90)|iso9899:199[04])/.test(flags) ? 'restrict' : '__restrict';
    const parameters = [...new Set(indices)].map((index) => fn.args[index].origin.variable);
    return edit(
      `Add ${word} to ${parameters.map((parameter) => parameter?.name).join(', ')}`,
      parameters.map((parameter) => parameter && this.qualifier(word, parameter, fn)),
    );
  }

  /** A pragma in the innermost block around each operation, or a flag if one of them is in a header. */
  reassociate(fn: IrFunction, operations: readonly Origin[]): Fix | undefined {
    const braces = operations.map(({ source }) =>
      source && this.isWritten(source, fn) ? this.openingBrace(source) : undefined,
    );
    const places = new Map(braces.map((brace) => [`${brace?.line}:${brace?.index}`, brace]));
    const pragmas = [...places.values()].map((brace) => brace && this.pragma('clang fp reassociate(on)', brace));
    return (
      edit('Allow reordering with a pragma', pragmas) ?? {
        kind: 'flags',
        title: 'Allow reordering with -fassociative-math',
        flags: `${this.written.flags} ${REORDERING_FLAGS}`.trim(),
      }
    );
  }

  approximate(): Fix {
    return {
      kind: 'flags',
      title: 'Allow approximation with -fapprox-func',
      flags: `${this.written.flags} -fapprox-func -fno-math-errno`.trim(),
    };
  }

  withoutErrno(): Fix {
    const flags = `${this.written.flags} -fno-math-errno`.trim();
    return { kind: 'flags', title: 'Leave errno alone with -fno-math-errno', flags };
  }

  widen(fn: IrFunction, variables: readonly Variable[]): Fix | undefined {
    const type = fn.module.layout.pointerBits() === 64 ? 'long' : 'long long';
    return edit(
      `Make ${variables.map(({ name }) => name).join(' and ')} ${variables.length > 1 ? type : `a ${type}`}`,
      variables.map((variable) => this.newType(type, variable, fn)),
    );
  }

  private isWritten({ file, line }: SourceLocation, fn: IrFunction): boolean {
    return !fn.isLibrary && file === fileNameOf(attachment(fn, 'dbg')) && line > 0 && line <= this.lines.length;
  }

  /** The code on each side of a variable's name. A macro that declares it has no such place. */
  private declaration({ name, declaredAt }: Variable, fn: IrFunction) {
    if (!this.isWritten(declaredAt, fn)) return undefined;
    const { line } = declaredAt;
    const column = characterColumn(this.lines[line - 1], declaredAt.column);
    const code = this.code[line - 1];
    const after = code.slice(column - 1 + name.length);
    if (!code.startsWith(name, column - 1) || /^\w/.test(after)) return undefined;
    return { line, column, before: code.slice(0, column - 1), after };
  }

  private qualifier(word: string, parameter: Variable, fn: IrFunction): TextInsertion | undefined {
    const place = parameter.isPointer && this.declaration(parameter, fn);
    if (!place) return undefined;
    const { line, column, before, after } = place;
    const [opening, size, further] = /^\s*\[\s*(?=([^\]]*)\]\s*(\[)?)/.exec(after) ?? [];
    if (opening === undefined)
      return { line, column, text: `${/\S[*&]$/.test(before) && !/ [*&]+$/.test(before) ? ' ' : ''}${word} ` };
    if (word === 'restrict')
      return { line, column: column + parameter.name.length + opening.length, text: size ? `${word} ` : word };
    // Only C99 lets a qualifier stand between the brackets, so the array is written as the pointer that it is.
    const pointer = `*${word} ${parameter.name}`;
    return {
      line,
      column,
      text: further ? `(${pointer})` : pointer,
      replaces: parameter.name.length + after.indexOf(']') + 1,
    };
  }

  /** Only for a local variable that is declared alone, so that nothing else changes its type. */
  private newType(type: string, variable: Variable, fn: IrFunction): TextInsertion | undefined {
    const place = this.declaration(variable, fn);
    const old = place && NARROW_TYPE.exec(place.before);
    if (!old || !/^\s*(?:=(?:[^,;()]|\([^()]*\))*|\{[^{}]*\}\s*)?;/.test(place.after)) return undefined;
    return { line: place.line, column: old.index + 1, text: type, replaces: old[0].trimEnd().length };
  }

  /** Braces around an initialiser have no semicolon between them, and are passed over. */
  private openingBrace({ line, column }: SourceLocation): Brace | undefined {
    const text = this.code.join('\n');
    const lineStart = this.code.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const at = lineStart + characterColumn(this.lines[line - 1], column) - 1;
    const open: number[] = [];
    let lastSemicolon = -1;
    for (const { 0: mark, index } of text.matchAll(/[{};]/g)) {
      if (mark === ';') lastSemicolon = index;
      else if (mark === '{') open.push(index);
      else {
        const start = open.pop() ?? index;
        if (start > at || index < at || lastSemicolon < start) continue;
        const above = text.slice(0, start).split('\n');
        return { line: above.length, index: above[above.length - 1].length };
      }
    }
    return undefined;
  }

  /** On a line of its own, right after the brace. */
  private pragma(words: string, { line, index }: Brace): TextInsertion {
    const own = this.lines[line - 1];
    const indentOf = (text = '') => /^[ \t]*/.exec(text)?.[0];
    const lineEnd = /\r\n?/.exec(this.written.text)?.[0] ?? '\n';
    if (/^\s*(\/\/.*)?$/.test(own.slice(index + 1))) {
      const indent = indentOf(this.lines.slice(line).find((next) => next.trim()));
      return { line: line + 1, column: 1, text: `${indent}#pragma ${words}${lineEnd}` };
    }
    const indent = `${lineEnd}${indentOf(own)}  `;
    return {
      line,
      column: index + 2,
      text: `${indent}#pragma ${words}${indent}`,
      replaces: indentOf(own.slice(index + 1))?.length,
    };
  }
}

interface Brace {
  readonly line: number;
  /** From 0. */
  readonly index: number;
}

/** All the insertions or no fix: a part of them would not keep the title's promise. */
export function edit(title: string, wanted: readonly (TextInsertion | undefined)[]): Fix | undefined {
  const insertions = wanted.filter((insertion) => insertion !== undefined);
  return insertions.length > 0 && insertions.length === wanted.length ? { kind: 'edit', title, insertions } : undefined;
}
