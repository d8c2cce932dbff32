/** Runs a machine instruction on trial operands, leaving the machine as it is. */
import type { MachineInstruction } from '../../compiler/codegen/machine';
import type { Cpu } from '../../compiler/codegen/row';
import type { Simulator } from '../../compiler/exec/machine/simulator';
import { Halt } from '../../compiler/exec/stop';
import { peek } from './memory-lanes';

export interface Rehearsed {
  /** Of each def, in order. */
  readonly results: readonly bigint[];
  /** The address of each byte read or written. */
  readonly touched: readonly number[];
  readonly stored: ReadonlyMap<number, bigint>;
}

/** `bytes` stand in for those of memory. Gives nothing if the instruction traps. */
export function rehearse(
  simulator: Simulator,
  { row }: MachineInstruction,
  operands: Readonly<Record<string, bigint>>,
  bytes?: ReadonlyMap<number, bigint>,
): Rehearsed | undefined {
  const touched: number[] = [];
  const stored = new Map<number, bigint>();
  const ignore = () => {};
  const cpu: Cpu = {
    flags: simulator.flags,
    vscale: simulator.vscale,
    load(address, size) {
      let value = 0n;
      for (let at = Number(address), left = size; left-- > 0; ) {
        touched.push(at + left);
        value = (value << 8n) | (bytes?.get(at + left) ?? peek(simulator.world.memory, at + left, 1) ?? 0n);
      }
      return value;
    },
    store(address, size, value) {
      for (let byte = 0; byte < size; byte++) {
        touched.push(Number(address) + byte);
        stored.set(Number(address) + byte, (value >> BigInt(8 * byte)) & 0xffn);
      }
    },
    read: (reg) => simulator.read(reg),
    trap: (reason) => simulator.trap(reason),
    write: ignore,
    jump: ignore,
    call: ignore,
    return: ignore,
  };
  try {
    const made = row.run(operands, cpu);
    const results = row.names.slice(0, row.defCount).map((name) => (typeof made === 'object' ? made[name] : made));
    return { results: results.map((result) => result ?? 0n), touched: touched.sort((a, b) => a - b), stored };
  } catch (halt) {
    if (halt instanceof Halt) return undefined;
    throw halt;
  }
}
