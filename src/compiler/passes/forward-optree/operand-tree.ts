/** Decides whether a statement can compute a value for itself, and how. Nothing here changes the function. */
import type { Expr } from '../../analysis/induction';
import {
  type Element,
  elementName,
  KnownContent,
  type Scop,
  type Statement,
  startOf,
  type UseKind,
  type Whereabouts,
} from '../../analysis/scop';
import { isSpeculatable } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { mention } from '../../ir/printer';
import type { Instruction, Value } from '../../ir/values';
import { suggestNoalias } from '../loops/suggest-noalias';
import type { Suggestion } from '../pass';

/** A value that occurs twice in a tree has one node. */
export type TreeNode =
  /** Usable as it is. */
  | { readonly action: 'leaf'; readonly value: Value; readonly use: UseKind }
  /** A synthesizable value whose loop has ended. */
  | { readonly action: 'rebuild'; readonly value: Instruction; readonly expr: Expr; readonly base: Value }
  | { readonly action: 'copy'; readonly value: Instruction; readonly operands: readonly TreeNode[] }
  /** `load` repeats a load, and `reload` fetches any other value from memory. */
  | {
      readonly action: 'load' | 'reload';
      readonly value: Instruction;
      readonly element: Element;
      readonly address: Address;
    };

/** A pointer that the program has, or else an expression for one. */
export type Address = { readonly pointer: Value } | { readonly expr: Expr };

export interface Refusal {
  readonly action: 'refuse';
  readonly at: Instruction;
  readonly code: string;
  /** A clause. */
  readonly reason: string;
  readonly suggestion?: Suggestion | undefined;
}

export interface ForwardingOptions {
  readonly knownContent: boolean;
  readonly normalizePhi: boolean;
  readonly onlyProfitable: boolean;
}

const MAX_TREE_SIZE = 64;

export class TreePlanner {
  private readonly content: KnownContent;

  constructor(
    private readonly scop: Scop,
    private readonly options: ForwardingOptions,
  ) {
    this.content = new KnownContent(scop.region, options.normalizePhi);
  }

  /** For a value that `target` reads from another statement. */
  plan(root: Instruction, target: Statement): TreeNode | Refusal {
    const nodes = new Map<Value, TreeNode>();
    let size = 0;
    const visit = (value: Value, user: Statement): TreeNode | Refusal => {
      const known = nodes.get(value);
      if (known) return known;
      if (++size > MAX_TREE_SIZE) return refuse(root, 'too-large', `its tree has more than ${MAX_TREE_SIZE} values`);
      const node = this.decide(value, user, target, visit);
      if (node.action !== 'refuse') nodes.set(value, node);
      return node;
    };
    return visit(root, target);
  }

  /** For a phi at the start of `target`. Undefined if no element holds it. */
  planPhi(phi: Instruction, target: Statement): TreeNode | undefined {
    const [element] = this.options.knownContent ? this.content.elementsOfPhi(phi) : [];
    const address = element && this.addressOf(element, target);
    return address && { action: 'reload', value: phi, element, address };
  }

  private decide(
    value: Value,
    user: Statement,
    target: Statement,
    visit: (value: Value, user: Statement) => TreeNode | Refusal,
  ): TreeNode | Refusal {
    const { scop } = this;
    const use = scop.classify(value, user);
    const owner = scop.statementOf(value);
    if (value.kind !== 'instruction' || !owner || use === 'hoisted') return { action: 'leaf', value, use };
    if (use === 'synthesizable') return this.synthesize(value, target);
    if (!isSpeculatable(value) || value.opcode === 'freeze') return this.fetch(value, target);
    const operands: TreeNode[] = [];
    for (const operand of value.operands) {
      const node = visit(operand, owner);
      if (node.action === 'refuse') return node;
      operands.push(node);
    }
    return { action: 'copy', value, operands };
  }

