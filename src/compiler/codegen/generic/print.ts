import type { ListingLine } from '../../ir/diagnostic';
import { signedLanes } from '../lanes';
import type { MachineBlock } from '../machine';
import { mt } from '../machine-types';
import type { GenericFunction } from './function';
import type { Node } from './node';

const labelOf = (block: MachineBlock): string => `bb${block.id}`;

export function printGeneric({ machine, nodes }: GenericFunction): ListingLine[] {
  // Numbered afresh, since legalising leaves gaps.
  const numbers = new Map(nodes.flat().map((node, index) => [node, index]));
  const nameOf = (node: Node): string => `%${numbers.get(node)}`;
  const lines: ListingLine[] = [];
  for (const block of machine.blocks) {
    lines.push({
      text: block.name ? `${labelOf(block)}:  ; ${JSON.stringify(block.name).slice(1, -1)}` : `${labelOf(block)}:`,
      block: { name: labelOf(block), successors: block.successors.map(labelOf) },
    });
    for (const node of nodes[block.id]) {
      const result = node.type === mt.void ? '' : `${nameOf(node)} = ${node.type} `;
      const inputs = node.inputs.map((input, index) =>
        node.op === 'phi' ? `[${nameOf(input)}, ${labelOf(block.predecessors[index])}]` : nameOf(input),
      );
      const operands = inputs.concat(describeFields(node)).join(', ');
      const predicate = node.predicate === 'false' ? '' : ` ${node.predicate}`;
      lines.push({ text: `  ${result}${node.op}${predicate} ${operands}`.trimEnd(), origin: node.origin.lines });
    }
  }
  return lines;
}

const HAS_IMMEDIATE = /^(extract|insert|asm\.output|[sz]ext|widen\..|.*\.immediate)$/;

function describeFields(node: Node): string[] {
  const { op, symbol, slot } = node;
  const fields = node.targets.map(labelOf);
  if (op === 'constant') fields.push(describeConstant(node));
  if (node.immediate !== 0 || HAS_IMMEDIATE.test(op)) fields.push(String(node.immediate));
  if (node.mask.length > 0) fields.push(`<${node.mask.map((lane) => (lane < 0 ? '_' : lane)).join(', ')}>`);
  if (node.bytes > 0 && op !== 'register')
    fields.push(`${node.bytes} ${node.bytes === 1 ? 'byte' : 'bytes'}${node.signed ? ' signed' : ''}`);
  if (node.ordering) fields.push(node.ordering);
  if (symbol?.kind === 'global') fields.push(`@${JSON.stringify(symbol.name).replace(/^"([\w.]+)"$/, '$1')}`);
  if (node.call?.handler) fields.push(`unwind ${labelOf(node.call.handler.pad)}`);
  if (slot) fields.push(slot.area === 'local' ? `slot${slot.id}` : `${slot.area}+${slot.offset}`);
  return fields;
}

function describeConstant(node: Node): string {
  const { laneBits, lanes, isFloat, isVector } = node.type;
  const spell = (lane: bigint): string => (isFloat ? `0x${BigInt.asUintN(laneBits, lane).toString(16)}` : String(lane));
  const uniform = node.constant;
  if (uniform !== undefined) return isVector ? `splat ${spell(uniform)}` : spell(uniform);
  return `<${signedLanes(node.bits, laneBits, lanes).map(spell).join(', ')}>`;
}
