import { type Plugin, runnerImport } from 'vite';

const MODULE = 'virtual:first-result';

/** Compiles the first visit's example while the site is built. */
export const firstResult: Plugin = {
  name: 'first-result',
  resolveId: (id) => (id === MODULE ? `\0${id}` : undefined),
  async load(id) {
    if (id !== `\0${MODULE}`) return undefined;
    if (this.environment.mode === 'dev') return 'export default undefined;';
    const { module } = await runnerImport<{ firstResult(): unknown }>('/src/worker/first-result.ts');
    return `export default ${JSON.stringify(module.firstResult())};`;
  },
};
