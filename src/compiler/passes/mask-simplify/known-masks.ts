/** Works out masks that are constant, however many casts and compares spell them. */
import { type Constant, constantLanes, isConstant, isUndefined } from '../../ir/constants';
import type { IrFunction } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { foldInstruction } from '../simplify';
import { foldConstants } from '../simplify/fold-constants';

/** An `either` lane is poison or undef. */
export type LaneState = 'on' | 'off' | 'either';

function stateOf(lane: Constant): LaneState | undefined {
  if (isUndefined(lane)) return 'either';
  if (lane.kind !== 'int' && lane.kind !== 'float') return undefined;
  return lane.bits >> BigInt(lane.type.bits - 1) ? 'on' : 'off';
}

export class KnownMasks {
  private readonly constants = new Map<Value, Constant>();

  constructor(private readonly fn: IrFunction) {}

  constantOf(value: Value): Constant | undefined {
    return isConstant(value) ? value : this.constants.get(value);
  }

  /** To be shown each instruction before its users. It changes nothing: plain folding is for `simplify`. */
  evaluate(instruction: Instruction): void {
    const operands = instruction.operands.map((operand) => this.constantOf(operand));
    let constant: Constant | undefined;
    if (operands.length > 0 && operands.every((operand) => operand !== undefined)) {
      if (instruction.opcode !== 'phi') constant = foldConstants(instruction, operands, this.fn.module.layout);
      else if (operands.every((operand) => operand === operands[0])) [constant] = operands;
    } else if (instruction.type.kind === 'vector' && instruction.opcode !== 'phi') {
      const substituted = instruction.copy(operands.map((known, index) => known ?? instruction.operands[index]));
      const folded = foldInstruction(substituted, this.fn);
      substituted.erase();
      constant = folded && this.constantOf(folded);
    }
    if (constant) this.constants.set(instruction, constant);
  }

  /** A scalable mask has one entry, for all its lanes. */
  lanesOf(mask: Value): LaneState[] | undefined {
    const constant = this.constantOf(mask);
    const lanes = constant && (constantLanes(constant) ?? [constant.kind === 'splat' ? constant.element : constant]);
    const states = lanes?.map(stateOf);
    return states?.every((state) => state !== undefined) ? states : undefined;
  }
}
