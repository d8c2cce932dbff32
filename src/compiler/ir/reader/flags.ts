import { FAST_MATH_FLAGS, Flag, floatPredicates, intPredicates, type Opcode, type Predicate } from '../opcodes';
import type { Reader } from './reader';

const flagWords = new Map<string, number>(Object.entries({ ...Flag, fast: FAST_MATH_FLAGS }));
const WRAP = Flag.nuw | Flag.nsw;

const allowedFlags = new Map<Opcode, number>();
for (const [flags, opcodes] of [
  [WRAP, ['add', 'sub', 'mul', 'shl', 'trunc']],
  [Flag.exact, ['udiv', 'sdiv', 'lshr', 'ashr']],
  [Flag.disjoint, ['or']],
  [Flag.nneg, ['zext', 'uitofp']],
  [Flag.samesign, ['icmp']],
  [Flag.inbounds | Flag.nusw | Flag.nuw, ['getelementptr']],
  [Flag.volatile, ['load', 'store', 'cmpxchg', 'atomicrmw']],
  [FAST_MATH_FLAGS, ['fadd', 'fsub', 'fmul', 'fdiv', 'frem', 'fneg', 'fcmp', 'fptrunc', 'fpext']],
  [FAST_MATH_FLAGS, ['select', 'phi', 'call']],
] as const) {
  for (const opcode of opcodes) allowedFlags.set(opcode, flags);
}

export function readFlags(reader: Reader, opcode: Opcode): number {
  let flags = 0;
  while (reader.at('word')) {
    const flag = flagWords.get(reader.text);
    if (flag === undefined) break;
    if ((flag & (allowedFlags.get(opcode) ?? 0)) === 0) reader.fail(`'${reader.text}' is not a flag of '${opcode}'.`);
    flags |= flag;
    reader.next();
  }
  return flags;
}

export function readPredicate(reader: Reader, opcode: Opcode): Predicate {
  const predicates: readonly Predicate[] = opcode === 'icmp' ? intPredicates : floatPredicates;
  return reader.acceptOneOf(predicates) ?? reader.expected(`a predicate (${predicates.join(', ')})`);
}
