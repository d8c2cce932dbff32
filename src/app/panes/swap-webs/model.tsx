/** Turns a picture of a web into a graph. */
import type { ReactNode } from 'react';
import type { Size } from '../../../worker/layout';
import type { GraphEdge, GraphModel, GraphNode } from '../../graph/model';
import { clip, NodeBox, NodeText, sizeForText } from '../../graph/shapes';
import { Code } from '../../listing/Code';
import { sourceLines } from '../../state/marks';
import type { Figure, Picture, SwapWebs, WebEdge, WebNode } from './picture';
import { fateColours, GLYPH, LaneGlyph, orderWords, SWAPPED, SWAPPED_TINT, SwapShape } from './shapes';

const MAX_COLUMNS = 34;
/** With more nodes than this, each shows just its mnemonic. */
const MAX_NODES_WITH_OPERANDS = 60;

type Drawing = Size & { readonly content: ReactNode };

export function modelOf(picture: Picture, loops: SwapWebs['loops'], defineLine: number): GraphModel {
  const isBrief = picture.figures.length > MAX_NODES_WITH_OPERANDS;
  const nodeOf = (figure: Figure): GraphNode => {
    const { node, change, blame, isDimmed } = figure;
    const isSwap = node.kind === 'swap' && change?.fate !== 'rewritten';
    const { content, ...size } = isSwap ? drawSwap(figure) : drawInstruction(figure, isBrief);
    return {
      id: String(node.id),
      label: describe(figure),
      frame: node.loop?.toString(),
      lines: sourceLines(node.origin.lines, defineLine),
      ...size,
      content: (
        <g opacity={isDimmed ? 0.4 : 1}>
          {content}
          {blame && <BlameMark x={size.width} />}
        </g>
      ),
    };
  };
  return {
    nodes: picture.figures.map(nodeOf),
    edges: picture.edges.map((edge) => edgeOf(edge, picture.hasFaintEdges)),
    frames: loops.map(({ header, parent }, index) => ({
      id: String(index),
      parent: parent?.toString(),
      label: `loop %${clip(header, 20)}`,
    })),
  };
}

const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** A boundary is only a copy, so its mnemonic says what it stands for. */
export function textOf({ kind, mnemonic, text }: WebNode): string {
  return kind === 'boundary' ? `${mnemonic}: ${tidy(text)}` : tidy(text);
}

function describe({ node, change, blame }: Figure): string {
  const fate = change?.fate === 'rewritten' ? `rewritten as ${tidy(change.text)}` : change?.fate;
  const head = [textOf(node), fate, blame && 'to blame'].filter(Boolean).join(', ');
  const why = blame ?? change?.why;
  return why ? `${head}: ${why.replace(/\.$/, '')}` : head;
}

function edgeOf({ from, to, order, lanes, isBackEdge }: WebEdge, isFaint = false): GraphEdge {
  const colour = order === 'swapped' ? SWAPPED : undefined;
  return {
    from: String(from),
    to: String(to),
    label: { ...GLYPH, content: !isFaint && <LaneGlyph order={order} lanes={lanes} /> },
    description: orderWords[order] + (isBackEdge ? ', round the loop' : ''),
    dashed: isBackEdge,
    colour: isFaint ? 'var(--surface-hover)' : colour,
  };
}

function drawSwap({ node, change }: Figure): Drawing {
  const fate = change && change.fate !== 'rewritten' ? change.fate : 'undecided';
  const size = { width: 128, height: 24 };
  const colour = fateColours[fate];
  const isDecided = fate !== 'undecided';
  const content = (
    <>
      <SwapShape fate={fate} {...size} />
      <NodeText x={size.width / 2} y={size.height / 2} textAnchor="middle" fill={colour} fontSize={11}>
        <tspan
          fontWeight={fate === 'removed' ? 400 : 700}
          textDecoration={fate === 'removed' ? 'line-through' : 'none'}
        >
          {node.mnemonic}
        </tspan>
        {isDecided && <tspan fontSize={9.5}> {fate}</tspan>}
      </NodeText>
    </>
  );
  return { ...size, content };
}

function drawInstruction({ node, change, blame, worksOnSwapped }: Figure, isBrief: boolean): Drawing {
  const text = isBrief ? node.mnemonic : clip(textOf(node), MAX_COLUMNS);
  const isRemoved = change?.fate === 'removed';
  const rewritten = change?.fate === 'rewritten' ? clip(tidy(change.text), MAX_COLUMNS) : undefined;
  const note = change && (rewritten === undefined ? change.fate : clip(change.why, MAX_COLUMNS + 10));
  // The note's type is smaller, so it takes fewer columns than it has characters.
  const rows = [text, rewritten, note?.slice(0, Math.ceil(note.length * 0.84))];
  const size = sizeForText(rows.filter((row) => typeof row === 'string'));
  const isMemory = node.kind === 'load' || node.kind === 'store';
  const fill = worksOnSwapped ? SWAPPED_TINT : `var(${isMemory ? '--surface-chrome' : '--surface-raised'})`;
  const content = (
    <>
      <NodeBox
        {...size}
        rx={isMemory ? 1 : 7}
        fill={blame ? 'var(--bad-tint)' : fill}
        {...(blame && { stroke: 'var(--bad)', strokeWidth: 1.8 })}
        strokeDasharray={isRemoved ? '4 3' : undefined}
      />
      {isMemory && (
        <rect
          y={node.kind === 'load' ? 0 : size.height - 3}
          width={size.width}
          height={3}
          fill="var(--border-strong)"
        />
      )}
      {isRemoved || rewritten !== undefined ? (
        <NodeText fill="var(--text-muted)" textDecoration="line-through">
          {text}
        </NodeText>
      ) : (
        <NodeText>
          <Code text={text} language="machine" svg />
        </NodeText>
      )}
      {rewritten !== undefined && (
        <NodeText row={1}>
          <Code text={rewritten} language="machine" svg />
        </NodeText>
      )}
      {note && (
        <NodeText
          row={rewritten === undefined ? 1 : 2}
          fontSize={10}
          fill={isRemoved ? 'var(--good)' : 'var(--accent)'}
        >
          {note}
        </NodeText>
      )}
    </>
  );
  return { ...size, content };
}

function BlameMark({ x }: { x: number }): ReactNode {
  return (
    <>
      <circle cx={x - 1} cy={1} r={7.5} fill="var(--bad)" />
      <NodeText x={x - 1} y={1} textAnchor="middle" fontSize={11} fontWeight={700} fill="var(--surface)">
        !
      </NodeText>
    </>
  );
}
