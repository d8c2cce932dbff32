/** Which two accesses of one run are promised not to overlap. The interpreter and the prover both ask here. */
import { areTagsApart } from '../../analysis/type-aliasing';
import { domainOf, scopesOf } from '../../ir/alias-scopes';
import { hasAttribute } from '../../ir/attributes';
import { attachment, type MetadataNode } from '../../ir/metadata/node';
import type { Argument, Instruction } from '../../ir/values';

/** One call's use of a pointer argument. */
export interface Loan {
  readonly argument: Argument;
}

export const isExclusive = ({ argument }: Loan): boolean => hasAttribute(argument.attributes, 'noalias');

/** One call's alias scopes. A scope's entry changes each time that it is declared. */
export interface ScopeRuns {
  readonly call: object;
  readonly runs: ReadonlyMap<MetadataNode, object>;
}

export const newScopeRuns = (): ScopeRuns => ({ call: {}, runs: new Map() });

export const withScopesBegun = ({ call, runs }: ScopeRuns, scopes: readonly MetadataNode[]): ScopeRuns => ({
  call,
  runs: new Map([...runs, ...scopes.map((scope) => [scope, {}] as const)]),
});

export interface AccessContext {
  readonly instruction: Instruction;
  readonly isWrite: boolean;
  /** In a copy of a struct, the type of the field that it reaches. */
  readonly fieldTag?: MetadataNode;
  /** The loans of the calls that are under way. */
  readonly open: readonly Loan[];
  /** The loans that its pointer comes from, if that is known. */
  readonly basedOn: readonly Loan[] | undefined;
  readonly scopes: ScopeRuns;
}

function keepsOut(outsider: AccessContext, insider: AccessContext): boolean {
  if (outsider.scopes.call !== insider.scopes.call) return false;
  const avoided = scopesOf(outsider.instruction, 'noalias');
  const scopes = scopesOf(insider.instruction, 'alias.scope');
  const isAvoided = (scope: MetadataNode) =>
    avoided.includes(scope) && outsider.scopes.runs.get(scope) === insider.scopes.runs.get(scope);
  return scopes.some((one) => scopes.every((scope) => domainOf(scope) !== domainOf(one) || isAvoided(scope)));
}

const tagOf = ({ instruction, fieldTag }: AccessContext) => fieldTag ?? attachment(instruction, 'tbaa');

/** What makes it undefined behaviour for the two to overlap: a loan, their types or their scopes. */
export function promiseBetween(a: AccessContext, b: AccessContext): Loan | 'types' | 'scopes' | undefined {
  if (!a.isWrite && !b.isWrite) return undefined;
  const isBroken = (loan: Loan) =>
    isExclusive(loan) && b.open.includes(loan) && a.basedOn?.includes(loan) !== b.basedOn?.includes(loan);
  const loan = a.basedOn && b.basedOn && a.open.find(isBroken);
  if (loan) return loan;
  if (areTagsApart(tagOf(a), tagOf(b))) return 'types';
  return keepsOut(a, b) || keepsOut(b, a) ? 'scopes' : undefined;
}
