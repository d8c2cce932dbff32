/** The origins and metadata of a callee's instructions, once they stand in the caller. */
import { LOOP_METADATA } from '../../analysis/loop-hints';
import { inlineLocation, locationOf, nodeOfLocation } from '../../ir/debug-info/locations';
import { resolveDebugInfo } from '../../ir/debug-info/resolve';
import type { IrFunction } from '../../ir/function';
import { asNode, type Metadata, type MetadataNode } from '../../ir/metadata/node';
import { type InlinedCall, mergeLines, type Origin, type SourceLocation } from '../../ir/origin';
import { mention } from '../../ir/printer';
import type { Instruction } from '../../ir/values';

/** These speak of one activation of the callee, and would be wrong in the caller. Scopes are made anew. */
const activationMetadata = new Set(['alias.scope', 'noalias', 'llvm.access.group', 'DIAssignID']);

/** Code from deeper than this counts as the call's, which keeps a long chain of calls linear. */
const MAX_NESTING = 48;

function nestingOf({ inlinedAt, source }: Origin): number {
  let [calls, places] = [0, 0];
  for (let call = inlinedAt; call; call = call.origin.inlinedAt) calls++;
  for (let place = source?.inlinedAt; place; place = place.inlinedAt) places++;
  return Math.max(calls, places);
}

export class Provenance {
  private readonly site: InlinedCall;
  private readonly caller: IrFunction;
  private readonly origins = new Map<Origin, Origin>();
  /** Back edges of one loop share its node. */
  private readonly loops = new Map<MetadataNode, MetadataNode>();

  /** Make it before the callee is copied. */
  constructor(
    call: Instruction,
    private readonly callee: IrFunction,
  ) {
    resolveDebugInfo(callee);
    this.site = { callee: mention(callee), origin: call.origin };
    this.caller = call.block.parent;
  }

  adopt(copy: Instruction): void {
    copy.origin = this.origin(copy.origin);
    if (copy.metadata.length === 0) return;
    copy.metadata = copy.metadata
      .filter(({ kind }) => !activationMetadata.has(kind))
      .map(({ kind, node }) => ({ kind, node: kind === LOOP_METADATA ? this.loop(node) : node }));
  }

  private origin(own: Origin): Origin {
    const moved = this.origins.get(own) ?? this.move(own);
    this.origins.set(own, moved);
    return moved;
  }

  private move(own: Origin): Origin {
    const { site, callee, caller } = this;
    if (nestingOf(own) >= MAX_NESTING) return site.origin;
    const source = this.location(own.source) ?? site.origin.source;
    // The user's call stands for all that a library does for it. Its other lines are those of the user's callbacks.
    const hidesLibrary = callee.isLibrary && !caller.isLibrary;
    if (hidesLibrary && own.lines[0] === 0) return { ...site.origin, source, variable: undefined };
    const shown = hidesLibrary ? own.lines.filter((line) => line !== 0) : own.lines;
    const lines = mergeLines(
      shown.map((line) => line + callee.line - caller.line),
      site.origin.lines,
    );
    const { column, expression, variable, inlinedAt: call } = own;
    const inlinedAt = call ? { callee: call.callee, origin: this.origin(call.origin) } : site;
    return { lines, column, source, expression, variable, inlinedAt, irLine: site.origin.irLine };
  }

  private location(own: SourceLocation | undefined): SourceLocation | undefined {
    const call = this.site.origin.source;
    return own && call && inlineLocation(own, call);
  }

  /** The copy is another loop, with the same hints. */
  private loop(node: MetadataNode): MetadataNode {
    const table = this.caller.module.metadata;
    const move = (operand: Metadata): Metadata[] => {
      if (asNode(operand)?.tag !== 'DILocation') return [operand];
      const location = this.location(locationOf(asNode(operand)));
      return location ? [nodeOfLocation(location, table)] : [];
    };
    if (!this.loops.has(node)) this.loops.set(node, table.selfReferential(node.operands.slice(1).flatMap(move)));
    return this.loops.get(node) as MetadataNode;
  }
}
