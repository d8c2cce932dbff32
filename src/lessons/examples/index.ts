import { floatSum, interleave, knownMask, saxpy, unoptimised } from './basics';
import type { Example } from './example';
import { firstExample } from './first';

/** In the order of the menu, with each group's together. */
export const examples: readonly Example[] = [firstExample, saxpy, floatSum, interleave, knownMask, unoptimised];
