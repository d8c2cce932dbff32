/** Keeps debug locations valid. LLVM insists that each lies in its function's subprogram, which inlining breaks. */
import type { IrFunction } from '../function';
import { intrinsicName } from '../intrinsics';
import type { Module } from '../module';
import { referencedNodes } from '../syntax';
import type { Instruction, MetadataAttachment } from '../values';

const subprogramCaches = new WeakMap<Module, Map<string, string | undefined>>();

/** The outermost subprogram of a location or scope. */
function subprogramOf(module: Module, node: string): string | undefined {
  const cache = subprogramCaches.get(module) ?? new Map<string, string | undefined>();
  subprogramCaches.set(module, cache);
  const path = new Set<string>();
  let current: string | undefined = node;
  while (current !== undefined && !cache.has(current) && !path.has(current)) {
    path.add(current);
    const text: string = module.metadata.definitions.get(current) ?? current;
    if (text.includes('!DISubprogram(')) cache.set(current, current);
    else current = (/inlinedAt: (!\d+)/.exec(text) ?? /scope: (!\d+)/.exec(text))?.[1];
  }
  const subprogram = current === undefined ? undefined : cache.get(current);
  for (const step of path) cache.set(step, subprogram);
  return subprogram;
}

/** Gives each instruction's attachments, with those from another function's debug information replaced or left out. */
export function validAttachments(fn: IrFunction): (instruction: Instruction) => readonly MetadataAttachment[] {
  const { module } = fn;
  const own = fn.metadata.find(({ kind }) => kind === 'dbg')?.node;
  const isForeign = (location: string): boolean => subprogramOf(module, location) !== own;
  const isForeignLoop = (loop: string): boolean =>
    referencedNodes(module.metadata.definitions.get(loop) ?? '').some(
      (node) => module.metadata.definitions.get(node)?.includes('!DILocation(') && isForeign(node),
    );

  return (instruction) => {
    const { metadata } = instruction;
    if (metadata.length === 0 && own === undefined) return metadata;
    const location = metadata.find(({ kind }) => kind === 'dbg');
    const isAtHome = location !== undefined && !isForeign(location.node);
    const kept = metadata.filter(({ kind, node }) => {
      if (kind === 'dbg' || kind === 'DIAssignID') return isAtHome;
      return kind !== 'llvm.loop' || !isForeignLoop(node);
    });
    const needsLocation = own !== undefined && !isAtHome && instruction.call && !intrinsicName(instruction);
    return needsLocation ? [{ kind: 'dbg', node: `!DILocation(line: 0, scope: ${own})` }, ...kept] : kept;
  };
}
