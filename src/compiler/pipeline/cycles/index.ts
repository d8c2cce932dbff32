/** Estimates the inner loops of one function, on its final machine code. */

import { loopsOf } from '../../analysis/loops';
import type { MachineLoop } from '../../codegen/control-flow';
import type { MachineFunction } from '../../codegen/machine';
import type { Target } from '../../codegen/target';
import { estimate } from '../../codegen/timing/estimate';
import { hotBlocks, instructionsOn } from '../../codegen/timing/hot-path';
import { defaultProcessor, type Processor } from '../../codegen/timing/processor';
import { play } from '../../codegen/timing/timeline';
import { describeTrip } from '../../codegen/timing/trip';
import type { IrFunction } from '../../ir/function';
import { appended } from '../../ir/lists';
import { compileFunction, type StageEvent } from '../driver';
import { type ListingLine, LOOP_VECTORISERS, type Settings } from '../results';
import type { Session } from '../session';
import { detailOf } from './detail';
import { elementsOf, type LoopShape, shapeOf } from './elements';
import { gainOver } from './gain';
import { Kin } from './kin';
import type { CyclesDetail, LoopCycles } from './results';
import { boundSentence, caveatsOf, delaySentence } from './sentences';

export interface EstimatedLoop {
  readonly summary: LoopCycles;
  detail(): CyclesDetail;
}

interface InnerLoop extends LoopShape {
  /** The ids of its IR blocks. */
  readonly blocks: readonly number[];
}

/** A finite run is off by this much, which would only blur a round figure. */
const PLAYING_NOISE = 1.03;
export const VECTORISING_PASSES = [...LOOP_VECTORISERS, 'slp'];

/** What is wrong with the choice, if anything. */
export function checkProcessor(
  name: string | undefined,
  { processors = [], name: target }: Target,
): string | undefined {
  const names = processors.map((processor) => processor.name);
  if (name === undefined || names.includes(name)) return undefined;
  return `there is no CPU "${name}" for ${target}; choose from ${names.join(', ')}`;
}

/** Without such a processor, the target's default. */
export function processorNamed(name: string | undefined, target: Target): Processor {
  return target.processors?.find((processor) => processor.name === name) ?? defaultProcessor(target);
}

function innerLoopsOf(fn: IrFunction, vscale: number): InnerLoop[] {
  return loopsOf(fn)
    .innerToOuter.filter(({ children }) => children.length === 0)
    .map((loop) => ({
      ...shapeOf(loop, vscale),
      blocks: loop.blocks.map(({ id }) => id),
    }));
}

/** Code generation may put loops of its own inside one, so this is the outermost that has its blocks. */
function machineLoopsOf(inner: readonly InnerLoop[], code: MachineFunction): Map<InnerLoop, MachineLoop> {
  const owners = new Map(inner.flatMap((loop) => loop.blocks.map((id) => [id, loop] as const)));
  const forest = loopsOf(code);
  const found = new Map<InnerLoop, MachineLoop>();
  for (const block of code.blocks) {
    const [owner, loop] = [owners.get(block.irBlock ?? -1), forest.loopOf(block)];
    if (owner && loop && loop.depth < (found.get(owner)?.depth ?? Infinity)) found.set(owner, loop);
  }
  return found;
}

function compileLoops(session: Session, name: string, settings: Settings, processor: Processor) {
  const plan = session.plan(settings);
  let inner: InnerLoop[] = [];
  let code: MachineFunction | undefined;
  let stagesLeft = plan.irPasses.length;
  const observe = ({ snapshot }: StageEvent) => {
    if (snapshot.kind === 'machine') code = snapshot.fn;
    else if (snapshot.kind === 'ir' && stagesLeft-- === 0) inner = innerLoopsOf(snapshot.fn, processor.vscale);
  };
  const { assembly, failure } = compileFunction(session.definition(name), plan, 'asm', { observe }).compilation;
  if (failure || !code) return [];

  const linesById = new Map<number | undefined, ListingLine[]>();
  const labels = new Map<number | undefined, string>();
  let label = '';
  for (const line of assembly) {
    label = line.block?.name ?? label;
    labels.set(line.id, label);
    linesById.set(line.id, appended(linesById.get(line.id), line));
  }
  const fn = code;
  return Array.from(machineLoopsOf(inner, fn), ([shape, loop]) => {
    const path = hotBlocks(loop, fn);
    const steps = describeTrip(instructionsOn(path), processor);
    const printed = steps.map(({ instruction }) => linesById.get(instruction.id) ?? []);
    const estimated = estimate(steps, processor);
    const played = play(steps, processor);
    return {
      shape,
      steps,
      printed,
      label: labels.get(steps[0]?.instruction.id) ?? '',
      skipsBlocks: path.length < loop.blocks.length,
      estimated,
      crowded: played.crowded,
      cycles: played.cycles > estimated.cycles * PLAYING_NOISE ? played.cycles : estimated.cycles,
    };
  });
}

/** Of a row with several lines, the last does the work. */
const mnemonicOf = (lines: readonly ListingLine[]): string => lines.at(-1)?.text.trim().split(/\s/, 1)[0] ?? '';

/** In the order of the assembly. A function that does not compile has none. */
export function estimateLoops(
  session: Session,
  name: string,
  settings: Settings,
  processor: Processor,
): EstimatedLoop[] {
  const loops = compileLoops(session, name, settings, processor);
  const scalarSettings = { ...settings, disable: [...(settings.disable ?? []), ...VECTORISING_PASSES] };
  const hasVectors = loops.some(({ shape }) => shape.lanes > 1);
  const scalarLoops = hasVectors ? compileLoops(session, name, scalarSettings, processor) : [];
  const [kin, scalarKin] = [new Kin(loops), new Kin(scalarLoops)];

  return loops.map((loop) => {
    const { shape, steps, printed, label, skipsBlocks, estimated, crowded, cycles } = loop;
    const { lines } = shape;
    const twin = scalarKin.twinOf(shape);
    const isVector = shape.lanes > 1;
    const isWrittenOnVectors = isVector && twin !== undefined && twin.shape.lanes > 1;
    const elements = elementsOf(shape, isWrittenOnVectors);
    const gain = isVector && !isWrittenOnVectors && twin?.cycles ? gainOver(twin, loop, processor) : undefined;
    const mnemonics = printed.map(mnemonicOf);
    return {
      summary: {
        function: name,
        label,
        lines,
        cycles,
        elements,
        isVector,
        isRemainder: kin.isRemainder(shape),
        gain: gain?.times,
        limit: estimated.bound,
        bound:
          boundSentence(estimated, steps, mnemonics, processor) +
          delaySentence(cycles - estimated.cycles, crowded, processor),
        caveats: caveatsOf(steps, mnemonics, skipsBlocks).concat(gain?.caveat ?? []),
        hotPath: printed.flat(),
      },
      detail: () => detailOf(steps, estimated, processor),
    };
  });
}
