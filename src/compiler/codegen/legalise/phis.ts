import type { Block } from '../../ir/function';
import type { VectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import { type MachineType, mt } from '../machine-types';
import { isMask, isPacked, type Parts, partsFor } from './forms';
import type { Lowering } from './lowering';
import { isHeldWhole, joinQuadword, splitQuadword } from './quadwords';

const MAX_SEARCH_DEPTH = 4;

/** The type of the parts that a mask is likely to be made in. */
function naturalMaskType(l: Lowering, value: Value, depth: number): MachineType | undefined {
  if (value.kind !== 'instruction' || depth > MAX_SEARCH_DEPTH) return undefined;
  const [first] = value.operands;
  if (value.predicate || value.opcode === 'trunc') {
    if (isPacked(first.type) && !isMask(first.type)) return l.g.maskType(l.partTypes(first.type)[0]);
  }
  for (const operand of value.operands.slice(0, 4)) {
    const type = isMask(operand.type) ? naturalMaskType(l, operand, depth + 1) : undefined;
    if (type) return type;
  }
  return undefined;
}

interface PhiState {
  /** For a mask. */
  readonly maskType: MachineType | undefined;
  /** With many predecessors, its value from each. */
  readonly incoming: Map<Block, Value> | undefined;
  nodes: Parts;
  inputs: Parts[];
}

const MAX_INCOMING_SEARCHED = 16;

/** Lowers phis: their nodes at the top of a block, and their inputs at the end of each predecessor. */
export class Phis {
  private readonly states = new Map<Instruction, PhiState>();

  constructor(private readonly l: Lowering) {}

  open(block: Block): void {
    const { l } = this;
    for (const phi of block.phis()) {
      l.g.origin = phi.origin;
      const state = this.stateOf(phi);
      const { maskType } = state;
      const types = maskType ? partsFor((phi.type as VectorType).lanes, maskType) : l.partTypes(phi.type);
      state.nodes = (isHeldWhole(l.target, phi.type) ? [mt.v2i64] : types).map((type) => l.g.append('phi', type, []));
    }
    // Nothing may come between the phis.
    for (const phi of block.phis()) {
      const { nodes } = this.stateOf(phi);
      l.define(phi, isHeldWhole(l.target, phi.type) ? splitQuadword(l, nodes[0]) : nodes);
    }
  }

  /** Blocks are lowered in the order of their successors' predecessor lists. */
  feedSuccessors(block: Block): void {
    const { l } = this;
    for (const successor of block.successors) {
      for (const phi of successor.phis()) {
        l.g.origin = phi.origin;
        const state = this.stateOf(phi);
        const value = state.incoming?.get(block) ?? phi.incomingFrom(block);
        const parts = state.maskType ? l.mask(value, state.maskType) : l.parts(value);
        state.inputs.push(isHeldWhole(l.target, phi.type) ? [joinQuadword(l, parts)] : parts);
      }
    }
  }

  close(): void {
    for (const { nodes, inputs } of this.states.values()) {
      nodes.forEach((node, index) => {
        node.inputs = inputs.map((input): Node => input[index]);
      });
    }
  }

  private stateOf(phi: Instruction): PhiState {
    let state = this.states.get(phi);
    if (!state) {
      const { type, incoming, operands } = phi;
      state = {
        maskType: isMask(type) ? (naturalMaskType(this.l, phi, 0) ?? this.l.partTypes(type)[0]) : undefined,
        incoming:
          incoming.length > MAX_INCOMING_SEARCHED
            ? new Map(incoming.map((from, index) => [from, operands[index]]))
            : undefined,
        nodes: [],
        inputs: [],
      };
      this.states.set(phi, state);
    }
    return state;
  }
}
