/**
 * Moves local variables from the stack into registers.
 *
 *   %x = alloca i32;  store %a, %x;  %v = load %x   =>   %a
 *
 * A struct, array or union is first cut into pieces at the constant offsets where it is used. After LLVM's SROA.
 */

import { outermost } from '../../ir/origin';
import { mention } from '../../ir/printer';
import type { FunctionPass } from '../pass';
import { fixedAllocas, promoteVariables } from './variables';

export const mem2reg: FunctionPass = {
  name: 'mem2reg',
  description: 'Moves local variables, small structs and unions included, from the stack into registers.',
  after: 'LLVM',
  counters: {
    allocasPromoted: 'Variables, or pieces of one, moved into registers.',
    allocasSplit: 'Variables cut into pieces first.',
    phisInserted: 'Phis added where paths with different values meet.',
  },
  remarkCodes: {
    promoted: 'Variables of the function now live in registers.',
    'address-escapes': 'The address of a variable is used for more than loads and stores.',
    'variable-offset': 'A variable is accessed at an offset or with a length that is not constant.',
    'volatile-access': 'A volatile or atomic access must reach memory.',
    'out-of-bounds': 'An access reaches outside the variable.',
    'too-large': 'The variable has too many parts to keep in registers.',
    'too-many-phis':
      'Many variables meet at a join of many paths, so the code would grow with the square of the input.',
    'mixed-types': 'The same bytes are used in types that cannot be converted to each other.',
  },
  run(fn, { remarks, count }) {
    const [firstAlloca] = fixedAllocas(fn);
    if (!firstAlloca) return;
    const { promoted, split, phis, refusals } = promoteVariables(fn);
    count('allocasSplit', split);
    count('phisInserted', phis);
    count('allocasPromoted', promoted);
    if (promoted > 0) {
      remarks.applied(
        { origin: outermost(firstAlloca.origin) },
        'promoted',
        `${promoted} stack ${promoted === 1 ? 'slot now lives' : 'slots now live'} in registers.`,
      );
    }
    for (const [alloca, { at, code, reason }] of refusals) {
      remarks.missed(at, code, `The variable ${mention(alloca)} stays in memory: ${reason}.`);
    }
  },
};
