/** Whether each instruction's operands suit it. Each check gives a sentence, or undefined if all is well. */

import type { ConstantExpression } from '../../ir/constants';
import { nextPowerOfTwo } from '../../ir/data-layout';
import { containsConstant } from '../../ir/expressions';
import { type CastOpcode, isCast, isFloatBinary, isIntBinary } from '../../ir/opcodes';
import { nameOf } from '../../ir/printer';
import { elementBits, i1, isScalable, isScalar, laneCount, memberType, type Type, withElement } from '../../ir/types';
import type { Instruction } from '../../ir/values';

type Problem = string | undefined;
type Kind = 'int' | 'float' | 'pointer';

const plurals: Record<Kind, string> = { int: 'integers', float: 'floating-point numbers', pointer: 'pointers' };

const laneKind = (type: Type): Type['kind'] => (type.kind === 'vector' ? type.element.kind : type.kind);

function hasSameShape(a: Type, b: Type): boolean {
  return (
    (a.kind === 'vector') === (b.kind === 'vector') && laneCount(a) === laneCount(b) && isScalable(a) === isScalable(b)
  );
}

function needsKind(opcode: string, type: Type, kind: Kind): Problem {
  return laneKind(type) === kind ? undefined : `'${opcode}' works on ${plurals[kind]}, not on ${type.text}.`;
}

function needsType(role: string, actual: Type | undefined, expected: Type): Problem {
  return actual === expected ? undefined : `${role} must be ${expected.text}, not ${actual?.text ?? 'missing'}.`;
}

function needsPointer(role: string, { type }: { readonly type: Type }): Problem {
  return type.kind === 'pointer' ? undefined : `${role} must be a pointer, not ${type.text}.`;
}

function needsInteger(role: string, { type }: { readonly type: Type }): Problem {
  return type.kind === 'int' ? undefined : `${role} must be an integer, not ${type.text}.`;
}

function needsSize(type: Type | undefined): Problem {
  let inner = type;
  while (inner?.kind === 'array') inner = inner.element;
  const isUnsized =
    !inner || inner.kind === 'void' || inner.kind === 'function' || (inner.kind === 'struct' && inner.opaque);
  return isUnsized ? `${type?.text} has no size.` : undefined;
}

export function typeProblem(instruction: Instruction): Problem {
  return operationProblem(instruction) ?? constantsProblem(instruction);
}

function operationProblem(instruction: Instruction): Problem {
  const { opcode, operands, type } = instruction;
  const [first, second, third] = operands;
  switch (opcode) {
    case 'load':
      return needsPointer('The address', first) ?? needsSize(type) ?? alignProblem(instruction);
    case 'store':
      return needsPointer('The address', second) ?? needsSize(first.type) ?? alignProblem(instruction);
    case 'alloca':
      return (
        (first && needsInteger('The count', first)) ?? needsSize(instruction.elementType) ?? alignProblem(instruction)
      );
    case 'cmpxchg':
      return (
        needsPointer('The address', first) ??
        needsType('The new value', third.type, second.type) ??
        (second.type.kind === 'pointer' ? undefined : needsInteger('The value', second))
      );
    case 'atomicrmw':
      return needsPointer('The address', first) ?? atomicUpdateProblem(instruction);
    case 'va_arg':
    case 'indirectbr':
      return needsPointer('The operand', first);
    case 'getelementptr':
      return gepProblem(instruction);
    case 'icmp':
    case 'fcmp':
      return (
        (opcode === 'icmp' && laneKind(first.type) === 'pointer'
          ? undefined
          : needsKind(opcode, first.type, opcode === 'icmp' ? 'int' : 'float')) ??
        needsType('The second operand', second.type, first.type) ??
        needsType('The result', type, withElement(first.type, i1))
      );
    case 'select':
      return (
        needsType('The condition', first.type, first.type.kind === 'vector' ? withElement(type, i1) : i1) ??
        needsType('The first choice', second.type, type) ??
        needsType('The second choice', third.type, type)
      );
    case 'phi':
    case 'freeze':
      return needsType('Each value', (operands.find((value) => value.type !== type) ?? instruction).type, type);
    case 'fneg':
      return needsKind(opcode, type, 'float') ?? needsType('The operand', first.type, type);
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return vectorProblem(instruction);
    case 'extractvalue':
      return needsType('The member', memberType(first.type, instruction.indices), type);
    case 'insertvalue':
      return needsType('The inserted value', second.type, memberType(type, instruction.indices) ?? type);
    case 'call':
    case 'invoke':
    case 'callbr':
      return callProblem(instruction);
    case 'ret': {
      const { name, signature } = instruction.block.parent;
      const given = first?.type.text ?? 'void';
      return given === signature.result.text ? undefined : `@${name} returns ${signature.result.text}, not ${given}.`;
    }
    case 'br':
      return first && needsType('The condition', first.type, i1);
    case 'switch':
      return needsInteger('The condition', first) ?? casesProblem(instruction);
    default:
      return arithmeticProblem(instruction);
  }
}

