import { expect, test } from './support/app';
import { unoptimised, vectorAdd } from './support/sources';

test('any set of targets stands in columns, and one is the focus', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await page.getByRole('button', { name: /^Targets/ }).click();
  await page.getByRole('checkbox', { name: 'aarch64-neon' }).check();
  await page.getByRole('checkbox', { name: 'x86_64-avx2' }).check();
  await page.keyboard.press('Escape');
  await expect(app.assembly()).toContainText('vadduwm');
  await expect(app.assembly('aarch64-neon')).toContainText('.4s');
  await expect(app.assembly('x86_64-avx2')).toContainText('vpaddd');
  await expect(app.assembly('x86_64-avx2')).toBeInViewport({ ratio: 0.9 });

  await app.assembly('x86_64-avx2').getByRole('button', { name: 'AVX2' }).click();
  await expect(app.pane('Passes')).toContainText('AVX2 code');
  await expect(app.passSwitch('swap-removal')).toBeHidden();

  await app.assembly().getByRole('button', { name: 'Copy, download and more' }).click();
  await page.getByRole('menuitem', { name: 'Remove this column' }).click();
  await expect(app.assembly()).toBeHidden();
  await expect(app.sourceLine('%sum = add')).toBeVisible();
});

test("the module's triple picks the target", async ({ app }) => {
  await app.open({ source: `target triple = "aarch64-unknown-linux-gnu"\n${vectorAdd}` });
  await expect(app.assembly('aarch64-neon')).toContainText('.4s');
});

test('the assembly is copied and downloaded, with or without directives', async ({ app, page }) => {
  await app.open({ source: vectorAdd + unoptimised });
  const choose = (item) => app.menu('Copy, download and more', item);
  await choose('Copy with directives');
  await expect.poll(() => app.clipboard()).toMatch(/\.globl\s+add.*\.globl\s+scale/s);
  await choose('Copy without directives');
  await expect.poll(() => app.clipboard()).toMatch(/^add:.*scale:/s);

  const whole = await app.download(() => choose('Download with directives'));
  expect(whole).toEqual({ name: 'add.ppc64le-pwr8.s', text: expect.stringContaining('.globl') });
  const bare = await app.download(() => choose('Download without directives'));
  expect(bare.text).toContain('vadduwm');
  expect(bare.text).not.toContain('.globl');

  await expect(app.assembly()).not.toContainText('.globl');
  await page.getByRole('button', { name: 'Copy, download and more' }).click();
  await page.getByRole('menuitemcheckbox', { name: 'Show directives' }).click();
  await expect(app.assembly()).toContainText('.globl');
});

test('the page says that it is not LLVM, and gives the nearest commands', async ({ app, page }) => {
  await app.open({ source: vectorAdd, settings: { passes: ['mem2reg', 'cse'] } });
  await page.getByRole('button', { name: /Not LLVM/ }).click();
  const dialog = page.getByRole('dialog', { name: 'Lanewise is not LLVM' });
  await expect(dialog.getByRole('textbox', { name: 'opt' })).toHaveValue(
    /^opt .*pwr8.*'function\(sroa\),function\(early-cse\)'/,
  );
  await expect(dialog.getByRole('textbox', { name: 'llc' })).toHaveValue(/^llc .*-disable-ppc-vsx-swap-removal/);
});

test('nothing of an older source is downloaded or copied while the function on screen is broken', async ({
  app,
  page,
}) => {
  await app.open({ source: vectorAdd });
  const downloads = [];
  page.on('download', (download) => downloads.push(download));
  await app.paste(vectorAdd.replace('= add', '= nonsense'));
  await expect(app.assembly()).toContainText('Outdated');
  const exports = [
    ...['Download assembly', 'Download optimised IR', 'Download the selected stage'].map((item) => ['File', item]),
    ['Copy, download and more', 'Copy with directives'],
  ];
  for (const [menu, item] of exports) {
    await app.menu(menu, item);
    await expect(app.alerts).toContainText('The source has an error');
    await app.alerts.getByRole('button', { name: 'Dismiss' }).click();
  }
  expect(downloads).toEqual([]);
  expect(await app.clipboard()).toContain('nonsense');
});
