/** The `llvm.loop` hints on a loop's back edge. */
import { hasAttribute } from '../ir/attributes';
import type { Module } from '../ir/module';
import type { Instruction } from '../ir/values';
import type { Loop } from './loops';

/** By name, without `llvm.loop.`: `unroll.count` → 4. True is 1 and false 0; a hint without a value is 1. */
export type LoopHints = ReadonlyMap<string, number>;

export const LOOP_METADATA = 'llvm.loop';

const HINT = /!"llvm\.loop\.([\w.]+)"\s*(?:,\s*i\d+\s+(\w+)\s*)?\}/g;

const noHints: LoopHints = new Map();
/** By the node's text. */
const parsed = new WeakMap<Module, Map<string, LoopHints>>();

export function hintsOfBranch(branch: Instruction, module: Module): LoopHints {
  const node = branch.metadata.find(({ kind }) => kind === LOOP_METADATA)?.node;
  if (node === undefined) return noHints;
  let known = parsed.get(module);
  if (!known) {
    known = new Map();
    parsed.set(module, known);
  }
  if (!known.has(node)) known.set(node, parseHints(node, module));
  return known.get(node) as LoopHints;
}

function parseHints(node: string, module: Module): LoopHints {
  const hints = new Map<string, number>();
  const text = (module.metadata.definitions.get(node) ?? node).replace(
    /!\d+/g,
    (name) => module.metadata.definitions.get(name) ?? '',
  );
  for (const [, name, value = 'true'] of text.matchAll(HINT)) {
    hints.set(name, value === 'true' ? 1 : Number(value) || 0);
  }
  return hints;
}

export function hintsOf({ header, latches }: Loop): LoopHints {
  const { module } = header.parent;
  if (latches.length === 1) return hintsOfBranch(latches[0].terminator, module);
  const all = latches.map((latch) => hintsOfBranch(latch.terminator, module));
  const hints = new Map(all.flatMap((each) => [...each]));
  // A promise about one back edge says nothing of the others.
  if (!all.every((each) => each.has('mustprogress'))) hints.delete('mustprogress');
  return hints;
}

/** Replaces the hints on a back edge. The module cannot gain a node, so they are written inline. */
export function setHints(branch: Instruction, hints: LoopHints): void {
  const nodes = [...hints].map(([name, value]) => {
    if (/(^mustprogress|\.disable|\.full|^unroll\.enable|^disable_nonforced)$/.test(name)) {
      return `!{!"llvm.loop.${name}"}`;
    }
    return `!{!"llvm.loop.${name}", ${name.endsWith('.enable') ? `i1 ${value !== 0}` : `i32 ${value}`}}`;
  });
  const others = branch.metadata.filter(({ kind }) => kind !== LOOP_METADATA);
  // The first operand is where LLVM keeps a loop's identity.
  const attachment = { kind: LOOP_METADATA, node: `!{!{}, ${nodes.join(', ')}}` };
  branch.metadata = nodes.length > 0 ? others.concat(attachment) : others;
}

/** Whether the language promises that the loop ends, unless it does I/O or synchronises. */
export function mustProgress(loop: Loop): boolean {
  return hasAttribute(loop.header.parent.attributes, 'mustprogress') || hintsOf(loop).has('mustprogress');
}
