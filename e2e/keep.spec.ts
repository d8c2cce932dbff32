import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { decodeFragment } from '../src/document/permalink';
import { App, expect, test } from './support/app';
import { manyFunctions, unoptimised, vectorAdd } from './support/sources';

const fixture = (name) => readFileSync(`test/page/fixtures/${name}`, 'utf8');

test('a shared link opens the same view in another browser', async ({ app, page, otherBrowser }) => {
  await app.open({ source: unoptimised + vectorAdd });
  await page.getByRole('combobox', { name: 'Function' }).selectOption('add');
  await app.passSwitch('swap-removal').uncheck();
  await app.selectStage('allocate');
  await app.show('Control flow');
  await app.show('Remarks');
  await page.getByRole('button', { name: 'Close Remarks' }).click();

  await app.show('Diff');
  await otherBrowser.page.goto(await app.share());
  await expect(otherBrowser.assembly()).toContainText('xxswapd');
  await expect(otherBrowser.passSwitch('swap-removal')).not.toBeChecked();
  await expect(otherBrowser.pane('Diff').getByRole('combobox', { name: 'Newer stage' })).toHaveValue('allocate');
  await expect(otherBrowser.pane('Control flow')).toBeVisible();
  await expect(otherBrowser.page.getByRole('tab', { name: 'Remarks' })).toBeHidden();
});

test('a damaged, cut, newer or oversized link gets an error, and no example', async ({ app, page }) => {
  const link = fixture('v1.link').trim();
  const bomb = deflateSync(JSON.stringify({ lanewise: 1, source: ' '.repeat(60_000_000) })).toString('base64url');
  const cases = [
    [link.slice(0, -20), 'damaged or was cut short'],
    [link.replace('#v1/', '#v2/'), 'newer Lanewise'],
    [`${link.slice(0, 99)}${link[99] === 'A' ? 'B' : 'A'}${link.slice(100)}`, 'damaged'],
    [`#v1/${bomb}`, 'limit of 16 MB'],
  ];
  for (const [fragment, message] of cases) {
    await page.goto(`./${fragment}`);
    await expect(app.alerts).toContainText(message);
    await expect(app.pane('Source')).toBeHidden();
  }
  await page.getByRole('button', { name: 'Go on without it' }).click();
  await expect(app.assembly()).toContainText('mix:');
});

test('the link and the workspace of format 1 open', async ({ app, page }) => {
  const expectFixture = async () => {
    await expect(app.assembly()).toContainText('xxswapd');
    await expect(app.assembly('aarch64-neon')).toContainText('second:');
    await expect(app.pane('Baseline')).toContainText('Swaps 0 → 3');
    await expect(app.pane('Control flow').getByRole('button', { name: 'Names' })).toHaveAttribute(
      'aria-pressed',
      'true',
    );
    await expect(app.alerts).toHaveCount(0);
  };
  await page.goto(`./${fixture('v1.link').trim()}`);
  await expectFixture();
  await app.menu('File', 'New document');
  await expect(app.assembly()).toContainText('No function yet');
  await app.openFile('old.lanewise.json', fixture('v1.lanewise.json'));
  await expectFixture();
});

test('reloading loses nothing, and a link overwrites no earlier work', async ({ app, page }) => {
  await app.open();
  await app.unfoldPasses();
  await app.passSwitch('cse').uncheck();
  await app.typeAtTop('; my own work\n');
  await page.reload();
  await expect(app.sourceLine('; my own work')).toBeVisible();
  await expect(app.passSwitch('cse')).not.toBeChecked();

  await app.open({ source: unoptimised });
  await expect(app.assembly()).toContainText('scale:');
  await app.typeAtTop('; from the link\n');
  await app.menu('File', 'Recent documents');
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveCount(2);
  await page.getByRole('button', { name: /^Mix two signals/ }).click();
  await expect(app.sourceLine('; my own work')).toBeVisible();
});

