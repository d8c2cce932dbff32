/** What the pass list and the manual say of swap removal. It is known before POWER's code is loaded. */
import type { PassInfo } from '../../../passes/pass';

export const obstacleCodes = {
  'physical-register': 'A vector is an argument or a result, and the ABI fixes its lane order.',
  'partial-register': 'A scalar instruction uses one half of a vector register.',
  'lane-sensitive': 'An instruction depends on which half each lane is in.',
  'non-swapping-access': 'A load or store keeps true lane order.',
  'load-without-swap': 'A swapping load feeds something other than a swap.',
  'store-without-swap': 'A swapping store is fed by something other than a swap.',
  'swap-shared': "A store's swap also serves another instruction.",
  'program-swap': 'The program itself exchanges the halves of a vector.',
} as const;

export const swapRemovalInfo: PassInfo = {
  name: 'swap-removal',
  description: "Removes the xxswapd around POWER8's vector loads and stores, by computing on swapped values.",
  after: 'LLVM',
  options: {
    mode: {
      default: 'placement',
      choices: ['placement', 'classic'],
      description:
        'Placement puts swaps on the cheapest cut of each web. Classic, like LLVM, accepts or rejects a web whole.',
    },
    unsound: {
      default: false,
      unsound: true,
      description: 'Removes the swaps of a web that classic mode rejects, without making up for it.',
    },
  },
  remarkCodes: {
    'swaps-removed': 'A web lost all of its swaps.',
    'swaps-reduced': 'A web has fewer swaps, or has them where they run less often.',
    forced: 'A rejected web lost its swaps, on purpose.',
    'over-budget': 'Finding the cut of a web took too long.',
    ...obstacleCodes,
  },
  counters: {
    webs: 'Webs with at least one swap.',
    websRejected: 'Webs that classic mode rejected.',
    swapsBefore: 'Swaps before the pass.',
    swapsLeft: 'Swaps after the pass.',
    swapsLeftInLoops: 'Swaps after the pass that are inside a loop.',
    instructionsRewritten: 'Instructions changed to absorb an exchange.',
  },
};
