/** What a machine instruction is about to do with the values that it has. */
import { virtualName } from '../../compiler/codegen/emit/instructions';
import { joinLanes, splitLanes } from '../../compiler/codegen/lanes';
import { COPY, type MachineInstruction } from '../../compiler/codegen/machine';
import { isVirtual, type Reg } from '../../compiler/codegen/registers';
import { viewed } from '../../compiler/exec/machine/registers';
import type { Simulator } from '../../compiler/exec/machine/simulator';
import type { Lane } from '../../compiler/ir/arithmetic';
import { range } from '../../compiler/ir/lists';
import type { ScalarType } from '../../compiler/ir/types';
import { memoryLanes } from './memory-lanes';
import type { Wire } from './protocol';
import { bitsOf, join, split, type View } from './register-views';
import { rehearse } from './rehearsal';
import { type Held, probeWires } from './watcher';

export interface Operand {
  /** Its name in the row. */
  readonly name: string;
  readonly reg: Reg;
  readonly view: View;
}

/** An instruction's registers, each with the lanes that it has there. */
export interface Typed {
  readonly uses: readonly Operand[];
  readonly defs: readonly Operand[];
  /** The type of the lanes that it loads or stores. */
  readonly inMemory: ScalarType;
}

export interface Examined {
  readonly inputs: readonly Held[];
  /** The address of each byte that it touches, if it touches any. */
  readonly memory: readonly number[] | undefined;
  readonly wires: readonly Wire[];
}

export function heldIn(simulator: Simulator, { reg, view }: Pick<Operand, 'reg' | 'view'>): Held {
  const name = isVirtual(reg) ? virtualName(reg) : view.registers.spell(reg);
  const lanes = split(view, viewed(simulator.read(reg, view.registers), view.registers), simulator.vscale);
  return { name, key: reg, type: view.type, lanes };
}

export function memoryAt(simulator: Simulator, bytes: readonly number[], type: ScalarType): Held {
  const size = bitsOf(type) / 8;
  const starts = bytes.filter((_, index) => index % size === 0);
  return memoryLanes(simulator.world.memory, starts, type, size);
}

export function examine(simulator: Simulator, instruction: MachineInstruction, typed: Typed): Examined {
  const { uses, defs, inMemory } = typed;
  const { row } = instruction;
  const operands = simulator.inputsOf(instruction);
  const touchedWith = (changed: typeof operands) => rehearse(simulator, instruction, changed)?.touched ?? [];
  const touched = touchedWith(operands);
  const makesAddress = ({ name, view }: Operand) =>
    view.registers.file === 'general' && touchedWith({ ...operands, [name]: operands[name] ^ 64n })[0] !== touched[0];
  const data = uses.filter((use) => !makesAddress(use));
  const stretch = touched.length > 0 ? memoryAt(simulator, touched, inMemory) : undefined;
  const loaded = row.effect === 'store' ? undefined : stretch;
  const inputs = data.map((use) => heldIn(simulator, use)).concat(loaded ?? []);

  const size = bitsOf(inMemory) / 8;
  // A copy moves the whole register, wherever in it the value lies.
  const shiftOf = ({ registers }: View) => BigInt(row === COPY ? 8 * (registers.offset ?? 0) : 0);
  const run = (lanes: readonly (readonly Lane[])[]): Lane[][] | undefined => {
    const changed = { ...operands };
    for (const [index, { name, view }] of data.entries()) changed[name] = join(view, lanes[index]) << shiftOf(view);
    const bytes = loaded?.addresses?.flatMap((address, lane) =>
      splitLanes(lanes[data.length][lane] ?? 0n, 8, size).map((byte, at) => [address + at, byte] as const),
    );
    const done = rehearse(simulator, instruction, changed, new Map(bytes));
    if (!done) return undefined;
    const made = defs.map(({ view }, index) => split(view, done.results[index] >> shiftOf(view), simulator.vscale));
    const storedAt = (address: number) => range(size).map((at) => done.stored.get(address + at) ?? 0n);
    if (stretch?.addresses && !loaded) made.push(stretch.addresses.map((address) => joinLanes(storedAt(address), 8)));
    return made;
  };
  return { inputs, memory: stretch && touched, wires: probeWires(inputs, run) };
}
