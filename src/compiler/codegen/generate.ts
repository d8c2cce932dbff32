/** The code generator, stage by stage. */
import { cloneFunction } from '../ir/clone';
import type { IrFunction } from '../ir/function';
import type { GenericFunction } from './generic/function';
import { legalise } from './legalise';
import type { MachineFunction } from './machine';
import { select } from './select';
import type { MachinePass, Target } from './target';

export type Snapshot =
  | { readonly kind: 'ir'; readonly fn: IrFunction }
  | { readonly kind: 'generic'; readonly fn: GenericFunction }
  | { readonly kind: 'machine'; readonly fn: MachineFunction };

export interface CodeObserver {
  /** Wraps each stage that always runs. What `run` returns is changed by the stages after it. */
  stage<S extends Snapshot>(name: string, run: () => S): S;
  /** Runs one of the target's optional passes, or skips it if it is off. */
  machinePass(pass: MachinePass, fn: MachineFunction): void;
}

/** Leaves `source` as it is. Throws a `CompileError` for what the target does not support. */
export function generateCode(source: IrFunction, target: Target, observer: CodeObserver): MachineFunction {
  const ir = cloneFunction(source);
  const generic = observer.stage('legalise', () => ({ kind: 'generic', fn: legalise(ir, target) })).fn;
  const { fn } = observer.stage('select', () => ({ kind: 'machine', fn: select(generic, target) }));
  for (const pass of target.machinePasses) observer.machinePass(pass, fn);
  return fn;
}
