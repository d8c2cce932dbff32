/** The reader's latest version of each exercise, so that they can reread a step and come back to it. */
import * as z from 'zod/mini';
import { documentSchema, type LanewiseDocument } from '../../../document/document';
import type { Exercise, Lesson } from '../../../lessons/lesson';
import { tryStorage } from '../../state/preferences';
import { keyOf } from './progress';

/** `given` is the source that it started from, which a teacher may since have changed. */
const attemptSchema = z.object({ given: z.string(), attempt: documentSchema });

/** For where there is no storage. */
const inMemory = new Map<string, unknown>();

const nameOf = (lesson: Lesson) => `lanewise.attempt.${keyOf(lesson, lesson.steps.length)}`;

function isSameProgram(a: LanewiseDocument, b: LanewiseDocument | undefined): boolean {
  return a.source === b?.source && JSON.stringify(a.settings) === JSON.stringify(b.settings);
}

export function keepAttempt(lesson: Lesson, { document, solution }: Exercise, now: LanewiseDocument): void {
  if (isSameProgram(now, document) || isSameProgram(now, solution)) return;
  const { lessons: _, ...panes } = now.panes;
  const kept = { given: document.source, attempt: { ...document, source: now.source, settings: now.settings, panes } };
  inMemory.set(nameOf(lesson), kept);
  tryStorage((storage) => storage.setItem(nameOf(lesson), JSON.stringify(kept)));
}

export function attemptAt(lesson: Lesson): LanewiseDocument | undefined {
  const name = nameOf(lesson);
  const stored = inMemory.get(name) ?? tryStorage((storage) => JSON.parse(storage.getItem(name) ?? 'null'));
  const { given, attempt } = attemptSchema.safeParse(stored).data ?? {};
  // The exercise's marks are on lines that may have moved.
  return attempt && given === lesson.exercise?.document.source
    ? { ...attempt, selection: { ...attempt.selection, lines: undefined } }
    : undefined;
}

export function forgetAttempt(lesson: Lesson): void {
  inMemory.delete(nameOf(lesson));
  tryStorage((storage) => storage.removeItem(nameOf(lesson)));
}
