/** Where a block's branch will go, for control that comes from one predecessor. */
import { Facts } from '../../analysis/facts';
import { booleanConstant, type Constant, isConstant } from '../../ir/constants';
import { targetFor } from '../../ir/edges';
import type { Block } from '../../ir/function';
import { type IntPredicate, isCast, isIntBinary } from '../../ir/opcodes';
import type { Value } from '../../ir/values';
import { foldConstants } from '../simplify/fold-constants';

const MAX_BLOCKS_BACK = 3;
const MAX_INSTRUCTIONS_BACK = 8;
const MAX_DEPTH = 4;

/** From the only path that ends with this edge. It needs no dominators, which each threaded edge would outdate. */
function factsOnEdge(from: Block, to: Block): Facts {
  const facts = new Facts();
  for (let [above, below, blocks] = [from, to, 0]; blocks < MAX_BLOCKS_BACK && above !== to; blocks++) {
    facts.learnEdge(above, below);
    let instruction = above.last;
    for (let seen = 0; instruction && seen < MAX_INSTRUCTIONS_BACK; seen++, instruction = instruction.previous) {
      facts.learnAssumption(instruction);
    }
    if (above.predecessors.length !== 1) break;
    [above, below] = [above.predecessors[0], above];
  }
  return facts;
}

/** `block` is no loop header, so what it defines is not live in `from`. */
export function foreseeTarget(block: Block, from: Block): Block | undefined {
  const facts = factsOnEdge(from, block);
  const evaluate = (value: Value, depth: number): Value => {
    if (value.kind !== 'instruction' || depth > MAX_DEPTH) return facts.constantOf(value) ?? value;
    const { opcode, parent } = value;
    if (opcode === 'phi' && parent === block) return evaluate(value.incomingFrom(from), depth + 1);
    const known = facts.constantOf(value);
    const isComputed = opcode === 'icmp' || opcode === 'select' || isIntBinary(opcode) || isCast(opcode);
    if (known || !isComputed || value.type.kind !== 'int' || (parent !== block && opcode !== 'icmp'))
      return known ?? value;
    const operands = value.operands.map((operand) => evaluate(operand, depth + 1));
    const [x, y] = operands;
    if (opcode === 'select') return x.kind === 'int' ? operands[x.bits ? 1 : 2] : value;
    if (operands.every(isConstant)) {
      const folded = foldConstants(value, operands as Constant[], block.parent.module.layout);
      if (folded) return folded;
    }
    const answer = opcode === 'icmp' ? facts.decide(value.predicate as IntPredicate, x, y) : undefined;
    return answer === undefined ? value : booleanConstant(answer);
  };
  return targetFor(block.terminator, evaluate(block.terminator.operands[0], 0));
}
