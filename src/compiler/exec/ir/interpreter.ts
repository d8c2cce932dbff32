/** Runs IR, an instruction at a time. Phis are set by the branch that leads to them. */
import { isOnComplexNumbers } from '../../codegen/foreign/library';
import type { Lane } from '../../ir/arithmetic';
import { findAttribute } from '../../ir/attributes';
import type { Block, IrFunction } from '../../ir/function';
import { printInstruction } from '../../ir/printer';
import { nameOf } from '../../ir/printer/names';
import type { FunctionType, Type } from '../../ir/types';
import type { CallSite, Instruction } from '../../ir/values';
import type { Datum } from '../data';
import { Execution, MAX_CALL_DEPTH } from '../execution';
import type { Image } from '../image';
import { callExternal } from '../library';
import { Halt, type Place, placeOf, throwsException, undefinedBehaviour, unsupported } from '../stop';
import type { World } from '../world';
import { type Activation, addressIn } from './memory-operations';
import { Routine, read, type Setting, type Step } from './routine';
import { storeUnnamed } from './variadic';

/** A module's functions, some of them perhaps in a later form. It keeps them ready between runs. */
export class IrProgram {
  private readonly routines = new Map<string, Routine>();

  constructor(
    readonly setting: Setting,
    /** The version to run of a function that the module defines. */
    private readonly versionOf: (original: IrFunction) => IrFunction = (original) => original,
  ) {}

  get image(): Image {
    return this.setting.image;
  }

  routine(name: string): Routine | undefined {
    const known = this.routines.get(name);
    if (known) return known;
    const original = this.image.functionNamed(name);
    if (!original || original.isDeclaration) return undefined;
    const routine = new Routine(this.versionOf(original), this.setting);
    this.routines.set(name, routine);
    return routine;
  }
}

export interface Frame extends Activation {
  readonly routine: Routine;
  /** By slot. One that is still a hole has not been set. */
  readonly values: Datum[];
  /** The instruction that runs next, or the call that is under way. */
  instruction: Instruction;
  /** Its step, if that is known without a search. */
  step: Step | undefined;
  readonly stackMark: number;
}

export class Interpreter extends Execution {
  private readonly callers: Frame[] = [];
  frame: Frame;

  constructor(
    private readonly program: IrProgram,
    world: World,
    routine: Routine,
    args: readonly Datum[],
  ) {
    super(world);
    this.frame = this.enter(routine, args);
  }

  get depth(): number {
    return this.callers.length;
  }

  place(): Place {
    const { instruction, routine } = this.frame;
    // A function of a header has no lines in the source, so the call stands for it.
    const written =
      routine.fn.line > 0 ? this.frame : (this.callers.findLast((caller) => caller.routine.fn.line > 0) ?? this.frame);
    const { line, column } = placeOf(written.routine.fn, written.instruction, '');
    return { ...placeOf(routine.fn, instruction, printInstruction(instruction, routine.nameOf)), line, column };
  }

  protected advance(): void {
    const { frame, counts } = this;
    const step = frame.step ?? frame.routine.stepFor(frame.instruction);
    const { sources } = step;
    const args = new Array<Datum>(sources.length);
    for (let index = 0; index < sources.length; index++) args[index] = read(frame.values, sources[index]);
    if (step.isVector) counts.vector++;
    if (step.access) counts[step.access]++;
    this.perform(step, args);
  }

  protected perform(step: Step, args: Datum[]): void {
    const { frame, counts } = this;
    const { instruction, action } = step;
    if (action) this.complete(step, action(args, frame));
    else if (instruction.call) this.call(step, args);
    else if (instruction.opcode === 'ret') this.return(args[0]);
    else {
      counts.branches++;
      this.jump(this.targetOf(instruction, args));
    }
  }

  protected complete(step: Step, result: Datum): void {
    const { frame } = this;
    const { next, targets } = step.instruction;
    frame.values[step.slot] = result;
    if (next) {
      step.next ??= frame.routine.readyStep(next);
      frame.instruction = next;
      frame.step = step.next;
    } else this.jump(targets[0]);
  }

