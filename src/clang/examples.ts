/** Translates the examples in C and C++, as the site is built. */
import { setImmediate } from 'node:timers/promises';
import type { Translation } from '../compiler/pipeline/results';
import { listedTarget, targetList } from '../compiler/targets/list';
import { createDocument } from '../document/document';
import { examples } from '../lessons/examples';
import { cVersionOf } from '../lessons/examples/c-versions';
import { argumentsFor } from './arguments';
import { FrontEnd, leadingHeaders } from './front-end';
import { readClang } from './node';
import { type ShippedIr, translationKey, writtenSource } from './written';

/** Each for every target, so that any can be chosen. One with a header of intrinsics ships only for its own. */
export const jobs = examples.flatMap((example) => {
  const document = cVersionOf(example) ?? example.document;
  const { source, settings } = createDocument(document);
  const written = writtenSource({ source, settings });
  const targets = leadingHeaders(source).length > 0 ? settings.targets.map(listedTarget) : targetList;
  return written
    ? targets.map((target) => ({ written, target, args: argumentsFor(written.language, target, []) }))
    : [];
});

export async function translateExamples(clangFolder: URL): Promise<ShippedIr> {
  const clang = new FrontEnd(await readClang(clangFolder));
  const shipped: Record<string, Translation> = {};
  for (const { written, target } of jobs) {
    shipped[translationKey(written, target.name)] = clang.translate(written, target);
    // The rest of the build shares this thread, and times out if it is held.
    await setImmediate();
  }
  return shipped;
}
