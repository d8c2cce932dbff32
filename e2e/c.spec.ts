import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { examplesInC } from '../src/lessons/examples/in-c';
import { expect, test } from './support/app';
import { serveSite } from './support/site';
import { unoptimised } from './support/sources';

const AVX2 = 'x86_64-avx2';
const CLANG_FILES = /\/clang\//;
const twice = 'int twice(int x) {\n  return x + x;\n}\n';

const languageOf = (app) => app.pane('Source').getByRole('combobox', { name: 'Language' });
const flagsOf = (app) => app.pane('Source').getByRole('textbox', { name: 'Compiler flags' });
const problemsOf = (app) => app.pane('Source').getByRole('list', { name: 'Problems' });

test('a typed C loop goes from its verdict, through the suggested edit, to vector assembly', async ({ app, page }) => {
  await app.open({ source: '', settings: { targets: [AVX2] } });
  await languageOf(app).selectOption('C');
  await app.focusEditor();
  // The editor closes the brace.
  await page.keyboard.type(
    'float sum(const float *a, long n) {\nfloat s = 0;\nfor (long i = 0; i < n; i++) s += a[i];\nreturn s;',
  );
  const verdict = app.pane('Verdict');
  await expect(verdict).toContainText(/line 3/i, { timeout: 90_000 });
  await expect(verdict).toContainText(/not vectorised/i);
  await expect(app.assembly(AVX2)).toContainText('vaddss');
  await expect(app.assembly(AVX2)).not.toContainText('vaddps');

  await verdict.getByRole('button', { name: 'Allow reordering with a pragma' }).first().click();
  await expect(app.assembly(AVX2)).toContainText(/vaddps.*%ymm/);
  await expect(verdict).not.toContainText(/not vectorised/i);
  await app.expectAccessible();

  // In the same page, since loading clang costs more than the rest.
  await test.step('a line of C marks its code through inlining, and a suggested edit can be undone', async () => {
    const source = `static int weigh(int x) {
  return x * 77;
}
void scale(int *out, const int *from, int n) {
  for (int i = 0; i < n; i++)
    out[i] = weigh(from[i]);
}
`;
    await app.paste(source);
    const functionMenu = page.getByRole('combobox', { name: 'Function' });
    await expect(verdict).toContainText('1 run-time test');
    await expect(functionMenu).toHaveValue('scale');

    await app.sourceLine('x * 77').hover({ position: { x: 60, y: 8 } });
    const multiply = app.assembly(AVX2).getByRole('option').filter({ hasText: 'vpmulld' }).first();
    await expect(multiply).toHaveAttribute('aria-selected', 'true');
    await multiply.click();
    const topsOf = (rows) => rows.evaluateAll((all) => all.map((row) => Math.round(row.getBoundingClientRect().top)));
    const lines = await topsOf(app.sourceLine('x * 77').or(app.sourceLine('weigh(from')));
    expect(lines).toHaveLength(2);
    await expect
      .poll(() => topsOf(app.pane('Source').locator('.source-marked')))
      .toEqual(expect.arrayContaining(lines));
    await expect(functionMenu).toHaveValue('scale');

    await verdict.getByRole('button', { name: 'Add restrict to out' }).click();
    await expect(app.sourceLine('int *restrict out')).toBeVisible();
    await expect(verdict).not.toContainText('run-time test');
    await page.getByRole('button', { name: 'Undo' }).click();
    await expect(verdict).toContainText('1 run-time test');
  });
});

