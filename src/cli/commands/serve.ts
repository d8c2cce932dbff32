import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { Failure } from '../failure';
import { reason } from '../files';

export const DEFAULT_PORT = 4870;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

/** The built app sits beside lib/, where this code ends up. */
function appDirectory(): string {
  const directory = fileURLToPath(new URL(/* @vite-ignore */ '../dist', import.meta.url));
  if (!existsSync(directory)) throw new Failure('the app is not built; run "npm run build" first');
  return directory;
}

export const serve = new Command('serve')
  .description('serve the app on localhost')
  .allowExcessArguments()
  .option('--port <n>', 'the port; 0 picks a free one', parsePort, DEFAULT_PORT)
  .action(async ({ port }: { port: number }) => {
    const [{ createServer }, { default: sirv }] = await Promise.all([import('node:http'), import('sirv')]);
    const server = createServer(sirv(appDirectory(), { dev: true, etag: true })).listen(port, '127.0.0.1');
    await once(server, 'listening').catch((error) => {
      throw new Failure(`cannot listen on port ${port}: ${reason(error)}; choose another with --port`);
    });
    console.log(`Lanewise is at http://localhost:${(server.address() as AddressInfo).port}/`);
  });

// As the default command, it is also given any word that names no command.
serve.hook('preAction', () => {
  if (serve.args.length > 0) serve.error(`error: unknown command '${serve.args[0]}'`);
});
