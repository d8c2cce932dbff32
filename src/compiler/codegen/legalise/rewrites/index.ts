/** Builds an operation that the target lacks from ones that it has. */
import type { Node } from '../../generic/node';
import type { Operation } from '../../generic/operations';
import { vectorOf } from '../../machine-types';
import type { GenericBuilder } from '../builder';
import { compareRewrites } from './compares';
import { floatRewrites } from './floats';
import { integerRewrites } from './integers';
import { vectorRewrites } from './vectors';

/** Gives undefined if it cannot help. */
export type Rewrite = (g: GenericBuilder, node: Node, ...inputs: Node[]) => Node | undefined;
export type Rewrites = Partial<Record<Operation, Rewrite>>;

/** Thrown for a vector operation that only scalar code can do. The instruction is then lowered again, lane by lane. */
export const needsScalarising = new Error('No vector form');

const rewrites: Rewrites = { ...integerRewrites, ...floatRewrites, ...compareRewrites, ...vectorRewrites };

const CROSSES_LANES = /^(shuffle|insert|build|narrow|concat|fpext|fptrunc|widen\..*|.*\.(widen|narrow))$/;

export function rewrite(g: GenericBuilder, node: Node): Node {
  const result = inHalves(g, node) ?? rewrites[node.op]?.(g, node, ...node.inputs);
  if (result) return result;
  if (node.keyType.isVector) throw needsScalarising;
  throw new Error(`${g.target.name} has no rule for ${node.op} on ${node.keyType}`);
}

function inHalves(g: GenericBuilder, node: Node): Node | undefined {
  const { bits, laneBits, isFloat } = node.type;
  if (bits !== 256 || CROSSES_LANES.test(node.op)) return undefined;
  const [low, high] = [0, 1].map((which) => {
    const inputs = node.inputs.map((input) => (input.type.bits === 256 ? g.half(input, which) : input));
    return g.native(node.op, vectorOf(128, laneBits, isFloat), inputs, node.fields);
  });
  return low && high && g.concat(low, high);
}
