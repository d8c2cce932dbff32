/** `compileSource`, for whichever host can load clang and run it. */
import '../compiler/targets';
import type { CompileResult } from '..';
import type { ClangImage } from '../clang/files';
import { FrontEnd, filesInMemory } from '../clang/front-end';
import { defaultFileName, isBitcode } from '../clang/language';
import type { SourceOptions } from '../clang-browser';
import type { Translation } from '../compiler/pipeline/results';
import { Session } from '../compiler/pipeline/session';
import { checkSettings } from '../compiler/pipeline/settings';
import { defaultTargetForC, listedTarget } from '../compiler/targets/list';
import { checkOptions, compileDemands, type Demand, isRecord, isString, text } from './check-arguments';
import { type Limit, resultWithPlainNames } from './plain-names';
import { resultOf } from './result';

export const sourceDemands: Record<keyof SourceOptions, Demand> = {
  ...compileDemands,
  language: text,
  cflags: text,
  headers: {
    wanted: 'an object of texts by path',
    holds: (value) => isRecord(value) && Object.values(value).every(isString),
  },
  clangUrl: { wanted: 'a string or a URL', holds: (value) => isString(value) || value instanceof URL },
};

export interface Host {
  load(clangUrl: SourceOptions['clangUrl']): Promise<ClangImage>;
  run(translate: () => Translation): Translation;
  demanglingLimit: Limit;
}

/** Reads a source through clang, which is loaded at the first call. */
export function readerOn(host: Host): (source: string | Uint8Array, options: SourceOptions) => Promise<Session> {
  let frontEnd: Promise<FrontEnd> | undefined;
  return async (source, { language = 'c', cflags = '', headers = {}, clangUrl, target: named }) => {
    frontEnd ??= host.load(clangUrl).then(
      (image) => new FrontEnd(image),
      (error) => {
        frontEnd = undefined;
        throw error;
      },
    );
    const clang = await frontEnd;
    const session = new Session();
    if (isString(source)) {
      const written = { language, file: defaultFileName(language), text: source, flags: cflags };
      const target = listedTarget(named ?? defaultTargetForC(source));
      const around = { directory: '/', read: filesInMemory(headers) };
      session.loadTranslation(
        host.run(() => clang.translate(written, target, around)),
        written,
      );
    } else {
      session.loadTranslation(host.run(() => clang.disassemble(source)));
    }
    return session;
  };
}

export function compilerOn(
  host: Host,
): (source: string | Uint8Array, options?: SourceOptions) => Promise<CompileResult> {
  const read = readerOn(host);
  return async (source, options = {}) => {
    if (!isString(source) && !(source instanceof Uint8Array && isBitcode(source))) {
      throw new TypeError('the source must be a string, or the bytes of LLVM bitcode');
    }
    checkOptions(options, sourceDemands);
    const { emit = 'asm', language = 'c', cflags, headers, clangUrl, ...settings } = options;
    if (language !== 'c' && language !== 'c++') throw new RangeError(`language is "c" or "c++", not "${language}"`);
    const problem = checkSettings(settings);
    if (problem) throw new RangeError(problem);

    const session = await read(source, options);
    return resultWithPlainNames(resultOf(session.output(emit, settings)), host.demanglingLimit);
  };
}
