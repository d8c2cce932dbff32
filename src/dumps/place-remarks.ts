/** Finds the line and the loop that each of LLVM's remarks is about, by the debug information of our copy of the IR. */
import { loopsOf } from '../compiler/analysis/loops';
import { locationOf } from '../compiler/ir/debug-info/locations';
import { resolveDebugInfo } from '../compiler/ir/debug-info/resolve';
import type { IrFunction } from '../compiler/ir/function';
import { asNode, attachment } from '../compiler/ir/metadata/node';
import { isFromC, type SourceLocation } from '../compiler/ir/origin';
import type { LlvmRemark } from '../document/document';

export interface PlacedRemark extends LlvmRemark {
  /** In the text on screen. */
  readonly at?: number;
  /** The lines of the innermost loop there, without those of the loops in it. Remarks on one loop share the array. */
  readonly loop?: readonly number[];
  /** False if it names no function and lies in a callee, so that it may be about a copy elsewhere. */
  readonly isOwn: boolean;
}

interface Place extends Pick<PlacedRemark, 'at' | 'loop' | 'isOwn'> {
  readonly source: SourceLocation;
  /** The page gives the C in its editor a name of its own. */
  readonly isWritten: boolean;
}

const baseName = (path = ''): string => path.replace(/.*[\\/]/, '');

/** `root` and all that may be inlined in it. */
function withCallees(root: IrFunction): Set<IrFunction> {
  const found = new Set([root]);
  for (const fn of found)
    for (const { operands } of fn.instructions())
      for (const value of operands) if (value.kind === 'function' && !value.isDeclaration) found.add(value);
  return found;
}

/** Those that LLVM takes for a loop's own place come first: where its metadata says that it starts, then its ways in. */
function placesIn(fn: IrFunction, isOwn: boolean): Place[] {
  resolveDebugInfo(fn);
  const forest = loopsOf(fn);
  const lines = new Map(forest.innerToOuter.map((loop) => [loop, [] as number[]]));
  const [starts, entries, others]: Place[][] = [[], [], []];
  for (const block of fn.blocks()) {
    const inside = forest.loopOf(block);
    const loop = inside && lines.get(inside);
    const entered = block.successors.length === 1 ? forest.loopOf(block.successors[0]) : undefined;
    for (const instruction of block.instructions()) {
      const { origin } = instruction;
      const place = { at: fn.line + origin.lines[0], loop, isOwn, isWritten: isFromC(origin) && !fn.isLibrary };
      loop?.push(place.at);
      const start = locationOf(asNode(attachment(instruction, 'llvm.loop')?.operands[1]));
      if (start) starts.push({ ...place, source: start });
      if (!origin.source) continue;
      if (instruction === block.terminator && entered && entered !== inside && entered.header === block.successors[0])
        entries.push({ ...place, source: origin.source, loop: lines.get(entered) });
      else others.push({ ...place, source: origin.source });
    }
  }
  return starts.concat(entries, others);
}

/** Of the files that the remarks name, the one that the editor has: that of the same name, or else the best fit. */
function writtenFile(remarks: readonly LlvmRemark[], title: string, fits: (remark: LlvmRemark) => boolean): string {
  const scores = new Map<string, number>();
  for (const remark of remarks) {
    const file = baseName(remark.file);
    if (file === title) return file;
    if (/\.(c|cc|cpp|cxx|c\+\+|ii?)$|^<stdin>$/i.test(file) && fits(remark))
      scores.set(file, (scores.get(file) ?? 0) + 1);
  }
  return [...scores].sort((a, b) => b[1] - a[1])[0]?.[0] ?? title;
}

/** Leaves out those that are about other functions. `title` is the name of the file in the editor. */
export function placeRemarks(fn: IrFunction, remarks: readonly LlvmRemark[], title = ''): PlacedRemark[] {
  const byLine = new Map<number | undefined, Place[]>();
  for (const each of withCallees(fn)) {
    for (const place of placesIn(each, each === fn)) {
      if (!byLine.get(place.source.line)?.push(place)) byLine.set(place.source.line, [place]);
    }
  }
  const onLine = ({ line }: LlvmRemark) => byLine.get(line) ?? [];
  const written = writtenFile(remarks, title, (remark) =>
    onLine(remark).some(({ isWritten, source }) => isWritten && source.column === remark.column),
  );
  const isAlone = fn.module.definitions().length === 1 && byLine.size === 0;
  return remarks.flatMap((remark): PlacedRemark | [] => {
    if ((remark.function ?? fn.name) !== fn.name) return [];
    const file = baseName(remark.file);
    const near = onLine(remark).filter(
      ({ isWritten, source }) => file === (isWritten ? written : baseName(source.file)),
    );
    const place = near.find(({ source }) => source.column === remark.column) ?? near.at(0);
    const isNamed = remark.function !== undefined;
    if (place) return { ...remark, at: place.at, loop: place.loop, isOwn: isNamed || place.isOwn };
    return isNamed || (isAlone && remark.line === undefined) ? { ...remark, isOwn: true } : [];
  });
}
