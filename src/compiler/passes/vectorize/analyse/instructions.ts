/** Which instructions have a vector form at all. */

import { accessedPointer, accessedType } from '../../../analysis/aliasing';
import type { Invariance } from '../../../analysis/induction/invariance';
import { isLifetimeMarker, isPure, isSafepoint, isSimpleAccess } from '../../../ir/effects';
import { intrinsicName, intrinsicOf } from '../../../ir/intrinsics';
import { isBinary, isCast, type Opcode } from '../../../ir/opcodes';
import { isFromC } from '../../../ir/origin';
import { mention } from '../../../ir/printer';
import type { Type } from '../../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../../ir/values';
import type { Suggestion } from '../../pass';
import { approximationOf, mathsFunctionOf } from '../maths';
import type { VectorObstacle } from '../obstacles';

const otherOpcodes: ReadonlySet<Opcode> = new Set<Opcode>([
  'fneg',
  'icmp',
  'fcmp',
  'select',
  'freeze',
  'phi',
  'getelementptr',
  'load',
  'store',
  'br',
  'switch',
]);

/** Promises and markers, which the vector loop does without. */
export function isHint(instruction: Instruction): boolean {
  const name = intrinsicName(instruction);
  return name === 'assume' || name === 'experimental.noalias.scope.decl' || name === 'sideeffect';
}

function fitsLane(type: Type): boolean {
  if (type.kind === 'int') return type.bits <= 64;
  return type.kind === 'pointer' || type.text === 'float' || type.text === 'double';
}

const isOdd = ({ type }: Value): boolean => type.kind !== 'void' && !fitsLane(type);

export function isVectorInstruction({ type, operands }: Instruction): boolean {
  return type.kind === 'vector' || operands.some((operand) => operand.type.kind === 'vector');
}

export function instructionObstacle(
  at: Instruction,
  invariance: Invariance,
  approximates: boolean,
): VectorObstacle | undefined {
  const { opcode } = at;
  if (isHint(at) || isSafepoint(at) || (fitsLane(at.type) && invariance.isInvariant(at))) return undefined;
  const unsupported = (message: string): VectorObstacle => ({ at, code: 'unsupported-instruction', message });
  if (approximates && approximationOf(at)) return undefined;
  if (opcode === 'call' && !intrinsicOf(at)?.vectorises) return mathsObstacle(at) ?? callObstacle(at);

  if (opcode === 'load' || opcode === 'store' || at.atomic) {
    if (!isSimpleAccess(at)) {
      const message = `This ${at.atomic ? 'atomic' : 'volatile'} ${opcode} must happen once for each iteration, in order.`;
      return { at, code: 'ordered-access', message };
    }
    const type = accessedType(at);
    if (type.kind === 'int' && ![8, 16, 32, 64].includes(type.bits)) {
      return unsupported(`An array of ${type.text} is not laid out as a vector of them is.`);
    }
    const variable = asOpcode(accessedPointer(at), 'alloca');
    if (variable && opcode === 'store' && variable.elementType === type) {
      const message = `${mention(variable)} lives in memory, where its part in the loop cannot be seen.`;
      return { at, code: 'in-memory', message, suggestion: { kind: 'enable-pass', pass: 'mem2reg' } };
    }
  }
  if (opcode === 'frem' || !(isBinary(opcode) || isCast(opcode) || opcode === 'call' || otherOpcodes.has(opcode))) {
    return unsupported(`${opcode} has no vector form.`);
  }
  const odd = at.operands.find(isOdd)?.type ?? (isOdd(at) ? at.type : undefined);
  return odd && unsupported(`No vector register has lanes of ${odd.text}.`);
}

function mathsObstacle(at: Instruction): VectorObstacle | undefined {
  const name = mathsFunctionOf(at)?.name;
  if (!name) return undefined;
  const refuse = (reason: string, suggestion?: Suggestion): VectorObstacle => ({
    at,
    code: 'call',
    message: `A vector form of ${name} would be an approximation, ${reason}.`,
    suggestion,
  });
  if (approximationOf(at))
    return refuse('and those are switched off', { kind: 'option', option: 'maths', value: true });
  const allow: Suggestion = { kind: 'instruction-flag', at: [at.origin], flag: 'afn' };
  if (isFromC(at.origin)) return refuse('and no flag allows that', allow);
  return isPure(at)
    ? refuse('and this call lacks the afn flag that allows it', allow)
    : refuse('and would not set errno, as this call may');
}

function callObstacle(at: Instruction): VectorObstacle {
  const { callee } = at;
  if (isLifetimeMarker(at)) {
    const message = 'Each iteration has a local variable in memory, which lanes would have to share.';
    return { at, code: 'in-memory', message, suggestion: { kind: 'enable-pass', pass: 'mem2reg' } };
  }
  const name = callee.kind === 'function' ? mention(callee) : 'this function';
  if (callee.kind === 'function' && callee.isDeclaration && /^sqrtf?$/.test(callee.name)) {
    const message = `This call to ${name} may set errno, which a vector square root would not.`;
    return { at, code: 'call', message, suggestion: { kind: 'no-errno' } };
  }
  const hasBody = callee.kind === 'function' && !callee.isDeclaration;
  const message = hasBody
    ? `The call to ${name} was not inlined, so it would have to run once for each lane.`
    : `There is no vector form of ${name}, so it would have to run once for each lane.`;
  return { at, code: 'call', message };
}
