/** Looks into the interpreter. Lanes are followed by making each poison in turn, and seeing where the poison goes. */
import { isConstant } from '../../ir/constants';
import { isPure } from '../../ir/effects';
import { asMaskedCall } from '../../ir/masked';
import { nameOf } from '../../ir/printer/names';
import { elementOf, i1, isAggregate, isScalar, type Type } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { type Datum, lanesOf, times } from '../data';
import type { Interpreter } from '../ir/interpreter';
import { maskStates } from '../ir/pure-intrinsics';
import { type Routine, read } from '../ir/routine';
import { Halt } from '../stop';
import { type Flow, type Holder, type Inspection, type LaneSource, MAX_FLOW_LANES, MEMORY_NAME } from './state';

function namer(routine: Routine): (value: Value) => string {
  return (value) =>
    isConstant(value) ? (value.type.kind === 'vector' ? 'constant' : nameOf(value)) : routine.nameOf(value);
}

/** An aggregate gives one for each of its members. */
function holdersOf(name: string, type: Type, datum: Datum): Holder[] {
  if (isAggregate(type)) {
    const memberType = (index: number) => (type.kind === 'struct' ? type.fields[index] : type.element);
    return (datum as readonly Datum[]).flatMap((member, index) =>
      holdersOf(`${name}.${index}`, memberType(index), member),
    );
  }
  if (isScalar(type)) return [{ name, kind: 'scalar', type, lanes: lanesOf(datum) }];
  return type.kind === 'vector'
    ? [{ name, kind: type.element === i1 ? 'mask' : 'vector', type: type.element, lanes: lanesOf(datum) }]
    : [];
}

const hasLanes = ({ type }: Value) => isScalar(type) || type.kind === 'vector';

function computedFlow(
  instruction: Instruction,
  args: readonly Datum[],
  compute: (args: readonly Datum[]) => Datum,
  name: (value: Value) => string,
): Flow | undefined {
  const positions = (instruction.call ? instruction.args : instruction.operands).flatMap((operand, index) =>
    hasLanes(operand) &&
    operand.kind !== 'poison' &&
    (operand.type.kind === 'vector' || !isConstant(operand) || (instruction.opcode === 'insertelement' && index === 1))
      ? [index]
      : [],
  );
  const inputs = positions.flatMap((index) =>
    holdersOf(name(instruction.operands[index]), instruction.operands[index].type, args[index]),
  );
  const [output] = holdersOf(name(instruction), instruction.type, compute(args));
  if (!hasLanes(instruction) || [output, ...inputs].some(({ lanes }) => lanes.length > MAX_FLOW_LANES))
    return undefined;
  const sources = output.lanes.map((): LaneSource[] => []);
  for (const [input, position] of positions.entries()) {
    const datum = args[position];
    for (const lane of inputs[input].lanes.keys()) {
      let poisoned: readonly Datum[];
      try {
        poisoned = lanesOf(
          compute(args.with(position, typeof datum === 'object' ? datum.with(lane, undefined) : undefined)),
        );
      } catch (halt) {
        // Only a division stops at poison, and it keeps to its lane.
        if (!(halt instanceof Halt)) throw halt;
        poisoned = output.lanes.with(lane, undefined);
      }
      for (const [index, after] of poisoned.entries()) {
        if (after === undefined && output.lanes[index] !== undefined) sources[index].push([input, lane]);
      }
    }
  }
  return { inputs, output, sources, inactive: [] };
}

function accessFlow(
  interpreter: Interpreter,
  args: readonly Datum[],
  load: () => Datum,
  name: (value: Value) => string,
): Flow | undefined {
  const { instruction } = interpreter.frame;
  const { operands } = instruction;
  const masked = asMaskedCall(instruction);
  const isStore = instruction.type.kind === 'void';
  const data = !isStore
    ? instruction
    : masked && 'value' in masked
      ? masked.value
      : operands.find(({ type }) => type.kind === 'vector');
  if (data?.type.kind !== 'vector') return undefined;
  const [value] = holdersOf(name(data), data.type, isStore ? args[operands.indexOf(data)] : load());
  const states =
    masked && maskStates(args[operands.lastIndexOf(masked.mask)], masked.mask.type, interpreter.world.shapes);
  const isOn = (lane: number) => states?.[lane] ?? true;
  const memory: Holder = {
    name: MEMORY_NAME,
    kind: 'memory',
    type: elementOf(data.type),
    lanes: value.lanes.map((bits, lane) => (isOn(lane) ? bits : undefined)),
  };
  const isReversed = !masked && instruction.call && nameOf(instruction.callee).endsWith('.be');
  const from = (lane: number) => (isReversed ? value.lanes.length - 1 - lane : lane);
  const inMemory = { ...memory, lanes: times(value.lanes.length, (lane) => memory.lanes[from(lane)]) };
  return {
    inputs: [isStore ? value : inMemory],
    output: isStore ? inMemory : value,
    sources: value.lanes.map((_, lane) => (isOn(lane) ? [[0, from(lane)]] : [])),
    inactive: [...value.lanes.keys()].filter((lane) => !isOn(lane)),
  };
}

export function inspectIr(interpreter: Interpreter): Inspection {
  const { frame } = interpreter;
  const { routine, values, instruction } = frame;
  const name = namer(routine);
  const holders = [...routine.slots].flatMap(([value, slot]) =>
    slot in values ? holdersOf(name(value), value.type, values[slot]) : [],
  );
  const flow = () => {
    const { sources, action, isVector, access } = routine.stepFor(instruction);
    if (!action || !isVector) return undefined;
    const args = sources.map((source) => read(values, source));
    if (access) return accessFlow(interpreter, args, () => action(args, frame), name);
    return isPure(instruction) ? computedFlow(instruction, args, (changed) => action(changed, frame), name) : undefined;
  };
  return {
    holders,
    reads: instruction.operands.filter((operand) => !isConstant(operand)).map(name),
    writes: instruction.type.kind === 'void' ? [] : [name(instruction)],
    flow,
  };
}
