import { expose } from 'comlink';
import { loadDemangler } from '../listing/demangler';

const loading = loadDemangler();

const service = {
  load: async (): Promise<void> => void (await loading),
  demangle: async (symbols: readonly string[]): Promise<string[]> => symbols.map(await loading),
};

export type DemanglerService = typeof service;

expose(service);
