import type { Constant } from '../../../ir/constants';
import type { VectorType } from '../../../ir/types';
import type { Instruction } from '../../../ir/values';
import { CompileError } from '../../compile-error';
import type { MachineType } from '../../machine-types';
import type { Lowering, Parts } from '../lowering';

export function scalablePartTypes(type: VectorType): MachineType[] {
  throw new Error(`${type.text} has no form yet`);
}

export function scalableConstant(constant: Constant, l: Lowering): Parts {
  throw new CompileError(l.g.origin, `scalable vectors such as ${constant.type.text} are not supported`);
}

export function lowerScalable(instruction: Instruction, _l: Lowering): Parts {
  throw new CompileError(instruction.origin, 'scalable vectors are not supported');
}
