import { readShared } from '../test/support/shared';
import { expect, test } from './support/app';
import { manyFunctions, unoptimised, vectorAdd } from './support/sources';

test('a first visit has something in every pane', async ({ app }) => {
  await app.open();
  await expect(app.sourceLine('%sum = fadd')).toBeVisible();
  await expect(app.stage('swap-removal')).toContainText('changed');
  await expect(
    app
      .pane('Diff')
      .getByRole('option', { name: /\+.*load <4 x float>/ })
      .first(),
  ).toBeVisible();
  await expect(app.pane('Swap webs').getByRole('option', { name: /xvaddsp/ })).toBeVisible();
  await expect(app.assembly()).toContainText('xvaddsp');
  await expect(await app.show('Remarks')).toContainText('swap-removal');
});

test('the first result needs neither Monaco nor the worker', async ({ app, page }) => {
  await page.route(/CodeEditor|\.worker/, () => {});
  await app.open();
  await expect(app.assembly()).toContainText('xvaddsp');
  await expect(app.pane('Verdict')).toContainText('Vectorised');
  await expect(app.pane('Source').getByRole('textbox')).toHaveValue(/%sum = fadd/);
});

test('what is typed before Monaco arrives is kept, with the caret', async ({ app, page }) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(/CodeEditor.*\.js/, (route) => released.then(() => route.continue()));
  await app.open({ source: vectorAdd });
  await app.pane('Source').getByRole('textbox').press('ControlOrMeta+Home');
  await page.keyboard.insertText('; early\n');
  release();
  await expect(app.sourceLine('; early')).toBeVisible();
  await page.keyboard.insertText('; late\n');
  await expect(app.pane('Source').getByRole('textbox')).toHaveValue(/^; early\n; late\ndefine/);
});

test('unticking swap-removal brings the swaps back, in pasted clang output', async ({ app, page }) => {
  const kernels = readShared('corpus/frontends/kernels.ppc64le.O2.ll') ?? '';
  await app.open();
  await app.paste(`${kernels}\n${vectorAdd}`);
  await page.getByRole('combobox', { name: 'Function' }).selectOption('add');
  await expect(app.sourceLine('define void @add')).toBeVisible();
  await expect(app.assembly()).toContainText('add:');
  await expect(app.assembly()).not.toContainText('xxswapd');

  await app.passSwitch('swap-removal').uncheck();
  await expect(app.assembly().getByRole('option', { name: /xxswapd/ })).toHaveCount(3);
  await expect(app.stage('swap-removal')).toContainText('off');
  await expect(page.getByRole('contentinfo')).not.toContainText('error');
});

test('a broken edit gets a marker, and the last good result stays as outdated', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.sourceLine('%sum = add').click();
  await page.keyboard.press('End');
  await page.keyboard.type('z');
  await page.keyboard.press('Escape');
  await expect(app.pane('Source').locator('.squiggly-error')).toBeVisible();
  await expect(app.pane('Source').getByRole('list', { name: 'Problems' })).toContainText(/4:\d+: error:.*%yz/);
  await expect(app.assembly()).toContainText('Outdated');
  await expect(app.assembly()).toContainText('vadduwm');

  await app.paste(vectorAdd.replace('= add', '= sub'));
  await expect(app.assembly()).toContainText('vsubuwm');
  await expect(app.assembly()).not.toContainText('Outdated');
  await expect(app.pane('Source').locator('.squiggly-error')).toHaveCount(0);
});

test('one bad function hides no other, and Rust is recognised', async ({ app }) => {
  await app.open({ source: `${vectorAdd}define void @bad() {\n  frobnicate\n}\n` });
  await expect(app.assembly()).toContainText('vadduwm');
  await expect(app.assembly()).not.toContainText('Outdated');
  await expect(app.pane('Source')).toContainText('9:3: error');

  await app.paste('pub fn square(x: i32) -> i32 { x * x }\n');
  await expect(app.pane('Source').getByRole('list', { name: 'Problems' })).toContainText('--emit=llvm-ir');
});

test('the caret picks the function, and the menu opens an example', async ({ app, page }) => {
  await app.open({ source: vectorAdd + unoptimised });
  await app.sourceLine('%4 = mul').click();
  await expect(page.getByRole('combobox', { name: 'Function' })).toHaveValue('scale');
  await expect(app.assembly()).toContainText('scale:');

  await app.command('Example: Two swap webs');
  await expect(app.assembly()).toContainText('webs:');
});

test('a long function scrolls with few rows in the page', async ({ app }) => {
  await app.open({ source: manyFunctions(1, 3000) });
  const listing = app.assembly().getByRole('listbox');
  await listing.press('End');
  await expect(listing.getByRole('option', { name: 'blr' })).toBeVisible();
  expect(await listing.getByRole('option').count()).toBeLessThan(200);
});

test('long work shows progress, can be cancelled, and gives way to an edit', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.unfoldPasses();
  await expect(page.getByRole('button', { name: /^No pass changed/ })).toBeVisible();
  const stall = () =>
    void page
      .workers()[0]
      .evaluate('for (;;);')
      .catch(() => {});
  stall();
  await app.passSwitch('dce').uncheck();
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(app.assembly()).toContainText('Outdated: compiling was stopped');
  await page.getByRole('button', { name: 'Compile again' }).click();
  await expect(app.assembly()).not.toContainText('Outdated');

  const [compiler] = page
    .workers()
    .filter((worker) => worker.url().includes('compiler'))
    .slice(-1);
  void compiler.evaluate('for (;;);').catch(() => {});
  await app.passSwitch('dce').check();
  await app.paste(vectorAdd.replace('= add', '= sub'));
  await expect(app.assembly()).toContainText('vsubuwm');
});

test('a crashed worker restarts, and a link reproduces the crash', async ({ app, page, faults, otherBrowser }) => {
  await app.open({ source: vectorAdd });
  await page.workers()[0].evaluate('setTimeout(() => { throw new Error("planted"); })');
  await expect(app.alerts).toContainText('crashed');
  await page.getByRole('button', { name: 'Copy a link that reproduces it' }).click();
  await expect.poll(() => app.clipboard()).toContain('#v1/');
  await otherBrowser.page.goto(await app.clipboard());
  await expect(otherBrowser.assembly()).toContainText('add:');

  await app.paste(unoptimised);
  await expect(app.assembly()).toContainText('scale:');
  expect(faults.splice(0).filter((fault) => !fault.includes('planted'))).toEqual([]);
});

test("a target's code is fetched when it is first chosen", async ({ app, page }) => {
  const fetched = new Set<string>();
  page.on('request', (request) => {
    const architecture = /\/(ppc64le|aarch64|x86_64)-[\w-]+\.js$/.exec(request.url())?.[1];
    if (architecture) fetched.add(architecture);
  });
  await app.open({ source: 'define i32 @f(i32 %a) {\n  ret i32 %a\n}', settings: { targets: ['x86_64-avx2'] } });
  await expect(app.assembly('x86_64-avx2')).toContainText('retq');
  expect([...fetched]).toEqual(['x86_64']);
});
