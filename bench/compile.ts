/** Warm compiles: a sample of the kernels for the small sizes, and whole programs for the others. */
import { programs, unoptimisedIr } from '../test/programs/programs';
import { fileOf, moduleOf, peerTime } from './inputs';
import { measure } from './measure';
import { type Row, timeRow } from './rows';

function warmRow(name: string, source: string): Row {
  const lines = source.split('\n').length.toLocaleString('en');
  return timeRow(`Warm compile of ${name}, ${lines} lines`, measure('warm', fileOf(source)), peerTime(source), 0.25);
}

export function* compileRows(): Generator<Row> {
  for (const lines of [120, 1000]) yield warmRow('kernels', moduleOf(lines));
  for (const program of programs) yield warmRow(`\`${program.file}\``, unoptimisedIr(program, 'x86_64-avx2'));
}
