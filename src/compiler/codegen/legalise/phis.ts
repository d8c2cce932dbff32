import type { Block } from '../../ir/function';
import { elementOf, type VectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import { bitsOf, isMask, isPacked, laneBitsOf, packedPartTypes } from './forms';
import type { Lowering, Parts } from './lowering';

const MAX_SEARCH_DEPTH = 4;

/** The width of the lanes that a mask is likely to be made from. */
function naturalMaskBits(value: Value, depth: number): number | undefined {
  if (value.kind !== 'instruction' || depth > MAX_SEARCH_DEPTH) return undefined;
  const [first] = value.operands;
  if (value.predicate || value.opcode === 'trunc') {
    if (isPacked(first.type) && !isMask(first.type)) return bitsOf(elementOf(first.type));
  }
  for (const operand of value.operands.slice(0, 4)) {
    const bits = isMask(operand.type) ? naturalMaskBits(operand, depth + 1) : undefined;
    if (bits) return bits;
  }
  return undefined;
}

/** Lowers phis: their nodes at the top of a block, and their inputs at the end of each predecessor. */
export class Phis {
  private readonly inputs = new Map<Instruction, Parts[]>();
  private readonly nodes = new Map<Instruction, Parts>();
  private readonly maskBits = new Map<Instruction, number>();
  /** For each phi with many predecessors, its value from each. */
  private readonly incoming = new Map<Instruction, Map<Block, Value>>();

  constructor(private readonly l: Lowering) {}

  open(block: Block): void {
    const { l } = this;
    for (const phi of block.phis()) {
      l.g.origin = phi.origin;
      const laneBits = this.laneBits(phi);
      const types = laneBits
        ? packedPartTypes(l.target, (phi.type as VectorType).lanes, laneBits)
        : l.partTypes(phi.type);
      const parts = types.map((type) => l.g.append('phi', type, []));
      this.nodes.set(phi, parts);
      l.define(phi, parts);
    }
  }

  /** Blocks are lowered in the order of their successors' predecessor lists. */
  feedSuccessors(block: Block): void {
    const { l } = this;
    for (const successor of block.successors) {
      for (const phi of successor.phis()) {
        l.g.origin = phi.origin;
        const value = this.valueFrom(phi, block);
        const laneBits = this.laneBits(phi);
        const inputs = this.inputs.get(phi) ?? [];
        inputs.push(laneBits ? l.mask(value, laneBits) : l.parts(value));
        this.inputs.set(phi, inputs);
      }
    }
  }

  close(): void {
    for (const [phi, parts] of this.nodes) {
      const inputs = this.inputs.get(phi) ?? [];
      parts.forEach((node, index) => {
        node.inputs = inputs.map((input): Node => input[index]);
      });
    }
  }

  private valueFrom(phi: Instruction, block: Block): Value {
    if (phi.incoming.length <= 16) return phi.incomingFrom(block);
    const values = this.incoming.get(phi) ?? new Map(phi.incoming.map((from, index) => [from, phi.operands[index]]));
    this.incoming.set(phi, values);
    return values.get(block) as Value;
  }

  private laneBits(phi: Instruction): number | undefined {
    if (!isPacked(phi.type) || !isMask(phi.type)) return undefined;
    const bits = this.maskBits.get(phi) ?? naturalMaskBits(phi, 0) ?? laneBitsOf(phi.type);
    this.maskBits.set(phi, bits);
    return bits;
  }
}
