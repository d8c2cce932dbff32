/** Whether alias scopes keep two accesses apart. */
import { declaredScopes, domainOf, isScopeDeclaration, scopesOf } from '../ir/alias-scopes';
import type { IrFunction } from '../ir/function';
import { appended } from '../ir/lists';
import type { MetadataNode } from '../ir/metadata/node';
import type { Instruction } from '../ir/values';
import { type Loop, loopsOf } from './loops';

interface Declaration {
  readonly call: Instruction;
  readonly mayRepeat: boolean;
}

export class ScopeAliasing {
  private declarations: Map<MetadataNode, Declaration[]> | undefined;

  constructor(private readonly fn: IrFunction) {}

  /** With `within`, both accesses belong to one run of that loop. Without, they may run at any two moments. */
  areApart(a: Instruction, b: Instruction, within: Loop | undefined): boolean {
    return this.keepsOut(a, b, within) || this.keepsOut(b, a, within);
  }

  /** Whether, in some domain, `outsider` keeps out of every scope that `insider` is in. */
  private keepsOut(outsider: Instruction, insider: Instruction, within: Loop | undefined): boolean {
    const avoided = scopesOf(outsider, 'noalias');
    if (avoided.length === 0) return false;
    const scopes = scopesOf(insider, 'alias.scope');
    const isAvoided = (scope: MetadataNode) => avoided.includes(scope) && this.lasts(scope, within);
    return scopes.some((one) => scopes.every((scope) => domainOf(scope) !== domainOf(one) || isAvoided(scope)));
  }

  /** Whether the scope cannot start anew between the two accesses. */
  private lasts(scope: MetadataNode, within: Loop | undefined): boolean {
    this.declarations ??= this.findDeclarations();
    const declarations = this.declarations.get(scope) ?? [];
    if (declarations.length > 1) return false;
    return declarations.every(({ call: { parent }, mayRepeat }) => {
      return !mayRepeat || (within !== undefined && parent !== undefined && !within.contains(parent));
    });
  }

  private findDeclarations(): Map<MetadataNode, Declaration[]> {
    const declarations = new Map<MetadataNode, Declaration[]>();
    for (const call of this.fn.filter(isScopeDeclaration)) {
      const loops = loopsOf(this.fn);
      const mayRepeat = loops.irreducibleEdges.length > 0 || loops.loopOf(call.block) !== undefined;
      for (const scope of declaredScopes(call))
        declarations.set(scope, appended(declarations.get(scope), { call, mayRepeat }));
    }
    return declarations;
  }
}
