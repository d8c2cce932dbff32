/** Metadata as passes see it. A module's `MetadataTable` makes and interns the nodes. */
import type { IntConstant } from '../constants';

/** What has no structure worth keeping, as it is spelled: `null`, `12`, `DW_TAG_member`, `ptr @f`. */
export interface Literal {
  readonly kind: 'literal';
  readonly text: string;
}

/** A `string` is a metadata string, unescaped. */
export type Metadata = MetadataNode | IntConstant | Literal | string;

export interface NodeContents {
  readonly operands: readonly Metadata[];
  /** The names of a specialised node's fields, in step with `operands`. */
  readonly labels: readonly string[];
}

/** `!kind node` */
export interface MetadataAttachment {
  readonly kind: string;
  readonly node: MetadataNode;
}

/** A tuple, `!{…}`, or a specialised node such as `!DILocation(…)`. It never changes. */
export class MetadataNode {
  readonly kind = 'node';
  /** How the source refers to it: `!7`, or its whole text if it has no name. A node that a pass made has none. */
  spelling: string | undefined = undefined;

  constructor(
    /** Unique in the module. */
    readonly id: number,
    /** `DILocation`, or empty for a tuple. */
    readonly tag: string,
    readonly isDistinct: boolean,
    /** Most of a module's debug information is never looked at, so a node is parsed at first use. */
    private source: NodeContents | (() => NodeContents),
  ) {}

  private get contents(): NodeContents {
    if (typeof this.source === 'function') this.source = this.source();
    return this.source;
  }

  get operands(): readonly Metadata[] {
    return this.contents.operands;
  }

  get labels(): readonly string[] {
    return this.contents.labels;
  }

  field(label: string): Metadata | undefined {
    const index = this.labels.indexOf(label);
    return index < 0 ? undefined : this.operands[index];
  }

  node(label: string): MetadataNode | undefined {
    return asNode(this.field(label));
  }

  string(label: string): string | undefined {
    const value = this.field(label);
    return typeof value === 'string' ? value : undefined;
  }

  /** A field that is left out is 0. */
  number(label: string): number {
    return Number(literalText(this.field(label))) || 0;
  }
}

export const literal = (value: string | number): Literal => ({ kind: 'literal', text: String(value) });

export function literalText(metadata: Metadata | undefined): string | undefined {
  return typeof metadata === 'object' && metadata.kind === 'literal' ? metadata.text : undefined;
}

export function asNode(metadata: Metadata | undefined): MetadataNode | undefined {
  return metadata instanceof MetadataNode ? metadata : undefined;
}

export function asInteger(metadata: Metadata | undefined): IntConstant | undefined {
  return typeof metadata === 'object' && metadata.kind === 'int' ? metadata : undefined;
}

interface HasMetadata {
  metadata: readonly MetadataAttachment[];
}

/** The node that an instruction or a global has under `!kind`. */
export function attachment({ metadata }: HasMetadata, kind: string): MetadataNode | undefined {
  return metadata.find((each) => each.kind === kind)?.node;
}

/** Replaces `!kind`, or without a node removes it. */
export function attach(owner: HasMetadata, kind: string, node: MetadataNode | undefined): void {
  const others = owner.metadata.filter((each) => each.kind !== kind);
  owner.metadata = node ? [...others, { kind, node }] : others;
}
