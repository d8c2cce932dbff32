/** Where the reader is in the course. It is the pane's state, so it travels in links. */
import * as z from 'zod/mini';
import { createDocument, type LanewiseDocument } from '../../../document/document';
import { course } from '../../../lessons/course';
import { type Lesson, lessonSchema } from '../../../lessons/lesson';
import { openDocument, useDocument } from '../../state/document';
import { notify } from '../../state/notices';

export const placeSchema = z.object({
  /** The id of a lesson of the course, or the whole of a teacher's own. Without it, the pane lists the course. */
  lesson: z.optional(z.union([z.string(), lessonSchema])),
  /** From 0. The exercise follows the last step. */
  page: z._default(z.int().check(z.nonnegative()), 0),
});

export type Place = z.output<typeof placeSchema>;
export type Page = Lesson['steps'][number] | NonNullable<Lesson['exercise']>;

export const CONTENTS: Place = { page: 0 };

/** A step's words may point at these, so they come forward unless it names another pane of their group. */
const USUAL_PANES = ['source', 'remarks', 'passes', 'diff', 'assembly'];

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
    front: [...USUAL_PANES, ...(document.front ?? []), 'lessons'],
    panes: { ...document.panes, lessons: place },
  });
}

export function openPage(lesson: Lesson, page: number, variant?: LanewiseDocument): void {
  const { source, panes } = useDocument.getState();
  const place = placeSchema.safeParse(panes.lessons).data ?? CONTENTS;
  const left = lessonAt(place);
  const given = left && [pagesOf(left).at(place.page)?.document, left.exercise?.solution];
  if (given?.every((document) => document?.source !== source)) {
    notify({ id: 'lesson', tone: 'info', text: 'Your edit is kept, under File → Recent documents.' });
  }
  const { layout = useDocument.getState().layout, ...document } = documentOf(lesson, page, variant);
  openDocument({ ...document, layout });
}
