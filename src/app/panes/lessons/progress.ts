/** Which steps this reader has seen, and which exercises they have solved. */
import * as z from 'zod/mini';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { course } from '../../../lessons/course';
import type { Lesson } from '../../../lessons/lesson';
import { safeStorage } from '../../state/preferences';

const progressSchema = z.object({ done: z.array(z.string()) });

const useProgress = create(
  persist<z.output<typeof progressSchema>>(() => ({ done: [] }), {
    name: 'lanewise.lessons',
    storage: safeStorage(),
    merge: (stored, { done }) => ({
      done: [...new Set(done.concat(progressSchema.safeParse(stored).data?.done ?? []))],
    }),
  }),
);

export const keyOf = (lesson: Lesson, page: number) =>
  `${course.includes(lesson) ? 'course' : 'own'}/${lesson.id}/${page}`;

export function markDone(lesson: Lesson, page: number): void {
  // Another tab may have got further.
  void useProgress.persist.rehydrate();
  const [{ done }, key] = [useProgress.getState(), keyOf(lesson, page)];
  if (!done.includes(key)) useProgress.setState({ done: [...done, key] });
}

export function useIsDone(): (lesson: Lesson, page: number) => boolean {
  const done = useProgress((progress) => progress.done);
  return (lesson, page) => done.includes(keyOf(lesson, page));
}
