/** C, C++ and bitcode to IR text, by the real clang. It runs in Node and in a worker alike. */
import type { Diagnostic } from '../compiler/ir/diagnostic';
import { isPastSourceLimit, SOURCE_LIMIT } from '../compiler/ir/limits';
import type { Translation, WrittenSource } from '../compiler/pipeline/results';
import { argumentsFor, type ClangTarget, HEADERS_ROOT, readFlags, type UserFlags } from './arguments';
import { aboutWhole, explainFailure, readDiagnostics } from './diagnostics';
import type { ClangImage } from './files';
import { intendedTarget, isForeignHeader } from './other-machine';
import { type Exit, normalise, type ReadPath, runClang } from './process';

/** Where a source's own headers are. */
export interface Surroundings {
  /** What relative paths start from. */
  readonly directory: string;
  readonly read: ReadPath;
}

type Files = Readonly<Record<string, string | Uint8Array>>;

/** For files that are held in memory, by their paths from the root. */
export function filesInMemory(files: Files, root = '/'): ReadPath {
  const contents = new Map(Object.entries(files).map(([path, content]) => [normalise(`${root}/${path}`), content]));
  const folders = new Set(['/']);
  for (const path of contents.keys()) {
    for (let end = path.indexOf('/', 1); end > 0; end = path.indexOf('/', end + 1)) folders.add(path.slice(0, end));
  }
  return (path) => {
    const content = contents.get(path);
    if (content === undefined) return folders.has(path) ? 'folder' : undefined;
    return typeof content === 'string' ? new TextEncoder().encode(content) : content;
  };
}

const NOWHERE: Surroundings = { directory: '/', read: () => undefined };

const PRELUDE = '/.lanewise-prelude.h';
const PRECOMPILED = '/.lanewise-prelude.pch';
/** One for each target that may be on screen. That of `<vector>` and `<algorithm>` takes 13 MB. */
const PRELUDES_KEPT = 6;
/** Blank space, a comment, or the inclusion of a system header. */
const OPENING = /\s+|\/\/.*(?<!\\)$|\/\*[\s\S]*?\*\/|#[ \t]*include[ \t]*<([\w./+-]+)>/gmy;

/** The system headers that open a source. To read them first changes nothing, as their guards then skip them. */
export function leadingHeaders(text: string): string[] {
  return Array.from(text.matchAll(OPENING)).flatMap(([, header]) => header ?? []);
}

export const failure = (message: string): Translation => ({ diagnostics: [aboutWhole('error', message)] });

export interface LlvmBuild {
  readonly assembly: string;
  /** Its vectorisers', with the line of the source, or 0. */
  readonly remarks: readonly { readonly line: number; readonly message: string }[];
  /** Each change that a pass made to one function. */
  readonly dump: string;
  readonly problem?: string;
}

export class FrontEnd {
  readonly #readHeader: ReadPath;
  /** By arguments and headers, the least recently used first. Undefined where clang had something to say of them. */
  readonly #precompiled = new Map<string, Uint8Array | undefined>();

  constructor(
    private readonly image: ClangImage,
    /** `precompile` pays from the second compile of a source, so it suits an editor. */
    private readonly options: { readonly precompile?: boolean } = {},
  ) {
    this.#readHeader = filesInMemory(image.headers, HEADERS_ROOT);
  }

  translate(source: WrittenSource, target: ClangTarget, surroundings = NOWHERE): Translation {
    if (isPastSourceLimit(source.text)) return failure(`The source is larger than the limit of ${SOURCE_LIMIT}.`);
    let flags: UserFlags;
    try {
      flags = readFlags(source.flags);
    } catch {
      return failure('The flags end within a quotation, or in a backslash.');
    }
    // An editor's columns do not count a byte order mark.
    const plain = { ...source, text: source.text.replace(/^\uFEFF/, '') };
    const diagnostics = flags.warnings.map((warning) => aboutWhole('warning', warning));
    let exit = this.#compile(plain, target, flags.kept, surroundings);
    const intended = exit.status === 0 ? undefined : intendedTarget(exit.messages, target);
    if (intended) {
      const { home, why } = intended;
      const consequence = "Types, macros and the passing of arguments are that machine's";
      diagnostics.push(
        aboutWhole('warning', `The source ${why}, so clang made the IR for ${home.title}. ${consequence}.`),
      );
      exit = this.#compile(plain, home, flags.kept, surroundings);
    }
    return outcome(exit, diagnostics.concat(readDiagnostics(exit.messages, source.file, plain.text)));
  }

