/** The reasons for which a loop stays scalar. */
import { type Obstacle, structuralRemarkCodes } from '../loops';
import type { Suggestion } from '../pass';

export const obstacleCodes = {
  ...structuralRemarkCodes,
  'outer-loop': 'The loop has others inside it, and `outer-vectorize` did not take it.',
  subnormals: 'The vector unit would lose subnormal floats, and no flag allows that.',
  'already-vector': 'The loop already works on vectors.',
  disabled: 'An `llvm.loop` hint switches vectorisation off, or says that it has been done.',
  'not-rotated': 'The loop tests at the top. `loop-rotate` moves the test to the bottom.',
  'early-exit': 'The loop can leave in the middle of an iteration.',
  'unknown-trip-count': 'The number of iterations cannot be computed before the loop starts.',
  'too-large': 'The body is past the size that is analysed.',
  'in-memory': 'A variable lives in an `alloca`. `mem2reg` moves it to a register.',
  call: 'The loop calls a function that has no vector form.',
  'ordered-access': 'A volatile or atomic access must happen once, in order.',
  'unsupported-instruction': 'An instruction or a type has no vector form.',
  'carried-value': 'A value depends on its own previous one, and is neither an induction nor a reduction.',
  'float-order': 'A float reduction may not be reordered without `reassoc`.',
  dependence: 'An iteration needs memory that a nearby earlier one touches.',
  'unknown-dependence': 'Two accesses may overlap in a way that no test before the loop can rule out.',
  'too-many-tests': 'Ruling out every overlap would take too many run-time tests.',
  'no-masked-access': 'A conditional access needs a masked load or store, which the target lacks.',
  'not-predicable': 'Predicated mode cannot express something in the loop.',
  'few-iterations': 'The loop ends before it fills a vector.',
  'no-vector-work': 'The loop neither stores nor produces a value that lanes could share.',
  unprofitable: 'The vector loop would cost more for each iteration than the scalar one.',
} as const;

export interface VectorObstacle extends Obstacle {
  readonly code: keyof typeof obstacleCodes;
  readonly suggestion?: Suggestion | undefined;
}
