/** Installs the package outside the checkout, from a tarball and from a git URL, and uses it as its users would. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'lanewise-package-'));
const source = 'define i32 @answer() {\n  ret i32 42\n}\n';

const consumer = `import { compile, type Diagnostic } from 'lanewise';
import { compileSource } from 'lanewise/clang';
const { text, diagnostics } = compile(${JSON.stringify(source)}, { target: 'x86_64-avx2' });
const first: Diagnostic | undefined = diagnostics[0];
// @ts-expect-error: the types are real, and not \`any\`.
const wrong: number = text;
const fromC = await compileSource('#include <stdint.h>\\nint size(void) { return sizeof(SIZE_MAX); }', { target: 'aarch64-neon' });
// @ts-expect-error: likewise.
const alsoWrong: number = fromC.text;
console.log(text, first, wrong, alsoWrong);
`;

const run = (cwd: string, command: string, ...args: string[]) => execFileSync(command, args, { cwd, encoding: 'utf8' });

async function checkServer(command: string): Promise<void> {
  const server = spawn(command, ['serve', '--port', '0']);
  try {
    const url = /http:\S+/.exec(String(await once(server.stdout, 'data')))?.[0] ?? '';
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())?.[1];
    assert(script, 'The page names no script');
    assert.match((await fetch(new URL(script, url))).headers.get('content-type') ?? '', /javascript/);
  } finally {
    server.kill();
  }
}

async function checkInstall(name: string, specifier: string): Promise<void> {
  const project = join(scratch, name);
  mkdirSync(project);
  const files = {
    'package.json': '{ "type": "module" }',
    'answer.ll': source,
    'answer.c': '#include "answer.h"\nint answer(void) { return ANSWER; }',
    'answer.h': '#define ANSWER 42',
    'consumer.ts': consumer,
  };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(project, file), text);
  run(project, 'npm', 'install', '--no-audit', '--no-fund', specifier);

  const command = join(project, 'node_modules/.bin/lanewise');
  assert.match(run(project, command, 'asm', 'answer.ll'), /li\s+%r3, 42/);
  assert.match(run(project, command, 'asm', 'answer.c'), /li\s+%r3, 42/);
  await checkServer(command);
  run(project, join(checkout, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'consumer.ts');
  assert.match(run(project, process.execPath, 'consumer.js'), /movl\s+\$42, %eax.*mov\s+w0, #8/s);
  console.log(`The package works when installed from ${name}.`);
}

try {
  run(checkout, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  await checkInstall('tarball', join(scratch, readdirSync(scratch)[0]));
  await checkInstall('git', `git+${pathToFileURL(checkout)}`);
} finally {
  rmSync(scratch, { recursive: true });
}
