import { App, expect, test } from './support/app';
import { fixture } from './support/fixtures';
import { floatSum } from './support/sources';

function lanes(app: App) {
  const pane = app.pane('Lanes');
  return {
    pane,
    picture: pane.getByRole('figure', { name: 'Current instruction' }).getByRole('img'),
    press: (name: string) => pane.getByRole('button', { name, exact: true }).click(),
    buffer: (name: string) => pane.getByRole('list', { name, exact: true }).getByRole('listitem'),
  };
}

test('stepping shows lanes move, on inputs that are edited and shared', async ({ app, otherBrowser }) => {
  await app.open({ source: fixture('webs'), settings: { disabled: ['swap-removal'] } });
  await app.show('Lanes');
  const { pane, picture, press, buffer } = lanes(app);
  await expect(picture).toHaveAccessibleName(/gets 3 from lane 2 of %a.*; 4 from lane 3.*; 1 from lane 0.*; 2 from/);
  await press('Step forwards');
  await expect(picture).toHaveAccessibleName(/gets 1 from lane 2.*; 2 from lane 3.*; 3 from lane 0.*; 4 from/);
  await press('Step back');
  await expect(pane.getByRole('figure')).toContainText('lxvd2x');

  await pane
    .getByRole('option', { name: /stxvd2x/ })
    .first()
    .click();
  await expect(buffer('%a').first()).toHaveAttribute('title', 'Lane 0: 202, changed');
  await pane.getByLabel('Element type').selectOption('i16');
  await pane.getByLabel('Number format').selectOption('hex');
  await expect(buffer('%a').first()).toHaveText('00ca');
  await app.expectAccessible();

  await press('Inputs');
  await pane.getByLabel('Buffer %b').fill('1, 2, x, 8');
  await expect(pane.getByRole('alert')).toHaveText('Lane 2 of %b is "x", which is no i32.');
  await pane.getByLabel('Buffer %b').fill('1, 2, 4, 8');
  await press('Run');
  await pane.getByLabel('Element type').selectOption('auto');
  await pane.getByLabel('Number format').selectOption('signed');
  await press('Run to the end');
  await expect(pane.getByRole('figure')).toContainText('It returns 0.');

  await otherBrowser.page.goto(await app.share());
  await expect(lanes(otherBrowser).buffer('%b')).toHaveText(['3', '0', '6', '10']);
});

test('a predicated loop greys its inactive lanes, and the counts show what it bought', async ({ app }) => {
  await app.open({ source: fixture('overlap'), settings: { targets: ['aarch64-sve'] }, front: ['lanes'] });
  const { pane, picture, press } = lanes(app);
  await press('Counts');
  await expect(pane.getByRole('row', { name: /^Stores/ })).toHaveText(/Stores 35 9/);
  await expect(pane).toContainText(/saves \d+% of the instructions/);

  await press('Inputs');
  await pane.getByLabel('Trip count').fill('5');
  await pane.getByLabel('Length of scalable vectors').selectOption('256 bits');
  await press('Run');
  await pane.getByLabel('Stage').selectOption('vectorize');
  await pane
    .getByRole('option', { name: /masked\.load/ })
    .first()
    .click({ position: { x: 30, y: 5 } });
  await expect(picture).toHaveAccessibleName(/105 from lane 4 of %a\[0…4\](; \w+ \(inactive\)){3}\.$/);
});

test('each pass is checked, and a forced one is caught and opens in the stepper', async ({ app, page }) => {
  await app.open({ source: fixture('overlap') });
  const { pane, buffer } = lanes(app);
  const report = page.getByRole('dialog', { name: 'Check of each pass' });
  await expect(
    app.stage('vectorize').getByRole('img', { name: /^same results as the source on \d+ inputs/ }),
  ).toBeVisible();
  await page.getByRole('button', { name: /^No pass changed/ }).click();
  await expect(report).toContainText('This is testing, not proof.');
  await report.getByRole('checkbox', { name: /ignore-overlap/ }).check();
  await expect(report).toContainText(/After vectorize, lane \d+ of %d should be/);
  await page.keyboard.press('Escape');

  await app
    .stage('vectorize')
    .getByRole('button', { name: /^results differ/ })
    .click();
  await expect(pane).toContainText('Wrong on purpose: vectorize.ignore-overlap');
  await expect(pane.getByRole('figure')).toContainText(/^store <4 x i32>.*≠/);
  await expect(buffer('%d').filter({ hasText: '≠' }).first()).toBeAttached();

  await app.paste(floatSum);
  await page.getByRole('button', { name: /^No pass changed/ }).click();
  await report.getByRole('checkbox', { name: /reorder-floats/ }).check();
  await report.getByRole('button', { name: 'Watch it in Lanes' }).click();
  await expect(pane).toContainText(/The result should be .*, and is/);
});

test('a loop that never ends is stopped, and is not checked', async ({ app, page }) => {
  const source = 'define void @spin() {\n  br label %again\nagain:\n  br label %again\n}\n';
  await app.open({ source, front: ['lanes'] });
  await expect(app.pane('Lanes')).toContainText(/still running after 200,?000 steps/);
  await expect(page.getByRole('button', { name: 'Not checked', exact: true })).toBeVisible();
  await app.unfoldPasses();
  await expect(app.stage('dce').getByRole('img', { name: /^not checked/ })).toBeVisible();
});

test('inputs typed into an unedited link are there in a new tab', async ({ app, page, context }) => {
  await app.open({ source: fixture('overlap'), front: ['lanes'] });
  await lanes(app).press('Inputs');
  await lanes(app).pane.getByLabel('Buffer %a').fill('41, 42, 43');
  await page.keyboard.press('Tab');
  // A tab that opens before the save keeps what it found, so each try needs another.
  await expect(async () => {
    const other = new App(await context.newPage());
    await other.open();
    await expect(lanes(other).pane.getByLabel('Buffer %a')).toHaveValue('41, 42, 43', { timeout: 20_000 });
  }).toPass();
});