  private synthesize(value: Instruction, target: Statement): TreeNode | Refusal {
    const { region } = this.scop;
    const { evolution } = region;
    if (!evolution.hasLeftLoop(value, target.block)) return { action: 'leaf', value, use: 'synthesizable' };
    const expr = region.synthesize(value, target.block);
    const base = value.type.kind === 'pointer' ? evolution.baseOf(value, value.block) : value;
    if (expr) return { action: 'rebuild', value, expr, base };
    const loop = evolution.loops.loopOf(value.block);
    const obstacle = loop && evolution.tripCount(loop).obstacle;
    const reason = `the value that ${mention(value)} has when its loop ends is unknown`;
    return refuse(value, 'exit-value-unknown', obstacle ? `${reason}: ${obstacle.reason}` : reason);
  }

  /** What cannot be computed again can still be read from an element that holds it. */
  private fetch(value: Instruction, target: Statement): TreeNode | Refusal {
    const { options, scop } = this;
    const name = mention(value);
    const isLoad = value.opcode === 'load';
    if (!options.knownContent && isLoad) {
      const suggestion = { kind: 'option', option: 'known-content', value: true } as const;
      return refuse(value, 'reads-memory', `${name} reads memory, and known-content is off`, suggestion);
    }
    const point = startOf(target);
    const { elements, clobber, isTooFar } = options.knownContent ? this.content.find(value, point) : NOWHERE;
    for (const element of elements) {
      const address = this.addressOf(element, target);
      if (!address) continue;
      const cost = options.onlyProfitable ? this.extraCost(value, target) : undefined;
      if (!cost) return { action: isLoad ? 'load' : 'reload', value, element, address };
      const held = elementName(element.address, element.base, element.size, scop.region);
      const suggestion = { kind: 'option', option: 'only-profitable', value: false } as const;
      const holding = name === `\`${held}\`` ? `${name} is still in memory` : `${held} holds ${name}`;
      return refuse(value, 'unprofitable', `${holding}, but reading it there would ${cost}`, suggestion);
    }

    if (clobber) {
      const isCertain = scop.region.evolution.dominators.dominates(clobber.block, point.block);
      const [code, when] = isCertain ? ['write-between', 'in between'] : ['conditional-write', 'on some paths'];
      const reason = `this ${clobber.opcode} may overwrite the element that holds ${name} ${when}`;
      return refuse(clobber, code, reason, suggestNoalias(value, clobber));
    }
    if (isTooFar) return refuse(value, 'too-large', `too much code follows ${name} to know what memory holds`);
    if (elements.length > 0) {
      return refuse(value, 'exit-value-unknown', `the subscript that ${name} last had in its loop is unknown`);
    }
    if (value.opcode === 'phi') return refuse(value, 'phi', `${name} is a phi, whose value depends on the path taken`);
    const why = value.opcode === 'call' ? 'is a call that may have side effects' : 'cannot safely be computed twice';
    return refuse(value, 'side-effects', `${name} ${why}, and no array element is known to hold it`);
  }

  private addressOf({ pointer, address }: Element, target: Statement): Address | undefined {
    const { region } = this.scop;
    if (pointer && !region.evolution.hasLeftLoop(pointer, target.block)) return { pointer };
    if (!pointer && address.some((atom) => atom.kind === 'iteration' && !atom.loop.contains(target.block)))
      return undefined;
    const expr = pointer ? region.synthesize(pointer, target.block) : address;
    return expr && { expr };
  }

  /** How a load in `target` would be worse than keeping `value` in a register. */
  private extraCost(value: Instruction, { block }: Statement): string | undefined {
    const { loops, dominators } = this.scop.region.evolution;
    const loop = loops.loopOf(block);
    if (!loop) return undefined;
    if (!loop.contains(value.block)) return 'add a load to every iteration of an inner loop';
    const isConditional = (where: Block) => !loop.latches.every((latch) => dominators.dominates(where, latch));
    return isConditional(block) && !isConditional(value.block) ? 'need a mask in vector code' : undefined;
  }
}

const NOWHERE: Whereabouts = { elements: [] };

function refuse(at: Instruction, code: string, reason: string, suggestion?: Suggestion): Refusal {
  return { action: 'refuse', at, code, reason, suggestion };
}

/** Each node once, operands first. */
export function nodesOf(root: TreeNode, into = new Set<TreeNode>()): Set<TreeNode> {
  if (root.action === 'copy' && !into.has(root)) for (const operand of root.operands) nodesOf(operand, into);
  return into.add(root);
}
