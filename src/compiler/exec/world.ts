/** All that a run can change, whether it runs IR or machine code. */
import type { Lane } from '../ir/arithmetic';
import type { ScalarType } from '../ir/types';
import type { Shapes } from './data';
import type { Image, Invent } from './image';
import { Arena, Memory, type Region, type RegionSpec } from './memory';
import { Halt, type Place } from './stop';

/** The bits of a NaN, whether `llvm.fmuladd` is fused, or anything else, such as the order of a `reassoc` sum. */
export type Liberty = 'nan' | 'fusion' | 'other';

export interface WorldOptions {
  readonly stepLimit: number;
  /** Treats undef, uninitialised bytes and frozen poison as poison, so that what is defined depends on none of them. */
  readonly isStrict?: boolean;
  /** Where the language leaves a choice, makes the other: of NaN, of fusion, and of frozen or uninitialised bits. */
  readonly isContrary?: boolean;
  /** Makes up what the module leaves out: external variables, and the results of external functions. */
  readonly invent?: Invent | undefined;
  /** Also makes up the contents of the module's writable variables. */
  readonly inventsWritable?: boolean;
}

export interface ExternalCall {
  readonly name: string;
  readonly types: readonly ScalarType[];
  /** A pointer into the stack counts as poison, since it differs from stage to stage. */
  readonly lanes: readonly Lane[];
}

const MAX_OUTPUT = 1 << 20;
/** Copying this many takes about as long as one instruction. */
const BYTES_PER_STEP = 32;

export class World {
  readonly memory: Memory;
  readonly shapes: Shapes;
  readonly heap: Arena;
  readonly stack: Arena;
  private readonly stackStart: number;
  steps = 0;
  /** What the program printed, one character for each byte. */
  output = '';
  readonly externalCalls: ExternalCall[] = [];
  /** The ways in which a result has been one of several that the language allows. */
  readonly liberties = new Set<Liberty>();
  /** Whether poison has been frozen. */
  hasFrozen = false;
  /** Where poison first came of operands that had none. Only a wary run notes it. */
  firstPoison: Place | undefined = undefined;

  constructor(
    readonly image: Image,
    readonly options: WorldOptions,
  ) {
    const { layout } = image.module;
    this.shapes = image.shapes;
    this.memory = new Memory(
      layout.bigEndian,
      options.isStrict ?? false,
      options.isContrary ? 0xa5 : 0,
      BYTES_PER_STEP * options.stepLimit,
    );
    const isWide = image.hasWideAddresses;
    this.heap = isWide ? new Arena(0x5500_0000_0000, 1 << 24) : new Arena(0x6000_0000, 4096);
    this.stackStart = isWide ? 0x7f00_0000_0000 : 0xa000_0000;
    this.stack = new Arena(this.stackStart, 4096);
    for (const spec of image.regions(options.invent, options.inventsWritable ?? false)) this.memory.add(spec);
  }

  /** In steps, with copies and fills by their size. */
  get work(): number {
    return this.steps + Math.ceil(this.memory.bulkBytes / BYTES_PER_STEP);
  }

  countStep(): void {
    if (this.steps >= this.options.stepLimit) {
      throw new Halt('limit', `is still running after ${this.options.stepLimit} steps`);
    }
    this.steps++;
  }

  isOnStack(address: Lane): boolean {
    return address !== undefined && address >= this.stackStart && address <= this.stack.next;
  }

  allocate(arena: Arena, name: string, size: number, align: number, fill?: RegionSpec['fill']): Region {
    if (size > 2 ** 36) throw new Halt('limit', `asks for ${size} bytes`);
    return this.memory.add({ name, size, base: arena.take(size, align), isVisible: arena === this.heap, fill });
  }

  /** Frees what was put on the stack since `stack.next` had this value. */
  unwindStack(mark: number): void {
    const { regions } = this.memory;
    for (let top = regions.at(-1); top && top.spec.base >= mark; top = regions.at(-1)) this.memory.remove(top);
    this.stack.next = mark;
  }

  print(text: string): void {
    this.output += text;
    if (this.output.length > MAX_OUTPUT) throw new Halt('limit', 'has printed over 1 MB');
  }
}
