/** What an instruction can take in place of a register: an address, a load or an immediate. */
import { CompileError } from '../../../codegen/compile-error';
import { Node } from '../../../codegen/generic/node';
import type { Address } from '../../../codegen/machine';
import type { MachineType } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { AddressShape, Input, Selector } from '../../../codegen/rules';
import { fits } from '../../../ir/arithmetic';
import { accessBytes, isFar } from '../../matching';
import type { Size } from '../registers';
import type { X86Row } from '../rows/family';

/** The small code model leaves this much room around every symbol. */
const MAX_SYMBOL_OFFSET = 1 << 24;
/** Leaves room for a frame offset, or for the upper half of a vector. */
export const MAX_OFFSET = 1 << 30;

export function sizeOf(type: MachineType): Size {
  return (type.bits / 8) as Size;
}

/** Position-independent code reaches a symbol relative to %rip, which takes no other register. */
export function encodes({ base, index, scale, offset, symbol }: AddressShape): boolean {
  if (!symbol) return scale <= 8 && Math.abs(offset) < MAX_OFFSET;
  return !base && !index && Math.abs(offset) < MAX_SYMBOL_OFFSET && !isFar(symbol);
}

export function addressOf(m: Selector, pointer: Node, extraOffset = 0): Address {
  const shape = m.addressShapes(pointer).find(encodes) ?? { base: pointer, scale: 1, offset: 0 };
  return m.address({ ...shape, offset: shape.offset + extraOffset });
}

/** The load that gives the low `bytes` of `input`, if the instruction being selected may read its memory instead. */
export function foldableLoad(m: Selector, input: Input, bytes: number, align = 1): Node | undefined {
  if (!(input instanceof Node)) return undefined;
  let node = input;
  while (m.isSole(node, 'bitcast') || m.isSole(node, 'trunc') || m.isSole(node, 'half.low')) node = node.inputs[0];
  return m.canFoldLoad(node) && accessBytes(node) >= bytes && node.align >= align ? node : undefined;
}

/** The load of the one lane that `input` repeats, if that has `bytes` and can be folded. */
function repeatedLoad(m: Selector, input: Input, bytes: number): Node | undefined {
  const isSplat = input instanceof Node && m.isSole(input, 'splat') && input.type.laneBits === 8 * bytes;
  return isSplat ? foldableLoad(m, input.inputs[0], bytes) : undefined;
}

/** Emits `row`, or a memory form if operand `b`, or one that commutes with it, is a load that can be folded. */
export function emitFolded(m: Selector, row: X86Row, ...inputs: Input[]): Reg {
  const { memoryForm, memoryBytes = 0, memoryAlign, commutes, broadcast, broadcastForm } = row;
  if (!memoryForm) return m.emit(row, ...inputs);
  const place = row.names.indexOf('b') - row.defCount;
  for (const name of commutes?.includes('b') ? commutes.toReversed() : ['b']) {
    const from = row.names.indexOf(name) - row.defCount;
    const lane = broadcast && repeatedLoad(m, inputs[from], broadcast.bytes);
    const load = lane ?? foldableLoad(m, inputs[from], memoryBytes, memoryAlign);
    if (!load) continue;
    const folded = inputs.with(from, inputs[place]).with(place, addressOf(m, load.inputs[0]));
    return m.emit((lane && broadcastForm) ?? memoryForm, ...folded);
  }
  return m.emit(row, ...inputs);
}

/** The byte that an intrinsic's argument gives its instruction. */
export function immediateInput(m: Selector, { constant }: Node, allowed?: readonly bigint[]): bigint {
  const byte = constant === undefined ? undefined : BigInt.asUintN(8, constant);
  if (byte !== undefined && (allowed?.includes(byte) ?? true)) return byte;
  throw new CompileError(
    m.node.origin,
    `The last argument must be a constant${allowed ? `: ${allowed.join(', ')}` : ''}.`,
  );
}

/** Emits an intrinsic's own instruction, given its arguments. */
export function emitNative(m: Selector, row: X86Row, inputs: readonly Node[]): Reg {
  const isImmediate = (index: number): boolean => row.specs[row.defCount + index].role === 'immediate';
  return emitFolded(m, row, ...inputs.map((input, index) => (isImmediate(index) ? immediateInput(m, input) : input)));
}

/** A constant that fits an instruction's signed 32 bits. */
export function immediateOf(node: Node): bigint | undefined {
  const { constant } = node;
  return constant !== undefined && fits(32, constant, true) ? constant : undefined;
}

export function isZero(node: Node): boolean {
  return node.op === 'constant' && node.bits === 0n;
}
