import { createHash } from 'node:crypto';
import { createDocument } from '../src/document/document';
import { encodeFragment } from '../src/document/permalink';
import { App, expect, test } from './support/app';
import { manyFunctions, unoptimised, vectorAdd } from './support/sources';

const linkTo = (source) => encodeFragment(createDocument({ source }));
const failWrites = (prototype) => `${prototype} = () => { throw new DOMException('Full', 'QuotaExceededError'); };`;

async function recent(app) {
  await app.menu('File', 'Recent documents');
  return app.page.getByRole('dialog').getByRole('listitem');
}

async function openExample(app) {
  await app.page.getByRole('button', { name: 'Examples' }).click();
  await app.page.getByRole('dialog').getByRole('combobox').fill('stereo');
  await app.page.getByRole('option', { name: /Stereo/ }).click();
  await expect(app.page).toHaveTitle(/Stereo/);
}

async function nextVisit(context) {
  const next = new App(await context.newPage());
  await next.open();
  return next;
}

test('an edit outlives a tab that closes before the database has it', async ({ app, page, context }) => {
  await app.open({ source: vectorAdd });
  await app.focusEditor();
  await page.evaluate('IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) })');
  await app.typeAtTop('; last words\n');
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => page.isClosed()).toBe(true);
  const next = await nextVisit(context);
  await expect(next.sourceLine('; last words')).toBeVisible();
  await expect(await recent(next)).toHaveCount(1);
});

test('work that the database refuses outlives an example, and the tab', async ({ app, page, context }) => {
  await page.addInitScript(failWrites('IDBObjectStore.prototype.put'));
  await app.open({ source: vectorAdd });
  await app.typeAtTop('; the only copy\n');
  await openExample(app);
  await expect(await recent(app)).toContainText(['@add']);
  await page.close();
  await expect((await nextVisit(context)).sourceLine('; the only copy')).toBeVisible();
});

test('with no storage at all, Back returns to an edit, and leaving asks first', async ({ app, page }) => {
  await page.addInitScript(failWrites('IDBObjectStore.prototype.put = Storage.prototype.setItem'));
  await app.open({ source: vectorAdd });
  await app.typeAtTop('; the only copy\n');
  await openExample(app);
  await expect(page).toHaveURL(/#v1/);
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept());
  await Promise.all([asked, page.reload()]);
  await expect(page).toHaveTitle(/Stereo/);
  await page.goBack();
  await expect(app.sourceLine('; the only copy')).toBeVisible();
});

test('looking around in one tab does not bury what was typed in another', async ({ app, context }) => {
  await app.open({ source: vectorAdd });
  await expect(await recent(app)).toHaveCount(1);
  const second = await nextVisit(context);
  await second.typeAtTop('; newer\n');
  await expect(await recent(second)).toContainText(['9 lines']);

  await app.page.keyboard.press('Escape');
  await app.show('Control flow');
  await expect(await recent(app)).toHaveCount(1);
  await expect((await nextVisit(context)).sourceLine('; newer')).toBeVisible();
});

test('a deletion is undone, in the list or after it has closed', async ({ app, page }) => {
  await app.open({ source: vectorAdd });
  await app.open({ source: unoptimised });
  const rows = await recent(app);
  await page.getByRole('button', { name: 'Delete @scale' }).dblclick();
  await expect(rows).toContainText(['Deleted', '8 lines']);
  await app.expectAccessible();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(rows).toContainText(['10 lines', '8 lines']);

  await page.getByRole('button', { name: 'Delete @add' }).click();
  await page.keyboard.press('Escape');
  await expect(await recent(app)).toHaveCount(1);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Undo' }).click();
  await recent(app);
  await page.getByRole('button', { name: /^@add/ }).click();
  await expect(app.assembly()).toContainText('add:');
});

