import type { LessonDraft } from '../lesson';
import { loopInC, V4, withPreamble } from '../programs/c';
import { addInMemory, argumentInLoop, splatInWeb } from '../programs/vectors';
import { has, hasExactly, lacks, POWER8, POWER9, view } from '../view';

const power8 = { targets: [POWER8], stage: 'swap-removal', front: ['swap-webs'] };
const classic = { ...power8, options: { 'swap-removal.mode': 'classic' } };

const addEach = withPreamble(V4, loopInC('void add_each(v4 *a, v4 k, long n)', 'a[i] += k;'));

export const swaps: LessonDraft = {
  id: 'swaps',
  title: 'Little-endian POWER8',
  summary: 'Where swaps come from, webs, and doing better than all or nothing.',
  steps: [
    {
      title: 'Where swaps come from',
      text: `POWER8's vector load, \`lxvd2x\`, was designed for big-endian. On little-endian it leaves the two 64-bit halves exchanged, and so does the store.

So the compiler puts an \`xxswapd\` after each load and before each store: three here. Step through in Lanes to see the halves cross and cross back. POWER9 has \`lxv\`, and needs none: add it as a target to compare.`,
      document: view(addInMemory, {
        targets: [POWER8],
        disabled: ['swap-removal'],
        stage: 'layout',
        front: ['lanes'],
      }),
      claims: [
        hasExactly(3, 'asm', 'xxswapd'),
        has('asm', 'lxvd2x'),
        has('asm', 'lxv ', { target: POWER9 }),
        lacks('asm', 'xxswapd', { target: POWER9 }),
      ],
    },
    {
      title: 'A web',
      text: `An addition does not care which lane is where, so long as both inputs agree. If the halves stay exchanged from the loads to the store, the store puts them right.

A web is all the instructions that vector values connect. LLVM's pass finds each web, and if nothing in it minds the order, removes all its swaps.`,
      document: view(addInMemory, classic),
      claims: [lacks('asm', 'xxswapd'), has('remarks', 'applied swap-removal swaps-removed')],
    },
    {
      title: 'Adjusting a lane number',
      text: 'A splat names a lane, so it does mind. But it can be rewritten: with the halves exchanged, the same value sits two lanes along. The graph shows the `xxspltw` with its old and new lane number, and the swaps still go.',
      document: view(splatInWeb, { ...classic, mark: ['shufflevector'] }),
      claims: [lacks('asm', 'xxswapd'), has('stage:select', 'xxspltw'), has('asm', 'xxspltw')],
    },
    {
      title: 'All or nothing',
      text: '`%k` arrives in a register, in the order that the ABI fixes. That one value makes LLVM reject the whole web, and both swaps stay inside the loop. The graph marks what is to blame.',
      document: view(argumentInLoop, { ...classic, mark: ['%y = add'] }),
      claims: [
        has('remarks', 'missed swap-removal physical-register'),
        has('remarks', '%k'),
        hasExactly(2, 'asm', 'xxswapd'),
      ],
    },
    {
      title: 'The cheapest cut',
      text: `Why not swap \`%k\` once, before the loop? Give every value a true or a swapped order, and pay for a swap wherever the two meet, weighted by how often it runs. The best choice is a minimum cut of the graph.

That is placement mode. One swap is left, outside the loop.`,
      document: view(argumentInLoop, power8),
      claims: [hasExactly(1, 'asm', 'xxswapd'), has('counters', 'swap-removal.swapsLeftInLoops', { atMost: 0 })],
    },
  ],
  exercise: {
    title: 'No swap at all',
    text: 'Even placement leaves one swap, for `k`. Get rid of that too, for this loop as it is, by any means that keeps the result.',
    document: view(addEach, power8),
    goals: [
      lacks('asm', 'xxswapd', { says: 'The assembly has no `xxswapd`' }),
      has('asm', 'vadduwm', { says: 'It is still POWER vector code' }),
    ],
    hints: [
      'The argument is in true order, and POWER8 loads are not. One of the two has to change.',
      'Choose the target POWER9. Hardware was the real fix.',
    ],
    solution: view(addEach, { ...power8, targets: [POWER9] }),
  },
};
