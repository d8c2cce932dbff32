import { defineConfig } from 'vite';
import { LICENCES_FILE } from './build/licences.ts';

/** The command line and the library, bundled so that the package has no run-time dependency. */
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true },
  build: {
    ssr: true,
    outDir: 'lib',
    target: 'node20',
    license: { fileName: LICENCES_FILE },
    rolldownOptions: {
      input: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
