import { readdirSync, readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createDocument } from '../../src/document/document';
import { decodeFragment, encodeFragment } from '../../src/document/permalink';
import {
  DocumentError,
  FORMAT_VERSION,
  readFileText,
  readOwnWorkspace,
  readWorkspace,
  writeWorkspace,
} from '../../src/document/workspace';

const fixtures = new URL('fixtures/', import.meta.url);
const fixture = (name) => readFileSync(new URL(name, fixtures), 'utf8');
const linkOf = (json) => `#v1/${deflateSync(JSON.stringify(json)).toString('base64url')}`;

describe.each(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1))('format %i', (version) => {
  test('has fixtures, which open with every field that they were saved with', async () => {
    expect(readdirSync(fixtures)).toEqual(expect.arrayContaining([`v${version}.link`, `v${version}.lanewise.json`]));
    const { lanewise: _, ...saved } = JSON.parse(fixture(`v${version}.lanewise.json`));
    expect(readWorkspace(fixture(`v${version}.lanewise.json`))).toMatchObject(saved);
    expect(await decodeFragment(fixture(`v${version}.link`).trim())).toMatchObject(saved);
  });
});

test('any text survives a link and a workspace', async () => {
  const texts = fc.string({ unit: fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit)) });
  await fc.assert(
    fc.asyncProperty(texts, async (source) => {
      const document = createDocument({ source, title: source });
      expect(await decodeFragment(await encodeFragment(document))).toEqual(document);
      expect(readWorkspace(writeWorkspace(document))).toEqual(document);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a link cut anywhere, or with any character changed, never opens as something else', async () => {
  const document = createDocument({ source: 'define void @f() {\n  ret void\n}' });
  const link = await encodeFragment(document);
  for (let at = 1; at < link.length; at += 3) {
    await expect(decodeFragment(link.slice(0, at))).rejects.toThrow(DocumentError);
    const changed = link.slice(0, at) + (link[at] === 'x' ? 'y' : 'x') + link.slice(at + 1);
    const outcome = await decodeFragment(changed).catch((error) => error);
    if (!(outcome instanceof DocumentError)) expect(outcome).toEqual(document);
  }
});

test.each([
  [{ lanewise: 2, source: '' }, /newer Lanewise/],
  [{ source: '' }, /does not hold a Lanewise workspace/],
  [{ lanewise: 1, source: '', settings: { targets: 7 } }, /"settings.targets"/],
  [{ lanewise: 1, source: 'é'.repeat(9 * 2 ** 20) }, /limit of 16 MB/],
])('a refusal names its cause (%#)', async (json, message) => {
  await expect(decodeFragment(linkOf(json))).rejects.toThrow(message);
});

test('fields that this version lacks are left out', async () => {
  expect(await decodeFragment(linkOf({ lanewise: 1, source: 'x', later: true }))).toEqual(
    createDocument({ source: 'x' }),
  );
});

test('a paste past the limit comes back from storage, though not from a file', () => {
  const saved = writeWorkspace(createDocument({ source: ' '.repeat(17 * 2 ** 20) }));
  expect(readOwnWorkspace(saved).source).toHaveLength(17 * 2 ** 20);
  expect(() => readWorkspace(saved)).toThrow('limit of 16 MB');
});

test.each(['{ "lanewise": 1, "source": "" }', '{ "lanewiseLesson": 1 }', 'declare void @f()'])(
  'a file that holds %s opens in UTF-8, and in UTF-16 the refusal names the encoding',
  async (text) => {
    const saved = (encoding) => new Blob([Buffer.from(`\uFEFF${text}`, encoding)]);
    expect(await readFileText(saved('utf8'))).toBe(text);
    await expect(readFileText(saved('utf16le'))).rejects.toThrow('saved as UTF-16');
  },
);
