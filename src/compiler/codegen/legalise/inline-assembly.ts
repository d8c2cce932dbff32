/** Moves the operands of an `asm` statement into their registers, and its outputs out again. */
import { type InlineAssembly, readInlineAssembly } from '../../ir/inline-assembly';
import { UnsupportedCall } from '../../ir/intrinsics';
import { i1 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { CompileError } from '../compile-error';
import type { Node } from '../generic/node';
import { type AssemblyOperand, type InRegister, placeOperands } from '../inline-assembly/places';
import { assemblyRow, isInput, isOutput } from '../inline-assembly/statement';
import { uniqueNumber } from '../inline-assembly/template';
import { mt } from '../machine-types';
import { fromInteger, toInteger } from './bitcast';
import type { Parts } from './forms';
import { extractLane } from './lanes';
import type { Lowering } from './lowering';
import { loadValue, storeValue } from './memory';

/** For a `call` or `callbr`. The outputs of a `callbr` are left to `receiveJumpOutputs`. */
export function lowerAssembly(call: Instruction, l: Lowering): Parts {
  try {
    return lowerStatement(call, readInlineAssembly(call) as InlineAssembly, l);
  } catch (error) {
    throw error instanceof UnsupportedCall ? new CompileError(call.origin, error.message) : error;
  }
}

function lowerStatement(call: Instruction, statement: InlineAssembly, l: Lowering): Parts {
  const { g, target, machine } = l;
  const jumps = call.opcode === 'callbr';
  const operands = placeOperands(call, statement, target);
  const row = assemblyRow(statement, operands, target, uniqueNumber(l.fn.name, g.nodeLimit), jumps);
  // Templates push and call without saying so.
  machine.mayUseRedZone = false;
  machine.callsInAssembly ||=
    statement.keywords.includes('alignstack') ||
    statement.clobbers.some((name) => target.inlineAssembly?.calling.test(name));

  const inputs = operands.filter(isInput).map((operand) => inputOf(operand, l));
  const [next, ...targets] = call.targets.map(({ id }) => l.blocks[id]);
  const node = g.effect('asm', mt.void, inputs, { row, targets });
  if (!jumps) return receive(operands, l, ({ held }, immediate) => g.append('asm.output', held, [node], { immediate }));
  g.effect('jump', mt.void, [], { targets: [next] });
  return [];
}

/** At the top of each successor of a `callbr`. */
export function receiveJumpOutputs(call: Instruction, l: Lowering): void {
  l.g.origin = call.origin;
  const operands = placeOperands(call, readInlineAssembly(call) as InlineAssembly, l.target);
  const parts = receive(operands, l, ({ held, members }) => l.g.append('register', held, [], { reg: members[0] }));
  l.define(call, parts);
}

function inputOf({ constraint, argument, type, place }: AssemblyOperand, l: Lowering): Node {
  const { g, layout } = l;
  const given = l.canonical(argument as Value);
  if (place.kind !== 'register') {
    if (constraint.isIndirect) return given[0];
    const align = layout.alignOf(type);
    const pointer = l.slotAddress(l.machine.newSlot(layout.allocSize(type), align, given[0]?.type.isScalable));
    storeValue(l, type, given, { pointer, align });
    return pointer;
  }
  const parts = constraint.isIndirect ? loadValue(l, type, { pointer: given[0], align: 1 }) : given;
  if (parts[0].type === place.held) return parts[0];
  const limbs = toInteger(l, parts, type);
  return limbs.length > 1 ? g.op('build', place.held, limbs) : g.bitcast(limbs[0], place.held);
}

/** Stores the indirect outputs, and gives the others. */
function receive(
  operands: readonly AssemblyOperand[],
  l: Lowering,
  read: (place: InRegister, index: number) => Node,
): Parts {
  const { g } = l;
  const outputs = operands.filter(isOutput);
  // Every register is read before anything can overwrite it.
  const nodes = outputs.map(({ place }, index) => read(place as InRegister, index));
  return outputs.flatMap(({ argument, type, place }, index) => {
    const node = nodes[index];
    let parts: Parts = [node];
    if (l.partTypes(type)[0] !== node.type) {
      const limbs = node.type.isVector
        ? [0, 1].map((lane) => extractLane(g, node, lane))
        : [g.bitcast(node, node.type.asInt)];
      parts = fromInteger(l, limbs, type);
    }
    if (type === i1 || (place as InRegister).condition) parts = [g.binary('and', parts[0], 1)];
    if (!argument) return parts;
    storeValue(l, type, parts, { pointer: l.node(argument), align: 1 });
    return [];
  });
}
