import { basename } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { limits } from '../../compiler/ir/limits';
import { Failure } from '../failure';
import { readSource, writeOutput } from '../files';
import { fileCommand, type SettingsFlags, settingsFrom } from '../settings';
import { DEFAULT_PORT } from './serve';

function parseBase(text: string): string {
  if (!URL.canParse(text)) throw new InvalidArgumentError('It must be a whole URL, such as https://example.org/app/.');
  return text;
}

export const link = fileCommand('link')
  .description('print a permalink')
  .option('--base <url>', 'where the app is served', parseBase, `http://localhost:${DEFAULT_PORT}/`)
  .action(async (file: string, flags: SettingsFlags & { base: string }) => {
    const { target, options } = settingsFrom(flags);
    const source = await readSource(file);
    // Loaded late, so that compiling does not pay for the schema.
    const { createDocument } = await import('../../document/document');
    const { createPermalink, LONG_LINK_LENGTH } = await import('../../document/permalink');
    if (Buffer.byteLength(source) > limits.sourceBytes)
      throw new Failure(`${file} is past the limit of 16 MB of source`);

    const document = createDocument({
      source,
      title: file === '-' ? undefined : basename(file),
      settings: { targets: target ? [target] : [], passes: flags.passes, disabled: flags.disable, options },
    });
    const url = await createPermalink(document, flags.base);
    if (url.length > LONG_LINK_LENGTH) {
      console.error(`lanewise: warning: mail and chat programs may cut a link of ${url.length} characters`);
    }
    await writeOutput('-', `${url}\n`);
  });
