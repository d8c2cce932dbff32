/**
 * What LLVM's verifier asks of the attachments that it knows. The reader leaves out one that breaks a rule, so passes
 * can rely on these shapes, and the printer leaves out one that no longer suits what a pass made of its instruction.
 */
import { signedValue } from '../constants';
import { elementOf, isScalar } from '../types';
import type { Instruction } from '../values';
import { asInteger, asNode, type Metadata, type MetadataNode } from './node';

interface Rule {
  /** Completes "It must be …". */
  readonly wanted: string;
  holds(node: MetadataNode, instruction: Instruction): boolean;
}

const isTuple = (node: MetadataNode | undefined): node is MetadataNode => node?.tag === '';
const accessesMemory = ({ opcode }: Instruction): boolean =>
  /^(load|store|call|invoke|va_arg|atomicrmw|cmpxchg)$/.test(opcode);
const givesPointer = ({ opcode, type }: Instruction): boolean => opcode === 'load' && type.kind === 'pointer';
const laneOf = ({ type }: Instruction) => (type.kind === 'vector' || isScalar(type) ? elementOf(type) : undefined);

/** A scope or a domain starts with itself or with a name, and may end with a description. */
function isIdentified(node: MetadataNode | undefined, links: number): node is MetadataNode {
  if (!isTuple(node) || node.operands.length <= links || node.operands.length > links + 2) return false;
  const [first] = node.operands;
  return (first === node || typeof first === 'string') && typeof (node.operands[links + 1] ?? '') === 'string';
}

function isScope(operand: Metadata): boolean {
  const scope = asNode(operand);
  return isIdentified(scope, 1) && isIdentified(asNode(scope.operands[1]), 0);
}

const scopeList: Rule = { wanted: 'a list of scopes', holds: (node) => isTuple(node) && node.operands.every(isScope) };

/** Far beyond real programs. It ends the walk through types that are written in a circle. */
const MAX_TYPE_DEPTH = 100;

/** Whether a scalar type leads up to a root. */
function isRooted(start: MetadataNode | undefined): boolean {
  let type = start;
  for (let depth = 0; isTuple(type) && depth < MAX_TYPE_DEPTH; depth++) {
    if (type.operands.length < 2) return depth > 0;
    type = asNode(type.operands[1]);
  }
  return false;
}

function isAccessTag({ operands: [base, access, offset], operands }: MetadataNode): boolean {
  // Before LLVM 3.4 an access named its type alone, which LLVM still reads.
  if (typeof base === 'string') return operands.length > 1 && isTuple(asNode(access));
  // The newer form of a type starts with its parent.
  const isSized = asNode(asNode(access)?.operands[0]) !== undefined;
  return isTuple(asNode(base)) && (isSized || isRooted(asNode(access))) && asInteger(offset) !== undefined;
}

function isRangeList({ operands }: MetadataNode, instruction: Instruction): boolean {
  const bounds = operands.map(asInteger);
  const isOrdered = (index: number): boolean => {
    const [previous, low, high] = [bounds[index - 1], bounds[index], bounds[index + 1]];
    return !!low && !!high && low !== high && (!previous || signedValue(previous) < signedValue(low));
  };
  return (
    /^(load|call|invoke)$/.test(instruction.opcode) &&
    bounds.length > 0 &&
    bounds.every((bound, index) => bound?.type === laneOf(instruction) && (index % 2 === 1 || isOrdered(index)))
  );
}

function isProfile({ operands: [name, ...rest] }: MetadataNode, { opcode, targets }: Instruction): boolean {
  if (name !== 'branch_weights') return typeof name === 'string' && rest.length > 0;
  const weights = rest[0] === 'expected' ? rest.slice(1) : rest;
  const ways = opcode === 'select' ? 2 : opcode === 'call' ? 1 : targets.length;
  return (
    weights.every(asInteger) && ways > 0 && (weights.length === ways || (opcode === 'invoke' && weights.length === 1))
  );
}

const byteCount: Rule = {
  wanted: 'one i64, on a load of a pointer',
  holds: ({ operands }, load) =>
    givesPointer(load) && operands.length === 1 && asInteger(operands[0])?.type.bits === 64,
};

const isAccessGroup = (node: MetadataNode | undefined): boolean => !!node?.isDistinct && node.operands.length === 0;

const rules = new Map<string, Rule>(
  Object.entries({
    'alias.scope': scopeList,
    noalias: scopeList,
    tbaa: {
      wanted: 'an access tag, on an access to memory',
      holds: (node, instruction) => accessesMemory(instruction) && isAccessTag(node),
    },
    range: { wanted: 'rising pairs of bounds of the type that is loaded or returned', holds: isRangeList },
    prof: { wanted: 'a profile with one weight for each way', holds: isProfile },
    nonnull: {
      wanted: 'empty, on a load of a pointer',
      holds: ({ operands }, load) => givesPointer(load) && operands.length === 0,
    },
    align: {
      wanted: 'a power of two, on a load of a pointer',
      holds: (node, load) =>
        byteCount.holds(node, load) && /^10*$/.test(asInteger(node.operands[0])?.bits.toString(2) ?? ''),
    },
    dereferenceable: byteCount,
    dereferenceable_or_null: byteCount,
    fpmath: {
      wanted: 'one number, on a floating-point result',
      holds: ({ operands }, instruction) => operands.length === 1 && laneOf(instruction)?.kind === 'float',
    },
    'llvm.access.group': {
      wanted: 'an empty distinct node, or a list of them',
      holds: (node) => isAccessGroup(node) || node.operands.map(asNode).every(isAccessGroup),
    },
    'llvm.loop': { wanted: 'a tuple', holds: isTuple },
    DIAssignID: {
      wanted: 'a DIAssignID, on an alloca or a write to memory',
      holds: ({ tag }, { opcode }) => tag === 'DIAssignID' && /^(alloca|store|call)$/.test(opcode),
    },
  } satisfies Record<string, Rule>),
);

/** What `!kind node` would have to be to stand on this instruction, or undefined if it may. */
export function unmetRule(kind: string, node: MetadataNode, instruction: Instruction): string | undefined {
  const rule = rules.get(kind);
  return !rule || rule.holds(node, instruction) ? undefined : rule.wanted;
}
