/** Translates the examples and lessons in C and C++, as the site is built. */
import { setImmediate } from 'node:timers/promises';
import type { Translation } from '../compiler/pipeline/results';
import { listedTarget, targetList } from '../compiler/targets/list';
import { createDocument, type DocumentDraft, type LanewiseDocument } from '../document/document';
import { course } from '../lessons/course';
import { examples } from '../lessons/examples';
import { cVersionOf } from '../lessons/examples/c-versions';
import { argumentsFor } from './arguments';
import { FrontEnd, leadingHeaders } from './front-end';
import { readClang } from './node';
import { type ShippedIr, translationKey, writtenSource } from './written';

function jobsFor(draft: DocumentDraft, targetsOf: (document: LanewiseDocument) => readonly string[]) {
  const document = createDocument(draft);
  const written = writtenSource(document);
  if (!written) return [];
  const targets = targetsOf(document).map(listedTarget);
  return targets.map((target) => ({ written, target, args: argumentsFor(written.language, target, []) }));
}

/** So that any can be chosen without clang. A header of intrinsics ties a source to its own. */
const everyTarget = (document: LanewiseDocument) =>
  leadingHeaders(document.source).length > 0 ? document.settings.targets : targetList.map(({ name }) => name);

/** The Loops pane has a column for every target. */
const shownTargets = (document: LanewiseDocument) =>
  document.front?.includes('loops') ? everyTarget(document) : document.settings.targets;

const lessonDocuments = course.flatMap(({ steps, exercise }) => [
  ...steps.map(({ document }) => document),
  ...(exercise?.solution ? [exercise.document, exercise.solution] : []),
]);

const allJobs = [
  ...examples.flatMap((each) => jobsFor(cVersionOf(each) ?? each.document, everyTarget)),
  ...lessonDocuments.flatMap((document) => jobsFor(document, shownTargets)),
];

export const jobs = [...new Map(allJobs.map((job) => [translationKey(job.written, job.target.name), job])).values()];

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
