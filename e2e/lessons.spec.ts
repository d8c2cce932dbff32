import { course } from '../src/lessons/course';
import { type App, expect, test } from './support/app';

async function openLesson(app: App, title: string) {
  await app.open();
  await app.page.getByRole('button', { name: 'Lessons', exact: true }).click();
  const pane = app.pane('Lessons');
  await pane.getByRole('button', { name: title }).first().click();
  return pane;
}

test('a student follows a lesson, strays, returns, and shares a step', async ({ app, otherBrowser }) => {
  const pane = await openLesson(app, 'A first loop');
  await expect(pane.getByRole('heading')).toHaveText('One element at a time');
  await expect(app.assembly('aarch64-neon')).toContainText(/add\s+w/);
  await pane.getByRole('button', { name: 'Next step' }).click();
  await expect(app.assembly('aarch64-neon')).toContainText('vector.body');
  await app.expectAccessible();

  await app.typeAtTop('// my own note\n');
  await pane.getByRole('button', { name: 'More for this lesson' }).click();
  await app.page.getByRole('menuitem', { name: 'Copy a link to this step' }).click();
  await expect.poll(() => app.clipboard()).toContain('#v1/');
  await otherBrowser.page.goto(await app.clipboard());
  await expect(otherBrowser.pane('Lessons').getByRole('heading')).toHaveText('Four at a time');
  await expect(otherBrowser.editor).toContainText('restrict');
  await expect(otherBrowser.editor).not.toContainText('my own note');

  await pane.getByRole('button', { name: 'Return to this step' }).click();
  await expect(app.editor).not.toContainText('my own note');
  await app.menu('File', /^Recent documents/);
  await app.page
    .getByRole('dialog')
    .getByRole('button', { name: /^A first loop: Four at a time/ })
    .click();
  await expect(app.editor).toContainText('my own note');
});

test('an exercise gives hints, refuses a wrong answer, and is remembered once solved', async ({ app }) => {
  const pane = await openLesson(app, 'A first loop');
  await pane.getByRole('button', { name: /^Exercise/ }).click();
  const check = pane.getByRole('button', { name: 'Check' });
  await check.click();
  await expect(pane.getByRole('status')).toContainText('Not yet');
  await pane.getByRole('button', { name: 'Hint' }).click();
  await expect(pane).toContainText('A function call has no vector form.');

  const { source } = course[1].exercise.document;
  await app.paste(source.replace('twice(a[i])', 'a[i] + 1'));
  await expect(pane.getByRole('status')).toBeHidden();
  await check.click();
  await expect(
    pane.getByRole('listitem').filter({ hasText: 'computes what it did' }).getByLabel('Not met'),
  ).toBeVisible();

  await app.paste(source.replace('twice(a[i])', 'a[i] * 2'));
  await check.click();
  await expect(pane.getByRole('status')).toContainText('Solved for @double_all on NEON');
  await app.expectAccessible();

  await app.page.reload();
  await expect(pane.getByRole('button', { name: /^Exercise.*\(done\)/ })).toBeVisible();
  await pane.getByRole('button', { name: 'All lessons' }).click();
  await expect(pane.getByRole('button', { name: 'A first loop' }).first()).toContainText('2 of 6');
});

test("a teacher's lesson stays text, and travels in its link", async ({ app, otherBrowser }) => {
  const markup = '<img src=x onerror=alert(1)>';
  const steps = ['first', 'second'].map((name) => ({
    title: markup,
    text: `${markup} \`${name}\``,
    document: { source: `define void @${name}() {\n  ret void\n}\n` },
  }));
  await app.open();
  const text = JSON.stringify({ lanewiseLesson: 1, id: '__proto__', title: markup, steps }, null, 1);
  await app.openFile('mine.lesson.json', `\ufeff${text.replaceAll('\n', '\r\n')}`);
  await expect(app.pane('Lessons').getByRole('heading')).toHaveText(markup);
  await expect(app.pane('Lessons').locator('img')).toHaveCount(0);

  await otherBrowser.page.goto(await app.share());
  await otherBrowser.pane('Lessons').getByRole('button', { name: 'Next step' }).click();
  await expect(otherBrowser.pane('Diff')).toContainText('@second');

  await app.openFile('bad.lesson.json', '{"lanewiseLesson": 1, "id": "a", "title": "A"}');
  await expect(app.alerts).toContainText('"steps"');
});

test('the examples can be searched, and show their C', async ({ app }) => {
  await app.open();
  await app.page.getByRole('button', { name: 'Examples' }).click();
  const dialog = app.page.getByRole('dialog', { name: 'Examples' });
  await app.expectAccessible();
  await dialog.getByRole('combobox').fill('stereo');
  await expect(dialog.getByRole('option')).toHaveCount(1);
  await expect(dialog.getByRole('region')).toContainText('for (');
  await app.page.keyboard.press('Enter');
  await expect(app.assembly('aarch64-neon')).toContainText('ret');
  await expect(app.page).toHaveTitle(/Stereo to mono/);
  await expect(app.page.getByRole('note', { name: 'About this example' })).toContainText('one wide load');
  await expect(app.pane('Diff')).toContainText('shufflevector');
});

