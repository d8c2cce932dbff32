/** Between a short row for each lane, and a vector of all the lanes for each place in the row. */
import type { Builder } from '../../ir/builder';
import { range } from '../../ir/lists';
import { laneCount } from '../../ir/types';
import type { Value } from '../../ir/values';

/** Transposes each square of `vectors.length` lanes. No lane leaves its square, which is what AVX2's shuffles like. */
function transposeSquares(builder: Builder, vectors: readonly Value[]): readonly Value[] {
  const side = vectors.length;
  const lanes = laneCount(vectors[0].type);
  const zip = (half: number) =>
    range(lanes).map((lane) => lane - (lane % side) + (half * side) / 2 + ((lane % side) >> 1) + (lane % 2) * lanes);
  let round = vectors;
  for (let done = 1; done < side; done *= 2) {
    const last = round;
    round = range(side).map((index) =>
      builder.shuffle(last[index >> 1], last[(index >> 1) + side / 2], zip(index % 2)),
    );
  }
  return round;
}

function concatenate(builder: Builder, pieces: readonly Value[]): Value {
  if (pieces.length === 1) return pieces[0];
  const [low, high] = [pieces.slice(0, pieces.length / 2), pieces.slice(pieces.length / 2)].map((half) =>
    concatenate(builder, half),
  );
  return builder.shuffle(low, high, range(2 * laneCount(low.type)));
}

export function rowsToColumns(builder: Builder, rows: readonly Value[]): readonly Value[] {
  const side = laneCount(rows[0].type);
  const joined = range(side).map((first) =>
    concatenate(
      builder,
      rows.filter((_, row) => row % side === first),
    ),
  );
  return transposeSquares(builder, joined);
}

export function columnsToRows(builder: Builder, columns: readonly Value[]): Value[] {
  const side = columns.length;
  const joined = transposeSquares(builder, columns);
  return range(laneCount(columns[0].type)).map((row) =>
    builder.shuffle(
      joined[row % side],
      undefined,
      range(side).map((place) => row - (row % side) + place),
    ),
  );
}
