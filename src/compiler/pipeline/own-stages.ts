/** Provides the stages of Lanewise's own pipeline. A plain compile keeps none, so a trace runs the pipeline again. */
import { listMachineCode } from '../codegen/emit/listing';
import { codeStages, type Snapshot } from '../codegen/generate';
import { printGeneric } from '../codegen/generic/print';
import type { ListingLine } from '../ir/diagnostic';
import type { IrFunction } from '../ir/function';
import { type PrintOptions, printFunctionLines } from '../ir/printer';
import { catalogue } from './catalogue';
import { type CompiledFunction, compileFunction, type StageEvent } from './driver';
import type { Stage } from './results';
import type { PipelinePlan } from './settings';
import { collectStages, type TraceProvider } from './trace';

const descriptions = new Map([
  ['input', 'The function as it was read.'],
  ['assembly', 'The final text, with its constants and directives.'],
  ...Object.entries(codeStages),
  ...catalogue.passes.map(({ name, description }) => [name, description] as const),
]);

function about(name: string): Pick<Stage, 'name' | 'description' | 'optional'> {
  const optional = catalogue.passes.some((pass) => pass.name === name);
  return { name, description: descriptions.get(name) ?? '', optional };
}

interface TraceOptions {
  readonly verify?: boolean;
  readonly print?: PrintOptions;
  /** Those that made the IR. Their stages come first. */
  readonly earlier?: readonly TraceProvider[];
}

export function traceFunction(
  fn: IrFunction,
  plan: PipelinePlan,
  { verify, print, earlier = [] }: TraceOptions,
): { compilation: CompiledFunction; stages: Stage[] } {
  let compilation!: CompiledFunction;
  const pipeline: TraceProvider = {
    provide(_, add) {
      let form: Stage['form'] = 'ir';
      const observe = ({ name, isOn, snapshot, insights }: StageEvent) => {
        form = snapshot.kind === 'ir' ? 'ir' : 'machine';
        const lines = isOn ? printSnapshot(snapshot, plan, print) : 'off';
        // Generic code has no semantics to run.
        add({ ...about(name), form, canRun: snapshot.kind !== 'generic', lines, insights });
      };
      ({ compilation } = compileFunction(fn, plan, 'asm', { verify, observe }));
      const { failure, assembly } = compilation;
      if (failure) add({ ...about(failure.stage), form, lines: 'failed' });
      else add({ ...about('assembly'), form: 'machine', canRun: true, lines: assembly });
    },
  };
  const stages = collectStages(fn.name, [...earlier, pipeline], print);
  return { compilation, stages };
}

export function printSnapshot(
  { kind, fn }: Snapshot,
  { target, dialect }: PipelinePlan,
  options: PrintOptions | undefined,
): ListingLine[] {
  if (kind === 'ir') return printFunctionLines(fn, options);
  if (kind === 'generic') return printGeneric(fn);
  const lines = listMachineCode(fn, target);
  return dialect?.(lines, false) ?? lines;
}
