import { type Lesson, lessonSchema } from '../lesson';
import { codeGeneration } from './code-generation';
import { dependences } from './dependences';
import { idioms } from './idioms';
import { lanes } from './lanes';
import { masks } from './masks';
import { operandTrees } from './operand-trees';
import { predicates } from './predicates';
import { reductions } from './reductions';
import { scalarLoops } from './scalar-loops';
import { shuffles } from './shuffles';
import { swaps } from './swaps';

/** Links hold a lesson's id and a step's number, so neither changes once released. */
export const course: readonly Lesson[] = [
  lanes,
  dependences,
  reductions,
  idioms,
  predicates,
  masks,
  shuffles,
  scalarLoops,
  operandTrees,
  swaps,
  codeGeneration,
].map((draft) => lessonSchema.parse(draft));
