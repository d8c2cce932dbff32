import type { Loop } from '../../analysis/loops';
import { isCast } from '../../ir/opcodes';
import type { Variable } from '../../ir/origin';
import type { Instruction, Value } from '../../ir/values';
import type { Suggestion } from '../pass';

const INDEX_ARITHMETIC = new Set(['add', 'sub', 'mul', 'shl', 'or', 'icmp', 'getelementptr']);

/**
 * The source's narrow variables that `values` are computed from as the loop runs. As signed 64-bit integers they could
 * not wrap around. There is no suggestion if a value also depends on what the loop loads or chooses.
 */
export function suggestWiderCounter(values: readonly Value[], loop: Loop): Suggestion | undefined {
  const variables = new Set<Variable>();
  const seen = new Set<Value>(values);
  for (const value of seen) {
    if (value.kind !== 'instruction' || !loop.contains(value.block)) continue;
    const sources = sourcesOf(value, loop);
    if (!sources) return undefined;
    const { variable } = value.origin;
    if (variable && variable.bits < 64 && value.type.kind === 'int') variables.add(variable);
    for (const source of sources) seen.add(source);
  }
  return variables.size > 0 ? { kind: 'wider-variables', variables: [...variables] } : undefined;
}

function sourcesOf({ opcode, operands, block }: Instruction, loop: Loop): readonly Value[] | undefined {
  const isCounter = opcode === 'phi' && block === loop.header;
  // Truncating and extending again becomes a mask.
  const isMask = opcode === 'and' && operands[1].kind === 'int';
  return isCounter || isMask || isCast(opcode) || INDEX_ARITHMETIC.has(opcode) ? operands : undefined;
}
