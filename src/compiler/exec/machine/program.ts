/** The machine code of some of a module's functions. Calls of the others go to the IR interpreter. */

import { type Prototype, prototypeOf } from '../../codegen/legalise/signature';
import type { MachineBlock, MachineFunction, Slot } from '../../codegen/machine';
import type { Target } from '../../codegen/target';
import { alignTo } from '../../ir/data-layout';
import type { IrFunction } from '../../ir/function';
import type { Image } from '../image';
import type { IrProgram } from '../ir/interpreter';

export interface MachineCode {
  readonly fn: MachineFunction;
  /** Whether it has its prologue and epilogues. Until it has, the simulator stands in for them. */
  readonly isFramed: boolean;
}

export class MachineRoutine {
  readonly fn: MachineFunction;
  readonly isFramed: boolean;
  readonly prototype: Prototype;
  /** Each local slot's place in the area that the simulator provides, before the frame is laid out. */
  readonly slotOffsets = new Map<Slot, number>();
  readonly localBytes: number;
  readonly localAlign: number;
  readonly blockAddresses = new Map<MachineBlock, bigint>();
  readonly blocksByAddress = new Map<bigint, MachineBlock>();
  /** Where control falls to from the end of a block. */
  readonly following = new Map<MachineBlock, MachineBlock | undefined>();

  constructor(
    code: MachineCode,
    readonly source: IrFunction,
    image: Image,
  ) {
    this.fn = code.fn;
    this.isFramed = code.isFramed;
    this.prototype = prototypeOf(source);
    let end = 0;
    for (const slot of code.fn.slots) {
      const offset = alignTo(end, slot.align);
      this.slotOffsets.set(slot, offset);
      end = offset + slot.bytes * (slot.scalable ? image.shapes.vscale : 1);
    }
    this.localBytes = end;
    this.localAlign = code.fn.slots.reduce((most, { align }) => Math.max(most, align), 16);
    for (const [index, block] of code.fn.blocks.entries()) {
      const name = block.addressName ?? `\0${block.id}`;
      const address = BigInt(image.codeAddress({ kind: 'block', function: source.name, block: name }));
      this.blockAddresses.set(block, address);
      this.blocksByAddress.set(address, block);
      this.following.set(block, code.fn.blocks[index + 1]);
    }
  }
}

export class MachineProgram {
  private readonly routines = new Map<string, MachineRoutine | undefined>();

  constructor(
    readonly target: Target,
    readonly ir: IrProgram,
    private readonly codeOf: (source: IrFunction) => MachineCode | undefined,
  ) {}

  get image(): Image {
    return this.ir.image;
  }

  routine(name: string): MachineRoutine | undefined {
    if (!this.routines.has(name)) {
      const source = this.image.functionNamed(name);
      const code = source && !source.isDeclaration ? this.codeOf(source) : undefined;
      this.routines.set(name, source && code && new MachineRoutine(code, source, this.image));
    }
    return this.routines.get(name);
  }
}
