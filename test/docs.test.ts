import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { scripts } from '../package.json';
import { referenceText } from '../scripts/reference';
import { compile } from '../src';
import { decodeFragment } from '../src/document/permalink';
import { readWorkspace } from '../src/document/workspace';
import { irCommands } from '../src/lessons/ir-commands';
import { readLesson } from '../src/lessons/lesson';
import { Evidence } from '../src/worker/claims';
import { hasTools } from './support/toolchain';

const pages = ['README.md', ...readdirSync('docs', { recursive: true }).map((name) => join('docs', name))].filter(
  (path) => path.endsWith('.md'),
);

const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);

test('the pass reference is what `npm run docs` writes', () => {
  expect(readFileSync('docs/passes/reference.md', 'utf8')).toBe(referenceText());
});

test.each(pages)('%s links only to files that exist', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !existsSync(join(dirname(page), link)))).toEqual([]);
});

describe('the commands in the docs', () => {
  const commands = pages.flatMap((page) => blocksOf(page, 'sh')).flatMap((block) => block.trim().split('\n'));
  const isOurs = (command) => /\blanewise /.test(command);
  const isLlvms = (command) => /^(clang|opt|llc) /.test(command) && !isOurs(command);

  const home = mkdtempSync(join(tmpdir(), 'lanewise-docs-'));
  afterAll(() => rmSync(home, { recursive: true }));
  const saxpy = 'void saxpy(float *y, float *x, float k, int n) { for (int i = 0; i < n; i++) y[i] += k * x[i]; }';
  for (const name of ['saxpy.c', 'kernel.c']) writeFileSync(join(home, name), saxpy);
  for (const name of ['loop.ll', 'kernel.ll']) copyFileSync('e2e/fixtures/overlap.ll', join(home, name));
  writeFileSync(join(home, 'program.ll'), 'define i32 @main() {\n  ret i32 0\n}\n');
  const prelude = `npx() { "$@"; }; clang() { clang-22 "$@"; }; opt() { opt-22 "$@"; }; llc() { llc-22 "$@"; }; lanewise() { node "${resolve('lib/cli.js')}" "$@"; }`;
  const shell = (command) =>
    spawnSync('bash', ['-o', 'pipefail', '-c', `${prelude}\n${command}`], { cwd: home, encoding: 'utf8' });

  // These write files that ours go on to read.
  test.runIf(hasTools('clang-22')).each(commands.filter(isLlvms))('%s', (command) => {
    const { status, stderr } = shell(command);
    expect(status, stderr).toBe(0);
  });

  test.runIf(hasTools('clang-22')).each(commands.filter(isOurs))('%s', (command) => {
    const { status, stdout, stderr } = shell(command);
    expect(status, stderr).toBe(command.includes('wrong on purpose') ? 1 : 0);
    expect(status === 0 ? stdout : stderr).toMatch(status === 0 ? /\w/ : /vectorize/);
  });

  // The others would run this very suite again.
  test.each(commands.filter((command) => !isOurs(command) && !isLlvms(command)))(
    '%s names scripts and files that exist',
    (command) => {
      expect(command).toMatch(/\b(npm|npx) /);
      for (const [, script] of command.matchAll(/npm (?:run )?(?!install)([\w:-]+)/g))
        expect(scripts).toHaveProperty([script]);
      expect((command.match(/\b(test|e2e)\/\S+/g) ?? []).filter((path) => !existsSync(path))).toEqual([]);
    },
  );

  const advised = irCommands.filter(({ command }) => /-emit-llvm/.test(command) && !command.startsWith('ispc'));
  test.runIf(hasTools('clang-22')).each(advised)(
    'the help on $title gives IR whose loop we vectorise and unroll',
    ({ command }) => {
      const flags = command.replace(/^clang | kernel\.c$/g, '');
      const finding = resolve('test/findings/missed/advised-flags-disable-unrolling.c');
      const { report } = compile(shell(`clang ${flags} -S ${finding} -o -`).stdout);
      expect(report.remarks.find(({ code }) => code === 'vectorised').message).toContain('unrolled 4 times');
    },
  );
});

describe('the examples of formats', () => {
  test('the workspace opens', () => {
    expect(readWorkspace(blocksOf('docs/formats.md', 'json')[0]).selection.stage).toBe('select');
  });

  test('the script prints a link that opens', async () => {
    const [input] = blocksOf('docs/formats.md', 'js');
    const { stdout } = spawnSync(process.execPath, ['--input-type=module'], { input, encoding: 'utf8' });
    expect((await decodeFragment(stdout.trim())).source).toContain('@f()');
  });

  test('the lesson opens, and its claim holds', () => {
    const [{ document, claims }] = readLesson(blocksOf('docs/lessons.md', 'json')[0]).steps;
    expect(new Evidence(document).holds(claims[0])).toBe(true);
  });
});
