/** Reads a command's file into a session, through clang if it is C, C++ or bitcode. */
import { isBitcode, type Language, languageOfFile } from '../clang/language';
import type { Translation, WrittenSource } from '../compiler/pipeline/results';
import { Session } from '../compiler/pipeline/session';
import { defaultTargetForC, listedTarget } from '../compiler/targets/list';
import { decoderFor, isDump, isRemarks } from '../dumps/recognise';
import { ExitStatus, Failure } from './failure';
import { type Input, nameOf, readInput, reason } from './files';
import type { SettingsFlags } from './settings';

export function languageOf(file: string, { language, cflags }: SettingsFlags): Language {
  const chosen = language ?? languageOfFile(file) ?? 'ir';
  if (chosen === 'ir' && cflags !== undefined) {
    throw new Failure(`--cflags is for C and C++, and ${nameOf(file)} is read as IR; see --language`, ExitStatus.usage);
  }
  return chosen;
}

export function holdsDump({ file, bytes }: Input, language: Language, { stage }: SettingsFlags): boolean {
  const head = decoderFor(bytes).decode(bytes);
  if (language === 'ir' && isDump(head)) return true;
  if (language === 'ir' && isRemarks(head)) {
    throw new Failure(
      `${nameOf(file)} has LLVM's remarks and no code. See them with: lanewise link SOURCE --remarks ${file}`,
    );
  }
  if (stage === undefined) return false;
  throw new Failure(`--stage is for a dump of LLVM's passes, and ${nameOf(file)} is not one`, ExitStatus.usage);
}

/** Loaded late, so that compiling IR does not pay for it. */
async function startClang() {
  const [{ FrontEnd }, { onDisk, readClang, withinTimeLimit }] = await Promise.all([
    import('../clang/front-end'),
    import('../clang/node'),
  ]);
  const image = await readClang().catch((error) => {
    throw new Failure(`cannot load clang from dist/clang: ${reason(error)}`);
  });
  const clang = new FrontEnd(image);
  return {
    translate: (source: WrittenSource, target: string) =>
      withinTimeLimit(() => clang.translate(source, listedTarget(target), onDisk())),
    disassemble: (bitcode: Uint8Array) => withinTimeLimit(() => clang.disassemble(bitcode)),
  };
}

export async function disassemble(bitcode: Uint8Array): Promise<Translation> {
  return (await startClang()).disassemble(bitcode);
}

export async function loadFile(file: string, flags: SettingsFlags): Promise<Session> {
  const language = languageOf(file, flags);
  const input = await readInput(file);
  if (holdsDump(input, language, flags)) return (await import('./dumps')).loadDump(input, flags);
  const { bytes } = input;
  const session = new Session({ verify: flags.verify });
  if (isBitcode(bytes)) session.loadTranslation(await disassemble(bytes));
  else if (language === 'ir') session.load(bytes.toString());
  else {
    // Debug information drops a leading `./`, and must agree on the name.
    const name = nameOf(file).replace(/^(\.\/+)+/, '');
    const written = { language, file: name, text: bytes.toString(), flags: flags.cflags ?? '' };
    const target = flags.target ?? defaultTargetForC(written.text);
    session.loadTranslation((await startClang()).translate(written, target), written);
  }
  return session;
}
