/** An IR integer has no sign, but people read a byte of 200 as 200 or as -56. What a function does with it says which. */
import { hasAttribute } from '../ir/attributes';
import type { IrFunction } from '../ir/function';
import { elementOf, isScalar, type ScalarType, type Type } from '../ir/types';
import type { Instruction } from '../ir/values';

export type IsUnsigned = (type: ScalarType) => boolean;

export const allSigned: IsUnsigned = () => false;

const UNSIGNED = /^(?:zext|uitofp|udiv|urem|u[gl][te]$|llvm\.(?:vector\.reduce\.)?u(?:add|sub|min|max))/;
const SIGNED = /^(?:sext|sitofp|sdiv|srem|ashr|s[gl][te]$|llvm\.(?:vector\.reduce\.)?(?:abs|s(?:add|sub|min|max)))/;

function operationOf({ opcode, predicate, call, callee }: Instruction): string {
  if (call) return callee.kind === 'function' ? callee.name : opcode;
  return opcode === 'icmp' && predicate ? predicate : opcode;
}

/** Bytes are unsigned unless most uses say otherwise, and halfwords if most say so. Wider lanes are mostly indices. */
export function signednessOf(fn: IrFunction): IsUnsigned {
  const votes = new Map<string, number>();
  const vote = (type: Type | undefined, isUnsigned: boolean, isSigned: boolean) => {
    if (!type || (type.kind !== 'vector' && !isScalar(type))) return;
    const { text } = elementOf(type);
    votes.set(text, (votes.get(text) ?? 0) + Number(isUnsigned) - Number(isSigned));
  };
  for (const { type, attributes } of fn.args) {
    vote(type, hasAttribute(attributes, 'zeroext'), hasAttribute(attributes, 'signext'));
  }
  for (const instruction of fn.instructions()) {
    const operation = operationOf(instruction);
    const [operand] = instruction.call ? instruction.args : instruction.operands;
    vote(operand?.type, UNSIGNED.test(operation), SIGNED.test(operation));
  }
  return ({ text }) => (text === 'i8' ? (votes.get(text) ?? 0) >= 0 : text === 'i16' && (votes.get(text) ?? 0) > 0);
}
