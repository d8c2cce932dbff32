/** The built site in Chromium. A time runs from the user's event to the frame after the result is in the page. */

import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { type Browser, chromium, type Page } from '@playwright/test';
import { serveSite } from '../e2e/support/site';
import { firstViewBytes } from '../e2e/support/size';
import config from '../playwright.config';
import { createDocument, type DocumentDraft } from '../src/document/document';
import { encodeFragment } from '../src/document/permalink';
import { unoptimisedIr } from '../test/programs/programs';
import { moduleOf, peerTime } from './inputs';
import { milliseconds, type Row, timeRow } from './rows';

/** Goes first in each module, so that an edit has a place and a known effect: the last digits of the constant. */
const PROBE = 'define i64 @probe(i64 %x) {\n  %y = add i64 %x, 1000\n  ret i64 %y\n}\n';
const PAUSE_MS = 250;

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1];
export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export async function openSite() {
  const url = new URL('http://localhost:0/');
  const server = await serveSite(url);
  url.port = String((server.address() as AddressInfo).port);
  const browser = await chromium.launch(config.use?.launchOptions);
  const open = async (source: string, settings?: DocumentDraft['settings']) => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: 'block' });
    page.setDefaultTimeout(90_000);
    await page.goto(url.href + (await encodeFragment(createDocument({ source, settings }))));
    await page.locator('.monaco-editor').waitFor();
    await settle(page);
    return page;
  };
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { open, browser, close };
}

export async function* pageRows(): AsyncGenerator<Row> {
  const { open, browser, close } = await openSite();
  try {
    yield* smallRows(open);
    yield* largeRows(open, browser);
    const first = firstViewBytes();
    yield {
      work: 'First view, gzipped',
      ours: `${Math.round(first / 1000)} kB`,
      target: '250 kB',
      holds: first <= 250e3,
    };
  } finally {
    await close();
  }
}

type Open = (source: string) => Promise<Page>;

async function* smallRows(open: Open): AsyncGenerator<Row> {
  const source = moduleOf(200);
  const page = await open(source);
  // Each edit gives an `alloca` of the first function with a loop another alignment, which shows in the input's listing.
  const lines = source.split('\n');
  const backEdge = lines.findIndex((text) => text.includes('!llvm.loop'));
  const line = lines.findLastIndex((text, index) => index < backEdge && text.includes(' = alloca ')) + 1;
  await caretToEndOf(page, line);
  const edit = (count: number) => paintTime(page, () => retypeLastDigit(page, count % 2 ? '1' : '2'), 'Diff');
  await page.locator('[data-stage=input] .pass-name').click();
  await page.getByRole('textbox', { name: 'LLVM IR' }).focus();
  yield timeRow('Edit to painted result, 200 lines', await medianOf(page, 21, edit), peerTime(source), 1);
  const toggle = () =>
    paintTime(page, () => page.getByRole('checkbox', { name: 'vectorize', exact: true }).click(), 'Assembly');
  yield timeRow('Pass switch to painted result, 200 lines', await medianOf(page, 21, toggle), peerTime(source), 1);
  await page.close();

  const probed = await open(PROBE + source);
  await caretToEndOf(probed, 2);
  const sizes: number[] = [];
  for (let count = 1; count <= 1200; count++) {
    await paintTime(probed, () => retypeLastDigit(probed, String(count % 10)), 'Assembly');
    if (count === 200 || count === 1200) sizes.push(await heapBytes(probed));
  }
  const ours = `${megabytes(sizes[0])} to ${megabytes(sizes[1])}`;
  yield {
    work: 'Heaps over 1,000 edits, after 200 to warm up',
    ours,
    target: '10% more',
    holds: sizes[1] <= 1.1 * sizes[0],
  };
  await probed.close();
}

