/** The page as a person meets it: by the names of its panes and controls. */
import { readFile } from 'node:fs/promises';
import AxeBuilder from '@axe-core/playwright';
import { type BrowserContext, test as base, expect, type Locator, type Page } from '@playwright/test';
import { createDocument, type DocumentDraft } from '../../src/document/document';
import { encodeFragment } from '../../src/document/permalink';

export { expect };

export class App {
  constructor(readonly page: Page) {}

  /** Opens the site, or a link to `draft`, and waits for the first result. */
  async open(draft?: DocumentDraft, query = ''): Promise<void> {
    await this.page.goto(`./${query}${draft ? await encodeFragment(createDocument(draft)) : ''}`);
    await this.ready();
  }

  async ready(): Promise<void> {
    await expect(this.page.getByRole('button', { name: /^Targets/ })).toBeVisible();
  }

  pane(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  /** Brings a pane to the front. */
  async show(name: string): Promise<Locator> {
    const tab = this.page.getByRole('tab', { name, exact: true });
    await ((await tab.isVisible()) ? tab.click() : this.menu('View', new RegExp(`^${name}$`)));
    return this.pane(name);
  }

  assembly(target = 'ppc64le-pwr8'): Locator {
    return this.pane(`Assembly: ${target}`);
  }

  passSwitch(name: string): Locator {
    return this.pane('Passes').getByRole('checkbox', { name, exact: true });
  }

  /** Shows the passes that changed nothing too. */
  async unfoldPasses(): Promise<void> {
    await this.pane('Passes').getByRole('button', { name: 'Hide passes that changed nothing', pressed: true }).click();
  }

  async chooseView(name: string): Promise<void> {
    await this.page.getByRole('radiogroup', { name: 'Views' }).getByRole('radio', { name }).check();
  }

  /** A row of the pass list. */
  stage(key: string): Locator {
    return this.pane('Passes').locator(`[data-stage="${key}"]`);
  }

  async selectStage(key: string): Promise<void> {
    await this.stage(key).getByText(key, { exact: true }).click();
    await expect(this.stage(key).locator('[aria-current]')).toBeVisible();
  }

  /** Monaco, once it has replaced the plain editor. */
  get editor(): Locator {
    return this.pane('Source').locator('.monaco-editor .view-lines').first();
  }

  /** Spaces in `text` match Monaco's no-break spaces too. */
  sourceLine(text: string): Locator {
    return this.editor.locator('.view-line').filter({ hasText: text }).first();
  }

  async focusEditor(): Promise<void> {
    await expect(this.editor).toBeVisible();
    await this.pane('Source')
      .getByRole('textbox', { name: /^(LLVM IR|C(\+\+)? source)/ })
      .focus();
  }

  /** Replaces the whole source through the clipboard. */
  async paste(text: string): Promise<void> {
    await this.focusEditor();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ControlOrMeta+V');
  }

  async typeAtTop(text: string): Promise<void> {
    await this.focusEditor();
    await this.page.keyboard.press('ControlOrMeta+Home');
    await this.page.keyboard.insertText(text);
  }

  async menu(name: string, item: string | RegExp): Promise<void> {
    await this.page.getByRole('button', { name, exact: true }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  /** Runs the palette's best match. */
  async command(search: string): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+K');
    const palette = this.page.getByRole('dialog', { name: 'Command palette' });
    await palette.getByRole('combobox').fill(search);
    await expect(palette.getByRole('option', { selected: true })).toContainText(search);
    await this.page.keyboard.press('Enter');
    await expect(palette).toBeHidden();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async share(): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    await this.page.getByRole('button', { name: 'Share' }).click();
    await expect.poll(() => this.clipboard()).toContain('#v1/');
    return this.clipboard();
  }

  /** The file that `start` makes the page download. */
  async download(start: () => Promise<void>): Promise<{ name: string; text: string }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), start()]);
    return { name: download.suggestedFilename(), text: await readFile(await download.path(), 'utf8') };
  }

  async openFile(name: string, content: string | Buffer): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.menu('File', /^Open a file/)]);
    await chooser.setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  }

  /** The page's own alerts. Monaco keeps empty ones for its announcements. */
  get alerts(): Locator {
    return this.page.getByRole('main').getByRole('alert');
  }

  async expectAccessible(): Promise<void> {
    const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
    expect(found).toEqual([]);
  }
}

/** Collects console errors, uncaught exceptions, and requests that leave the machine. */
function watch(context: BrowserContext, faults: string[]): void {
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('weberror', (error) => faults.push(String(error.error().stack).slice(0, 400)));
  context.on('request', (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith('http') && hostname !== 'localhost') faults.push(`Request to ${request.url()}`);
  });
}

interface Fixtures {
  app: App;
  /** What has gone wrong so far. The test fails unless it is empty at the end. */
  faults: string[];
  /** A page that shares no storage with `app`. */
  otherBrowser: App;
}

export const test = base.extend<Fixtures>({
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      watch(context, faults);
      await use(faults);
      expect([...new Set(faults)]).toEqual([]);
    },
    { auto: true },
  ],
  app: async ({ page }, use) => use(new App(page)),
  otherBrowser: async ({ browser, faults }, use) => {
    const context = await browser.newContext();
    watch(context, faults);
    await use(new App(await context.newPage()));
    await context.close();
  },
});
