import { readdirSync, readFileSync } from 'node:fs';
import { isUsed } from '../build/dock-styles';
import { LICENCES_FILE } from '../build/licences';
import { expect, test } from './support/app';
import { firstViewBytes } from './support/size';

test('the first view takes at most 250 kB gzipped', () => {
  expect(firstViewBytes()).toBeLessThan(250_000);
});

test('no element of the dock has lost its styles', async ({ app, page }) => {
  await app.open();
  await expect(app.pane('Diff')).toBeVisible();
  const classes = await page.locator('.dock-frame *').evaluateAll((all) => all.flatMap((each) => [...each.classList]));
  expect(classes).toContain('dv-tab');
  expect(classes.filter((name) => !isUsed(`.${name}`))).toEqual([]);
});

test('the site has the licences of what the page and its workers bundle, and does not cache them', () => {
  const licences = readFileSync(`dist/${LICENCES_FILE}`, 'utf8');
  for (const name of ['react', 'monaco-editor', '@dagrejs/dagre', 'diff', 'pure-rand']) {
    expect(licences).toContain(`## ${name} - `);
  }
  const workbox = readdirSync('dist').find((name) => name.startsWith('workbox-'));
  const modules = [...readFileSync(`dist/${workbox}`, 'utf8').matchAll(/workbox:([a-z-]+):/g)];
  expect(modules.length).toBeGreaterThan(0);
  for (const [, name] of modules) expect(licences).toContain(`## workbox-${name} - `);
  expect(readFileSync('dist/sw.js', 'utf8')).not.toContain(LICENCES_FILE);
});