async function* largeRows(open: Open, browser: Browser): AsyncGenerator<Row> {
  const edit = (page: Page) => (count: number) =>
    paintTime(page, () => retypeLastDigit(page, String((count + 1) % 10)), 'Assembly');
  const source = unoptimisedIr({ file: 'json.cpp' }, 'x86_64-avx2');
  const large = await open(PROBE + source);
  await caretToEndOf(large, 2);
  await settle(large);
  const painted = await medianOf(large, 21, edit(large));
  yield timeRow('Edit to one function of `json.cpp`, painted', painted, peerTime(source), 0.05);
  const typing = await slowFrame(large, () => large.keyboard.type(' ; a comment, typed at speed', { delay: 80 }));
  await large.locator('.monaco-editor').hover();
  const scrolling = await slowFrame(large, async () => {
    for (let turn = 0; turn < 60; turn++) await large.mouse.wheel(0, 400);
  });
  for (const [work, time] of Object.entries({ typing, scrolling })) {
    yield {
      work: `The same: 95th percentile frame while ${work}`,
      ours: milliseconds(time),
      target: '50 ms',
      holds: time <= 51,
    };
  }
  await settle(large);
  await heapBytes(large);
  const resident = await rendererBytes(browser);
  yield {
    work: "The same: the tab's resident memory",
    ours: megabytes(resident),
    target: '500 MB',
    holds: resident <= 500e6,
  };
}

/** Waits until the background compile of the module has ended. */
async function settle(page: Page): Promise<void> {
  await page.waitForTimeout(1000);
  await page.getByRole('progressbar').first().waitFor({ state: 'hidden' });
}

export async function caretToEndOf(page: Page, line: number): Promise<void> {
  await page.locator('.monaco-editor').getByRole('textbox').focus();
  await page.keyboard.press('Control+G');
  await page.keyboard.type(`${line}\n`);
  await page.keyboard.press('End');
}

export async function retypeLastDigit(page: Page, digit: string): Promise<void> {
  await page.keyboard.press('Shift+ArrowLeft');
  await page.keyboard.press(digit);
}

export async function medianOf(page: Page, runs: number, time: (count: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let count = 0; count < runs; count++) {
    times.push(await time(count));
    await page.waitForTimeout(PAUSE_MS);
  }
  return median(times);
}

/** From the last key or click of `act` until the frame that shows a change in the pane's listing. */
export async function paintTime(page: Page, act: () => Promise<void>, pane: string): Promise<number> {
  // As text, because the TypeScript runner adds helpers to functions that the page lacks.
  await page.evaluate(`void (window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('The ${pane} pane did not change')), 20_000);
    const listing = document.querySelector('section[aria-label^="${pane}"] .listing');
    const before = listing.textContent;
    const listening = new AbortController();
    let start;
    for (const type of ['keydown', 'click']) {
      addEventListener(type, (event) => (start = event.timeStamp), { capture: true, signal: listening.signal });
    }
    new MutationObserver((_, observer) => {
      if (listing.textContent === before) return;
      observer.disconnect();
      listening.abort();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(listing, { subtree: true, childList: true, characterData: true });
  }))`);
  await act();
  return page.evaluate<number>('window.painted');
}

async function slowFrame(page: Page, act: () => Promise<void>): Promise<number> {
  await page.evaluate(`{
    const times = (window.frameTimes = []);
    const tick = (time) => times.push(time) && window.frameTimes === times && requestAnimationFrame(tick);
    requestAnimationFrame(tick);
  }`);
  await act();
  const times = await page.evaluate<number[]>('window.frameTimes');
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  return gaps.toSorted((a, b) => a - b)[Math.floor(gaps.length * 0.95)];
}

/** The JavaScript heaps of the page and its workers, after collecting garbage. */
export async function heapBytes(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  let total = (await session.send('Runtime.getHeapUsage')).usedSize;
  const { targetInfos } = await session.send('Target.getTargets');
  let id = 0;
  for (const { targetId } of targetInfos.filter(({ type }) => type === 'worker')) {
    const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
    const ask = (method: string) =>
      new Promise<{ usedSize: number }>((resolve) => {
        const question = { id: ++id, method };
        session.on('Target.receivedMessageFromTarget', ({ message }) => {
          const answer = JSON.parse(message);
          if (answer.id === question.id) resolve(answer.result);
        });
        void session.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify(question) });
      });
    await ask('HeapProfiler.collectGarbage');
    total += (await ask('Runtime.getHeapUsage')).usedSize;
  }
  await session.detach();
  return total;
}

/** Of the largest renderer process, which holds the page and its workers. Linux only. */
async function rendererBytes(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const sizes = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]) * 1024);
  return Math.max(...sizes);
}
