/** Vite's `build.license` sees the page's bundle alone. This adds what else the site ships. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Plugin } from 'vite';

export const LICENCES_FILE = 'third-party-licences.md';

/** For the code that Monaco has copied in. */
const MONACO_NOTICES = 'node_modules/monaco-editor/ThirdPartyNotices.txt';
const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/;

/** The service worker is bundled apart, by Workbox. */
const SERVICE_WORKER_PACKAGES = ['core', 'precaching', 'routing', 'strategies'];

const workerPackages = new Set(SERVICE_WORKER_PACKAGES.map((name) => resolve(`node_modules/workbox-${name}`)));

/** For each worker's build. */
export const noteWorkerPackages: Plugin = {
  name: 'note-worker-packages',
  renderChunk(_code, { moduleIds }) {
    for (const folder of moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id) ?? [])) workerPackages.add(folder);
  },
};

function entryFor(folder: string): { heading: string; text: string } {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} is bundled, but has no licence file`);
  return { heading: `## ${name} - ${version} (${license})`, text: read(file).trim() };
}

export const completeLicences: Plugin = {
  name: 'complete-licences',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      const file = bundle[LICENCES_FILE];
      if (file?.type !== 'asset') throw new Error(`build.license did not write ${LICENCES_FILE}`);
      const listed = String(file.source);
      const entries = [...workerPackages]
        .sort()
        .map(entryFor)
        .filter(({ heading }) => !listed.includes(heading));
      entries.push({ heading: '## Code inside monaco-editor', text: readFileSync(MONACO_NOTICES, 'utf8').trim() });
      file.source = listed + entries.map(({ heading, text }) => `\n${heading}\n\n${text}\n`).join('');
    },
  },
};
