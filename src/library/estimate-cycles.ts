/** The work of `cycles`, for the library and the command line. */
import '../compiler/targets';
import type { CyclesOptions, CyclesResult, LoopEstimate } from '..';
import { joinLines } from '../compiler/ir/printer';
import { checkProcessor, estimateLoops, processorNamed } from '../compiler/pipeline/cycles';
import type { Settings } from '../compiler/pipeline/results';
import type { Session } from '../compiler/pipeline/session';
import { sessionOn } from '../dumps/session';
import { checkOptions, checkSource, compileDemands, text } from './check-arguments';
import { resultOf } from './result';

const { target, passes, disable, options } = compileDemands;
const demands = { target, passes, disable, options, cpu: text };

const rounded = (figure: number): number => Number(figure.toFixed(3));

export function cyclesIn(session: Session, settings: Settings, cpu: string | undefined): CyclesResult {
  const processor = processorNamed(cpu, session.plan(settings).target);
  const { ok, target, diagnostics, report } = resultOf(session.output('asm', settings));
  const names = report.functions.filter(({ compiled, dropped }) => compiled && !dropped).map(({ name }) => name);
  const loops = names.flatMap((name) =>
    estimateLoops(session, name, settings, processor).map(({ summary }): LoopEstimate => {
      const { label, lines, cycles, elements, gain, isRemainder, bound, caveats, hotPath } = summary;
      return {
        function: name,
        label,
        line: session.definition(name).line + lines[0],
        cycles: rounded(cycles),
        elements,
        ...(gain && { gain: rounded(gain) }),
        remainder: isRemainder,
        bound,
        caveats,
        assembly: joinLines([{ text: `${label}:` }, ...hotPath]),
      };
    }),
  );
  return { ok, target, cpu: processor.name, loops, diagnostics };
}

export function estimateCycles(source: string, given: CyclesOptions): CyclesResult {
  checkSource(source);
  checkOptions(given, demands);
  const { cpu, ...settings } = given;
  const session = sessionOn(source);
  const problem = checkProcessor(cpu, session.plan(settings).target);
  if (problem) throw new RangeError(problem);
  return cyclesIn(session, settings, cpu);
}
