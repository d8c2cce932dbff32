/** Reads LLVM's assembly for WebAssembly: all of ours, and what clang writes for plain functions and data. */

export class AssemblyError extends Error {}

export interface Statement {
  readonly name: string;
  readonly operands: string;
}

export interface Code {
  readonly locals: string[];
  readonly body: Statement[];
}

/** Bytes, a run of zeros, or a number that the assembler works out. */
export type Piece = Uint8Array | number | { readonly bytes: number; readonly expression: string };

export interface Variable {
  readonly align: number;
  readonly pieces: Piece[];
}

export interface AssemblyFile {
  /** Each function's signature, as it is written. */
  readonly types: Map<string, string>;
  readonly functions: Map<string, Code>;
  readonly variables: Map<string, Variable>;
  readonly aliases: Map<string, string>;
  /** Those that other modules may use. */
  readonly exported: Set<string>;
  /** The functions to run first, each with its priority. */
  readonly constructors: { readonly name: string; readonly priority: number }[];
}

export const SYMBOL = /"(?:[^"\\]|\\.)*"|[A-Za-z_.$][\w.$]*/;
const LINE = new RegExp(`^\\s*(${SYMBOL.source})(:?)\\s*((?:"(?:[^"\\\\]|\\\\.)*"|[^#])*)`);
const NAMED = new RegExp(`^(${SYMBOL.source})[\\s,=]*(.*)`);
const sizes: Readonly<Record<string, number>> = {
  '.byte': 1,
  '.short': 2,
  '.long': 4,
  '.quad': 8,
  '.int8': 1,
  '.int16': 2,
  '.int32': 4,
  '.int64': 8,
};
const escapes: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export const unquoted = (name: string): string => (name[0] === '"' ? name.slice(1, -1).replace(/\\(.)/g, '$1') : name);

function bytesOfString(quoted: string): Uint8Array {
  const text = quoted
    .slice(1, -1)
    .replace(/\\(?:([0-7]{1,3})|(.))/g, (_, octal, letter) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (escapes[letter] ?? letter),
    );
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

function piecesOf(name: string, operands: string): Piece[] {
  if (name in sizes)
    return (operands[0] === '"' ? [operands] : operands.split(',')).map((expression) => ({
      bytes: sizes[name],
      expression: expression.trim(),
    }));
  if (name === '.ascii' || name === '.asciz') return [bytesOfString(operands), Number(name === '.asciz')];
  if (name !== '.zero' && name !== '.skip') return [];
  const [count, fill] = operands.split(',').map(Number);
  return [fill ? new Uint8Array(count).fill(fill) : count];
}

export function parseAssembly(text: string): AssemblyFile {
  const file: AssemblyFile = {
    types: new Map(),
    functions: new Map(),
    variables: new Map(),
    aliases: new Map(),
    exported: new Set(),
    constructors: [],
  };
  let [section, align] = ['.text', 1];
  let code: Code | undefined;
  let variable: Variable | undefined;
  for (const line of text.split('\n')) {
    const [, name, colon, rest = ''] = LINE.exec(line) ?? [];
    const operands = rest.trim();
    const [, subject = '', detail] = NAMED.exec(operands) ?? [];
    if (name === '.section' || name === '.text') [section, align, variable] = [unquoted(subject) || name, 1, undefined];
    else if (name === '.functype') file.types.set(subject, detail);
    else if (name === '.globl' || name === '.weak') file.exported.add(subject);
    else if (name === '.set') file.aliases.set(subject, detail);
    else if (operands[0] === '=') file.aliases.set(name, operands.slice(1).trim());
    else if (name === '.p2align') align = 2 ** Number.parseInt(operands, 10);
    else if (name === undefined || /^\.(debug|custom_section)/.test(section)) continue;
    else if (section.startsWith('.init_array'))
      file.constructors.push({ name: subject, priority: Number(section.split('.')[2] ?? 65535) });
    else if (colon && !section.startsWith('.text')) {
      variable = { align, pieces: [] };
      file.variables.set(name, variable);
    } else if (colon && !code && (file.types.has(name) || !name.startsWith('.L'))) {
      code = { locals: [], body: [] };
      file.functions.set(name, code);
    } else if (variable) for (const piece of piecesOf(name, operands)) variable.pieces.push(piece);
    else if (name === '.local') for (const type of operands.split(/,\s*/)) code?.locals.push(type);
    else if (name[0] !== '.') code?.body.push({ name, operands });
    if (name === 'end_function') code = undefined;
  }
  return file;
}
