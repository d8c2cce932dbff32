import { execFileSync } from 'node:child_process';
import { fastest } from './fastest';
import { fileOf, moduleOf, peerTime } from './inputs';
import { measure } from './measure';
import { type Row, timeRow } from './rows';

const count = (lines: number): string => lines.toLocaleString('en');

export function* compileRows(): Generator<Row> {
  for (const lines of [120, 1000, 10_000, 100_000]) {
    const source = moduleOf(lines);
    const file = fileOf(source);
    const time = measure('warm', file);
    yield timeRow(`Warm compile, ${count(lines)} lines`, time, peerTime(source), 0.25);
    if (lines < 10_000) continue;
    const whole = fastest(3, () =>
      execFileSync('node', ['lib/cli.js', 'asm', file, '-o', '/dev/null'], { stdio: 'pipe' }),
    );
    // The smaller size mostly measures V8's warm-up, so it has no target.
    yield timeRow(`\`lanewise asm\`, ${count(lines)} lines`, whole, peerTime(source), lines > 10_000 ? 0.5 : undefined);
  }
}
