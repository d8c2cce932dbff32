/** Between `DILocation` nodes and the locations that origins carry. */
import { literal, type MetadataNode } from '../metadata/node';
import type { MetadataTable } from '../metadata/table';
import type { SourceLocation } from '../origin';

/** Far beyond real programs. It ends the walk through scopes or calls that are written in a circle. */
const MAX_CHAIN = 1000;

const subprograms = new WeakMap<MetadataNode, MetadataNode | undefined>();
const locations = new WeakMap<MetadataNode, SourceLocation | undefined>();

/** The function that a scope lies in. */
export function subprogramOf(start: MetadataNode | undefined): MetadataNode | undefined {
  if (!start || start.tag === 'DISubprogram') return start;
  if (!subprograms.has(start)) {
    let scope: MetadataNode | undefined = start;
    for (let steps = 0; scope?.tag.startsWith('DILexicalBlock') && steps < MAX_CHAIN; steps++)
      scope = scope.node('scope');
    subprograms.set(start, scope?.tag === 'DISubprogram' ? scope : undefined);
  }
  return subprograms.get(start);
}

export function fileNameOf(scope: MetadataNode | undefined): string | undefined {
  return scope?.node('file')?.string('filename');
}

/** Undefined unless the node is a `DILocation` in a function, as are those that it is inlined at. */
export function locationOf(node: MetadataNode | undefined, depth = 0): SourceLocation | undefined {
  if (node?.tag !== 'DILocation' || depth > MAX_CHAIN) return undefined;
  if (!locations.has(node)) {
    const scope = node.node('scope');
    const subprogram = subprogramOf(scope);
    const inlinedAt = locationOf(node.node('inlinedAt'), depth + 1);
    const isWhole = subprogram && (inlinedAt || !node.node('inlinedAt'));
    locations.set(
      node,
      isWhole
        ? {
            file: fileNameOf(scope) ?? fileNameOf(subprogram) ?? '',
            line: node.number('line'),
            column: node.number('column'),
            function: subprogram.string('name') ?? '',
            inlinedAt,
            node: node.id,
          }
        : undefined,
    );
  }
  return locations.get(node);
}

/** `location` in a copy of its function that stands in for the call at `call`. */
export function inlineLocation(location: SourceLocation, call: SourceLocation): SourceLocation {
  return { ...location, inlinedAt: location.inlinedAt ? inlineLocation(location.inlinedAt, call) : call };
}

export function nodeOfLocation(location: SourceLocation, table: MetadataTable): MetadataNode {
  const read = table.withId(location.node);
  if (locationOf(read) === location) return read;
  return table.specialised('DILocation', {
    line: literal(location.line),
    column: location.column ? literal(location.column) : undefined,
    scope: read.node('scope'),
    inlinedAt: location.inlinedAt && nodeOfLocation(location.inlinedAt, table),
  });
}

/** The subprogram of the function that the code now stands in. LLVM insists that it is that function's own. */
export function homeOf(location: SourceLocation, table: MetadataTable): MetadataNode | undefined {
  return location.inlinedAt
    ? homeOf(location.inlinedAt, table)
    : subprogramOf(table.withId(location.node).node('scope'));
}
