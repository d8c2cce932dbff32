/**
 * A `switch` becomes a search tree over its sorted cases. A leaf is a few comparisons, a test of one bit in a mask
 * for each destination, or a jump table: a `switch` in the one form that the legaliser accepts.
 */

import { maxValue } from '../../ir/arithmetic';
import { setWeights, weightsOf } from '../../ir/branch-weights';
import { Builder } from '../../ir/builder';
import { type IntConstant, intConstant, signedValue } from '../../ir/constants';
import type { Block } from '../../ir/function';
import { elementBits, i64, voidType } from '../../ir/types';
import { Instruction, type Value } from '../../ir/values';

/** Signed, with both ends included. */
interface Span {
  readonly low: bigint;
  readonly high: bigint;
}

/** Neighbouring cases with one destination. */
interface Cluster extends Span {
  readonly target: Block;
}

const MAX_COMPARISONS = 3;
/** The default is as likely as any one case, but is never taken to be rare. */
const MAX_TABLE_ODDS = 50;
const MAX_BIT_TESTS = 3;
const MAX_TABLE_ENTRIES_PER_CLUSTER = 10n;

export function expandSwitch(terminator: Instruction): void {
  const { block: head, origin } = terminator;
  const phis = head.successors.flatMap((successor) => successor.phis());
  const values = new Map(phis.map((phi) => [phi, phi.incomingFrom(head)]));
  const weights = weightsOf(terminator);
  const search = new Search(terminator);
  const clusters = clustersOf(terminator);
  const high = maxValue(elementBits(terminator.operands[0].type), true);
  for (const phi of phis) phi.removeIncoming(head);
  terminator.erase();

  search.build(Builder.atEnd(head, origin), clusters, { low: -high - 1n, high });
  for (const block of search.blocks) {
    for (const successor of block.successors) {
      for (const phi of successor.phis()) phi.addIncoming(values.get(phi) as Value, block);
    }
  }
  if (weights) spreadWeights(search.blocks, terminator.targets, weights);
}

/** Each way of the search weighs as much as the destinations behind it. A block comes after the one that leads to it. */
function spreadWeights(search: readonly Block[], targets: readonly Block[], weights: readonly number[]): void {
  const totals = new Map<Block, number>();
  for (const [index, target] of targets.entries()) totals.set(target, (totals.get(target) ?? 0) + weights[index]);
  for (const block of search.toReversed()) {
    const own = block.terminator.targets.map((target) => totals.get(target) ?? 0);
    if (own.length > 1) setWeights(block.terminator, own);
    totals.set(
      block,
      own.reduce((sum, weight) => sum + weight, 0),
    );
  }
}

function clustersOf({ operands, targets }: Instruction): Cluster[] {
  const cases = operands
    .slice(1)
    .map((value, index) => ({ value: signedValue(value as IntConstant), target: targets[index + 1] }))
    .filter(({ target }) => target !== targets[0])
    .sort((a, b) => (a.value < b.value ? -1 : 1));
  const clusters: Cluster[] = [];
  for (const { value, target } of cases) {
    const last = clusters.at(-1);
    if (last?.target === target && last.high + 1n === value) clusters[clusters.length - 1] = { ...last, high: value };
    else clusters.push({ low: value, high: value, target });
  }
  return clusters;
}

class Search {
  /** The switch's own block, and those added after it. */
  readonly blocks: Block[];
  private readonly value: Value;
  private readonly otherwise: Block;
  private readonly anchor: Block | undefined;
  private readonly isExhaustive: boolean;

  constructor({ block, operands, targets }: Instruction) {
    this.blocks = [block];
    this.value = operands[0];
    this.otherwise = targets[0];
    this.anchor = block.next;
    this.isExhaustive = this.otherwise.insertionPoint?.opcode === 'unreachable';
  }

  /** `known` is what the comparisons so far say of the value. */
  build(b: Builder, clusters: readonly Cluster[], known: Span): void {
    const span = clusters.length > 0 ? { low: clusters[0].low, high: clusters[clusters.length - 1].high } : known;
    const size = span.high - span.low + 1n;
    const destinations = size <= 64n ? new Set(clusters.map(({ target }) => target)).size : Number.POSITIVE_INFINITY;
    if (destinations <= MAX_BIT_TESTS && clusters.length > 2 * destinations) this.testBits(b, clusters, span, known);
    else if (clusters.length <= MAX_COMPARISONS) this.compare(b, clusters, known);
    else if (size <= MAX_TABLE_ENTRIES_PER_CLUSTER * BigInt(clusters.length))
      this.jumpThroughTable(b, clusters, span, known);
    else this.split(b, clusters, known);
  }

