/** What the passes may know about a target, derived from its rules. */
import { Builder } from '../ir/builder';
import { IrFunction } from '../ir/function';
import { intrinsicName } from '../ir/intrinsics';
import { Module } from '../ir/module';
import { functionType, isScalable, type ScalarType, type Type, voidType } from '../ir/types';
import type { Capabilities, Price, VectorFeature } from '../passes/capabilities';
import { CompileError } from './compile-error';
import type { Operation } from './generic/operations';
import { finishLowering, lowerBody } from './legalise';
import { lowersIntrinsic } from './legalise/accepted';
import { bitsOf, isMachineFloat } from './legalise/forms';
import { Lowering } from './legalise/lowering';
import { COPY, type MachineFunction, UNDEFINED } from './machine';
import { type MachineType, vectorOf } from './machine-types';
import type { Reg } from './registers';
import { rulesOf } from './rule-table';
import { select } from './select';
import type { Target } from './target';

const known = new WeakMap<Target, Capabilities>();

export function capabilitiesOf(target: Target, all: readonly Target[]): Capabilities {
  const prices = new Map<string, Price | undefined>();
  const capabilities: Capabilities = known.get(target) ?? {
    name: target.name,
    vectorBits: target.vectorBits,
    scalable: target.scalable,
    vectorRegisters: target.classOf('v4i32').members.length,
    prefersAlignment: target.prefersAlignment,
    has: (feature, element, scalable = false) => hasFeature(target, feature, element, scalable),
    price(key, parameters, build) {
      const fullKey = `${key} ${parameters.map((type) => type.text).join()}`;
      if (!prices.has(fullKey)) prices.set(fullKey, priceOf(target, parameters, build));
      return prices.get(fullKey);
    },
    allTargets: () => all.map((other) => capabilitiesOf(other, all)),
  };
  known.set(target, capabilities);
  return capabilities;
}

function hasFeature(target: Target, feature: VectorFeature, element: ScalarType, scalable: boolean): boolean {
  const laneBits = bitsOf(element);
  if (![8, 16, 32, 64].includes(laneBits) || (element.kind === 'float' && laneBits === 16)) return false;
  const typeOf = (bits: number, isFloat = false): MachineType =>
    `${scalable ? 'nx' : ''}${vectorOf(128, bits, isFloat)}` as MachineType;
  const type = typeOf(laneBits, isMachineFloat(element));
  const rules = rulesOf(target);
  const op = feature as Operation;
  if (feature.startsWith('sad.') || feature.startsWith('dot.')) {
    return [16, 32, 64].some((bits) => bits > laneBits && rules.has(op, typeOf(bits), [typeOf(bits), type, type]));
  }
  if (feature.endsWith('.uniform'))
    return rules.has(op, type, [type, 'i32']) || rules.has(op.split('.')[0] as Operation, type);
  return rules.has(op, type, [type, type, type], { immediate: 1 });
}

/** Its empty data layout differs from the targets' only in alignments, which prices do not depend on. */
const sampleModule = new Module();

function priceOf(
  target: Target,
  parameters: readonly Type[],
  build: Parameters<Capabilities['price']>[2],
): Price | undefined {
  const fn = new IrFunction('sample', functionType(voidType, parameters), sampleModule);
  const block = fn.addBlock('');
  const result = build(Builder.atEnd(block), fn.args);
  for (const instruction of block.instructions()) {
    const scalable = isScalable(instruction.type) || instruction.operands.some(({ type }) => isScalable(type));
    if (scalable && !target.scalable) return undefined;
    const name = intrinsicName(instruction);
    if (
      instruction.opcode === 'frem' ||
      (name && !scalable && name !== 'vscale' && !lowersIntrinsic(instruction, target))
    ) {
      return undefined;
    }
  }

  const l = new Lowering(fn, target, [block]);
  const { g } = l;
  g.enter(l.machine.entry);
  try {
    // Phis without inputs stand for the arguments: they cost nothing, and nothing is known about them.
    for (const argument of fn.args)
      l.define(
        argument,
        l.partTypes(argument.type).map((type) => g.append('phi', type, [])),
      );
    lowerBody(block, l);
    // A bitcast to a vector is no instruction, so this keeps the result alive for free.
    for (const part of result ? l.parts(result) : []) g.effect('bitcast', 'v2i64', [part]);
    return { cost: costOf(select(finishLowering(l), target)), scalarised: l.scalarised };
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

const CALL_COST = 20;

/** Whatever depends on no argument is a constant. */
function costOf({ entry }: MachineFunction): number {
  const varying = new Set<Reg>(entry.phis.map((phi) => phi.def));
  let cost = 0;
  for (const instruction of entry.instructions) {
    const { row } = instruction;
    let varies = row.control !== undefined || row.flags === 'reads' || row.flags === 'both';
    instruction.forEachUse((reg) => {
      varies ||= varying.has(reg);
    });
    if (!varies) continue;
    for (const reg of instruction.operands.slice(0, row.defCount)) varying.add(reg as Reg);
    if (row.control === 'call') cost += CALL_COST;
    else if (row !== COPY && row !== UNDEFINED) cost += row.cost ?? row.asm.split('\n').length;
  }
  return cost;
}
