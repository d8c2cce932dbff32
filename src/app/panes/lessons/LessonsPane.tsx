import type { ReactNode } from 'react';
import { usePaneState } from '../../state/pane-state';
import { Contents } from './Contents';
import { LessonPage } from './LessonPage';
import { CONTENTS, lessonAt, ownLessons, pagesOf, placeSchema } from './place';
import './lessons.css';

export default function LessonsPane(): ReactNode {
  const [place, setPlace] = usePaneState('lessons', placeSchema, CONTENTS);
  const lesson = lessonAt(place);
  if (typeof place.lesson === 'object') ownLessons.set(place.lesson.id, place.lesson);
  if (!lesson || place.isAway) return <Contents />;
  const page = Math.min(place.page, pagesOf(lesson).length - 1);
  return <LessonPage lesson={lesson} page={page} onLeave={() => setPlace({ ...place, isAway: true })} />;
}
