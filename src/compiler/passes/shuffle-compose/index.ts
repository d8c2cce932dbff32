/**
 * Makes one shuffle of a tree of them whose lanes come from at most two vectors.
 *
 *   shuffle (shuffle %a, %b, <0, 4, 1, 5>), (shuffle %a, %b, <2, 6, 3, 7>), <0, 2, 4, 6>   =>   %a
 *
 * Machines have cheap forms for only some masks, so both ways are compiled and priced. After LLVM's VectorCombine.
 */
import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { isConstant, poison } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { mergeOrigins } from '../../ir/origin';
import { isScalable, laneCount } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Capabilities } from '../capabilities';
import type { FunctionPass } from '../pass';
import { foldInstruction } from '../simplify';

const MAX_SHUFFLES = 8;
/** Pricing runs the code generator. */
const MAX_PRICED = 64;

/** The root first, and then the shuffles that only the tree uses, each after its users. */
function treeOf(root: Instruction): Instruction[] {
  const tree = [root];
  for (const { operands } of tree) {
    for (const operand of operands) {
      const inner = asOpcode(operand, 'shufflevector');
      if (inner?.parent !== root.block || tree.length === MAX_SHUFFLES || tree.includes(inner)) continue;
      if (!inner.hasUser((user) => !tree.includes(user))) tree.push(inner);
    }
  }
  return tree;
}

function compose(tree: readonly Instruction[]): { sources: Value[]; mask: number[] } | undefined {
  const sources: Value[] = [];
  const trace = (vector: Value, lane: number): number => {
    if (lane < 0 || vector.kind === 'poison') return -1;
    if (vector.kind === 'instruction' && tree.includes(vector)) {
      const [index, count] = [vector.indices[lane], laneCount(vector.operands[0].type)];
      return index < count ? trace(vector.operands[0], index) : trace(vector.operands[1], index - count);
    }
    if (!sources.includes(vector)) sources.push(vector);
    return sources.indexOf(vector) * laneCount(vector.type) + lane;
  };
  const mask = tree[0].indices.map((_, lane) => trace(tree[0], lane));
  const fits = sources.length === 1 || (sources.length === 2 && sources[0].type === sources[1].type);
  return fits ? { sources, mask } : undefined;
}

/** The cost of what `build` makes, given a stand-in for each vector from outside. */
function priceOf(
  target: Capabilities,
  build: (b: Builder, input: (value: Value) => Value) => Value,
): number | undefined {
  return target.price(({ builder, varying, keep }) => {
    const inputs = new Map<Value, Value>();
    const input = (value: Value) => {
      if (!inputs.has(value)) inputs.set(value, isConstant(value) ? value : varying(value.type));
      return inputs.get(value) as Value;
    };
    keep(build(builder, input));
  })?.cost;
}

export const shuffleCompose: FunctionPass = {
  name: 'shuffle-compose',
  description: 'Makes one shuffle of several in a row, where the target does that in fewer instructions.',
  after: 'LLVM',
  counters: { shufflesRemoved: 'Shuffles that became part of another.' },
  remarkCodes: {
    composed: 'Several shuffles became one, or none.',
    'not-cheaper': 'One shuffle could do the work of several, but would cost no less on this target.',
  },
  run(fn, { target, count, remarks }) {
    const shuffles = instructionsIn(dominatorsOf(fn).order).filter(({ opcode }) => opcode === 'shufflevector');
    let priced = 0;
    for (const root of shuffles.reverse()) {
      if (!root.parent || isScalable(root.type) || priced === MAX_PRICED) continue;
      const tree = treeOf(root);
      const whole = tree.length > 1 ? compose(tree) : undefined;
      if (!whole) continue;
      priced++;
      const [left, right = poison(left.type)] = whole.sources;
      const before = priceOf(target, (b, input) => {
        const copies = new Map<Value, Value>();
        for (const shuffle of tree.toReversed()) {
          const [x, y] = shuffle.operands.map((operand) => copies.get(operand) ?? input(operand));
          copies.set(shuffle, b.shuffle(x, y, shuffle.indices));
        }
        return copies.get(root) as Value;
      });
      const after = priceOf(target, (b, input) => b.shuffle(input(left), input(right), whole.mask));
      if (before === undefined || after === undefined || after >= before) {
        remarks.missed(root, 'not-cheaper', `One shuffle could replace these ${tree.length}, but would cost no less.`);
        continue;
      }
      remarks.applied(root, 'composed', `${tree.length} shuffles that cost ${before} become one that costs ${after}.`);
      count('shufflesRemoved', tree.length - 1);
      const builder = Builder.before(root, tree.map(({ origin }) => origin).reduce(mergeOrigins)).folding(
        foldInstruction,
      );
      root.replaceWith(builder.shuffle(left, right, whole.mask));
      for (const shuffle of tree) eraseDeadTree(shuffle);
    }
  },
};
