import { type ReactNode, useState } from 'react';
import { Button, ScrollArea } from '../ui/controls';
import type { GraphModel, GraphNode } from './model';

interface GraphTextProps {
  readonly label: string;
  readonly model: GraphModel;
  onSelect(node: GraphNode): void;
}

const PAGE = 500;

/** The graph in words: each node, the frame that it is in, and where its edges lead. */
export function GraphText({ label, model, onSelect }: GraphTextProps): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const labels = new Map(model.nodes.map((node) => [node.id, node.label]));
  const frames = new Map(model.frames?.map((frame) => [frame.id, frame.label]));
  const facts = new Map(model.nodes.map(({ id, frame }) => [id, frame ? [`In ${frames.get(frame)}.`] : []]));
  for (const { from, to, description } of model.edges) {
    facts.get(from)?.push(`Leads to ${labels.get(to)}${description ? ` (${description})` : ''}.`);
  }
  return (
    <ScrollArea className="graph-text">
      <ol className="plain-list" aria-label={`${label}, as text`}>
        {model.nodes.slice(0, limit).map((node) => (
          <li key={node.id}>
            <button type="button" className="menu-item" onClick={() => onSelect(node)}>
              <span>
                <code>{node.label}</code>
                <small>{facts.get(node.id)?.join(' ')}</small>
              </span>
            </button>
          </li>
        ))}
      </ol>
      {limit < model.nodes.length && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
    </ScrollArea>
  );
}
