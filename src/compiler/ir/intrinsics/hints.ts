/** Intrinsics that only inform the optimiser, and but for `prefetch` leave no code; and traps, and the type ids of exceptions. */
import { booleanConstant, intConstant, isConstant, isZero, poison } from '../constants';
import { isGlobal } from '../module';
import { type IntType, voidType } from '../types';
import { family, hidden, type Intrinsic, opaque, pure, records, writesArguments } from './record';

const touchesArguments = { ...writesArguments, reads: true };

export const hintIntrinsics = (): Intrinsic[] => [
  ...family(
    { signature: 'void ...', isHint: true, effects: hidden, portable: () => undefined },
    {
      'sideeffect prefetch pseudoprobe fake.use {var,codeview}.annotation': {},
      'experimental.noalias.scope.decl': { promise: 'per-call' },
      assume: { signature: 'void i1', promise: 'always' },
      donothing: { effects: pure },
      'lifetime.start': { signature: 'void ptr*', effects: writesArguments, lifetime: 'start' },
      'lifetime.end': { signature: 'void ptr*', effects: writesArguments, lifetime: 'end' },
      'invariant.end': { effects: touchesArguments },
      va_end: { signature: 'void ptr*', effects: opaque },
    },
  ),
  ...family(
    { signature: 'T* T ...', isHint: true, movesBits: true, portable: (_, call) => call.operands[0] },
    {
      'expect expect.with.probability': { signature: 'T* T T ...: ints', onIntegers: (_, a) => a },
      'ssa.copy arithmetic.fence strip.invariant.group': {},
      'annotation ptr.annotation launder.invariant.group': { effects: hidden },
      // The variable already stands for the running thread's address. As a value, it is found here and not at every use.
      'threadlocal.address': { signature: 'ptr* ptr', portable: (b, call) => b.freeze(call.operands[0]) },
    },
  ),
  ...family(
    { signature: 'i1 any', isHint: true },
    {
      'allow.{runtime,ubsan}.check': { effects: hidden, portable: () => booleanConstant(true) },
      'invariant.start': {
        signature: 'ptr i64 ptr*',
        effects: touchesArguments,
        portable: (_, call) => poison(call.type),
      },
      'is.constant': {
        signature: 'i1 any*',
        isLoose: true,
        portable: (_, { operands: [value] }) =>
          booleanConstant(isConstant(value) && !isGlobal(value) && value.kind !== 'expression'),
      },
      // "Unknown" is always an allowed answer: 0 for a lower bound, and all ones for an upper one.
      objectsize: {
        signature: 'int* ptr* i1 ...',
        isLoose: true,
        portable: (_, call) => intConstant(call.type as IntType, isZero(call.operands[1]) ? -1 : 0),
      },
    },
  ),
  // Its number means something only in the function that it ends up in, so the interpreter has none to give.
  ...records('eh.typeid.for', { signature: 'i32 ptr*', effects: { ...pure, speculatable: false }, isLegal: true }),
  ...family(
    { signature: 'void', effects: { ...hidden, returns: false }, portable: (b) => b.intrinsic('trap', voidType, []) },
    {
      trap: { isLegal: true, portable: undefined },
      debugtrap: {},
      ubsantrap: { signature: 'void i8' },
    },
  ),
];