  private targetOf({ opcode, targets }: Instruction, args: readonly Datum[]): Block {
    if (opcode === 'unreachable') throw undefinedBehaviour('is reached');
    if (opcode !== 'br' && opcode !== 'switch' && opcode !== 'indirectbr') throw throwsException();
    if (args.length === 0) return targets[0];
    const [subject] = args;
    if (subject === undefined) throw undefinedBehaviour('branches on poison');
    if (opcode === 'br') return targets[subject ? 0 : 1];
    if (opcode === 'switch') return targets[Math.max(args.indexOf(subject, 1), 0)];
    const code = this.program.image.codeAt(subject as bigint);
    const target = code?.kind === 'block' && targets.find(({ name }) => name === code.block);
    if (!target) throw undefinedBehaviour('jumps to an address that is none of its labels');
    return target;
  }

  protected jump(target: Block): void {
    const { frame } = this;
    const { slots, sources, first } = frame.routine.edge(frame.instruction.block, target);
    const incoming = sources.map((source) => read(frame.values, source));
    for (let index = 0; index < slots.length; index++) frame.values[slots[index]] = incoming[index];
    frame.instruction = first;
    frame.step = undefined;
  }

  private call(step: Step, operands: readonly Datum[]): void {
    const { instruction } = step;
    const { callee } = instruction;
    if (callee.kind === 'asm') throw unsupported('is inline assembly, which Lanewise cannot run');
    const code = this.program.image.codeAt((operands.at(-1) as Lane) ?? 0n);
    if (code?.kind !== 'function') throw undefinedBehaviour('calls an address that is no function');
    const { type } = instruction.call as CallSite;
    const types = instruction.args.map((argument) => argument.type);
    const args = operands.slice(0, types.length);
    const routine = this.program.routine(code.name);
    if (!routine) {
      const declaration = isOnComplexNumbers(code.name) ? undefined : this.program.image.functionNamed(code.name);
      const declared = declaration?.signature ?? type;
      if (!agree(declared, type, types)) throw undefinedBehaviour(`calls @${code.name} with the wrong types`);
      const unnamed = (wanted: readonly Type[]) => wanted.map((_, index) => args[type.parameters.length + index]);
      const result = callExternal(this.world, code.name, declared, args, unnamed);
      this.complete(step, result);
      return;
    }
    if (!agree(routine.fn.signature, type, types)) throw undefinedBehaviour(`calls @${code.name} with the wrong types`);
    if (this.depth >= MAX_CALL_DEPTH) throw new Halt('limit', `nests calls ${MAX_CALL_DEPTH} deep`);
    const entered = this.enter(routine, args, instruction);
    this.frame.step = step;
    this.callers.push(this.frame);
    this.frame = entered;
  }

  private enter(routine: Routine, args: readonly Datum[], call?: Instruction): Frame {
    const { world } = this;
    const { fn } = routine;
    const stackMark = world.stack.next;
    const values = new Array<Datum>(routine.slots.size);
    for (const parameter of fn.args) {
      const copied = findAttribute(parameter.attributes, 'byval')?.type;
      values[parameter.index] = args[parameter.index];
      if (!copied) continue;
      const size = world.shapes.storeSize(copied);
      const align = findAttribute(parameter.attributes, 'align')?.number ?? 1;
      const { base } = world.allocate(world.stack, nameOf(parameter), size, align).spec;
      world.memory.copy(base, addressIn(args[parameter.index]), size);
      values[parameter.index] = BigInt(base);
    }
    const { vaList } = this.program.setting;
    const unnamedArea =
      fn.signature.variadic && call && vaList ? storeUnnamed(world, vaList, call, args, fn.args.length) : 0n;
    return {
      world,
      routine,
      values,
      unnamedArea,
      stackMark,
      instruction: fn.entry.first as Instruction,
      step: undefined,
    };
  }

  private return(value: Datum): void {
    const caller = this.callers.pop();
    if (!caller && typeof value === 'bigint' && this.world.isOnStack(value)) this.world.liberties.add('other');
    this.world.unwindStack(this.frame.stackMark);
    if (caller) {
      this.frame = caller;
      this.complete(caller.step as Step, value);
    } else this.stop = { kind: 'returned', value };
  }
}

/** C calls a function without a prototype as if it were variadic. */
function agree(declared: FunctionType, called: FunctionType, passed: readonly Type[]): boolean {
  return (
    declared === called ||
    (declared.result === called.result && declared.parameters.every((type, index) => type === passed[index]))
  );
}
