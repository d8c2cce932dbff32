/** Prices a loop body by selecting it, so that the vectoriser's costs are those of the real lowering. */

import { Builder } from '../ir/builder';
import type { Constant } from '../ir/constants';
import { isTriviallyDead } from '../ir/effects';
import { containsConstant } from '../ir/expressions';
import { IrFunction } from '../ir/function';
import { intrinsicName, intrinsicOf, machineOf } from '../ir/intrinsics';
import { Module } from '../ir/module';
import { functionType, intType, isScalable, laneCount, type Type, voidType } from '../ir/types';
import { Argument, Instruction, type Value } from '../ir/values';
import { needsSubnormals, type Price, type Sample } from '../passes/capabilities';
import { CompileError } from './compile-error';
import { expandInstructions, expansionOf, needsInstructions, permutingExpansion } from './expand';
import { finishLowering, lowerBody, startLowering } from './legalise';
import { lowersIntrinsic } from './legalise/accepted';
import { COPY, type MachineFunction, type MachineInstruction, UNDEFINED } from './machine';
import { mt } from './machine-types';
import { groupLength, isVirtual, type Reg } from './registers';
import { select } from './select';
import type { Target } from './target';
import { estimate } from './timing/estimate';
import { defaultProcessor } from './timing/processor';
import { describeTrip } from './timing/trip';

/** Its empty data layout differs from the targets' only in alignments, which prices do not depend on. */
const sampleModule = new Module();

/** Two tests, the copy to the frame, and a mispredicted exit. */
const LANE_LOOP_COST = 20;
const STORED_LANE_COST = 5;
const CALL_COST = 20;
/** Stepping the counter, testing it, and the branch back. */
const LOOP_OVERHEAD = 3;
/** LLVM's models fetch past a taken branch for nothing. Measured beside its vector form, a short scalar loop does not. */
const TAKEN_BRANCH_CYCLES = 1;