function arithmeticProblem({ opcode, operands, type }: Instruction | ConstantExpression): Problem {
  if (isCast(opcode)) return castProblem(opcode, operands[0].type, type);
  if (!isIntBinary(opcode) && !isFloatBinary(opcode)) return undefined;
  return (
    needsKind(opcode, type, isIntBinary(opcode) ? 'int' : 'float') ??
    needsType('The first operand', operands[0].type, type) ??
    needsType('The second operand', operands[1].type, type)
  );
}

function constantsProblem({ operands }: Instruction): Problem {
  let problem: Problem;
  for (const operand of operands) if (operand.kind === 'expression') problem ??= expressionProblem(operand);
  return problem;
}

function expressionProblem(expression: ConstantExpression): Problem {
  let problem: Problem;
  containsConstant(expression, (constant) => {
    if (constant.kind === 'expression') problem ??= arithmeticProblem(constant);
    return false;
  });
  return problem;
}

function alignProblem({ align }: Instruction): Problem {
  return nextPowerOfTwo(align) === align ? undefined : `An alignment is a power of two, not ${align}.`;
}

function atomicUpdateProblem({ atomic, type }: Instruction): Problem {
  const operation = atomic?.operation ?? '';
  if (operation === 'xchg')
    return isScalar(type) ? undefined : `'atomicrmw xchg' works on scalars, not on ${type.text}.`;
  if (operation[0] === 'f') return needsKind(`atomicrmw ${operation}`, type, 'float');
  return needsInteger('The value', { type });
}

function gepProblem({ operands, type, elementType }: Instruction): Problem {
  const misshapen = operands.find((operand) => operand.type.kind === 'vector' && !hasSameShape(operand.type, type));
  if (misshapen) return `The vector operands must have the same number of lanes, and ${misshapen.type.text} does not.`;
  const index = operands.find((operand, position) => position > 0 && laneKind(operand.type) !== 'int');
  if (index) return `An index is an integer, not ${index.type.text}.`;
  return (
    needsKind('getelementptr', operands[0].type, 'pointer') ??
    (operands.length > 1 ? needsSize(elementType) : undefined)
  );
}

const castKinds: Record<Exclude<CastOpcode, 'bitcast'>, readonly [from: Kind, to: Kind, growth?: 1 | -1]> = {
  trunc: ['int', 'int', -1],
  zext: ['int', 'int', 1],
  sext: ['int', 'int', 1],
  fptrunc: ['float', 'float', -1],
  fpext: ['float', 'float', 1],
  fptoui: ['float', 'int'],
  fptosi: ['float', 'int'],
  uitofp: ['int', 'float'],
  sitofp: ['int', 'float'],
  ptrtoint: ['pointer', 'int'],
  ptrtoaddr: ['pointer', 'int'],
  inttoptr: ['int', 'pointer'],
  addrspacecast: ['pointer', 'pointer'],
};

