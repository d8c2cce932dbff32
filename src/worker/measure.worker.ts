import { expose } from 'comlink';
import { AssemblyError, assembleWasm } from '../compiler/targets/wasm32/binary';
import { measure } from '../measure/time';

const service = {
  measure,
  /** Or what is wrong. */
  assemble(text: string): Uint8Array<ArrayBuffer> | string {
    try {
      return assembleWasm(text);
    } catch (error) {
      if (error instanceof AssemblyError) return error.message;
      throw error;
    }
  },
};

export type MeasureService = typeof service;

expose(service);
