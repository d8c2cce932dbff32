/** Intrinsics that only inform the optimiser, and leave no code. */
import { booleanConstant, intConstant, isConstant, isZero, poison } from '../../ir/constants';
import { isGlobal } from '../../ir/module';
import type { IntType } from '../../ir/types';
import { type Expansions, forEachName } from './expansion';

export const hintIntrinsics: Expansions = {
  ...forEachName(
    `assume lifetime.start lifetime.end invariant.end experimental.noalias.scope.decl sideeffect donothing prefetch
     pseudoprobe var.annotation codeview.annotation fake.use va_end`,
    () => () => undefined,
  ),
  ...forEachName(
    `expect expect.with.probability annotation ptr.annotation launder.invariant.group strip.invariant.group ssa.copy
     arithmetic.fence`,
    () => (_, call) => call.operands[0],
  ),
  ...forEachName('allow.runtime.check allow.ubsan.check', () => () => booleanConstant(true)),
  // The variable already stands for the running thread's address. As a value, it is found here and not at every use.
  'threadlocal.address': (b, { operands: [variable] }) => b.freeze(variable),
  'invariant.start': (_, call) => poison(call.type),
  'is.constant': (_, { operands: [value] }) =>
    booleanConstant(isConstant(value) && !isGlobal(value) && value.kind !== 'expression'),
  // "Unknown" is always an allowed answer: 0 for a lower bound, and all ones for an upper one.
  objectsize: (_, call) => intConstant(call.type as IntType, isZero(call.operands[1]) ? -1 : 0),
};
