/** Dumps of `opt -O2 -print-after-all`, dropped on the built site. The peer is the time that opt takes to write one. */
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fastest } from './fastest';
import { fileOf, moduleOf, scratch } from './inputs';
import { heapBytes, megabytes, openSite } from './page';
import { milliseconds, type Row } from './rows';

const SIZES = [{ lines: 4800, limit: 2000 }, { lines: 24_000 }];

/** Playwright's own waiting looks too seldom. */
const FIRST_RESULT = `new Promise(function look(resolve) {
  requestAnimationFrame(() => (document.querySelector('[data-stage^="llvm:"]') ? setTimeout(resolve) : look(resolve)));
})`;

function writeDump(lines: number, path: string): void {
  const log = openSync(path, 'w');
  const flags = ['-O2', '-print-after-all', '-disable-output', fileOf(moduleOf(lines))];
  spawnSync('opt-22', flags, { stdio: ['ignore', 'ignore', log] });
  closeSync(log);
}

export async function* dumpRows(): AsyncGenerator<Row> {
  const { open, close } = await openSite();
  try {
    for (const { lines, limit } of SIZES) {
      const path = join(scratch, 'dump.txt');
      const peer = fastest(1, () => writeDump(lines, path));
      const size = megabytes(statSync(path).size);
      const times: number[] = [];
      let heap = 0;
      for (let run = 0; run < 3; run++) {
        const page = await open('define void @f() {\n  ret void\n}\n');
        await page.getByRole('button', { name: 'File', exact: true }).click();
        const choosing = page.waitForEvent('filechooser');
        await page.getByRole('menuitem', { name: /^Open a file/ }).click();
        const chooser = await choosing;
        const start = performance.now();
        await chooser.setFiles(path);
        await page.evaluate(FIRST_RESULT);
        times.push(performance.now() - start);
        if (run === 0) heap = await heapBytes(page);
        await page.close();
      }
      const time = Math.min(...times);
      yield {
        work: `A dump of ${size}, to its first result`,
        ours: `${milliseconds(time)}, ${megabytes(heap)} of heaps`,
        peer: milliseconds(peer),
        ...(limit && { target: milliseconds(limit), holds: time <= limit }),
      };
    }
  } finally {
    await close();
  }
}
