/**
 * An order of a module's functions in which callees come first.
 *
 * Simplifying can make a direct call out of any function that the caller names, or can read from a constant, so all of
 * those count as its callees. A cycle is cut at places that depend on its members alone. Whatever is worked out in this
 * order therefore depends only on what a function mentions, and not on which function was asked about first.
 */
import type { IrFunction } from '../ir/function';
import { mentionsOf } from '../ir/mentions';
import { cachedByModule, type GlobalValue, type Module } from '../ir/module';

/** Each node that `root` leads to, after those that it leads to but for cycles. `enter` may refuse a node. */
export function postOrder<T>(root: T, successorsOf: (node: T) => readonly T[], enter: (node: T) => boolean): T[] {
  const order: T[] = [];
  const open = (node: T) => ({ node, rest: successorsOf(node).values() });
  const path = enter(root) ? [open(root)] : [];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) order.push(top.node);
    if (done) path.pop();
    else if (enter(value)) path.push(open(value));
  }
  return order;
}

/** An `enter` that accepts each node of `nodes` once. */
const once = <T>(nodes: Iterable<T>) => {
  const left = new Set(nodes);
  return (node: T) => left.delete(node);
};

export class CallGraph {
  /** By name, since passes work on copies. */
  private readonly ranks = new Map<string, number>();
  private readonly cyclic = new Set<string>();

  /** After Kosaraju. */
  constructor({ globals }: Module) {
    const isFollowed = (global: GlobalValue) => global.kind !== 'variable' || global.isConstant;
    const names = [...globals.values()].filter(isFollowed).map(({ name }) => name);
    const callees = new Map(names.map((name) => [name, [...mentionsOf(globals.get(name) as GlobalValue).keys()]]));
    const callers = new Map(names.map((name) => [name, [] as string[]]));
    for (const [name, own] of callees) for (const callee of own) callers.get(callee)?.push(name);
    const calleesOf = (name: string) => callees.get(name) ?? [];
    const callersOf = (name: string) => callers.get(name) ?? [];

    const [isNew, isUnplaced] = [once(names), once(names)];
    for (const name of names.flatMap((root) => postOrder(root, callersOf, isNew)).reverse()) {
      const cycle = postOrder(name, calleesOf, isUnplaced).sort();
      for (const member of postOrder(cycle[0], calleesOf, once(cycle))) {
        this.ranks.set(member, this.ranks.size);
        if (cycle.length > 1 || calleesOf(member).includes(member)) this.cyclic.add(member);
      }
    }
  }

  /** For a function that `caller` calls: false if the call closes a cycle. */
  isBelow(callee: IrFunction, caller: IrFunction): boolean {
    return (this.ranks.get(callee.name) ?? -1) < (this.ranks.get(caller.name) ?? -1);
  }

  isInCycle({ name }: IrFunction): boolean {
    return this.cyclic.has(name);
  }

  /** `root` and the definitions that it calls, callees first. The walk goes only through those that are `wanted`. */
  bottomUp(root: IrFunction, wanted: (fn: IrFunction) => boolean): IrFunction[] {
    const seen = new Set<IrFunction>();
    const calleesOf = (caller: IrFunction) =>
      caller
        .filter(({ call }) => call !== undefined)
        .flatMap(({ callee }) =>
          callee.kind === 'function' && !callee.isDeclaration && this.isBelow(callee, caller) ? callee : [],
        );
    return postOrder(root, calleesOf, (fn) => !seen.has(fn) && wanted(fn) && !!seen.add(fn));
  }
}

export const callGraphOf = cachedByModule((module) => new CallGraph(module));
