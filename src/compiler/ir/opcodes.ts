export const intBinaryOpcodes = [
  'add',
  'sub',
  'mul',
  'udiv',
  'sdiv',
  'urem',
  'srem',
  'shl',
  'lshr',
  'ashr',
  'and',
  'or',
  'xor',
] as const;
export const floatBinaryOpcodes = ['fadd', 'fsub', 'fmul', 'fdiv', 'frem'] as const;
export const castOpcodes = [
  'trunc',
  'zext',
  'sext',
  'fptrunc',
  'fpext',
  'fptoui',
  'fptosi',
  'uitofp',
  'sitofp',
  'ptrtoint',
  'ptrtoaddr',
  'inttoptr',
  'bitcast',
  'addrspacecast',
] as const;

export type IntBinaryOpcode = (typeof intBinaryOpcodes)[number];
export type FloatBinaryOpcode = (typeof floatBinaryOpcodes)[number];
export type BinaryOpcode = IntBinaryOpcode | FloatBinaryOpcode;
export type CastOpcode = (typeof castOpcodes)[number];
export type TerminatorOpcode =
  | 'ret'
  | 'br'
  | 'switch'
  | 'indirectbr'
  | 'unreachable'
  | 'invoke'
  | 'callbr'
  | 'resume'
  | 'catchswitch'
  | 'catchret'
  | 'cleanupret';

/**
 * Operands come in the order of the text, and labels are `targets`, not operands. So:
 *
 *   br        [] or [condition]; targets [to] or [ifTrue, ifFalse]
 *   switch    [value, case1, …]; targets [default, target1, …]
 *   call      the arguments, then the callee; likewise invoke and callbr
 *   store     [value, pointer]
 *   alloca    [] or [count]
 *   phi       one operand for each distinct predecessor, beside `incoming`
 *   shufflevector  [left, right]; the mask is `indices`
 */
export type Opcode =
  | BinaryOpcode
  | CastOpcode
  | TerminatorOpcode
  | 'fneg'
  | 'icmp'
  | 'fcmp'
  | 'select'
  | 'freeze'
  | 'phi'
  | 'call'
  | 'alloca'
  | 'load'
  | 'store'
  | 'getelementptr'
  | 'fence'
  | 'cmpxchg'
  | 'atomicrmw'
  | 'va_arg'
  | 'extractelement'
  | 'insertelement'
  | 'shufflevector'
  | 'extractvalue'
  | 'insertvalue'
  | 'landingpad'
  | 'catchpad'
  | 'cleanuppad';

export function isIntBinary(opcode: string): opcode is IntBinaryOpcode {
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'shl':
    case 'lshr':
    case 'ashr':
    case 'and':
    case 'or':
    case 'xor':
      return true;
    default:
      return isDivision(opcode);
  }
}

export function isDivision(opcode: string): opcode is 'udiv' | 'sdiv' | 'urem' | 'srem' {
  return opcode === 'udiv' || opcode === 'sdiv' || opcode === 'urem' || opcode === 'srem';
}

export function isFloatBinary(opcode: string): opcode is FloatBinaryOpcode {
  return opcode === 'fadd' || opcode === 'fsub' || opcode === 'fmul' || opcode === 'fdiv' || opcode === 'frem';
}

export function isBinary(opcode: string): opcode is BinaryOpcode {
  return isIntBinary(opcode) || isFloatBinary(opcode);
}

export function isCommutative(opcode: string): boolean {
  return (
    opcode === 'add' ||
    opcode === 'mul' ||
    opcode === 'and' ||
    opcode === 'or' ||
    opcode === 'xor' ||
    opcode === 'fadd' ||
    opcode === 'fmul'
  );
}

const casts: ReadonlySet<string> = new Set(castOpcodes);

export function isCast(opcode: string): opcode is CastOpcode {
  return casts.has(opcode);
}

