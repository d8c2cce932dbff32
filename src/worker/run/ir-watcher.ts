import { type Datum, type Lanes, lanesOf } from '../../compiler/exec/data';
import type { Frame, Interpreter } from '../../compiler/exec/ir/interpreter';
import { maskStates } from '../../compiler/exec/ir/pure-intrinsics';
import { read, type Step } from '../../compiler/exec/ir/routine';
import { Halt } from '../../compiler/exec/stop';
import { isConstant } from '../../compiler/ir/constants';
import { asMaskedCall } from '../../compiler/ir/masked';
import { nameOf } from '../../compiler/ir/printer';
import { nameInSource } from '../../compiler/ir/printer/mention';
import { elementOf, isScalar } from '../../compiler/ir/types';
import type { Instruction, Value } from '../../compiler/ir/values';
import { memoryLanes } from './memory-lanes';
import type { Wire } from './protocol';
import { type Held, nothingObserved, type Observation, probeWires, touch, type Watcher, wireAll } from './watcher';

const hasLanes = ({ type, kind }: Value): boolean => kind !== 'function' && (type.kind === 'vector' || isScalar(type));

/** One variable of the source is many values, so each also has its name in the listing. */
function titleOf(value: Value): string {
  const [own, listed] = [nameInSource(value), nameOf(value)];
  return own === undefined ? listed : own === listed.slice(1) ? own : `${own} (${listed})`;
}

function heldAs(value: Value, datum: Datum): Held {
  const isLiteral = isConstant(value) && !('name' in value);
  return {
    name: isLiteral ? 'constant' : titleOf(value),
    key: value,
    type: elementOf(value.type),
    lanes: lanesOf(datum),
  };
}

/** Which operands of a load or a store, masked or not, say where, what and whether. */
function accessOf(instruction: Instruction): { address: Value; stored?: Value; mask?: Value } | undefined {
  const { opcode, operands } = instruction;
  if (opcode === 'load') return { address: operands[0] };
  if (opcode === 'store') return { address: operands[1], stored: operands[0] };
  const masked = asMaskedCall(instruction);
  if (!masked || !('address' in masked)) return undefined;
  const stored = 'value' in masked ? masked.value : undefined;
  return { address: operands[masked.address], stored, mask: masked.mask };
}

export class IrWatcher implements Watcher {
  private readonly routine: Frame['routine'];
  private readonly written: Set<Value>;

  constructor(readonly execution: Interpreter) {
    this.routine = execution.frame.routine;
    this.written = new Set(this.routine.fn.args);
  }

  nextId(): number | undefined {
    const { routine, instruction } = this.execution.frame;
    return routine === this.routine ? instruction.id : undefined;
  }

  skip(): void {
    const { execution, written } = this;
    const { frame } = execution;
    const { instruction } = frame;
    execution.run(1);
    touch(written, instruction);
    if (execution.frame !== frame) for (const argument of execution.frame.routine.fn.args) written.add(argument);
    else if (instruction.isTerminator) for (const phi of frame.instruction.block.phis()) touch(written, phi);
  }

  held(most: number): Held[] {
    const { routine, values } = this.execution.frame;
    const slotOf = (value: Value) => routine.slots.get(value) ?? -1;
    const live = [...this.written].filter((value) => hasLanes(value) && slotOf(value) in values);
    return live.slice(-most).map((value) => heldAs(value, values[slotOf(value)]));
  }

  observe(): Observation {
    const { execution } = this;
    const { frame } = execution;
    const { instruction, values, routine } = frame;
    const before = values.slice();
    this.skip();
    const step = routine.readyStep(instruction);
    if (!step) return nothingObserved;
    const args = step.sources.map((source) => read(before, source));
    const shown = instruction.operands.flatMap((operand, at) =>
      hasLanes(operand) && !(isConstant(operand) && lanesOf(args[at]).every((lane) => lane === undefined)) ? [at] : [],
    );
    const inputs = shown.map((at) => heldAs(instruction.operands[at], args[at]));
    if (execution.stop || execution.frame !== frame) return { ...nothingObserved, inputs };

    const outputs = hasLanes(instruction) ? [heldAs(instruction, values[step.slot])] : [];
    const access = this.observeAccess(instruction, args, outputs[0]);
    if (access) return access;
    if (!step.isVector) return { inputs, outputs, wires: wireAll(inputs, outputs) };
    const isPure = step.action && !step.access && outputs.length > 0;
    return {
      inputs,
      outputs,
      wires: isPure ? probeWires(inputs, (lanes) => rerun(step, frame, args, shown, lanes)) : [],
    };
  }

  private observeAccess(instruction: Instruction, args: readonly Datum[], loaded?: Held): Observation | undefined {
    const access = accessOf(instruction);
    if (!access) return undefined;
    const { address, stored, mask } = access;
    const { memory, shapes } = this.execution.world;
    const datumOf = (value: Value) => args[instruction.operands.indexOf(value)];
    const data = stored && hasLanes(stored) ? heldAs(stored, datumOf(stored)) : loaded;
    if (!data || (data.type.kind === 'int' && data.type.bits % 8 !== 0)) return undefined;

    const size = shapes.storeSize(data.type);
    const pointers = lanesOf(datumOf(address));
    const places = data.lanes.map((_, lane) =>
      pointers.length > 1 ? Number(pointers[lane] ?? 0) : Number(pointers[0] ?? 0) + lane * size,
    );
    const inactive = mask && maskStates(datumOf(mask), mask.type, shapes).map((isOn) => !isOn);
    const touched = places.filter((_, lane) => !inactive?.[lane]);
    const stretch = memoryLanes(memory, touched, data.type, size);
    const wires = places.flatMap((place, lane): Wire[] => {
      const cell = stretch.addresses?.indexOf(place) ?? -1;
      const [from, to] = stored ? [lane, cell] : [cell, lane];
      return inactive?.[lane] ? [] : [{ input: mask ? 1 : 0, from, output: 0, to, isCopy: true }];
    });
    const masks = mask ? [{ ...heldAs(mask, datumOf(mask)), inactive }] : [];
    const [source, target] = stored ? [{ ...data, inactive }, stretch] : [stretch, { ...data, inactive }];
    return { inputs: [...masks, source], outputs: [target], wires };
  }
}

/** `lanes` stand in for the operands at the places `shown`. */
function rerun(step: Step, frame: Frame, args: readonly Datum[], shown: readonly number[], lanes: readonly Lanes[]) {
  const changed = args.map((arg, at) => {
    const input = lanes[shown.indexOf(at)];
    if (!input) return arg;
    return typeof arg === 'object' ? input : input[0];
  });
  try {
    return [lanesOf(step.action?.(changed, frame))];
  } catch (halt) {
    if (halt instanceof Halt) return undefined;
    throw halt;
  }
}
