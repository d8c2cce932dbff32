/** The attachments that an instruction is printed with: its origin's location, and those of its own that are valid. */
import { homeOf, locationOf, nodeOfLocation } from '../debug-info/locations';
import type { IrFunction } from '../function';
import { intrinsicName } from '../intrinsics';
import { asNode, attachment, literal, type MetadataAttachment, type MetadataNode } from '../metadata/node';
import { unmetRule } from '../metadata/validity';
import type { SourceLocation } from '../origin';
import type { Instruction } from '../values';

export function attachmentsIn(fn: IrFunction): (instruction: Instruction) => readonly MetadataAttachment[] {
  const table = fn.module.metadata;
  const subprogram = attachment(fn, 'dbg');
  const isAtHome = (location: SourceLocation | undefined): location is SourceLocation =>
    location !== undefined && homeOf(location, table) === subprogram;

  const locationNode = (instruction: Instruction): MetadataNode | undefined => {
    const { source } = instruction.origin;
    // A variable has the place of its declaration for remarks. In a line table, that would be a step too many.
    if (instruction.opcode !== 'alloca' && isAtHome(source)) return nodeOfLocation(source, table);
    const needsLocation = subprogram && instruction.call && !intrinsicName(instruction);
    return needsLocation ? table.specialised('DILocation', { line: literal(0), scope: subprogram }) : undefined;
  };
  const isStrayLoop = ({ operands }: MetadataNode): boolean =>
    operands.map(asNode).some((node) => node?.tag === 'DILocation' && !isAtHome(locationOf(node)));

  return (instruction) => {
    const valid = instruction.metadata.filter(
      ({ kind, node }) => !unmetRule(kind, node, instruction) && !(kind === 'llvm.loop' && isStrayLoop(node)),
    );
    const node = locationNode(instruction);
    return node ? [{ kind: 'dbg', node }, ...valid] : valid;
  };
}