/** Undefined if the target refuses the sample, or would need control flow for it. */
export function priceOf(target: Target, build: (sample: Sample) => void): Price | undefined {
  try {
    return priceSample(target, build);
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

function priceSample(target: Target, build: (sample: Sample) => void): Price | undefined {
  const fn = new IrFunction('sample', functionType(voidType, []), sampleModule);
  const block = fn.addBlock('');
  const varying: Argument[] = [];
  const invariant: Argument[] = [];
  const kept = new Instruction('ret', voidType);
  /** For each carried value, the operand of `kept` that is its next. */
  const closings = new Map<Value, number>();
  const addTo = (list: Argument[]) => (type: Type) => list[list.push(new Argument(type, '', 0)) - 1];
  build({
    builder: Builder.atEnd(block),
    varying: addTo(varying),
    invariant: addTo(invariant),
    keep: (value: Value) => kept.addOperand(value),
    carried(type) {
      const value = addTo(varying)(type);
      const close = (next: Value) => {
        closings.set(value, kept.operands.length);
        kept.addOperand(next);
      };
      return { value, close };
    },
  });
  if (
    target.flushesSubnormals &&
    block.instructions().some((each) => each.type.kind === 'vector' && needsSubnormals(each))
  )
    return undefined;
  // The address of a global, and whatever a constant computes from one, is worked out before the loop.
  const isAddress = (constant: Constant): boolean => constant.kind === 'blockaddress' || needsInstructions(constant);
  for (const user of [...block.instructions(), kept]) {
    for (const [index, operand] of user.operands.entries()) {
      if (containsConstant(operand, isAddress)) user.setOperand(index, addTo(invariant)(operand.type));
    }
  }
  let needsExpanding = false;
  let loopedCost = 0;
  for (const instruction of block.instructions().reverse()) {
    if (isTriviallyDead(instruction)) instruction.erase();
    else if (isComposed(instruction)) needsExpanding = true;
    else if (isAccepted(instruction, target)) needsExpanding ||= expansionOf(instruction, target) !== undefined;
    else if (intrinsicName(instruction) === 'masked.store') loopedCost += standInForLoop(instruction, kept);
    else return undefined;
  }
  if (needsExpanding) {
    Builder.atEnd(block).unreachable();
    expandInstructions(fn, target);
    if (fn.blocks().length > 1) return undefined;
  }

  const l = startLowering(fn, target, [block]);
  const { g } = l;
  g.enter(l.machine.entry);
  // Phis without inputs stand for the arguments: they cost nothing, and nothing is known about them.
  for (const argument of varying.concat(invariant)) {
    l.define(
      argument,
      l.partTypes(argument.type).map((type) => g.append('phi', type, [])),
    );
  }
  lowerBody(block, l);
  // A bitcast to a vector is no instruction, so this keeps a value alive for free.
  for (const value of kept.operands) for (const part of l.parts(value)) g.effect('bitcast', mt.v2i64, [part]);
  for (const [value, operand] of closings) {
    const next = l.parts(kept.operands[operand]);
    for (const [part, phi] of l.parts(value).entries()) phi.inputs = [next[Math.min(part, next.length - 1)]];
  }
  const generic = finishLowering(l);
  const varyingCount = varying.flatMap((argument) => l.parts(argument)).filter((phi) => phi.useCount > 0).length;
  const selected = select(generic, target);
  const { phis, instructions } = selected.entry;
  const body = varyingAmong(instructions, new Set(phis.slice(0, varyingCount).map((phi) => phi.def)));
  const carried = new Map(phis.flatMap(({ def, sources }) => sources.map((source) => [def, source] as const)));
  return {
    ...priceOfBody(body, carried, loopedCost, target),
    scalarised: l.scalarised || loopedCost > 0,
    spills: selected.hasGroups && overflowsRegisters(selected, body, carried),
  };
}

/** A sample has no control flow. So this keeps the inputs of the loop that stores the lanes, and prices it half full. */
function standInForLoop(store: Instruction, kept: Instruction): number {
  const [data, , mask] = store.operands;
  const lanes = laneCount(mask.type);
  kept.addOperand(data);
  kept.addOperand(Builder.before(store).cast('bitcast', mask, intType(lanes)));
  store.erase();
  return LANE_LOOP_COST + (lanes / 2) * STORED_LANE_COST;
}

/** Whether it is an intrinsic that may first be built from other instructions. */
function isComposed(instruction: Instruction): boolean {
  const record = intrinsicOf(instruction);
  if (!record?.portable) return permutingExpansion(instruction) !== undefined;
  return record.vectorises === true || record.hasLength === true || machineOf(record) !== undefined;
}

function isAccepted(instruction: Instruction, target: Target): boolean {
  const name = intrinsicName(instruction);
  if (name === 'vscale' || isScalable(instruction.type) || instruction.operands.some(({ type }) => isScalable(type))) {
    return target.scalable !== undefined;
  }
  return name === undefined || lowersIntrinsic(instruction, target);
}

/** The rest would be hoisted out of the loop. */
function varyingAmong(instructions: readonly MachineInstruction[], varying: Set<Reg>): MachineInstruction[] {
  return instructions.filter((instruction) => {
    const { row } = instruction;
    let varies = row.control !== undefined || row.readsFlags;
    for (const read of row.reads) varies ||= varying.has(instruction.registerAt(read));
    if (varies) for (let def = 0; def < row.defCount; def++) varying.add(instruction.operands[def] as Reg);
    return varies;
  });
}

/** `unseen` is the cost of instructions that `body` lacks. */
function priceOfBody(
  body: readonly MachineInstruction[],
  carried: ReadonlyMap<Reg, Reg>,
  unseen: number,
  target: Target,
): Omit<Price, 'scalarised'> {
  const processor = defaultProcessor(target);
  const steps = describeTrip(body, processor, carried);
  const { cycles, limits } = estimate(steps, processor);
  const extra = unseen + CALL_COST * body.filter(({ row }) => row.control === 'call').length;
  const simple = processor.timingOf(target.branches.jump).microOps / processor.width;
  const frontEnd = limits.frontEnd + extra * simple;
  return {
    cycles: Math.max(cycles, frontEnd + LOOP_OVERHEAD * simple + TAKEN_BRANCH_CYCLES),
    throughput: Math.max(limits.ports, frontEnd),
    latency: limits.chain,
    instructions: body.reduce((sum, { row }) => sum + (row === COPY || row === UNDEFINED ? 0 : row.lineCount), 0),
    cost: body.reduce((sum, { row }) => sum + (row === COPY || row === UNDEFINED ? 0 : processor.costOf(row)), extra),
  };
}

/** What the body reads from before the loop, and what it hands to the next trip, is live throughout. */
function overflowsRegisters(
  fn: MachineFunction,
  body: readonly MachineInstruction[],
  carried: ReadonlyMap<Reg, Reg>,
): boolean {
  const classesOf = (registers: Iterable<Reg>) =>
    [...registers]
      .filter(isVirtual)
      .map((reg) => fn.classOf(reg))
      .filter(({ file }) => file === 'vector');
  const defsOf = ({ row, operands }: MachineInstruction) => operands.slice(0, row.defCount) as Reg[];
  const local = new Set([...body.flatMap(defsOf), ...carried.keys()]);
  const live = new Set(carried.values());
  for (const instruction of body) instruction.forEachUse((reg) => local.has(reg) || live.add(reg));
  return body.toReversed().some((instruction) => {
    const needsOwn = instruction.row.defs.some(({ early }) => early);
    if (!needsOwn) for (const reg of defsOf(instruction)) live.delete(reg);
    instruction.forEachUse((reg) => live.add(reg));
    const classes = classesOf(live);
    for (const reg of defsOf(instruction)) live.delete(reg);
    // Shorter groups are packed into the room of the longer ones, and into that of the one which is never whole.
    return classes.some(
      (own) =>
        classes.reduce((sum, other) => sum + groupLength(other), 0) >= (own.members.length + 1) * groupLength(own) ||
        classes
          .filter((other) => groupLength(other) >= groupLength(own))
          .reduce((sum, other) => sum + groupLength(other), 0) >
          own.members.length * groupLength(own),
    );
  });
}
