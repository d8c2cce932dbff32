/** Places an instruction's inputs above its outputs: side by side where they fit, and else one above the other. */
import type { StepPicture, Strip } from '../../../worker/run/protocol';
import { columnsOf } from './cells';

export const CELL_HEIGHT = 22;
const CHARACTER_WIDTH = 7.3;
const NAME_HEIGHT = 16;
const GAP = 20;
const ROW_GAP = 10;
const WIRES_HEIGHT = 46;
const MAX_NAME_COLUMNS = 14;

export interface Placed {
  readonly strip: Strip;
  readonly x: number;
  readonly y: number;
  readonly cellWidth: number;
  readonly name: { readonly x: number; readonly y: number; readonly anchor: 'start' | 'end'; readonly columns: number };
}

export interface FlowLayout {
  readonly width: number;
  readonly height: number;
  readonly inputs: readonly Placed[];
  readonly outputs: readonly Placed[];
  /** Wires bend only between these heights. */
  readonly bend: readonly [top: number, bottom: number];
  readonly isStacked: boolean;
}

const leastCellWidth = (strip: Strip): number => columnsOf([strip]) * CHARACTER_WIDTH + 9;
const nameWidth = ({ name }: Strip): number => Math.min(name.length, MAX_NAME_COLUMNS) * CHARACTER_WIDTH;
/** A wrong lane has its right value below it. */
const notesHeight = (strips: readonly Strip[]): number =>
  strips.some(({ cells }) => cells.some(({ expected }) => expected !== undefined)) ? 13 : 0;
const most = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);

export function layOutFlow({ inputs, outputs }: StepPicture, room: number): FlowLayout {
  const strips = inputs.concat(outputs);
  // Vectors with as many lanes get the same cells, so that lanes line up.
  const least = (strip: Strip) =>
    most(strips.filter(({ cells }) => cells.length === strip.cells.length).map(leastCellWidth));
  const cellWidthIn = (strip: Strip, share: number) =>
    Math.max(least(strip), Math.min(share / strip.cells.length, strip.cells.length > 1 ? 60 : 44));

  const share = (room + GAP) / Math.max(inputs.length, outputs.length) - GAP;
  const spanOf = (strip: Strip) => Math.max(cellWidthIn(strip, share) * strip.cells.length, nameWidth(strip));
  const widthOf = (row: readonly Strip[]) => row.reduce((sum, strip) => sum + spanOf(strip) + GAP, -GAP);
  const width = Math.max(widthOf(inputs), widthOf(outputs));
  if (width > room + 1) return stacked(inputs, outputs, room, cellWidthIn);

  const place = (row: readonly Strip[], y: number, nameY: number): Placed[] =>
    row.map((strip, index) => {
      const x = (width - widthOf(row)) / 2 + widthOf(row.slice(0, index)) + GAP;
      const name = {
        x,
        y: nameY,
        anchor: 'start',
        columns: Math.floor((spanOf(strip) + 1) / CHARACTER_WIDTH),
      } as const;
      return { strip, x, y, cellWidth: cellWidthIn(strip, share), name };
    });
  const top = inputs.length > 0 ? NAME_HEIGHT + CELL_HEIGHT : 0;
  const bottom = inputs.length > 0 && outputs.length > 0 ? top + WIRES_HEIGHT : top;
  const height = outputs.length > 0 ? bottom + CELL_HEIGHT + notesHeight(outputs) + NAME_HEIGHT : top;
  return {
    width,
    height,
    inputs: place(inputs, NAME_HEIGHT, NAME_HEIGHT / 2 - 1),
    outputs: place(outputs, bottom, height - NAME_HEIGHT / 2 + 1),
    bend: [top, bottom],
    isStacked: false,
  };
}

function stacked(
  inputs: readonly Strip[],
  outputs: readonly Strip[],
  room: number,
  cellWidthIn: (strip: Strip, share: number) => number,
): FlowLayout {
  const strips = inputs.concat(outputs);
  const x = most(strips.map(nameWidth)) + 8;
  const span = most(strips.map((strip) => cellWidthIn(strip, room - x) * strip.cells.length));
  const place = (rows: readonly Strip[], top: number): Placed[] =>
    rows.map((strip, index) => {
      const y = top + index * (CELL_HEIGHT + ROW_GAP);
      // Memory shows only the lanes that are touched, and those line up with the register's.
      const lanes = most(strips.filter(({ type }) => type === strip.type).map(({ cells }) => cells.length));
      const cellWidth =
        strip.cells.length > 1 || strip.isMemory
          ? Math.max(span / Math.max(lanes, 2), leastCellWidth(strip))
          : leastCellWidth(strip);
      const name = { x: x - 8, y: y + CELL_HEIGHT / 2, anchor: 'end', columns: MAX_NAME_COLUMNS } as const;
      return { strip, x, y, cellWidth, name };
    });
  const heightOf = (rows: readonly Strip[]) => Math.max(rows.length * (CELL_HEIGHT + ROW_GAP) - ROW_GAP, 0);
  const bend = [heightOf(inputs), heightOf(inputs) + WIRES_HEIGHT] as const;
  return {
    width: x + span,
    height: bend[1] + heightOf(outputs) + notesHeight(outputs),
    inputs: place(inputs, 0),
    outputs: place(outputs, bend[1]),
    bend,
    isStacked: true,
  };
}