test('a spare that missed the end of the first save makes no second entry', async ({ app, page }) => {
  await app.open();
  await app.typeAtTop('; saved\n');
  await app.menu('File', 'Recent documents');
  const entries = page.getByRole('dialog').getByRole('listitem');
  await expect(entries).toHaveCount(1);
  await page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await done(indexedDB.open('lanewise'));
    const [{ writer }, text] = await done(database.transaction('documents').objectStore('documents').getAll());
    const document = { ...JSON.parse(text), source: '; later\n'.repeat(99) };
    const spare = { document, writer, changedAt: Date.now(), isWork: true };
    localStorage.setItem(`lanewise.spare.${writer}`, JSON.stringify(spare));
  });
  await page.reload();
  await app.menu('File', 'Recent documents');
  await expect(entries).toContainText(['100 lines']);
  await expect(entries).toHaveCount(1);
});

test("two tabs never overwrite each other's work", async ({ app, page, context }) => {
  const recent = async (tab) => {
    await tab.menu('File', 'Recent documents');
    return tab.page.getByRole('dialog').getByRole('listitem');
  };
  await app.open({ source: vectorAdd });
  await app.typeAtTop('; shared start\n');
  await expect(await recent(app)).toHaveCount(1);
  await page.keyboard.press('Escape');

  const second = new App(await context.newPage());
  await second.open();
  await expect(second.sourceLine('; shared start')).toBeVisible();
  await second.typeAtTop('; second tab\n');
  await expect(await recent(second)).toHaveCount(1);
  await app.typeAtTop('; first\n; tab\n');
  await expect(await recent(app)).toContainText(['11 lines', '10 lines']);

  await second.page.reload();
  await expect(second.sourceLine('; second tab')).toBeVisible();
});

const storageFaults = {
  blocked: `for (const name of ['indexedDB', 'localStorage', 'sessionStorage']) {
    Object.defineProperty(window, name, { get() { throw new DOMException('Blocked', 'SecurityError'); } });
  }`,
  full: `IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {
    throw new DOMException('Full', 'QuotaExceededError');
  };`,
};

for (const [fault, script] of Object.entries(storageFaults)) {
  test(`${fault} storage gives a warning, and loses nothing`, async ({ app, page }) => {
    await page.addInitScript(script);
    await app.open();
    await app.paste(unoptimised);
    await expect(app.alerts).toContainText('storage is full or blocked');
    await expect(app.assembly()).toContainText('scale:');
    const saved = await app.download(() => app.alerts.getByRole('button', { name: 'Download workspace' }).click());
    expect(JSON.parse(saved.text).source).toBe(unoptimised);

    // Until then the address has the example, and a reload would ask first.
    await expect(async () =>
      expect((await decodeFragment(new URL(page.url()).hash)).source).toBe(unoptimised),
    ).toPass();
    await page.reload();
    await expect(app.assembly()).toContainText('scale:');
  });
}

test('files are opened and dropped, and a workspace comes back whole', async ({ app, page, otherBrowser }) => {
  await app.open();
  await app.openFile('windows.ll', `\uFEFF${unoptimised.replaceAll('\n', '\r\n')}`);
  await expect(app.assembly()).toContainText('scale:');
  await app.passSwitch('mem2reg').uncheck();
  const workspace = await app.download(() => app.menu('File', 'Download workspace'));
  expect(workspace.name).toBe('windows.lanewise.json');
  const optimised = await app.download(() => app.menu('File', 'Download optimised IR'));
  expect(optimised.text).toContain('shl');

  await otherBrowser.open();
  const dataTransfer = await otherBrowser.page.evaluateHandle(({ name, text }) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    return transfer;
  }, workspace);
  await otherBrowser.pane('Diff').dispatchEvent('drop', { dataTransfer });
  await expect(otherBrowser.assembly()).toContainText('scale:');
  await expect(otherBrowser.passSwitch('mem2reg')).not.toBeChecked();

  await app.openFile('cut.lanewise.json', workspace.text.slice(0, 80));
  await expect(app.alerts).toContainText('cut.lanewise.json was not opened');
  await app.openFile('huge.ll', Buffer.alloc(17 * 2 ** 20, ' '));
  await expect(app.alerts).toContainText('limit of 16 MB');
  await expect(page.getByRole('combobox', { name: 'Function' })).toHaveValue('scale');
});