function castProblem(opcode: CastOpcode, from: Type, to: Type): Problem {
  const reason = opcode === 'bitcast' ? bitcastReason(from, to) : conversionReason(opcode, from, to);
  return reason && `'${opcode}' cannot turn ${from.text} into ${to.text}: ${reason}.`;
}

function conversionReason(opcode: keyof typeof castKinds, from: Type, to: Type): Problem {
  const [fromKind, toKind, growth] = castKinds[opcode];
  if (laneKind(from) !== fromKind || laneKind(to) !== toKind)
    return `it takes ${plurals[fromKind]} and gives ${plurals[toKind]}`;
  if (!hasSameShape(from, to)) return 'the number of lanes must stay the same';
  if (!growth || Math.sign(elementBits(to) - elementBits(from)) === growth) return undefined;
  return `the result must be ${growth > 0 ? 'wider' : 'narrower'}`;
}

function bitcastReason(from: Type, to: Type): Problem {
  const types = [from, to];
  if (types.some((type) => type.kind === 'opaque')) return undefined;
  if (!types.every((type) => isScalar(type) || type.kind === 'vector')) return 'it works on scalars and vectors only';
  if (types.some((type) => laneKind(type) === 'pointer')) {
    const isSame = laneKind(from) === laneKind(to) && laneCount(from) === laneCount(to);
    return isSame ? undefined : "between pointers and numbers, use 'ptrtoint' or 'inttoptr'";
  }
  const [fromBits, toBits] = types.map((type) => elementBits(type) * laneCount(type));
  if (isScalable(from) !== isScalable(to)) return 'only one of them is scalable';
  return fromBits === toBits ? undefined : `they have ${fromBits} and ${toBits} bits`;
}

function vectorProblem({ opcode, operands, type, indices }: Instruction): Problem {
  const [source, second, third] = operands;
  const vector = source.type;
  if (vector.kind !== 'vector') return `'${opcode}' needs a vector, not ${vector.text}.`;
  if (opcode === 'extractelement')
    return needsInteger('The lane', second) ?? needsType('The result', type, vector.element);
  if (opcode === 'insertelement') {
    return (
      needsType('The inserted value', second.type, vector.element) ??
      needsInteger('The lane', third) ??
      needsType('The result', type, vector)
    );
  }
  const stray = indices.find((index) => index >= 2 * vector.lanes || index < -1);
  if (stray !== undefined)
    return `The mask picks lane ${stray}, but the sources have only ${2 * vector.lanes} lanes in all.`;
  if (type.kind !== 'vector' || type.lanes !== indices.length || type.element !== vector.element) {
    return `A mask of ${indices.length} lane${indices.length === 1 ? '' : 's'} does not give ${type.text}.`;
  }
  return needsType('The second source', second.type, vector);
}

function callProblem(call: Instruction): Problem {
  if (!call.call) return 'This call has no signature.';
  const { parameters, variadic, result, text } = call.call.type;
  const { args } = call;
  if (variadic ? args.length < parameters.length : args.length !== parameters.length) {
    return `'${text}' takes ${parameters.length} arguments, not ${args.length}.`;
  }
  const wrong = parameters.findIndex((parameter, index) => parameter !== args[index].type);
  if (wrong >= 0) return needsType(`Argument ${wrong + 1}`, args[wrong].type, parameters[wrong]);
  return needsPointer('The callee', call.callee) ?? needsType('The result', call.type, result);
}

function casesProblem({ operands, targets }: Instruction): Problem {
  if (operands.length !== targets.length) return 'This switch has a different number of cases and labels.';
  const seen = new Set<bigint>();
  for (const value of operands.slice(1)) {
    if (value.kind !== 'int') return `A case is an integer constant, not ${nameOf(value)}.`;
    if (value.type !== operands[0].type) return needsType('Each case', value.type, operands[0].type);
    if (seen.has(value.bits)) return `This switch has the case ${nameOf(value)} twice.`;
    seen.add(value.bits);
  }
  return undefined;
}
