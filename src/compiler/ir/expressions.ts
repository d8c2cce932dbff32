/** Turns constant expressions into the instructions that compute them. */
import { Builder } from './builder';
import { type Constant, constantLanes, poison } from './constants';
import type { IrFunction } from './function';
import { Instruction, type Value } from './values';

/** Whether `value` is, or has inside it, a constant that passes `test`. */
export function containsConstant(value: Value, test: (constant: Constant) => boolean): boolean {
  if (value.kind === 'instruction' || value.kind === 'argument') return false;
  if (test(value)) return true;
  if (value.kind === 'splat') return containsConstant(value.element, test);
  if (value.kind !== 'expression' && value.kind !== 'vector' && value.kind !== 'aggregate') return false;
  for (const part of value.kind === 'expression' ? value.operands : value.elements) {
    if (containsConstant(part, test)) return true;
  }
  return false;
}

/** The lane numbers of a constant shuffle mask, with -1 for an undefined lane. */
export function maskIndices(mask: Value): number[] | undefined {
  if (mask.type.kind !== 'vector') return undefined;
  if (mask.kind === 'undef' || mask.kind === 'poison') return new Array<number>(mask.type.lanes).fill(-1);
  const lanes = mask.kind === 'splat' ? new Array<Constant>(mask.type.lanes).fill(mask.element) : constantLanes(mask);
  return lanes?.map((lane) => (lane.kind === 'int' ? Number(lane.bits) : -1));
}

/** Rebuilds, with instructions, each part of an operand that passes `isUnwanted` or holds a part that does. */
export function expandConstants(fn: IrFunction, isUnwanted: (constant: Constant) => boolean): void {
  const expand = (builder: Builder, value: Value): Value => {
    if (!containsConstant(value, isUnwanted)) return value;
    switch (value.kind) {
      case 'splat':
        return builder.splat(builder.freeze(expand(builder, value.element)), value.type.lanes, value.type.scalable);
      case 'vector':
        return value.elements.reduce<Value>(
          (vector, element, lane) => builder.insertElement(vector, expand(builder, element), lane),
          poison(value.type),
        );
      case 'aggregate':
        return value.elements.reduce<Value>(
          (aggregate, element, index) => builder.insertValue(aggregate, expand(builder, element), [index]),
          poison(value.type),
        );
      case 'expression': {
        const isShuffle = value.opcode === 'shufflevector';
        const operands = value.operands.slice(0, isShuffle ? 2 : undefined).map((operand) => expand(builder, operand));
        const instruction = new Instruction(value.opcode, value.type, operands);
        instruction.flags = value.flags;
        instruction.predicate = value.predicate;
        instruction.elementType = value.elementType;
        if (isShuffle) instruction.indices = maskIndices(value.operands[2]) ?? [];
        return builder.insert(instruction);
      }
      default:
        return value;
    }
  };

  const isWanting = (operand: Value): boolean => containsConstant(operand, isUnwanted);
  for (const user of fn.filter(({ opcode, operands }) => opcode !== 'landingpad' && operands.some(isWanting))) {
    for (let index = 0; index < user.operands.length; index++) {
      const operand = user.operands[index];
      if (!isWanting(operand)) continue;
      const builder = user.opcode === 'phi' ? Builder.atEnd(user.incoming[index], user.origin) : Builder.before(user);
      user.setOperand(index, expand(builder, operand));
    }
  }
}
