/** A laid-out graph as one SVG element. */
import { memo, type ReactNode, type Ref, useId } from 'react';
import type { Box, Point } from '../../worker/layout';
import { overlaps, useMarkedLines } from '../state/marks';
import type { GraphNode } from './model';
import type { Drawn } from './use-layout';

interface DrawingProps {
  readonly ref: Ref<SVGSVGElement>;
  readonly drawn: Drawn;
  readonly label: string;
  readonly selected: string | undefined;
}

export function Drawing({ ref, drawn, label, selected }: DrawingProps): ReactNode {
  const { model, layout } = drawn;
  const marked = useMarkedLines();
  const idPrefix = useId();
  const active = model.nodes.findIndex(({ id }) => id === selected);
  return (
    <svg
      ref={ref}
      className="graph-drawing"
      width={layout.width}
      height={layout.height}
      viewBox={`0 0 ${layout.width} ${layout.height}`}
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its nodes are chosen like options
      role="listbox"
      aria-label={label}
      aria-activedescendant={active < 0 ? undefined : idPrefix + active}
      tabIndex={0}
    >
      <Backdrop drawn={drawn} />
      {model.nodes.map((node, index) => (
        <Node
          key={node.id}
          node={node}
          index={index}
          elementId={idPrefix + index}
          box={layout.nodes[index]}
          isSelected={node.id === selected}
          isMarked={overlaps(node.lines ?? [], marked)}
        />
      ))}
    </svg>
  );
}

const Backdrop = memo(function Backdrop({ drawn: { model, layout } }: { drawn: Drawn }): ReactNode {
  return (
    // biome-ignore lint/a11y/noAriaHiddenOnFocusable: a group takes no focus, and the text view tells of the edges
    <g aria-hidden="true">
      {model.frames?.map(({ id, label }, index) => {
        const box = layout.frames[index];
        if (!box) return null;
        return (
          <g key={id} className="graph-frame">
            <rect
              {...box}
              rx={10}
              fill="var(--accent)"
              fillOpacity={0.05}
              stroke="var(--accent)"
              strokeDasharray="5 4"
            />
            <rect x={box.x + 8} y={box.y - 7} width={label.length * 6.1 + 8} height={14} rx={4} fill="var(--surface)" />
            <text x={box.x + 12} y={box.y} fill="var(--accent)" fontSize={10} dominantBaseline="central">
              {label}
            </text>
          </g>
        );
      })}
      {model.edges.map(({ label, dashed, colour = 'var(--border-strong)' }, index) => {
        const { points, middle } = layout.edges[index];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: an edge is nothing but its place in the layout
          <g key={index} className="graph-edge">
            <path
              d={curve(points)}
              fill="none"
              stroke={colour}
              strokeWidth={1.3}
              strokeDasharray={dashed ? '5 3' : undefined}
            />
            <path d={arrowhead(points)} fill={colour} />
            {label && <g transform={`translate(${middle.x} ${middle.y})`}>{label.content}</g>}
          </g>
        );
      })}
    </g>
  );
});

interface NodeProps {
  readonly node: GraphNode;
  readonly index: number;
  readonly elementId: string;
  readonly box: Box;
  readonly isSelected: boolean;
  readonly isMarked: boolean;
}

const Node = memo(function Node({ node, index, elementId, box, isSelected, isMarked }: NodeProps): ReactNode {
  const ring = (gap: number) => ({ x: -gap, y: -gap, width: box.width + 2 * gap, height: box.height + 2 * gap });
  return (
    <g
      id={elementId}
      className="graph-node"
      transform={`translate(${box.x} ${box.y})`}
      role="option"
      aria-label={node.label}
      aria-selected={isSelected || isMarked}
      data-node={index}
    >
      {isMarked && (
        <rect {...ring(4)} rx={9} fill="var(--mark-tint)" stroke="var(--mark)" strokeWidth={1.5} data-screen-only />
      )}
      {isSelected && <rect {...ring(4)} rx={9} fill="none" stroke="var(--accent)" strokeWidth={2} data-screen-only />}
      {node.content}
    </g>
  );
});

/** Through the layout's own points with the corners rounded, so that a back edge goes round the nodes. */
function curve(points: readonly Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    if (!next) return `L${x} ${y}`;
    const previous = points[index - 1];
    return `L${(previous.x + x) / 2} ${(previous.y + y) / 2}Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join('');
}

function arrowhead(points: readonly Point[]): string {
  const [from, tip] = points.slice(-2);
  if (!tip) return '';
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const corner = (turn: number) => `${tip.x - 8 * Math.cos(angle + turn)} ${tip.y - 8 * Math.sin(angle + turn)}`;
  return `M${tip.x} ${tip.y}L${corner(0.42)}L${corner(-0.42)}Z`;
}
