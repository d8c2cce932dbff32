/** The local names of the function being read. */
import type { Block, IrFunction } from '../function';
import { isNumberedName } from '../syntax';
import type { Type } from '../types';
import { Argument, type DebugRecord, type Instruction, type Value } from '../values';
import type { Mark } from './lexer';
import type { Reader } from './reader';

/** A `blockaddress` refers to its block by name, so a number, which the printer may have to change, will not do. */
export function takenLabelName(label: string): string {
  return isNumberedName(label) ? `label.${label}` : label;
}

export class FunctionScope {
  hasRetiredExpressions = false;
  hasRecords = false;
  /** Debug records that wait for the instruction below them. */
  records: DebugRecord[] = [];
  /** For debug records, which are not uses: what each stand-in turned out to be. */
  readonly resolved = new Map<Value, Value>();

  private readonly values = new Map<string, Value>();
  private readonly blocks = new Map<string, Block>();
  private readonly awaitedValues = new Map<string, { readonly standIn: Argument; readonly at: Mark }>();
  private readonly awaitedBlocks = new Map<string, Mark>();
  private nextNumber = 0;

  constructor(
    private readonly reader: Reader,
    readonly fn: IrFunction,
  ) {}

  /** The value that the current token names. */
  use(type: Type): Value {
    const { reader } = this;
    const name = reader.text;
    let value = this.values.get(name) ?? this.awaitedValues.get(name)?.standIn;
    if (!value) {
      value = new Argument(type, name, -1);
      this.awaitedValues.set(name, { standIn: value, at: reader.mark() });
    }
    if (value.type !== type) reader.fail(`%${name} has type ${value.type.text}, but is used here as ${type.text}.`);
    return value;
  }

  /** Without a name, the value takes the next number. */
  define(value: Instruction | Argument, written: string | undefined, at: Mark): void {
    const name = this.claim(written, at);
    value.name = name;
    this.values.set(name, value);
    const awaited = this.awaitedValues.size > 0 ? this.awaitedValues.get(name) : undefined;
    if (!awaited) return;
    const { standIn } = awaited;
    if (standIn.type !== value.type) {
      this.reader.fail(`%${name} has type ${value.type.text}, but is used here as ${standIn.type.text}.`, awaited.at);
    }
    standIn.replaceAllUsesWith(value);
    this.resolved.set(standIn, value);
    this.awaitedValues.delete(name);
  }

  /** Reads `%name` as a block. */
  readBlock(): Block {
    const { reader } = this;
    if (!reader.at('local')) reader.expected('a label, such as %exit');
    let block = this.blocks.get(reader.text);
    if (!block) {
      block = this.fn.addBlock(reader.text);
      this.blocks.set(block.name, block);
      this.awaitedBlocks.set(block.name, reader.mark());
    }
    reader.next();
    return block;
  }

  /** Reads `label %name`. */
  readLabel(): Block {
    this.reader.expectWord('label');
    return this.readBlock();
  }

  defineBlock(written: string | undefined, at: Mark): Block {
    const name = this.claim(written, at);
    const block = this.blocks.get(name) ?? this.fn.addBlock(name);
    if (this.awaitedBlocks.delete(name)) this.fn.moveBlock(block);
    this.blocks.set(name, block);
    return block;
  }

  /** Fails at the first name that was used and never defined. */
  checkAllDefined(): void {
    for (const [name, { at }] of this.awaitedValues) {
      const problem = this.blocks.has(name) ? 'is a label, not a value' : 'is not defined in this function';
      this.reader.fail(`%${name} ${problem}.`, at);
    }
    for (const [name, at] of this.awaitedBlocks) {
      this.reader.fail(
        this.values.has(name) ? `%${name} is a value, not a label.` : `No block is labelled %${name}.`,
        at,
      );
    }
  }

  private claim(written: string | undefined, at: Mark): string {
    const name = written ?? String(this.nextNumber);
    if (this.values.has(name) || (this.blocks.has(name) && !this.awaitedBlocks.has(name))) {
      const hint = isNumberedName(name) ? ' Unnamed arguments, blocks and results take a number too.' : '';
      this.reader.fail(`%${name} is already defined.${hint}`, at);
    }
    if (isNumberedName(name)) this.nextNumber = Math.max(this.nextNumber, Number(name) + 1);
    return name;
  }
}