test('pasted C is recognised, underlined where it is wrong, shared with its flags, and edited as IR', async ({
  app,
  page,
  otherBrowser,
}) => {
  await app.open({ source: unoptimised, settings: { targets: [AVX2, 'aarch64-neon'] }, chosen: { targets: true } });
  await app.paste('#include <limits.h>\nint least(void) {\n  return CHAR_MIN + STEP;\n}\n');
  await expect(languageOf(app)).toHaveValue('c');
  await expect(problemsOf(app)).toContainText("3:21: error: use of undeclared identifier 'STEP'", { timeout: 90_000 });
  await expect(app.pane('Source').locator('.squiggly-error')).toBeVisible();

  await flagsOf(app).fill('-DSTEP=5');
  await expect(app.assembly(AVX2)).toContainText('$-123');
  await expect(app.assembly('aarch64-neon')).toContainText('#5');
  await expect(app.stage('input')).toContainText('from clang');

  await otherBrowser.page.goto(await app.share());
  await expect(languageOf(otherBrowser)).toHaveValue('c');
  await expect(flagsOf(otherBrowser)).toHaveValue('-DSTEP=5');
  await otherBrowser.page.close();

  await app.paste(
    '#include <xmmintrin.h>\nvoid add(__m128 *a, long n) {\n  while (n--) a[n] = _mm_add_ps(a[n], a[n]);\n}\n',
  );
  await expect(app.assembly(AVX2)).toContainText('vaddps');
  await expect(app.assembly('aarch64-neon')).toContainText('fadd');
  const onSse4 = (await app.show('Loops')).getByRole('button', { name: /on SSE4/ });
  await onSse4.filter({ hasText: 'click to run' }).click();
  await expect(onSse4).not.toContainText(/run|waiting/);

  await page.getByRole('button', { name: 'Edit as IR' }).click();
  await expect(languageOf(app)).toHaveValue('ir');
  await expect(app.sourceLine('target triple = "x86_64-unknown-linux-gnu"')).toBeVisible();
  await expect(app.assembly(AVX2)).toContainText('vaddps');
  await page.getByRole('button', { name: 'Back to C' }).click();
  await expect(app.sourceLine('_mm_add_ps')).toBeVisible();

  await app.paste('template <int N> struct A {\n  static const int v = A<N + 1>::v;\n};\nint x = A<0>::v;\n');
  await expect(languageOf(app)).toHaveValue('c++');
  await expect(problemsOf(app)).toContainText('template');

  await app.openFile('kernel.bc', execFileSync('llvm-as-22', { input: unoptimised }));
  await expect(languageOf(app)).toHaveValue('ir');
  await expect(app.pane('Source')).toContainText('@scale');
});

test('an example in C shows on any target without a byte of clang', async ({ app, page, context }) => {
  const fetched: string[] = [];
  context.on('request', (request) => CLANG_FILES.test(request.url()) && fetched.push(request.url()));
  await app.open();
  await languageOf(app).selectOption('C');
  await expect(app.sourceLine('void mix(')).toBeVisible();
  await expect(app.stage('input')).toContainText('from clang');
  await page.getByRole('button', { name: 'Examples' }).click();
  await page.getByRole('option', { name: 'A histogram' }).hover();
  await page.getByRole('button', { name: 'Open as C' }).press('Enter');
  await expect(app.sourceLine('void histogram(')).toBeVisible();
  await page.getByRole('button', { name: 'Examples' }).click();
  await page.getByRole('option', { name: 'A loop in C', exact: true }).click();
  await expect(app.sourceLine('y[i] += a * x[i];')).toBeVisible();
  await expect(app.assembly(AVX2)).toContainText('%ymm');
  await expect((await app.show('Loops')).getByRole('button', { name: /on POWER9: .*lanes/ })).toBeVisible();
  expect(fetched).toEqual([]);
});

// Its IR comes with the site, so these tests need not load clang.
const saxpy = { source: examplesInC[0].document.source, settings: { language: 'c', targets: ['ppc64le-pwr8'] } };

