/** The files that clang ships as, in the site's folder `clang/`. Both are gzipped. */

export const CLANG_FOLDER = 'clang';
/** Holds the `ClangFiles`. */
export const INDEX_FILE = 'index.json';

export interface PackedFile {
  /** It changes with the content. */
  readonly name: string;
  readonly bytes: number;
}

export interface ClangFiles {
  /** LLVM's tools in one WASI command. */
  readonly program: PackedFile;
  /** JSON: the text of each header, by its path. */
  readonly headers: PackedFile;
}

export interface ClangImage {
  readonly program: WebAssembly.Module;
  readonly headers: Readonly<Record<string, string>>;
}

export const unzipped = (packed: Blob): Response =>
  new Response(packed.stream().pipeThrough(new DecompressionStream('gzip')), {
    headers: { 'content-type': 'application/wasm' },
  });

export async function unpackClang(files: ClangFiles, read: (file: PackedFile) => Promise<Blob>): Promise<ClangImage> {
  const unzip = (file: PackedFile) => read(file).then(unzipped);
  const [program, headers] = await Promise.all([
    WebAssembly.compileStreaming(unzip(files.program)),
    unzip(files.headers).then((response) => response.json()),
  ]);
  return { program, headers };
}
