import { type Claim, type Lesson, readLesson } from '../../../lessons/lesson';
import { askCompiler } from '../../client/compiler';
import { programOf } from '../../client/program';
import { ignoreCancelled } from '../../client/worker-queue';
import { dismiss, notify } from '../../state/notices';
import { openPage, type Page } from './place';

const MAX_FAULTS_TOLD = 3;

/** Throws a `DocumentError`. A lesson that is well formed opens, and its author is then told what is untrue in it. */
export function openLesson(text: string): void {
  const lesson = readLesson(text);
  openPage(lesson, 0);
  dismiss('lesson-faults');
  faultsOf(lesson).then((faults) => {
    if (faults.length === 0) return;
    const others = faults.length > MAX_FAULTS_TOLD ? ` And ${faults.length - MAX_FAULTS_TOLD} more.` : '';
    const text = `This lesson has mistakes. ${faults.slice(0, MAX_FAULTS_TOLD).join(' ')}${others}`;
    notify({ id: 'lesson-faults', tone: 'warning', text });
  }, ignoreCancelled);
}

/** Undefined for C while clang is not here. */
async function readied(document: Page['document'] | undefined, claims: readonly Claim[]) {
  const targets = claims.flatMap(({ target }) => target ?? []);
  const source = document && (await programOf(document, targets));
  return document && source !== undefined ? { source, settings: document.settings } : undefined;
}

async function faultsOf({ steps, exercise }: Lesson): Promise<string[]> {
  const faults: string[] = [];
  const note = (place: string, found: readonly string[]) => faults.push(...found.map((fault) => `${place}: ${fault}`));
  const options = { background: true };
  for (const [index, { document, claims }] of steps.entries()) {
    const step = claims.length > 0 ? await readied(document, claims) : undefined;
    if (!step) continue;
    const found = await askCompiler({ program: step.source }, (compiler) => compiler.auditStep(claims, step), options);
    note(`Step ${index + 1}`, found);
  }
  const start = exercise && (await readied(exercise.document, exercise.goals));
  if (!exercise || !start) return faults;
  const { goals } = exercise;
  const solution = await readied(exercise.solution, goals);
  const about = { program: start.source };
  note('The exercise', await askCompiler(about, (compiler) => compiler.auditExercise(goals, start, solution), options));
  return faults;
}
