/**
 * Runs several iterations of an innermost loop side by side, one in each lane.
 *
 *   for (i = 0; i < n; i++) d[i] = a[i] + k;   =>   for (i = 0; i + 4 <= n; i += 4) d[i:4] = a[i:4] + splat(k);
 *
 * `analyse/` finds every obstacle, and a recipe for each access (`streams/`) and each carried value (`carried/`). `plan.ts`
 * prices the candidates on the target. Only then does `widen/` build a vector body, and `skeleton/` the loops around it.
 * After ART's loop optimiser, in both its modes.
 */

import type { Evolution } from '../../analysis/induction';
import { CHECKED_COPY, describeHint, hintsOf, type LoopHints } from '../../analysis/loop-hints';
import type { Loop } from '../../analysis/loops';
import { instructionsIn } from '../../ir/function';
import { type Capabilities, needsSubnormals } from '../capabilities';
import { anchorOf, type Rewrite, transformLoops } from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import type { FunctionPass, PassContext } from '../pass';
import { analyseLoop } from './analyse';
import { isVectorInstruction } from './analyse/instructions';
import { explainRefusal, explainSuccess } from './explain';
import { obstacleCodes, type VectorObstacle } from './obstacles';
import { decide, wishesFrom } from './plan';
import { targetObstacles } from './restrictions';
import { choosePeeling } from './skeleton/peel';
import { buildPredicated, buildSearch } from './skeleton/predicated';
import { Surroundings } from './skeleton/surroundings';
import { buildTraditional } from './skeleton/traditional';
import { type Technique, techniques } from './techniques';

/** Below this, the peeled iterations cost more than aligned accesses save. */
const MIN_TRIPS_TO_PEEL = 512;
/** In one function. Each grows about tenfold, so many more would not fit in a browser tab. */
const MAX_LOOPS = 1000;

export const vectorize: FunctionPass = {
  name: 'vectorize',
  description: 'Runs several iterations of a loop at once, one in each lane of a vector.',
  after: 'ART',
  options: {
    mode: {
      default: 'auto',
      choices: ['auto', 'traditional', 'predicated'],
      description:
        'A vector loop with a scalar tail, or one loop under an active-lane mask. `auto` prefers the mask where the target has predicate registers.',
    },
    lanes: {
      default: 0,
      range: [0, 64],
      description: 'The lane count, rounded down to a power of two, even where it does not pay. 0 chooses by cost.',
    },
    unroll: {
      default: 0,
      range: [0, 16],
      description: 'How many vectors one trip of a traditional loop does. 0 chooses by the size of the body.',
    },
    tail: {
      default: 'auto',
      choices: ['auto', 'scalar'],
      description:
        'What finishes a traditional loop. `auto` runs the last iterations under a mask, where the target has mask registers.',
    },
    'vector-bits': {
      default: 0,
      range: [0, 512],
      description:
        "The widest fixed vector that any pass makes, such as 256 on AVX-512. 0 follows the function's `prefer-vector-width`, or else takes the widest registers.",
    },
    peel: {
      default: 'auto',
      choices: ['auto', 'always', 'never'],
      description:
        'Run scalar iterations first, to align the accesses. `auto` does so for long loops on targets that prefer alignment.',
    },
    ...Object.fromEntries(
      Object.entries(techniques).map(([name, description]) => [name, { default: true, description }]),
    ),
    'ignore-overlap': { default: false, unsound: true, description: 'Vectorise as if no two accesses could overlap.' },
    'reorder-floats': { default: false, unsound: true, description: 'Reorder float reductions that lack `reassoc`.' },
  },
  counters: {
    loopsVectorised: 'Loops that now have a vector form.',
    loopsPredicated: 'Those among them that run under an active-lane mask.',
    runTimeTests: 'Overlap tests placed before them.',
  },
  remarkCodes: {
    vectorised: 'The loop was vectorised. Gives the lanes, unroll factor, costs, idioms and run-time tests.',
    peeled: 'Scalar iterations run first, to align the vector accesses.',
    'run-time-test':
      'Two accesses may overlap, or an index may wrap around, so a test chooses between the vector and the scalar loop.',
    budget: `The function already has ${MAX_LOOPS} vector loops.`,
    hint: 'An `llvm.loop` hint was followed.',
    ...techniques,
    ...obstacleCodes,
  },
  run(fn, context) {
    let vectorised = 0;
    transformLoops(fn, context, {
      plan(loop, evolution) {
        if (vectorised === MAX_LOOPS) {
          const message = `This function already has ${MAX_LOOPS} vector loops, which is the most that one is given.`;
          explainRefusal(context, loop, [{ at: anchorOf(loop), code: 'budget', message }]);
          return undefined;
        }
        const rewrite = planLoop(loop, evolution, context);
        if (rewrite) vectorised++;
        return rewrite;
      },
      refuse(obstacle, loop) {
        if (loop) explainRefusal(context, loop, [obstacle]);
        else context.remarks.missed(obstacle.at, obstacle.code, obstacle.message);
      },
    });
  },
};

