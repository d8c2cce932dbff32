/**
 * Lets the passes after it assume strict aliasing: accesses whose `!tbaa` types differ do not overlap.
 *
 *   for (i…) v->data[i] *= k;   a store of a float cannot change the pointer v->data
 *
 * It changes no instruction. Switching it off is `-fno-strict-aliasing`.
 */
import { attachment } from '../../ir/metadata/node';
import type { FunctionPass } from '../pass';

export const typeAliasing: FunctionPass = {
  name: 'type-aliasing',
  description: 'Lets later passes assume that accesses of different types do not overlap. Off is -fno-strict-aliasing.',
  after: 'LLVM',
  counters: { typedAccesses: 'Accesses to memory that have a `!tbaa` type.' },
  run(fn, { count }) {
    count('typedAccesses', fn.filter((access) => attachment(access, 'tbaa') !== undefined).length);
    fn.hasStrictAliasing = true;
    fn.revision++;
  },
};
