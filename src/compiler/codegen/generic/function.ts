import type { MachineFunction } from '../machine';
import type { Assignment } from '../target';
import type { Node } from './node';

/** Generic code for the still empty blocks of `machine`, which also holds its edges and slots. */
export interface GenericFunction {
  readonly machine: MachineFunction;
  /** By block id. Phis come first, with their inputs in step with the block's predecessors. */
  readonly nodes: readonly (readonly Node[])[];
  /** One more than the highest node id. */
  readonly nodeLimit: number;
  /** The named parameters' assignment, if the function calls `va_start`. */
  readonly variadic: Assignment | undefined;
}
