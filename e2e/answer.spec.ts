import { readShared } from '../test/support/shared';
import { expect, test } from './support/app';
import { fixture } from './support/fixtures';
import { floatSum, unoptimised, vectorAdd } from './support/sources';

const onArm = `target triple = "aarch64-unknown-linux-gnu"\n${floatSum}`;

test('the first view answers, and each phrase of the verdict leads to its evidence', async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await app.open();
  const verdict = app.pane('Verdict');
  const follow = (name) => verdict.getByRole('button', { name }).first().click();
  await expect(verdict).toContainText(/Vectorised on POWER8 with 4 lanes, for an estimated gain of [\d.]+×/);
  await expect(
    app
      .assembly()
      .getByRole('option', { name: /xvaddsp/ })
      .first(),
  ).toBeInViewport();
  await expect(app.pane('Swap webs').getByRole('list', { name: 'Legend' })).toBeInViewport({ ratio: 1 });

  await follow('an estimated gain');
  await expect(app.pane('Loops')).toContainText('Costs compared');
  await follow('swaps removed');
  await expect(app.pane('Swap webs')).toBeVisible();
  await app.passSwitch('swap-removal').uncheck();
  await follow('Switch on swap-removal');
  await expect(app.passSwitch('swap-removal')).toBeChecked();
  await follow('4 lanes');
  await expect(page.getByRole('radio', { name: 'Lanes' })).toBeChecked();
  await expect(app.pane('Lanes').getByRole('figure')).toBeVisible();
  await follow('Vectorised');
  await expect(app.pane('Diff')).toContainText('vector.body');
});

test('passes that changed nothing are folded, two clicks from being switched', async ({ app }) => {
  await app.open({ source: unoptimised, settings: { passes: [] } });
  const passes = app.pane('Passes');
  await expect(passes.getByRole('checkbox')).toHaveCount(12);
  await passes.getByRole('combobox', { name: 'Preset' }).selectOption('All passes');
  await expect(app.passSwitch('licm')).toBeHidden();
  await passes.getByRole('button', { name: /^Finish \d+ unchanged/ }).click();
  await app.passSwitch('licm').uncheck();
  await passes.getByRole('button', { name: /^Finish/ }).click();
  await app.passSwitch('licm').check();
  await expect(app.stage('licm')).toContainText('unchanged');
});

test('a paste brings its own target, name, function, pass and loop', async ({ app, page }) => {
  const kernels = readShared('corpus/frontends/kernels.clang22.O2-novec.ll');
  test.skip(!kernels);
  await app.open();
  await app.command('Example: Two swap webs');
  await app.paste(vectorAdd + kernels.replaceAll('"target-cpu"="x86-64"', '"target-cpu"="haswell"'));
  await expect(app.pane('Verdict')).toContainText('Vectorised on AVX2 with 8 lanes');
  await expect(page.getByRole('combobox', { name: 'Function' })).toHaveValue('saxpy');
  await expect(app.pane('Diff').getByRole('combobox', { name: 'Newer stage' })).toHaveValue('vectorize');
  await expect(app.assembly('x86_64-avx2').getByRole('option', { name: /vfmadd\d+ps/ })).toBeInViewport();
  await expect(app.pane('Loops')).toBeVisible();
  await expect(page).toHaveTitle(/^kernels\.c/);
});

test('a name and targets that the user chose outlast a paste', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await page.getByRole('button', { name: 'Rename @add' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Mine');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Targets/ }).click();
  await page.getByRole('button', { name: 'Only SSE4' }).click();
  await page.keyboard.press('Escape');
  await app.paste(onArm);
  await expect(app.assembly('x86_64-sse4')).toContainText('sum:');
  await expect(page).toHaveTitle(/^Mine/);

  await page.getByRole('button', { name: /^Targets/ }).click();
  await page.getByRole('checkbox', { name: 'Follow the source' }).check();
  await expect(app.assembly('aarch64-neon')).toContainText('sum:');
});

test('each view keeps its own layout, and a column comes into view after a border was dragged', async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.open({ source: vectorAdd });
  const source = await app.pane('Source').boundingBox();
  await page.mouse.move(source.width, 300);
  await page.mouse.down();
  await page.mouse.move(source.width + 120, 300, { steps: 4 });
  await page.mouse.up();
  await app.menu('More tabs', 'SCoP');
  await expect(page.getByRole('tab', { name: 'SCoP' })).toBeInViewport({ ratio: 1 });

  await app.chooseView('Targets');
  for (const target of ['ppc64le-pwr8', 'aarch64-neon', 'x86_64-avx2']) {
    await expect(app.assembly(target)).toBeInViewport({ ratio: 0.99 });
  }
  await app.expectAccessible();
  await app.chooseView('Pipeline');
  await expect(app.assembly('aarch64-neon')).toBeHidden();
  expect((await app.pane('Source').boundingBox()).width).toBeCloseTo(source.width + 120, -1);

  await app.command('Add target NEON');
  await app.command('Add target AVX2');
  await expect(app.assembly('x86_64-avx2')).toBeInViewport({ ratio: 0.9 });
});

