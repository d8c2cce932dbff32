import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';
import { decodeFragment } from '../../src/document/permalink';
import { clangRecords, clangSays } from '../support/dumps';
import { hasTools } from '../support/toolchain';

const home = mkdtempSync(join(tmpdir(), 'lanewise-cli-'));
const cli = join(home, 'lib/cli.js');
const good = 'define i32 @good(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n';
const bad = 'define void @bad() {\n  call void asm "nop", "~{nothing}"()\n  ret void\n}\n';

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
  mkdirSync(join(home, 'dist'), { recursive: true });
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

test('C finds its own headers, takes flags, and has its errors and remarks at its own lines', () => {
  mkdirSync(join(home, 'src/inc'), { recursive: true });
  writeFileSync(join(home, 'src/beside.h'), '#define BESIDE 40\n');
  writeFileSync(join(home, 'src/inc/far.h'), '\nint far = STEP;\n');
  const loop = 'void f(int *a, int n) {\n  for (int i = 0; i < n; i++) a[i] += BESIDE + STEP;\n}\n';
  writeFileSync(join(home, 'src/größe.c'), `#include "beside.h"\n#include <far.h>\n${loop}`);
  const flags = '--target aarch64-neon --cflags -Isrc/inc';
  expect(lanewise(`asm ./src/größe.c ${flags} --cflags -DSTEP=2 --report r.json`).stdout).toMatch(
    /movi\s+v\d+\.4s, #42/,
  );
  const { remarks } = JSON.parse(readFileSync(join(home, 'r.json'), 'utf8'));
  expect(remarks.find(({ code }) => code === 'vectorised').line).toBe(4);
  expect(lanewise(`asm src/größe.c ${flags}`)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^src\/inc\/far.h:2:11: error: .*\nsrc\/größe.c:4:48: error: /),
  });
});

test('C++ runs from standard input, and bitcode is read whatever its name', () => {
  const cxx = 'template <int N> int twice() { return 2 * N; }\nint main() { return twice<21>(); }';
  expect(lanewise('run - --language c++', cxx).stdout).toBe('42\n');
  const bitcode = execFileSync('llvm-as-22', { input: `target triple = "x86_64-unknown-linux-gnu"\n${good}` });
  expect(lanewise('asm -', bitcode).stdout).toMatch(/movl\s+%edi, %eax/);
  expect(lanewise('asm - --cflags -DX', good).status).toBe(2);
});

test('a link holds the language and the flags', async () => {
  const { stdout } = lanewise('link - --language c --cflags -DN=4', 'int x = N;');
  const { settings } = await decodeFragment(new URL(stdout).hash);
  expect(settings).toMatchObject({ language: 'c', cflags: '-DN=4' });
});

test('the library compiles C with headers that it is given', async () => {
  const { compileSource } = await import(/* @vite-ignore */ join(home, 'lib/clang-node.js'));
  const options = {
    target: 'x86_64-avx2',
    cflags: '-DTWO=2',
    headers: { 'a.h': '#define FORTY 40', 'b.h': 'int b = ;' },
  };
  expect((await compileSource('#include "a.h"\nint f(void) { return FORTY + TWO; }', options)).text).toContain('$42');
  expect(await compileSource('\n#include "b.h"', options)).toMatchObject({
    ok: false,
    diagnostics: [{ line: 2, message: 'b.h:1:9: expected expression' }],
  });
  await expect(compileSource('', { language: 'rust' })).rejects.toThrow(RangeError);
  await expect(compileSource(Buffer.from('int x;'))).rejects.toThrow(TypeError);
});

test("the library's asynchronous entry demangles messages", async () => {
  const { compile } = await import(/* @vite-ignore */ join(home, 'lib/index.js'));
  const { demangleMessages } = await import(/* @vite-ignore */ join(home, 'lib/clang-node.js'));
  const result = compile(
    'define void @_Z1gi() {\n  ret void\n}\ndefine void @_Z1fv() {\n  call void @_Z1gi()\n  ret void\n}',
  );
  expect((await demangleMessages(result)).report.remarks).toMatchObject([
    { function: '_Z1fv', message: expect.stringContaining('`g(int)`') },
  ]);
});

test('check demangles names', () => {
  const { stdout } = lanewise('check -', good.replace('@good', '@_ZN2ns4goodEi'));
  expect(stdout).toMatch(/^`ns::good\(int\)`: none of/);
});

test('check says that it tests the passes, and fails with the error of a function that does not compile', () => {
  const { status, stdout, stderr } = lanewise('check -', good + bad);
  expect(stdout).toMatch(
    /^@good: none of \d+ stages changed its results on \d+ inputs\n@bad: (not checked|it does not)/,
  );
  expect(stderr).toMatch(/:6:\d+: error: /);
  expect(status).toBe(1);
});

const halves = ['udiv i8 %x, 2', 'lshr i8 %x, 1', 'ashr i8 %x, 1']
  .map((body, index) => `define i8 @h${index}(i8 %x) {\n  %y = ${body}\n  ret i8 %y\n}\n`)
  .join('');

test('compare gives its verdict in words, as JSON and as a status', () => {
  expect(lanewise('compare - h0 h1', halves)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^proved: /) });
  const { status, stdout } = lanewise('compare - h0 @h2 --json', halves);
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { verdict: 'different', inputs: { args: [{ name: '%x' }] } }]);
  expect(lanewise('compare - h0 h3', halves)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('choose from h0, h1, h2'),
  });
});

test('check --prove says what it proved of each pass', () => {
  expect(lanewise('check - --prove --passes simplify', good).stdout).toContain('  simplify: proved for all inputs');
});

test('the library compares too', () => {
  const script = `import { compare } from 'lanewise/compare'; console.log((await compare(${JSON.stringify(halves)}, 'h0', 'h1')).verdict)`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: home, encoding: 'utf8' })).toBe(
    'proved\n',
  );
});

test.skipIf(!hasTools('clang-22'))(
  'a dump is taken at its last IR, or at the stage named',
  async () => {
    const dump = clangSays('-emit-llvm -mllvm -print-changed -mllvm -filter-print-funcs=saxpy');
    expect(lanewise('opt - --passes none', dump).stdout).toContain('<8 x float>');
    expect(lanewise('opt - --passes none --stage gvn', dump).stdout).not.toContain('<8 x float>');
    expect(lanewise('asm - --stage start --target aarch64-neon', dump).stdout).toContain('fmla');
    expect(lanewise('check - --stage gvn', dump).stdout).toMatch(
      /@saxpy: none of LLVM's \d+ stages changed its results/,
    );
    expect(lanewise('asm - --stage none', dump)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('choose from start'),
    });
    expect(lanewise('asm - --stage start', good)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is not one'),
    });

    writeFileSync(join(home, 'loops.opt.yaml'), clangRecords());
    const link = lanewise('link - --stage gvn --remarks loops.opt.yaml', dump).stdout.trim();
    const { source, settings, records } = await decodeFragment(new URL(link).hash);
    expect([settings.stage, records.name]).toEqual(['gvn', 'loops.opt.yaml']);
    expect(lanewise('asm -', source).stdout).toBe(lanewise('asm -', dump).stdout);
    expect(lanewise('asm loops.opt.yaml').stderr).toContain('--remarks loops.opt.yaml');
  },
  30_000,
);

test('a pass of LLVM’s leads to ours', () => {
  expect(lanewise('opt - --passes loop-vectorize', good).stderr).toContain('loop-vectorize is "vectorize"');
  expect(lanewise('opt - --disable InstCombinePass', good).stderr).toContain('is "simplify"');
});
