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

/** `worker.ts`, ready for Node. */
export const WORKER = join(scratch, 'worker', 'worker.mjs');
