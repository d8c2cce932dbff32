import type { ReactNode } from 'react';
import type { Size } from '../../worker/layout';

/** Everything is drawn in SVG, with CSS variables for colours, so that the export looks like the screen. */
export interface GraphNode extends Size {
  readonly id: string;
  /** What it is, in words, for the text view and screen readers. */
  readonly label: string;
  /** Drawn with the origin at the node's top left corner. `NodeBox` and `NodeText` make the usual kind. */
  readonly content: ReactNode;
  /** The innermost frame that holds it. */
  readonly frame?: string;
  /** Source lines. The node is marked with them, and marks them when it is hovered or chosen. */
  readonly lines?: readonly number[];
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  /** Drawn at the edge's middle, with the origin at its centre. */
  readonly label?: Size & { readonly content: ReactNode };
  /** What the label says, in words. */
  readonly description?: string;
  readonly dashed?: boolean;
  /** A CSS colour, such as `var(--accent)`. */
  readonly colour?: string;
}

/** A titled outline around nodes, such as a loop's. */
export interface GraphFrame {
  readonly id: string;
  readonly label: string;
  readonly parent?: string;
}

/** Memoise it. The layout runs again only when sizes or connections change. */
export interface GraphModel {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly frames?: readonly GraphFrame[];
}
