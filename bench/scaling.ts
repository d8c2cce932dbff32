import { execFileSync } from 'node:child_process';
import { shapes } from '../test/limits/shapes';
import { fileOf } from './inputs';
import { milliseconds, type Row } from './rows';
import { WORKER } from './worker-path';

const LIMIT = 13;
const SMALL_LINES = 5000;

export function* scalingRows(): Generator<Row> {
  for (const [name, make] of Object.entries(shapes)) {
    const [small, large] = [SMALL_LINES, 10 * SMALL_LINES].map((lines) =>
      JSON.parse(execFileSync('node', [WORKER, 'scale', fileOf(make(lines))], { encoding: 'utf8' })),
    );
    const [time, memory] = [large.time / small.time, large.megabytes / small.megabytes];
    yield {
      work: `Ten times the input: ${name}`,
      ours: `${time.toFixed(1)} × the time (${milliseconds(large.time)}), ${memory.toFixed(1)} × the memory`,
      target: `${LIMIT} ×`,
      holds: time <= LIMIT && memory <= LIMIT,
    };
  }
}
