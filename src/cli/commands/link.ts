import { basename } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { isBitcode } from '../../clang/language';
import { checkText } from '../../compiler/ir/reader';
import { ExitStatus, Failure } from '../failure';
import { printDiagnostics, readInput, writeOutput } from '../files';
import { disassemble, holdsDump, languageOf } from '../input';
import { fileCommand, type SettingsFlags, settingsFrom } from '../settings';
import { DEFAULT_PORT } from './serve';

function parseBase(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('It must be a whole URL that starts with http:// or https://.');
}

export const link = fileCommand('link')
  .description('print a permalink')
  .option('--base <url>', 'where the app is served', parseBase, `http://localhost:${DEFAULT_PORT}/`)
  .option('--remarks <file>', "LLVM's optimisation records or -Rpass output, to show beside ours")
  .action(async (file: string, flags: SettingsFlags & { base: string; remarks?: string }) => {
    const { target, options } = settingsFrom(flags);
    // Loaded late, so that compiling does not pay for the schema.
    const { createDocument, MAX_PASSES } = await import('../../document/document');
    const { createPermalink, LONG_LINK_LENGTH } = await import('../../document/permalink');
    if (flags.passes && flags.passes.length > MAX_PASSES) {
      throw new Failure(`a link holds at most ${MAX_PASSES} passes, not ${flags.passes.length}`, ExitStatus.usage);
    }
    const language = languageOf(file, flags);
    const input = await readInput(file);
    const isDump = holdsDump(input, language, flags);
    const { ir: source, diagnostics } = isBitcode(input.bytes)
      ? await disassemble(input.bytes)
      : {
          ir: isDump ? await (await import('../dumps')).condenseDump(input, flags) : input.bytes.toString(),
          diagnostics: [],
        };
    // A mistake in the source may be the very thing to share, so only the text is checked.
    const refusal = source === undefined ? diagnostics[0] : checkText(source);
    if (refusal || source === undefined) {
      printDiagnostics(file, refusal ? [refusal] : []);
      process.exitCode = ExitStatus.failed;
      return;
    }

    if (language !== 'ir' && /^[ \t]*#[ \t]*include[ \t]*"/m.test(source)) {
      console.error('lanewise: warning: a link holds one file, so the page will not find the headers of your own');
    }
    const document = createDocument({
      records: flags.remarks === undefined ? undefined : await (await import('../records')).loadRecords(flags.remarks),
      source,
      title: file === '-' ? undefined : basename(file),
      settings: {
        ...(language !== 'ir' && { language, cflags: flags.cflags }),
        stage: flags.stage,
        targets: target ? [target] : [],
        passes: flags.passes,
        disabled: flags.disable,
        options,
      },
    });
    const url = await createPermalink(document, flags.base);
    if (url.length > LONG_LINK_LENGTH) {
      console.error(`lanewise: warning: mail and chat programs may cut a link of ${url.length} characters`);
    }
    await writeOutput('-', `${url}\n`);
  });
