/** One instruction on its real operands, with an arrow from each input lane to the output lanes that it makes. */
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { StepPicture, Wire } from '../../../worker/run/protocol';
import { clip } from '../../graph/shapes';
import { classes } from '../../ui/controls';
import { cellClass, dye } from './cells';
import { CELL_HEIGHT, type FlowLayout, layOutFlow, type Placed } from './flow-layout';

/** Below this share of its size the numbers cannot be read, and the diagram scrolls instead. */
const LEAST_SCALE = 0.72;

interface Spot {
  readonly side: 'input' | 'output';
  readonly operand: number;
  readonly lane: number;
}

export function FlowDiagram({ picture }: { picture: StepPicture }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(400);
  const [pointed, setPointed] = useState<Spot>();
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(([entry]) => setRoom(entry.contentRect.width));
    if (frame.current) resizing.observe(frame.current);
    return () => resizing.disconnect();
  }, []);

  const { inputs, outputs, wires } = picture;
  const zoom = room > 640 ? 1.3 : 1;
  const layout = layOutFlow(picture, room / zoom - 2);
  const [width, height] = [layout.width + 2, layout.height + 2];
  const scale = Math.max(Math.min(room / width, zoom), LEAST_SCALE);
  const passesBy = ({ input, from, output, to }: Wire) =>
    pointed?.side === 'input'
      ? input !== pointed.operand || from !== pointed.lane
      : pointed !== undefined && (output !== pointed.operand || to !== pointed.lane);
  const drawn = wires.filter(({ input, from, output, to }) => inputs[input]?.cells[from] && outputs[output]?.cells[to]);

  return (
    <div ref={frame} className="lanes-flow">
      {inputs.length + outputs.length > 0 && (
        <svg
          width={width * scale}
          height={height * scale}
          viewBox={`-1 -1 ${width} ${height}`}
          role="img"
          aria-label={inWords(picture, drawn)}
          onMouseLeave={() => setPointed(undefined)}
        >
          {drawn.map((wire) => (
            <Arrow key={Object.values(wire).join()} wire={wire} all={drawn} layout={layout} isFaded={passesBy(wire)} />
          ))}
          {(['input', 'output'] as const).flatMap((side) =>
            layout[`${side}s`].map((placed, operand) => (
              <Operand
                key={`${side} ${placed.x} ${placed.y}`}
                placed={placed}
                onPoint={(lane) => setPointed(lane === undefined ? undefined : { side, operand, lane })}
              />
            )),
          )}
        </svg>
      )}
    </div>
  );
}

function Operand({ placed, onPoint }: { placed: Placed; onPoint(lane: number | undefined): void }): ReactNode {
  const { strip, x, y, cellWidth, name } = placed;
  return (
    <>
      <text className="lanes-name" x={name.x} y={name.y} textAnchor={name.anchor}>
        {clip(strip.name, name.columns)}
      </text>
      {strip.cells.map((cell, lane) => (
        // biome-ignore lint/a11y/noStaticElementInteractions: pointing only thins out the arrows, which the label lists
        <g
          // biome-ignore lint/suspicious/noArrayIndexKey: a lane is nothing but its place
          key={lane}
          className={cellClass(cell)}
          style={dye(cell.hue)}
          onMouseEnter={() => onPoint(lane)}
          onMouseLeave={() => onPoint(undefined)}
        >
          <rect
            x={x + lane * cellWidth + 1}
            y={y}
            width={cellWidth - 2}
            height={CELL_HEIGHT}
            rx={strip.isMemory ? 0 : 5}
          />
          <text x={x + (lane + 0.5) * cellWidth} y={y + CELL_HEIGHT / 2} textAnchor="middle">
            {cell.text}
          </text>
          {cell.expected !== undefined && (
            <text x={x + (lane + 0.5) * cellWidth} y={y + CELL_HEIGHT + 8} textAnchor="middle" fontSize={9}>
              ≠ {cell.expected}
            </text>
          )}
        </g>
      ))}
    </>
  );
}

function Arrow(props: { wire: Wire; all: readonly Wire[]; layout: FlowLayout; isFaded: boolean }): ReactNode {
  const { wire, all, layout, isFaded } = props;
  const [source, target] = [layout.inputs[wire.input], layout.outputs[wire.output]];
  const siblings = all.filter(({ output, to }) => output === wire.output && to === wire.to);
  // The arrows into one lane spread out over it, and so do those that leave lanes which lie above each other.
  const spread = (index: number, count: number, width: number) =>
    (index - (count - 1) / 2) * Math.min(10, (width - 4) / count);
  const x1 =
    source.x +
    (wire.from + 0.5) * source.cellWidth +
    (layout.isStacked ? spread(wire.input, layout.inputs.length, source.cellWidth) : 0);
  const x2 =
    target.x + (wire.to + 0.5) * target.cellWidth + spread(siblings.indexOf(wire), siblings.length, target.cellWidth);
  const [top, bottom] = [layout.bend[0], layout.bend[1] - 6];
  const middle = (top + bottom) / 2;
  // Beside a lane that arrives whole, the others only chose it.
  const onlyChooses = !wire.isCopy && siblings.some(({ isCopy }) => isCopy);
  const hue = onlyChooses ? undefined : source.strip.cells[wire.from].hue;
  return (
    <g
      className={classes('lanes-wire', hue !== undefined && 'dyed', onlyChooses && 'chooses', isFaded && 'faded')}
      style={dye(hue)}
    >
      <path
        d={`M${x1} ${source.y + CELL_HEIGHT}V${top}C${x1} ${middle} ${x2} ${middle} ${x2} ${bottom}V${target.y - 5}`}
      />
      <polygon points={`${x2},${target.y} ${x2 - 3.2},${target.y - 6} ${x2 + 3.2},${target.y - 6}`} />
      <circle cx={x1} cy={source.y + CELL_HEIGHT + 1} r={2} />
    </g>
  );
}

function inWords({ inputs, outputs }: StepPicture, wires: readonly Wire[]): string {
  const made = outputs.map(({ name, cells }, output) => {
    const lanes = cells.map(({ text, isInactive }, lane) => {
      const sources = wires
        .filter((wire) => wire.output === output && wire.to === lane)
        .map(({ input, from }) =>
          inputs[input].length > 1 ? `lane ${from} of ${inputs[input].name}` : inputs[input].name,
        );
      return `${text}${isInactive ? ' (inactive)' : ''}${sources.length > 0 ? ` from ${sources.join(' and ')}` : ''}`;
    });
    return `${name} gets ${lanes.join('; ')}.`;
  });
  return made.join(' ') || `It reads ${inputs.map(({ name }) => name).join(' and ')}.`;
}
