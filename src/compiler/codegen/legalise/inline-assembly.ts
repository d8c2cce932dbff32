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
import { popFloat, pushFloat } from './float-stack';
import type { Parts } from './forms';
import type { Lowering } from './lowering';
import { loadValue, storeValue } from './memory';
import { joinQuadword, splitQuadword } from './quadwords';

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
  const named = operands.flatMap(({ place }) => (place.kind === 'register' ? place.code.slice(1, -1) : []));
  machine.callsInAssembly ||=
    statement.keywords.includes('alignstack') ||
    [...statement.clobbers, ...named].some((name) => target.inlineAssembly?.calling.test(name));

  const inputs = operands.filter(isInput).map((operand) => inputOf(operand, l));
  const stacked = onStack(operands, 'input');
  for (const { type, argument } of stacked.toReversed()) pushFloat(l, type, l.parts(argument as Value));
  const [next, ...targets] = call.targets.map(({ id }) => l.blocks[id]);
  const node = g.effect('asm', mt.void, inputs, { row, targets });
  if (jumps) {
    g.effect('jump', mt.void, [], { targets: [next] });
    return [];
  }
  const result = receive(operands, l, ({ held }, immediate) => g.append('asm.output', held, [node], { immediate }));
  // The template has popped the inputs whose places it overwrites, and left the others.
  const outputCount = onStack(operands, 'output').length;
  stacked.forEach(({ type }, depth) => {
    const isClobbered = statement.clobbers.some((name) =>
      target.inlineAssembly?.stack?.[depth].names.test(`{${name}}`),
    );
    if (depth >= outputCount && !isClobbered) popFloat(l, type);
  });
  return result;
}

/** The operands on a stack of floats, from the top. */
function onStack(operands: readonly AssemblyOperand[], role: 'input' | 'output'): AssemblyOperand[] {
  const depthOf = ({ place }: AssemblyOperand) => (place.kind === 'stack' ? place.depth : -1);
  const found = operands.filter((each) => depthOf(each) >= 0 && each.constraint.role === role);
  found.sort((a, b) => depthOf(a) - depthOf(b));
  if (found.every((each, depth) => depthOf(each) === depth)) return found;
  throw new UnsupportedCall(`The ${role}s of this inline assembly must fill the top of the stack of floats.`);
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
  return limbs.length > 1 ? joinQuadword(l, limbs) : g.bitcast(limbs[0], place.held);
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
  const popped = onStack(operands, 'output').map(({ type }) => popFloat(l, type));
  return operands.flatMap((operand) => {
    const { constraint, argument, type, place } = operand;
    if (place.kind === 'stack' && constraint.role === 'output') return popped[place.depth];
    if (!isOutput(operand)) return [];
    const node = nodes[outputs.indexOf(operand)];
    let parts: Parts = [node];
    if (l.partTypes(type)[0] !== node.type) {
      const limbs = node.type.isVector ? splitQuadword(l, node) : [g.bitcast(node, node.type.asInt)];
      parts = fromInteger(l, limbs, type);
    }
    if (type === i1 || (place as InRegister).condition) parts = [g.binary('and', parts[0], 1)];
    if (!argument) return parts;
    storeValue(l, type, parts, { pointer: l.node(argument), align: 1 });
    return [];
  });
}