test('a line of C and the nodes of its swap web mark each other, and Lanes has its names', async ({ app, page }) => {
  await app.open(saxpy);
  const nodes = app.pane('Swap webs').getByRole('option');
  const sum = nodes.filter({ hasText: 'xvmadd' }).first();
  await expect(sum).toHaveAttribute('aria-selected', 'false');
  await app.sourceLine('y[i] +=').hover({ position: { x: 60, y: 8 } });
  await expect(sum).toHaveAttribute('aria-selected', 'true');
  await page.mouse.move(0, 0);
  const marked = app.pane('Source').locator('.source-marked');
  await expect(marked).toHaveCount(0);
  await sum.dispatchEvent('click');
  const topOf = async (row) => Math.round((await row.boundingBox()).y);
  await expect
    .poll(async () => Promise.all((await marked.all()).map(topOf)))
    .toContain(await topOf(app.sourceLine('y[i] +=')));

  await app.chooseView('Lanes');
  const lanes = app.pane('Lanes');
  await expect(lanes.getByRole('region', { name: 'Registers' })).toContainText('&x');
  await lanes.getByRole('button', { name: 'Inputs' }).click();
  await expect(lanes.getByLabel('Argument x')).toHaveValue('&x');
  await lanes.getByLabel('Argument x').fill('&y+4');
  await lanes.getByLabel('Buffer y').fill('1, z');
  await expect(lanes.getByRole('alert')).toHaveText('Lane 1 of y is "z", which is no float.');
  await expect(lanes.getByLabel('Argument x')).toHaveValue('&y+4');
});

test('an embed and a lesson keep their language', async ({ app }) => {
  await app.open(saxpy, '?embed');
  await expect(languageOf(app)).toHaveValue('c');
  await expect(app.assembly()).toContainText('xvmadd');

  const step = { title: 'Only', text: '', document: saxpy, claims: [{ in: 'asm', text: 'no such instruction' }] };
  await app.open();
  await app.openFile('c.lesson.json', JSON.stringify({ lanewiseLesson: 1, id: 'c', title: 'In C', steps: [step] }));
  await expect(languageOf(app)).toHaveValue('c');
  await expect(app.pane('Verdict')).toContainText('Vectorised on POWER8');
  await expect(app.alerts).toContainText('its claim about "no such instruction" in asm is false');
});

test('a download can be cancelled, and each failure has its message, with the text kept', async ({
  app,
  page,
  context,
  faults,
}) => {
  let answer = (_route) => {};
  await context.route(CLANG_FILES, (route) => answer(route));
  await app.open({ source: unoptimised });
  await app.paste(twice);
  const source = app.pane('Source');
  await expect(source.getByRole('progressbar', { name: 'Loading clang' })).toBeVisible();
  await expect(source).toContainText(/0\.0 of 2\d\.\d MB/);
  await source.getByRole('button', { name: 'Cancel' }).click();
  await expect(source).toContainText('was cancelled');

  answer = (route) => route.fulfill({ status: 404 });
  await source.getByRole('button', { name: 'Download' }).click();
  await expect(app.alerts.first()).toContainText("does not have clang's files");
  answer = (route) => route.abort();
  await source.getByRole('button', { name: 'Try again' }).click();
  await expect(app.alerts.first()).toContainText('Check the connection');
  await expect(app.sourceLine('return x + x;')).toBeVisible();

  await app.paste(unoptimised);
  await expect(page.getByRole('region', { name: /^Assembly/ })).toContainText('scale:');
  // The browser logs each failed request.
  faults.splice(0, faults.length, ...faults.filter((fault) => !fault.startsWith('Failed to load resource')));
});

test('no file of the site passes 25 MB', () => {
  const sizes = readdirSync('dist', { recursive: true }).map((name) => statSync(`dist/${name}`).size);
  expect(Math.max(...sizes)).toBeGreaterThan(20e6);
  expect(Math.max(...sizes)).toBeLessThan(25e6);
});

test.describe('with the service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('clang is fetched only for C, and then works offline', async ({ app, page }) => {
    const url = new URL('http://localhost:0/own/host/');
    const server = await serveSite(url);
    url.port = String((server.address() as AddressInfo).port);
    const fetched: string[] = [];
    server.on('request', (request) => CLANG_FILES.test(request.url) && fetched.push(request.url));
    try {
      await page.goto(url.href);
      await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
      expect(fetched).toEqual([]);
      await app.paste(twice);
      await expect(page.getByRole('region', { name: /^Assembly/ })).toContainText('twice:', { timeout: 90_000 });
      expect(fetched).toHaveLength(2);
    } finally {
      server.closeAllConnections();
      server.close();
    }
    await page.reload();
    await app.paste(twice.replace('twice', 'again'));
    await expect(page.getByRole('region', { name: /^Assembly/ })).toContainText('again:', { timeout: 90_000 });
  });
});
