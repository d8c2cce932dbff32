/** Prints each stage of one compile. Nothing is kept in a plain compile: a trace runs the pipeline again. */
import { listMachineCode } from '../codegen/emit/listing';
import { codeStages, type Snapshot } from '../codegen/generate';
import { printGeneric } from '../codegen/generic/print';
import type { Target } from '../codegen/target';
import type { ListingLine } from '../ir/diagnostic';
import type { IrFunction } from '../ir/function';
import { type PrintOptions, printFunctionLines } from '../ir/printer';
import { catalogue } from './catalogue';
import { type Compilation, compileFunction, type StageEvent } from './driver';
import type { Stage } from './results';
import type { Plan } from './settings';

const descriptions = new Map([
  ['input', 'The function as it was read.'],
  ['assembly', 'The final text, with its constants and directives.'],
  ...Object.entries(codeStages),
  ...catalogue.passes.map(({ name, description }) => [name, description] as const),
]);

export function traceFunction(
  fn: IrFunction,
  plan: Plan,
  { verify, print }: { verify?: boolean; print?: PrintOptions },
): { compilation: Compilation; stages: Stage[] } {
  const stages: Stage[] = [];

  const add = (name: string, form: Stage['form'], status: Stage['status'], own: Partial<Stage>) => {
    const repeats = stages.filter((stage) => stage.name === name).length;
    const lines = stages.at(-1)?.lines ?? [];
    const key = repeats === 0 ? name : `${name}#${repeats + 1}`;
    const optional = catalogue.passes.some((pass) => pass.name === name);
    const description = descriptions.get(name) ?? '';
    stages.push({ key, name, description, form, optional, status, lines, insights: [], ...own });
  };

  const observe = ({ name, isOn, snapshot, insights }: StageEvent) => {
    const form = snapshot.kind === 'ir' ? 'ir' : 'machine';
    if (!isOn) return add(name, form, 'off', {});
    const lines = printSnapshot(snapshot, plan.target, print);
    if (sameText(lines, stages.at(-1)?.lines ?? [])) add(name, form, 'unchanged', { insights });
    else add(name, form, 'changed', { lines, insights });
  };

  const { compilation } = compileFunction(fn, plan, 'asm', { verify, observe });
  if (compilation.failure) add(compilation.failure.stage, stages.at(-1)?.form ?? 'ir', 'failed', {});
  else add('assembly', 'machine', 'changed', { lines: compilation.assembly });
  return { compilation, stages };
}

function sameText(a: readonly ListingLine[], b: readonly ListingLine[]): boolean {
  return a.length === b.length && a.every((line, index) => line.text === b[index].text);
}

export function printSnapshot(
  { kind, fn }: Snapshot,
  target: Target,
  options: PrintOptions | undefined,
): ListingLine[] {
  if (kind === 'ir') return printFunctionLines(fn, options);
  return kind === 'generic' ? printGeneric(fn) : listMachineCode(fn, target);
}
