/** Runs the conformance harness on the built command line, passing on any arguments. */
import { spawnSync } from 'node:child_process';
import { sharedPath } from './support/shared';

const harness = sharedPath('conformance/conform.mjs');
if (harness) {
  const { status } = spawnSync(process.execPath, [harness, ...process.argv.slice(2)], { stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
