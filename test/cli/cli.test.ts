import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';
import { decodeFragment } from '../../src/document/permalink';

const home = mkdtempSync(join(tmpdir(), 'lanewise-cli-'));
const cli = join(home, 'lib/cli.js');
const good = 'define i32 @good(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n';
const bad = 'define void @bad() {\n  call void asm "nop", ""()\n  ret void\n}\n';

const lanewise = (args, input = '') =>
  spawnSync(process.execPath, [cli, ...args.split(' ')], { input, encoding: 'utf8', cwd: home });

// Away from the checkout, so that a run-time dependency would be missed.
beforeAll(() => {
  execFileSync('npm', ['run', 'build:lib', '--', join(home, 'lib')]);
  cpSync('package.json', join(home, 'package.json'));
}, 120_000);
afterAll(() => rmSync(home, { recursive: true }));

test('the code cache suits the Node that built it, and any other does without it', () => {
  const args = [cli, 'opt', '-'];
  const run = (flags) => spawnSync(process.execPath, [...flags, ...args], { input: good, encoding: 'utf8' }).stdout;
  const loadsCache = new RegExp(`Deserializing from ${statSync(join(home, 'lib/main.cache')).size} bytes`);
  expect(run(['--profile-deserialization'])).toMatch(loadsCache);
  // Another flag is another V8, as far as the cache knows.
  const other = run(['--no-opt', '--profile-deserialization']);
  expect(other).not.toMatch(loadsCache);
  expect(other).toContain('ret i32 %x');
});

test('opt prints optimised IR, with just the passes asked for', () => {
  expect(lanewise('opt -', good)).toMatchObject({ status: 0, stdout: expect.stringContaining('ret i32 %x') });
  expect(lanewise('opt - --passes none', good).stdout).toContain('add i32');
});

test('asm writes nothing after an error, unless told to keep going', () => {
  const failed = lanewise('asm - -o out.s --report report.json', good + bad);
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/^<stdin>:6:\d+: error: /m) });
  expect(existsSync(join(home, 'out.s'))).toBe(false);
  expect(JSON.parse(readFileSync(join(home, 'report.json'), 'utf8'))).toMatchObject({
    version: 1,
    target: 'ppc64le-pwr8',
    functions: [
      { name: 'good', compiled: true },
      { name: 'bad', compiled: false },
    ],
  });
  expect(lanewise('asm - --keep-going', good + bad)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^good:/m),
  });
});

test.each([
  ['asm', 2, /missing required argument/],
  ['asm - --target z80', 2, /no target "z80"/],
  ['opt - --set vectorize', 2, /no option "vectorize"/],
  ['assemble', 2, /unknown command 'assemble'/],
  ['--port 70000', 2, /0 to 65535/],
  ['link - --base localhost:8080', 2, /starts with http/],
  ['opt missing.ll', 1, /cannot read missing.ll: no such file/],
])('"%s" exits with %i and a message', (args, status, message) => {
  const result = lanewise(args);
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test('link holds the source and the settings', async () => {
  const url = new URL(lanewise('link - --disable dce --base https://example.org/app/', good).stdout);
  expect(url.pathname).toBe('/app/');
  expect(await decodeFragment(url.hash)).toMatchObject({ source: good, settings: { disabled: ['dce'] } });
});

test.each([
  ['UTF-16', '', Buffer.from(`\uFEFF${good}`, 'utf16le'), 1, /^<stdin>:1:1: error: .*UTF-16/],
  ['Latin-1 in a name', '', Buffer.from(`${good}@"café" = global i8 0`, 'latin1'), 1, /^<stdin>:5:1: .*not UTF-8/],
  ['Latin-1 in a comment', '', Buffer.from(`; café\n${good}`, 'latin1'), 0, /^$/],
  ['a mistake in the IR', '', 'define', 0, /^$/],
  ['too much source', '', ' '.repeat(2 ** 24 + 1), 1, /limit of 16 MB/],
  ['too many passes', ` --passes ${'dce,'.repeat(257)}`, good, 2, /at most 256 passes, not 257/],
])('link, given %s', (_name, flags, input, status, message) => {
  expect(lanewise(`link -${flags}`, input)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});

test('the licences of the bundled packages are beside the command', () => {
  const notices = readFileSync(join(home, 'lib/third-party-licences.md'), 'utf8');
  for (const name of ['commander', 'sirv', 'zod']) expect(notices).toContain(`## ${name} `);
});

test('serve gives the app that sits beside it', async () => {
  mkdirSync(join(home, 'dist'));
  writeFileSync(join(home, 'dist/index.html'), 'the app');
  const server = spawn(process.execPath, [cli, '--port', '0']);
  try {
    const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
    expect(await (await fetch(url)).text()).toBe('the app');
  } finally {
    server.kill();
  }
});

test('the built library compiles', async () => {
  const library = await import(join(home, 'lib/index.js'));
  expect(library.compile(good, { emit: 'ir' })).toMatchObject({
    ok: true,
    text: expect.stringContaining('ret i32 %x'),
  });
  expect(library.compile('define').ok).toBe(false);
});
