import { readLesson } from '../../../lessons/lesson';
import { openPage } from './place';

/** Throws a `DocumentError`. */
export function openLesson(text: string): void {
  openPage(readLesson(text), 0);
}
