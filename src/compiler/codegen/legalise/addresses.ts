/** `getelementptr` and `alloca`. */
import { gepOffset } from '../../ir/gep';
import { isScalable, type Type, type VectorType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { CompileError } from '../compile-error';
import { bitsOf, isPacked } from './forms';
import { resizeInt } from './integers';
import type { Lowering, Parts } from './lowering';
import { resizeLanes } from './resize';
import { needsScalarising } from './rewrites';

const STACK_ALIGN = 16;

/** Frame offsets must fit the 32 bits that every target can add in two instructions. */
const MAX_ALLOCA_BYTES = 2 ** 30;

export function lowerGep(gep: Instruction, l: Lowering): Parts {
  if (gep.type.kind === 'vector') return lowerVectorGep(gep, l);
  const { g } = l;
  const { offset, terms } = gepOffset(gep, l.layout);
  let pointer = l.node(gep.operands[0]);
  let constant = offset;
  // Constants go last, where an access can take them as its displacement.
  if (terms.length > 0 && pointer.op === 'add' && pointer.inputs[1].op === 'constant' && pointer.block === g.block) {
    constant += pointer.inputs[1].bits;
    [pointer] = pointer.inputs;
  }
  for (const { index, stride } of terms) {
    let scaled = l.index(index);
    if (scaled.op === 'add' && scaled.inputs[1].op === 'constant' && scaled.block === g.block) {
      constant += scaled.inputs[1].bits * stride;
      [scaled] = scaled.inputs;
    }
    pointer = g.binary('add', pointer, g.binary('mul', scaled, stride));
  }
  return [g.binary('add', pointer, constant)];
}

function lowerVectorGep(gep: Instruction, l: Lowering): Parts {
  const { g } = l;
  const type = gep.type as VectorType;
  const { offset, terms } = gepOffset(gep, l.layout);
  const broadcast = (scalar: Parts): Parts => l.fromLanes(type, new Array<Parts>(type.lanes).fill(scalar));
  const [base] = gep.operands;
  let pointers = base.type.kind === 'vector' ? l.parts(base) : broadcast(l.parts(base));

  for (const { index, stride } of terms) {
    const indexType = index.type as Type;
    const laneByLane = (vector: VectorType): Parts => {
      const lanes = l.lanes(vector, l.parts(index)).map((lane) => resizeInt(g, lane, bitsOf(vector.element), 64, true));
      return l.fromLanes(
        type,
        lanes.map(([lane]) => [g.binary('mul', lane, stride)]),
      );
    };
    let scaled: Parts;
    if (indexType.kind !== 'vector') scaled = broadcast([g.binary('mul', l.index(index), stride)]);
    else if (!isPacked(index.type)) scaled = laneByLane(indexType);
    else {
      try {
        scaled = resizeLanes(g, l.parts(index), type.lanes, 64, true).map((part) => g.binary('mul', part, stride));
      } catch (error) {
        if (error !== needsScalarising) throw error;
        scaled = laneByLane(indexType);
      }
    }
    pointers = pointers.map((part, at) => g.binary('add', part, scaled[at]));
  }
  return pointers.map((part) => g.binary('add', part, offset));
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
    const slot = l.machine.newSlot(bytes, alloca.align, isScalable(type));
    slot.alloca = alloca;
    l.slots.set(alloca, slot);
    return undefined;
  }
  if (isScalable(type))
    throw new CompileError(alloca.origin, 'scalable vectors can be allocated only in the entry block');

  l.machine.hasDynamicAllocas = true;
  const slack = Math.max(0, alloca.align - STACK_ALIGN);
  const bytes = g.binary('mul', count ? l.index(count, false) : g.constant(g.pointer, 1), size);
  const rounded = g.binary('and', g.binary('add', bytes, slack + STACK_ALIGN - 1), -STACK_ALIGN);
  const memory = g.effect('stack.allocate', g.pointer, [rounded]);
  return [slack === 0 ? memory : g.binary('and', g.binary('add', memory, slack), -alloca.align)];
}
