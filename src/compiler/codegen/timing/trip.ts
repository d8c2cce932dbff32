/** One trip round a loop as the timing model sees it: what each instruction asks for, and which others it waits for. */
import { type Address, COPY, type MachineInstruction, UNDEFINED } from '../machine';
import { NO_REG, type Reg } from '../registers';
import type { Read, Row } from '../row';
import type { Processor, Timing } from './processor';
import type { Addressing } from './table';

export interface Wait {
  /** The place in the trip of the instruction that makes the value. */
  readonly on: number;
  /** From the end of that instruction to the end of this one. */
  readonly cycles: number;
  /** Whether the value is from the trip before. */
  readonly isCarried: boolean;
}

export interface Step {
  readonly instruction: MachineInstruction;
  readonly timing: Timing;
  readonly waits: readonly Wait[];
}

/** The flags, a register, or an address as `cellOf` spells it. */
type Place = 'flags' | Reg | string;

interface Write {
  readonly by: number;
  /** How long before the end of the instruction it is ready. */
  readonly lead: number;
}

/** Bounds the search for the longest chain in unoptimised code, which keeps every variable in memory. */
const MAX_CELLS = 64;

const free: Timing = { microOps: 0, latency: 0, lateLatency: 0, demands: [], isGuess: false };

function addressIn({ row, operands }: MachineInstruction): Address | undefined {
  const place = row.places.find((index) => row.specs[index].role === 'address');
  return place === undefined ? undefined : (operands[place] as Address);
}

function addressingOf(address: Address | undefined): Addressing {
  if (!address || address.index === NO_REG) return 'plain';
  return address.scale === 1 ? 'indexed' : 'scaled';
}

export function timingOf(instruction: MachineInstruction, processor: Processor): Timing {
  const { row } = instruction;
  if (row === COPY || row === UNDEFINED) return free;
  return processor.timingOf(row, addressingOf(addressIn(instruction)));
}

/** An access that steps its own base has that ready in a cycle. The base is its last def, after any data. */
function isSteppedBase({ effect, ties, defCount, specs }: Row, def: number): boolean {
  const isAccess = effect === 'store' || (effect === 'load' && def > 0);
  return isAccess && def === defCount - 1 && ties[def] >= 0 && !specs.some(({ role }) => role === 'address');
}

/** x86's `sete %al` merges its byte into the register, and so waits for whatever last wrote that. */
function keepsUpperBytes({ specs: [first] }: Row): boolean {
  return first?.role === 'def' && first.class.file === 'general' && first.class.bytes === 1;
}

/** A register is not needed until the memory operand beside it has arrived, nor an accumulator until the product is made. */
function isReadLate(row: Row, read: Read): boolean {
  if (row.effect) return read.part === 'whole' && row.places.length > 0;
  return row.ties[0] >= 0 ? read.operand === row.ties[0] : read === row.reads.at(-1);
}

/**
 * Code in SSA form gives `carried`: for each phi, the register that it takes from the trip before. Its addresses are
 * stand-ins, so only allocated code is searched for values that pass through memory.
 */
export function describeTrip(
  instructions: readonly MachineInstruction[],
  processor: Processor,
  carried?: ReadonlyMap<Reg, Reg>,
): Step[] {
  const writes = new Map<Place, Write>();
  /** The last instruction to change each register. */
  const versions = new Map<Reg, number>();
  const early: { waits: Wait[]; place: Place; cycles: number }[] = [];
  let cells = 0;

  /** Equal for two accesses of one trip to one address. Across trips too, if its registers are never written. */
  const cellOf = ({ base, index, scale, offset, symbol }: Address): string | undefined =>
    symbol && symbol.kind !== 'global'
      ? undefined
      : [base, versions.get(base), index, versions.get(index), scale, offset, symbol?.name].join();
  const steady: { cell: string; address: Address }[] = [];

  const steps = instructions.map((instruction, by): Step => {
    const { row, operands } = instruction;
    const timing = timingOf(instruction, processor);
    const { latency, lateLatency } = timing;
    const waits: Wait[] = [];
    const read = (place: Place, cycles: number) => {
      const write = writes.get(place);
      if (write) waits.push({ on: write.by, cycles: cycles - write.lead, isCarried: false });
      else early.push({ waits, place, cycles });
    };
    for (const each of row.reads) {
      const reg = instruction.registerAt(each);
      if (reg !== NO_REG) read(reg, isReadLate(row, each) ? lateLatency : latency);
    }
    if (!carried && keepsUpperBytes(row)) read(operands[0] as Reg, lateLatency);
    if (row.readsFlags) read('flags', row.effect ? lateLatency : latency);

    const address = carried || !row.effect ? undefined : addressIn(instruction);
    const cell = address && cellOf(address);
    // A store that sets the flags has computed on what was there.
    if (cell && (row.effect === 'load' || row.writesFlags)) read(cell, latency);
    if (cell && row.effect === 'store' && (writes.has(cell) || cells++ < MAX_CELLS)) {
      writes.set(cell, { by, lead: 0 });
      steady.push({ cell, address });
    }

    for (const [def, reg] of [...(operands.slice(0, row.defCount) as Reg[]), ...instruction.implicitDefs].entries()) {
      versions.set(reg, by);
      // A store steps its base without waiting for its data.
      if (!isSteppedBase(row, def)) writes.set(reg, { by, lead: 0 });
      else if (row.effect === 'load') writes.set(reg, { by, lead: Math.max(0, latency - 1) });
    }
    if (row.writesFlags) writes.set('flags', { by, lead: 0 });
    return { instruction, timing, waits };
  });

  for (const { cell, address } of steady)
    if (versions.has(address.base) || versions.has(address.index)) writes.delete(cell);
  for (const { waits, place, cycles } of early) {
    const write = writes.get(carried?.get(place as Reg) ?? place);
    if (write) waits.push({ on: write.by, cycles: cycles - write.lead, isCarried: true });
  }
  return steps;
}