test('a first visit gets a hint, which leads to help and stays dismissed', async ({ app }) => {
  await app.open();
  const hint = app.page.getByRole('note', { name: 'First visit' });
  await hint.getByRole('button', { name: 'How do I get IR?' }).click();
  await expect(app.page.getByRole('dialog').getByRole('textbox', { name: 'rustc' })).toHaveValue(/--emit=llvm-ir/);
  await app.expectAccessible();
  await app.page.keyboard.press('Escape');
  await hint.getByRole('button', { name: 'Dismiss the hint' }).click();

  const tab = await app.page.context().newPage();
  await tab.goto('./');
  await expect(tab.getByRole('region', { name: 'Passes' })).toBeVisible();
  await expect(tab.getByRole('note', { name: 'First visit' })).toHaveCount(0);
});

test('an attempt outlasts rereading a step, until the exercise is started again', async ({ app }) => {
  const pane = await openLesson(app, 'A first loop');
  const exercise = pane.getByRole('button', { name: /^Exercise/ });
  await exercise.click();
  await app.typeAtTop('// my attempt\n');
  await pane.getByRole('button', { name: /^Step 1/ }).click();
  await expect(app.editor).not.toContainText('my attempt');
  await app.page.reload();
  await exercise.click();
  await expect(app.sourceLine('// my attempt')).toBeVisible();
  await pane.getByRole('button', { name: 'Return to this step' }).click();
  await pane.getByRole('button', { name: /^Step 1/ }).click();
  await exercise.click();
  await expect(app.editor).toContainText('twice');
  await expect(app.editor).not.toContainText('my attempt');
});

test("a teacher's lesson is told its mistakes, and stays in the list", async ({ app }) => {
  const document = { source: 'define i32 @f(i32 %x) {\n  ret i32 %x\n}\n' };
  const page = { title: 'Only', text: '', document };
  const steps = [{ ...page, claims: [{ in: 'ir', text: 'shl' }] }];
  const exercise = { ...page, goals: [{ in: 'stage:vectorise', text: 'x' }] };
  await app.open();
  await app.openFile('a.lesson.json', JSON.stringify({ lanewiseLesson: 1, id: 'a', title: 'Week 3', steps, exercise }));
  await expect(app.alerts).toContainText(/Step 1: its claim about "shl" in ir is false.*"stage:vectorise"/);
  await app.alerts.getByRole('button', { name: 'Dismiss' }).click();
  const pane = app.pane('Lessons');
  await pane.getByRole('button', { name: 'All lessons' }).click();
  await app.page.reload();
  await pane.getByRole('button', { name: /Week 3/ }).click();
  await expect(pane.getByRole('heading')).toHaveText('Exercise: Only');
});

test("a lesson's text and Next stay in view, in presentation mode and on a phone", async ({ app, page }) => {
  const pane = await openLesson(app, 'A first loop');
  const expectInView = async (other) => {
    for (const part of [pane.getByRole('heading'), pane.getByRole('button', { name: 'Next step' }), other]) {
      await expect(part).toBeInViewport({ ratio: 0.9 });
    }
  };
  await page.keyboard.press('Alt+P');
  await expectInView(app.assembly('aarch64-neon'));
  await expect(page.locator('.pane:visible').filter({ hasNot: page.locator('.pane') })).toHaveCount(3);
  await page.keyboard.press('Alt+P');

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole('navigation', { name: 'Panes' }).getByRole('button', { name: 'Source' }).click();
  await expectInView(app.pane('Source'));
  await app.expectAccessible();
  await page.getByRole('button', { name: 'Close Lessons' }).click();
  await expect(pane).toBeHidden();
});

test('every step of the course shows without clang', async ({ app, page }) => {
  test.slow();
  const fetched: string[] = [];
  page.context().on('request', (request) => fetched.push(request.url()));
  const pane = await openLesson(app, course[0].title);
  const pages = course.flatMap(({ steps, exercise }) => [...steps, exercise]);
  for (const [index, { title }] of pages.entries()) {
    if (index > 0) await pane.getByRole('button', { name: /^Next (step|lesson)/ }).click();
    await expect(pane.getByRole('heading')).toContainText(title);
    await expect(page).toHaveTitle(new RegExp(title.replace(/\?/g, '.')));
    await expect(
      app
        .pane('Verdict')
        .or(page.getByRole('button', { name: /^Targets/ }))
        .first(),
    ).toBeVisible();
    await expect(page.locator('[aria-busy=true]:visible')).toHaveCount(0);
    await expect(app.alerts).toHaveCount(0);
  }
  expect(fetched.filter((url) => url.includes('/clang/'))).toEqual([]);
});
