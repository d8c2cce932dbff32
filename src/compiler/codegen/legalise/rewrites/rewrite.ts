import type { Node } from '../../generic/node';
import type { Operation } from '../../generic/operations';
import type { GenericBuilder } from '../builder';

/** Builds an operation from others. Gives undefined if it cannot help. */
export type Rewrite = (g: GenericBuilder, node: Node, ...inputs: Node[]) => Node | undefined;
export type Rewrites = Partial<Record<Operation, Rewrite>>;
