/** Refers to metadata nodes, and numbers the ones that passes made after the source's own. */
import { literal, type Metadata, type MetadataAttachment, type MetadataNode } from '../metadata/node';
import type { MetadataTable } from '../metadata/table';
import { quoteText } from '../syntax';
import { printTypedConstant } from './constants';

const firstFreeNumbers = new WeakMap<MetadataTable, number>();

function firstFreeNumber(table: MetadataTable): number {
  let first = firstFreeNumbers.get(table);
  if (first === undefined) {
    first = 0;
    for (const name of table.definitions.keys()) first = Math.max(first, Number(name.slice(1)) + 1 || 0);
    firstFreeNumbers.set(table, first);
  }
  return first;
}

export class MetadataPrinter {
  private readonly names = new Map<MetadataNode, string>();

  /** A listing numbers only the new nodes that are distinct, so that one more does not renumber the rest in a diff. */
  constructor(
    private readonly table: MetadataTable,
    private readonly form: 'module' | 'listing',
  ) {}

  reference(node: MetadataNode): string {
    if (node.spelling !== undefined) return node.spelling;
    if (this.form === 'listing' && !node.isDistinct) return this.contents(node);
    if (!this.names.has(node)) this.names.set(node, `!${firstFreeNumber(this.table) + this.names.size}`);
    return this.names.get(node) as string;
  }

  attachments(attachments: readonly MetadataAttachment[], separator: string): string {
    let text = '';
    for (const { kind, node } of attachments) text += `${separator}!${kind} ${this.reference(node)}`;
    return text;
  }

  /** Those of the new nodes that have been referred to. */
  newDefinitions(): string[] {
    const lines: string[] = [];
    // Printing one may add others, which the loop then reaches.
    for (const [node, name] of this.names) lines.push(`${name} = ${this.contents(node)}`);
    return lines;
  }

  /** The source's definitions and the new ones, with the lists that LLVM needs before it accepts debug information. */
  allDefinitions(): string[] {
    const definitions = new Map(this.table.definitions);
    const extend = (name: string, wanted: readonly MetadataNode[]) => {
      const listed = this.table.get(name)?.operands ?? [];
      const operands = [...new Set([...listed, ...wanted])];
      if (operands.length > listed.length) definitions.set(name, `!{${operands.map(this.operand).join(', ')}}`);
    };
    const units = this.table.withTag('DICompileUnit');
    extend('!llvm.dbg.cu', units);
    if (units.length > 0 && this.table.moduleFlag(DEBUG_VERSION) === undefined) {
      extend('!llvm.module.flags', [this.table.tuple([literal('i32 2'), DEBUG_VERSION, literal('i32 3')])]);
    }
    return [...definitions].map(([name, text]) => `${name} = ${text}`).concat(this.newDefinitions());
  }

  private contents({ tag, isDistinct, operands, labels }: MetadataNode): string {
    const list = operands.map((operand, index) =>
      labels[index] === undefined
        ? this.operand(operand)
        : `${labels[index]}: ${typeof operand === 'string' ? quoteText(operand) : this.operand(operand)}`,
    );
    return `${isDistinct ? 'distinct ' : ''}!${tag ? `${tag}(${list.join(', ')})` : `{${list.join(', ')}}`}`;
  }

  private readonly operand = (operand: Metadata): string => {
    if (typeof operand === 'string') return `!${quoteText(operand)}`;
    if (operand.kind === 'node') return this.reference(operand);
    return operand.kind === 'int' ? printTypedConstant(operand) : operand.text;
  };
}

const DEBUG_VERSION = 'Debug Info Version';
