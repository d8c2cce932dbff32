/** Runs clang once, in a new instance. It can read what `read` gives it, and write only to its two streams. */
import { ConsoleStdout, Directory, File, OpenFile, PreopenDirectory, WASI, wasi } from '@bjorn3/browser_wasi_shim';

/** What is at an absolute path. */
export type ReadPath = (path: string) => Uint8Array | 'folder' | undefined;

export interface Exit {
  readonly status: number;
  /** What the engine threw, if clang did not end by itself. */
  readonly crash: Error | undefined;
  readonly output: Uint8Array;
  readonly messages: string;
}

/** Looks each path up when it is first asked for, as a header search tries few of them. */
class Root extends PreopenDirectory {
  readonly #known = new Map<string, File | Directory | undefined>();

  constructor(private readonly read: ReadPath) {
    super('/', new Map());
  }

  #find(relative: string): File | Directory | undefined {
    const path = normalise(relative);
    if (!this.#known.has(path)) {
      const found = this.read(path);
      this.#known.set(path, found === 'folder' ? new Directory([]) : found && new File(found, { readonly: true }));
    }
    return this.#known.get(path);
  }

  override path_filestat_get(_flags: number, path: string) {
    const filestat = this.#find(path)?.stat() ?? null;
    return { ret: filestat ? wasi.ERRNO_SUCCESS : wasi.ERRNO_NOENT, filestat };
  }

  override path_open(_lookup: number, path: string, flags: number, rights: bigint, _: bigint, fdFlags: number) {
    return this.#find(path)?.path_open(flags, rights, fdFlags) ?? { ret: wasi.ERRNO_NOENT, fd_obj: null };
  }
}

/** From the root, without `.` and `..`. */
export function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

class Capture extends ConsoleStdout {
  constructor(private readonly chunks: Uint8Array[] = []) {
    super((chunk) => chunks.push(chunk));
  }

  bytes(): Uint8Array {
    const all = new Uint8Array(this.chunks.reduce((size, chunk) => size + chunk.length, 0));
    let end = 0;
    for (const chunk of this.chunks) {
      all.set(chunk, end);
      end += chunk.length;
    }
    return all;
  }
}

/** The shim miscounts arguments that are not ASCII, so they go in a response file. */
const ARGUMENTS_FILE = '/.lanewise-arguments';

/** A crash is an exit too, with what clang said before it. */
export function runClang(program: WebAssembly.Module, args: readonly string[], read: ReadPath): Exit {
  const quoted = new TextEncoder().encode(args.map((arg) => `"${arg.replace(/["\\]/g, '\\$&')}"`).join(' '));
  const root = new Root((path) => (path === ARGUMENTS_FILE ? quoted : read(path)));
  const [output, messages] = [new Capture(), new Capture()];
  const descriptors = [new OpenFile(new File([])), output, messages, root];
  const system = new WASI(['llvm', 'clang', `@${ARGUMENTS_FILE}`], [], descriptors, { debug: false });
  let status = 1;
  let crash: Error | undefined;
  try {
    const instance = new WebAssembly.Instance(program, { wasi_snapshot_preview1: system.wasiImport });
    status = system.start(instance as Parameters<WASI['start']>[0] & WebAssembly.Instance);
  } catch (error) {
    crash = error as Error;
  }
  return { status, crash, output: output.bytes(), messages: new TextDecoder().decode(messages.bytes()) };
}
