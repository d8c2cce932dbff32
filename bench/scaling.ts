import { shapes } from '../test/limits/shapes';
import { fileOf } from './inputs';
import { measure } from './measure';
import { milliseconds, type Row } from './rows';

const LIMIT = 15;
const SMALL_LINES = 5000;

export function* scalingRows(): Generator<Row> {
  for (const [name, make] of Object.entries(shapes)) {
    const [small, large] = [SMALL_LINES, 10 * SMALL_LINES].map((lines) => fileOf(make(lines)));
    const { ratio, time } = measure<{ ratio: number; time: number }>('growth', small, large);
    const memory = measure('memory', large) / measure('memory', small);
    yield {
      work: `Ten times the input: ${name}`,
      ours: `${ratio.toFixed(1)} × the time (${milliseconds(time)}), ${memory.toFixed(1)} × the memory`,
      target: `${LIMIT} ×`,
      holds: ratio <= LIMIT && memory <= LIMIT,
    };
  }
}
