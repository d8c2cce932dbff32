/** Looks into the simulator. Lanes are followed by changing each in turn, and seeing which lanes of the result change. */
import { virtualName } from '../../codegen/emit/instructions';
import { joinLanes, splitLanes } from '../../codegen/lanes';
import { anyRegister, type MachineInstruction } from '../../codegen/machine';
import { FIRST_VIRTUAL, isVirtual, type Reg, type RegisterClass } from '../../codegen/registers';
import type { Cpu, RegisterSpec } from '../../codegen/row';
import { allOnes, floatFromNumber, isIeeeFormat, signBit, wrap } from '../../ir/arithmetic';
import { f32, f64, i1, intType, ptr, type ScalarType } from '../../ir/types';
import { times } from '../data';
import { viewed } from '../machine/registers';
import type { Simulator } from '../machine/simulator';
import { type Flow, type Holder, type Inspection, type LaneSource, MAX_FLOW_LANES, MEMORY_NAME } from './state';

/** Bytes by address. */
type Bytes = Map<bigint, bigint>;

/** A CPU that changes nothing. It notes what is loaded, and gives `loaded` bytes in place of memory's. */
function shadowOf(cpu: Simulator, loaded: Bytes, stored: Bytes, mayRead: boolean): Cpu {
  const ignore = () => {};
  const addresses = (address: bigint, bytes: number) => times(bytes, (byte) => address + BigInt(byte));
  return {
    flags: cpu.flags,
    vscale: cpu.vscale,
    load(address, bytes) {
      const real = mayRead ? splitLanes(cpu.load(address, bytes), 8, bytes) : [];
      for (const [byte, bits] of real.entries()) loaded.set(address + BigInt(byte), bits);
      return joinLanes(
        addresses(address, bytes).map((at) => loaded.get(at) ?? 0n),
        8,
      );
    },
    store(address, bytes, value) {
      for (const [byte, bits] of splitLanes(value, 8, bytes).entries()) stored.set(address + BigInt(byte), bits);
    },
    read: (reg) => cpu.read(reg),
    write: ignore,
    jump: ignore,
    call: ignore,
    return: ignore,
    trap: (reason) => cpu.trap(reason),
  };
}

/** One input of a probe, and how to run with other lanes in it. */
interface Probed {
  readonly holder: Holder;
  apply(lanes: readonly bigint[], operands: Record<string, bigint>, loaded: Bytes): void;
}

class MachineInspector {
  private readonly width: number;

  constructor(
    private readonly cpu: Simulator,
    private readonly laneType: ScalarType,
  ) {
    this.width = cpu.world.shapes.layout.scalarBits(laneType);
  }

  nameOf(reg: Reg): string {
    return isVirtual(reg) ? virtualName(reg) : this.cpu.classOf(reg).spell(reg);
  }

  /** How far apart a class's lanes lie, and how to show them. A predicate has a bit for each byte of a vector. */
  private shapeOf(registers: RegisterClass, bits: bigint): Pick<Holder, 'kind' | 'type'> & { stride: number } {
    const { cpu, width } = this;
    const { bytes, file, scalable } = registers;
    if (bytes >= 16) return { kind: 'vector', type: this.laneType, stride: width };
    if (scalable) return { kind: 'mask', type: i1, stride: width / 8 };
    const scalar = { kind: 'scalar', stride: 8 * bytes } as const;
    if (file === cpu.program.target.classOf('f64').file) return { ...scalar, type: bytes === 8 ? f64 : f32 };
    const isAddress = bytes === 8 && cpu.world.memory.regionAt(Number(wrap(64, bits)), 0) && bits >= 0x0800_0000n;
    return { ...scalar, type: isAddress ? ptr : intType(8 * bytes) };
  }

  holder(name: string, registers: RegisterClass, bits: bigint): Holder {
    const { kind, type, stride } = this.shapeOf(registers, bits);
    const lanes = splitLanes(bits, stride, (8 * this.cpu.registers.bytesOf(registers)) / stride);
    return { name, kind, type, lanes: kind === 'mask' ? lanes.map((lane) => lane & 1n) : lanes };
  }

