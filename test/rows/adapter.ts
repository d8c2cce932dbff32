/** What the row test needs to know about one architecture. Each target's is `test/rows/ARCHITECTURE.test.ts`. */
import type { Reg } from '../../src/compiler/codegen/registers';
import type { Row } from '../../src/compiler/codegen/row';
import type { Random } from '../support/random';

/** The symbol `arena` is at this address. A sample is copied there, and read back after the instruction has run. */
export const ARENA = 0x4000_0000;

/** Offsets in the arena. */
export const layout = {
  /** 8 bytes, in the encoding of `Cpu.flags`. */
  flags: 0,
  /** What the probe returned. */
  jumped: 8,
  /** 48 bytes that `enter` and `leave` may use, such as for the stack pointer. */
  spare: 16,
  /** One slot for each register of the instruction, holding its bits as `run` sees them, low byte first. */
  registers: 64,
  registerBytes: 64,
  memory: 640,
  /** Where every address points, before its offset is added. It is aligned to 64 bytes. */
  target: 1024,
  bytes: 1536,
  /** Registers of more than 64 bytes have their slots after the memory, in so much room. */
  wideSlots: 4096,
} as const;

export const TARGET_ADDRESS = BigInt(ARENA + layout.target);

/** What `run` is given for a label, for the symbol of a call, and for a register in `Quirks.holdsLabel`. */
export const LABEL_ADDRESS = 0x1234_5670n;

/** The parts of an address. The test chooses registers and values so that it is `TARGET_ADDRESS + offset`. */
export interface AddressForm {
  /** By default it has a base, unless it has a symbol. */
  readonly base?: boolean;
  /** It has an index register, with this scale. */
  readonly scale?: number;
  readonly offset?: number;
  /** It has the symbol `arena_target`. With a base too, `Quirks.before` or `adjust` must give that its value. */
  readonly symbol?: boolean;
}

/** A sample before it runs. Registers are named as operands are, with `NAME.base` and `NAME.index` for an address. */
export interface Draft {
  /** Whole registers, of up to 512 bits. Those in `Quirks.implicit` are named by their numbers. */
  readonly values: Record<string, bigint>;
  readonly immediates: Readonly<Record<string, bigint>>;
  readonly random: Random;
}

/** What is special about one row. */
export interface Quirks {
  /** Registers that `run` reads or writes through `Cpu`. */
  readonly implicit?: readonly Reg[];
  /** Its symbol is thread-local: the only one, of 64 bytes. `before` must make the thread's copy be at the target. */
  readonly isThreadLocal?: boolean;
  /** Changes random values into ones that the instruction can work with. Samples on which `run` traps are dropped. */
  readonly adjust?: (draft: Draft) => void;
  /** Lines between loading the registers and running the instruction. `label` marks the way out for a jump. */
  readonly before?: (
    registers: Readonly<Record<string, Reg>>,
    label: string,
    immediates: Draft['immediates'],
  ) => string[];
  /** Lines straight after the instruction, whether or not it jumps. */
  readonly after?: (registers: Readonly<Record<string, Reg>>) => string[];
  /** The register operands that `before` sets to the label's address. Their values are not compared. */
  readonly holdsLabel?: readonly string[];
  /** Registers whose values are not compared: scratch ones, and any that the architecture leaves undefined. */
  readonly unchecked?: readonly string[];
  /** The flags that are compared if the row writes any. By default all. */
  readonly definedFlags?: number;
  /** Whether two results that differ are both right, as where processors choose different NaNs. */
  readonly agree?: (expected: bigint, actual: bigint) => boolean;
}

/** A probe is `enter`, `loadFlags`, `load`s, the instruction, `store`s, `storeFlags` and `leave`. */
export interface Adapter {
  /** Starts a C function whose argument is the arena's address. It saves whatever the ABI wants kept. */
  readonly enter: readonly string[];
  /** Restores that, and returns 0 or 1. */
  leave(result: number): string[];
  /** Registers that these lines use themselves. No operand gets one. */
  readonly reserved: readonly Reg[];
  /** The whole register, from or to an offset in the arena. They leave the flags alone. */
  load(reg: Reg, offset: number, span: number): string[];
  store(reg: Reg, offset: number, span: number): string[];
  /** The values of `vscale` in the target's first ways of running a program. */
  readonly vscales?: readonly number[];
  /** The size of a slot, if a register group needs more than `layout.registerBytes`. */
  readonly wideSlotBytes?: number;
  /** From and to `layout.flags`. They may overwrite any register that is not reserved. */
  readonly loadFlags: readonly string[];
  readonly storeFlags: readonly string[];
  /** The bits of `Cpu.flags` that mean something. */
  readonly flagBits: number;
  /** The forms that the address operand `name` can take. */
  addressForms(row: Row, name: string): readonly AddressForm[];
  quirks?(row: Row): Quirks | undefined;
}
