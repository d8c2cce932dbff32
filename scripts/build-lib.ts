/** Builds lib/, or the folder given: the library and the command line, bundled so that the package has no run-time dependency. */
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type BuildEnvironmentOptions, build } from 'vite';
import { copyClangTo } from '../build/clang/pack';
import { LICENCES_FILE } from '../build/licences';
import { copySolverTo } from '../build/solver';
import { codeCacheIn, loadProgram } from '../src/cli/program';
import { examples } from '../src/lessons/examples';

const outDir = resolve(process.argv[2] ?? 'lib');

const entries = {
  cli: 'src/cli/launch.ts',
  index: 'src/index.ts',
  'clang-node': 'src/clang-node.ts',
  'clang-browser': 'src/clang-browser.ts',
  'compare-node': 'src/compare-node.ts',
  'compare-browser': 'src/compare-browser.ts',
};

const bundle = (options: BuildEnvironmentOptions) =>
  build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: { ssr: true, outDir, target: 'node20', ...options },
  });

// Shared code lies beside the entries, as it finds dist/ from its own address.
await bundle({
  emptyOutDir: true,
  rolldownOptions: { input: entries, output: { chunkFileNames: '[name]-[hash].js' } },
});
await bundle({
  emptyOutDir: false,
  license: { fileName: LICENCES_FILE },
  rolldownOptions: {
    input: 'src/cli/main.ts',
    output: {
      format: 'cjs',
      entryFileNames: 'main.cjs',
      codeSplitting: false,
      dynamicImportInCjs: false,
    },
  },
});

// The site and the command line share one copy.
copyClangTo(resolve(outDir, '../dist'));
copySolverTo(resolve(outDir, '../dist'));

// V8 compiles a function when it first runs, and caches only what it has compiled.
const { script, exports } = loadProgram(outDir);
for (const target of ['ppc64le-pwr8', 'aarch64-sve', 'x86_64-avx2'] as const) {
  for (const { document } of examples)
    if (!document.settings?.language) exports.compile(document.source ?? '', { target });
}
writeFileSync(codeCacheIn(outDir), script.createCachedData());
