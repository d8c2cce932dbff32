/** What the vectoriser can do beyond ART's. Each is an option that switches it off, and the code of its remark. */
import type { Instruction } from '../../ir/values';

export const techniques = {
  'early-exits': 'Loops that can leave early: the vector loop does the iterations before the one that leaves.',
  reorder: 'Loads and stores change places, where a dependence between iterations needs that.',
  'split-range': 'The loop runs in parts, round the iteration in which two accesses meet.',
  selections: 'A minimum or maximum with its position, and the last value for which something held.',
  scans: 'Running totals, maxima and their kind, by a prefix scan within each vector.',
  'linear-recurrences': 'Polynomial hashes, generators, sums of sums, and geometric and second-order inductions.',
  'pack-bits': 'One bit for each iteration, taken from a mask all at once.',
  compress: 'Loads and stores at a position that only some iterations advance.',
  'table-lookups': 'Loads from a small constant table, as permutes.',
  'invariant-division': 'Division by an invariant, as a multiplication by its reciprocal.',
  maths:
    '`exp`, `log`, `sin`, `cos`, `tanh` and `pow` as inline vector code, where the `afn` flag allows approximation.',
} as const;

export type Technique = keyof typeof techniques;

/** That a plan uses a technique, and how. */
export interface TechniqueUse {
  readonly technique: Technique;
  readonly at: Instruction;
  readonly message: string;
}