  register(reg: Reg): Holder {
    const registers = this.cpu.classOf(reg);
    return this.holder(this.nameOf(reg), registers, viewed(this.cpu.read(reg), registers));
  }

  /** The address of each lane that an access touches, with those that a predicate or a short gap leaves out. */
  private laneAddresses(bytes: Bytes, predicate: Holder | undefined): bigint[] {
    const addresses = [...bytes.keys()].sort((a, b) => Number(a - b));
    const size = BigInt(this.width / 8);
    const [first] = addresses;
    const span = Number((addresses[addresses.length - 1] - first) / size) + 1;
    const skipped = predicate?.lanes.indexOf(1n) ?? -1;
    if (predicate && span === predicate.lanes.lastIndexOf(1n) - skipped + 1) {
      return predicate.lanes.map((_, lane) => first + BigInt(lane - skipped) * size);
    }
    if (span <= 4 * (addresses.length / Number(size))) return times(span, (lane) => first + BigInt(lane) * size);
    return addresses.filter((_, index) => index % Number(size) === 0);
  }

  private memoryHolder(bytes: Bytes, addresses: readonly bigint[]): Holder {
    const lane = (start: bigint) =>
      bytes.has(start)
        ? joinLanes(
            times(this.width / 8, (byte) => bytes.get(start + BigInt(byte)) ?? 0n),
            8,
          )
        : undefined;
    return { name: MEMORY_NAME, kind: 'memory', type: this.laneType, lanes: addresses.map(lane) };
  }

  private probedRegisters({ row, operands }: MachineInstruction, inputs: Record<string, bigint>): Probed[] {
    return row.specs.flatMap((spec, index): Probed[] => {
      if (spec.role !== 'use') return [];
      const reg = operands[index] as Reg;
      const name = row.names[index];
      const registers = spec.class === anyRegister ? this.cpu.classOf(reg) : spec.class;
      const holder = this.holder(isVirtual(reg) ? virtualName(reg) : registers.spell(reg), registers, inputs[name]);
      const { stride } = this.shapeOf(registers, 0n);
      const apply: Probed['apply'] = (lanes, changed) => {
        changed[name] = joinLanes(lanes, stride);
      };
      // The scalars of a memory access make its address, and are no part of the picture.
      return row.effect && holder.kind === 'scalar' ? [] : [{ holder, apply }];
    });
  }

  private probedMemory(loaded: Bytes, predicate: Holder | undefined): Probed {
    const addresses = this.laneAddresses(loaded, predicate);
    const apply: Probed['apply'] = (lanes, _, bytes) => {
      for (const [lane, start] of addresses.entries()) {
        for (const [byte, bits] of splitLanes(lanes[lane], 8, this.width / 8).entries())
          bytes.set(start + BigInt(byte), bits);
      }
    };
    return { holder: this.memoryHolder(loaded, addresses), apply };
  }