test('each embed keeps its own edits, for each link that it was given', async ({ page, baseURL }) => {
  const [first, other] = [`${baseURL}?embed${await linkTo(vectorAdd)}`, `${baseURL}?embed${await linkTo(unoptimised)}`];
  const body = `<title>Week 3</title><link rel="icon" href="data:,">${`<iframe src="${first}" width="500" height="600"></iframe>`.repeat(2)}`;
  await page.route('**/week3.html', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('/week3.html');
  const text = (index) => page.frameLocator('iframe').nth(index).getByRole('textbox', { name: 'LLVM IR' });
  await text(0).fill(`; left\n${vectorAdd}`);
  await text(1).fill(`; right\n${vectorAdd}`);
  await page
    .locator('iframe')
    .last()
    .evaluate((frame, link) => frame.setAttribute('src', link), other);
  await expect(text(1)).toHaveValue(unoptimised);
  await page.reload();
  await expect(text(0)).toHaveValue(/^; left/);
  await expect(text(1)).toHaveValue(/^; right/);
});

test('a link is kept once, as it opens, and Back and Forward move between documents', async ({
  app,
  page,
  context,
}) => {
  await app.open({ source: vectorAdd });
  await openExample(app);
  await page.goBack();
  await expect(app.assembly()).toContainText('add:');
  await app.typeAtTop('; after Back\n');
  await page.goForward();
  await expect(page).toHaveTitle(/Stereo/);
  await page.reload();
  await expect(page).toHaveTitle(/Stereo/);
  await page.goBack();
  await expect(app.sourceLine('; after Back')).toBeVisible();

  for (const _ of ['first', 'again']) {
    const tab = new App(await context.newPage());
    await tab.open({ source: unoptimised });
    await expect(await recent(tab)).toContainText(['@scale', '@add']);
    await expect(tab.page.getByRole('dialog').getByRole('listitem')).toHaveCount(2);
    await tab.page.close();
  }
});

test('what the release left in the browser opens', async ({ app, page, context }) => {
  const workspace = (source) => JSON.stringify({ lanewise: 1, source });
  await page.route('**/old.html', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto('/old.html');
  await page.evaluate(
    async ([saved, unsaved]) => {
      const slot = { id: '1-2-3-4', revision: 3 };
      sessionStorage['lanewise.tab'] = JSON.stringify({ workspace: unsaved, slot, isUnsaved: true, fragment: '' });
      const request = indexedDB.open('lanewise');
      request.onupgradeneeded = () => {
        const objects = request.result.createObjectStore('documents');
        objects.put({ ...slot, title: '@add', savedAt: 1, lineCount: 8 }, `summary:${slot.id}`);
        objects.put(saved, `text:${slot.id}`);
      };
      await new Promise((resolve) => request.addEventListener('success', resolve));
    },
    [workspace(vectorAdd), workspace(`; not yet saved\n${vectorAdd}`)],
  );
  await expect((await nextVisit(context)).assembly()).toContainText('add:');
  await app.open();
  await expect(app.sourceLine('; not yet saved')).toBeVisible();
  await expect(await recent(app)).toHaveText([/9 lines/]);
});

test('an edit asks the browser to keep its storage', async ({ app, page }) => {
  await page.addInitScript('StorageManager.prototype.persist = async () => (window.asked = true)');
  await app.open();
  await app.typeAtTop('; work\n');
  await page.waitForFunction('window.asked');
});

test('Share works past the length of address that Firefox takes', async ({ app, page }) => {
  await page.addInitScript(`for (const name of ['pushState', 'replaceState']) {
    const real = history[name].bind(history);
    history[name] = (state, title, url) => {
      if (url.length > 2 ** 20) throw new DOMException('The operation is insecure.', 'SecurityError');
      real(state, title, url);
    };
  }`);
  const noise = Array.from(
    { length: 14_000 },
    (_, at) => `; ${createHash('sha512').update(`${at}`).digest('base64')}\n`,
  );
  await app.open();
  await app.openFile('long.ll', vectorAdd + noise.join(''));
  await expect(app.assembly()).toContainText('add:');
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(app.alerts).toContainText('some browsers cannot open it');
  expect((await app.clipboard()).length).toBeGreaterThan(2 ** 20);
});

test('copying starts within the click, as Safari demands', async ({ app, page }) => {
  await page.addInitScript(`for (const name of ['write', 'writeText']) {
    const real = navigator.clipboard[name].bind(navigator.clipboard);
    navigator.clipboard[name] = (data) =>
      window.event?.type === 'click' ? real(data) : Promise.reject(new DOMException('Late', 'NotAllowedError'));
  }`);
  await app.open({ source: vectorAdd });
  await page.getByRole('button', { name: 'Share' }).click();
  await expect.poll(() => app.clipboard()).toContain('#v1/');
  await app.menu('Copy, download and more', 'Copy with directives');
  await expect.poll(() => app.clipboard()).toContain('vadduwm');
});

test("the link to a lesson's step warns when it is long", async ({ app, page }) => {
  const steps = [{ title: 'Long', text: '', document: { source: manyFunctions(60, 50) } }];
  await app.open();
  await app.openFile('long.lesson.json', JSON.stringify({ lanewiseLesson: 1, id: 'long', title: 'Long', steps }));
  await page.getByRole('button', { name: 'More for this lesson' }).click();
  await page.getByRole('menuitem', { name: 'Copy a link to this step' }).click();
  await expect(app.alerts).toContainText('This link is long');
});

test('a link opens with punctuation after it, and Back leaves a broken one', async ({ app, page }) => {
  await page.goto(`./${await linkTo(unoptimised)}).`);
  await expect(app.assembly()).toContainText('scale:');
  await page.goto('./#v2/abc');
  await expect(app.alerts).toContainText('newer Lanewise');
  await expect(page.getByRole('button', { name: 'Update' })).toBeVisible();
  await app.expectAccessible();
  await page.goBack();
  await expect(app.assembly()).toContainText('scale:');
});

test('IR that mentions the mark of a lesson is IR', async ({ app }) => {
  await app.open();
  await app.openFile('notes.ll', `; "lanewiseLesson": 1\n${vectorAdd}`);
  await expect(app.assembly()).toContainText('add:');
});

test('a dialog or a badge whose code cannot be fetched leaves the page working', async ({ app, page, faults }) => {
  await page.route(/assets\/(RecentDialog|CheckBadge|CheckStatus|HoverCard)/, (route) => route.abort());
  await app.open({ source: vectorAdd });
  await app.alerts.getByRole('button', { name: 'Dismiss' }).click();
  await app.menu('File', 'Recent documents');
  await expect(app.alerts).toContainText('could not be loaded');
  await app.paste(unoptimised);
  await expect(app.assembly()).toContainText('scale:');
  await page.unrouteAll();
  await Promise.all([page.waitForEvent('load'), app.alerts.getByRole('button', { name: /^Reload/ }).click()]);
  await expect(await recent(app)).toContainText(['@scale']);
  expect(faults.splice(0).filter((fault) => !/Failed to (load|fetch)|Unable to preload/.test(fault))).toEqual([]);
});
