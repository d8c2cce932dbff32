import { floatSum, interleave, knownMask, saxpy, twoWebs, unoptimised } from './basics';
import * as catalogue from './catalogue';
import type { Example } from './example';
import { firstExample } from './first';
import { examplesInC } from './in-c';
import { forwardedTree } from './polly';
import { techniqueExamples } from './techniques';

/** In the order of the menu, with each group's together. */
export const examples: readonly Example[] = [
  firstExample,
  ...examplesInC,
  ...techniqueExamples,
  twoWebs,
  ...catalogue.swapExamples,
  saxpy,
  floatSum,
  forwardedTree,
  ...catalogue.loopExamples,
  ...catalogue.obstacleExamples,
  ...catalogue.idiomExamples,
  ...catalogue.branchExamples,
  interleave,
  knownMask,
  ...catalogue.shuffleExamples,
  ...catalogue.scalarLoopExamples,
  unoptimised,
  ...catalogue.codeExamples,
];
