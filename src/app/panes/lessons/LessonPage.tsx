import { Check, ChevronLeft, ChevronRight, Download, Ellipsis, Flag, Link, List, RotateCcw } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { course } from '../../../lessons/course';
import { type Lesson, writeLesson } from '../../../lessons/lesson';
import { copyLink } from '../../shell/share';
import { download } from '../../storage/files';
import { fileStem } from '../../storage/title';
import { Button, classes, ScrollArea, Toolbar } from '../../ui/controls';
import { Menu, MenuItem } from '../../ui/overlays';
import { ExercisePanel } from './ExercisePanel';
import { Prose } from './Prose';
import { documentOf, openPage, pagesOf, restartPage } from './place';
import { markDone, useIsDone } from './progress';

interface PageProps {
  readonly lesson: Lesson;
  readonly page: number;
}

export function LessonPage({ lesson, page, onLeave }: PageProps & { onLeave(): void }): ReactNode {
  const shown = pagesOf(lesson)[page];
  const exercise = shown === lesson.exercise ? lesson.exercise : undefined;
  useEffect(() => {
    if (!exercise) markDone(lesson, page);
  }, [lesson, page, exercise]);

  const copyStep = () => void copyLink(documentOf(lesson, page), 'It opens this step.');
  const save = () => download(`${fileStem(lesson.id)}.lesson.json`, writeLesson(lesson), 'application/json');
  return (
    <>
      <Toolbar>
        <Button icon={List} label="All lessons" onClick={onLeave} />
        <span className="spacer truncate" title={lesson.title}>
          {course.includes(lesson) && `${course.indexOf(lesson) + 1}. `}
          {lesson.title}
        </span>
        <Button icon={RotateCcw} label="Return to this step" onClick={() => restartPage(lesson, page)} />
        <Menu name="Lesson" button={{ icon: Ellipsis, label: 'More for this lesson' }}>
          <MenuItem icon={Link} onSelect={copyStep}>
            Copy a link to this step
          </MenuItem>
          <MenuItem icon={Download} detail="A file to start your own lesson from" onSelect={save}>
            Download this lesson
          </MenuItem>
        </Menu>
      </Toolbar>
      <div className="lesson-live" aria-live="polite">
        <ScrollArea key={`${lesson.id}/${page}`} className="lesson-text">
          <h2>
            {exercise && 'Exercise: '}
            {shown.title}
          </h2>
          <Prose text={shown.text} />
          {exercise && <ExercisePanel lesson={lesson} exercise={exercise} />}
        </ScrollArea>
      </div>
      <Pager lesson={lesson} page={page} onLeave={onLeave} />
    </>
  );
}

function Pager({ lesson, page, onLeave }: PageProps & { onLeave(): void }): ReactNode {
  const isDone = useIsDone();
  const pages = pagesOf(lesson);
  const isLast = page === pages.length - 1;
  const following = course.includes(lesson) ? course.at(course.indexOf(lesson) + 1) : undefined;
  const goOn = () => {
    if (!isLast) openPage(lesson, page + 1);
    else if (following) openPage(following, 0);
    else onLeave();
  };
  const ending = following ? 'Next lesson' : 'All lessons';
  return (
    <Toolbar className="lesson-footer">
      <Button
        icon={ChevronLeft}
        label="Previous step"
        disabled={page === 0}
        onClick={() => openPage(lesson, page - 1)}
      />
      <nav className="lesson-steps spacer" aria-label="Steps">
        {pages.map((each, index) => {
          const isExercise = each === lesson.exercise;
          const name = `${isExercise ? 'Exercise' : `Step ${index + 1}`}: ${each.title}`;
          const Sign = isDone(lesson, index) ? Check : Flag;
          return (
            <Button
              key={name}
              className={classes(isDone(lesson, index) && 'seen')}
              label={isDone(lesson, index) ? `${name} (done)` : name}
              aria-current={index === page ? 'step' : undefined}
              onClick={() => openPage(lesson, index)}
            >
              {isExercise ? <Sign /> : index + 1}
            </Button>
          );
        })}
      </nav>
      <Button look={isLast ? 'outlined' : 'primary'} label={isLast ? ending : 'Next step'} onClick={goOn}>
        Next <ChevronRight />
      </Button>
    </Toolbar>
  );
}
