/** Where the reader is in the course. It is the pane's state, so it travels in links. */
import * as z from 'zod/mini';
import { createDocument, type LanewiseDocument } from '../../../document/document';
import { course } from '../../../lessons/course';
import { type Lesson, lessonSchema } from '../../../lessons/lesson';
import { openDocument, useDocument, useOpening } from '../../state/document';
import { notify } from '../../state/notices';
import { isEmbedded } from '../../state/preferences';
import { attemptAt, forgetAttempt, keepAttempt } from './attempts';

export const placeSchema = z.object({
  /** The id of a lesson of the course, or the whole of a teacher's own. Without it, the pane lists the course. */
  lesson: z.optional(z.union([z.string(), lessonSchema])),
  /** From 0. The exercise follows the last step. */
  page: z._default(z.int().check(z.nonnegative()), 0),
  /** The reader has gone to the list of lessons, from that page. */
  isAway: z.optional(z.boolean()),
});

export type Place = z.output<typeof placeSchema>;
export type Page = Lesson['steps'][number] | NonNullable<Lesson['exercise']>;

export const CONTENTS: Place = { page: 0 };

/** The teachers' lessons that this page has shown, by id. The list offers them beside the course. */
export const ownLessons = new Map<string, Lesson>();

export function lessonAt({ lesson }: Place): Lesson | undefined {
  return typeof lesson === 'string' ? course.find(({ id }) => id === lesson) : lesson;
}

export function pagesOf({ steps, exercise }: Lesson): Page[] {
  return exercise ? [...steps, exercise] : steps;
}

/** What a page opens on, or `variant` in its place. */
export function documentOf(lesson: Lesson, page: number, variant?: LanewiseDocument): LanewiseDocument {
  const { title, document: own } = pagesOf(lesson)[page];
  const document = variant ?? own;
  const place: Place = { lesson: course.includes(lesson) ? lesson.id : lesson, page };
  return createDocument({
    ...document,
    title: `${lesson.title}: ${title}`,
    front: [...(document.front ?? []), 'lessons'],
    panes: { ...document.panes, lessons: place },
  });
}

/** The lesson and the page that the open document belongs to. */
function openPlace(): { lesson: Lesson; page: Page } | undefined {
  const place = placeSchema.safeParse(useDocument.getState().panes.lessons).data ?? CONTENTS;
  const lesson = lessonAt(place);
  const page = lesson && pagesOf(lesson).at(place.page);
  return page && { lesson, page };
}

// This is heard while the document that is being left is still open.
useOpening.subscribe(() => {
  const { lesson, page } = openPlace() ?? {};
  if (lesson?.exercise && page === lesson.exercise) keepAttempt(lesson, lesson.exercise, useDocument.getState());
});

/** Without a `variant`, an exercise opens as the reader left it. */
export function openPage(lesson: Lesson, page: number, variant?: LanewiseDocument): void {
  const [now, left] = [useDocument.getState(), openPlace()];
  const isExercise = page === lesson.steps.length;
  const wasExercise = left !== undefined && left.page === left.lesson.exercise;
  if (wasExercise && left.lesson.exercise) keepAttempt(left.lesson, left.lesson.exercise, now);
  const isEdited =
    left && ![left.page.document, left.lesson.exercise?.solution].some((given) => given?.source === now.source);
  if (isEdited && !isEmbedded && (variant || !wasExercise)) {
    notify({ id: 'lesson', tone: 'info', text: 'Your edit is kept, under File → Recent documents.' });
  }
  const opened = documentOf(lesson, page, variant ?? (isExercise ? attemptAt(lesson) : undefined));
  openDocument({ ...opened, layout: opened.layout ?? now.layout });
}

/** Opens a page as its author set it. */
export function restartPage(lesson: Lesson, page: number): void {
  openPage(lesson, page, pagesOf(lesson)[page].document);
  if (page === lesson.steps.length) forgetAttempt(lesson);
}