test('the focus survives the palette, and a pane closed with Delete stays closed', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.focusEditor();
  for (const command of ['Add target NEON', 'Targets view', 'Dock this pane at the right', 'Reset layout']) {
    await app.command(command);
    await expect(app.pane('Source').getByRole('textbox')).toBeFocused();
  }
  await page.getByRole('tab', { name: 'Remarks' }).press('Delete');
  await page.reload();
  await expect(page.getByRole('tab', { name: 'Loops' })).toBeVisible();
  await expect(page.getByRole('tab', { name: 'Remarks' })).toBeHidden();
});

test('x86 is shown, compared and downloaded in Intel syntax', async ({ app }) => {
  await app.open({ source: vectorAdd, settings: { targets: ['x86_64-avx2'] }, selection: { stage: 'allocate' } });
  const assembly = app.assembly('x86_64-avx2');
  await assembly.getByRole('button', { name: 'Intel syntax' }).click();
  await expect(assembly).toContainText('xmmword ptr [rdi], xmm0');
  await expect(app.pane('Diff')).toContainText('xmmword ptr [rdi], xmm0');
  const { text } = await app.download(() => app.menu('File', 'Download assembly'));
  expect(text).toContain('.intel_syntax noprefix');
});

test('a pane that joins a group leaves it its width, and a default layout follows the window', async ({
  app,
  page,
}) => {
  const widthOf = async (name) => (await app.pane(name).boundingBox()).width;
  await app.open({ source: vectorAdd });
  const passes = await widthOf('Passes');
  await page.setViewportSize({ width: 1700, height: 768 });
  await expect.poll(() => widthOf('Source')).toBeGreaterThan(560);
  await expect.poll(() => widthOf('Passes')).toBeCloseTo(passes, -1);

  await app.chooseView('Lanes');
  await app.command('Make this pane wider');
  const lanes = await widthOf('Lanes');
  await app.show('Loops');
  await expect.poll(() => widthOf('Loops')).toBeCloseTo(lanes, -1);
});

test('an embed gets a closed pane back', async ({ app, page }) => {
  await app.open({ source: vectorAdd }, '?embed');
  await page.getByRole('button', { name: 'Close Passes' }).click();
  await app.menu('Panes', 'Passes');
  await expect(app.passSwitch('swap-removal')).toBeVisible();
});

test('the filter of the remarks and the offer to undo outlast other changes', async ({ app, page }) => {
  await app.open({ source: onArm });
  const kind = app.pane('Remarks').getByRole('combobox', { name: 'Kind of remark' });
  await app.show('Remarks');
  await kind.selectOption('Missed');
  await app.show('Diff');
  await app.show('Remarks');
  await expect(kind).toHaveValue('missed');

  await app.pane('Verdict').getByRole('button', { name: 'Add reassoc' }).click();
  await app.command('Add target AVX2');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(app.pane('Verdict')).toContainText('Not vectorised on NEON and AVX2');
});

test('a chosen node hides nothing, and can be let go', async ({ app, page }) => {
  await app.open({ source: fixture('webs'), settings: { options: { 'swap-removal.mode': 'classic' } } });
  const pane = app.pane('Swap webs');
  await page.getByRole('button', { name: 'Maximise Swap webs' }).click();
  const node = pane.getByRole('option', { name: /^vadduwm/ });
  for (const letGo of [() => page.keyboard.press('Escape'), () => node.click()]) {
    await node.click();
    await expect(pane.getByRole('status')).toContainText('Adds');
    await expect(pane.getByRole('button', { name: 'Remove them anyway' })).toBeVisible();
    await letGo();
    await expect(pane.getByRole('status')).not.toContainText('Adds');
  }
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });

  test('a link opens on the verdict and the source', async ({ app }) => {
    await app.open({ source: onArm, front: ['control-flow'] });
    await expect(app.pane('Source')).toBeVisible();
    await app.pane('Verdict').getByRole('button', { name: 'Add reassoc' }).tap();
    await expect(app.pane('Verdict').getByRole('button', { name: 'Vectorised', exact: true })).toBeVisible();
    await app.pane('Verdict').getByRole('button', { name: 'NEON' }).tap();
    await expect(app.assembly('aarch64-neon')).toContainText('.4s');
  });
});