  private addBlock(name: string): Block {
    const block = this.otherwise.parent.addBlock(`switch.${name}`, this.anchor);
    this.blocks.push(block);
    return block;
  }

  /** Cuts at the widest gap near the middle, which keeps the tree shallow and dense runs whole. */
  private split(b: Builder, clusters: readonly Cluster[], known: Span): void {
    const gapBefore = (index: number): bigint => clusters[index].low - clusters[index - 1].high;
    const margin = Math.max(1, clusters.length >> 2);
    let cut = clusters.length >> 1;
    for (let index = margin; index <= clusters.length - margin; index++)
      if (gapBefore(index) > 2n * gapBefore(cut)) cut = index;
    const pivot = clusters[cut].low;
    const [below, above] = [this.addBlock('below'), this.addBlock('above')];
    b.branch(b.icmp('slt', this.value, pivot), below, above);
    this.build(b.moveTo(below), clusters.slice(0, cut), { low: known.low, high: pivot - 1n });
    this.build(b.moveTo(above), clusters.slice(cut), { low: pivot, high: known.high });
  }

  private compare(b: Builder, clusters: readonly Cluster[], known: Span): void {
    const isCovered = this.isExhaustive || coversAll(clusters, known);
    this.chain(b, clusters, isCovered, ({ low, high }) => {
      if (low === high) return b.icmp('eq', this.value, low);
      if (low === known.low) return b.icmp('sle', this.value, high);
      if (high === known.high) return b.icmp('sge', this.value, low);
      return b.icmp('ule', this.offsetFrom(b, low), high - low);
    });
  }

  /** Tries each choice in turn. If they cover every value, the last needs no test. */
  private chain<C extends { readonly target: Block }>(
    b: Builder,
    choices: readonly C[],
    isCovered: boolean,
    test: (choice: C) => Value,
  ): void {
    const tested = isCovered ? choices.slice(0, -1) : choices;
    const last = choices[tested.length]?.target ?? this.otherwise;
    if (tested.length === 0) b.jump(last);
    tested.forEach((choice, index) => {
      const next = index === tested.length - 1 ? last : this.addBlock('next');
      if (next === choice.target) b.jump(next);
      else b.branch(test(choice), choice.target, next);
      b.moveTo(next);
    });
  }

  private offsetFrom(b: Builder, low: bigint): Value {
    return low === 0n ? this.value : b.sub(this.value, low);
  }

  /** Leaves for the default unless the value is in `span`, and gives its place there as an `i64`. `ways` lie inside. */
  private indexInto(b: Builder, span: Span, known: Span, name: string, ways = 1): Value {
    const offset = this.offsetFrom(b, span.low);
    if (!this.isExhaustive && (known.low < span.low || known.high > span.high)) {
      const inside = this.addBlock(name);
      const check = b.branch(b.icmp('ule', offset, span.high - span.low), inside, this.otherwise);
      if (ways > 1) setWeights(check, [Math.min(ways, MAX_TABLE_ODDS), 1]);
      b.moveTo(inside);
    }
    return b.resize(offset, i64, false);
  }

  private testBits(b: Builder, clusters: readonly Cluster[], tight: Span, known: Span): void {
    // Small cases need no subtraction.
    const span = tight.low > 0n && tight.high < 64n ? { low: 0n, high: tight.high } : tight;
    const masks = new Map<Block, bigint>();
    for (const { low, high, target } of clusters) {
      masks.set(target, (masks.get(target) ?? 0n) | (((2n << (high - low)) - 1n) << (low - span.low)));
    }
    const bit = b.binary('shl', intConstant(i64, 1), this.indexInto(b, span, known, 'bits'));
    const choices = [...masks].map(([target, mask]) => ({ target, mask }));
    this.chain(b, choices, this.isExhaustive || coversAll(clusters, span), ({ mask }) =>
      b.icmp('ne', b.and(bit, mask), 0),
    );
  }

  private jumpThroughTable(b: Builder, clusters: readonly Cluster[], span: Span, known: Span): void {
    const entries = new Array<Block>(Number(span.high - span.low) + 1).fill(this.otherwise);
    for (const { low, high, target } of clusters)
      entries.fill(target, Number(low - span.low), Number(high - span.low) + 1);
    const operands = [this.indexInto(b, span, known, 'table', clusters.length)].concat(
      entries.map((_, index) => intConstant(i64, index)),
    );
    b.insert(new Instruction('switch', voidType, operands, [entries[0]].concat(entries)));
  }
}

function coversAll(clusters: readonly Cluster[], span: Span): boolean {
  return clusters.reduce((count, { low, high }) => count + high - low + 1n, 0n) === span.high - span.low + 1n;
}