test('a crash of the checking or the stepping worker is owned up to', async ({ app, page, faults }) => {
  const compilers = () => page.workers().filter((worker) => worker.url().includes('compiler.worker'));
  const crashNewest = async (message: string) => {
    await compilers().at(-1)?.evaluate(`setTimeout(() => { throw new Error("${message}"); })`);
    await expect(app.alerts).toContainText(new RegExp(`crashed.*${message}`));
  };
  const checked = page.getByRole('button', { name: /^No pass changed/ });

  // Each starts at its first question, so they come in this order: compiling, checking, stepping.
  await app.open({ source: fixture('webs') });
  await expect(checked).toBeVisible();
  expect(compilers()).toHaveLength(2);
  await crashNewest('planted in the check');
  await expect.poll(() => compilers().length).toBe(2);
  await expect(checked).toBeVisible();

  await app.show('Lanes');
  await expect(lanes(app).picture).toBeVisible();
  expect(compilers()).toHaveLength(3);
  await crashNewest('planted in the stepper');
  await lanes(app).press('Run to the end');
  await expect(lanes(app).pane.getByRole('figure')).toContainText('It returns');
  expect(faults.splice(0).filter((fault) => !fault.includes('planted'))).toEqual([]);
});

const subtract = (type, parameters) => `@bias = global i32 100
define i32 @f(${parameters}) {
  %second = getelementptr ${type}, ptr %p, i64 1
  %x = load ${type}, ptr %second
  %wide = bitcast ${type} %x to ${type}
  %bias = load i32, ptr @bias
  %less = sub i32 %a, %b
  %sum = add i32 %less, %bias
  %xi = ${type === 'i32' ? 'bitcast i32' : `sext ${type}`} %wide to i32
  %all = add i32 %sum, %xi
  ret i32 %all
}
`;

test('typed inputs, a global among them, follow their parameters through edits', async ({ app }) => {
  await app.open({ source: subtract('i32', 'ptr %p, i32 %a, i32 %b'), front: ['lanes'] });
  const { pane, press } = lanes(app);
  await press('Inputs');
  const typed = { 'Argument %a': '50', 'Argument %b': '20', 'Buffer %p': '1, 7', 'Global @bias': '1000' };
  for (const [field, text] of Object.entries(typed)) await pane.getByLabel(field).fill(text);
  await pane.getByLabel('Length of scalable vectors').selectOption('256 bits');
  await app.expectAccessible();

  await app.paste(subtract('i16', 'ptr %p, i32 %b, i32 %a'));
  await expect(pane).toContainText('2 × i16');
  await press('Run');
  await press('Run to the end');
  await expect(pane.getByRole('figure')).toContainText('It returns 1037.');
});

test('code, picture and memory are in view together, and the run keeps its place', async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.open({ source: fixture('overlap'), perspective: 'lanes', front: ['lanes'] });
  const { pane, picture } = lanes(app);
  await pane.getByLabel('Stage').selectOption('vectorize');
  await pane
    .getByRole('option', { name: /store <4 x i32>/ })
    .first()
    .click({ position: { x: 30, y: 5 } });
  await expect(pane.getByRole('figure')).toContainText('store');
  for (const part of [picture, pane.locator('.pointer'), pane.locator('.lanes-memory .changed').first()]) {
    await expect(part).toBeInViewport({ ratio: 0.2 });
  }
  await pane.getByLabel('Stage').selectOption('input');
  await expect(pane.getByRole('figure')).toContainText('store i32');
});

test('the check claims nothing beside an error', async ({ app, page }) => {
  await app.open({ source: floatSum });
  await expect(page.getByRole('button', { name: /^No pass changed/ })).toHaveClass(/good/);
  await app.paste(floatSum.replace('fadd', 'nonsense'));
  await expect(page.getByRole('button', { name: 'Not checked', exact: true })).toBeVisible();
  await app.paste(floatSum.replace('  ret float', '  call void asm "nop", "~{nothing}"()\n  ret float'));
  await expect(app.assembly()).toContainText('Not compiled');
  await expect(page.getByRole('button', { name: /^(Not checked|Checked only)/ })).toBeVisible();
});

const positives = `void keep(float *restrict d, const float *restrict a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) d[i] = a[i] + 1;
}`;

test('on RISC-V a step shows vl and vtype, and the length counts in bits', async ({ app }) => {
  await app.open({ source: positives, settings: { language: 'c', targets: ['riscv64-v'] } });
  await app.show('Lanes');
  const { pane, press } = lanes(app);
  await pane.getByRole('option', { name: /vse32/ }).first().click();
  await expect(pane.getByRole('figure')).toContainText(/Here vl is \d+, and vtype is e32, m\d/);
  await press('Inputs');
  await expect(pane.getByLabel('Length of scalable vectors').locator('option:checked')).toHaveText('128 bits');
});

test('on Armv7 a step shows every lane of a Q register', async ({ app }) => {
  const source =
    'void f(short *restrict d, short *a, int n) { for (int i = 0; i < n; i++) d[i] = a[i] > 7 ? a[i] : 7; }';
  await app.open({ source, settings: { language: 'c', targets: ['armv7-neon'] } });
  const pane = await app.show('Lanes');
  await pane.getByRole('option', { name: /vmax/ }).first().click();
  await expect(pane.getByRole('figure')).toContainText(/q\d+\D*101\D*102\D*103\D*104/);
});
