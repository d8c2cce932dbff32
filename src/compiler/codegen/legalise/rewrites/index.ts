/** Builds an operation that the target lacks from ones that it has. */
import { Node } from '../../generic/node';
import type { GenericBuilder } from '../builder';
import { isSplittable } from '../resize';
import { needsScalarising } from '../scalarising';
import { compareRewrites } from './compares';
import { floatRewrites } from './floats';
import { integerRewrites } from './integers';
import type { Rewrites } from './rewrite';
import { vectorRewrites } from './vectors';

const rewrites: Rewrites = { ...integerRewrites, ...floatRewrites, ...compareRewrites, ...vectorRewrites };

const CROSSES_LANES = /^(shuffle|insert|build|narrow|concat|fpext|fptrunc|widen\..*|.*\.(widen|narrow))$/;

export function rewrite(g: GenericBuilder, node: Node): Node {
  const result = inHalves(g, node) ?? rewrites[node.op]?.(g, node, ...node.inputs);
  if (result) return result;
  if (node.keyType.isVector) throw needsScalarising;
  throw new Error(`${g.target.name} has no rule for ${node.op} on ${node.keyType}`);
}

/** The operation in narrower registers, if the target has it there. */
function inHalves(g: GenericBuilder, { op, type, inputs, fields, origin }: Node): Node | undefined {
  if (!isSplittable(type) || CROSSES_LANES.test(op) || inputs.some((input) => input.type.isPredicate)) return undefined;
  const [low, high] = [0, 1].map((which) => {
    const halves = inputs.map((input) => (input.type.bits === type.bits ? g.half(input, which) : input));
    return g.native(op, type.half, halves, fields) ?? inHalves(g, new Node(op, type.half, halves, origin, fields));
  });
  return low && high && g.concat(low, high);
}