export function isTerminator(opcode: string): opcode is TerminatorOpcode {
  switch (opcode) {
    case 'br':
    case 'ret':
    case 'switch':
    case 'indirectbr':
    case 'unreachable':
    case 'invoke':
    case 'callbr':
    case 'resume':
    case 'catchswitch':
    case 'catchret':
    case 'cleanupret':
      return true;
    default:
      return false;
  }
}

export function isExceptionPad(opcode: string): boolean {
  return opcode === 'landingpad' || opcode === 'catchpad' || opcode === 'cleanuppad' || opcode === 'catchswitch';
}

/** Windows' form of exception handling, where each handler is a little function of its own. */
export function isFunclet(opcode: string): boolean {
  return (isExceptionPad(opcode) && opcode !== 'landingpad') || opcode === 'catchret' || opcode === 'cleanupret';
}

export function isExceptionHandling(opcode: string): boolean {
  return opcode === 'invoke' || opcode === 'landingpad' || opcode === 'resume' || isFunclet(opcode);
}

export const intPredicates = ['eq', 'ne', 'ugt', 'uge', 'ult', 'ule', 'sgt', 'sge', 'slt', 'sle'] as const;
export const floatPredicates = [
  'false',
  'oeq',
  'ogt',
  'oge',
  'olt',
  'ole',
  'one',
  'ord',
  'uno',
  'ueq',
  'ugt',
  'uge',
  'ult',
  'ule',
  'une',
  'true',
] as const;

export type IntPredicate = (typeof intPredicates)[number];
export type FloatPredicate = (typeof floatPredicates)[number];
export type Predicate = IntPredicate | FloatPredicate;

const intInverses: Record<IntPredicate, IntPredicate> = {
  eq: 'ne',
  ne: 'eq',
  ugt: 'ule',
  uge: 'ult',
  ult: 'uge',
  ule: 'ugt',
  sgt: 'sle',
  sge: 'slt',
  slt: 'sge',
  sle: 'sgt',
};

export function invertIntPredicate(predicate: IntPredicate): IntPredicate {
  return intInverses[predicate];
}

/** The list is in the order of LLVM's encoding, where the inverse flips all four bits. */
export function invertFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  return floatPredicates[15 - floatPredicates.indexOf(predicate)];
}

const swapped: Partial<Record<Predicate, Predicate>> = {
  ugt: 'ult',
  uge: 'ule',
  ult: 'ugt',
  ule: 'uge',
  sgt: 'slt',
  sge: 'sle',
  slt: 'sgt',
  sle: 'sge',
  ogt: 'olt',
  oge: 'ole',
  olt: 'ogt',
  ole: 'oge',
};

/** The predicate that gives the same answer with the operands exchanged. */
export function swapPredicate<P extends Predicate>(predicate: P): P {
  return (swapped[predicate] ?? predicate) as P;
}

export function isSignedPredicate(predicate: IntPredicate): boolean {
  return predicate[0] === 's';
}

/** Bits of `Instruction.flags`. `inbounds` implies `nusw` without setting it. */
export const Flag = {
  nuw: 1 << 0,
  nsw: 1 << 1,
  exact: 1 << 2,
  disjoint: 1 << 3,
  nneg: 1 << 4,
  samesign: 1 << 5,
  inbounds: 1 << 6,
  nusw: 1 << 7,
  nnan: 1 << 8,
  ninf: 1 << 9,
  nsz: 1 << 10,
  arcp: 1 << 11,
  contract: 1 << 12,
  afn: 1 << 13,
  reassoc: 1 << 14,
  volatile: 1 << 15,
} as const;

export const FAST_MATH_FLAGS = Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp | Flag.contract | Flag.afn | Flag.reassoc;

/** The flags that make a result poison when their promise is broken. */
export const POISON_FLAGS =
  Flag.nuw |
  Flag.nsw |
  Flag.exact |
  Flag.disjoint |
  Flag.nneg |
  Flag.samesign |
  Flag.inbounds |
  Flag.nusw |
  Flag.nnan |
  Flag.ninf;

export type AtomicOrdering = 'unordered' | 'monotonic' | 'acquire' | 'release' | 'acq_rel' | 'seq_cst';
