/** A function made ready to run: each value has a slot, and each instruction becomes a closure when it first runs. */

import { allOnes } from '../../ir/arithmetic';
import { Builder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { asEmptyAssembly, buildEmptyAssembly } from '../../ir/empty-assembly';
import { type Block, IrFunction } from '../../ir/function';
import { intrinsicName, intrinsicNamed, intrinsicOf, type PortableForm, UnsupportedCall } from '../../ir/intrinsics';
import { type Local, nameLocals } from '../../ir/printer/names';
import type { VaList } from '../../ir/triple';
import { functionType, type ScalarType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { type Datum, flatten } from '../data';
import type { Image } from '../image';
import { Halt, undefinedBehaviour, unsupported } from '../stop';
import { libertyOf } from './liberties';
import { type Action, memoryInstruction, memoryIntrinsic } from './memory-operations';
import { pureOperation } from './operations';
import { pureIntrinsic } from './pure-intrinsics';
import { variadicOperation } from './variadic';

/** What closures depend on besides the function. */
export interface Setting {
  readonly image: Image;
  readonly isStrict: boolean;
  /** Whether runs hold the code to its attributes, metadata and `inbounds`, which takes time. */
  readonly isWary?: boolean;
  /** Undefined if that of the module's machine is not known. */
  readonly vaList: VaList | undefined;
}

/** A slot, or a constant. */
export type Source = number | { readonly datum: Datum };

export interface Step {
  readonly instruction: Instruction;
  readonly slot: number;
  readonly sources: readonly Source[];
  /** Absent for branches and for calls of functions, which the interpreter does itself. */
  readonly action: Action | undefined;
  readonly isVector: boolean;
  readonly access: 'loads' | 'stores' | undefined;
  next: Step | undefined;
}

/** The phis of a block, as one predecessor sets them, and the block's first step. */
export interface Edge {
  readonly slots: readonly number[];
  readonly sources: readonly Source[];
  readonly first: Instruction;
}

export const read = (values: readonly Datum[], source: Source): Datum =>
  typeof source === 'number' ? values[source] : source.datum;

function accessOf(instruction: Instruction): Step['access'] {
  const { opcode } = instruction;
  if (opcode === 'load' || opcode === 'store') return `${opcode}s`;
  const record = intrinsicOf(instruction);
  if (!record || record.isHint || record.block || record.effects.reads === record.effects.writes) return undefined;
  return record.effects.reads ? 'loads' : 'stores';
}

function buildOrStop(build: PortableForm, b: Builder, call: Instruction): Value | undefined {
  try {
    return build(b, call);
  } catch (error) {
    throw error instanceof UnsupportedCall ? unsupported('calls an intrinsic in a way that is not supported') : error;
  }
}

/** A function of the call's arguments, as the straight-line IR that `build` makes. It lacks only its `ret`. */
export function portableBody(
  call: Instruction,
  build: PortableForm,
  caller: IrFunction,
): { body: IrFunction; result: Value | undefined } {
  const body = new IrFunction(
    caller.name,
    functionType(
      call.type,
      call.args.map(({ type }) => type),
    ),
    caller.module,
  );
  body.attributes = caller.attributes;
  const b = Builder.atEnd(body.addBlock(''));
  const copy = call.copy(call.operands.map((operand, index) => (isConstant(operand) ? operand : body.args[index])));
  return { body, result: buildOrStop(build, b, copy) };
}

export class Routine {
  readonly slots = new Map<Value, number>();
  private readonly steps = new Map<Instruction, Step>();
  private names: Map<Local, string> | undefined = undefined;
  private readonly edges = new Map<number, Edge>();

  constructor(
    readonly fn: IrFunction,
    private readonly setting: Setting,
  ) {
    for (const argument of fn.args) this.slots.set(argument, argument.index);
    for (const instruction of fn.instructions()) this.slots.set(instruction, this.slots.size);
  }

  /** As the function's listing has it. */
  readonly nameOf = (local: Local): string => {
    this.names ??= nameLocals(this.fn);
    return this.names.get(local) ?? '';
  };

  /** Its step, if it has run before. */
  readyStep(instruction: Instruction): Step | undefined {
    return this.steps.get(instruction);
  }

  /** Throws a `Halt` for an instruction that always stops the run. */
  stepFor(instruction: Instruction): Step {
    let step = this.steps.get(instruction);
    if (!step) {
      const { operands, type } = instruction;
      step = {
        instruction,
        slot: this.slots.get(instruction) as number,
        sources: operands.map((operand) => this.sourceOf(operand)),
        action: this.watched(instruction, this.actionOf(instruction)),
        isVector: type.kind === 'vector' || operands.some((operand) => operand.type.kind === 'vector'),
        access: accessOf(instruction),
        next: undefined,
      };
      this.steps.set(instruction, step);
    }
    return step;
  }

  edge(from: Block, to: Block): Edge {
    const key = from.id * this.fn.blockIdLimit + to.id;
    let edge = this.edges.get(key);
    if (!edge) {
      const phis = to.phis();
      edge = {
        slots: phis.map((phi) => this.slots.get(phi) as number),
        sources: phis.map((phi) => this.sourceOf(phi.incomingFrom(from))),
        first: (phis.at(-1)?.next ?? to.first) as Instruction,
      };
      this.edges.set(key, edge);
    }
    return edge;
  }

  private sourceOf(value: Value): Source {
    if (!isConstant(value)) return this.slots.get(value) as number;
    const isIntrinsic = value.kind === 'function' && value.name.startsWith('llvm.');
    return { datum: isIntrinsic ? 0n : this.setting.image.evaluate<Datum>(value, this.setting.isStrict) };
  }

  /** Only runs that are compared pay for noticing liberties. */
  private watched(instruction: Instruction, action: Action | undefined): Action | undefined {
    const take = (this.setting.isStrict || this.setting.isWary) && libertyOf(instruction);
    if (!action || !take) return action;
    return (args, activation) => take(args, action(args, activation), activation.world);
  }

  private actionOf(instruction: Instruction): Action | undefined {
    const { image, isStrict, vaList } = this.setting;
    const { shapes } = image;
    const name = intrinsicName(instruction);
    if (name !== undefined) return this.intrinsic(name, instruction);
    const statement = asEmptyAssembly(instruction);
    if (statement)
      return this.inline(instruction, (b, call) => buildEmptyAssembly(b, call, statement, (value) => value));
    if (instruction.isTerminator || instruction.opcode === 'call') return undefined;
    if (instruction.opcode === 'freeze') {
      return ([value], { world }) => {
        const lanes = flatten(value).reverse();
        world.hasFrozen ||= lanes.includes(undefined);
        const chosen = (type: ScalarType) => (world.options.isContrary ? allOnes(shapes.layout.scalarBits(type)) : 0n);
        return isStrict ? value : shapes.build(instruction.type, (type) => lanes.pop() ?? chosen(type));
      };
    }
    const action =
      memoryInstruction(instruction, shapes) ??
      variadicOperation(instruction.opcode, instruction.type, shapes, vaList) ??
      pureOperation(instruction, shapes);
    if (!action)
      throw unsupported('needs exception handling or a float wider than double, which the interpreter lacks');
    return action;
  }

  private intrinsic(name: string, call: Instruction): Action {
    const { shapes } = this.setting.image;
    const record = intrinsicNamed(name);
    if (name === 'assume') {
      return ([condition]) => {
        if (!condition) throw undefinedBehaviour('assumes what is not so');
        return undefined;
      };
    }
    if (record?.effects.returns === false) throw new Halt('exited', 'traps');
    const action =
      memoryIntrinsic(name, call, shapes) ??
      variadicOperation(name, call.type, shapes, this.setting.vaList) ??
      pureIntrinsic(name, call, shapes) ??
      (record?.portable && this.inline(call, record.portable));
    if (!action) throw unsupported('calls an intrinsic that the interpreter lacks');
    return action;
  }

  /** Runs a call as the straight-line IR that `build` makes of it. */
  private inline(call: Instruction, build: PortableForm): Action {
    const { body, result } = portableBody(call, build, this.fn);
    const routine = new Routine(body, this.setting);
    const steps = body.instructions().map((instruction) => routine.stepFor(instruction));
    const answer = result && routine.sourceOf(result);
    return (args, activation) => {
      const values = args.slice(0, body.args.length);
      for (const { slot, sources, action } of steps)
        values[slot] = action?.(
          sources.map((source) => read(values, source)),
          activation,
        );
      return answer === undefined ? undefined : read(values, answer);
    };
  }
}