function planLoop(loop: Loop, evolution: Evolution, context: PassContext, without?: Technique): Rewrite | undefined {
  const { target, options } = context;
  const refuse = (...[obstacles, decision]: [readonly VectorObstacle[], ReturnType<typeof decide>?]): undefined => {
    explainRefusal(context, loop, obstacles, decision);
    return undefined;
  };

  const hints = hintsOf(loop);

  // The verdict on the loop that it was copied from speaks for both.
  if (hints.has(CHECKED_COPY)) return undefined;
  const excuse = nothingToDo(loop, hints) ?? exactFloatsIn(loop, target);
  if (excuse) return refuse([excuse]);
  if (!without) noteHints(loop, hints, context);

  const { facts, obstacles } = analyseLoop(loop, evolution, {
    ignoreOverlap: options['ignore-overlap'] === true,
    // A gather serves every stride.
    guessesStrides: !target.scalable,
    techniques: new Set(
      (Object.keys(techniques) as Technique[]).filter((name) => options[name] === true && name !== without),
    ),
  });
  if (!facts) return refuse(obstacles);
  const settings = { facts, target, reordersFloats: options['reorder-floats'] === true };
  const wishes = wishesFrom(hints, options);
  if (obstacles.length > 0) {
    const predicated = wishes.mode === 'auto' ? target.scalable : wishes.mode === 'predicated';
    return refuse(
      obstacles.concat(targetObstacles(settings, predicated).filter(({ code }) => code !== 'not-predicable')),
    );
  }
  const decision = decide(settings, wishes);
  const { plan } = decision;
  // A table may still be read lane by lane.
  if (!plan && facts.streams.some(({ table }) => table)) return planLoop(loop, evolution, context, 'table-lookups');
  if (!plan) return refuse(decision.obstacles, decision);

  const [shape] = plan.shapes;
  const pays = target.prefersAlignment && (facts.constantTrips ?? 0) >= MIN_TRIPS_TO_PEEL;
  // Peeling would start the vectors in the middle of a period.
  const canPeel = !shape.predicated && facts.exits.isRegular && !facts.streams.some(({ kind }) => kind === 'periodic');
  const mayPeel = canPeel && (options.peel === 'auto' ? pays : options.peel === 'always');
  const peeling = mayPeel ? choosePeeling(facts, shape.lanes, target.vectorBits / 8, evolution) : undefined;
  explainSuccess(context, facts, decision, plan, peeling, strictAliasingNote(loop, evolution));
  context.count('loopsVectorised');
  context.count('loopsPredicated', Number(shape.predicated));
  context.count('runTimeTests', facts.dependences.tests.length);
  return () => {
    const surroundings = new Surroundings(facts, evolution);
    if (shape.predicated)
      (settings.facts.exits.isRegular ? buildPredicated : buildSearch)(surroundings, settings, shape);
    else buildTraditional(surroundings, settings, plan, peeling);
    return [surroundings.form.preheader, ...surroundings.form.exits];
  };
}

function nothingToDo(loop: Loop, hints: LoopHints): VectorObstacle | undefined {
  const at = anchorOf(loop);
  if (loop.children.length > 0) {
    return {
      at,
      code: 'outer-loop',
      message: 'This loop has another inside it, and is not the one to have the lanes.',
    };
  }
  if (loop.blocks.some((block) => block.instructions().some(isVectorInstruction))) {
    return { at, code: 'already-vector', message: 'This loop already works on vectors.' };
  }
  const disabled = (message: string): VectorObstacle => ({ at, code: 'disabled', message });
  if (hints.get('isvectorized'))
    return disabled('Its llvm.loop.isvectorized hint says that this is what a vector loop left over.');
  if (hints.get('vectorize.enable') === 0)
    return disabled(`${describeHint(loop, 'vectorize.enable')} switches this off.`);
  if (hints.get('vectorize.width') === 1)
    return disabled(`${describeHint(loop, 'vectorize.width')} asks for one lane.`);
  const isForced = hints.get('vectorize.enable') === 1;
  return hints.has('disable_nonforced') && !isForced
    ? disabled('Its llvm.loop.disable_nonforced hint switches this off.')
    : undefined;
}

function exactFloatsIn(loop: Loop, { flushesSubnormals, title }: Capabilities): VectorObstacle | undefined {
  const at = flushesSubnormals && instructionsIn(loop.blocks).find(needsSubnormals);
  const message = `On ${title} the vector unit takes subnormal floats as zero, which could change this result. -ffast-math (the flag afn) allows that.`;
  return at ? { at, code: 'subnormals', message } : undefined;
}

function noteHints(loop: Loop, hints: LoopHints, { remarks }: PassContext): void {
  const effects: Record<string, (value: number) => string> = {
    'vectorize.width': (value) => `asks for ${value} lane${Number(value) === 1 ? '' : 's'}`,
    'interleave.count': (value) => `sets the unroll factor to ${value}`,
    'vectorize.enable': () => 'overrides the cost model',
    'unroll.disable': () => 'keeps the vector loop from being unrolled',
  };
  for (const [name, value] of hints) {
    if (Object.hasOwn(effects, name))
      remarks.note(anchorOf(loop), 'hint', `${describeHint(loop, name)} ${effects[name](value)}.`);
  }
}