  #compile(source: WrittenSource, target: ClangTarget, flags: readonly string[], surroundings: Surroundings): Exit {
    const { language, file, text } = source;
    const args = [...argumentsFor(language, target, flags), `-working-directory=${surroundings.directory}`];
    const precompiled = this.options.precompile ? this.#precompile(source, args, target) : undefined;
    const files = {
      [file.startsWith('/') ? file : `${surroundings.directory}/${file}`]: text,
      ...precompiled,
    };
    if (precompiled) args.push('-include-pch', PRECOMPILED, '-Xclang', '-fno-validate-pch');
    return this.#run([...args, '-S', '-emit-llvm', '-o', '-', '-x', language, '--', file], files, target, surroundings);
  }

  /** What the real LLVM makes of IR at `-O3`. This build has a back end only for WebAssembly. */
  optimise(ir: string, target: ClangTarget, symbol: string): LlvmBuild {
    const common = [
      `--target=${target.triple}`,
      ...target.clangFlags,
      '-O3',
      '-w',
      '-S',
      '-o',
      '-',
      '-x',
      'ir',
      'in.ll',
    ];
    const run = (...args: string[]) =>
      this.#run([...common, '-fno-color-diagnostics', '-fno-caret-diagnostics', ...args], { 'in.ll': ir });
    const exit = run(
      ...['-missed', '-analysis'].map((kind) => `-Rpass${kind}=loop-vectorize`),
      '-Rpass=(loop|slp)-vectorize',
    );
    if (exit.status !== 0) return { assembly: '', remarks: [], dump: '', problem: explainFailure(exit) };
    const remarks = Array.from(
      exit.messages.matchAll(/remark: (?:\S*:(\d+):\d+: )?(.*?)(?: \[-R.*)?$/gm),
      ([, line, said]) => ({ line: Number(line ?? 0), message: said }),
    );
    const { messages: dump } = run(
      '-emit-llvm',
      '-mllvm',
      '-print-changed=quiet',
      '-mllvm',
      `-filter-print-funcs=${symbol}`,
      '-mllvm',
      '-print-module-scope',
    );
    return { assembly: new TextDecoder().decode(exit.output), remarks, dump };
  }

  /** Bitcode as text. */
  disassemble(bitcode: Uint8Array): Translation {
    const run = (...args: string[]) =>
      this.#run(['-cc1', '-triple', 'lanai', '-disable-llvm-passes', ...args], { 'in.bc': bitcode, 'none.c': '' });
    const exit = run('-w', '-emit-llvm', '-o', '-', '-x', 'ir', 'in.bc');
    const { ir, diagnostics } = outcome(exit, readDiagnostics(exit.messages, '', ''));
    if (ir === undefined) return failure(`This bitcode is damaged, or newer than LLVM 22: ${diagnostics[0].message}`);
    // clang gives a module the triple that it is told, and names the module's own only when it links two that differ.
    const { messages } = run('-emit-llvm-only', '-mlink-bitcode-file', 'in.bc', 'none.c');
    const triple = /target triples: 'in\.bc' is '([^']*)'/.exec(messages)?.[1];
    return {
      ir: ir.replace(/^target triple = .*\n/m, () => (triple ? `target triple = "${triple}"\n` : '')),
      diagnostics,
    };
  }

  #run(args: readonly string[], files: Files, target?: ClangTarget, surroundings = NOWHERE): Exit {
    const readGiven = filesInMemory(files);
    const read: ReadPath = (path) =>
      target && isForeignHeader(path, target)
        ? undefined
        : (readGiven(path) ?? this.#readHeader(path) ?? surroundings.read(path));
    return runClang(this.image.program, args, read);
  }

  /** The files to add. clang opens the prelude again when it traces a declaration to where it was included. */
  #precompile({ language, text }: WrittenSource, args: readonly string[], target: ClangTarget): Files | undefined {
    const prelude = leadingHeaders(text)
      .map((header) => `#include <${header}>\n`)
      .join('');
    if (prelude === '') return undefined;
    const key = JSON.stringify([language, args, prelude]);
    let precompiled = this.#precompiled.get(key);
    if (!this.#precompiled.delete(key)) {
      const own = ['-fpch-instantiate-templates', '-o', '-', '-x', `${language}-header`, PRELUDE];
      const { status, output, messages } = this.#run([...args, ...own], { [PRELUDE]: prelude }, target);
      precompiled = status === 0 && messages === '' ? output : undefined;
    }
    this.#precompiled.set(key, precompiled);
    if (this.#precompiled.size > PRELUDES_KEPT) this.#precompiled.delete(this.#precompiled.keys().next().value ?? '');
    return precompiled && { [PRELUDE]: prelude, [PRECOMPILED]: precompiled };
  }
}

function outcome(exit: Exit, diagnostics: readonly Diagnostic[]): Translation {
  const ir = new TextDecoder().decode(exit.output);
  if (exit.status === 0 && ir.startsWith('; ModuleID')) return { ir, diagnostics };
  if (!exit.crash && diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics };
  return { diagnostics: [aboutWhole('error', explainFailure(exit)), ...diagnostics] };
}
