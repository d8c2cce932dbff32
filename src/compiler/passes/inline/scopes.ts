/**
 * Keeps what a callee's `noalias` arguments and alias scopes promise, as scopes of the caller that start at the call.
 *
 * Only a callee with loops gets any. Others have used their promises in being simplified, and a declaration would
 * stand in the way of the caller's own loop.
 */
import { Aliasing, accessedPointer } from '../../analysis/aliasing';
import {
  declaredScopes,
  declareScope,
  domainOf,
  isScopeDeclaration,
  SCOPE_KINDS,
  type ScopeKind,
  scopesOf,
  setScopes,
} from '../../ir/alias-scopes';
import { Builder } from '../../ir/builder';
import type { CloneMap } from '../../ir/clone';
import { isSimpleAccess } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import type { MetadataNode } from '../../ir/metadata/node';
import type { Instruction, Value } from '../../ir/values';
import { noaliasParameters, summarise } from './policy';

/** `start` is just before the copy. The copy has no scopes yet. */
export function giveScopes(callee: IrFunction, map: CloneMap, start: Builder): void {
  if (!summarise(callee).hasLoop) return;
  const table = callee.module.metadata;
  /** Each copy has scopes of its own: by the callee's scope or parameter. Domains go by the callee's, or its own. */
  const scopes = new Map<MetadataNode | Value, MetadataNode>();
  const domains = new Map<MetadataNode | undefined, MetadataNode>();
  const scopeFor = (source: MetadataNode | Value): MetadataNode => {
    const old = source.kind === 'node' ? domainOf(source) : undefined;
    const domain = domains.get(old) ?? table.selfReferential([]);
    const scope = scopes.get(source) ?? table.selfReferential([domain]);
    domains.set(old, domain);
    scopes.set(source, scope);
    return scope;
  };

  const parameters: readonly Value[] = noaliasParameters(callee);
  const aliasing = new Aliasing(callee);
  const parametersOf = (access: Instruction, kind: ScopeKind): readonly Value[] => {
    const pointer = accessedPointer(access);
    if (kind === 'noalias') return parameters.filter((parameter) => aliasing.areDistinctObjects(pointer, parameter));
    const objects = aliasing.objectsOf(pointer);
    return objects?.every((object) => parameters.includes(object)) ? objects : [];
  };
  const copyOf = (original: Instruction) => map.values.get(original) as Instruction;
  for (const access of callee.filter(isSimpleAccess)) {
    for (const kind of SCOPE_KINDS)
      setScopes(copyOf(access), kind, [...scopesOf(access, kind), ...parametersOf(access, kind)].map(scopeFor));
  }

  const undeclared = new Set(scopes.values());
  for (const declaration of callee.filter(isScopeDeclaration)) {
    for (const scope of declaredScopes(declaration).flatMap((old) => scopes.get(old) ?? [])) {
      declareScope(scope, Builder.before(copyOf(declaration)));
      undeclared.delete(scope);
    }
  }
  for (const scope of undeclared) declareScope(scope, start);
}
