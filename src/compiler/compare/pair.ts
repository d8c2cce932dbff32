/** Two functions that get the same inputs. They may be of two modules, and neither need be among its module's globals. */
import { loopsOf } from '../analysis/loops';
import type { Target } from '../codegen/target';
import { compareRuns, type Difference, type Run } from '../exec/compare';
import { Image } from '../exec/image';
import { PROBE_STEPS } from '../exec/inputs/generate';
import { InputError, type Inputs, readInputs } from '../exec/inputs/inputs';
import { inRegisters, type Role, sharedRoles } from '../exec/inputs/roles';
import type { IrProgram } from '../exec/ir/interpreter';
import { startInterpreter } from '../exec/ir/wary-interpreter';
import { describeStop, Halt, type Place } from '../exec/stop';
import { uniformInt } from '../ir/constants';
import type { IrFunction } from '../ir/function';
import { gepOffset } from '../ir/gep';
import { nameOf } from '../ir/printer/names';
import type { Instruction, Value } from '../ir/values';
import { waryProgram } from '../pipeline/runnable';

export type Outcome =
  | { readonly kind: 'same'; readonly steps: number }
  /** The original is undefined, or the runs tell nothing for another reason. */
  | { readonly kind: 'void'; readonly steps: number; readonly reason: string }
  | { readonly kind: 'different'; readonly steps: number; readonly difference: string };

const LEAST_BOUND = 17;
const MAX_STEP = 256;

/** With the functions that it calls. */
export function reachedFrom(root: IrFunction): IrFunction[] {
  const reached = new Set([root]);
  for (const fn of reached) {
    for (const { call, callee } of fn.instructions())
      if (call && callee.kind === 'function' && !callee.isDeclaration) reached.add(callee);
  }
  return [...reached];
}

/** The most elements that a trip of one of its loops may take, if they have this size. */
export function stepOf(written: IrFunction, elementSize: number): number {
  const fn = inRegisters(written);
  const { layout } = fn.module;
  const advance = (phi: Instruction, next: Value): number => {
    if (next.kind !== 'instruction' || next.operands[0] !== phi) return 1;
    if (next.opcode === 'getelementptr') return Number(gepOffset(next, layout).offset) / elementSize;
    return next.opcode === 'add' || next.opcode === 'sub' ? Number(uniformInt(next.operands[1])?.signed ?? 1) : 1;
  };
  const steps = loopsOf(fn).innerToOuter.flatMap(({ header }) =>
    header.phis().flatMap((phi) => phi.operands.map((next) => Math.abs(advance(phi, next)))),
  );
  const lanes = fn
    .filter(({ opcode, type }) => opcode === 'load' && type.kind === 'vector')
    .map(({ type }) => layout.storeSize(type) / elementSize);
  return Math.ceil(Math.max(1, ...steps.concat(lanes).filter((step) => step <= MAX_STEP)));
}

const quote = ({ text, line }: Place) => `\`${text.replace(/, !\w.*| #\d+/g, '')}\` on line ${line}`;

export class Pair {
  readonly roles: readonly Role[];
  /** Of the arguments, as the user knows them. */
  readonly names: readonly string[];
  /** The most elements that one trip takes. */
  readonly step: number;
  /** A count that gives two such trips and a tail. */
  readonly bound: number;
  private readonly programs = new Map<string, IrProgram>();

  /** Throws an `InputError` if the two cannot be given the same inputs. */
  constructor(
    readonly original: IrFunction,
    readonly rewrite: IrFunction,
    private readonly target: Target,
    /** What messages call the two. */
    private readonly titles: readonly [string, string] = [`@${original.name}`, `@${rewrite.name}`],
  ) {
    const [wanted, given] = [original, rewrite].map(({ signature }) => signature.text);
    if (wanted !== given) throw new InputError(`${titles[0]} has the type ${wanted}, and ${titles[1]} has ${given}`);
    this.roles = sharedRoles(original, rewrite);
    this.names = original.args.map(nameOf);
    const sizes = this.roles.flatMap((role) =>
      role.kind === 'pointer' ? [original.module.layout.allocSize(role.element)] : [],
    );
    this.step = Math.max(...[original, rewrite].flatMap(reachedFrom).map((fn) => stepOf(fn, Math.min(8, ...sizes))));
    this.bound = Math.max(LEAST_BOUND, 2 * this.step + 1);
  }

  program(fn: IrFunction, isStrict: boolean, vscale = 1): IrProgram {
    const key = `${fn === this.original} ${isStrict} ${vscale}`;
    const program = this.programs.get(key) ?? waryProgram(new Image(fn.module, vscale), this.target, isStrict, fn);
    this.programs.set(key, program);
    return program;
  }

  imageOf(fn: IrFunction): Image {
    return this.program(fn, true).image;
  }

  /**
   * What the original leaves open, as by `freeze`, counts as poison, so it allows anything. If it `isAlwaysDefined`,
   * whichever values those are, it does not allow poison.
   */
  run(inputs: Inputs, isAlwaysDefined = false): Outcome {
    try {
      return this.judge(inputs, isAlwaysDefined);
    } catch (error) {
      if (error instanceof Halt) return { kind: 'void', steps: 0, reason: `setting up the call ${error.reason}` };
      if (error instanceof InputError) return { kind: 'void', steps: 0, reason: error.message };
      throw error;
    }
  }

  private judge(inputs: Inputs, isAlwaysDefined: boolean): Outcome {
    const { original, rewrite } = this;
    const start = (fn: IrFunction, isStrict: boolean, isContrary: boolean, stepLimit = PROBE_STEPS): Run => {
      const program = this.program(fn, isStrict, inputs.vscale);
      const scene = readInputs(program.image, fn, inputs);
      const world = scene.newWorld({ stepLimit, isStrict, isContrary });
      return { world, stop: startInterpreter(program, world, fn.name, scene.args).finish() };
    };
    const before = start(original, true, false);
    const { steps } = before.world;
    if (before.stop.kind !== 'returned' && before.stop.kind !== 'exited')
      return { kind: 'void', steps, reason: describeStop(before.stop) };
    for (const isContrary of [false, true]) {
      const after = start(rewrite, false, isContrary, 50 * steps + 300_000);
      if (after.stop.kind === 'limit' || after.stop.kind === 'unsupported')
        return { kind: 'void', steps: after.world.steps, reason: describeStop(after.stop) };
      const lenient = isAlwaysDefined ? compareRuns(start(original, false, false), after, original) : 'same';
      const isPoison = typeof lenient === 'object' && lenient.actual === 'poison';
      const comparison = isPoison ? lenient : compareRuns(before, after, original, () => start(original, true, true));
      if (comparison === 'inconclusive')
        return { kind: 'void', steps, reason: 'the original may give one of several results' };
      if (comparison !== 'same') return { kind: 'different', steps, difference: this.describe(comparison, after) };
      if (!after.world.hasFrozen && !after.world.liberties.has('fusion')) break;
    }
    return { kind: 'same', steps };
  }

  private describe({ place, lane, expected, actual }: Difference, { stop, world }: Run): string {
    const [first, second] = this.titles;
    const source =
      world.firstPoison && /poison/.test(actual) ? `; the poison comes from ${quote(world.firstPoison)}` : '';
    if (stop.kind === 'undefined')
      return `${first} is defined, but in ${second} ${quote(stop.at)} ${stop.reason}${source}`;
    if (place === 'the run') return `in ${first}, ${expected}; in ${second}, ${actual}`;
    return `${lane === undefined ? place : `lane ${lane} of ${place}`} is ${expected} in ${first}, and ${actual} in ${second}${source}`;
  }
}
