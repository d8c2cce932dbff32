/**
 * Moves a function's debug information into its origins, which passes hand on without knowing of it. This is the last
 * step of reading, and waits until the function is needed: most of a large module never is.
 */
import type { IrFunction } from '../function';
import { attachment, MetadataNode } from '../metadata/node';
import type { SourceLocation } from '../origin';
import type { Instruction, Value } from '../values';
import { MADE_UP_NAME, plainType, Speller, tagOf } from './expressions';
import { homeOf, locationOf } from './locations';

export function resolveDebugInfo(fn: IrFunction): void {
  const { unresolvedLocations } = fn;
  if (!unresolvedLocations) return;
  fn.unresolvedLocations = undefined;
  const subprogram = attachment(fn, 'dbg');
  const locate = (node: MetadataNode | undefined) => {
    const location = locationOf(node);
    return location && homeOf(location, fn.module.metadata) === subprogram ? location : undefined;
  };
  const instructions = fn.instructions();
  const speller = new Speller(fn.module.layout);

  for (const [instruction, spelling] of unresolvedLocations) {
    const source = locate(fn.module.metadata.get(spelling));
    if (source) instruction.origin = { ...instruction.origin, source };
  }
  for (const instruction of instructions) {
    if (instruction.debugRecords.length === 0) continue;
    instruction.debugRecords = instruction.debugRecords.filter(({ location }) => locate(location));
    for (const { kind, operands, location } of instruction.debugRecords) {
      const [value, node, expression] = operands;
      if (!(node instanceof MetadataNode && expression instanceof MetadataNode)) continue;
      const name = node.string('name');
      // An expression says that the variable is only computed from the value.
      if (!isLocalValue(value) || !name || expression.operands.length > 0 || speller.spellings.has(value)) continue;
      const type = node.node('type');
      const declaredAt = locate(location) as SourceLocation;
      const isPlace = kind === 'dbg_declare';
      const plain = plainType(type);
      const variable = {
        name,
        declaredAt,
        bits: plain?.number('size') ?? 0,
        isPointer: /pointer|reference/.test(tagOf(plain)),
      };
      speller.spellings.set(value, { text: name, isPlace, type });
      value.origin = { ...value.origin, source: value.origin.source ?? declaredAt, expression: name, variable };
    }
  }
  if (!subprogram) return;

  for (const instruction of instructions) {
    const expression = speller.spell(instruction)?.text;
    if (expression) instruction.origin = { ...instruction.origin, expression };
    if (instruction.opcode === 'store') noteAssignment(instruction);
  }
}

/** Unoptimised code describes only a variable's place in memory, and not the values that are put there. */
function noteAssignment({ operands: [value, place] }: Instruction): void {
  if (!isLocalValue(value) || place.kind !== 'instruction' || value.origin.variable) return;
  const { source, expression, variable } = place.origin;
  const own = value.origin.expression;
  if (value.kind === 'argument') value.origin = { ...value.origin, source, expression, variable };
  else if (place.opcode === 'alloca' && variable) {
    value.origin = { ...value.origin, expression: own && !MADE_UP_NAME.test(own) ? own : expression, variable };
  }
}

function isLocalValue(operand: unknown): operand is Extract<Value, { origin: unknown }> {
  return typeof operand === 'object' && operand !== null && 'origin' in operand;
}