  flow(instruction: MachineInstruction): Flow | undefined {
    const { cpu } = this;
    const { row, operands } = instruction;
    if (row.lanes === 'scalar' || row.control) return undefined;
    const inputs = cpu.inputsOf(instruction);
    const [loaded, stored]: Bytes[] = [new Map(), new Map()];
    row.run(inputs, shadowOf(cpu, loaded, stored, true));
    if (row.defCount === 0 && stored.size === 0) return undefined;
    const probed = this.probedRegisters(instruction, inputs);
    const predicate = probed.find(({ holder }) => holder.kind === 'mask')?.holder;
    if (loaded.size > 0) probed.push(this.probedMemory(loaded, predicate));
    const storedLanes = stored.size > 0 ? this.laneAddresses(stored, predicate) : undefined;

    const run = (lanes: readonly (readonly bigint[])[]): Holder => {
      const [changed, bytes, written]: [Record<string, bigint>, Bytes, Bytes] = [{ ...inputs }, new Map(), new Map()];
      for (const [index, { apply }] of probed.entries()) apply(lanes[index], changed, bytes);
      const results = row.run(changed, shadowOf(cpu, bytes, written, false));
      if (storedLanes) return this.memoryHolder(written, storedLanes);
      const reg = operands[0] as Reg;
      const { class: declared } = row.specs[0] as RegisterSpec;
      const registers = declared === anyRegister ? cpu.classOf(operands[1] as Reg) : declared;
      const bits = typeof results === 'object' ? results[row.names[0]] : (results as bigint);
      return this.holder(isVirtual(reg) ? virtualName(reg) : registers.spell(reg), registers, bits);
    };
    const holders = probed.map(({ holder }) => holder);
    const actual = holders.map(({ lanes }) => lanes.map((lane) => lane ?? 0n));
    const output = run(actual);
    const all = [output, ...holders];
    if (all.every(({ kind }) => kind === 'scalar') || all.some(({ lanes }) => lanes.length > MAX_FLOW_LANES))
      return undefined;

    const sources = this.follow(holders, actual, run);
    const isOff = (lane: number) =>
      output.kind !== 'mask' && predicate?.lanes.length === output.lanes.length && predicate.lanes[lane] === 0n;
    return { inputs: holders, output, sources, inactive: [...output.lanes.keys()].filter(isOff) };
  }

  private follow(
    inputs: readonly Holder[],
    actual: readonly (readonly bigint[])[],
    run: (lanes: readonly (readonly bigint[])[]) => Holder,
  ): LaneSource[][] {
    const { layout } = this.cpu.world.shapes;
    const dependences = (base: readonly (readonly bigint[])[]) => {
      const before = run(base).lanes;
      const sources = before.map((): LaneSource[] => []);
      for (const [input, { type, lanes }] of inputs.entries()) {
        const width = layout.scalarBits(type);
        for (const lane of lanes.keys()) {
          const old = base[input][lane];
          const others = new Set([
            old ^ 1n,
            old ^ allOnes(width),
            old ^ signBit(width),
            0n,
            allOnes(width) >> 2n,
            signBit(width) - 1n,
          ]);
          const outcomes = [...others].map((other) => run(base.with(input, base[input].with(lane, other))).lanes);
          for (const [index, bits] of before.entries()) {
            if (lanes[lane] !== undefined && outcomes.some((after) => after[index] !== bits))
              sources[index].push([input, lane]);
          }
        }
      }
      return sources;
    };
    const sources = dependences(actual);
    if (sources.every((from) => from.length > 0)) return sources;
    // Zero times zero depends on neither, so a lane without sources is asked again with livelier numbers.
    const lively = (type: ScalarType) => (isIeeeFormat(type.text) ? floatFromNumber(type.text, 3) : 3n);
    const again = dependences(
      inputs.map(({ kind, type }, input) =>
        actual[input].map((bits) => (kind === 'vector' && bits === 0n ? lively(type) : bits)),
      ),
    );
    return sources.map((from, lane) => (from.length > 0 ? from : again[lane]));
  }
}

/** Vector registers have no type of their own, so they are shown in lanes of `laneType`. */
export function inspectMachine(cpu: Simulator, laneType: ScalarType): Inspection {
  const inspector = new MachineInspector(cpu, laneType);
  const { instruction } = cpu;
  const physical = cpu.registers.writtenAs.flatMap((registers, reg) => (registers ? [reg] : []));
  const virtual = cpu.frame.virtuals.flatMap((_, index) => [FIRST_VIRTUAL + index]);
  const reads: Reg[] = instruction?.implicitUses.slice() ?? [];
  instruction?.forEachUse((reg) => reads.push(reg));
  const writes = (instruction?.operands.slice(0, instruction.row.defCount) ?? []) as Reg[];
  return {
    holders: physical.concat(virtual).map((reg) => inspector.register(reg)),
    reads: reads.map((reg) => inspector.nameOf(reg)),
    writes: writes.map((reg) => inspector.nameOf(reg)),
    flow: () => instruction && inspector.flow(instruction),
  };
}
