/** The examples that are built on the lessons' programs. */
import * as branches from '../programs/branches';
import * as idioms from '../programs/idioms';
import * as loops from '../programs/loops';
import type { Program } from '../programs/program';
import * as records from '../programs/records';
import * as scalar from '../programs/scalar';
import * as vectors from '../programs/vectors';
import { AVX2, NEON, NOT_UNROLLED, POWER8, POWER9, SSE4, SVE, type View, view } from '../view';
import { type Example, example } from './example';

type Entry = readonly [id: string, title: string, summary: string, program: Program, view?: View];

function group(name: string, shared: View, entries: readonly Entry[]): Example[] {
  return entries.map(([id, title, summary, program, own]) =>
    example({
      id,
      group: name,
      title,
      summary,
      c: program.c,
      document: view(program, { front: ['diff'], ...shared, ...own }),
    }),
  );
}

const vectorising: View = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize', front: ['loops'] };

export const loopExamples = group('Loops', { ...vectorising, front: ['loops', 'diff'] }, [
  ['add-arrays', 'Add two arrays', 'The plainest vector loop, and its scalar tail.', loops.addArrays],
  ['int-sum', 'An integer sum', 'Each lane keeps a partial sum.', loops.intSum],
  ['maximum', 'A running maximum', 'A compare and select becomes a reduction.', loops.maximum],
  ['stride-two', 'Stereo to mono', 'A stride of two is one wide load and two shuffles.', loops.strideTwo],
  [
    'recurrence',
    'Differences of neighbours',
    'A value from the last iteration is a shuffle of two vectors.',
    loops.differences,
  ],
  ['records', 'Left and right gain', 'Both fields are treated alike, so no lane has to move.', records.stereoGain],
  [
    'slp',
    'Four statements, no loop',
    'Adjacent stores are packed, with all that feeds them.',
    records.fourSums,
    { stage: 'slp', front: ['lanes', 'diff'] },
  ],
]);

export const obstacleExamples = group('What stops a loop', { ...vectorising, targets: [AVX2] }, [
  [
    'overlap',
    'Pointers that may overlap',
    'Run-time tests guard the vector loop, until you add noalias.',
    loops.addOverlapping,
  ],
  ['distance-one', 'A dependence of distance 1', 'Each iteration reads what the last one wrote.', loops.distanceOne],
  ['distance-four', 'A dependence of distance 4', 'Four lanes are safe, and eight are not.', loops.distanceFour],
  ['histogram', 'A histogram', 'Two lanes might pick the same bin.', loops.histogram],
  ['early-exit', 'An early exit', 'Later lanes would do work that the program never reaches.', branches.search],
]);

export const idiomExamples = group(
  'Idioms',
  { ...vectorising, targets: [POWER9, NEON, AVX2], front: ['loops', 'assembly'] },
  [
    [
      'average',
      'Rounding average',
      'Each machine has one instruction for it: vavgub, urhadd and vpavgb.',
      idioms.average,
    ],
    ['saturate', 'Saturating add', 'A clamp to the range of the type is one instruction.', idioms.saturate],
    [
      'sad',
      'Sum of absolute differences',
      'On x86, one vpsadbw subtracts, takes absolute values and adds.',
      idioms.sumOfDifferences,
    ],
    ['dot-product', 'Dot product', 'Narrow products are added into wide lanes.', idioms.dotProduct],
    [
      'high-bits',
      'The high half of a product',
      'The lanes are as narrow as the bits that are used allow.',
      idioms.highBits,
    ],
  ],
);

export const branchExamples = group('Branches and SVE', { ...vectorising, targets: [SVE] }, [
  ['if-else', 'If and else', 'Both sides are computed, and a mask picks.', branches.ifElse, { targets: [NEON, SVE] }],
  [
    'conditional-store',
    'A conditional store',
    'AVX2 and SVE can mask a store. NEON cannot.',
    branches.conditionalStore,
    { targets: [AVX2, SVE, NEON] },
  ],
  ['guarded-division', 'A guarded division', 'Each block runs under its own predicate.', branches.nestedConditions],
  [
    'ordered-sum',
    'A float sum in order',
    'fadda vectorises it without reassoc.',
    loops.strictFloatSum,
    { front: ['loops', 'assembly'] },
  ],
]);

export const scalarLoopExamples = group('Scalar loop work', { targets: [NEON], options: NOT_UNROLLED }, [
  [
    'closed-form',
    'A loop with a closed form',
    'The sum of 0 to n − 1 needs no loop.',
    scalar.triangular,
    { stage: 'loop-induction' },
  ],
  [
    'invariant-exit',
    'An exit that never changes',
    'Peeling one iteration removes the test.',
    scalar.invariantExit,
    { stage: 'loop-peel' },
  ],
  [
    'unswitch',
    'A branch that never changes',
    'Each way gets a loop, which needs no mask.',
    branches.invariantFlag,
    { stage: 'loop-unswitch', front: ['control-flow'] },
  ],
  [
    'full-unroll',
    'A short loop, unrolled',
    'Three iterations become straight code.',
    scalar.shortLoop,
    { stage: 'loop-unroll' },
  ],
  [
    'safepoint',
    'A poll that can go',
    'A short loop need not let the collector in.',
    scalar.shortPolled,
    { stage: 'safepoint-removal' },
  ],
  [
    'distribute',
    'Split a loop in two',
    'One statement must stay scalar, and the other need not.',
    scalar.separable,
    { stage: 'loop-distribute', front: ['control-flow'] },
  ],
]);

export const shuffleExamples = group('Shuffles and masks', { targets: [SSE4] }, [
  [
    'three-sources',
    'Three sources',
    'One shuffle cannot do it.',
    vectors.threeSources,
    { stage: 'shuffle-remat', front: ['remarks'] },
  ],
  [
    'table-shuffle',
    'An arbitrary shuffle',
    'No instruction fits this mask, so each machine looks lanes up: pshufb, tbl and vperm.',
    vectors.oddShuffle,
    { targets: [SSE4, NEON, POWER9], stage: 'select', front: ['assembly'] },
  ],
  [
    'movmsk',
    'A constant movmsk',
    'The query folds, and the slow path goes.',
    vectors.constantQuery,
    { stage: 'mask-simplify' },
  ],
]);

export const swapExamples = group(
  'Swaps on POWER8',
  { targets: [POWER8], stage: 'swap-removal', front: ['swap-webs'] },
  [
    ['splat-web', 'A splat in a web', 'Its lane number moves, and the swaps go.', vectors.splatInWeb],
    [
      'argument-web',
      'A vector argument in a loop',
      'LLVM keeps two swaps in the loop. Placement leaves one, outside.',
      vectors.argumentInLoop,
    ],
  ],
);

export const codeExamples = group('Code generation', { targets: [SSE4, AVX2] }, [
  [
    'split-vector',
    'A vector wider than a register',
    'The legaliser splits it.',
    vectors.wideAdd,
    { stage: 'legalise' },
  ],
  [
    'spill',
    'A vector live across a call',
    'The allocator spills it.',
    vectors.liveAcrossCall,
    { stage: 'allocate', front: ['assembly'] },
  ],
]);
