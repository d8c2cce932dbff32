import type { GenericFunction } from '../generic/function';
import type { MachineFunction } from '../machine';
import type { Target } from '../target';

export function select(generic: GenericFunction, _target: Target): MachineFunction {
  return generic.machine;
}
