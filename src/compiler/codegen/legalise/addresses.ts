/** `getelementptr` and `alloca`. */
import { type GepTerm, gepOffset } from '../../ir/gep';
import { holdsScalable, isAggregate, type Type, type VectorType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Node } from '../generic/node';
import type { GenericBuilder } from './builder';
import { resizedLanes } from './conversions';
import { isPacked, type Parts } from './forms';
import { resizeInt } from './integers';
import type { Lowering } from './lowering';
import { inVectors } from './scalarising';

const STACK_ALIGN = 16;

/** Frame offsets must fit the 32 bits that every target can add in two instructions. */
const MAX_ALLOCA_BYTES = 2 ** 30;

/** Past this many vector lengths, a constant index is multiplied like any other. */
const MAX_FOLDED_LENGTHS = 1024;

/** `pointer` plus `bytes * vscale`. */
export function advance(g: GenericBuilder, pointer: Node, bytes: number): Node {
  if (bytes === 0) return pointer;
  const [base, offset] = pointer.inputs;
  if (pointer.op === 'add' && offset.op === 'vscale') return advance(g, base, offset.immediate + bytes);
  return g.binary('add', pointer, g.vscale(bytes));
}

const strideOf = (g: GenericBuilder, { stride, scalable }: GepTerm): Node =>
  scalable ? g.vscale(Number(stride)) : g.constant(g.pointer, stride);

export const isVectorTerm = ({ index }: GepTerm): boolean => index.type.kind === 'vector';

/** What the scalar operands of a `getelementptr` add up to. */
export function scalarAddress(gep: Instruction, l: Lowering): Node {
  const { g } = l;
  const { offset, terms } = gepOffset(gep, l.layout);
  const [base] = gep.operands;
  const indexed = gep.elementType as Type;
  if (isAggregate(indexed) && holdsScalable(indexed))
    throw new CompileError(gep.origin, 'getelementptr is not supported on an aggregate of scalable vectors');
  // Constants go last, where an access can take them as its displacement.
  let constant = offset;
  const withoutConstant = (node: Node, stride: bigint): Node => {
    if (node.op !== 'add' || node.inputs[1].op !== 'constant' || node.block !== g.block) return node;
    constant += node.inputs[1].bits * stride;
    return node.inputs[0];
  };
  let pointer = base.type.kind === 'vector' ? g.constant(g.pointer, 0) : l.node(base);
  if (terms.some(({ scalable }) => !scalable)) pointer = withoutConstant(pointer, 1n);
  for (const term of terms) {
    if (isVectorTerm(term)) continue;
    const count = term.scalable ? l.index(term.index) : withoutConstant(l.index(term.index), term.stride);
    const lengths = term.scalable ? Number(count.constant) : Number.NaN;
    if (Math.abs(lengths) < MAX_FOLDED_LENGTHS) pointer = advance(g, pointer, lengths * Number(term.stride));
    else pointer = g.binary('add', pointer, g.binary('mul', count, strideOf(g, term)));
  }
  return g.binary('add', pointer, constant);
}

/** The bytes that each vector of indices of a `getelementptr` adds. */
function scaledIndices(gep: Instruction, l: Lowering): Parts[] {
  const { g } = l;
  const type = gep.type as VectorType;
  const { bits } = g.pointer;
  return gepOffset(gep, l.layout)
    .terms.filter(isVectorTerm)
    .map((term) => {
      const { index } = term;
      const stride = strideOf(g, term);
      const [strides] = l.splat(type, [stride]);
      const scale = (): Parts => resizedLanes(l, index, bits, true).map((part) => g.binary('mul', part, strides));
      const scaleLane = (lane: Parts): Parts => [
        g.binary('mul', resizeInt(g, lane, l.bitsOf(index.type), bits, true)[0], stride),
      ];
      const scaled = isPacked(index.type) ? inVectors(scale) : undefined;
      return scaled ?? l.fromLanes(type, l.lanes(index.type as VectorType, l.parts(index)).map(scaleLane));
    });
}

/** What the vector operands of a `getelementptr` add up to. */
export function vectorOffsets(gep: Instruction, l: Lowering): Parts {
  const [base] = gep.operands;
  const first =
    base.type.kind === 'vector' ? l.parts(base) : l.partTypes(gep.type).map((type) => l.g.constant(type, 0));
  return scaledIndices(gep, l).reduce((sum, parts) => addParts(l.g, sum, parts), first);
}

const addParts = (g: GenericBuilder, a: Parts, b: Parts): Parts => a.map((part, at) => g.binary('add', part, b[at]));

export function lowerGep(gep: Instruction, l: Lowering): Parts {
  const base = scalarAddress(gep, l);
  return gep.type.kind === 'vector' ? addParts(l.g, vectorOffsets(gep, l), l.splat(gep.type, [base])) : [base];
}

/** Gives nothing for a static one, which gets a slot instead. */
export function lowerAlloca(alloca: Instruction, l: Lowering): Parts | undefined {
  const { g } = l;
  const type = alloca.elementType as Type;
  const [count] = alloca.operands;
  const size = l.layout.allocSize(type);
  if (alloca.block === l.fn.entry && (!count || count.kind === 'int')) {
    const bytes = Math.max(1, size * Number(count?.bits ?? 1));
    if (bytes > MAX_ALLOCA_BYTES)
      throw new CompileError(alloca.origin, 'this is past the limit of 1 GiB for one alloca');
    const slot = l.machine.newSlot(bytes, alloca.align, holdsScalable(type));
    slot.alloca = alloca;
    l.slots.set(alloca, slot);
    return undefined;
  }
  if (holdsScalable(type))
    throw new CompileError(alloca.origin, 'scalable vectors can be allocated only in the entry block');

  l.machine.hasDynamicAllocas = true;
  const slack = Math.max(0, alloca.align - STACK_ALIGN);
  const bytes = g.binary('mul', count ? l.index(count, false) : g.constant(g.pointer, 1), size);
  const rounded = g.binary('and', g.binary('add', bytes, slack + STACK_ALIGN - 1), -STACK_ALIGN);
  const memory = g.effect('stack.allocate', g.pointer, [rounded]);
  return [slack === 0 ? memory : g.binary('and', g.binary('add', memory, slack), -alloca.align)];
}
