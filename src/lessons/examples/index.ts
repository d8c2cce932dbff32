import { floatSum, interleave, knownMask, saxpy, unoptimised } from './basics';
import type { Example } from './example';
import { firstExample } from './first';
import { forwardedTree } from './polly';

/** In the order of the menu, with each group's together. */
export const examples: readonly Example[] = [
  firstExample,
  saxpy,
  floatSum,
  forwardedTree,
  interleave,
  knownMask,
  unoptimised,
];
