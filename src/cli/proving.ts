/** What `compare` and `check --prove` share. */
import { InvalidArgumentError, Option } from 'commander';
import type { Proving, Solver } from '../compiler/compare';
import {
  DEFAULT_PROOF_SECONDS,
  describeEquivalence,
  type Equivalence,
  withSourceNames,
} from '../compiler/compare/results';
import type { Inputs } from '../compiler/exec/inputs/inputs';
import type { SourceNames } from '../compiler/exec/renaming';
import type { IrFunction } from '../compiler/ir/function';
import { withPlainNames } from './demangle';
import { ExitStatus } from './failure';
import { printDiagnostics } from './files';

const MAX_LANES_SHOWN = 40;

function parseSeconds(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('A time limit is a number of seconds above 0.');
}

export const timeLimitOption = (): Option =>
  new Option('--time-limit <seconds>', 'for each proof').argParser(parseSeconds).default(DEFAULT_PROOF_SECONDS);

export function provingWithin(seconds: number): Proving {
  let solver: Promise<Solver> | undefined;
  return { seconds, loadSolver: () => (solver ??= import('../solver/node').then(({ readSolver }) => readSolver())) };
}

export function spellInputs(
  { args, buffers, globals = [], vscale, inventsVariables }: Inputs,
  isScalable: boolean,
): string[] {
  const list = (lanes: readonly string[]) =>
    lanes.slice(0, MAX_LANES_SHOWN).join(', ') + (lanes.length > MAX_LANES_SHOWN ? ', …' : '');
  return [
    ...args
      .concat(globals)
      .map(({ name, type, lanes }) => `${type} ${name} = ${lanes.length === 1 ? lanes[0] : `<${list(lanes)}>`}`),
    ...buffers.map(
      ({ name, type, lanes, misalignment }) =>
        `buffer ${name} = [${lanes.length} x ${type}] [${list(lanes)}]${misalignment ? `, ${misalignment} bytes past a multiple of 64` : ''}`,
    ),
    ...(isScalable ? [`vscale = ${vscale}`] : []),
    ...(inventsVariables ? ['any writable globals hold made-up values'] : []),
  ];
}

/** A line for each pass, up to the first that is wrong, which is an error. */
export async function printProofs(
  file: string,
  fn: Pick<IrFunction, 'name' | 'line'>,
  names: SourceNames,
  proofs: AsyncIterable<{ key: string; result: Equivalence }>,
): Promise<void> {
  for await (const { key, result } of proofs) {
    const named = withSourceNames(result, names);
    if (named.verdict === 'different') {
      const lines = [
        `${key} changes what @${fn.name} does: ${named.difference}`,
        ...spellInputs(named.inputs, named.inputs.vscale > 1),
      ];
      printDiagnostics(
        file,
        await withPlainNames([{ severity: 'error', line: fn.line, column: 1, message: lines.join('\n  ') } as const]),
      );
      process.exitCode = ExitStatus.failed;
      return;
    }
    const [{ message }] = await withPlainNames([{ message: `  ${key}: ${describeEquivalence(named)}` }]);
    console.log(message);
  }
}
