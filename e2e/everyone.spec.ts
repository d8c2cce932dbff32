import { expect, test } from './support/app';
import { floatSum, vectorAdd } from './support/sources';

const widthOf = async (locator) => (await locator.boundingBox())?.width ?? 0;

test('panes resize, dock, maximise and reset, and the layout outlives a reload', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  const source = await app.pane('Source').boundingBox();
  await page.mouse.move(source.x + source.width, 300);
  await page.mouse.down();
  await page.mouse.move(source.width - 120, 300, { steps: 4 });
  await page.mouse.up();
  await page.getByRole('tab', { name: 'Remarks' }).dragTo(app.assembly(), { steps: 4 });
  await expect(app.assembly()).toBeHidden();

  await page.reload();
  await expect.poll(() => widthOf(app.pane('Source'))).toBeCloseTo(source.width - 120, -1);
  expect((await app.pane('Remarks').boundingBox())?.x).toBeGreaterThan(900);

  await app.show('Diff');
  await page.getByRole('button', { name: 'Maximise Diff' }).click();
  await expect.poll(() => widthOf(app.pane('Diff'))).toBeGreaterThan(1300);
  await page.reload();
  await page.getByRole('button', { name: 'Restore Diff' }).click();
  await expect.poll(() => widthOf(app.pane('Source'))).toBeCloseTo(source.width - 120, -1);

  await app.menu('View', 'Reset layout');
  await expect(app.assembly()).toBeVisible();
  await expect.poll(() => widthOf(app.pane('Source'))).toBeCloseTo(source.width, -1);
});

test('the keyboard alone switches a pass, leaves the editor and arranges panes', async ({ app, page }) => {
  await app.open({ source: vectorAdd, selection: { stage: 'swap-removal' } });
  await expect(app.editor).toBeVisible();
  await page.keyboard.press('Alt+2');
  await expect(app.stage('swap-removal').locator('[aria-current]')).toBeFocused();
  await page.keyboard.press('Space');
  await expect(app.assembly()).toContainText('xxswapd');

  await page.keyboard.press('Alt+1');
  await expect(app.pane('Source').getByRole('textbox')).toBeFocused();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  await expect(app.pane('Source').getByRole('textbox')).not.toBeFocused();

  await page.keyboard.press('Alt+5');
  await expect(app.assembly().getByRole('listbox')).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('tooltip')).toContainText('lxvd2x');

  const before = await widthOf(app.assembly());
  await app.command('Make this pane wider');
  await expect.poll(() => widthOf(app.assembly())).toBeGreaterThan(before + 100);
  await app.command('Dock this pane at the bottom');
  await expect.poll(() => widthOf(app.assembly())).toBeGreaterThan(1300);
  await app.command('Switch on swap-removal');
  await expect(app.assembly()).not.toContainText('xxswapd');

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Command palette');
});

test('on a German Mac, Option+5 types a bracket in the editor, and is a shortcut elsewhere', async ({ app, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  await app.open({ source: vectorAdd });
  await app.focusEditor();
  const isLeftAlone = (locator) =>
    locator.evaluate((element) => {
      const key = { key: '[', code: 'Digit5', altKey: true, bubbles: true, cancelable: true };
      return element.dispatchEvent(new KeyboardEvent('keydown', key));
    });
  expect(await isLeftAlone(app.pane('Source').getByRole('textbox'))).toBe(true);
  expect(await isLeftAlone(app.assembly())).toBe(false);
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds no violation in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.open();
    await app.sourceLine('%sum = fadd').click();
    await expect(app.pane('Swap webs').getByRole('listbox').first()).toBeVisible();
    await app.expectAccessible();

    const settings = { targets: ['ppc64le-pwr8', 'x86_64-avx2'], disabled: ['cse'] };
    await app.open({ source: floatSum, settings, front: ['control-flow'] });
    await expect(app.pane('Control flow').getByRole('listbox')).toBeVisible();
    await app.paste(floatSum.replace('fadd', 'fad'));
    await expect(app.assembly()).toContainText('Outdated');
    await app.expectAccessible();

    await page.keyboard.press('ControlOrMeta+K');
    await expect(page.getByRole('dialog', { name: 'Command palette' })).toBeVisible();
    await app.expectAccessible();
  });
}

test('the theme and the text size are remembered, and presentation mode enlarges', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  const fontSizes = () =>
    Promise.all(
      [app.editor, app.pane('Diff').getByRole('listbox')].map((text) =>
        text.evaluate((element) => Math.round(Number.parseFloat(getComputedStyle(element).fontSize))),
      ),
    );
  await app.command('Dark theme');
  await app.command('Larger text');
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(22, 25, 31)');
  await expect(page.locator('.monaco-editor').first()).toHaveCSS('background-color', 'rgb(22, 25, 31)');
  await expect.poll(fontSizes).toEqual([13, 13]);

  await app.menu('View', 'Presentation mode');
  await expect.poll(fontSizes).toEqual([17, 17]);
  await expect(page.getByRole('button', { name: 'File' })).toBeHidden();
  await expect(page.getByRole('tab', { selected: true })).toHaveText(['Source', 'Diff']);
  await page.getByRole('button', { name: 'Exit presentation' }).click();
  await expect.poll(fontSizes).toEqual([13, 13]);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true });

  test('a link is readable, passes switch by touch, and the source can be edited', async ({ app, page }) => {
    await app.open({ source: vectorAdd });
    const go = (name) => page.getByRole('navigation', { name: 'Panes' }).getByRole('button', { name }).tap();
    await expect(page.getByRole('button', { name: 'Share' })).toBeInViewport({ ratio: 1 });
    await app.pane('Source').getByRole('textbox').fill(vectorAdd.replace('= add', '= sub'));
    await app.expectAccessible();
    await go('Passes');
    await app.passSwitch('swap-removal').tap();
    await go('Assembly');
    await expect(app.assembly()).toContainText(/xxswapd.*vsubuwm/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });
});
