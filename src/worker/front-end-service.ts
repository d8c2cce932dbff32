/** clang, for the page. */

import { type ClangFiles, type PackedFile, unpackClang } from '../clang/files';
import { FrontEnd, type LlvmBuild } from '../clang/front-end';
import { listedTarget } from '../compiler/targets/list';
import { LoadError, withKeptFiles } from './kept-files';
import type { Translation, WrittenSource } from './protocol';

function explain(error: unknown): string {
  if (error instanceof LoadError) return error.message;
  const { message } = error as Error;
  const lacksMemory = error instanceof RangeError || /memory|allocat/i.test(message);
  return lacksMemory
    ? 'There is too little memory for clang, which needs about 500 MB. Close other tabs, or use another device.'
    : `clang could not be started: ${message}`;
}

export class FrontEndService {
  #frontEnd: FrontEnd | undefined;

  /** Gives what went wrong, if anything. `onProgress` hears the bytes downloaded so far, and is silent if none are. */
  async load(folder: string, files: ClangFiles, onProgress: (bytes: number) => void): Promise<string | undefined> {
    try {
      const tool = { name: 'clang', folder, files: Object.values(files) };
      const start = async (read: (file: PackedFile) => Promise<Blob>) =>
        new FrontEnd(await unpackClang(files, read), { precompile: true });
      this.#frontEnd = await withKeptFiles(tool, onProgress, start);
    } catch (error) {
      return explain(error);
    }
    return undefined;
  }

  translate(source: WrittenSource, target: string): Translation {
    return this.#loaded().translate(source, listedTarget(target));
  }

  optimise(ir: string, target: string, symbol: string): LlvmBuild {
    return this.#loaded().optimise(ir, listedTarget(target), symbol);
  }

  disassemble(bitcode: Uint8Array): Translation {
    return this.#loaded().disassemble(bitcode);
  }

  #loaded(): FrontEnd {
    if (!this.#frontEnd) throw new Error('clang is not loaded');
    return this.#frontEnd;
  }
}
