/** Turns origins, which count from their function, into the places that users are shown. */

import type { IrFunction } from '../ir/function';
import { isLibraryCode } from '../ir/library-code';
import type { Module } from '../ir/module';
import { isFromC, type Origin, type SourceLocation, withLinesMoved } from '../ir/origin';
import type { CompiledFunction } from './driver';
import type { FunctionOutline, Remark } from './results';

type Placed = Pick<Remark, 'function' | 'line' | 'column' | 'message' | 'source'>;

/** The message ends by saying what its line cannot: the place in another file, and which inlined copy is meant. */
export function placeMessage(fn: IrFunction, origin: Origin, message: string): Placed {
  const { source, lines, column } = origin;
  const sentence = describePlace(fn, origin);
  return {
    function: fn.name,
    line: Math.max(1, fn.line + lines[0]),
    column,
    message: sentence ? `${message.replace(/(?<![.?])$/, '.')} ${sentence}` : message,
    ...(source && source.line > 0 && { source: { file: source.file, line: source.line, column: source.column } }),
  };
}

const fileAndLine = ({ file, line }: SourceLocation): string => `${file}:${line}`;
/** Nearer calls than these are left out of a long chain. */
const MAX_CALLS = 3;

function describePlace(fn: IrFunction, origin: Origin): string {
  const { source, inlinedAt } = origin;
  // Those are not the lines on screen.
  if (source && source.line > 0 && (!isFromC(origin) || fn.isLibrary)) {
    const calls: string[] = [];
    for (let call = source.inlinedAt; call; call = call.inlinedAt) calls.push(`, inlined at ${fileAndLine(call)}`);
    const within = calls.length > 0 && source.function ? `, in \`${source.function}\`` : '';
    return `At ${fileAndLine(source)}${within}${calls.slice(-MAX_CALLS).join('')}.`;
  }
  const calls: string[] = [];
  for (let call = inlinedAt; call; call = call.origin.inlinedAt) {
    // A line of C can have several calls.
    const column = isFromC(call.origin) ? `, column ${call.origin.column}` : '';
    calls.push(`${call.callee}, inlined at line ${fn.line + call.origin.lines[0]}${column}`);
  }
  return calls.length > 0 ? `In ${calls.slice(-MAX_CALLS).join(' of ')}.` : '';
}

export function outlineFunctions(module: Module): FunctionOutline[] {
  const definitions = module.definitions();
  const library = new Set(definitions.filter(isLibraryCode));
  if (library.size === definitions.length) library.clear();
  return definitions.map((fn) => ({
    name: fn.name,
    line: fn.line,
    endLine: fn.endLine,
    ...(library.has(fn) && { isLibrary: true }),
  }));
}

type Located = Pick<CompiledFunction, 'remarks' | 'failure'> & {
  readonly assembly: CompiledFunction['assembly'] | string;
};

/** Where each line of a function that is in both texts has gone. */
export function lineMover(
  before: readonly FunctionOutline[],
  after: ReadonlyMap<string, { readonly line: number }>,
): (line: number) => number {
  const shifts = new Int32Array(before.reduce((last, { endLine }) => Math.max(last, endLine), 0) + 1);
  for (const { name, line, endLine } of before) shifts.fill((after.get(name)?.line ?? line) - line, line, endLine + 1);
  return (line) => line + (shifts[line] ?? 0);
}

/** Inlined code has lines of its callee, which an edit between the two moves. */
export function withInlinedLinesMoved<T extends Located>(compiled: T, move: (line: number) => number): T {
  const { remarks, failure, assembly } = compiled;
  const moved = (origin: Origin) => withLinesMoved(origin, move);
  const stays = (lines: readonly number[] = []) => lines.every((line) => move(line) === line);
  return {
    ...compiled,
    remarks: remarks.map(({ origin, suggestion, ...remark }) => ({
      ...remark,
      origin: moved(origin),
      suggestion: suggestion && 'at' in suggestion ? { ...suggestion, at: suggestion.at.map(moved) } : suggestion,
    })),
    failure: failure && { ...failure, origin: moved(failure.origin) },
    assembly:
      typeof assembly === 'string' || assembly.every(({ origin }) => stays(origin))
        ? assembly
        : assembly.map((line) => (line.origin ? { ...line, origin: line.origin.map(move) } : line)),
  };
}
