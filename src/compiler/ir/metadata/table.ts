/** A module's metadata. Tuples with the same operands are one object unless they are distinct, so `===` compares them. */
import { asInteger, asNode, type Metadata, MetadataNode, type NodeContents } from './node';
import { parseContents } from './parse';

/** Interning a tuple first interns its operands. One that lies deeper than this stays a node of its own. */
const MAX_INTERNING_DEPTH = 200;
const HEAD = /^(distinct\s+)?!(\w*)/;

export class MetadataTable {
  /** The text of each of the source's nodes by its name, such as `!7` or `!llvm.ident`. */
  readonly definitions = new Map<string, string>();
  private readonly bySpelling = new Map<string, MetadataNode>();
  private readonly byContents = new Map<string, MetadataNode>();
  private readonly byId: MetadataNode[] = [];
  /** The tuples whose operands are being parsed, and whether one of those has led back to it. */
  private readonly open = new Map<MetadataNode, boolean>();

  /** The node that the source spells so: by its name, or in place, as `!{i32 1}`. */
  readonly get = (spelling: string): MetadataNode | undefined => {
    const known = this.bySpelling.get(spelling);
    if (known && this.open.has(known)) this.open.set(known, true);
    return known ?? this.read(spelling);
  };

  withId(id: number): MetadataNode {
    return this.byId[id];
  }

  /** The source's nodes that have this tag, in the order of the text. */
  withTag(tag: string): MetadataNode[] {
    const found: MetadataNode[] = [];
    for (const [name, text] of this.definitions) {
      if (HEAD.exec(text)?.[2] === tag) found.push(this.get(name) as MetadataNode);
    }
    return found;
  }

  moduleFlag(name: string): number | string | undefined {
    const flags = this.get('!llvm.module.flags')?.operands ?? [];
    const value = flags.map(asNode).find((flag) => flag?.operands[1] === name)?.operands[2];
    const integer = asInteger(value);
    return integer ? Number(integer.bits) : typeof value === 'string' ? value : undefined;
  }

  tuple(operands: readonly Metadata[]): MetadataNode {
    return this.intern('', { operands, labels: [] });
  }

  /** Fields that are undefined are left out. */
  specialised(tag: string, fields: Readonly<Record<string, Metadata | undefined>>): MetadataNode {
    const labels = Object.keys(fields).filter((label) => fields[label] !== undefined);
    return this.intern(tag, { operands: labels.map((label) => fields[label] as Metadata), labels });
  }

  /** A new distinct tuple whose first operand is itself, as the identity of a loop or of an alias scope is. */
  selfReferential(rest: readonly Metadata[]): MetadataNode {
    // The table does not hold it, so that it dies with the copy of the function that it was made for.
    const node: MetadataNode = new MetadataNode(this.byId.length++, '', true, () => ({
      operands: [node, ...rest],
      labels: [],
    }));
    return node;
  }

  private add(tag: string, isDistinct: boolean, contents: NodeContents | (() => NodeContents)): MetadataNode {
    const node = new MetadataNode(this.byId.length, tag, isDistinct, contents);
    this.byId.push(node);
    return node;
  }

  private intern(tag: string, contents: NodeContents, fresh?: MetadataNode): MetadataNode {
    const key = `${tag} ${contents.labels} ${contents.operands.map(keyOf)}`;
    const node = this.byContents.get(key) ?? fresh ?? this.add(tag, false, contents);
    this.byContents.set(key, node);
    return node;
  }

  private read(spelling: string): MetadataNode | undefined {
    const text = this.definitions.get(spelling) ?? spelling;
    if (!text.endsWith(')') && !text.endsWith('}')) return undefined;
    const [, distinct, tag = ''] = HEAD.exec(text) ?? [];
    let node = this.add(tag, distinct !== undefined, () => parseContents(text, this.get));
    this.bySpelling.set(spelling, node);
    const isNamedList = text !== spelling && !/^!\d/.test(spelling);
    if (tag === '' && !node.isDistinct && !isNamedList && this.open.size < MAX_INTERNING_DEPTH) {
      const fresh = node;
      this.open.set(fresh, false);
      const contents = { operands: fresh.operands, labels: [] };
      if (!this.open.get(fresh)) node = this.intern(tag, contents, fresh);
      this.open.delete(fresh);
      this.bySpelling.set(spelling, node);
    }
    node.spelling ??= spelling;
    return node;
  }
}

function keyOf(operand: Metadata): string {
  if (typeof operand === 'string') return JSON.stringify(operand);
  if (operand.kind === 'node') return `!${operand.id}`;
  return operand.kind === 'int' ? `${operand.type.text} ${operand.bits}` : operand.text;
}
