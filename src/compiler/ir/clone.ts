import { forgetScopes } from './alias-scopes';
import { isConstant, isUndefined, poison } from './constants';
import { resolveDebugInfo } from './debug-info/resolve';
import { type Block, IrFunction, instructionsIn } from './function';
import { ValueTable } from './value-table';
import { type Instruction, mapRecordValues, type Value } from './values';

/** Where each original went. Seed it to substitute values or to redirect edges. */
export class CloneMap {
  readonly values = new Map<Value, Value>();
  readonly blocks = new Map<Block, Block>();

  value(original: Value): Value {
    return this.values.get(original) ?? original;
  }

  block(original: Block): Block {
    return this.blocks.get(original) ?? original;
  }
}

/**
 * Copies `blocks` into `fn`, before `anchor` or at the end. References among them go to the copies, and others
 * stay unless `map` says otherwise. Phis outside the copies are the caller's to mend.
 */
export function cloneBlocks(
  blocks: readonly Block[],
  fn: IrFunction,
  { map = new CloneMap(), suffix = '', anchor }: { map?: CloneMap; suffix?: string; anchor?: Block } = {},
): CloneMap {
  if (blocks[0]?.parent === fn) forgetScopes(instructionsIn(blocks));
  for (const block of blocks) {
    map.blocks.set(block, fn.addBlock(suffixed(block.name, suffix), anchor));
  }
  const unresolved: [copy: Instruction, index: number, operand: Value][] = [];
  for (const block of blocks) {
    const into = map.block(block);
    for (let original = block.first; original; original = original.next) {
      const edges = original.opcode === 'phi' ? original.incoming : original.targets;
      // An operand may be defined further down. A placeholder keeps the original's use list untouched.
      const operands = original.operands.slice();
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        operands[index] = map.values.get(operand) ?? (operand.kind === 'instruction' ? poison(operand.type) : operand);
      }
      const copy = original.copy(
        operands,
        original.type,
        edges.length > 0 ? edges.map((edge) => map.block(edge)) : edges,
      );
      for (let index = 0; index < operands.length; index++) {
        const operand = original.operands[index];
        if (operands[index].kind === 'poison' && operand.kind === 'instruction')
          unresolved.push([copy, index, operand]);
      }
      copy.name = suffixed(copy.name, suffix);
      map.values.set(original, into.insert(copy));
    }
  }
  for (const [copy, index, operand] of unresolved) copy.setOperand(index, map.value(operand));
  return map;
}

/** A copy that prints the same and keeps instruction ids. It belongs to the module but is not among its globals. */
export function cloneFunction(original: IrFunction): IrFunction {
  resolveDebugInfo(original);
  const fn = new IrFunction(original.name, original.signature, original.module);
  fn.linkage = original.linkage;
  fn.convention = original.convention;
  fn.attributes = original.attributes;
  fn.resultAttributes = original.resultAttributes;
  fn.trailer = original.trailer;
  fn.personality = original.personality;
  fn.metadata = original.metadata;
  fn.isLibrary = original.isLibrary;
  fn.hasStrictAliasing = original.hasStrictAliasing;
  fn.usesAliasScopes = original.usesAliasScopes;
  fn.line = original.line;
  fn.endLine = original.endLine;

  const copies = new ValueTable<Value>();
  for (const argument of original.args) {
    const copy = fn.args[argument.index];
    copy.name = argument.name;
    copy.attributes = argument.attributes;
    copy.origin = argument.origin;
    copies.set(argument, copy);
  }
  const originals = original.blocks();
  const blocks = new Array<Block>(original.blockIdLimit);
  for (const { id, name, addressTaken } of originals) {
    blocks[id] = fn.addBlock(name);
    blocks[id].addressTaken = addressTaken;
  }

  const copyOfBlock = ({ id }: Block): Block => blocks[id];
  // An operand may be defined further down. A placeholder keeps the original's use list untouched.
  const twinOf = (value: Value): Value => (isConstant(value) ? value : (copies.get(value) ?? poison(value.type)));
  const unfinished: Instruction[] = [];
  for (const block of originals) {
    for (let from = block.first; from; from = from.next) {
      const edges = from.opcode === 'phi' ? from.incoming : from.targets;
      const copy = from.copy(from.operands.map(twinOf), from.type, edges.length > 0 ? edges.map(copyOfBlock) : edges);
      copy.id = from.id;
      copies.set(from, blocks[block.id].insert(copy));
      if (from.debugRecords.length > 0 || copy.operands.some(isUndefined)) unfinished.push(from);
    }
  }
  for (const from of unfinished) {
    const copy = copies.get(from) as Instruction;
    for (const [index, operand] of from.operands.entries()) copy.setOperand(index, twinOf(operand));
    copy.debugRecords = from.debugRecords.map((record) => mapRecordValues(record, twinOf));
  }
  return fn;
}

/** Code that is inlined twenty times over would otherwise end in twenty `.i`. */
function suffixed(name: string, suffix: string): string {
  return !name || name.endsWith(suffix) ? name : name + suffix;
}
