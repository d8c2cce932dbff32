import { type Lesson, type LessonDraft, lessonSchema } from '../lesson';
import { codeGeneration } from './code-generation';
import { dependences } from './dependences';
import { idioms } from './idioms';
import { intrinsics } from './intrinsics';
import { lanes } from './lanes';
import { limits } from './limits';
import { maskRegisters } from './mask-registers';
import { masks } from './masks';
import { measuring } from './measuring';
import { nests } from './nests';
import { operandTrees } from './operand-trees';
import { predicates } from './predicates';
import { readingIr } from './reading-ir';
import { reductions } from './reductions';
import { scalarLoops } from './scalar-loops';
import { searches } from './searches';
import { shuffles } from './shuffles';
import { swaps } from './swaps';
import { vectors } from './vectors';

/** Two hours of teaching. docs/teaching.md has the plan of each. */
export interface Class {
  readonly title: string;
  readonly lessons: readonly Lesson[];
}

const classOf = (title: string, drafts: readonly LessonDraft[]): Class => ({
  title,
  lessons: drafts.map((draft) => lessonSchema.parse(draft)),
});

export const classes: readonly Class[] = [
  classOf('Class 1: from C to a fast loop', [
    vectors,
    lanes,
    measuring,
    readingIr,
    dependences,
    reductions,
    limits,
    idioms,
    predicates,
  ]),
  classOf('Class 2: harder loops, and inside the compiler', [
    searches,
    nests,
    intrinsics,
    maskRegisters,
    operandTrees,
    scalarLoops,
    masks,
    shuffles,
    swaps,
    codeGeneration,
  ]),
];

/** Links hold a lesson's id and a step's number, so neither changes once released. */
export const course: readonly Lesson[] = classes.flatMap(({ lessons }) => lessons);
