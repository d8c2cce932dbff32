/** Calls of the intrinsics whose rules also take vectors of 64 bits, which may give several vectors. */
import { intrinsicOf } from '../../ir/intrinsics';
import { mangle } from '../../ir/intrinsics/signature';
import { isAggregate, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Operation } from '../generic/operations';
import { type MachineType, mt } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { bitsOf, isPlainVector, leavesOf, type Parts, partTypes } from './forms';
import type { Lowering } from './lowering';
import { loadedMembers } from './structures';

const vectorBytes = (target: Target, type: Type): number =>
  type.kind === 'vector' ? (type.lanes * bitsOf(target, type)) / 8 : 0;

/** The register that a scalar fills, or that a vector fills all or half of. */
function registerFor(target: Target, type: Type): MachineType | undefined {
  const [part] = partTypes(target, type);
  if (type.kind !== 'vector') return !isAggregate(type) && part?.bits === bitsOf(target, type) ? part : undefined;
  if (type.scalable) return part.name === mangle(type) ? part : undefined;
  return isPlainVector(type) && [8, 16].includes(vectorBytes(target, type)) ? part : undefined;
}

function nodeFor(call: Instruction, target: Target) {
  const results = leavesOf(call.type);
  const types = [...results.slice(0, 1), ...call.args.map(({ type }) => type)];
  const registers = types.map((type) => registerFor(target, type));
  if (results.some((type) => type !== results[0]) || !registers.every((type) => type !== undefined)) return undefined;
  const bytes = types.map((type) => vectorBytes(target, type)).find(Boolean);
  const [type, ...inputs] = results.length > 0 ? registers : [mt.void, ...registers];
  return { type, inputs, fields: { bytes, immediate: isAggregate(call.type) ? results.length : 0 } };
}

export function hasHalfRegisterRule(op: Operation, call: Instruction, target: Target): boolean {
  const node = nodeFor(call, target);
  return node !== undefined && rulesOf(target).has(op, node.type, node.inputs, node.fields);
}

export function lowerHalfRegisterCall(op: Operation, call: Instruction, l: Lowering): Parts {
  const { type, fields } = nodeFor(call, l.target) as NonNullable<ReturnType<typeof nodeFor>>;
  const inputs = call.args.map((argument) => l.node(argument));
  const node = l.g[intrinsicOf(call)?.effects.speculatable ? 'append' : 'effect'](op, type, inputs, fields);
  if (isAggregate(call.type)) return loadedMembers(l.g, node);
  return type === mt.void ? [] : [node];
}
