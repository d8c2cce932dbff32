import { Check, FileText, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { course } from '../../../lessons/course';
import { chooseFile } from '../../storage/open-file';
import { Button, ScrollArea, Toolbar } from '../../ui/controls';
import { openPage, ownLessons, pagesOf } from './place';
import { useIsDone } from './progress';

export function Contents(): ReactNode {
  const isDone = useIsDone();
  return (
    <>
      <ScrollArea>
        <ol className="plain-list lesson-contents">
          {[...ownLessons.values(), ...course].map((lesson) => {
            const pages = pagesOf(lesson).map((_, page) => isDone(lesson, page));
            const [count, next] = [pages.filter(Boolean).length, pages.indexOf(false)];
            const number = course.indexOf(lesson) + 1;
            return (
              <li key={`${number} ${lesson.id}`}>
                <button type="button" className="menu-item" onClick={() => openPage(lesson, Math.max(next, 0))}>
                  <b className="lesson-number">
                    {number || <FileText role="img" aria-label="From a file or a link" />}
                  </b>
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
      </ScrollArea>
      <Toolbar className="lesson-footer">
        <Button icon={FolderOpen} onClick={() => chooseFile()}>
          Open a lesson file…
        </Button>
      </Toolbar>
    </>
  );
}
