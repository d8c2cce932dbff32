/** Whether alias scopes keep two accesses apart. */

import { declaredScopes, domainOf, isScopeDeclaration, scopesOf } from '../ir/alias-scopes';
import { mayNotReturn } from '../ir/effects';
import type { IrFunction } from '../ir/function';
import { appended } from '../ir/lists';
import type { MetadataNode } from '../ir/metadata/node';
import type { Instruction, Value } from '../ir/values';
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
    const isAvoided = (scope: MetadataNode) =>
      avoided.includes(scope) && this.lasts(scope, [outsider, insider], within);
    return scopes.some((one) => scopes.every((scope) => domainOf(scope) !== domainOf(one) || isAvoided(scope)));
  }

  /** Whether the scope cannot start anew between the two accesses, or it makes no difference if it does. */
  private lasts(scope: MetadataNode, accesses: readonly Instruction[], within: Loop | undefined): boolean {
    this.declarations ??= this.findDeclarations();
    const declarations = this.declarations.get(scope) ?? [];
    if (declarations.length > 1) return false;
    return declarations.every(({ call, mayRepeat }) => {
      if (!mayRepeat || !within || !call.parent) return !mayRepeat;
      return !within.contains(call.parent) || isRenewedAlike(call, accesses, within);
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

const MAX_DISTANCE = 128;

function isFixedIn(loop: Loop, pointer: Value): boolean {
  if (pointer.kind !== 'instruction' || !loop.contains(pointer.block)) return true;
  return pointer.opcode === 'getelementptr' && pointer.operands.every((operand) => isFixedIn(loop, operand));
}

/**
 * Whether every trip that declares the scope goes on to both accesses, and one of them always has the same address.
 * The other then misses that address in each trip, and so in all.
 */
function isRenewedAlike(declaration: Instruction, accesses: readonly Instruction[], loop: Loop): boolean {
  if (!accesses.some(({ operands }) => isFixedIn(loop, operands[operands.length - 1]))) return false;
  const ahead = new Set(accesses);
  let next = declaration.next;
  for (let distance = 0; next && distance < MAX_DISTANCE && !mayNotReturn(next); distance++, next = next.next) {
    if (ahead.delete(next) && ahead.size === 0) return true;
  }
  return false;
}