test('a long link gets a warning and the offer of a file', async ({ app }) => {
  const source = manyFunctions(60, 50);
  await app.open({ source });
  await app.share();
  await expect(app.alerts).toContainText('This link is long');
  const saved = await app.download(() => app.alerts.getByRole('button', { name: 'Download workspace' }).click());
  expect(JSON.parse(saved.text).source).toBe(source);
});

test('markup in a link stays text, and the policy stops scripts and loads', async ({ app, page, faults }) => {
  const markup = '<img src=x onerror=document.title=1>![a](x.png)</svg><script>document.title=1</script>';
  const source = `; ${markup}
@text = constant [${markup.length} x i8] c"${markup}"
define i32 @"${markup}"(i32 %"${markup}1") {
"${markup}":
  %slot = alloca i32
  store i32 %"${markup}1", ptr %slot
  %"${markup}2" = load i32, ptr %slot
  ret i32 %"${markup}2"
}`;
  const layout = { direction: 'row', children: [{ size: 1, panes: [markup] }], popoutGroups: [{ url: 'x.html' }] };
  await app.open({ source, title: markup, layout, front: ['control-flow', markup], settings: { disabled: [markup] } });
  await expect(app.pane('Diff')).toContainText(markup);
  await expect(app.alerts).toContainText(markup);
  await app.alerts.getByRole('button', { name: 'Dismiss' }).click();
  await app.pane('Source').locator('.source-remark').first().hover();
  await expect(page.locator('.monaco-hover').filter({ hasText: 'mem2reg' })).toBeVisible();
  const svg = await app.download(() => page.getByRole('button', { name: 'Export as SVG' }).click());
  expect(svg.text).toContain('&lt;img');
  expect(svg.text).not.toMatch(/<img|<script/);
  await expect(page.locator('main img, main script')).toHaveCount(0);
  await expect(page).toHaveTitle(`${markup.slice(0, 80)} · Lanewise`);
  expect(faults).toEqual([]);

  const outcome = await page.evaluate(async () => {
    document.body.appendChild(document.createElement('script')).textContent = 'window.ran = true';
    return { ran: 'ran' in window, fetched: await fetch('./icon.svg').then(Boolean, () => false) };
  });
  expect(outcome).toEqual({ ran: false, fetched: false });
  await expect.poll(() => faults.length).toBeGreaterThanOrEqual(2);
  expect(faults.splice(0).filter((fault) => !fault.includes('Content Security Policy'))).toEqual([]);
});

test('an embedded page needs no storage, survives a reload, and opens in the full app', async ({
  app,
  page,
  context,
}) => {
  await page.addInitScript(storageFaults.blocked);
  await app.open({ source: vectorAdd }, '?embed');
  await expect(page.getByRole('button', { name: 'File' })).toBeHidden();
  const before = page.url();
  await app.passSwitch('swap-removal').uncheck();
  await expect(page).not.toHaveURL(before);
  await page.reload();
  await expect(app.assembly()).toContainText('xxswapd');
  await expect(app.alerts).toHaveCount(0);

  const [opened] = await Promise.all([
    context.waitForEvent('page'),
    page.getByRole('button', { name: 'Open in Lanewise' }).click(),
  ]);
  await expect(new App(opened).assembly()).toContainText('xxswapd');
  await expect(opened.getByRole('button', { name: 'Share' })).toBeVisible();
});

test('the embed code works in a course page, and keeps an edit when that reloads', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.menu('File', 'Link and embed code');
  const code = page.getByRole('textbox', { name: 'Embed code' });
  await expect(code).toHaveValue(/\?embed#v1/);
  const body = `<title>Week 3</title><link rel="icon" href="data:,">${await code.inputValue()}`;
  await page.route('**/week3.html', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('/week3.html');
  const frame = page.frameLocator('iframe');
  await frame.getByRole('checkbox', { name: 'swap-removal' }).uncheck();
  await page.reload();
  await expect(frame.getByRole('region', { name: 'Assembly: ppc64le-pwr8' })).toContainText('xxswapd');
});
