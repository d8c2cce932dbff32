/**
 * Alias scopes. An access lists the scopes that it is in under `!alias.scope`, and those that it keeps out of under
 * `!noalias`. A scope that has a declaration starts anew each time that runs; any other lasts for the whole call.
 */
import type { Builder } from './builder';
import type { IrFunction } from './function';
import { intrinsicName } from './intrinsics';
import { asNode, attach, attachment, type MetadataNode } from './metadata/node';
import { opaqueType, voidType } from './types';
import type { Instruction } from './values';

export const SCOPE_KINDS = ['alias.scope', 'noalias'] as const;
export type ScopeKind = (typeof SCOPE_KINDS)[number];

const DECLARATION = 'experimental.noalias.scope.decl';

const scopesIn = (list: MetadataNode | undefined): MetadataNode[] =>
  list?.operands.flatMap((operand) => asNode(operand) ?? []) ?? [];

export const scopesOf = (access: Instruction, kind: ScopeKind): MetadataNode[] => scopesIn(attachment(access, kind));

export function setScopes(access: Instruction, kind: ScopeKind, scopes: readonly MetadataNode[]): void {
  attach(access, kind, scopes.length > 0 ? access.block.parent.module.metadata.tuple(scopes) : undefined);
}

export const domainOf = (scope: MetadataNode): MetadataNode | undefined => asNode(scope.operands[1]);

export const isScopeDeclaration = (instruction: Instruction): boolean => intrinsicName(instruction) === DECLARATION;

export function declaredScopes({ operands: [list], block }: Instruction): MetadataNode[] {
  return list.kind === 'metadata' ? scopesIn(list.node ?? block.parent.module.metadata.get(list.text)) : [];
}

export function declareScope(scope: MetadataNode, b: Builder): void {
  const node = b.fn.module.metadata.tuple([scope]);
  b.intrinsic(DECLARATION, voidType, [{ kind: 'metadata', type: opaqueType('metadata'), text: '!{…}', node }]);
}

/**
 * For when the declarations among `instructions` are about to be copied or erased: nothing would then tell one run of
 * a scope from the next. Whole domains go, since an access in fewer scopes is one that more others keep out of.
 */
export function forgetScopes(instructions: readonly Instruction[]): void {
  const declarations = instructions.filter(isScopeDeclaration);
  if (declarations.length === 0) return;
  const domains = new Set(declarations.flatMap(declaredScopes).map(domainOf));
  for (const access of declarations[0].block.parent.filter(({ metadata }) => metadata.length > 0)) {
    for (const kind of SCOPE_KINDS) {
      const scopes = scopesOf(access, kind);
      const kept = scopes.filter((scope) => !domains.has(domainOf(scope)));
      if (kept.length < scopes.length) setScopes(access, kind, kept);
    }
  }
}

/** The declarations of scopes that can tell no two accesses apart, since none is in them or none keeps out of them. */
export function idleDeclarations(fn: IrFunction): Instruction[] {
  const declarations = fn.filter(isScopeDeclaration);
  if (declarations.length === 0) return [];
  const accesses = fn.filter(({ metadata }) => metadata.length > 0);
  const listed = SCOPE_KINDS.map((kind) => new Set(accesses.flatMap((access) => scopesOf(access, kind))));
  return declarations.filter((each) => !declaredScopes(each).some((scope) => listed.every((set) => set.has(scope))));
}
