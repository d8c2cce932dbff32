import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'vite';
import { scratch } from './inputs';

// Bundled as the product is: a loader that transforms each module would be measured too.
await build({
  configFile: false,
  publicDir: false,
  logLevel: 'error',
  ssr: { noExternal: true },
  build: {
    ssr: 'bench/worker.ts',
    outDir: join(scratch, 'worker'),
    rolldownOptions: { output: { entryFileNames: 'worker.mjs' } },
  },
});

/** Runs `worker.ts`, and gives what it measured. */
export function measure<T = number>(mode: 'warm' | 'memory' | 'growth', ...files: string[]): T {
  return JSON.parse(
    execFileSync('node', [join(scratch, 'worker', 'worker.mjs'), mode, ...files], { encoding: 'utf8' }),
  );
}
