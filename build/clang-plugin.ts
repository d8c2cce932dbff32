/** Puts clang's files in the site, and ships the IR of the examples in C, so that they show before clang is fetched. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sirv from 'sirv';
import { type Plugin, runnerImport } from 'vite';
import { CLANG_FOLDER, INDEX_FILE } from '../src/clang/files.ts';
import { copyClangTo, hashOf, packedClang } from './clang/pack.ts';

const FILES = 'virtual:clang-files';
const EXAMPLES = 'virtual:example-ir';

/** As JSON. Making it takes seconds, so it is cached by all that it depends on. */
async function exampleIr(): Promise<string> {
  const { module } = await runnerImport<typeof import('../src/clang/examples.ts')>('/src/clang/examples.ts');
  const cached = `${packedClang()}-examples-${hashOf(JSON.stringify(module.jobs))}.json`;
  if (!existsSync(cached)) {
    writeFileSync(cached, JSON.stringify(await module.translateExamples(pathToFileURL(`${packedClang()}/`))));
  }
  return readFileSync(cached, 'utf8');
}

export const clang: Plugin = {
  name: 'clang',
  resolveId: (id) => (id === FILES || id === EXAMPLES ? `\0${id}` : undefined),
  async load(id) {
    if (id === `\0${FILES}`) return `export default ${readFileSync(join(packedClang(), INDEX_FILE), 'utf8')};`;
    return id === `\0${EXAMPLES}` ? `export default ${await exampleIr()};` : undefined;
  },
  configureServer(server) {
    server.middlewares.use(`/${CLANG_FOLDER}`, sirv(packedClang()));
  },
  writeBundle: ({ dir = 'dist' }) => copyClangTo(dir),
};
