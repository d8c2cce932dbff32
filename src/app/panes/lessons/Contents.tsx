import { Check, FileText, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Class, classes, course } from '../../../lessons/course';
import { chooseFile } from '../../storage/open-file';
import { Button, ScrollArea, Toolbar } from '../../ui/controls';
import { openPage, ownLessons, pagesOf } from './place';
import { useIsDone } from './progress';

function LessonList({ title, lessons }: Class): ReactNode {
  const isDone = useIsDone();
  return (
    <section className="lesson-contents">
      <h2>{title}</h2>
      <ol className="plain-list">
        {lessons.map((lesson) => {
          const pages = pagesOf(lesson).map((_, page) => isDone(lesson, page));
          const [count, next] = [pages.filter(Boolean).length, pages.indexOf(false)];
          const number = course.indexOf(lesson) + 1;
          return (
            <li key={lesson.id}>
              <button type="button" className="menu-item" onClick={() => openPage(lesson, Math.max(next, 0))}>
                <b className="lesson-number">{number || <FileText role="img" aria-label="From a file or a link" />}</b>
                <span>
                  {lesson.title}
                  <small>{lesson.summary}</small>
                </span>
                {next === -1 && <Check className="good" role="img" aria-label="Done" />}
                {next !== -1 && count > 0 && <small>{`${count} of ${pages.length}`}</small>}
              </button>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

export function Contents(): ReactNode {
  return (
    <>
      <ScrollArea>
        {ownLessons.size > 0 && <LessonList title="Your own" lessons={[...ownLessons.values()]} />}
        {classes.map((each) => (
          <LessonList key={each.title} {...each} />
        ))}
      </ScrollArea>
      <Toolbar className="lesson-footer">
        <Button icon={FolderOpen} onClick={() => chooseFile()}>
          Open a lesson file…
        </Button>
      </Toolbar>
    </>
  );
}
