/**
 * Z3, as the files in the site's folder `z3/`. It is only ever called on the thread that started it, so it needs no
 * threads of its own, and a page need not be cross-origin isolated.
 */

import { unzipped } from '../clang/files';
import type { Solver } from '../compiler/prove/questions';

interface Z3 {
  _malloc(size: number): number;
  _free(address: number): void;
  _Z3_mk_config(): number;
  _Z3_mk_context(config: number): number;
  _Z3_del_context(context: number): void;
  _set_noop_error_handler(context: number): void;
  _Z3_eval_smtlib2_string(context: number, commands: number): number;
  UTF8ToString(address: number): string;
  readonly HEAPU8: Uint8Array;
}

/** Emscripten's script. In Node it is handed `require` and its own folder. */
export type SolverScript = (require?: unknown, folder?: string) => (settings: object) => Promise<Z3>;

export async function startSolver(start: ReturnType<SolverScript>, packed: Blob): Promise<Solver> {
  const program = await WebAssembly.compileStreaming(unzipped(packed));
  const z3 = await new Promise<Z3>((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      use: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ) => {
      WebAssembly.instantiate(program, imports)
        .then((instance) => use(instance, program))
        .catch(reject);
      return {};
    };
    start({ instantiateWasm, printErr: () => {} }).then(resolve, reject);
  });
  const config = z3._Z3_mk_config();
  let context = z3._Z3_mk_context(config);
  const solver: Solver = (commands) => {
    // Z3's own reset keeps the numbering of terms, by which it orders them: one question then takes 0.2 s or a minute.
    if (commands.startsWith('(reset)')) {
      z3._Z3_del_context(context);
      context = z3._Z3_mk_context(config);
      z3._set_noop_error_handler(context);
    }
    const bytes = new TextEncoder().encode(`${commands}\0`);
    const address = z3._malloc(bytes.length);
    z3.HEAPU8.set(bytes, address);
    const answer = z3.UTF8ToString(z3._Z3_eval_smtlib2_string(context, address));
    z3._free(address);
    return answer;
  };
  // In megabytes. Its memory cannot grow past 2 GB, and to run out would end it for good.
  solver('(set-option :memory_max_size 1500)');
  return solver;
}
