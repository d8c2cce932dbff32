import type { ReactNode } from 'react';
import type { LaneFlow, LaneOperand } from '../../listing/lane-flow';

const LANE_HEIGHT = 16;
const GAP = 14;
const [INPUT_TOP, OUTPUT_TOP] = [14, 72];

/** The inputs side by side above the result, with a line from each lane to the lanes that it makes. */
export function LaneDiagram({ flow: { inputs, output, sources } }: { flow: LaneFlow }): ReactNode {
  const mostLanes = Math.max(output.lanes, ...inputs.map(({ lanes }) => lanes));
  const vectorWidth = Math.min(Math.max(mostLanes * 18, 104), inputs.length > 1 ? 400 / inputs.length : 300);
  const widthOf = ({ lanes }: LaneOperand) => (lanes === 1 ? Math.max(vectorWidth / mostLanes, 44) : vectorWidth);
  const lefts = inputs.map((_, index) => inputs.slice(0, index).reduce((x, each) => x + widthOf(each) + GAP, 1));
  const width = Math.max(
    inputs.reduce((x, each) => x + widthOf(each) + GAP, 2 - GAP),
    widthOf(output) + 2,
  );
  const outputLeft = (width - widthOf(output)) / 2;
  const centre = (operand: LaneOperand, left: number, lane: number) =>
    left + ((lane + 0.5) * widthOf(operand)) / operand.lanes;

  const lanes = (operand: LaneOperand, left: number, top: number, nameY: number) => {
    const laneWidth = widthOf(operand) / operand.lanes;
    return (
      <>
        <text x={left} y={nameY}>
          {operand.name.slice(0, Math.floor((widthOf(operand) + GAP) / 6.2))}
        </text>
        {Array.from({ length: operand.lanes }, (_, lane) => lane).map((lane) => (
          <g key={lane}>
            <rect x={left + lane * laneWidth} y={top} width={laneWidth} height={LANE_HEIGHT} />
            {operand.lanes > 1 && laneWidth >= 12 && (
              <text x={centre(operand, left, lane)} y={top + LANE_HEIGHT / 2} textAnchor="middle">
                {lane}
              </text>
            )}
          </g>
        ))}
      </>
    );
  };
  const wires = (input: number) =>
    sources.flatMap((from, lane) =>
      from
        .filter(([source]) => source === input)
        .map(([, sourceLane]) => {
          const [x1, x2] = [centre(inputs[input], lefts[input], sourceLane), centre(output, outputLeft, lane)];
          const [y1, y2] = [INPUT_TOP + LANE_HEIGHT, OUTPUT_TOP];
          return `M${x1} ${y1}C${x1} ${y1 + 16} ${x2} ${y2 - 16} ${x2} ${y2}`;
        }),
    );

  const inWords = sources.map((from, lane) => {
    const names = from.map(([input, sourceLane]) => `lane ${sourceLane} of ${inputs[input].name}`);
    return `lane ${lane} from ${names.join(' and ') || 'no input'}`;
  });
  const height = OUTPUT_TOP + LANE_HEIGHT + 15;
  return (
    <svg
      className="lane-diagram"
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={`Lane diagram: ${inWords.join('; ')}`}
    >
      {inputs.map((input, index) => (
        <g key={lefts[index]} className={index % 2 === 1 ? 'second' : undefined}>
          {lanes(input, lefts[index], INPUT_TOP, 6)}
          <path d={wires(index).join('')} />
        </g>
      ))}
      {lanes(output, outputLeft, OUTPUT_TOP, height - 6)}
    </svg>
  );
}
