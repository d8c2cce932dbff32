/**
 * Moves a function's debug information into its origins, which passes hand on without knowing of it. This is the last
 * step of reading, and waits until the function is needed: most of a large module never is.
 */
import type { IrFunction } from '../function';
import { attach, attachment, MetadataNode } from '../metadata/node';
import type { Value } from '../values';
import { Speller } from './expressions';
import { homeOf, locationOf } from './locations';

export function resolveDebugInfo(fn: IrFunction): void {
  if (!fn.hasUnresolvedDebugInfo) return;
  fn.hasUnresolvedDebugInfo = false;
  const subprogram = attachment(fn, 'dbg');
  const locate = (node: MetadataNode | undefined) => {
    const location = locationOf(node);
    return location && homeOf(location, fn.module.metadata) === subprogram ? location : undefined;
  };
  const instructions = fn.instructions();
  const speller = new Speller(fn.module.layout);

  for (const instruction of instructions) {
    const source = locate(attachment(instruction, 'dbg'));
    attach(instruction, 'dbg', undefined);
    if (source) instruction.origin = { ...instruction.origin, source };
  }
  for (const instruction of instructions) {
    if (instruction.debugRecords.length === 0) continue;
    instruction.debugRecords = instruction.debugRecords.filter(({ location }) => locate(location));
    for (const { kind, operands, location } of instruction.debugRecords) {
      const [value, variable, expression] = operands;
      if (!(variable instanceof MetadataNode && expression instanceof MetadataNode)) continue;
      const text = variable.string('name');
      // An expression says that the variable is only computed from the value.
      if (!isLocalValue(value) || !text || expression.operands.length > 0 || speller.spellings.has(value)) continue;
      speller.spellings.set(value, { text, isPlace: kind === 'dbg_declare', type: variable.node('type') });
      value.origin = { ...value.origin, source: value.origin.source ?? locate(location), expression: text };
    }
  }
  if (!subprogram) return;

  for (const instruction of instructions) {
    const expression = speller.spell(instruction)?.text;
    if (expression) instruction.origin = { ...instruction.origin, expression };
    if (instruction.opcode !== 'store') continue;
    // Unoptimised code describes only the variable that an argument is put in.
    const [value, place] = instruction.operands;
    if (value.kind !== 'argument' || value.origin.expression || place.kind !== 'instruction') continue;
    value.origin = { ...value.origin, source: place.origin.source, expression: place.origin.expression };
  }
}

function isLocalValue(operand: unknown): operand is Extract<Value, { origin: unknown }> {
  return typeof operand === 'object' && operand !== null && 'origin' in operand;
}
