#!/usr/bin/env node
// Conformance harness for Lanewise; see README.md.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HarnessError } from '../harness/process.mjs';
import { census } from './lib/census.mjs';
import { checkCompiler, checkKernels } from './lib/conformance.mjs';
import { measure } from './lib/measure.mjs';
import { parseOptions, USAGE } from './lib/options.mjs';

const MODES = { conform: checkCompiler, 'check-kernels': checkKernels, measure, census };

async function main() {
  const options = parseOptions(process.argv.slice(2));
  if (options.mode === 'help') {
    console.log(USAGE);
    return;
  }
  const workspace = await mkdtemp(join(tmpdir(), 'lanewise-conform-'));
  const failures = await MODES[options.mode](options, workspace);
  if (failures > 0) process.exitCode = 1;
  else if (!options.keep) await rm(workspace, { recursive: true });
}

main().catch((error) => {
  console.error(error instanceof HarnessError ? `conform: ${error.message}` : error);
  process.exit(2);
});
